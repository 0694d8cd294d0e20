// The main loop and the control flow of `WarpInterpreter`. Step execution is in `steps.cpp`.
#include "passes/interpreter/warp_interpreter.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace warplint::interpreter {

using flow::ProgramBlock;
using flow::Region;
using ir::Flow;
using ir::kNone;
using ir::Reason;
using ir::Uncertainty;
using memory::LaneMask;

namespace {

/// Synthetic input may never terminate a loop, so the exit is forced after this many data-dependent
/// iterations.
constexpr uint32_t kMaxDataDependentTrips = 32;

/// Returns true if the branch that ends `block` is a loop condition, to which `assumption` must not
/// apply. A test that exits a loop is not a float guard, however extreme its threshold, and a test
/// that takes the back edge is not an index check.
bool isLoopCondition(const flow::Program& program, uint32_t block, uint32_t takenBlock,
                     Reason assumption) {
  const uint32_t loop = program.loops.innermostLoop[block];
  if (loop == kNone) return false;
  if (assumption == Reason::IndexCheck) return takenBlock == program.loops.loops[loop].header;
  return assumption == Reason::FloatGuard &&
         llvm::any_of(std::array{takenBlock, program.blocks[block].next}, [&](uint32_t successor) {
           return successor == kNone || !program.loops.contains(loop, successor);
         });
}

}  // namespace

WarpInterpreter::WarpInterpreter(const flow::KernelContext& context, const ir::Launch& launch,
                                 llvm::ArrayRef<Listener*> listeners)
    : events_(listeners),
      program_(context.getProgram(events_.getSliceCriteria())),
      regions_(context.getRegions(events_.getSliceCriteria())),
      environment_(program_, launch),
      registers_(program_, environment_),
      induction_(program_, registers_, environment_, domain, events_),
      threadsPerBlock_(ir::getVolume(launch.block)) {
  uncertainties.branches.resize(program_.blocks.size());
  uncertainties.downstream.resize(program_.blocks.size());
  uncertainties.groupings.resize(program_.blocks.size());
  uncertainties.guards.resize(program_.counterCount);
  uncertainties.accessLanes.resize(program_.accesses.size());
}

bool WarpInterpreter::runWarp(uint32_t warpIndex, uint64_t stepBudget, LoopPolicy& policy,
                              uint64_t weight) {
  policy_ = &policy;
  warpIndex_ = warpIndex;
  registers_.resetSlots();
  dataDependentTripCounts_.clear();
  convergence_.resetLanes(llvm::maskTrailingOnes<LaneMask>(static_cast<unsigned>(std::min<uint64_t>(
      threadsPerBlock_ - uint64_t{warpIndex} * memory::kWarpSize, memory::kWarpSize))));
  events_.emitEvent<&Listener::beginRun>(RunBeginEvent{warpIndex, domain});
  const bool completed = runLaneGroups(llvm::SaturatingAdd(stepCount, stepBudget));
  induction_.endRun();
  events_.emitEvent<&Listener::endRun>(
      RunEndEvent{domain, completed && !domain.isAbandoned() ? weight : 0});
  return completed;
}

bool WarpInterpreter::runLaneGroups(uint64_t stepLimit) {
  using enum LoopPolicy::LoopMode;
  for (LaneGroup group; !domain.isAbandoned();) {
    if (group.lanes == 0) {
      uint32_t nondeterministicBlock = kNone;
      const auto next = convergence_.selectNextGroup(program_, nondeterministicBlock);
      if (nondeterministicBlock != kNone)
        uncertainties.downstream[nondeterministicBlock] |=
            {Reason::NondeterministicConvergence,
             program_.blocks[nondeterministicBlock].getLastIndex()};
      if (!next) break;
      group = *next;
    }
    if (group.block == kNone) {
      convergence_.exitLanes(std::exchange(group.lanes, 0));
      continue;
    }
    const ProgramBlock& block = program_.blocks[group.block];
    if (!convergence_.pendingTaints.empty()) applyPendingTaints(group);
    stepCount += 2 + (policy_->loopMode == EveryIteration
                          ? 0
                          : induction_.enterBlock(group, convergence_, *policy_));
    if (stepCount > stepLimit || induction_.getInfiniteLoopHeader() != kNone ||
        policy_->loopMode == Stop) {
      stopInstructionIndex = block.getLastIndex();
      return false;
    }
    events_.emitEvent<&Listener::enterBlock>(
        BlockEvent{group.block, block.instructions, group.lanes});
    executeBlock(block, group.lanes);
    group = executeTerminator(group);
    if (!program_.schedulingRanks.empty() && group.lanes != 0 && convergence_.hasReadyGroup())
      suspendGroup(std::exchange(group, {}));
  }
  return true;
}

