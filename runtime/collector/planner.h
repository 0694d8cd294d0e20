// Decides which launches are measured, and by which collector.
//
// Two launches are identical if their kernel, shape and argument bytes are equal. The first of a
// set of identical launches uses the first collector of the plan, the second launch uses the
// second, and launches after the end of the plan are not measured. To bound the overhead for a
// kernel whose launches all differ, only its first few distinct launches are tracked.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "runtime/measurement/protocol.h"

namespace warplint::collector {

class Planner {
 public:
  /// The progress of one set of identical launches through the plan.
  struct LaunchState {
    uint32_t id = 0;
    /// Bit i is set if step i of the plan is complete.
    uint32_t completedStepMask = 0;
  };

  /// At most `kShapeLimitFactor * launchesPerShape` distinct launches are tracked per kernel, over
  /// all shapes.
  static constexpr size_t kShapeLimitFactor = 8;

  Planner(std::vector<measurement::Collector> plan, size_t launchesPerShape)
      : plan_(std::move(plan)), launchesPerShape_(launchesPerShape) {}

  /// Returns nullopt once the process has reached `measurement::protocol::kMaxIds`.
  std::optional<uint32_t> allocateId();

  /// Returns null if the launch exceeds the tracking limits. Sets `inserted` to true if no
  /// identical launch was seen before.
  LaunchState* findOrInsertLaunch(uint32_t kernelId, const measurement::LaunchConfig& config,
                                  bool& inserted);

  /// Returns the first incomplete step of `launch` whose collector satisfies `isUsable`.
  [[nodiscard]] std::optional<size_t> findNextStep(
      const LaunchState& launch, const std::function<bool(measurement::Collector)>& isUsable) const;
  [[nodiscard]] measurement::Collector getCollector(size_t stepIndex) const {
    return plan_.at(stepIndex);
  }
  /// Marks the first incomplete step of `launch` that uses `collector` as complete.
  void completeStep(LaunchState& launch, measurement::Collector collector) const;

 private:
  struct KernelLaunches {
    std::map<measurement::LaunchShape, std::map<std::string, LaunchState>> byShape;
    size_t distinctCount = 0;
  };

  std::vector<measurement::Collector> plan_;
  size_t launchesPerShape_;
  std::map<uint32_t, KernelLaunches> kernels_;
  uint32_t lastId_ = measurement::protocol::kUnrecordedLaunchesId;
};

}  // namespace warplint::collector
