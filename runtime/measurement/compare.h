// Compares the predictions for a launch with its measurements, and assigns a status to each value.
#pragma once

#include "passes/launch/inference.h"
#include "passes/profile/profile.h"
#include "runtime/measurement/measurement.h"

namespace warplint::measurement {

enum class CheckStatus : uint8_t {
  Confirmed,
  Refuted,
  /// The prediction is unknown, so the measured value is used instead.
  Filled,
  Unmeasured,
};
constexpr std::array<const char*, 4> kCheckStatusNames{"confirmed", "refuted", "filled",
                                                       "unmeasured"};

/// Returns the allowed error for `basis`, relative to the larger of the predicted and the measured
/// value.
constexpr double getTolerance(ir::Basis basis) {
  return basis == ir::Basis::Assumed ? 0.02 : basis == ir::Basis::Estimated ? 0.15 : 0;
}

struct MetricCheck {
  profile::NamedMetric predicted;
  std::optional<profile::NamedMetric::Number> measured;
  CheckStatus status = CheckStatus::Unmeasured;

  [[nodiscard]] bool isExactRefuted() const {
    return status == CheckStatus::Refuted && !predicted.uncertainty;
  }
};

/// The checks of an instruction, a source line or a launch. A count has no check if it is predicted
/// to be exactly 0 and no other value was measured.
struct CountChecks {
  std::vector<MetricCheck> counts;
  std::map<std::string, uint64_t> samples;
};

struct Comparison {
  std::vector<CountChecks> instructions;
  /// Keyed by the line in the user's source. A sum is refuted if it contains a refuted exact count,
  /// even if the errors cancel out.
  std::map<ir::SourceLine, CountChecks> lines;
  CountChecks totals;
  /// Checks of the metrics, under their Nsight Compute names.
  std::vector<MetricCheck> metrics;
  /// Set if the measured counts were rejected because they do not belong to this launch.
  std::optional<std::string> rejectionReason;
};

/// The number of instruction and metric checks with each status.
struct CheckSummary {
  std::array<uint64_t, kCheckStatusNames.size()> statusCounts{};
  uint64_t exactConfirmedCount = 0;
  uint64_t exactRefutedCount = 0;

  void addComparison(const Comparison& comparison);
  uint64_t operator[](CheckStatus status) const {
    return statusCounts[static_cast<size_t>(status)];
  }
};

/// Converts `config` to a launch in which every argument byte is specified. Throws an `Error` if
/// the argument size does not match `kernel`.
launch::PartialLaunch makePartialLaunch(const LaunchConfig& config, const ir::Kernel& kernel);

arch::Gpu makeGpu(const Device& device);

/// Predicts `launch` and its pooled launches, and compares the result with the measurements. Throws
/// an `Error` if the launch is invalid.
Comparison compareLaunch(const ir::Kernel& kernel, const MeasuredLaunch& launch,
                         const Device& device, const interpreter::ExecutionOptions& options);

/// Replaces every count in `profile` that is inexact or wrong with the count measured for `launch`.
/// Returns the number of exact predictions that were wrong, or nullopt if `launch` has no valid
/// counts of its own.
std::optional<uint64_t> applyMeasuredCounts(profile::Profile& profile, const ir::Kernel& kernel,
                                            const MeasuredLaunch& launch);

}  // namespace warplint::measurement
