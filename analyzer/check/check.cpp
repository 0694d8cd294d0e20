#include "analyzer/check/check.h"

#include <llvm/ADT/STLExtras.h>

#include <llvm/ADT/StringExtras.h>

#include "analyzer/check/budgets.h"
#include "analyzer/check/coverage.h"
#include "analyzer/diagnostics/location_mapping.h"
#include "analyzer/diagnostics/suppressions.h"
#include "analyzer/driver/note_groups.h"
#include "analyzer/fixit/apply.h"
#include "analyzer/fixit/fixes.h"
#include "analyzer/source/focus.h"
#include "analyzer/source/signature.h"
#include "analyzer/support/parallel.h"
#include "passes/ir/error.h"
#include "passes/profile/explain.h"

namespace warplint::check {

using diagnostics::Diagnostic;
using driver::AnalyzedKernel;
using fixit::FindingRecord;

namespace {

/// Maximum number of launches checked for a kernel whose call sites launch it differently.
constexpr size_t kMaxLaunchesPerKernel = 3;

/// The results for one unit or kernel. The analyzed kernels are freed as soon as they are checked;
/// only this is retained.
struct PartialResult {
  std::vector<FindingRecord> records;
  std::vector<KernelSummary> summaries;
  /// Base names of all compiled kernels, including those that --kernel excludes.
  std::set<std::string> compiledNames;
  std::set<std::string> checkedKernels;
  std::vector<std::string> notes;
  std::vector<std::string> errors;
  /// (kernel name, message) pairs.
  std::vector<std::pair<std::string, std::string>> kernelNotes;
  std::vector<std::pair<std::string, std::string>> kernelErrors;
  std::set<std::string> sourcePaths;
  size_t suppressedCount = 0;
  bool isLoaded = false;

