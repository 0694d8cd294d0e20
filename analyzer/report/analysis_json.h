// Converts an analyzed kernel to the report model.
#pragma once

#include "analyzer/report/model/analysis.h"

namespace warplint::report {

/// The result computes its instructions on demand, so it must not outlive `kernel`.
model::Analysis makeAnalysisModel(const driver::AnalyzedKernel& kernel);

/// Converts the metrics of one kernel, and explains each distinct uncertainty only once. Both
/// constructor arguments must outlive it.
class MetricConverter {
 public:
  MetricConverter(const ir::Kernel& kernel, const profile::Profile& profile)
      : kernel_(kernel), profile_(profile) {}

  model::Reliability makeReliability(ir::Uncertainty uncertainty);
  model::Metric makeMetric(const profile::NamedMetric& metric);

 private:
  const ir::Kernel& kernel_;
  const profile::Profile& profile_;
  std::map<ir::Uncertainty, std::string> explanations_;
};

model::Location makeLocationModel(const ir::Kernel& kernel, ir::SourceLine line);
/// Returns the innermost frame of `instruction` in the user's code, if it has line information.
std::optional<model::Location> findUserLocation(const ir::Kernel& kernel,
                                                const ir::Instruction& instruction);

/// Returns `text`, or nullopt if it is empty.
inline std::optional<std::string> omitIfEmpty(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

}  // namespace warplint::report
