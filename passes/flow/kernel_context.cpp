#include "passes/flow/kernel_context.h"

#include "passes/flow/lazy.h"

namespace warplint::flow {

struct KernelContext::State {
  explicit State(ir::Kernel kernel) : kernel(std::move(kernel)) {}

  const ir::Kernel kernel;
  Lazy<Cfg> cfg;
  std::array<Lazy<Program>, kSliceCriteriaCount> programs;
  std::array<Lazy<RegionAnalysis>, kSliceCriteriaCount> regions;
  Lazy<std::vector<LiveCounts>> liveRegisterCounts;
  Lazy<Dependencies> dependencies;
};

KernelContext::KernelContext(ir::Kernel kernel)
    : state_(std::make_shared<State>(std::move(kernel))) {}

const ir::Kernel& KernelContext::getKernel() const { return state_->kernel; }

const Cfg& KernelContext::getCfg() const {
  return state_->cfg.getOrCompute([&] { return buildCfg(getKernel()); });
}

const Program& KernelContext::getProgram(SliceCriteria criteria) const {
  return state_->programs[static_cast<size_t>(criteria)].getOrCompute(
      [&] { return buildProgram(getKernel(), getCfg(), criteria); });
}

const RegionAnalysis& KernelContext::getRegions(SliceCriteria criteria) const {
  return state_->regions[static_cast<size_t>(criteria)].getOrCompute(
      [&] { return RegionAnalysis(getProgram(criteria)); });
}

const std::vector<LiveCounts>& KernelContext::getLiveRegisterCounts() const {
  return state_->liveRegisterCounts.getOrCompute(
      [&] { return countLiveRegisters(getKernel(), getCfg()); });
}

const Dependencies& KernelContext::getDependencies() const {
  return state_->dependencies.getOrCompute([&] { return findDependencies(getKernel(), getCfg()); });
}

}  // namespace warplint::flow
