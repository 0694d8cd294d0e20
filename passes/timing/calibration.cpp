#include "passes/timing/calibration.h"

#include <cmath>

#include "passes/ir/error.h"
#include "passes/launch/prediction.h"
#include "passes/profile/explain.h"

namespace warplint::timing {

double predictTimeDifference(const Microbenchmark& benchmark, const arch::Gpu& gpu) {
  const ir::Kernel& kernel = *benchmark.kernel;
  const auto predictNanoseconds = [&](const launch::PartialLaunch& launch) {
    const profile::Profile profile =
        launch::predictProfile(flow::KernelContext(kernel), launch, gpu);
    const Timing timing = predictTime(profile, {.warmL2 = benchmark.warmL2});
    if (!timing.isKnown())
      throw ir::Error("cannot predict the time of " + kernel.name + ": " +
                      profile::explainUncertainty(timing.uncertainty, kernel, profile));
    return timing.nanoseconds;
  };
  return predictNanoseconds(benchmark.launches[1]) - predictNanoseconds(benchmark.launches[0]);
}

std::optional<double> fitConstant(const Microbenchmark& benchmark, arch::Gpu gpu) {
  constexpr double kSearchRangeFactor = 16;
  constexpr double kConvergenceRatio = 1.004;
  constexpr double kPerturbationFactor = 1.2;
  constexpr double kMinSensitivity = 0.01;
  // Streaming from DRAM also nearly saturates L2. Raise the L2 rate, so that the model does not
  // treat L2 as the bottleneck.
  if (benchmark.constant == &arch::GpuConstants::dramEfficiency)
    gpu.constants.l2RequestsPerCycle *= 2;
  double& value = gpu.constants.*benchmark.constant;
  double low = value / kSearchRangeFactor;
  double high = value * kSearchRangeFactor;
  const auto isTooSlow = [&](double candidate) {
    value = candidate;
    return predictTimeDifference(benchmark, gpu) > benchmark.differenceNanoseconds;
  };
  // Time increases with a latency constant and decreases with a rate constant.
  const bool isLowTooSlow = isTooSlow(low);
  if (isLowTooSlow == isTooSlow(high)) return std::nullopt;
  while (high > kConvergenceRatio * low) {
    const double middle = std::sqrt(low * high);
    (isTooSlow(middle) == isLowTooSlow ? low : high) = middle;
  }
  const double solution = std::sqrt(low * high);
  // Reject the solution if perturbing it barely changes the time: another resource is then the
  // bottleneck, and the measurement does not determine the constant.
  for (const double factor : {1 / kPerturbationFactor, kPerturbationFactor}) {
    value = solution * factor;
    if (std::abs(predictTimeDifference(benchmark, gpu) / benchmark.differenceNanoseconds - 1) <
        kMinSensitivity)
      return std::nullopt;
  }
  return solution;
}

}  // namespace warplint::timing
