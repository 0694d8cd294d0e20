// The one reader of saved JSON reports, for `--baseline`, `diff` and merging reports.
#pragma once

#include "analyzer/check/saved_report.h"
#include "analyzer/report/model/analysis.h"

namespace warplint::report {

struct LoadedReport : check::SavedReport {
  /// Parallel to `kernels`, except that it is empty for a report of `check`.
  std::vector<model::Analysis> analyses;
};

/// Reads a report of `analyze`, `check` or `compile`, and keeps the kernels that `filter` accepts
/// and their findings. Throws an `Error` that names `path`, the JSON path and the cause.
LoadedReport readReport(const std::string& path, const project::KernelFilter& filter);
LoadedReport parseReport(llvm::StringRef bytes, const std::string& path,
                         const project::KernelFilter& filter);

}  // namespace warplint::report
