#include "passes/flow/slice.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::flow {

using ir::kNone;
using ir::Op;

namespace {

using Usages = std::vector<uint16_t>;

constexpr unsigned kAddressBaseMask = kAddressBase | kAddressBaseHigh;

/// Returns the `Usage` flags of source `sourceIndex` of `step`, given the flags of its result.
unsigned computeSourceUsage(const Step& step, size_t sourceIndex, unsigned resultUsage) {
  const unsigned liveFlag = resultUsage & kLive;
  const unsigned numericFlags = resultUsage & (kLive | kInAddress | kInAddressHigh | kAsNumber);
  const unsigned highWordFlag = step.mode.high ? kAsHighWord : 0;
  if (ir::isFloatOp(step.op)) {
    if (!ir::isFloat(step.mode.from)) return numericFlags | kAsNumber;
    return numericFlags | kAsFloat | (step.mode.from == ir::Type::F64 ? kAsDouble : 0);
  }
  switch (step.op) {
    case Op::Move:
    case Op::Broadcast: return resultUsage;
    case Op::Select: return sourceIndex == 0 ? liveFlag : resultUsage;
    case Op::Shuffle: return sourceIndex == 0 ? resultUsage : liveFlag;
    case Op::Store: return sourceIndex == 2 ? resultUsage : liveFlag;
    case Op::Add: return numericFlags | (resultUsage & kAddressBaseMask) | highWordFlag;
    case Op::Sub:
      return numericFlags | (sourceIndex == 0 ? resultUsage & kAddressBaseMask : 0) | highWordFlag;
    case Op::Logic: return resultUsage & ~kAsNumber;
    case Op::Mul: return numericFlags | (sourceIndex == 1 ? 0 : resultUsage & kAsFloat);
    case Op::ShiftRight:
    case Op::Permute:
      return (numericFlags & ~kAsNumber) | (sourceIndex == 1 ? 0 : resultUsage & kAsFloat);
    case Op::MulHighUnsigned: return numericFlags & ~kAsNumber;
    case Op::Compare: return liveFlag == 0 ? highWordFlag : kLive | kAsNumber | highWordFlag;
    case Op::Constant:
    case Op::Load: return liveFlag;
    case Op::Access: {
      const bool has64BitAddress =
          step.getSpace() == ir::MemorySpace::Global || step.getSpace() == ir::MemorySpace::Generic;
      if (sourceIndex == 0)
        return kLive | kInAddress | kAsNumber | (has64BitAddress ? kAddressBase : 0);
      return sourceIndex == 1 && has64BitAddress ? kLive | kInAddressHigh | kAddressBaseHigh
                                                 : kLive;
    }
    default: return numericFlags;
  }
}

/// Propagates the usages backward from the end of a basic block to its start.
class UsagePropagator {
 public:
  UsagePropagator(Program& program, Usages& usages) : program_(program), usages_(usages) {}

  void visitBlock(ProgramBlock& block) {
    recordUse(block.condition.slot, kLive, {});
    recordUse(block.value, kLive, {});
    for (Step& step : llvm::reverse(block.steps)) visitStep(step);
  }

 private:
  void visitStep(Step& step) {
    step.usage = step.result == kNone ? uint16_t{kLive} : usages_[step.result];
    if (step.op == Op::Compare) {
      step.indexSourceMask = 0;
      for (size_t i = 0; i < 2; ++i)
        if (step.source[i] < usages_.size() && (usages_[step.source[i]] & kInAddress) != 0)
          step.indexSourceMask |= static_cast<uint8_t>(1U << i);
    }
    if (step.result != kNone && step.result != program_.stackSlot) recordDefinition(step);
    for (size_t i = 0; i < step.sourceCount; ++i)
      recordUse(step.source[i], computeSourceUsage(step, i, step.usage), step.guard);
    if (step.op == Op::Load && step.mayAccessStack()) recordUse(program_.stackSlot, step.usage, {});
    recordUse(step.guard.slot, step.usage & kLive, {});
  }

  /// A guarded write kills earlier definitions only for reads under the same guard.
  void recordDefinition(const Step& step) {
    if (!step.guard || program_.isTemporary(step.result) || (usages_[step.result] & kLive) == 0 ||
        llvm::is_contained(guardedUses_, std::pair(step.result, step.guard)))
      usages_[step.result] = 0;
    std::erase_if(guardedUses_, [&](const auto& entry) {
      return entry.first == step.result || entry.second.slot == step.result;
    });
  }

  void recordUse(Slot slot, unsigned usage, Guard guard) {
    if (slot == kNone || usage == 0) return;
    if (slot >= program_.getFirstInputSlot()) {
      program_.inputUsage[slot - program_.getFirstInputSlot()] |= static_cast<uint16_t>(usage);
      return;
    }
    if (guard && (usages_[slot] & kLive) == 0 && (usage & kLive) != 0)
      guardedUses_.emplace_back(slot, guard);
    else if ((usage & kLive) != 0)
      std::erase_if(guardedUses_, [&](const auto& entry) {
        return entry.first == slot && entry.second != guard;
      });
    usages_[slot] |= static_cast<uint16_t>(usage);
  }

  Program& program_;
  Usages& usages_;
  /// The live slots that are read only under the paired guard.
  std::vector<std::pair<Slot, Guard>> guardedUses_;
};

/// Marks the integer comparisons of words that derive from floats. The analysis is local to
/// `block`.
void markFloatBits(ProgramBlock& block, const Usages& entryUsages) {
  llvm::BitVector floatSlots(static_cast<unsigned>(entryUsages.size()));
  for (Slot slot = 0; slot < entryUsages.size(); ++slot)
    floatSlots[slot] = (entryUsages[slot] & kAsFloat) != 0;
  for (Step& step : block.steps) {
    step.comparesFloatBits = llvm::any_of(
        step.getSources(), [&](Slot slot) { return slot < floatSlots.size() && floatSlots[slot]; });
    if (step.result == kNone) continue;
    floatSlots[step.result] =
        ir::isFloatOp(step.op)
            ? ir::isFloat(step.mode.to)
            : (step.usage & kAsFloat) != 0 || (ir::isIntegerOp(step.op) && step.comparesFloatBits);
  }
}

}  // namespace

void sliceProgram(Program& program) {
  const Slot slotCount = program.getFirstInputSlot();
  program.inputUsage.assign(program.inputs.size(), 0);
  std::vector<Usages> entryUsages(program.blocks.size(), Usages(slotCount));
  ir::solveDataflow(program.graph.predecessors, /*backward=*/true, [&](uint32_t block) {
    Usages usages(slotCount);
    for (const uint32_t successor : program.graph.successors[block])
      std::ranges::transform(usages, entryUsages[successor], usages.begin(),
                             std::bit_or<uint16_t>());
    UsagePropagator(program, usages).visitBlock(program.blocks[block]);
    std::ranges::transform(usages, entryUsages[block], usages.begin(), std::bit_or<uint16_t>());
    return std::exchange(entryUsages[block], usages) != usages;
  });

  for (auto [block, usages] : llvm::zip(program.blocks, entryUsages)) {
    markFloatBits(block, usages);
    std::erase_if(block.steps, [](const Step& step) { return (step.usage & kLive) == 0; });
    block.steps.shrink_to_fit();
    block.liveIn.resize(slotCount);
    block.writtenSlots.resize(slotCount);
    for (Slot slot = 0; slot < slotCount; ++slot) block.liveIn[slot] = (usages[slot] & kLive) != 0;
    for (const Step& step : block.steps)
      if (step.result != kNone) block.writtenSlots.set(step.result);
  }
}

}  // namespace warplint::flow
