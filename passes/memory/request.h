// The address pattern of one warp-level memory request, and the counters that measure its cost.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

#include "passes/ir/instruction.h"

namespace warplint::memory {

constexpr unsigned kWarpSize = 32;
/// A set of lanes (threads of a warp): bit i is set if lane i is a member.
using LaneMask = uint32_t;

constexpr uint32_t kSectorBytes = 32;
/// The cost of a request is unchanged if all its addresses shift by a multiple of this many bytes.
constexpr uint32_t kCostPeriod = 128;

/// Returns `to - from`, sign-extended from the 57 bits that an address can have, so that offsets of
/// invalid addresses can also be subtracted without overflow.
constexpr int64_t computeAddressOffset(uint64_t from, uint64_t to) {
  return static_cast<int64_t>((to - from) << 7) >> 7;
}

/// The address of each active lane, as a byte offset from the address of the first active lane.
struct LanePattern {
  LaneMask lanes = 0;
  /// The offset of an inactive lane is 0.
  std::array<int64_t, kWarpSize> offsets{};

  bool operator==(const LanePattern&) const = default;
};

/// The quantities counted for memory requests. A sector is 32 bytes of global or local memory, a
/// tag request is the lookup of one 128-byte cache line, and a wavefront is one pass through the
/// shared memory banks. The `Ideal` counters give the cost of the same bytes with the best possible
/// addresses.
enum class MemoryCounter : uint8_t {
  GlobalRequests,
  Sectors,
  SectorsIdeal,
  TagRequests,
  /// Distinct bytes of global memory that the request accesses.
  Bytes,
  SharedRequests,
  Wavefronts,
  WavefrontsIdeal,
  /// Wavefronts as the hardware counters report them, which can differ from the profiler's
  /// per-instruction metric.
  HardwareWavefronts,
  /// The part of `HardwareWavefronts` that is caused by bank conflicts.
  BankConflicts,
  LocalRequests,
  LocalSectors,
};
constexpr unsigned kMemoryCounterCount = static_cast<unsigned>(MemoryCounter::LocalSectors) + 1;

template <class T>
struct PerMemoryCounter : std::array<T, kMemoryCounterCount> {
  using std::array<T, kMemoryCounterCount>::operator[];
  T& operator[](MemoryCounter counter) { return (*this)[static_cast<size_t>(counter)]; }
  const T& operator[](MemoryCounter counter) const { return (*this)[static_cast<size_t>(counter)]; }
};

using RequestCost = PerMemoryCounter<uint16_t>;

/// Returns the address space whose requests `counter` measures.
constexpr ir::MemorySpace getAddressSpace(MemoryCounter counter) {
  if (counter >= MemoryCounter::LocalRequests) return ir::MemorySpace::Local;
  return counter >= MemoryCounter::SharedRequests ? ir::MemorySpace::Shared
                                                  : ir::MemorySpace::Global;
}

constexpr MemoryCounter getRequestCounter(ir::MemorySpace space) {
  if (space == ir::MemorySpace::Local) return MemoryCounter::LocalRequests;
  return space == ir::MemorySpace::Shared ? MemoryCounter::SharedRequests
                                          : MemoryCounter::GlobalRequests;
}

constexpr bool isRequestCounter(MemoryCounter counter) {
  return counter == getRequestCounter(getAddressSpace(counter));
}

/// Returns the lanes whose addresses `access` uses. Matrix loads and stores use eight lanes per
/// matrix.
LaneMask getAddressingLanes(const ir::MemoryAccess& access);

/// Returns the cost of one request to `space` whose first active lane accesses `baseAddress`.
RequestCost computeRequestCost(const ir::MemoryAccess& access, ir::MemorySpace space,
                               const LanePattern& pattern, uint32_t baseAddress);

/// Returns true if lanes that access the same shared memory word are served in one wavefront.
bool canBroadcast(const ir::MemoryAccess& access);

/// Returns the counters for which measurements of this kind of request have contradicted
/// `computeRequestCost`.
std::span<const MemoryCounter> getUnverifiedCounters(const ir::MemoryAccess& access,
                                                     ir::MemorySpace space,
                                                     const LanePattern& pattern);

/// Describes `pattern`, in which each lane accesses `bytes` bytes. Examples: "contiguous", "stride
/// 32,768 B", "4 runs of 8 lanes, each contiguous, 4,096 B apart".
std::string formatLanePattern(const LanePattern& pattern, unsigned bytes);

}  // namespace warplint::memory