  void mergeResult(PartialResult other) {
    llvm::move(other.records, std::back_inserter(records));
    llvm::move(other.summaries, std::back_inserter(summaries));
    compiledNames.merge(other.compiledNames);
    checkedKernels.merge(other.checkedKernels);
    sourcePaths.merge(other.sourcePaths);
    llvm::append_range(notes, other.notes);
    llvm::append_range(errors, other.errors);
    llvm::append_range(kernelNotes, other.kernelNotes);
    llvm::append_range(kernelErrors, other.kernelErrors);
    suppressedCount += other.suppressedCount;
  }
};

/// Merges the findings of one rule on one source line into the one with the highest priority. Such
/// duplicates come from template instantiations, multiple calls of an inlined function and headers
/// included by several files.
std::vector<FindingRecord> mergeByLocation(std::vector<FindingRecord> records) {
  std::ranges::sort(records, diagnostics::hasHigherPriority, &FindingRecord::diagnostic);
  std::vector<FindingRecord> merged;
  std::map<std::tuple<std::string, std::string, uint32_t, std::string>, size_t> indexByKey;
  for (FindingRecord& record : records) {
    const Diagnostic& diagnostic = record.diagnostic;
    const auto makeKey = [&](const diagnostics::SourceLocation& location) {
      return std::tuple(diagnostic.rule, support::getRealPath(location.file), location.line,
                        location.line == 0 ? llvm::join(diagnostic.kernels, "") +
                                                 llvm::join(diagnostic.evidence, "")
                                           : "");
    };
    if (const auto existing = indexByKey.find(makeKey(diagnostic.location));
        existing != indexByKey.end()) {
      std::vector<std::string>& kernels = merged[existing->second].diagnostic.kernels;
      for (const std::string& kernel : diagnostic.kernels)
        if (!llvm::is_contained(kernels, kernel)) kernels.push_back(kernel);
      continue;
    }
    indexByKey.emplace(makeKey(diagnostic.location), merged.size());
    for (const diagnostics::SourceLocation& location : diagnostic.sameCauseLocations)
      indexByKey.emplace(makeKey(location), merged.size());
    merged.push_back(std::move(record));
  }
  return merged;
}

/// Runs the budget checks and the lint rules on `kernel`. Increments `suppressedCount` for each
/// finding that a suppression comment covers.
std::vector<FindingRecord> lintKernel(const AnalyzedKernel& kernel,
                                      const lint::LintOptions& options,
                                      diagnostics::Suppressions& suppressions,
                                      size_t& suppressedCount) {
  const project::Config& config = *kernel.config;
  const diagnostics::SourceLocation declaration = diagnostics::getKernelLocation(kernel);
  std::vector<FindingRecord> records;
  const auto addRecord = [&](Diagnostic diagnostic, lint::InstructionList instructions) {
    if (const auto severityOverride = config.severityOverrides.find(diagnostic.rule);
        severityOverride != config.severityOverrides.end())
      diagnostic.severity = severityOverride->second;
    if (suppressions.suppressFinding(diagnostic, declaration))
      ++suppressedCount;
    else if (!config.isExcluded(diagnostic.location.file))
      records.push_back({std::move(diagnostic), nullptr, nullptr, kernel.codeHash,
                         fixit::makeExplicitLaunch(kernel.profile.launch),
                         std::move(instructions)});
  };
  for (Diagnostic& diagnostic : checkBudgets(kernel, config)) addRecord(std::move(diagnostic), {});
  const bool hasLowCoverage = getLowCoverageReason(kernel).has_value();
  for (const lint::Finding& finding :
       lint::lintKernel(kernel.getKernel(), kernel.launch, kernel.profile,
                        source::makeSourceQueries(kernel.sources), options)) {
    Diagnostic diagnostic = diagnostics::makeDiagnostic(finding, kernel);
    const bool isInLibraryHeader = profile::isLibraryHeader(diagnostic.location.file);
    if (diagnostic.severity == lint::Severity::Warning && (isInLibraryHeader || hasLowCoverage)) {
      diagnostic.severity = lint::Severity::Note;
      diagnostic.downgradeReason =
          isInLibraryHeader ? "the code is in a CUDA toolkit header"
                            : "most of the kernel does not run with the inferred arguments";
    }
    addRecord(std::move(diagnostic), finding.instructions);
  }
  return records;
}

/// Removes empty and repeated messages, preserving the order of the rest.
void removeDuplicates(std::vector<std::string>& messages) {
  std::set<std::string> seen{""};
  std::erase_if(messages, [&](const std::string& message) { return !seen.insert(message).second; });
}

class Checker {
 public:
  Checker(const CheckRequest& request, const ReportReader& readReport)
      : request_(request),
        readReport_(readReport),
        pipeline_(request),
        units_(pipeline_.project.units) {
    if (!request.baselinePath) return;
    baseline_ = readReport(*request.baselinePath, project::makeKernelFilter(std::nullopt)).findings;
    if (!baseline_)
      throw ir::Error(
          *request.baselinePath +
          " is a report of analyze; a baseline must be a report of 'check --format json'");
  }

