#include "passes/flow/regions.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::flow {

using ir::Flow;
using ir::Op;

namespace {

using llvm::BitVector;

bool isDivergenceSource(const Step& step) {
  const auto special = static_cast<ir::SpecialRegister>(step.mode.detail);
  return step.op == Op::Opaque ||
         (step.op == Op::Load && step.getSpace() == ir::MemorySpace::Local) ||
         (step.op == Op::SpecialRegister &&
          (special <= ir::SpecialRegister::ThreadZ || special == ir::SpecialRegister::Lane));
}

bool hasUniformResult(Op op) { return op == Op::Broadcast || op == Op::Ballot || op == Op::Reduce; }

bool isWarpBarrier(const ProgramBlock& block) {
  return block.flow == Flow::Reconverge || block.flow == Flow::WarpSync;
}

}  // namespace

RegionAnalysis::RegionAnalysis(const Program& program)
    : program_(program), exitNode_(program.graph.size()), regions_(exitNode_) {
  ir::Graph graph = program.graph;
  graph.successors.emplace_back();
  graph.predecessors.emplace_back();
  for (uint32_t block = 0; block < exitNode_; ++block) {
    const Flow flow = program.blocks[block].flow;
    if (flow == Flow::Exit || flow == Flow::Trap || graph.successors[block].empty())
      graph.addEdge(block, exitNode_);
  }
  postDominators_ = ir::computeDominators(graph.predecessors, graph.successors, exitNode_);

  distances_.assign(graph.size(), ir::kNone);
  distances_[exitNode_] = 0;
  std::vector<uint32_t> queue{exitNode_};
  for (size_t i = 0; i < queue.size(); ++i)
    for (const uint32_t predecessor : graph.predecessors[queue[i]])
      if (distances_[predecessor] == ir::kNone) {
        distances_[predecessor] = distances_[queue[i]] + 1;
        queue.push_back(predecessor);
      }
  computeDivergence();
}

/// Returns the slots that may differ between the lanes that reconverge at `block`, because they
/// were written on different paths.
BitVector RegionAnalysis::getMergedSlots(uint32_t block) const {
  const ProgramBlock& barrier = program_.blocks[block];
  BitVector slots(program_.getFirstInputSlot(), barrier.flow == Flow::WarpSync);

  if (barrier.flow != Flow::Reconverge) return slots;
  BitVector visited(exitNode_);
  ir::visitReachable(
      program_.graph.predecessors, program_.graph.predecessors[block], [&](uint32_t blockIndex) {
        const ProgramBlock& predecessor = program_.blocks[blockIndex];
        if (visited[blockIndex] ||
            (predecessor.flow == Flow::JoinBarrier && predecessor.barrier == barrier.barrier))
          return false;
        visited.set(blockIndex);
        slots |= predecessor.writtenSlots;
        return true;
      });
  return slots;
}

void RegionAnalysis::computeDivergence() {
  std::vector<BitVector> varyingAtExit(exitNode_, BitVector(program_.getFirstInputSlot()));
  mayDiverge_.resize(exitNode_);
  for (uint32_t block = 0; block < exitNode_; ++block)
    varyingSlots_.push_back(getMergedSlots(block));
  ir::solveDataflow(program_.graph.successors, /*backward=*/false, [&](uint32_t blockIndex) {
    const ProgramBlock& block = program_.blocks[blockIndex];
    for (const uint32_t predecessor : program_.graph.predecessors[blockIndex])
      varyingSlots_[blockIndex] |= varyingAtExit[predecessor];
    varyingSlots_[blockIndex].reset(program_.uniformSlots);
    BitVector varying = varyingSlots_[blockIndex];
    const auto isVarying = [&](Slot slot) { return slot < varying.size() && varying[slot]; };
    for (const Step& step : block.steps) {
      if (step.result == ir::kNone || program_.uniformSlots[step.result]) continue;
      const bool keepsOldValue =
          step.result == program_.stackSlot || (step.guard && !program_.isTemporary(step.result));
      varying[step.result] =
          isDivergenceSource(step) || isVarying(step.guard.slot) ||
          (keepsOldValue && isVarying(step.result)) ||
          (step.mayAccessStack() && isVarying(program_.stackSlot)) ||
          (!hasUniformResult(step.op) && llvm::any_of(step.getSources(), isVarying));
    }
    const bool canSplitWarp = block.flow == Flow::Branch || block.flow == Flow::Switch ||
                              block.flow == Flow::Exit || block.flow == Flow::Trap ||
                              block.flow == Flow::ExternalCall ||
                              program_.getLastInstruction(block).control.exclusive;
    mayDiverge_[blockIndex] = canSplitWarp &&
                              !program_.getLastInstruction(block).control.warpUniform &&
                              (isVarying(block.condition.slot) || isVarying(block.value));
    return std::exchange(varyingAtExit[blockIndex], varying) != varying;
  });
}

