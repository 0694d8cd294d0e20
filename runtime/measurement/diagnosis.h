// Explains why a measurement is missing, and suggests a fix.
#pragma once

#include "runtime/measurement/measurement.h"

namespace warplint::measurement {

struct Diagnosis {
  std::string cause;
  /// Empty if no fix is known.
  std::string suggestion{};

  [[nodiscard]] std::string toString() const {
    return suggestion.empty() ? cause : cause + "; " + suggestion;
  }
};

/// Returns "13.0" for 13000.
std::string formatCudaVersion(uint32_t version);

Diagnosis diagnoseError(const MeasurementError& error, const Measurement& measurement);

/// Explains why `launch` has no result from `collector`.
Diagnosis diagnoseMissingResult(const MeasuredLaunch& launch, Collector collector,
                                const Measurement& measurement);

/// Returns nullopt if `exitStatus` indicates success.
std::optional<std::string> describeFailure(const std::string& program, ExitStatus exitStatus);

}  // namespace warplint::measurement
