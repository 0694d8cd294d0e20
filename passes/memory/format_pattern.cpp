// Formats the address pattern of a memory request for reports.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <bit>
#include <set>

#include "passes/memory/request.h"

namespace warplint::memory {
namespace {

/// Returns `offsets[i + step] - offsets[i]` if it is the same for all i within each run of
/// `runLength` elements, and nullopt otherwise.
std::optional<int64_t> findCommonStride(llvm::ArrayRef<int64_t> offsets, size_t step,
                                        size_t runLength) {
  const int64_t stride = offsets[step] - offsets[0];
  for (size_t i = step; i < offsets.size(); ++i)
    if (i % runLength >= step && offsets[i] - offsets[i - step] != stride) return std::nullopt;
  return stride;
}

std::string formatStride(int64_t stride, unsigned bytes) {
  if (stride == 0) return "one address";
  if (stride == bytes) return "contiguous";
  if (-stride == bytes) return "contiguous, reversed";
  return llvm::formatv("stride {0:N} B", stride);
}

std::string formatOffsets(llvm::ArrayRef<int64_t> offsets, unsigned bytes) {
  const size_t laneCount = offsets.size();
  if (const auto stride = findCommonStride(offsets, 1, laneCount))
    return formatStride(*stride, bytes);
  for (size_t runLength = 2; runLength < laneCount; ++runLength) {
    const auto innerStride = findCommonStride(offsets, 1, runLength);
    const auto outerStride = findCommonStride(offsets, runLength, laneCount);
    if (laneCount % runLength != 0 || !innerStride || !outerStride) continue;
    return llvm::formatv(
        "{0} runs of {1} lanes, each {2}, {3}", laneCount / runLength, runLength,
        formatStride(*innerStride, bytes),
        *outerStride == 0 ? "all alike" : llvm::formatv("{0:N} B apart", *outerStride).str());
  }
  const std::set<int64_t> distinctOffsets(offsets.begin(), offsets.end());
  const auto spanBytes =
      static_cast<uint64_t>(*distinctOffsets.rbegin() - *distinctOffsets.begin()) + bytes;
  if (distinctOffsets.size() == laneCount && spanBytes == laneCount * bytes)
    return "contiguous, permuted";
  return llvm::formatv("{0} addresses across {1:N} B", distinctOffsets.size(), spanBytes);
}

}  // namespace

std::string formatLanePattern(const LanePattern& pattern, unsigned bytes) {
  llvm::SmallVector<int64_t, kWarpSize> offsets;
  for (LaneMask remainingLanes = pattern.lanes; remainingLanes != 0;
       remainingLanes &= remainingLanes - 1)
    offsets.push_back(pattern.offsets[std::countr_zero(remainingLanes)]);
  if (offsets.size() < 2) return offsets.empty() ? "no lane" : "one lane";
  const std::string description = formatOffsets(offsets, bytes);
  return offsets.size() == kWarpSize
             ? description
             : llvm::formatv("{0} ({1} lanes)", description, offsets.size());
}

}  // namespace warplint::memory
