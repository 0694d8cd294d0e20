// The text report of `validate`.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

#include "analyzer/report/kernel_page.h"
#include "analyzer/report/validation.h"
#include "analyzer/source/signature.h"
#include "passes/profile/explain.h"
#include "runtime/measurement/diagnosis.h"

namespace warplint::report {

using measurement::Collector;
using measurement::MetricCheck;

namespace {

constexpr size_t kMaxKernelNameLength = 200;
constexpr size_t kMaxQuotedLineLength = 100;
constexpr size_t kMaxListedInstructions = 10;
constexpr size_t kMaxStallReasons = 3;

std::string formatNumber(const profile::NamedMetric::Number& number) {
  if (const auto* count = std::get_if<uint64_t>(&number)) return formatInteger(*count);
  const double value = std::get<double>(number);
  return value >= 0 && value < 1e18 && value == std::floor(value)
             ? formatInteger(static_cast<uint64_t>(value))
             : llvm::formatv("{0:F2}", value).str();
}

std::string formatLaunchCount(uint64_t launchCount) {
  return launchCount == 1 ? "once" : formatInteger(launchCount) + " times";
}

std::string formatVerdictCounts(const measurement::CheckSummary& verdictCounts) {
  std::vector<std::string> parts;
  for (const auto [verdict, count] :
       llvm::zip(measurement::kCheckStatusNames, verdictCounts.statusCounts))
    if (count != 0) parts.push_back(formatInteger(count) + " " + verdict);
  std::string text = llvm::join(parts, ", ");
  if (verdictCounts.exactRefutedCount != 0)
    return text + "; exact and refuted: " + formatInteger(verdictCounts.exactRefutedCount);
  return verdictCounts.exactConfirmedCount == 0
             ? text
             : text + "; all " + formatInteger(verdictCounts.exactConfirmedCount) +
                   " measured exact predictions are confirmed";
}

/// Formats the most frequent stall reasons: "5,120 samples: long_scoreboard 61%, wait 12%".
std::string formatStallSamples(const std::map<std::string, uint64_t>& samples) {
  std::vector<std::pair<std::string, uint64_t>> sorted(samples.begin(), samples.end());
  std::ranges::sort(sorted, {},
                    [](const auto& entry) { return std::pair(~entry.second, entry.first); });
  ir::Count total;
  for (const auto& [reason, sampleCount] : sorted) total += {sampleCount};
  std::string text = formatInteger(total.value) + " samples:";
  for (const auto& [reason, sampleCount] : llvm::ArrayRef(sorted).take_front(kMaxStallReasons))
    text += " " + sanitizeText(reason) + " " +
            formatPercent((ir::Count{sampleCount} / total).value) + ",";
  text.pop_back();
  return text;
}

/// Writes the table of predicted and measured values for one launch.
class VerdictTableWriter {
 public:
  VerdictTableWriter(KernelPage& page, const measurement::Comparison& comparison, bool showAll)
      : page_(page), comparison_(comparison), showAll_(showAll) {}

  void writeTable(bool hasCounts) {
    writeRow(Style::Dim, "predicted",
             page_.applyStyle(Style::Dim, llvm::formatv("{0,-13}", "basis")), "measured", "verdict",
             "");
    if (hasCounts) {
      for (const MetricCheck& check : comparison_.totals.counts) writeCheck(check);
      writeStalls(comparison_.totals);
    }
    for (const MetricCheck& check : comparison_.metrics)
      if (check.measured && (check.predicted.name != measurement::kDurationMetric ||
                             check.status != measurement::CheckStatus::Filled))
        writeCheck(check);
    if (!hasCounts) writeStalls(comparison_.totals);
    for (const auto& [line, checks] : comparison_.lines) writeLine(line, checks, hasCounts);
    writeRefutedInstructions();
    page_.writeFootnotes();
  }

 private:
  void writeRow(Style style, const std::string& predicted, const std::string& basis,
                const std::string& measured, const std::string& verdict, const std::string& name) {
    page_.out << page_.applyStyle(style, llvm::formatv("{0,17}  ", predicted)) << basis
              << page_.applyStyle(
                     style, llvm::StringRef(
                                llvm::formatv("{0,15}  {1,-10} {2}", measured, verdict, name).str())
                                .rtrim()
                                .str())
              << '\n';
  }

