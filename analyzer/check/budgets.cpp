#include "analyzer/check/budgets.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "analyzer/diagnostics/location_mapping.h"
#include "analyzer/support/name_suggestions.h"

namespace warplint::check {

std::vector<diagnostics::Diagnostic> checkBudgets(const driver::AnalyzedKernel& kernel,
                                                  const project::Config& config) {
  const profile::Profile& profile = kernel.profile;
  const uint32_t registerCount = kernel.getKernel().resources.registerCount;
  std::vector<std::string> violations;
  bool dependsOnInferredShape = false;
  for (const project::KernelSettings& settings : config.kernels) {
    if (!settings.filter(kernel.getKernel().name)) continue;
    if (const auto maxRegisters = settings.maxRegisters;
        maxRegisters && registerCount > *maxRegisters)
      violations.push_back(llvm::formatv("it has {0} registers, over its budget of {1}",
                                         registerCount, *maxRegisters));
    if (const auto maxSpillBytes = settings.maxSpillBytes;
        maxSpillBytes && profile.spills.storeBytes > *maxSpillBytes)
      violations.push_back(llvm::formatv("it spills {0} B, over its budget of {1}",
                                         profile.spills.storeBytes, *maxSpillBytes));
    if (const auto minOccupancy = settings.minOccupancy;
        minOccupancy && profile.occupancy.percent < *minOccupancy) {
      violations.push_back("its occupancy is " + lint::formatRounded(profile.occupancy.percent) +
                           "%, under its budget of " + lint::formatRounded(*minOccupancy) + "%");
      dependsOnInferredShape =
          profile.getOccupancyUncertainty().reason == ir::Reason::InferredShape;
    }
  }
  if (violations.empty() || config.lint.disabledRules.contains(support::kBudgetRule)) return {};
  diagnostics::Diagnostic diagnostic{support::kBudgetRule, lint::Severity::Warning,
                                     diagnostics::getKernelLocation(kernel),
                                     llvm::join(violations, "; ")};
  diagnostic.frames = {diagnostic.location};
  diagnostic.kernels = {kernel.getKernel().name};
  diagnostic.suggestion =
      "bring the kernel within its budget, or change the budget in " + config.path;
  if (dependsOnInferredShape) {
    diagnostic.basis = ir::Basis::Assumed;
    diagnostic.assumption =
        "the launch is inferred: block " + ir::formatShape(profile.launch.block);
  }
  return {diagnostic};
}

}  // namespace warplint::check
