#include "analyzer/report/table.h"

#include <llvm/Support/FormatVariadic.h>

#include <numeric>

#include "analyzer/report/kernel_page.h"
#include "analyzer/source/signature.h"

namespace warplint::report {

using memory::MemoryCounter;

namespace {

constexpr size_t kMaxNameLength = 120;
constexpr const char* kRowFormat = "{0,12} {1,-8} {2,-8} {3,7} {4,10} {5,9} {6,7} {7,9}  {8}";

std::string formatCell(std::optional<double> number,
                       const std::function<std::string(double)>& formatNumber) {
  return !number ? "?" : *number == 0 ? "" : formatNumber(*number);
}

std::string formatRow(const TableRow& row) {
  const auto formatRatio = [](double number) { return formatDecimal(number) + "x"; };
  const auto formatCount = [](double number) {
    return formatInteger(static_cast<uint64_t>(number));
  };
  return llvm::formatv(
      kRowFormat,
      formatCell(row.nanoseconds, [](double time) { return formatDecimal(time / 1e3); }),
      sanitizeText(row.bound), row.launchInferred ? "inferred" : "given",
      formatCell(row.sectorRatio, formatRatio), formatCell(row.wavefrontRatio, formatRatio),
      formatCell(row.registerCount, formatCount), formatCell(row.spillBytes, formatCount),
      formatPercent(row.occupancyPercent / 100),
      sanitizeText(row.name.substr(0, kMaxNameLength)) +
          (row.name.size() > kMaxNameLength ? "..." : ""));
}

}  // namespace

TableRow makeTableRow(const driver::AnalyzedKernel& kernel) {
  const profile::Profile& profile = kernel.profile;
  const memory::PerMemoryCounter<ir::Count>& memory = profile.total.counts.memory;
  const auto computeRatio = [&](MemoryCounter cost, MemoryCounter ideal) {
    const ir::Ratio ratio = memory[cost] / memory[ideal];
    return ratio.isKnown() ? std::optional(ratio.value) : std::nullopt;
  };
  TableRow row{source::demangleSymbol(kernel.getKernel().name)};
  if (kernel.timing.isKnown()) {
    row.nanoseconds = kernel.timing.nanoseconds;
    row.bound = timing::getName(kernel.timing.bound);
  }
  row.launchInferred = profile.launch.gridInferred || profile.launch.blockInferred ||
                       !profile.launch.inferredArguments.empty();
  row.sectorRatio = computeRatio(MemoryCounter::Sectors, MemoryCounter::SectorsIdeal);
  row.wavefrontRatio = computeRatio(MemoryCounter::Wavefronts, MemoryCounter::WavefrontsIdeal);
  if (kernel.getKernel().level == ir::CodeLevel::Sass) {
    row.registerCount = kernel.getKernel().resources.registerCount;
    row.spillBytes = profile.spills.storeBytes;
  }
  row.occupancyPercent = profile.occupancy.percent;
  return row;
}

TableRow makeTableRow(const model::Analysis& kernel) {
  const auto computeRatio = [&](const char* costKey,
                                const char* idealKey) -> std::optional<double> {
    const model::Metric* costMetric = kernel.totals.counts.metrics.findValue(costKey);
    const model::Metric* idealMetric = kernel.totals.counts.metrics.findValue(idealKey);
    if (costMetric == nullptr || idealMetric == nullptr) return 0;
    const auto cost = costMetric->getDouble();
    const auto ideal = idealMetric->getDouble();
    return cost && ideal ? std::optional(*cost / std::max(*ideal, 1.0)) : std::nullopt;
  };
  TableRow row{kernel.demangledName};
  if (const model::Metric* duration = kernel.metrics.findValue(measurement::kDurationMetric))
    row.nanoseconds = duration->getDouble();
  if (kernel.time.bound) row.bound = timing::getName(*kernel.time.bound);
  row.launchInferred = llvm::is_contained(kernel.launch.inferredParts, "grid") ||
                       llvm::is_contained(kernel.launch.inferredParts, "block") ||
                       !kernel.launch.inferredArguments.empty();
  row.sectorRatio = computeRatio("sectors", "sectors_ideal");
  row.wavefrontRatio = computeRatio("wavefronts", "wavefronts_ideal");
  row.registerCount = kernel.resources.registerCount;
  row.spillBytes = kernel.resources.spillStoreBytes;
  row.occupancyPercent = kernel.occupancy.percent;
  return row;
}

void writeTable(const std::vector<TableRow>& rows, const TextOptions& options,
                llvm::raw_ostream& out) {
  std::vector<size_t> sortedIndices(rows.size());
  std::iota(sortedIndices.begin(), sortedIndices.end(), 0);
  std::ranges::sort(sortedIndices, {}, [&](size_t i) {
    return std::tuple(-rows[i].nanoseconds.value_or(0), -rows[i].sectorRatio.value_or(0), i);
  });
  out << options.applyStyle(
             Style::Dim, llvm::formatv(kRowFormat, "microseconds", "bound", "launch", "sectors",
                                       "wavefronts", "registers", "spill B", "occupancy", "kernel"))
      << '\n';
  for (const size_t index : sortedIndices) out << formatRow(rows[index]) << '\n';
  out << '\n'
      << formatInteger(rows.size())
      << " kernels. Times are estimated; sectors and wavefronts are ratios to the ideal. --kernel "
         "or --pages shows a kernel's page.\n";
}

}  // namespace warplint::report
