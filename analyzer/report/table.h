// The text report with one table row per kernel, used when there are too many kernels to print in
// full.
#pragma once

#include "analyzer/report/model/analysis.h"
#include "analyzer/report/report.h"

namespace warplint::report {

/// With more kernels than this, the text report is a table.
constexpr size_t kMaxKernelPages = 32;

/// The metrics of one kernel. An empty optional means that the value is unknown.
struct TableRow {
  std::string name;
  std::optional<double> nanoseconds{};
  std::string bound{};
  bool launchInferred = false;
  /// Actual count divided by ideal count; zero if the kernel has no such traffic.
  std::optional<double> sectorRatio{};
  std::optional<double> wavefrontRatio{};
  std::optional<double> registerCount{};
  std::optional<double> spillBytes{};
  double occupancyPercent = 0;
};

TableRow makeTableRow(const driver::AnalyzedKernel& kernel);
/// Builds a row from a kernel of a saved report.
TableRow makeTableRow(const model::Analysis& kernel);

/// Writes `rows` in descending order of predicted time.
void writeTable(const std::vector<TableRow>& rows, const TextOptions& options,
                llvm::raw_ostream& out);

}  // namespace warplint::report
