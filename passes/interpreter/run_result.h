// What the interpreter reports about a whole launch, apart from its events.
#pragma once

#include <vector>

#include "passes/interpreter/run_status.h"

namespace warplint::interpreter {

/// The uncertainties of which lanes execute what, joined over all runs.
struct ControlUncertainties {
  /// Indexed by basic block: the uncertainty of its branch (`branches`), and of all code reachable
  /// from it (`downstream`).
  std::vector<ir::Uncertainty> branches;
  std::vector<ir::Uncertainty> downstream;
  /// Indexed by basic block: the uncertainty of how the lanes are grouped, from that block until
  /// they reconverge at a barrier.
  std::vector<ir::Uncertainty> groupings;
  /// Indexed by guard counter: the uncertainty of the guard predicate.
  std::vector<ir::Uncertainty> guards;
  /// Indexed by access site: the uncertainty of which lanes participate, and of the address space
  /// that they access.
  std::vector<ir::Uncertainty> accessLanes;
};

struct RunResult {
  /// Never `Trapped` or `Overflowed`: both are derived from the counts.
  RunStatus status;
  ControlUncertainties uncertainties;
};

}  // namespace warplint::interpreter
