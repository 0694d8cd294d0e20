// Describes a fix to the performance model, as a change of the kernel's per-instruction costs.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <span>

namespace warplint::timing {

/// The fraction of each cost of an instruction that remains after a fix. 1 means unchanged.
struct CostScale {
  /// Issue slots. 0.25 means that three of four executions are eliminated.
  float issue = 1;
  /// Busy cycles of the instruction's execution unit.
  float pipe = 1;
  /// L1 and shared memory wavefronts. 0 removes the access, with all of its traffic.
  float l1 = 1;
  /// Requested sectors. Some of them hit in a cache, so the model derives `l2` and `dram` from this
  /// value: no level transfers more sectors than the fixed instructions request.
  float sectors = 1;
  /// Sectors that L2 and DRAM transfer.
  float l2 = 1;
  float dram = 1;
  /// Cycles for which L2 serializes atomics on the same address.
  float atomic = 1;

  /// Whether the fix changes the addresses so that requests use whole sectors and cache lines.
  [[nodiscard]] bool packsSectors() const { return sectors < 1 || l2 < 1; }
  CostScale& operator*=(const CostScale& other);
  auto operator<=>(const CostScale&) const = default;
};

struct CostChange {
  /// Keyed by instruction index. Instructions without an entry are unchanged.
  std::map<uint32_t, CostScale> costScales{};
  /// After the fix, each thread does the work of this many threads.
  unsigned coarseningFactor = 1;
  /// The ratio of the resident warps per SM after the fix to those before it.
  double residentWarpFactor = 1;
  /// Work of the whole launch that the fix removes and that the profile does not count, such as the
  /// retries of a compare-and-swap loop.
  double uncountedInstructions = 0;
  double uncountedWavefronts = 0;

  void scaleCosts(std::span<const uint32_t> instructions, const CostScale& scale);
  [[nodiscard]] CostScale getCostScale(uint32_t instructionIndex) const;
  /// Adds the effects of `other`, so that this change describes both fixes.
  void mergeChange(const CostChange& other);
  auto operator<=>(const CostChange&) const = default;
};

}  // namespace warplint::timing
