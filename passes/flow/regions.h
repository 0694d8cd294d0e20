// Computes the region of the control-flow graph that a branch affects. When a branch depends on
// input data, the counts in its region are uncertain, and so are the registers that the region
// writes. After the region's join, everything else is exact again.
//
// For a warp-uniform branch, the join is the immediate post-dominator. After a branch that may
// diverge, the lane groups are executed and counted separately until they reconverge at a barrier,
// so the join is that barrier.
#pragma once

#include "passes/flow/lazy.h"
#include "passes/flow/program.h"

namespace warplint::flow {

struct Region {
  /// The basic blocks after the branch and before the join. They include the branch's own block if
  /// the branch can repeat before the join.
  llvm::BitVector blocks;
  /// The join block, or `kNone` if the paths meet only at the kernel's exit.
  uint32_t join = ir::kNone;
  bool divergent = false;
  /// The slots that the region writes and that are live at the join.
  llvm::BitVector liveOutSlots;
  /// The subset of `liveOutSlots` that has the same value in all lanes.
  llvm::BitVector uniformLiveOutSlots;
};

class RegionAnalysis {
 public:
  explicit RegionAnalysis(const Program& program);

  /// Returns the region of the terminator of block `branch`, computing it on first use.
  [[nodiscard]] const Region& getRegion(uint32_t branch) const;
  /// Returns the region that `block` would have if its terminator diverged.
  [[nodiscard]] Region getDivergentRegion(uint32_t block) const {
    return computeRegion(block, true);
  }
  /// Returns true if the condition, target or callee of `block` may differ between lanes that
  /// execute together.
  [[nodiscard]] bool mayDiverge(uint32_t block) const { return mayDiverge_[block]; }
  /// Returns the length, in basic blocks, of the shortest path from `block` to the kernel's exit.
  [[nodiscard]] uint32_t getDistanceToExit(uint32_t block) const {
    return block == ir::kNone ? 0 : distances_[block];
  }

 private:
  void computeDivergence();
  [[nodiscard]] Region computeRegion(uint32_t branch, bool divergent) const;
  [[nodiscard]] llvm::BitVector getMergedSlots(uint32_t block) const;
  [[nodiscard]] bool isReconvergencePoint(uint32_t block, const llvm::BitVector& region) const;
  [[nodiscard]] bool isConvergedAtJoin(const llvm::BitVector& region, uint32_t join) const;

  const Program& program_;
  /// The index of a virtual exit node, numbered after the blocks.
  uint32_t exitNode_;
  std::vector<uint32_t> postDominators_;
  std::vector<uint32_t> distances_;
  /// For each block, the slots that may differ between the lanes that enter it together.
  std::vector<llvm::BitVector> varyingSlots_;
  std::vector<bool> mayDiverge_;
  std::vector<Lazy<Region>> regions_;
};

}  // namespace warplint::flow
