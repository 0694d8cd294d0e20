// Loads the kernels stored in a measurement, so that they can be predicted.
#pragma once

#include "analyzer/driver/loader.h"

namespace warplint::driver {

/// Reads the measurement file at `path`. Throws an `Error` that names the file and the cause.
measurement::Measurement loadMeasurement(const std::string& path);

struct RecordedKernel {
  const measurement::MeasuredKernel* measured = nullptr;
  /// The lifted kernel, without a profile. If it is empty, `failure` gives the reason.
  std::optional<AnalyzedKernel> loaded{};
  std::string failure{};
};

/// Returns one entry per kernel of `measurement` that passes `filter`. nvdisasm runs once per
/// target for all of their code.
std::vector<RecordedKernel> loadRecordedKernels(const measurement::Measurement& measurement,
                                                const std::string& input,
                                                const project::KernelFilter& filter,
                                                const WorkOptions& options);

/// Returns the symbols of all launched kernels, including those that were not measured.
std::vector<std::string> getLaunchedSymbols(const measurement::Measurement& measurement);

/// Appends a copy of `kernel` to `results` for each launch of `measured`, skipping launches that
/// differ from an earlier one only in buffer addresses.
void addRecordedLaunches(const AnalyzedKernel& kernel, const measurement::MeasuredKernel& measured,
                         bool codeMatches, std::vector<AnalyzedKernel>& results);

/// Replaces each of `kernels` with one copy per launch recorded for its symbol. A kernel without a
/// recorded launch is kept and gets a note.
void applyRecordedLaunches(const measurement::Measurement& measurement,
                           std::vector<AnalyzedKernel>& kernels);

}  // namespace warplint::driver
