// The cost model for memory requests. Its rules were measured on an H200.
//
// Global memory transfers 32-byte sectors and looks them up by 128-byte cache line. Shared memory
// has 32 banks of 4-byte words, and one wavefront accesses one word in each bank. For example, 32
// floats at a stride of 8 B cost 8 sectors instead of the ideal 4 in global memory, or 2 wavefronts
// instead of the ideal 1 in shared memory.
#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <bit>

#include "passes/memory/request.h"

namespace warplint::memory {

using ir::AccessKind;
using ir::MemoryAccess;
using ir::MemorySpace;

namespace {

constexpr unsigned kSectorShift = std::countr_zero(kSectorBytes);
constexpr unsigned kLineShift = 7;
constexpr unsigned kBankCount = 32;

using LaneAddresses = std::array<int64_t, kWarpSize>;

/// The addresses of a set of lanes in ascending order. A unit is an aligned range of `1 << shift`
/// bytes, such as a word, a sector or a cache line.
class SortedAddresses {
 public:
  SortedAddresses(const LaneAddresses& addresses, LaneMask lanes) {
    for (; lanes != 0; lanes &= lanes - 1) values_[size_++] = addresses[std::countr_zero(lanes)];
    if (!std::ranges::is_sorted(getValues())) std::sort(values_.begin(), values_.begin() + size_);
  }

  [[nodiscard]] llvm::ArrayRef<int64_t> getValues() const { return {values_.data(), size_}; }
  [[nodiscard]] bool isFirstInUnit(size_t i, unsigned shift) const {
    return i == 0 || values_[i] >> shift != values_[i - 1] >> shift;
  }
  [[nodiscard]] uint16_t countDistinctUnits(unsigned shift) const {
    uint16_t count = 0;
    for (size_t i = 0; i < size_; ++i) count += isFirstInUnit(i, shift) ? 1 : 0;
    return count;
  }

