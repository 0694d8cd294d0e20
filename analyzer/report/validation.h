// The output formats of `validate`. docs/validate.md describes each format.
#pragma once

#include "analyzer/driver/validate.h"
#include "analyzer/report/model/validation.h"
#include "analyzer/report/report.h"

namespace warplint::report {

struct ValidationTextOptions {
  bool useColor = false;
  /// Whether to list every count of every line. By default only the main counts and the refuted
  /// ones are listed.
  bool showAll = false;
};

void writeText(const driver::Validation& validation, const ValidationTextOptions& options,
               llvm::raw_ostream& out);
void writeJson(const driver::Validation& validation, llvm::raw_ostream& out);

/// The result computes its instructions on demand, so it must not outlive `kernel` and `launch`.
model::ValidatedLaunch makeLaunchModel(const measurement::Measurement& measurement,
                                       const driver::ValidatedKernel& kernel,
                                       const driver::ValidatedLaunch& launch);

/// Returns why `launch` has no usable data from `collector`, or nullopt if it has.
std::optional<std::string> getMissingReason(const driver::ValidatedLaunch& launch,
                                            measurement::Collector collector,
                                            const measurement::Measurement& measurement);

/// Returns the collectors requested for `measurement`, plus `Collector::Duration`.
std::set<measurement::Collector> getCollectors(const measurement::Measurement& measurement);

}  // namespace warplint::report
