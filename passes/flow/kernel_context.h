// A kernel with its launch-independent analyses. Each analysis is computed once, on first use.
#pragma once

#include <memory>

#include "passes/flow/dependencies.h"
#include "passes/flow/liveness.h"
#include "passes/flow/program.h"
#include "passes/flow/regions.h"

namespace warplint::flow {

/// A handle that owns an immutable kernel and caches its analyses. Copies share both, so a returned
/// reference stays valid until the last copy is destroyed, even if the handle is moved. The getters
/// are thread-safe.
class KernelContext {
 public:
  /// Creates an empty handle. No getter may be called on it.
  KernelContext() = default;
  explicit KernelContext(ir::Kernel kernel);

  [[nodiscard]] const ir::Kernel& getKernel() const;
  [[nodiscard]] const Cfg& getCfg() const;
  [[nodiscard]] const Program& getProgram(SliceCriteria criteria = SliceCriteria::Counting) const;
  /// The branch regions and the divergence analysis of `getProgram(criteria)`.
  [[nodiscard]] const RegionAnalysis& getRegions(
      SliceCriteria criteria = SliceCriteria::Counting) const;
  /// Indexed by instruction.
  [[nodiscard]] const std::vector<LiveCounts>& getLiveRegisterCounts() const;
  [[nodiscard]] const Dependencies& getDependencies() const;

 private:
  struct State;

  std::shared_ptr<State> state_;
};

}  // namespace warplint::flow
