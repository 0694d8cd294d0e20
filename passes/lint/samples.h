// Samples the memory requests of a few warps, with their addresses. The profile's counts give the
// cost of an access. The samples explain that cost and show how the addresses relate to those of
// other accesses, warps and blocks.
#pragma once

#include "passes/profile/profile.h"

namespace warplint::lint {

struct SampledRequest {
  /// `warpIndex` is the position of the issuing warp among the sampled warps. Warps of the same
  /// block have the same `blockIndex`.
  uint8_t warpIndex = 0;
  uint8_t blockIndex = 0;
  ir::MemorySpace space = ir::MemorySpace::Global;
  memory::LaneMask lanes = 0;
  /// One address per active lane, in lane order.
  std::vector<uint64_t> addresses;

  [[nodiscard]] memory::LanePattern getLanePattern() const;
};

struct InstructionSamples {
  /// The first few requests of each sampled warp, in execution order.
  std::vector<SampledRequest> requests;
  /// The active-lane masks of the instruction's first few executions.
  std::vector<memory::LaneMask> activeMasks;

  /// Returns null if no request to `space` was sampled.
  [[nodiscard]] const SampledRequest* findFirstRequest(ir::MemorySpace space) const;
  /// Returns the mean number of distinct addresses per request.
  [[nodiscard]] double getMeanAddressCount() const;
  /// Returns the mean address multiplicity: the largest number of lanes in a request that use the
  /// same address.
  [[nodiscard]] double getMeanMultiplicity() const;
};

/// A range of global memory that `instructions` access through the same base pointer.
struct Buffer {
  std::vector<uint32_t> instructions;
  /// The number of sectors from the lowest to the highest address, or infinity if that is unknown.
  double sectorCount = 0;
};

class RequestSamples {
 public:
  /// Traces the first warp of the launch, its neighbors, and warps at the end of the grid.
  explicit RequestSamples(const profile::Profile& profile);

  [[nodiscard]] const InstructionSamples& getInstructionSamples(uint32_t instructionIndex) const {
    return instructions_[instructionIndex];
  }
  [[nodiscard]] const std::vector<Buffer>& getBuffers() const { return buffers_; }
  /// Returns null if the instruction does not access global memory.
  [[nodiscard]] const Buffer* findBuffer(uint32_t instructionIndex) const;
  /// Returns the instructions whose first global request has its first lane's address in [address,
  /// address + bytes).
  [[nodiscard]] auto findAccessesInRange(uint64_t address, uint64_t bytes) const {
    return llvm::make_second_range(llvm::make_range(
        firstAddresses_.lower_bound(address), firstAddresses_.upper_bound(address + bytes - 1)));
  }

 private:
  std::vector<InstructionSamples> instructions_;
  std::vector<Buffer> buffers_;
  std::vector<uint32_t> bufferIndices_;
  std::multimap<uint64_t, uint32_t> firstAddresses_;
};

/// Whether the offsets between the lanes' addresses depend on data loaded from memory.
bool isPatternDataDependent(const profile::InstructionCounts& counts);

}  // namespace warplint::lint