  void writeCheck(const MetricCheck& check) {
    const ir::Uncertainty uncertainty = check.predicted.uncertainty;
    const bool isModeled = uncertainty.reason != ir::Reason::NotPredicted;
    writeRow(check.status == measurement::CheckStatus::Refuted ? Style::Costly : Style::Plain,
             !isModeled                                     ? ""
             : uncertainty.getBasis() == ir::Basis::Unknown ? "?"
                                                            : formatNumber(check.predicted.value),
             isModeled ? page_.formatBasis(uncertainty, 13) : std::string(13, ' '),
             check.measured ? formatNumber(*check.measured) : "",
             measurement::kCheckStatusNames.at(static_cast<size_t>(check.status)),
             sanitizeText(check.predicted.name));
  }

  void writeStalls(const measurement::CountChecks& checks) {
    if (!checks.samples.empty())
      page_.out << std::string(49, ' ') << formatStallSamples(checks.samples) << '\n';
  }

  [[nodiscard]] bool shouldListCheck(const MetricCheck& check) const {
    return showAll_ || check.status == measurement::CheckStatus::Refuted ||
           llvm::is_contained({"executed", "sectors", "wavefronts", "local_sectors"},
                              check.predicted.name);
  }

  void writeLine(ir::SourceLine line, const measurement::CountChecks& checks, bool hasCounts) {
    if ((!hasCounts || checks.counts.empty()) && checks.samples.empty()) return;
    const source::Source& source = *page_.analysis.sources[line.file];
    const llvm::StringRef code = source.getLine(line.line).trim();
    page_.out << "  "
              << page_.applyStyle(Style::Bold,
                                  sanitizeText(source.path) + ":" + std::to_string(line.line))
              << (code.empty()
                      ? ""
                      : "  " + page_.applyStyle(
                                   Style::Dim, sanitizeText(code.take_front(kMaxQuotedLineLength))))
              << '\n';
    for (const MetricCheck& check : checks.counts)
      if (hasCounts && shouldListCheck(check)) writeCheck(check);
    writeStalls(checks);
  }

  void writeRefutedInstructions() {
    size_t refutedCount = 0;
    for (const auto [instruction, checks] :
         llvm::zip(page_.kernel.instructions, comparison_.instructions)) {
      if (llvm::none_of(checks.counts, std::mem_fn(&MetricCheck::isExactRefuted)) ||
          ++refutedCount > kMaxListedInstructions)
        continue;
      page_.out << "  "
                << page_.applyStyle(Style::Bold, llvm::formatv("at {0:x4}", instruction.offset))
                << "  " << page_.applyStyle(Style::Dim, sanitizeText(instruction.text)) << '\n';
      for (const MetricCheck& check : checks.counts)
        if (check.isExactRefuted()) writeCheck(check);
    }
    if (refutedCount > kMaxListedInstructions)
      page_.out << "  and " << formatInteger(refutedCount - kMaxListedInstructions)
                << " more instructions, which --format json lists\n";
  }

  KernelPage& page_;
  const measurement::Comparison& comparison_;
  bool showAll_;
};

class ValidationWriter {
 public:
  ValidationWriter(const driver::Validation& validation, const ValidationTextOptions& options,
                   llvm::raw_ostream& out)
      : validation_(validation),
        measurement_(*validation.measurement),
        showAll_(options.showAll),
        options_{options.useColor},
        out_(out) {}

  void writeReport() {
    size_t launchCount = 0;
    for (const driver::ValidatedKernel& kernel : validation_.kernels) {
      writeKernel(kernel);
      launchCount += kernel.launches.size();
    }
    const std::string verdicts = formatVerdictCounts(validation_.totals);
    out_ << options_.applyStyle(
                validation_.totals.exactRefutedCount != 0 ? Style::Costly : Style::Bold,
                formatInteger(launchCount) +
                    (launchCount == 1 ? " distinct launch: " : " distinct launches: ") +
                    (verdicts.empty() ? "nothing was predicted" : verdicts))
         << '\n';
  }

 private:
  void writeRow(llvm::StringRef label, const std::string& text) {
    out_ << "  " << options_.applyStyle(Style::Dim, llvm::formatv("{0,-14}", label))
         << sanitizeText(text) << '\n';
  }

