// Recognizes data-dependent checks that synthetic input is allowed to decide. For example, `__expf`
// checks for a denormal result, and a table lookup checks that its index is in range. Real input
// almost never fails these checks, and reporting all the guarded code as `unknown` would be
// useless. Such a check takes its outcome from synthetic input, and that is recorded as an
// assumption.
#pragma once

#include "passes/interpreter/computation.h"

namespace warplint::interpreter {

/// If `computation` is such a check, returns the assumption under which its synthetic result is
/// valid. Otherwise returns no uncertainty.
ir::Uncertainty getGuardAssumption(const Computation& computation);

}  // namespace warplint::interpreter
