// The `check` command: compiles and analyzes the inputs, runs the lint rules and collects the
// findings.
#pragma once

#include "analyzer/check/saved_report.h"

namespace warplint::check {

struct CheckRequest : driver::AnalysisRequest {
  /// The default interpreter step budget. It is lower than that of `analyze` because linting must
  /// be fast and does not need exact counts.
  static constexpr uint64_t kStepBudget = 10'000'000;

  CheckRequest() { execution.stepBudget = kStepBudget; }

  /// Path of a saved report. Findings that it contains are not reported.
  std::optional<std::string> baselinePath;
  bool tryFixes = true;
  bool applyFixes = false;
  bool fixPrecision = false;
  bool collectSummaries = false;
  /// Whether to predict the time of every kernel and include it in the summaries.
  bool predictAllTimes = false;
  /// Called once per kernel, with its first launch. May be called from any thread.
  std::function<void(const driver::AnalyzedKernel&)> onKernel;
};

struct CheckResult {
  /// Sorted by `hasHigherPriority`.
  std::vector<diagnostics::Diagnostic> findings;
  /// Findings whose fixes were applied. They are not in `findings`.
  std::vector<diagnostics::Diagnostic> fixed;
  std::vector<KernelSummary> summaries;
  /// Real paths of the user's source files that were read.
  std::set<std::string> sourcePaths;
  /// Compiler flags that were dropped because they are not trusted.
  std::set<std::string> rejectedFlags;
  size_t fileCount = 0;
  size_t kernelCount = 0;
  size_t suppressedCount = 0;
  size_t baselineCount = 0;
  /// Messages about code that was skipped, or analyzed differently than the user may expect.
  std::vector<std::string> notes;
  /// Errors are collected so that one failure does not discard the other results.
  std::vector<std::string> errors;

  [[nodiscard]] size_t countFindings(lint::Severity severity) const {
    return static_cast<size_t>(
        std::ranges::count(findings, severity, &diagnostics::Diagnostic::severity));
  }
  [[nodiscard]] bool hasFailingFindings() const {
    return std::ranges::any_of(findings, &diagnostics::Diagnostic::failsCheck);
  }
};

/// Lints one kernel and applies its configuration and suppression comments. Does not try fixes.
std::vector<diagnostics::Diagnostic> collectFindings(const driver::AnalyzedKernel& kernel);

/// Throws an `Error` if `request` itself is invalid. Failures of individual inputs go to
/// `CheckResult::errors`.
CheckResult runCheck(const CheckRequest& request, const ReportReader& readReport);

}  // namespace warplint::check
