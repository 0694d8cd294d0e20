// Runs a program with the CUPTI collector library injected.
#pragma once

#include "runtime/measurement/measurement.h"

namespace warplint::measure {

struct CollectionRequest {
  std::vector<std::string> command;
  std::optional<std::string> kernelPattern;
  /// The data to collect. Durations are always collected and need not be listed.
  std::set<measurement::Collector> collectors{measurement::Collector::Counts};
  unsigned maxRunCount = 1;
  /// Maximum number of distinct argument sets measured per kernel and launch shape.
  unsigned launchesPerShape = 4;
  /// Time that a launch waits for the GPU to become free before the collector gives up measuring.
  unsigned timeoutSeconds = 20;
  /// Redirects the program's standard output to warplint's standard error.
  bool redirectOutput = false;
};

/// Throws an `Error` if the program cannot be started. All other failures are recorded in the
/// result.
measurement::Measurement collectMeasurement(const CollectionRequest& request);

/// Measures a small built-in kernel to test whether this machine supports measurement.
measurement::Measurement measureTestKernel();

/// Returns the path of the CUPTI library in the CUDA Toolkit, if there is one.
std::optional<std::string> findCupti();

}  // namespace warplint::measure