  CheckResult checkAll() {
    std::vector<PartialResult> unitResults(units_.size());
    const std::vector<std::string> failures =
        pipeline_.forEachUnit("checking", [&](size_t i) { unitResults[i] = checkUnit(units_[i]); });
    CheckResult result;
    result.notes = pipeline_.project.notes;
    result.errors = pipeline_.project.errors;
    llvm::append_range(result.errors, failures);
    addCoverageMessages(unitResults, result);
    PartialResult combined;
    for (PartialResult& partial : unitResults) {
      result.fileCount += partial.isLoaded ? 1 : 0;
      combined.mergeResult(std::move(partial));
    }
    for (const std::string& error : support::runParallel(
             pipeline_.project.reports.size(), 1,
             [&](size_t i) { mergeSavedReport(pipeline_.project.reports[i], combined, result); }))
      result.errors.push_back(error);
    result.sourcePaths = std::move(combined.sourcePaths);
    result.rejectedFlags = pipeline_.project.rejectedFlags;
    llvm::append_range(result.notes, combined.notes);
    llvm::append_range(result.errors, combined.errors);
    for (const auto& [kernelMessages, messages] :
         {std::pair(&combined.kernelNotes, &result.notes),
          std::pair(&combined.kernelErrors, &result.errors)}) {
      driver::NoteGroups groupedMessages;
      for (const auto& [kernelName, text] : *kernelMessages)
        groupedMessages.addNote(kernelName, text);
      llvm::append_range(*messages, groupedMessages.formatLines());
    }
    pipeline_.checkArguments();
    if (const auto unmatched = pipeline_.getKernelFilterError())
      result.errors.push_back(*unmatched);
    result.kernelCount = combined.checkedKernels.size();
    result.suppressedCount = combined.suppressedCount;
    result.summaries = std::move(combined.summaries);
    finalizeFindings(mergeByLocation(std::move(combined.records)), result);
    removeDuplicates(result.notes);
    removeDuplicates(result.errors);
    return result;
  }

 private:
  void mergeSavedReport(const std::string& path, PartialResult& combined,
                        CheckResult& result) const {
    SavedReport report = readReport_(path, project::makeKernelFilter(request_.kernelPattern));
    if (!report.findings)
      throw ir::Error(
          path +
          " is a report of analyze, which has no findings; pass a report of check or compile");
    if (request_.applyFixes && !report.findings->empty())
      combined.notes.push_back(
          path + ": --fix needs the sources and does not apply to the findings of a saved report");
    for (Diagnostic& finding : *report.findings) combined.records.push_back({std::move(finding)});
    for (const KernelSummary& kernel : report.kernels)
      combined.checkedKernels.insert(kernel.input + ":" + kernel.symbol);
    if (request_.collectSummaries)
      llvm::move(report.kernels, std::back_inserter(combined.summaries));
    llvm::append_range(combined.notes, report.notes);
    llvm::append_range(combined.errors, report.errors);
    combined.suppressedCount += report.suppressedCount;
    result.baselineCount += report.baselineCount;
    result.fileCount += report.fileCount;
  }

  /// Predicts the profile of `kernel`. If a single warp exceeds `CheckRequest::kStepBudget`,
  /// retries with the larger budget of `analyze`, unless the kernel has inferred arguments.
  void predictWithRetry(AnalyzedKernel& kernel, const project::Config& config,
                        lint::LintOptions& options) const {
    const std::vector<std::string> notes = kernel.notes;
    pipeline_.computeProfile(kernel, config, options.execution);
    if (kernel.profile.status.outcome != interpreter::RunOutcome::StepBudgetExhausted ||
        options.execution.stepBudget != CheckRequest::kStepBudget ||
        !kernel.profile.launch.inferredArguments.empty())
      return;
    kernel.notes = notes;
    options.execution = {};
    pipeline_.computeProfile(kernel, config, options.execution);
  }