LaneGroup WarpInterpreter::executeTerminator(LaneGroup group) {
  const ProgramBlock& block = program_.blocks[group.block];
  if (block.unmodeled)
    uncertainties.downstream[group.block] |=
        {block.flow == Flow::ExternalCall ? Reason::OpaqueCall : Reason::Unmodeled,
         block.getLastIndex()};
  const LaneMask activeLanes = block.condition ? resolveCondition(group) : group.lanes;
  const LaneGroup inactiveGroup{block.next, group.lanes & ~activeLanes};
  switch (block.flow) {
    case Flow::Branch: return executeBranch(group, activeLanes);
    case Flow::Switch: executeIndirectBranch(group, activeLanes); return inactiveGroup;
    case Flow::Exit:
    case Flow::Trap: exitLanes(group, activeLanes); return inactiveGroup;
    case Flow::JoinBarrier: convergence_.joinBarrier(block.barrier, activeLanes); break;
    case Flow::LeaveBarrier:
      // The waiting lanes that this releases may overtake the lanes that left the barrier.
      if (activeLanes != 0 && convergence_.hasWaiters(program_, block.barrier))
        markGroupingUncertain(group.block);
      convergence_.leaveBarrier(block.barrier, activeLanes);
      break;
    case Flow::Reconverge:
    case Flow::WarpSync:
    case Flow::BlockSync: {
      const ir::Control& control = program_.getLastInstruction(block).control;
      if (activeLanes != 0 && control.exclusive && splitByMemberMask({group.block, activeLanes}))
        return inactiveGroup;
      if (activeLanes != 0 && control.collective &&
          !isUniform(registers_[block.value].bits, activeLanes))
        uncertainties.downstream[group.block] |=
            {Reason::NondeterministicConvergence, block.getLastIndex()};
      const bool converged = activeLanes == convergence_.getLiveLanes();
      if (converged && block.flow == Flow::Reconverge)
        convergence_.leaveBarrier(block.barrier, activeLanes);
      if (converged || activeLanes == 0) break;
      LaneMask memberMask = kAllLanes;
      if (block.flow == Flow::WarpSync) {
        const Value& mask = registers_[block.value];
        domain.concretizeValue(mask, activeLanes);
        if (const Uncertainty uncertainty = mask.getUncertainty(activeLanes))
          uncertainties.downstream[group.block] |= uncertainty;
        memberMask = reduceOr(mask.bits, activeLanes);
      }
      convergence_.waitAtBarrier({group.block, activeLanes}, memberMask);
      return inactiveGroup;
    }
    case Flow::Yield:
      if (group.lanes != convergence_.getLiveLanes())
        uncertainties.downstream[group.block] |=
            {Reason::NondeterministicConvergence, block.getLastIndex()};
      break;
    case Flow::ExternalCall:
      if (activeLanes != 0 && regions_.mayDiverge(group.block))
        markBranchUncertain(group, {Reason::OpaqueCall, block.getLastIndex()});
      break;
    default: break;
  }
  return {block.next, group.lanes};
}

