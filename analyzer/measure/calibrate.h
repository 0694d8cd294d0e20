// Measures the constants of the timing model on this machine's GPU.
#pragma once

#include "analyzer/driver/analyze.h"
#include "passes/timing/calibration.h"

namespace warplint::measure {

/// The kernels of kernels/calibration, together with the run times that the microbenchmark program
/// printed.
class Microbenchmarks {
 public:
  /// `programPath` is the microbenchmark executable and `programOutput` is its JSON output.
  Microbenchmarks(const std::string& programPath, llvm::StringRef programOutput,
                  const driver::WorkOptions& options);
  Microbenchmarks(const Microbenchmarks&) = delete;
  Microbenchmarks& operator=(const Microbenchmarks&) = delete;

  /// The measured GPU. Its timing constants are initialized to those of an H200.
  arch::Gpu gpu;
  std::vector<timing::Microbenchmark> experiments;

 private:
  std::map<std::string, ir::Kernel> kernels_;
};

struct Calibration {
  arch::Gpu gpu;
  /// Names of the constants for which no value reproduces the microbenchmark's measured time.
  std::vector<std::string> unsolvedConstants;
};

Calibration calibrateGpu(const Microbenchmarks& microbenchmarks,
                         const support::ProgressCallback& progress);

/// Builds and runs the microbenchmarks, then solves for the constants. Throws an `Error` that
/// states the cause on failure.
Calibration calibrateGpu(const driver::WorkOptions& options);

}  // namespace warplint::measure