  void writeKernel(const driver::ValidatedKernel& kernel) {
    const measurement::MeasuredKernel& measured = *kernel.measured;
    const std::string name = source::demangleSymbol(measured.symbol);
    out_ << options_.applyStyle(Style::Bold, sanitizeText(name.substr(0, kMaxKernelNameLength)) +
                                                 (name.size() > kMaxKernelNameLength ? "..." : ""))
         << "  " << options_.applyStyle(Style::Dim, sanitizeText(measured.device.name)) << '\n';
    if (!kernel.failure.empty()) writeRow("not predicted", kernel.failure);
    uint64_t unmeasuredCount = measured.launchCount;
    for (const driver::ValidatedLaunch& launch : kernel.launches) {
      writeLaunch(kernel, launch);
      unmeasuredCount -= std::min(unmeasuredCount, launch.measured->launchCount);
    }
    if (unmeasuredCount == 0) return;
    writeRow("not measured", formatInteger(unmeasuredCount) +
                                 " more launches with other arguments or shapes; raise --launches");
    out_ << '\n';
  }

  void writeLaunch(const driver::ValidatedKernel& kernel, const driver::ValidatedLaunch& launch) {
    const measurement::MeasuredLaunch& measured = *launch.measured;
    const measurement::LaunchShape& shape = measured.config.shape;
    writeRow("launch",
             "grid " + ir::formatShape(shape.grid) + ", block " + ir::formatShape(shape.block) +
                 (ir::getVolume(shape.cluster) > 1 ? ", cluster " + ir::formatShape(shape.cluster)
                                                   : "") +
                 (shape.dynamicShared != 0
                      ? ", " + formatInteger(shape.dynamicShared) + " B dynamic shared"
                      : "") +
                 (kernel.loaded && launch.comparison
                      ? formatScalarArguments(kernel.loaded->getKernel(),
                                              measurement::makePartialLaunch(
                                                  measured.config, kernel.loaded->getKernel())
                                                  .arguments)
                      : "") +
                 "; " + formatLaunchCount(measured.launchCount));
    if (const auto duration = measured.getDuration())
      writeRow("duration", formatDuration(*duration));
    for (const Collector collector : getCollectors(measurement_))
      if (const auto reason = getMissingReason(launch, collector, measurement_))
        writeRow(measurement::getName(collector), "unmeasured: " + *reason);
    if (!measured.pooledLaunches.empty())
      writeRow("counts", "summed over the kernel's " +
                             formatInteger(measured.pooledLaunches.size() + 1) +
                             " launches in one graph");
    const bool hasCounts = !getMissingReason(launch, Collector::Counts, measurement_);
    if (launch.comparison && kernel.loaded &&
        (hasCounts || measured.hasResult(Collector::Counters) ||
         measured.hasResult(Collector::Samples))) {
      measurement::CheckSummary verdictCounts;
      verdictCounts.addComparison(*launch.comparison);
      writeRow("verdicts", formatVerdictCounts(verdictCounts));
      KernelPage page(*kernel.loaded, options_, out_);
      out_ << '\n';
      VerdictTableWriter(page, *launch.comparison, showAll_).writeTable(hasCounts);
    }
    out_ << '\n';
  }

  const driver::Validation& validation_;
  const measurement::Measurement& measurement_;
  bool showAll_;
  TextOptions options_;
  llvm::raw_ostream& out_;
};

}  // namespace

std::set<Collector> getCollectors(const measurement::Measurement& measurement) {
  std::set<Collector> collectors = measurement.requestedCollectors;
  collectors.insert(Collector::Duration);
  return collectors;
}

std::optional<std::string> getMissingReason(const driver::ValidatedLaunch& launch,
                                            Collector collector,
                                            const measurement::Measurement& measurement) {
  if (!launch.measured->hasResult(collector))
    return measurement::diagnoseMissingResult(*launch.measured, collector, measurement).toString();
  return collector == Collector::Counts && launch.comparison ? launch.comparison->rejectionReason
                                                             : std::nullopt;
}

void writeText(const driver::Validation& validation, const ValidationTextOptions& options,
               llvm::raw_ostream& out) {
  ValidationWriter(validation, options, out).writeReport();
}

}  // namespace warplint::report