/// Returns the lanes of `group` for which the condition of the block's terminator is true.
LaneMask WarpInterpreter::resolveCondition(LaneGroup group) {
  const ProgramBlock& block = program_.blocks[group.block];
  PredicateResult predicate = evaluatePredicate(block.condition, group.lanes);
  if (program_.getLastInstruction(block).control.warpUniform && predicate.trueLanes != 0)
    predicate.trueLanes = group.lanes;
  if (!predicate.uncertainty) return predicate.trueLanes;
  const uint32_t takenBlock = block.flow == Flow::Branch ? block.targets.front() : kNone;
  const auto isCold = [&](uint32_t index) { return index != kNone && program_.blocks[index].cold; };
  const bool takenIsCold = block.flow == Flow::Trap || isCold(takenBlock);
  const auto forceOutcome = [&](bool isTaken, LaneMask lanes) {
    predicate.trueLanes = isTaken ? predicate.trueLanes | lanes : predicate.trueLanes & ~lanes;
  };
  if (predicate.unknownLanes != 0 && takenIsCold != isCold(block.next)) {
    forceOutcome(!takenIsCold, predicate.unknownLanes);
    predicate.uncertainty = registers_[block.condition.slot].getAssumption(group.lanes) |
                            Uncertainty{Reason::SlowPath, block.getLastIndex()};
  } else if (!takenIsCold && !isCold(block.next) &&
             isLoopCondition(program_, group.block, takenBlock, predicate.uncertainty.reason)) {
    predicate.uncertainty.reason = Reason::OpaqueResult;
    predicate.unknownLanes = group.lanes;
  }
  markBranchUncertain(group, predicate.uncertainty);
  if (const Region& region = regions_.getRegion(group.block);
      predicate.uncertainty.getBasis() == ir::Basis::Unknown && region.blocks[group.block]) {
    induction_.abortProofs(region.blocks);
    events_.emitEvent<&Listener::takeDataDependentBranch>(block.getLastIndex());
    if (++dataDependentTripCounts_[group.block] > kMaxDataDependentTrips)
      forceOutcome(regions_.getDistanceToExit(takenBlock) < regions_.getDistanceToExit(block.next),
                   predicate.unknownLanes);
  }
  return predicate.trueLanes;
}

LaneGroup WarpInterpreter::executeBranch(LaneGroup group, LaneMask taken) {
  const ProgramBlock& block = program_.blocks[group.block];
  LaneGroup first{block.targets.front(), taken};
  LaneGroup second{block.next, group.lanes & ~taken};
  const bool diverges = first.lanes != 0 && second.lanes != 0;
  emitBranch(group, taken, diverges ? 2 : 1);
  if (!diverges) return first.lanes != 0 ? first : second;
  if (std::popcount(second.lanes) <= std::popcount(first.lanes)) std::swap(first, second);
  suspendGroup(second);
  return first;
}

bool WarpInterpreter::splitByMemberMask(LaneGroup group) {
  const ProgramBlock& block = program_.blocks[group.block];
  if (block.next == kNone) return false;
  const Value& masks = registers_[block.value];
  domain.concretizeValue(masks, group.lanes);
  if (regions_.mayDiverge(group.block))
    uncertainties.groupings[block.next] |= masks.getUncertainty(group.lanes);
  if (isUniform(masks.bits, group.lanes)) return false;
  markGroupingUncertain(block.next);
  uint32_t groupCount = 0;
  for (LaneMask remainingLanes = group.lanes; remainingLanes != 0; ++groupCount) {
    const LaneMask mask = masks.bits[getFirstLane(remainingLanes)];
    const LaneMask lanes = remainingLanes & ~getDifferingLanes(masks.bits, splatWord(mask));
    if ((mask & convergence_.getLiveLanes() & ~group.lanes) == 0 || masks.getCause(lanes))
      convergence_.enqueueGroup({block.next, lanes});
    else
      convergence_.waitAtBarrier({group.block, lanes}, mask);
    remainingLanes &= ~lanes;
  }
  emitBranch(group, group.lanes, groupCount);
  return true;
}

void WarpInterpreter::emitBranch(LaneGroup group, LaneMask takenLanes, uint32_t groupCount) {
  events_.emitEvent<&Listener::takeBranch>(BranchEvent{group.block,
                                                       program_.blocks[group.block].getLastIndex(),
                                                       group.lanes, takenLanes, groupCount});
}

void WarpInterpreter::exitLanes(LaneGroup group, LaneMask lanes) {
  if (lanes == 0) return;
  const ProgramBlock& block = program_.blocks[group.block];
  events_.emitEvent<&Listener::exitLanes>(ExitEvent{block.getLastIndex(), lanes,
                                                    block.flow == Flow::Trap,
                                                    convergence_.expectsOtherLanes(group.lanes)});
  convergence_.exitLanes(lanes);
}

