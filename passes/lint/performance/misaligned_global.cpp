// Rule misaligned-global. A contiguous request that does not start on a sector boundary accesses
// one extra sector. Stencils are not reported: their neighbor accesses are inherently misaligned,
// and the extra sector hits in L1.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "passes/lint/access_patterns.h"
#include "passes/lint/rules.h"

namespace warplint::lint {

using memory::MemoryCounter;

namespace {

constexpr double kMinSectorOverhead = 1.1;

double countAlignedSectors(const LintContext& context, uint32_t index) {
  return computeStrideFactor(context, index) *
         context.sumCounter({index}, MemoryCounter::SectorsIdeal);
}

bool isMisaligned(const LintContext& context, uint32_t index) {
  const profile::InstructionCounts& counts = context.profile.instructions[index];
  return counts.memory[MemoryCounter::Sectors].value != 0 && !isPatternDataDependent(counts) &&
         counts.costUncertainties[MemoryCounter::Sectors].getBasis() != ir::Basis::Unknown &&
         computeStrideFactor(context, index) < kWastefulStrideFactor &&
         context.sumCounter({index}, MemoryCounter::Sectors) >=
             kMinSectorOverhead * countAlignedSectors(context, index);
}

/// Whether the access is a load and the same warp also accesses the buffer less than one sector
/// away.
bool hasNearbyAccess(const LintContext& context, uint32_t index) {
  const ir::MemoryAccess& access = context.getAccess(index);
  const std::vector<SampledRequest>& sampledRequests =
      context.samples.getInstructionSamples(index).requests;
  const auto isNearby = [&](const SampledRequest& request) {
    return llvm::any_of(sampledRequests, [&](const SampledRequest& sampledRequest) {
      const auto distance = std::abs(
          static_cast<int64_t>(request.addresses.back() - sampledRequest.addresses.back()));
      return sampledRequest.warpIndex == request.warpIndex && distance != 0 &&
             distance < memory::kSectorBytes;
    });
  };
  return ir::readsMemory(access) &&
         llvm::any_of(context.samples.findBuffer(index)->instructions, [&](uint32_t otherIndex) {
           return llvm::any_of(context.samples.getInstructionSamples(otherIndex).requests,
                               isNearby);
         });
}

void checkMisalignedGlobal(const LintContext& context, std::vector<Finding>& findings) {
  const InstructionList accesses = context.selectAccesses(
      [&](uint32_t index, const ir::MemoryAccess&) { return isMisaligned(context, index); });
  // Report one finding per buffer, because its pitch or offset is the root cause.
  for (const InstructionList& group : LintContext::groupByKey(
           accesses, [&](uint32_t index) { return context.samples.findBuffer(index); })) {
    if (llvm::any_of(llvm::ArrayRef(group).take_front(8),
                     [&](uint32_t index) { return hasNearbyAccess(context, index); }))
      continue;
    Finding& finding = findings.emplace_back(context.makeFinding(group, MemoryCounter::Sectors));
    for (const uint32_t index : group) finding.idealCost += countAlignedSectors(context, index);
    const double requestCount = context.sumCounter(group, MemoryCounter::GlobalRequests);
    // L1 serves both cache lines together, so only L2 traffic is saved.
    finding.costChange.emplace().scaleCosts(
        group, {.l2 = static_cast<float>(finding.idealCost / finding.cost)});
    if (finding.getCostFraction() >= 0.25) finding.minSeverity = Severity::Note;
    const uint32_t firstIndex = finding.instructions.front();
    finding.message = llvm::formatv(
        "this {0} is not sector-aligned, and touches {1} sectors per request where {2} would "
        "suffice",
        formatAccessKind(context.getAccess(firstIndex)), formatRounded(finding.cost / requestCount),
        formatRounded(finding.idealCost / requestCount));
    finding.evidence = {"lanes: " +
                        formatLanePattern(context, firstIndex, ir::MemorySpace::Global)};
    for (const SampledRequest& request : context.samples.getInstructionSamples(firstIndex).requests)
      if (const uint64_t misalignment = std::ranges::min(request.addresses) % memory::kSectorBytes;
          misalignment != 0 && finding.evidence.size() == 1)
        finding.evidence.push_back(
            llvm::formatv("a warp starts {0} B past a 32 B boundary", misalignment));
  }
}

}  // namespace

constexpr Rule kMisalignedGlobalRule{
    .name = "misaligned-global",
    .runCheck = checkMisalignedGlobal,
    .suggestion = "round the pitch or the offset up to a multiple of 32 B, or better 128 B",
};

}  // namespace warplint::lint
