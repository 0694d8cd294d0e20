#include "passes/interpreter/convergence.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

namespace warplint::interpreter {

using flow::Program;
using flow::ProgramBlock;
using ir::Flow;
using ir::kNone;
using memory::LaneMask;

void ConvergenceState::resetLanes(LaneMask lanes) {
  liveLanes_ = lanes;
  readyGroups_.assign(1, {0, lanes});
  waiters_.clear();
  barriers_.clear();
  pendingTaints.clear();
}

bool ConvergenceState::expectsOtherLanes(LaneMask lanes) const {
  return !waiters_.empty() || llvm::any_of(barriers_, [&](const Barrier& barrier) {
    return (barrier.members & liveLanes_ & ~lanes) != 0;
  });
}

bool ConvergenceState::hasWaiters(const Program& program, uint32_t barrier) const {
  return llvm::any_of(waiters_, [&](const Waiter& waiter) {
    const ProgramBlock& block = program.blocks[waiter.group.block];
    return block.flow == Flow::Reconverge && block.barrier == barrier;
  });
}

uint32_t ConvergenceState::suspendGroup(const Program& program, LaneGroup group) {
  uint32_t collidingBlock = kNone;
  for (LaneGroup& other : readyGroups_) {
    if (other.block == group.block) other.lanes |= std::exchange(group.lanes, 0);
    if (other.block != kNone && group.block != kNone &&
        (collidingBlock == kNone || collidingBlock == group.block) &&
        program.blocks[other.block].getLastIndex() == program.blocks[group.block].getLastIndex())
      collidingBlock = other.block;
  }
  if (group.lanes != 0) readyGroups_.push_back(group);
  return collidingBlock;
}

void ConvergenceState::joinBarrier(uint32_t barrier, LaneMask lanes) {
  leaveBarrier(barrier, lanes);
  barriers_.push_back({barrier, lanes});
}

void ConvergenceState::leaveBarrier(uint32_t barrier, LaneMask lanes) {
  for (Barrier& entry : barriers_)
    if (entry.id == barrier) entry.members &= ~lanes;
  llvm::erase_if(barriers_,
                 [&](const Barrier& entry) { return (entry.members & liveLanes_) == 0; });
}

void ConvergenceState::waitAtBarrier(LaneGroup group, LaneMask memberMask) {
  waiters_.push_back({group, memberMask});
}

/// Returns the live lanes that must arrive before `waiter` is released, including its own.
LaneMask ConvergenceState::getAwaitedLanes(const Program& program, const Waiter& waiter) const {
  const ProgramBlock& block = program.blocks[waiter.group.block];
  LaneMask lanes = waiter.group.lanes;
  if (block.flow != Flow::Reconverge) return lanes | (waiter.memberMask & liveLanes_);
  for (const Barrier& barrier : barriers_)
    if (barrier.id == block.barrier && (barrier.members & waiter.group.lanes) != 0)
      lanes |= barrier.members & liveLanes_;
  return lanes;
}

/// Releases a waiter, together with the lanes that it awaited at the same instruction.
LaneGroup ConvergenceState::releaseWaiter(const Program& program, size_t waiterIndex) {
  const uint32_t blockIndex = waiters_[waiterIndex].group.block;
  const ProgramBlock& block = program.blocks[blockIndex];
  const LaneMask awaitedLanes = getAwaitedLanes(program, waiters_[waiterIndex]);
  LaneMask lanes = 0;
  llvm::erase_if(waiters_, [&](const Waiter& other) {
    const bool isReleased =
        other.group.block == blockIndex && (other.group.lanes & awaitedLanes) != 0;
    if (isReleased) lanes |= other.group.lanes;
    return isReleased;
  });
  if (block.flow == Flow::Reconverge) leaveBarrier(block.barrier, lanes);
  // Members that wait at a different instruction no longer wait for the released lanes.
  for (Waiter& other : waiters_)
    if ((other.group.lanes & awaitedLanes) != 0 &&
        program.blocks[other.group.block].flow == block.flow)
      other.memberMask &= ~lanes;
  return {block.next, lanes};
}

std::optional<LaneGroup> ConvergenceState::selectNextGroup(const Program& program,
                                                           uint32_t& nondeterministicBlock) {
  for (size_t i = waiters_.size(); i-- > 0;) {
    const uint32_t blockIndex = waiters_[i].group.block;
    const ProgramBlock& block = program.blocks[blockIndex];
    LaneMask arrivedLanes = 0;
    for (const Waiter& other : waiters_) {
      const ProgramBlock& otherBlock = program.blocks[other.group.block];
      if (otherBlock.flow == block.flow &&
          (block.flow != Flow::Reconverge || otherBlock.barrier == block.barrier))
        arrivedLanes |= other.group.lanes;
    }
    if ((getAwaitedLanes(program, waiters_[i]) & ~arrivedLanes) != 0) continue;
    const LaneMask awaitedLanes = getAwaitedLanes(program, waiters_[i]);
    const bool wasDiverged = waiters_[i].group.lanes != awaitedLanes;
    const LaneGroup group = releaseWaiter(program, i);
    if (group.lanes != awaitedLanes || (wasDiverged && block.flow == Flow::BlockSync))
      nondeterministicBlock = blockIndex;
    return group;
  }
  if (!readyGroups_.empty()) {
    const auto selected = std::ranges::min_element(
        readyGroups_.rbegin(), readyGroups_.rend(), {}, [&](LaneGroup group) {
          if (program.schedulingRanks.empty())
            return static_cast<uint32_t>(std::popcount(group.lanes));
          return group.block == kNone ? 0 : program.schedulingRanks[group.block];
        });
    const LaneGroup group = *selected;
    readyGroups_.erase(std::prev(selected.base()));
    return group;
  }
  if (waiters_.empty()) return std::nullopt;
  // The lanes wait for each other at different barriers. On hardware, timeouts determine what runs
  // next.
  nondeterministicBlock = waiters_.back().group.block;
  return releaseWaiter(program, waiters_.size() - 1);
}

}  // namespace warplint::interpreter
