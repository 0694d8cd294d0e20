// Compares warplint's predictions with the measured launches of a measurement.
#pragma once

#include "analyzer/driver/recorded_kernels.h"
#include "runtime/measurement/compare.h"

namespace warplint::driver {

struct ValidatedLaunch {
  const measurement::MeasuredLaunch* measured = nullptr;
  /// Empty if the launch could not be predicted.
  std::optional<measurement::Comparison> comparison{};
};

struct ValidatedKernel : RecordedKernel {
  std::vector<ValidatedLaunch> launches;
};

/// Holds pointers into `*measurement`, which must outlive it.
struct Validation {
  const measurement::Measurement* measurement = nullptr;
  std::vector<ValidatedKernel> kernels;
  measurement::CheckSummary totals;
  /// Reasons why the validation is incomplete: the program failed, or nothing could be measured or
  /// predicted.
  std::vector<std::string> errors;
};

/// `input` is the path of the measurement file or of the program. Source files are searched for
/// next to it.
Validation validateMeasurement(const measurement::Measurement& measurement,
                               const std::string& input, const WorkOptions& options);

/// For each kernel with a refuted exact prediction, returns a measurement that contains one such
/// launch and no other kernel's code.
std::vector<measurement::Measurement> buildReproducers(const Validation& validation);

}  // namespace warplint::driver
