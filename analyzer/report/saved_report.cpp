#include "analyzer/report/saved_report.h"

#include "analyzer/report/model/findings.h"
#include "analyzer/report/model/json_reader.h"
#include "analyzer/support/files.h"
#include "passes/ir/error.h"
#include "passes/profile/explain.h"

namespace warplint::report {
namespace {

class FindingRestorer {
 public:
  /// Relative paths are resolved against `directory`, the working directory of the run that wrote
  /// the report. If it does not exist, paths are left unchanged.
  explicit FindingRestorer(const std::string& directory)
      : directory_(llvm::sys::fs::is_directory(directory) ? directory : "") {}

  [[nodiscard]] diagnostics::Diagnostic restoreFinding(const model::Finding& finding) const {
    diagnostics::Diagnostic result{.rule = finding.rule,
                                   .severity = finding.severity,
                                   .location = restoreLocation(finding.range),
                                   .message = finding.message,
                                   .frames = restoreLocations(finding.frames),
                                   .sameCauseLocations = restoreLocations(finding.sameCauseRanges),
                                   .addressLocations = restoreLocations(finding.addressLocations),
                                   .kernels = finding.kernels,
                                   .evidence = finding.evidence,
                                   .basis = finding.basis,
                                   .assumption = finding.assumption.value_or(""),
                                   .downgradeReason = finding.downgradeReason.value_or(""),
                                   .suggestion = finding.suggestion.value_or(""),
                                   .trialResults = finding.trialResults};
    result.location.source = finding.source;
    if (finding.speedup != 0) result.relativeSpeedup = finding.speedup;
    if (finding.cost) {
      result.cost = finding.cost->value;
      result.ideal = finding.cost->ideal;
      result.unit = finding.cost->unit;
      result.share = finding.cost->share;
    }
    if (finding.fix) {
      diagnostics::Fix fix{finding.fix->kind, {}};
      for (const model::Edit& edit : finding.fix->edits)
        fix.edits.push_back({restoreLocation(edit.range), edit.replacement});
      result.fix = std::move(fix);
    }
    return result;
  }

 private:
  [[nodiscard]] diagnostics::SourceLocation restoreLocation(const model::Location& location) const {
    return {directory_.empty()
                ? location.file
                : support::getDisplayPath(support::getAbsolutePath(location.file, directory_)),
            location.line};
  }

  [[nodiscard]] diagnostics::SourceLocation restoreLocation(const model::Range& range) const {
    diagnostics::SourceLocation result = restoreLocation(range.location);
    result.column = range.column;
    result.endColumn = range.endColumn;
    return result;
  }

  template <class T>
  [[nodiscard]] std::vector<diagnostics::SourceLocation> restoreLocations(
      const std::vector<T>& locations) const {
    std::vector<diagnostics::SourceLocation> result;
    result.reserve(locations.size());
    for (const T& location : locations) result.push_back(restoreLocation(location));
    return result;
  }

