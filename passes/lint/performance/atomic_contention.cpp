// Rule atomic-contention. Atomics on the same address are serialized: by L2 for global memory, and
// by replays or a compare-and-swap loop for shared memory. Reducing within the warp and the block
// first leaves one atomic per block.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <cmath>

#include "passes/lint/access_patterns.h"
#include "passes/lint/rules.h"

namespace warplint::lint {

using memory::MemoryCounter;

namespace {

/// The cost of one iteration of the compare-and-swap loop that adds a float in shared memory.
constexpr double kCasLoopInstructionCount = 6;
constexpr double kCasLoopWavefrontCount = 3;

bool hasKnownAddress(const LintContext& context, uint32_t index) {
  const profile::InstructionCounts& counts = context.profile.instructions[index];
  return !isPatternDataDependent(counts) &&
         !context.samples.getInstructionSamples(index).requests.empty();
}

Finding makeAtomicFinding(const LintContext& context, const InstructionList& group,
                          ir::MemorySpace space) {
  Finding finding = context.makeFinding(group);
  finding.unit = "atomic operations";
  finding.cost = finding.kernelCost = 0;
  for (const uint32_t index : context.selectAccesses(
           [](uint32_t, const ir::MemoryAccess& access) { return ir::isAtomic(access); })) {
    const auto laneCount =
        static_cast<double>(context.profile.instructions[index].threadsPredicatedOn.value);
    finding.kernelCost += laneCount;
    if (llvm::is_contained(group, index)) finding.cost += laneCount;
  }
  finding.evidence = {"lanes: " + formatLanePattern(context, finding.instructions.front(), space)};
  return finding;
}

void checkGlobalAtomics(const LintContext& context, const InstructionList& group,
                        std::vector<Finding>& findings) {
  const ir::Launch& launch = context.profile.launch;
  const uint32_t firstIndex = group.front();
  const double multiplicity =
      context.samples.getInstructionSamples(firstIndex).getMeanMultiplicity();
  const double executionsPerBlock =
      context.countExecutions({firstIndex}) / static_cast<double>(ir::getVolume(launch.grid));
  const double sectorCount = context.samples.findBuffer(firstIndex)->sectorCount;
  // Warps contend only if they issue more sector requests than the buffer has sectors.
  const double contendingWarpCount =
      std::clamp(context.sumCounter({firstIndex}, MemoryCounter::Sectors) / sectorCount, 1.0,
                 std::max(executionsPerBlock, 1.0));
  if (multiplicity * contendingWarpCount < 2) return;
  Finding& finding =
      findings.emplace_back(makeAtomicFinding(context, group, ir::MemorySpace::Global));
  finding.idealCost = finding.cost / (multiplicity * contendingWarpCount);
  finding.costChange.emplace().scaleCosts(
      group, {.atomic = static_cast<float>(finding.idealCost / finding.cost)});
  finding.message =
      multiplicity >= 2
          ? llvm::formatv("{0} lanes of a warp contend for one address in this atomic",
                          formatRounded(multiplicity))
                .str()
          : llvm::formatv("each block executes this atomic {0} times on one address",
                          formatRounded(contendingWarpCount))
                .str();
  if (std::isfinite(sectorCount))
    finding.evidence.push_back(
        llvm::formatv("{0} operations target {1} B", formatRounded(finding.cost),
                      formatRounded(std::floor(sectorCount) * memory::kSectorBytes)));
  if (multiplicity < 2)
    finding.suggestion =
        "reduce the warps' values in shared memory, and issue one atomic per block";
  if (multiplicity < 2 &&
      (launch.gridInferred || !context.profile.launch.inferredArguments.empty()))
    finding.downgradeReason = "its cost depends on how much work each warp has";
  if (context.getUncertainty(group).reason == ir::Reason::SyntheticInput)
    finding.downgradeReason = "its execution count is data-dependent";
}

void checkSharedAtomics(const LintContext& context, const InstructionList& statement,
                        std::vector<Finding>& findings) {
  const uint32_t firstIndex = statement.front();
  const double multiplicity =
      context.samples.getInstructionSamples(firstIndex).getMeanMultiplicity();
  if (multiplicity < 2) return;
  Finding& finding =
      findings.emplace_back(makeAtomicFinding(context, statement, ir::MemorySpace::Shared));
  finding.idealCost = finding.cost / multiplicity;
  timing::CostChange& change =
      finding.costChange.emplace(makeConflictFreeChange(context, statement));
  finding.message =
      llvm::formatv("{0} lanes of a warp contend for one address in this shared atomic",
                    formatRounded(multiplicity));
  if (ir::isCompareAtomic(context.getAccess(firstIndex))) {
    // The number of retries is data-dependent, so the profile's counts do not include them.
    const double retryCount = context.countExecutions(statement) * (multiplicity - 1);
    change.uncountedInstructions = retryCount * kCasLoopInstructionCount;
    change.uncountedWavefronts = retryCount * kCasLoopWavefrontCount;
    finding.evidence.emplace_back(
        "it is a compare-and-swap loop in which one lane succeeds per iteration");
  }
  finding.suggestion =
      "reduce the values within the warp first, with __shfl_down_sync, and let one lane issue the "
      "atomic";
}

void checkAtomicContention(const LintContext& context, std::vector<Finding>& findings) {
  const auto selectAtomics = [&](MemoryCounter counter) {
    return context.selectAccesses([&](uint32_t index, const ir::MemoryAccess& access) {
      return ir::isAtomic(access) && access.kind != ir::AccessKind::Increment &&
             context.sumCounter({index}, counter) > 0 && hasKnownAddress(context, index);
    });
  };
  for (const InstructionList& group :
       LintContext::groupByKey(selectAtomics(MemoryCounter::Sectors),
                               [&](uint32_t index) { return context.samples.findBuffer(index); }))
    checkGlobalAtomics(context, context.makeFinding(group).instructions, findings);
  for (const InstructionList& statement :
       context.groupByStatement(selectAtomics(MemoryCounter::Wavefronts)))
    checkSharedAtomics(context, statement, findings);
}

}  // namespace

constexpr Rule kAtomicContentionRule{
    .name = "atomic-contention",
    .runCheck = checkAtomicContention,
    .suggestion =
        "reduce the values within the warp and the block first, and issue one atomic per block",
};

}  // namespace warplint::lint