  PartialResult checkKernel(AnalyzedKernel kernel, const project::InputUnit& unit,
                            const std::shared_ptr<const std::vector<std::string>>& files,
                            bool isFirstLaunch) {
    const project::Config& config = *unit.config;
    const diagnostics::SourceLocation declaration = diagnostics::getKernelLocation(kernel);
    PartialResult partial;
    if (config.isExcluded(declaration.file)) return partial;
    lint::LintOptions options = config.lint;
    options.execution = request_.execution;
    options.timing.warmL2 = request_.timing.warmL2;
    predictWithRetry(kernel, config, options);
    const std::string name =
        declaration.file + ": " + source::getQualifiedName(kernel.getKernel().name);
    const ir::Uncertainty uncertainty = kernel.profile.instructions.front().executed.uncertainty;
    const std::string explanation =
        profile::explainUncertainty(uncertainty, kernel.getKernel(), kernel.profile);
    if (isTrapStub(kernel))
      partial.kernelNotes.emplace_back(
          name, "as compiled for this target it only traps, so there is nothing to check");
    else if (kernel.profile.status.isAborted())
      partial.kernelErrors.emplace_back(name, "not analysed to its end: " + explanation +
                                                  "; specify a launch that runs to completion");
    else if (const auto reason = getLowCoverageReason(kernel);
             reason && !profile::isLibraryHeader(declaration.file))
      partial.kernelNotes.emplace_back(name, *reason);
    // Skip the note that repeats `explanation`, such as that blocks were sampled. The findings that
    // it affects report it.
    for (const std::string& note : kernel.notes)
      if (note != explanation) partial.kernelNotes.emplace_back(name, note);
    partial.checkedKernels = {support::getRealPath(declaration.file) + ":" +
                              kernel.getKernel().name};
    if (request_.predictAllTimes) pipeline_.estimateTime(kernel);
    if (isFirstLaunch && request_.onKernel) request_.onKernel(kernel);
    if (request_.collectSummaries) partial.summaries.push_back(summarizeKernel(kernel));

    if (kernel.getKernel().level == ir::CodeLevel::Ptx &&
        llvm::any_of(config.kernels, [&](const project::KernelSettings& settings) {
          return (settings.maxRegisters || settings.maxSpillBytes) &&
                 settings.filter(kernel.getKernel().name);
        }))
      partial.kernelNotes.emplace_back(name,
                                       "its register or spill budget is not checked for PTX, since "
                                       "ptxas allocates the registers");
    partial.records = lintKernel(kernel, options, suppressions_, partial.suppressedCount);
    for (FindingRecord& record : partial.records) {
      record.unit = &unit;
      record.files = files;
    }
    return partial;
  }

  PartialResult checkUnit(const project::InputUnit& unit) {
    driver::LoadedInput input = pipeline_.loadUnit(unit);
    PartialResult partial;
    partial.isLoaded = true;
    partial.notes = std::move(input.notes);
    partial.errors = std::move(input.errors);
    for (const std::string& symbol : input.symbols)
      partial.compiledNames.insert(source::getBaseName(symbol));
    const auto files = std::make_shared<std::vector<std::string>>();
    for (const auto& source : input.files) {
      const std::string& resolvedPath = files->emplace_back(support::getRealPath(source->path));
      partial.sourcePaths.insert(resolvedPath);
      const bool isMainFile =
          unit.targetHeaders.empty() && resolvedPath == support::getRealPath(unit.path);
      const bool isRequestedHeader = llvm::any_of(
          pipeline_.project.headers,
          [&](const std::string& header) { return support::getRealPath(header) == resolvedPath; });
      suppressions_.readComments(*source,
                                 (isMainFile || isRequestedHeader) && !request_.kernelPattern,
                                 unit.config->lint.disabledRules);
    }

    std::vector<PartialResult> kernelResults(input.kernels.size());
    const auto checkKernelLaunches = [&](size_t i) {
      bool isFirstLaunch = true;
      for (AnalyzedKernel& kernel :
           pipeline_.instantiateKernel(input.kernels[i], input, unit, kMaxLaunchesPerKernel))
        kernelResults[i].mergeResult(
            checkKernel(std::move(kernel), unit, files, std::exchange(isFirstLaunch, false)));
    };
    const driver::WorkOptions& workOptions = pipeline_.getUnitOptions();
    llvm::append_range(partial.errors,
                       support::runParallel(kernelResults.size(), workOptions.jobCount,
                                            checkKernelLaunches, workOptions.progress, "checking"));
    for (PartialResult& kernelResult : kernelResults) partial.mergeResult(std::move(kernelResult));
    return partial;
  }