/// Returns true if all lanes of `region` reconverge at the barrier that ends `block`: they joined
/// it before the region, and none can leave it inside.
bool RegionAnalysis::isReconvergencePoint(uint32_t block, const BitVector& region) const {
  if (!program_.schedulingRanks.empty()) return true;
  const ProgramBlock& barrier = program_.blocks[block];
  if (!isWarpBarrier(barrier) || barrier.condition) return false;
  if (barrier.flow == Flow::WarpSync)
    return program_.getLastInstruction(barrier).control.value == ir::kTrue;
  return llvm::none_of(region.set_bits(), [&](uint32_t blockIndex) {
    const ProgramBlock& regionBlock = program_.blocks[blockIndex];
    return (regionBlock.flow == Flow::JoinBarrier || regionBlock.flow == Flow::LeaveBarrier) &&
           regionBlock.barrier == barrier.barrier;
  });
}

/// Returns true if every potentially divergent branch in `region` is post-dominated by a barrier
/// before `join`.
bool RegionAnalysis::isConvergedAtJoin(const BitVector& region, uint32_t join) const {
  return llvm::all_of(region.set_bits(), [&](uint32_t block) {
    if (!mayDiverge_[block]) return true;
    if (program_.getLastInstruction(program_.blocks[block]).control.exclusive)
      block = postDominators_[block];
    while (block != join && block < exitNode_ && !isWarpBarrier(program_.blocks[block]))
      block = postDominators_[block];
    return block != join && block < exitNode_;
  });
}

const Region& RegionAnalysis::getRegion(uint32_t branch) const {
  return regions_[branch].getOrCompute([&] { return computeRegion(branch, mayDiverge_[branch]); });
}

Region RegionAnalysis::computeRegion(uint32_t branch, bool divergent) const {
  Region region;
  region.blocks.resize(exitNode_);
  region.divergent = divergent;
  llvm::SmallVector<uint32_t, 2> frontier = program_.graph.successors[branch];
  for (uint32_t join = postDominators_[branch];; join = postDominators_[join]) {
    ir::visitReachable(program_.graph.successors, frontier, [&](uint32_t block) {
      if (block == join || region.blocks[block]) return false;
      region.blocks.set(block);
      return true;
    });
    if (join >= exitNode_) return region;
    region.divergent = region.divergent || !isConvergedAtJoin(region.blocks, join);
    if (!region.divergent || isReconvergencePoint(join, region.blocks)) {
      region.join = join;
      break;
    }
    frontier = {join};
  }

  region.liveOutSlots.resize(program_.getFirstInputSlot());
  for (const uint32_t block : region.blocks.set_bits())
    region.liveOutSlots |= program_.blocks[block].writtenSlots;
  region.liveOutSlots &= program_.blocks[region.join].liveIn;
  if (!region.divergent) {
    region.uniformLiveOutSlots = region.liveOutSlots;
    region.uniformLiveOutSlots.reset(varyingSlots_[region.join]);
  }
  region.uniformLiveOutSlots.resize(program_.getFirstInputSlot());
  return region;
}

}  // namespace warplint::flow
