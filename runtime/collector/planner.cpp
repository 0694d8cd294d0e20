#include "runtime/collector/planner.h"

namespace warplint::collector {

std::optional<uint32_t> Planner::allocateId() {
  if (lastId_ + 1 == measurement::protocol::kMaxIds) return std::nullopt;
  return ++lastId_;
}

Planner::LaunchState* Planner::findOrInsertLaunch(uint32_t kernelId,
                                                  const measurement::LaunchConfig& config,
                                                  bool& inserted) {
  inserted = false;
  KernelLaunches& launches = kernels_[kernelId];
  if (const auto shape = launches.byShape.find(config.shape); shape != launches.byShape.end()) {
    if (const auto entry = shape->second.find(config.arguments); entry != shape->second.end())
      return &entry->second;
    if (shape->second.size() >= launchesPerShape_) return nullptr;
  }
  if (launches.distinctCount >= kShapeLimitFactor * launchesPerShape_) return nullptr;
  const auto id = allocateId();
  if (!id) return nullptr;
  inserted = true;
  ++launches.distinctCount;
  return &(launches.byShape[config.shape][config.arguments] = {*id});
}

std::optional<size_t> Planner::findNextStep(
    const LaunchState& launch, const std::function<bool(measurement::Collector)>& isUsable) const {
  for (size_t stepIndex = 0; stepIndex < plan_.size(); ++stepIndex)
    if ((launch.completedStepMask >> stepIndex & 1) == 0 && isUsable(plan_[stepIndex]))
      return stepIndex;
  return std::nullopt;
}

void Planner::completeStep(LaunchState& launch, measurement::Collector collector) const {
  if (const auto stepIndex = findNextStep(
          launch, [&](measurement::Collector candidate) { return candidate == collector; }))
    launch.completedStepMask |= 1U << *stepIndex;
}

}  // namespace warplint::collector
