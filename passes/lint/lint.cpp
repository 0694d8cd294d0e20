#include "passes/lint/lint.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "passes/profile/explain.h"
#include "passes/timing/performance_model.h"

namespace warplint::lint {
namespace {

/// A finding that wastes this fraction of the kernel's memory traffic of its kind is at least a
/// note, even if another bottleneck hides the waste.
constexpr double kMinWasteFraction = 0.1;

/// Returns nullopt if `finding` is too minor to report.
std::optional<Severity> decideSeverity(const Finding& finding, const LintOptions& options) {
  const bool isWasteful =
      finding.unit != "instructions" && finding.kernelCost > 0 &&
      finding.cost - finding.idealCost >= kMinWasteFraction * finding.kernelCost;
  std::optional<Severity> severity;
  if (finding.speedup >= options.warningSpeedup)
    severity = Severity::Warning;
  else if (finding.speedup >= options.noteSpeedup || isWasteful)
    severity = Severity::Note;
  severity = std::max(severity, finding.minSeverity);
  return severity && !finding.downgradeReason.empty() ? Severity::Note : severity;
}

/// Sets the speedup of `finding`, one of the `ruleFindings` of a single rule, unless a cheap bound
/// shows that it will not be reported. Issues of one rule can mask each other, so that fixing only
/// one gives little speedup. If the speedup justifies a warning only after the others are fixed,
/// that speedup is used, and the evidence says so.
void assignSpeedup(Finding& finding, const std::vector<Finding>& ruleFindings,
                   timing::PerformanceModel& model, const LintOptions& options) {
  if (!finding.costChange) return;
  const timing::CostChange& change = *finding.costChange;
  if (decideSeverity(finding, options) ||
      model.mayReachSpeedup(change, std::min(options.noteSpeedup, options.warningSpeedup)))
    finding.speedup = model.estimateSpeedup(change);
  if (finding.speedup >= options.warningSpeedup || !finding.downgradeReason.empty()) return;
  std::vector<const timing::CostChange*> otherChanges;
  timing::CostChange combinedChange = change;
  for (const Finding& other : ruleFindings)
    if (&other != &finding && other.costChange && other.downgradeReason.empty()) {
      otherChanges.push_back(&*other.costChange);
      combinedChange.mergeChange(*other.costChange);
    }
  // The speedup of all fixes together is an upper bound that the rule's findings share.
  if (otherChanges.empty() || !model.mayReachSpeedup(combinedChange, options.warningSpeedup) ||
      model.estimateSpeedup(combinedChange) < options.warningSpeedup)
    return;
  const double unmaskedSpeedup = model.estimateSpeedup(change, otherChanges);
  if (unmaskedSpeedup < options.warningSpeedup) return;
  finding.speedup = unmaskedSpeedup;
  finding.evidence.emplace_back(
      "the speedup applies once the kernel's other findings of this rule are fixed");
}

/// Runs the rules for which `shouldRun` returns true, and returns the findings to report.
std::vector<Finding> runRules(const LintContext& context, const LintOptions& options,
                              llvm::function_ref<bool(const Rule&)> shouldRun) {
  timing::PerformanceModel model(context.profile, options.timing);
  std::vector<Finding> reportedFindings;
  for (const Rule& rule : options.rules) {
    if (!shouldRun(rule)) continue;
    std::vector<Finding> findings;
    rule.runCheck(context, findings);
    for (Finding& finding : findings) assignSpeedup(finding, findings, model, options);
    for (Finding& finding : findings)
      if (const std::optional<Severity> severity = decideSeverity(finding, options)) {
        finding.rule = rule.name;
        finding.severity = *severity;
        if (finding.suggestion.empty()) finding.suggestion = rule.suggestion;
        reportedFindings.push_back(std::move(finding));
      }
  }
  return reportedFindings;
}

/// Formats the inferred parts of the launch: block, grid and arguments. Returns "" if nothing was
/// inferred.
std::string formatInferredLaunch(const ir::Kernel& kernel, const profile::Profile& profile) {
  std::vector<std::string> parts;
  if (profile.launch.blockInferred)
    parts.push_back("block " + ir::formatShape(profile.launch.block));
  if (profile.launch.gridInferred) parts.push_back("grid " + ir::formatShape(profile.launch.grid));
  for (const ir::InferredArgument& argument : profile.launch.inferredArguments) {
    const std::string name = profile::getArgumentName(kernel, argument.offset);
    parts.push_back((llvm::isDigit(name.front()) ? "argument " : "") + name + "=" + argument.value);
  }
  return llvm::join(parts, ", ");
}

bool isWarning(const Finding& finding) { return finding.severity == Severity::Warning; }

/// Downgrades each warning whose statement executes in the launch of `otherContext` but is not
/// a warning there.
void recheckWarnings(std::vector<Finding>& findings, const LintContext& otherContext,
                     const LintOptions& options) {
  const std::vector<Finding> otherFindings = runRules(otherContext, options, [&](const Rule& rule) {
    return llvm::any_of(findings, [&](const Finding& finding) {
      return isWarning(finding) && finding.rule == rule.name;
    });
  });
  for (Finding& finding : llvm::make_filter_range(findings, isWarning)) {
    // Compare inline stacks rather than indices: with other sizes, an unrolled loop executes other
    // copies of a statement.
    const auto isSameStatement = [&](uint32_t a, uint32_t b) {
      return otherContext.getInstruction(a).frames == otherContext.getInstruction(b).frames;
    };
    const bool isExecuted = !otherContext
                                 .selectInstructions([&](uint32_t i) {
                                   return isSameStatement(i, finding.instructions.front());
                                 })
                                 .empty();
    if (!isExecuted || llvm::any_of(otherFindings, [&](const Finding& otherFinding) {
          return otherFinding.rule == finding.rule && isWarning(otherFinding) &&
                 std::ranges::find_first_of(otherFinding.instructions, finding.instructions,
                                            isSameStatement) != otherFinding.instructions.end();
        }))
      continue;
    finding.severity = Severity::Note;
    finding.downgradeReason =
        "its cost is low with " + formatInferredLaunch(otherContext.kernel, otherContext.profile);
  }
}

}  // namespace

std::vector<Finding> lintKernel(const ir::Kernel& kernel, const launch::PartialLaunch& launch,
                                const profile::Profile& profile, const SourceQueries& sourceQueries,
                                const LintOptions& options) {
  const LintContext context(profile, sourceQueries);
  std::vector<Finding> findings = runRules(context, options, [&](const Rule& rule) {
    return !options.disabledRules.contains(rule.name);
  });
  const std::string inferredValues = formatInferredLaunch(kernel, profile);
  if (!inferredValues.empty() && llvm::any_of(findings, isWarning))
    for (ir::Launch& inferredLaunch :
         launch::inferAlternativeLaunches(profile.context, launch, profile.launch)) {
      if (llvm::none_of(findings, isWarning)) break;
      const profile::Profile otherProfile = profile::computeProfile(
          profile.context, std::move(inferredLaunch), profile.gpu, options.execution);
      if (!otherProfile.status.isAborted())
        recheckWarnings(findings, LintContext(otherProfile, sourceQueries), options);
    }
  for (Finding& finding : findings) {
    if (!inferredValues.empty()) {
      finding.uncertainty |= {ir::Reason::InferredShape};
      finding.assumption = "the launch is inferred: " + inferredValues;
    }
    if (finding.uncertainty &&
        (inferredValues.empty() || finding.uncertainty.getBasis() != ir::Basis::Assumed))
      finding.assumption += (inferredValues.empty() ? "" : "; ") +
                            profile::explainUncertainty(finding.uncertainty, kernel, profile);
    for (uint32_t& index : finding.instructions) index = context.resolveUserInstruction(index);
  }
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::tuple(!isWarning(finding), -finding.speedup.value_or(1),
                      finding.instructions.front(), finding.rule);
  });
  return findings;
}

InstructionList findAddressSources(const ir::Kernel& kernel, const profile::Profile& profile,
                                   uint32_t accessIndex) {
  const flow::Dependencies& dependencies = profile.context.getDependencies();
  auto [divergentInstructions, backwardSlice] =
      flow::traceAddress(kernel, dependencies, accessIndex, isSourceOfDivergence);
  for (size_t worklistIndex = 0; worklistIndex < divergentInstructions.size(); ++worklistIndex)
    for (const flow::DependencyEdges& link :
         dependencies.consumers[divergentInstructions[worklistIndex]])
      for (const uint32_t consumer : link.instructions)
        if (backwardSlice.erase(consumer) != 0) divergentInstructions.push_back(consumer);
  return divergentInstructions;
}

}  // namespace warplint::lint
