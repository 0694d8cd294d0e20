// Models warp divergence and reconvergence: which lanes of a warp execute together.
//
// A divergent branch splits a group of lanes in two, and each part is then executed and counted
// separately. The compiler makes the lanes join a convergence barrier (BSSY) before the branch, and
// wait for it (BSYNC) where the paths meet. As measured on an H200, the smaller group runs first
// and continues until it waits or exits. It does not merge with suspended lanes that it passes, but
// two groups that are suspended at the same instruction usually resume as one. That last rule has
// exceptions, so the counts that depend on it are estimates.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include <optional>

#include "passes/flow/program.h"
#include "passes/ir/uncertainty.h"
#include "passes/memory/request.h"

namespace warplint::interpreter {

/// Lanes that execute together, and the basic block that they execute next.
struct LaneGroup {
  uint32_t block = 0;
  memory::LaneMask lanes = 0;

  bool operator==(const LaneGroup&) const = default;
};

/// Lanes that passed an uncertain branch and have not yet reached its join, where the registers
/// written in between are tainted.
struct PendingTaint {
  uint32_t branchBlock = 0;
  uint32_t joinBlock = 0;
  memory::LaneMask lanes = 0;
  ir::Uncertainty uncertainty;

  bool operator==(const PendingTaint&) const = default;
};

class ConvergenceState {
 public:
  void resetLanes(memory::LaneMask lanes);
  bool operator==(const ConvergenceState&) const = default;

  /// Returns the lanes that have not exited.
  [[nodiscard]] memory::LaneMask getLiveLanes() const { return liveLanes_; }

  /// Returns true if a group is waiting, or if a barrier has live members outside `lanes`.
  [[nodiscard]] bool expectsOtherLanes(memory::LaneMask lanes) const;
  [[nodiscard]] bool hasWaiters(const flow::Program& program, uint32_t barrier) const;

  [[nodiscard]] bool hasReadyGroup() const { return !readyGroups_.empty(); }

  /// Suspends `group`, merging it with a suspended group at the same basic block. Returns the block
  /// of another group that is suspended at the same instruction, or `kNone`.
  uint32_t suspendGroup(const flow::Program& program, LaneGroup group);
  /// Suspends `group` without merging it with any other group.
  void enqueueGroup(LaneGroup group) { readyGroups_.push_back(group); }
  void exitLanes(memory::LaneMask lanes) { liveLanes_ &= ~lanes; }
  void joinBarrier(uint32_t barrier, memory::LaneMask lanes);
  void leaveBarrier(uint32_t barrier, memory::LaneMask lanes);
  /// Blocks `group`, which has executed the barrier that ends its basic block. `memberMask` is the
  /// mask operand of a warp barrier.
  void waitAtBarrier(LaneGroup group, memory::LaneMask memberMask);

  /// Returns the next group to run, or no value when all lanes have exited. If a barrier releases
  /// its lanes in a way that the model cannot verify, `nondeterministicBlock` is set to that
  /// barrier's block.
  std::optional<LaneGroup> selectNextGroup(const flow::Program& program,
                                           uint32_t& nondeterministicBlock);

  llvm::SmallVector<PendingTaint, 4> pendingTaints;

 private:
  struct Barrier {
    uint32_t id = 0;
    memory::LaneMask members = 0;

    bool operator==(const Barrier&) const = default;
  };

  struct Waiter {
    LaneGroup group;
    memory::LaneMask memberMask = 0;

    bool operator==(const Waiter&) const = default;
  };

  [[nodiscard]] memory::LaneMask getAwaitedLanes(const flow::Program& program,
                                                 const Waiter& waiter) const;
  LaneGroup releaseWaiter(const flow::Program& program, size_t waiterIndex);

  memory::LaneMask liveLanes_ = 0;
  llvm::SmallVector<LaneGroup, 8> readyGroups_;
  llvm::SmallVector<Waiter, 8> waiters_;
  llvm::SmallVector<Barrier, 8> barriers_;
};

}  // namespace warplint::interpreter