  std::string directory_;
};

check::KernelSummary restoreSummary(const model::KernelSummary& summary) {
  check::KernelSummary result{summary.symbol,
                              summary.input,
                              summary.architecture,
                              summary.launch,
                              {summary.metrics.begin(), summary.metrics.end()}};
  for (const model::LineSummary& line : summary.lines)
    result.lines.push_back({line.location.file,
                            line.location.line,
                            line.source,
                            {line.metrics.begin(), line.metrics.end()}});
  return result;
}

/// Returns the innermost frame of `instruction` that is not in a library header, or else the
/// outermost frame.
model::Location findUserFrame(const model::Instruction& instruction) {
  model::Location result = instruction.location.value_or(model::Location());
  if (instruction.frames)
    for (const model::Location& frame : *instruction.frames)
      if (result.line == 0 || profile::isLibraryHeader(result.file)) result = frame;
  return result;
}

check::KernelSummary summarizeAnalysis(const model::Analysis& kernel) {
  check::SummaryBuilder builder({kernel.symbol, kernel.input, kernel.architecture, ""});
  builder.setResources(kernel.resources.registerCount, kernel.resources.spillStoreBytes,
                       kernel.occupancy.percent, kernel.launch.shape.grid,
                       kernel.launch.shape.block);
  if (const model::Metric* duration = kernel.metrics.findValue(measurement::kDurationMetric))
    if (const auto nanoseconds = duration->getDouble()) builder.setTime(*nanoseconds);
  kernel.instructions.forEachItem([&](const model::Instruction& instruction) {
    const auto getCount = [&](const char* key) {
      const model::Metric* metric = instruction.counts.metrics.findValue(key);
      return metric != nullptr ? metric->getDouble() : 0.0;
    };
    const model::Location frame = findUserFrame(instruction);
    check::InstructionSummary summary{instruction.text,
                                      {frame.file, frame.line},
                                      getCount("executed"),
                                      getCount("sectors_excessive"),
                                      getCount("wavefronts_excessive")};
    if (const auto& access = instruction.access)
      summary.access = {access->space, access->operation, access->bytes.value_or(0)};
    builder.addInstruction(summary);
  });
  return builder.buildSummary();
}

void addOutcome(const model::CheckOutcome& outcome, const std::string& directory,
                const project::KernelFilter& filter, LoadedReport& report) {
  const FindingRestorer restorer(directory);
  std::vector<diagnostics::Diagnostic>& findings = report.findings.emplace();
  for (const model::Finding& finding : outcome.findings)
    if (finding.kernels.empty() || llvm::any_of(finding.kernels, filter))
      findings.push_back(restorer.restoreFinding(finding));
  report.notes = outcome.notes;
  report.errors = outcome.errors;
  report.fileCount = outcome.fileCount.value_or(1);
  report.suppressedCount = outcome.suppressedCount;
  report.baselineCount = outcome.baselineCount;
}

void addAnalyses(std::vector<model::Analysis> kernels, const project::KernelFilter& filter,
                 LoadedReport& report) {
  for (model::Analysis& kernel : kernels)
    if (filter(kernel.symbol)) {
      report.kernels.push_back(summarizeAnalysis(kernel));
      report.analyses.push_back(std::move(kernel));
    }
}

enum class ReportKind : uint8_t { Analyze, Check, Compile };

/// Reports do not name their command, so the keys tell them apart. Throws an `Error` if `root` has
/// another version or is not a report that can be an input.
ReportKind identifyReport(const llvm::json::Value& root, const std::string& path) {
  const llvm::json::Object* object = root.getAsObject();
  const auto hasKey = [&](llvm::StringRef key) { return object->get(key) != nullptr; };
  const auto version = object != nullptr ? object->getInteger("schema") : std::nullopt;
  if (!version || hasKey("summary") || hasKey("regression") || hasKey("checks"))
    throw ir::Error(
        path +
        " is not a report of analyze, check or compile: 'warplint check --format json' writes one");
  if (*version != model::Version::kNumber)
    throw ir::Error(path + " has schema " + std::to_string(*version) +
                    ", and this warplint reads schema " + std::to_string(model::Version::kNumber) +
                    ": use a newer warplint");
  if (!hasKey("findings")) return ReportKind::Analyze;
  const llvm::json::Array* kernels = object->getArray("kernels");
  const llvm::json::Object* firstKernel =
      kernels != nullptr && !kernels->empty() ? kernels->front().getAsObject() : nullptr;
  return hasKey("directory") ||
                 (firstKernel != nullptr && firstKernel->get("instructions") != nullptr)
             ? ReportKind::Compile
             : ReportKind::Check;
}

}  // namespace

LoadedReport readReport(const std::string& path, const project::KernelFilter& filter) {
  return parseReport(support::readFile(path), path, filter);
}

LoadedReport parseReport(llvm::StringRef bytes, const std::string& path,
                         const project::KernelFilter& filter) {
  const llvm::json::Value parsed = measurement::parseJsonFile(bytes, path);
  const measurement::JsonNode root(parsed, path);
  LoadedReport result;
  switch (identifyReport(parsed, path)) {
    case ReportKind::Analyze: {
      auto report = model::readRecord<model::AnalyzeReport<>>(root);
      result.errors = std::move(report.errors);
      addAnalyses(std::move(report.kernels), filter, result);
      break;
    }
    case ReportKind::Check: {
      const auto report = model::readRecord<model::CheckReport>(root);
      addOutcome(report.outcome, "", filter, result);
      for (const model::KernelSummary& kernel : report.kernels)
        if (filter(kernel.symbol)) result.kernels.push_back(restoreSummary(kernel));
      break;
    }
    case ReportKind::Compile: {
      auto report = model::readRecord<model::CompileReport<>>(root);
      addOutcome(report.outcome, report.directory.value_or(""), filter, result);
      addAnalyses(std::move(report.kernels), filter, result);
      break;
    }
  }
  return result;
}

}  // namespace warplint::report
