#include "analyzer/check/diff.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/project/include_graph.h"
#include "analyzer/source/signature.h"
#include "analyzer/support/files.h"
#include "analyzer/support/name_suggestions.h"
#include "analyzer/support/parallel.h"
#include "passes/ir/error.h"

namespace warplint::check {

using diagnostics::Diagnostic;

namespace {

/// Reads `input` if it is a saved report; otherwise runs `check` on it.
SavedReport loadVersion(const std::string& input, CheckRequest request,
                        const ReportReader& readReport, std::vector<std::string>& notes) {
  if (project::isSavedReport(input)) {
    SavedReport report = readReport(input, project::makeKernelFilter(request.kernelPattern));
    if (!report.findings)
      notes.push_back(
          input +
          " is a report of analyze, which has no findings to compare; save a report of check");
    return report;
  }
  request.inputs = {input};
  request.collectSummaries = request.predictAllTimes = true;
  request.tryFixes = false;
  request.progress = nullptr;
  CheckResult result = runCheck(request, readReport);
  notes = std::move(result.notes);
  return {std::move(result.findings), std::move(result.summaries), {}, std::move(result.errors)};
}

std::vector<MetricChange> computeMetricChanges(const MetricMap& before, const MetricMap& after) {
  std::set<std::string> names;
  for (const auto& [name, value] : llvm::concat<const MetricMap::value_type>(before, after))
    names.insert(name);
  std::vector<MetricChange> changes;
  for (const std::string& name : names) {
    const auto getValue = [&](const MetricMap& metrics) {
      return metrics.contains(name) ? metrics.at(name) : 0.0;
    };
    if (getValue(before) != getValue(after))
      changes.push_back({name, getValue(before), getValue(after)});
  }
  return changes;
}

/// Matches items of `before` and `after` that have equal keys and calls `onMatch` for each pair.
/// Tries each of `keyFunctions` in turn; items with the same key are matched in list order. An
/// empty key never matches. Only unmatched items remain in the lists.
template <class Item>
void matchItems(std::vector<const Item*>& before, std::vector<const Item*>& after,
                const std::vector<std::function<std::string(const Item&)>>& keyFunctions,
                const auto& onMatch) {
  for (const auto& getKey : keyFunctions) {
    std::multimap<std::string, const Item*> unmatched;
    for (const Item* item : before) unmatched.emplace(getKey(*item), item);
    std::set<const Item*> matched;
    for (const Item* item : after) {
      const std::string key = getKey(*item);
      if (const auto match = unmatched.lower_bound(key);
          !key.empty() && match != unmatched.end() && match->first == key) {
        onMatch(*match->second, *item);
        matched.insert({match->second, item});
        unmatched.erase(match);
      }
    }
    for (auto* list : {&before, &after})
      std::erase_if(*list, [&](const Item* item) { return matched.contains(item); });
  }
}

template <class Item>
std::vector<const Item*> makePointerList(const std::vector<Item>& items) {
  const auto pointers = llvm::make_pointer_range(items);
  return {pointers.begin(), pointers.end()};
}

std::string makeMetricsKey(const LineSummary& line) {
  std::string key = " ";
  for (const auto& [name, value] : line.metrics) key += name + std::to_string(value.value_or(-1));
  return key;
}

std::vector<LineChange> computeLineChanges(const KernelSummary& before,
                                           const KernelSummary& after) {
  std::vector<LineChange> changes;
  const auto recordChange = [&](const LineSummary& line, const MetricMap& oldMetrics,
                                const MetricMap& newMetrics, bool removed) {
    if (auto metricChanges = computeMetricChanges(oldMetrics, newMetrics); !metricChanges.empty())
      changes.push_back({line.file, line.line, line.source, removed, std::move(metricChanges)});
  };
  auto oldLines = makePointerList(before.lines);
  auto newLines = makePointerList(after.lines);
  const auto getLineText = [](const LineSummary& line) {
    return diagnostics::stripSpacesAndComments(line.source);
  };
  // The keys go from strictest to loosest. An edited line usually keeps its prefix, and a line
  // without source has only its metrics and its line number.
  matchItems<LineSummary>(
      oldLines, newLines,
      {[&](const LineSummary& line) { return getLineText(line) + makeMetricsKey(line); },
       getLineText, makeMetricsKey,
       [&](const LineSummary& line) {
         return getLineText(line).substr(0, getLineText(line).find_first_of("[(="));
       },
       [](const LineSummary& line) { return std::to_string(line.line); }},
      [&](const LineSummary& oldVersion, const LineSummary& newVersion) {
        recordChange(newVersion, oldVersion.metrics, newVersion.metrics, false);
      });
  for (const LineSummary* line : oldLines) recordChange(*line, line->metrics, {}, true);
  for (const LineSummary* line : newLines) recordChange(*line, {}, line->metrics, false);
  std::ranges::sort(changes, {}, [](const LineChange& change) {
    return std::tie(change.removed, change.file, change.line);
  });
  return changes;
}

void compareKernels(const SavedReport& before, const SavedReport& after, DiffResult& result) {
  auto oldKernels = makePointerList(before.kernels);
  auto newKernels = makePointerList(after.kernels);
  // A kernel has one summary per launch and per file that contains it. Only the first is compared.
  for (auto* list : {&oldKernels, &newKernels}) {
    std::set<std::string> seen;
    std::erase_if(*list, [&](const KernelSummary* summary) {
      return !seen.insert(summary->symbol + summary->architecture).second;
    });
  }
  const bool isSingleKernel = oldKernels.size() == 1 && newKernels.size() == 1;
  matchItems<KernelSummary>(
      oldKernels, newKernels,
      {[](const KernelSummary& summary) { return summary.symbol + summary.architecture; },
       [](const KernelSummary& summary) {
         return source::getQualifiedName(summary.symbol) + "<" +
                source::getTemplateArguments(summary.symbol);
       },
       [](const KernelSummary& summary) { return source::getQualifiedName(summary.symbol); },
       [&](const KernelSummary&) { return isSingleKernel ? "the only one" : ""; }},
      [&](const KernelSummary& oldVersion, const KernelSummary& newVersion) {
        KernelChange change{newVersion.symbol};
        if (oldVersion.launch != newVersion.launch)
          std::tie(change.launchBefore, change.launchAfter) =
              std::tie(oldVersion.launch, newVersion.launch);
        change.changes = computeMetricChanges(oldVersion.metrics, newVersion.metrics);
        if (!oldVersion.metrics.contains(kTimeMetric) || !newVersion.metrics.contains(kTimeMetric))
          std::erase_if(change.changes, [](const MetricChange& metricChange) {
            return metricChange.name == kTimeMetric;
          });
        if (change.changes.empty() && oldVersion.launch == newVersion.launch)
          return void(++result.unchangedCount);
        change.lines = computeLineChanges(oldVersion, newVersion);
        result.kernels.push_back(std::move(change));
      });
  for (const KernelSummary* summary : newKernels)
    result.kernels.push_back({summary->symbol, KernelChange::Kind::Added});
  for (const KernelSummary* summary : oldKernels)
    result.kernels.push_back({summary->symbol, KernelChange::Kind::Removed});
}

/// Matches findings by rule and line text, then by rule and kernel, so that a finding whose line
/// was edited is not reported as new.
void compareFindings(std::vector<Diagnostic> oldFindings, std::vector<Diagnostic> findings,
                     DiffResult& result) {
  using KeyFunction = std::function<std::string(const Diagnostic&)>;
  for (const KeyFunction& getKey :
       {KeyFunction(
            [](const Diagnostic& finding) { return finding.rule + " " + finding.getIdentity(); }),
        KeyFunction([](const Diagnostic& finding) {
          return finding.rule + " " +
                 (finding.kernels.empty() ? finding.message
                                          : source::getQualifiedName(finding.kernels.front()));
        })}) {
    const std::vector<bool> matched =
        matchKnownFindings(makePointerList(findings), oldFindings, getKey);
    std::erase_if(findings, [&](const Diagnostic& finding) {
      const bool isKnown = matched[static_cast<size_t>(&finding - findings.data())];
      if (isKnown && finding.rule == support::kBudgetRule) result.newFindings.push_back(finding);
      return isKnown;
    });
  }
  // A note that became a warning does not count as fixed.
  std::erase_if(oldFindings, [&](const Diagnostic& oldFinding) {
    return llvm::any_of(findings, [&](const Diagnostic& finding) {
      return finding.rule == oldFinding.rule && finding.getIdentity() == oldFinding.getIdentity();
    });
  });
  llvm::append_range(result.newFindings, findings);
  result.fixedFindings = std::move(oldFindings);
  for (auto* list : {&result.newFindings, &result.fixedFindings})
    std::ranges::sort(*list, diagnostics::hasHigherPriority);
}

}  // namespace

DiffResult computeDiff(const std::string& before, const std::string& after,
                       const CheckRequest& request, const ReportReader& readReport) {
  const std::array inputs{before, after};
  std::array<SavedReport, 2> versions;
  std::array<std::vector<std::string>, 2> notes;
  for (const std::string& failure : support::runParallel(2, request.jobCount, [&](size_t i) {
         versions.at(i) = loadVersion(inputs.at(i), request, readReport, notes.at(i));
       }))
    if (!failure.empty()) throw ir::Error(failure);
  DiffResult result;
  for (const auto [input, version, versionNotes] : llvm::zip(inputs, versions, notes)) {
    llvm::append_range(result.notes, versionNotes);
    llvm::append_range(result.errors, version.errors);
    if (version.kernels.empty() && version.errors.empty())
      result.errors.push_back(input + " has no kernel to compare");
  }
  compareKernels(versions[0], versions[1], result);
  if (versions[0].findings && versions[1].findings)
    compareFindings(versions[0].findings.value(), versions[1].findings.value(), result);
  else if (versions[1].findings)
    llvm::copy_if(versions[1].findings.value(), std::back_inserter(result.newFindings),
                  [](const Diagnostic& finding) { return finding.rule == support::kBudgetRule; });
  return result;
}

}  // namespace warplint::check
