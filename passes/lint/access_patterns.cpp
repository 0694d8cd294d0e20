#include "passes/lint/access_patterns.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::lint {

using ir::MemorySpace;
using memory::LanePattern;

namespace {

LanePattern getFullestPattern(const LintContext& context, uint32_t index, MemorySpace space) {
  const std::vector<profile::AccessShape>& shapes = context.profile.instructions[index].shapes;
  const auto shape = std::ranges::find(shapes, space, &profile::AccessShape::space);
  return shape == shapes.end() ? LanePattern{} : shape->pattern;
}

}  // namespace

double computeStrideFactor(const LintContext& context, uint32_t index) {
  const LanePattern pattern = getFullestPattern(context, index, MemorySpace::Global);
  const ir::MemoryAccess& access = context.getAccess(index);
  double minFactor = memory::kWarpSize;
  for (uint32_t baseOffset = 0; baseOffset < memory::kSectorBytes; baseOffset += access.bytes) {
    const memory::RequestCost cost =
        memory::computeRequestCost(access, MemorySpace::Global, pattern, baseOffset);
    minFactor =
        std::min(minFactor, cost[memory::MemoryCounter::SectorsIdeal] == 0
                                ? 1
                                : static_cast<double>(cost[memory::MemoryCounter::Sectors]) /
                                      cost[memory::MemoryCounter::SectorsIdeal]);
  }
  return minFactor;
}

bool isSplitVector(const LintContext& context, uint32_t index) {
  const unsigned bytes = context.getAccess(index).bytes;
  const unsigned vectorBytes = computeVectorizableBytes(context, index);
  const double strideFactor = computeStrideFactor(context, index);
  const LanePattern pattern = getFullestPattern(context, index, MemorySpace::Global);
  // Lanes with duplicate addresses raise the ideal sector count, but the distinct addresses are
  // just as scattered. Correct for that if at least half of the lanes are distinct.
  const double addressCount = context.samples.getInstructionSamples(index).getMeanAddressCount();
  const double duplicationFactor =
      2 * addressCount >= memory::kWarpSize ? std::popcount(pattern.lanes) / addressCount : 1;
  return vectorBytes > bytes && strideFactor > 1 &&
         (strideFactor * duplicationFactor * bytes / vectorBytes < kWastefulStrideFactor ||
          getByteSpan(pattern) < int64_t{2} * vectorBytes * memory::kWarpSize);
}

unsigned computeVectorizableBytes(const LintContext& context, uint32_t index) {
  const ir::MemoryAccess& access = context.getAccess(index);
  const SampledRequest* firstRequest =
      context.samples.getInstructionSamples(index).findFirstRequest(MemorySpace::Global);
  if (firstRequest == nullptr || context.samples.findBuffer(index) == nullptr ||
      access.bytes >= kMaxAccessBytes || ir::isAtomic(access) ||
      isPatternDataDependent(context.profile.instructions[index]))
    return access.bytes;
  const uint64_t startAddress = firstRequest->addresses.front() / kMaxAccessBytes * kMaxAccessBytes;
  const LanePattern pattern = firstRequest->getLanePattern();
  unsigned coveredMask = 0;
  for (const uint32_t otherIndex :
       context.samples.findAccessesInRange(startAddress, kMaxAccessBytes)) {
    if (context.cfg.instructionToBlock[otherIndex] != context.cfg.instructionToBlock[index] ||
        context.getAccess(otherIndex).kind != access.kind)
      continue;
    const SampledRequest* request =
        context.samples.getInstructionSamples(otherIndex).findFirstRequest(MemorySpace::Global);
    if (request->getLanePattern() == pattern)
      coveredMask |= ((1U << context.getAccess(otherIndex).bytes) - 1)
                     << (request->addresses.front() - startAddress);
  }
  unsigned bytes = kMaxAccessBytes;
  for (; bytes > access.bytes; bytes /= 2) {
    const unsigned vectorMask = ((1U << bytes) - 1)
                                << (firstRequest->addresses.front() - startAddress) / bytes * bytes;
    if ((coveredMask & vectorMask) == vectorMask &&
        llvm::all_of(pattern.offsets, [&](int64_t offset) { return offset % bytes == 0; }))
      break;
  }
  return bytes;
}

int64_t getByteSpan(const LanePattern& pattern) {
  return std::ranges::max(pattern.offsets) - std::ranges::min(pattern.offsets);
}

std::string formatLanePattern(const LintContext& context, uint32_t index, MemorySpace space) {
  return memory::formatLanePattern(getFullestPattern(context, index, space),
                                   context.getAccess(index).bytes);
}

}  // namespace warplint::lint
