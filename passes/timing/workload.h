// The input of the SM simulation: the instruction traces of the warps of one SM's blocks, and the
// memory that they access.
#pragma once

#include "passes/profile/profile.h"

namespace warplint::timing {

/// An access to some of the four sectors of a 128-byte cache line.
struct LineAccess {
  /// An index into `Workload::lineRegions`.
  uint32_t lineIndex = 0;
  uint8_t sectorMask = 0;
  /// Only some bytes of the sectors are accessed.
  bool isPartial = false;
};

/// Returns the sectors that are fetched for `sectorMask`. DRAM transfers aligned pairs of sectors.
constexpr uint8_t expandToSectorPairs(uint8_t sectorMask) {
  return ((sectorMask & 3) != 0 ? 3 : 0) | ((sectorMask & 12) != 0 ? 12 : 0);
}

struct TracedRequest {
  ir::MemorySpace space = ir::MemorySpace::Global;
  /// The number of L1 cycles or, for constant memory, of distinct addresses.
  uint8_t passCount = 0;
  /// The largest number of lanes that use the same address.
  uint8_t multiplicity = 1;
  uint8_t lineAccessCount = 0;
  uint32_t firstLineAccess = 0;
  /// `epoch` counts the loops with skipped iterations that the warp has exited. `skipFactor` is the
  /// ratio of real to traced iterations of the last one. Reuse distances to earlier epochs are
  /// multiplied by it.
  uint32_t epoch = 0;
  float skipFactor = 1;
};

/// One execution of an instruction by a warp.
struct TraceEvent {
  uint32_t instruction = 0;
  /// An index into `Workload::requests`, or `kNone` if no lane accesses memory.
  uint32_t requestIndex = ir::kNone;
  /// The number of executions that this event represents.
  float weight = 1;
};

/// A contiguous address range, such as an array, with its usage by the whole launch.
struct MemoryRegion {
  double readSectors = 0;
  double writtenSectors = 0;
  /// Of the sectors that an SM accesses for the first time, the fraction that no other SM has
  /// accessed.
  double uniqueReadFraction = 1;
  double uniqueWriteFraction = 1;
  /// The launch writes only a part of the bytes of most sectors that it writes.
  bool hasPartialWrites = false;
};

struct Workload {
  /// The number of blocks that the busiest SM runs, and the number of those that were traced.
  uint64_t blocksPerSm = 0;
  uint32_t tracedBlockCount = 0;
  /// One trace per warp, ordered by block.
  std::vector<std::vector<TraceEvent>> warpTraces;
  /// The sum of the weights of all events.
  double instructionCount = 0;
  /// Some warps skipped loop iterations.
  bool hasSkippedIterations = false;
  /// Some traces stop before the warp exits, so the weights undercount.
  bool isTruncated = false;
  /// The last instruction of a loop with a data-dependent trip count. Set only if most global
  /// requests are in such loops.
  std::optional<uint32_t> dataDependentLoop;
  std::vector<TracedRequest> requests;
  std::vector<LineAccess> lineAccesses;
  /// For each cache line, an index into `regions`.
  std::vector<uint32_t> lineRegions;
  std::vector<MemoryRegion> regions;

  [[nodiscard]] std::span<const LineAccess> getLineAccesses(const TracedRequest& request) const {
    return std::span(lineAccesses).subspan(request.firstLineAccess, request.lineAccessCount);
  }
};

/// Traces the blocks of one SM. `instructionBudget` limits the traced instructions; memory
/// instructions count as several.
Workload buildWorkload(const profile::Profile& profile, uint64_t instructionBudget);

}  // namespace warplint::timing