 private:
  LaneAddresses values_;
  size_t size_ = 0;
};

uint16_t computeIdealCost(uint16_t actualCost, LaneMask lanes, unsigned bytes, unsigned unitBytes) {
  const auto requiredBytes = static_cast<unsigned>(std::popcount(lanes)) * bytes;
  return std::min(actualCost, static_cast<uint16_t>(llvm::divideCeil(requiredBytes, unitBytes)));
}

void computeGlobalCost(const LaneAddresses& addresses, LaneMask lanes, unsigned bytes,
                       RequestCost& cost) {
  const SortedAddresses sorted(addresses, lanes);
  cost[MemoryCounter::GlobalRequests] = 1;
  cost[MemoryCounter::Sectors] = sorted.countDistinctUnits(kSectorShift);
  cost[MemoryCounter::SectorsIdeal] =
      computeIdealCost(cost[MemoryCounter::Sectors], lanes, bytes, kSectorBytes);
  cost[MemoryCounter::TagRequests] = sorted.countDistinctUnits(kLineShift);
  cost[MemoryCounter::Bytes] = static_cast<uint16_t>(sorted.countDistinctUnits(0) * bytes);
}

/// Returns the maximum number of words that one bank must serve. Two aligned multi-word accesses
/// conflict in some bank only if their first words conflict, so only first words are counted.
unsigned computeMaxBankLoad(const LaneAddresses& addresses, LaneMask lanes, bool allowBroadcast) {
  const SortedAddresses sorted(addresses, lanes);
  std::array<uint8_t, kBankCount> wordsPerBank{};
  for (size_t i = 0; i < sorted.getValues().size(); ++i)
    if (!allowBroadcast || sorted.isFirstInUnit(i, 2))
      ++wordsPerBank[sorted.getValues()[i] >> 2 & (kBankCount - 1)];
  return std::ranges::max(wordsPerBank);
}

/// Returns true if every lane in `lanes` has the same address as its neighbor or an inactive
/// neighbor. The neighbor is `lane ^ 1` for all lanes, or `lane ^ 2` for all lanes.
bool hasPairedAddresses(const LaneAddresses& addresses, LaneMask lanes) {
  return std::ranges::any_of(std::array{1, 2}, [&](int xorMask) {
    for (LaneMask remainingLanes = lanes; remainingLanes != 0;
         remainingLanes &= remainingLanes - 1) {
      const int lane = std::countr_zero(remainingLanes);
      if ((lanes >> (lane ^ xorMask) & 1) != 0 && addresses[lane] != addresses[lane ^ xorMask])
        return false;
    }
    return true;
  });
}

LaneMask makeLaneRange(unsigned firstLane, unsigned laneCount) {
  return llvm::maskTrailingOnes<LaneMask>(laneCount) << firstLane;
}

/// Shared memory serves a warp in groups of lanes that together access 128 bytes. Two groups of a
/// wide load merge if `hasPairedAddresses` holds. The hardware counters apply that test to the
/// whole warp. The profiler applies it to each pair of groups, and merges them only if the merged
/// group has no bank conflict.
void computeSharedCost(const MemoryAccess& access, const LaneAddresses& addresses, LaneMask lanes,
                       RequestCost& cost) {
  const unsigned groupSize = kCostPeriod / std::max<unsigned>(access.bytes, 4);
  const bool canMerge = access.kind == AccessKind::Load && groupSize < kWarpSize;
  const bool hardwareMerges = canMerge && hasPairedAddresses(addresses, lanes);
  unsigned profilerWavefronts = 0;
  unsigned hardwareWavefronts = 0;
  unsigned groupCount = 0;
  for (unsigned firstLane = 0; firstLane < kWarpSize; firstLane += 2 * groupSize) {
    const LaneMask groupPairLanes =
        lanes & makeLaneRange(firstLane, std::min(2 * groupSize, kWarpSize));
    const LaneMask firstGroupLanes = makeLaneRange(firstLane, groupSize);
    const unsigned separateWavefronts =
        computeMaxBankLoad(addresses, groupPairLanes & firstGroupLanes, canBroadcast(access)) +
        computeMaxBankLoad(addresses, groupPairLanes & ~firstGroupLanes, canBroadcast(access));
    const unsigned mergedWavefronts = canMerge && hasPairedAddresses(addresses, groupPairLanes)
                                          ? computeMaxBankLoad(addresses, groupPairLanes, true)
                                          : separateWavefronts;
    profilerWavefronts += mergedWavefronts <= 1 ? mergedWavefronts : separateWavefronts;
    hardwareWavefronts += hardwareMerges ? mergedWavefronts : separateWavefronts;
    if (groupPairLanes != 0)
      groupCount += hardwareMerges || (groupPairLanes & firstGroupLanes) == 0 ||
                            (groupPairLanes & ~firstGroupLanes) == 0
                        ? 1
                        : 2;
  }
  cost[MemoryCounter::SharedRequests] = 1;
  cost[MemoryCounter::Wavefronts] = static_cast<uint16_t>(profilerWavefronts);
  cost[MemoryCounter::HardwareWavefronts] = static_cast<uint16_t>(hardwareWavefronts);
  cost[MemoryCounter::BankConflicts] = static_cast<uint16_t>(hardwareWavefronts - groupCount);
  cost[MemoryCounter::WavefrontsIdeal] =
      computeIdealCost(cost[MemoryCounter::Wavefronts], lanes, access.bytes, kCostPeriod);
  // The comparison and the write each need their own wavefronts.
  if (ir::isCompareAtomic(access))
    for (const MemoryCounter counter :
         {MemoryCounter::Wavefronts, MemoryCounter::WavefrontsIdeal,
          MemoryCounter::HardwareWavefronts, MemoryCounter::BankConflicts})
      cost[counter] *= 2;
}

/// An asynchronous copy through L1 also reads its source data from the banks. Conflicts in that
/// read usually add to its cost.
uint16_t countSourceConflicts(const LaneAddresses& addresses, LaneMask lanes, unsigned bytes) {
  const unsigned groupSize = kCostPeriod / std::max(bytes, 4U);
  unsigned conflictCount = 0;
  for (unsigned firstLane = 0; firstLane < kWarpSize; firstLane += groupSize)
    conflictCount +=
        std::max(computeMaxBankLoad(addresses, lanes & makeLaneRange(firstLane, groupSize), true),
                 1U) -
        1;
  return static_cast<uint16_t>(conflictCount);
}

/// Local memory interleaves the stacks of the lanes word by word, so eight adjacent lanes share a
/// sector.
void computeLocalCost(const LaneAddresses& addresses, LaneMask lanes, unsigned bytes,
                      RequestCost& cost) {
  cost[MemoryCounter::LocalRequests] = 1;
  for (unsigned firstLane = 0; firstLane < kWarpSize; firstLane += 8)
    cost[MemoryCounter::LocalSectors] += static_cast<uint16_t>(
        SortedAddresses(addresses, lanes & makeLaneRange(firstLane, 8)).countDistinctUnits(2) *
        llvm::divideCeil(bytes, 4));
}

}  // namespace

LaneMask getAddressingLanes(const MemoryAccess& access) {
  return access.unitCount > 0 ? makeLaneRange(0, 8U * access.unitCount) : ~LaneMask{0};
}

RequestCost computeRequestCost(const MemoryAccess& access, MemorySpace space,
                               const LanePattern& pattern, uint32_t baseAddress) {
  RequestCost cost{};
  const LaneMask lanes = pattern.lanes & getAddressingLanes(access);
  if (lanes == 0) return cost;
  LaneAddresses addresses;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    addresses[lane] =
        static_cast<int64_t>(static_cast<uint64_t>(pattern.offsets[lane]) + baseAddress);
  if (space == MemorySpace::Global) computeGlobalCost(addresses, lanes, access.bytes, cost);
  if (space == MemorySpace::Global && access.kind == AccessKind::Copy)
    cost[MemoryCounter::Wavefronts] = cost[MemoryCounter::HardwareWavefronts] =
        cost[MemoryCounter::BankConflicts] = countSourceConflicts(addresses, lanes, access.bytes);
  if (space == MemorySpace::Shared) computeSharedCost(access, addresses, lanes, cost);
  if (space == MemorySpace::Local) computeLocalCost(addresses, lanes, access.bytes, cost);
  return cost;
}

bool canBroadcast(const MemoryAccess& access) {
  using enum AccessKind;
  return access.kind != Atomic && access.kind != CompareAndSwap && !ir::copiesToShared(access);
}

std::span<const MemoryCounter> getUnverifiedCounters(const MemoryAccess& access, MemorySpace space,
                                                     const LanePattern& pattern) {
  static constexpr std::array kCounters{MemoryCounter::Wavefronts,
                                        MemoryCounter::WavefrontsIdeal,
                                        MemoryCounter::HardwareWavefronts,
                                        MemoryCounter::BankConflicts,
                                        MemoryCounter::Sectors,
                                        MemoryCounter::SectorsIdeal};
  // For a copy that bypasses L1, the profiler's own values vary between recordings.
  if (access.kind == AccessKind::CopyBypassL1) return kCounters;
  // The wavefronts of a copy through L1 also vary, but by less than 1%.
  const bool unverified = access.kind == AccessKind::Copy ||
                          (space == MemorySpace::Shared && access.kind == AccessKind::Load &&
                           access.bytes == 16 && pattern.lanes != ~LaneMask{0});
  return std::span(kCounters).first(unverified ? 4 : 0);
}

}  // namespace warplint::memory
