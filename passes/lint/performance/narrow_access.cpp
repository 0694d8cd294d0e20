// Rule narrow-access. Every request costs an instruction, a tag lookup and a round trip, regardless
// of its size. Two patterns cause excess requests: a thread accesses adjacent words with separate
// scalar instructions, or it streams 8-bit or 16-bit elements.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "passes/lint/access_patterns.h"
#include "passes/lint/rules.h"

namespace warplint::lint {

using memory::MemoryCounter;

namespace {

/// Adds the effect of merging the access `index` into accesses of `vectorBytes` to `finding`.
void widenAccess(const LintContext& context, uint32_t index, unsigned vectorBytes,
                 Finding& finding) {
  const float remainingFraction =
      static_cast<float>(context.getAccess(index).bytes) / static_cast<float>(vectorBytes);
  finding.idealCost +=
      remainingFraction * context.sumCounter({index}, MemoryCounter::GlobalRequests);
  if (!finding.costChange) finding.costChange.emplace();
  finding.costChange->costScales[index] = {
      .issue = remainingFraction, .pipe = remainingFraction, .l1 = remainingFraction};
}

void reportSplitVectors(const LintContext& context, const InstructionList& splitAccesses,
                        std::vector<Finding>& findings) {
  for (const InstructionList& group : LintContext::groupByKey(splitAccesses, [&](uint32_t index) {
         return std::pair(context.samples.findBuffer(index), context.getAccess(index).kind);
       })) {
    Finding& finding =
        findings.emplace_back(context.makeFinding(group, MemoryCounter::GlobalRequests));
    for (const uint32_t index : group)
      widenAccess(context, index, computeVectorizableBytes(context, index), finding);
    const uint32_t firstIndex = finding.instructions.front();
    const ir::MemoryAccess& access = context.getAccess(firstIndex);
    const unsigned vectorBytes = computeVectorizableBytes(context, firstIndex);
    finding.message = llvm::formatv(
        "each thread {0}s {1} adjacent bytes with {2} accesses of {3} B, where one would suffice",
        formatAccessKind(access), vectorBytes, vectorBytes / access.bytes, access.bytes);
    finding.evidence = {"lanes: " +
                        formatLanePattern(context, firstIndex, ir::MemorySpace::Global)};
    finding.suggestion =
        llvm::formatv("access them as one {0}, through a pointer that is {1}-byte aligned",
                      vectorBytes == 16  ? "float4 or uint4"
                      : vectorBytes == 8 ? "float2 or uint2"
                                         : "integer",
                      vectorBytes);
  }
}

void reportSubwordAccesses(const LintContext& context, const InstructionList& subwordAccesses,
                           std::vector<Finding>& findings) {
  if (subwordAccesses.empty()) return;
  Finding& finding =
      findings.emplace_back(context.makeFinding(subwordAccesses, MemoryCounter::GlobalRequests));
  for (const uint32_t index : subwordAccesses)
    widenAccess(context, index, kMaxAccessBytes, finding);
  const uint32_t firstIndex = finding.instructions.front();
  const ir::MemoryAccess& access = context.getAccess(firstIndex);
  finding.message = llvm::formatv(
      "this {0} moves only {1} B per thread, so a request moves {2} B where it could move 512",
      formatAccessKind(access), access.bytes, access.bytes * memory::kWarpSize);
  finding.evidence = {"lanes: " + formatLanePattern(context, firstIndex, ir::MemorySpace::Global)};
  finding.suggestion =
      llvm::formatv("give each thread {0} adjacent elements, and access them as one uint4",
                    kMaxAccessBytes / access.bytes);
  // Coarsening applies to all of a thread's accesses, so it is suggested only if sub-word accesses
  // dominate.
  if (finding.getCostFraction() < 0.5)
    finding.downgradeReason = "most of the kernel's accesses are wider";
  else
    finding.costChange.value().coarseningFactor = kMaxAccessBytes / access.bytes;
}

void checkNarrowAccess(const LintContext& context, std::vector<Finding>& findings) {
  InstructionList splitAccesses;
  InstructionList subwordAccesses;
  for (const uint32_t index :
       context.selectAccesses([&](uint32_t index, const ir::MemoryAccess& access) {
         return context.sumCounter({index}, MemoryCounter::Sectors) > 0 &&
                (access.kind == ir::AccessKind::Load || access.kind == ir::AccessKind::Store) &&
                !isPatternDataDependent(context.profile.instructions[index]);
       })) {
    const unsigned bytes = context.getAccess(index).bytes;
    if (isSplitVector(context, index))
      splitAccesses.push_back(index);
    else if (bytes < 4 &&
             formatLanePattern(context, index, ir::MemorySpace::Global) == "contiguous")
      subwordAccesses.push_back(index);
  }
  reportSplitVectors(context, splitAccesses, findings);
  reportSubwordAccesses(context, subwordAccesses, findings);
}

}  // namespace

constexpr Rule kNarrowAccessRule{
    .name = "narrow-access",
    .runCheck = checkNarrowAccess,
    .suggestion = "access adjacent elements with one vector load or store",
};

}  // namespace warplint::lint
