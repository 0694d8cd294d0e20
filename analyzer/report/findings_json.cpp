#include "analyzer/report/findings_json.h"

#include "analyzer/report/analysis_json.h"
#include "analyzer/report/findings.h"
#include "analyzer/report/model/json_writer.h"
#include "analyzer/support/files.h"

namespace warplint::report {
namespace {

model::Range makeRangeModel(const diagnostics::SourceLocation& location) {
  return {{location.file, location.line}, location.column, location.endColumn};
}

model::Finding makeFindingModel(const diagnostics::Diagnostic& finding) {
  model::Finding result{.rule = finding.rule,
                        .severity = finding.severity,
                        .range = makeRangeModel(finding.location),
                        .message = finding.message,
                        .source = finding.location.source,
                        .fingerprint = finding.computeFingerprint(),
                        .kernels = finding.kernels,
                        .evidence = finding.evidence,
                        .basis = finding.basis,
                        .speedup = finding.relativeSpeedup.value_or(0),
                        .assumption = omitIfEmpty(finding.assumption),
                        .downgradeReason = omitIfEmpty(finding.downgradeReason),
                        .suggestion = omitIfEmpty(finding.suggestion),
                        .trialResults = finding.trialResults};
  for (const diagnostics::SourceLocation& location : finding.frames)
    result.frames.push_back({location.file, location.line});
  for (const diagnostics::SourceLocation& location : finding.sameCauseLocations)
    result.sameCauseRanges.push_back(makeRangeModel(location));
  for (const diagnostics::SourceLocation& location : finding.addressLocations)
    result.addressLocations.push_back({location.file, location.line});
  if (!finding.unit.empty())
    result.cost = {finding.cost, finding.ideal, finding.unit, finding.share};
  if (finding.fix) {
    model::Fix fix{finding.fix->kind};
    for (const diagnostics::TextEdit& edit : finding.fix->edits)
      fix.edits.push_back({makeRangeModel(edit.location), edit.replacement});
    result.fix = std::move(fix);
  }
  return result;
}

model::CheckOutcome makeOutcomeModel(const check::CheckResult& result) {
  return {.findings = makeFindingModels(result.findings),
          .fixed = makeFindingModels(result.fixed),
          .fileCount = result.fileCount,
          .suppressedCount = result.suppressedCount,
          .baselineCount = result.baselineCount,
          .notes = result.notes,
          .errors = result.errors};
}

model::KernelSummary makeSummaryModel(const check::KernelSummary& summary) {
  model::KernelSummary result{summary.symbol,
                              summary.input,
                              summary.architecture,
                              summary.launch,
                              {summary.metrics.begin(), summary.metrics.end()}};
  for (const check::LineSummary& line : summary.lines)
    result.lines.push_back(
        {{line.file, line.line}, line.source, {line.metrics.begin(), line.metrics.end()}});
  return result;
}

model::Map<model::MetricChange> makeChangeModels(const std::vector<check::MetricChange>& changes) {
  model::Map<model::MetricChange> result;
  for (const check::MetricChange& change : changes)
    result.emplace_back(change.name, model::MetricChange{change.before, change.after});
  return result;
}

model::KernelChange makeKernelChangeModel(const check::KernelChange& kernel) {
  model::KernelChange result{
      .symbol = kernel.symbol, .kind = kernel.kind, .changes = makeChangeModels(kernel.changes)};
  if (kernel.launchBefore != kernel.launchAfter)
    result.launch = {kernel.launchBefore, kernel.launchAfter};
  for (const check::LineChange& line : kernel.lines)
    result.lines.push_back({{line.file, line.line}, line.removed, makeChangeModels(line.changes)});
  return result;
}

}  // namespace

std::vector<model::Finding> makeFindingModels(
    const std::vector<diagnostics::Diagnostic>& findings) {
  std::vector<model::Finding> result;
  llvm::transform(findings, std::back_inserter(result), makeFindingModel);
  return result;
}

model::DiffReport makeDiffModel(const check::DiffResult& diffResult) {
  model::DiffReport report{.hasRegression = diffResult.hasRegression(),
                           .unchangedCount = diffResult.unchangedCount,
                           .newFindings = makeFindingModels(diffResult.newFindings),
                           .fixedFindings = makeFindingModels(diffResult.fixedFindings),
                           .notes = diffResult.notes,
                           .errors = diffResult.errors};
  llvm::transform(diffResult.kernels, std::back_inserter(report.kernels), makeKernelChangeModel);
  return report;
}

void writeJson(const check::CheckResult& result, llvm::raw_ostream& out) {
  model::CheckReport report{.outcome = makeOutcomeModel(result)};
  llvm::transform(result.summaries, std::back_inserter(report.kernels), makeSummaryModel);
  model::writeReport(report, out);
}

void writeCompileReport(const check::CheckResult& result, KernelJsonSet kernels,
                        llvm::raw_ostream& out) {
  model::CompileReport<model::RawJson> report{.directory = support::getRealPath("."),
                                              .outcome = makeOutcomeModel(result)};
  while (!kernels.empty())
    report.kernels.push_back({std::move(kernels.extract(kernels.begin()).value())});
  model::writeReport(report, out);
}

void writeJson(const check::DiffResult& diffResult, llvm::raw_ostream& out) {
  model::writeReport(makeDiffModel(diffResult), out);
}

}  // namespace warplint::report