void WarpInterpreter::suspendGroup(LaneGroup group) {
  const uint32_t collidingBlock = convergence_.suspendGroup(program_, group);
  if (collidingBlock == kNone || !program_.schedulingRanks.empty()) return;
  markGroupingUncertain(group.block);
  // Lanes that merge from different calls of one function lose track of their callers' barriers.
  if (collidingBlock != group.block)
    for (const uint32_t block : {collidingBlock, group.block})
      uncertainties.downstream[block] |= uncertainties.groupings[group.block];
}

void WarpInterpreter::markGroupingUncertain(uint32_t block) {
  uncertainties.groupings[block] |=
      {Reason::NondeterministicConvergence, program_.blocks[block].instructions.first};
}

void WarpInterpreter::executeIndirectBranch(LaneGroup group, LaneMask lanes) {
  const ProgramBlock& block = program_.blocks[group.block];
  if (lanes == 0) return emitBranch(group, 0, 1);
  if (block.targets.empty()) return convergence_.exitLanes(lanes);
  const LaneMask takenLanes = lanes;
  const Value& target = registers_[block.value];
  domain.concretizeValue(target, lanes);
  if (const Uncertainty uncertainty = target.getUncertainty(lanes))
    markBranchUncertain(group, uncertainty);
  unsigned targetCount = lanes != group.lanes ? 1 : 0;
  const auto dispatchLanes = [&](uint32_t targetBlock, LaneMask targetLanes) {
    if (targetLanes == 0) return;
    suspendGroup({targetBlock, targetLanes});
    lanes &= ~targetLanes;
    ++targetCount;
  };
  for (const uint32_t targetBlock : block.targets) {
    const uint32_t offset =
        program_.kernel->instructions[program_.blocks[targetBlock].instructions.first].offset;
    dispatchLanes(targetBlock, lanes & ~getDifferingLanes(target.bits, splatWord(offset)));
  }
  // With synthetic input, the jump address may match none of the targets.
  if (lanes != 0 && !target.getCause(lanes))
    uncertainties.downstream[group.block] |= {Reason::Unmodeled, block.getLastIndex()};
  dispatchLanes(*std::ranges::min_element(
                    block.targets, {},
                    [&](uint32_t targetBlock) { return regions_.getDistanceToExit(targetBlock); }),
                lanes);
  emitBranch(group, takenLanes, targetCount);
}

void WarpInterpreter::markBranchUncertain(LaneGroup group, Uncertainty uncertainty) {
  uncertainties.branches[group.block] |= uncertainty;
  const Region& region = regions_.getRegion(group.block);
  if (region.liveOutSlots.none()) return;
  auto& taints = convergence_.pendingTaints;
  auto* taint = std::ranges::find(taints, group.block, &PendingTaint::branchBlock);
  if (taint == taints.end())
    taint = &taints.emplace_back(PendingTaint{group.block, region.join, 0, {}});
  taint->lanes |= group.lanes;
  taint->uncertainty |= uncertainty;
}

/// At the join of an uncertain branch, taints the slots that its region writes: the other branch
/// outcome would have left different values in them.
void WarpInterpreter::applyPendingTaints(LaneGroup group) {
  for (PendingTaint& taint : convergence_.pendingTaints) {
    const LaneMask lanes = taint.lanes & group.lanes;
    if (taint.joinBlock != group.block || lanes == 0) continue;
    taint.lanes &= ~lanes;
    const Region& region = regions_.getRegion(taint.branchBlock);
    for (const flow::Slot slot : registers_.expandSlots(region.liveOutSlots)) {
      if (taint.uncertainty.getBasis() == ir::Basis::Unknown)
        registers_.invalidateSlot(slot, lanes, taint.uncertainty,
                                  slot < program_.stackSlot && region.uniformLiveOutSlots[slot]);
      else
        registers_[slot].addAssumption(taint.uncertainty, lanes);
      ++stepCount;
    }
  }
  llvm::erase_if(convergence_.pendingTaints, [&](const PendingTaint& taint) {
    return (taint.lanes & convergence_.getLiveLanes()) == 0;
  });
}

}  // namespace warplint::interpreter
