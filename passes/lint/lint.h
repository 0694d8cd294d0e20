// Runs the lint rules on a kernel and classifies each finding as a warning, a note, or too minor to
// report.
#pragma once

#include <set>

#include "passes/launch/inference.h"
#include "passes/lint/context.h"
#include "passes/timing/timing.h"

namespace warplint::lint {

struct LintOptions {
  /// The minimum speedup of a fix for a warning and for a note.
  double warningSpeedup = 1.10;
  double noteSpeedup = 1.03;
  std::span<const Rule> rules = getAllRules();
  std::set<std::string, std::less<>> disabledRules;
  interpreter::ExecutionOptions execution;
  timing::TimingOptions timing{.instructionBudget = 60'000};
};

/// Returns the findings, warnings first and then by decreasing speedup. `profile` must be the
/// profile of `launch`. If the launch was inferred, other plausible launches are also checked, and
/// a finding remains a warning only if it holds in all of them.
std::vector<Finding> lintKernel(const ir::Kernel& kernel, const launch::PartialLaunch& launch,
                                const profile::Profile& profile, const SourceQueries& sourceQueries,
                                const LintOptions& options);

/// Returns the instructions that compute the address of the memory instruction `accessIndex` from
/// the thread index.
InstructionList findAddressSources(const ir::Kernel& kernel, const profile::Profile& profile,
                                   uint32_t accessIndex);

}  // namespace warplint::lint
