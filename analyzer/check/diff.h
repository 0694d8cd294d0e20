// The `diff` command: compares the metrics and findings of two versions of a set of kernels.
#pragma once

#include "analyzer/check/check.h"

namespace warplint::check {

struct MetricChange {
  std::string name;
  /// A value is nullopt if it is unknown.
  std::optional<double> before;
  std::optional<double> after;
};

struct LineChange {
  /// The location is in the new version, or in the old version if `removed` is set.
  std::string file;
  uint32_t line = 0;
  std::string source;
  bool removed = false;
  std::vector<MetricChange> changes;
};

struct KernelChange {
  enum class Kind : uint8_t { Changed, Added, Removed };

  std::string symbol;
  Kind kind = Kind::Changed;
  /// Both are empty if the launch is the same.
  std::string launchBefore{};
  std::string launchAfter{};
  std::vector<MetricChange> changes{};
  std::vector<LineChange> lines{};
};

struct DiffResult {
  std::vector<KernelChange> kernels;
  size_t unchangedCount = 0;
  /// Includes every budget violation, even one that the old version also has.
  std::vector<diagnostics::Diagnostic> newFindings;
  std::vector<diagnostics::Diagnostic> fixedFindings;
  std::vector<std::string> notes;
  std::vector<std::string> errors;

  [[nodiscard]] bool hasRegression() const {
    return std::ranges::any_of(newFindings, &diagnostics::Diagnostic::failsCheck);
  }
};

/// `before` and `after` are each an input of `check` or a saved report. `request` supplies the
/// options and has no inputs.
DiffResult computeDiff(const std::string& before, const std::string& after,
                       const CheckRequest& request, const ReportReader& readReport);

}  // namespace warplint::check
