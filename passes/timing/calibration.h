// Fits a constant of the timing model to the measured time of a microbenchmark.
#pragma once

#include "passes/launch/inference.h"
#include "passes/timing/timing.h"

namespace warplint::timing {

/// Two launches of one kernel whose time depends on `constant`. The launch overhead cancels in the
/// difference of their times.
struct Microbenchmark {
  arch::GpuConstant constant = nullptr;
  const ir::Kernel* kernel = nullptr;
  std::array<launch::PartialLaunch, 2> launches{};
  bool warmL2 = false;
  /// The measured time of the second launch minus that of the first.
  double differenceNanoseconds = 0;
};

/// Returns the model's prediction of `benchmark.differenceNanoseconds` on `gpu`.
double predictTimeDifference(const Microbenchmark& benchmark, const arch::Gpu& gpu);

/// Finds by bisection the value of `benchmark.constant` for which the model predicts the measured
/// difference. Returns nullopt if no value within a factor of 16 of the one in `gpu` does, or if
/// the time is insensitive to the constant.
std::optional<double> fitConstant(const Microbenchmark& benchmark, arch::Gpu gpu);

}  // namespace warplint::timing
