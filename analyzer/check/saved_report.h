// The results of an earlier run, which serve as a baseline, a side of `diff` or an input to merge.
#pragma once

#include "analyzer/check/kernel_summary.h"
#include "analyzer/diagnostics/diagnostic.h"

namespace warplint::check {

struct SavedReport {
  /// Is nullopt for a report of `analyze`.
  std::optional<std::vector<diagnostics::Diagnostic>> findings;
  std::vector<KernelSummary> kernels;
  std::vector<std::string> notes;
  std::vector<std::string> errors;
  size_t fileCount = 1;
  size_t suppressedCount = 0;
  size_t baselineCount = 0;
};

/// Reads the report at `path`, and keeps the kernels that `filter` accepts and their findings. It
/// must be thread-safe, and throw an `Error` on failure. Front ends pass `report::readReport`.
using ReportReader =
    std::function<SavedReport(const std::string& path, const project::KernelFilter& filter)>;

/// Returns, for each of `findings`, whether `knownFindings` has an entry with the same key and at
/// least the same severity. Each entry matches at most one finding and is then removed from
/// `knownFindings`.
std::vector<bool> matchKnownFindings(
    llvm::ArrayRef<const diagnostics::Diagnostic*> findings,
    std::vector<diagnostics::Diagnostic>& knownFindings,
    const std::function<std::string(const diagnostics::Diagnostic&)>& getKey);

}  // namespace warplint::check