  void addCoverageMessages(const std::vector<PartialResult>& unitResults,
                           CheckResult& result) const {
    std::set<std::string> compiledNames;
    bool allLoaded = true;
    for (const PartialResult& partial : unitResults) {
      compiledNames.insert(partial.compiledNames.begin(), partial.compiledNames.end());
      allLoaded &= partial.isLoaded;
    }
    for (const auto [unit, partial] : llvm::zip(units_, unitResults))
      if (partial.isLoaded && unit.targetHeaders.empty() &&
          (unit.isSource() || partial.errors.empty()))
        reportMissingKernels(unit.path, request_.unsavedFiles, compiledNames,
                             !partial.compiledNames.empty(), result.notes, result.errors);
    if (allLoaded)
      for (const std::string& header : pipeline_.project.headers)
        reportMissingKernels(header, request_.unsavedFiles, compiledNames, !compiledNames.empty(),
                             result.notes, result.errors);
  }

  /// Adds unused suppressions to `records`, removes baseline findings, tries and applies fixes, and
  /// stores the sorted findings in `result`.
  void finalizeFindings(std::vector<FindingRecord> records, CheckResult& result) {
    for (Diagnostic& note : suppressions_.findUnused()) {
      if (const auto severityOverride = units_.front().config->severityOverrides.find(note.rule);
          severityOverride != units_.front().config->severityOverrides.end())
        note.severity = severityOverride->second;
      if (llvm::all_of(result.errors, std::mem_fn(&std::string::empty)))
        records.push_back({std::move(note)});
    }
    if (baseline_) {
      const std::vector<bool> isInBaseline = matchKnownFindings(
          llvm::to_vector(llvm::map_range(
              records, [](const FindingRecord& record) { return &record.diagnostic; })),
          *baseline_, std::mem_fn(&Diagnostic::computeFingerprint));
      result.baselineCount += static_cast<size_t>(llvm::count(isInBaseline, true));
      std::erase_if(records, [&](const FindingRecord& record) {
        return isInBaseline[static_cast<size_t>(&record - records.data())];
      });
    }
    std::vector<FindingRecord*> fixable;
    for (FindingRecord& record : records)
      if ((request_.tryFixes || request_.applyFixes) && record.unit != nullptr &&
          fixit::hasFixStrategy(record.diagnostic))
        fixable.push_back(&record);
    const auto tryCandidateFix = [&](size_t i) { fixit::tryFix(*fixable[i], pipeline_); };
    llvm::append_range(result.errors,
                       support::runParallel(fixable.size(), request_.jobCount, tryCandidateFix,
                                            request_.progress, "trying fixes"));
    fixit::mergeByFix(records);
    if (request_.applyFixes)
      result.fixed = fixit::applyFixes(records, request_.fixPrecision, pipeline_, result.errors);
    for (FindingRecord& record : records) result.findings.push_back(std::move(record.diagnostic));
    std::ranges::sort(result.findings, diagnostics::hasHigherPriority);
  }

  const CheckRequest& request_;
  const ReportReader& readReport_;
  driver::Pipeline pipeline_;
  const std::vector<project::InputUnit>& units_;
  std::optional<std::vector<Diagnostic>> baseline_;
  diagnostics::Suppressions suppressions_;
};

}  // namespace

std::vector<Diagnostic> collectFindings(const AnalyzedKernel& kernel) {
  lint::LintOptions options = kernel.config->lint;
  options.execution.stepBudget = CheckRequest::kStepBudget;
  diagnostics::Suppressions suppressions;
  for (const auto& source : kernel.sources)
    suppressions.readComments(*source, /*isFullyChecked=*/false, options.disabledRules);
  size_t suppressedCount = 0;
  std::vector<Diagnostic> findings;
  for (FindingRecord& record :
       mergeByLocation(lintKernel(kernel, options, suppressions, suppressedCount)))
    findings.push_back(std::move(record.diagnostic));
  return findings;
}

CheckResult runCheck(const CheckRequest& request, const ReportReader& readReport) {
  return Checker(request, readReport).checkAll();
}

}  // namespace warplint::check
