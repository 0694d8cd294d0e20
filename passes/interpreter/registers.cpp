#include "passes/interpreter/registers.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::interpreter {

using flow::Slot;

namespace {

/// The number of stack words that are tracked. Deeper words are treated as unknown input data.
constexpr uint32_t kMaxStackWords = 256;

uint32_t countTrackedStackWords(const flow::Program& program) {
  if (llvm::none_of(program.blocks, [&](const flow::ProgramBlock& block) {
        return block.writtenSlots[program.stackSlot];
      }))
    return 0;
  const ir::Kernel& kernel = *program.kernel;
  return kernel.subroutines.empty() ? std::min(kernel.resources.stackBytes / 4, kMaxStackWords)
                                    : kMaxStackWords;
}

}  // namespace

RegisterState::RegisterState(const flow::Program& program, Environment& environment)
    : environment_(environment),
      stackSlot_(program.stackSlot),
      firstStackWord_(program.getFirstInputSlot() + static_cast<Slot>(program.inputs.size())),
      slots_(firstStackWord_ + countTrackedStackWords(program)) {
  // Most slots are outside the backward slice. They share one dummy value that is never read.
  llvm::BitVector usedSlots = program.blocks.front().liveIn;
  for (const flow::ProgramBlock& block : program.blocks) usedSlots |= block.writtenSlots;
  for (const uint16_t usage : program.inputUsage) usedSlots.push_back((usage & flow::kLive) != 0);
  usedSlots.resize(static_cast<unsigned>(slots_.size()), true);
  values_.resize(usedSlots.count() + 2);
  Value* nextValue = values_.data();
  scratch_ = &values_[values_.size() - 2];
  for (Slot slot = 0; slot < slots_.size(); ++slot)
    slots_[slot] = usedSlots[slot] ? nextValue++ : &values_.back();

  for (Slot i = 0; i < program.inputs.size(); ++i)
    if (usedSlots[program.getFirstInputSlot() + i])
      environment.readInput(program.inputs[i], program.inputUsage[i],
                            (*this)[program.getFirstInputSlot() + i]);
  readBeforeWritten_ = expandSlots(program.blocks.front().liveIn);
}

void RegisterState::resetSlots() {
  if (readBeforeWritten_.empty()) return;
  environment_.makeUnknown({ir::Reason::Uninitialized}, flow::kAsHighWord, /*uniform=*/false,
                           getScratch());
  for (const Slot slot : readBeforeWritten_) (*this)[slot].copyFrom(getScratch());
}

std::vector<Slot> RegisterState::expandSlots(const llvm::BitVector& slotSet) const {
  std::vector<Slot> result;
  for (const Slot slot : slotSet.set_bits())
    if (slot != stackSlot_) result.push_back(slot);
  if (slotSet.size() > stackSlot_ && slotSet[stackSlot_])
    for (Slot slot = firstStackWord_; slot < slots_.size(); ++slot) result.push_back(slot);
  return result;
}

std::optional<Slot> RegisterState::findStackSlot(uint32_t address) const {
  const uint32_t wordIndex = (layout::kStackTop - 1 - address) / 4;
  if (wordIndex >= slots_.size() - firstStackWord_) return std::nullopt;
  return firstStackWord_ + wordIndex;
}

void RegisterState::invalidateSlot(Slot slot, memory::LaneMask lanes, ir::Uncertainty cause,
                                   bool uniform) {
  Value& value = (*this)[slot];
  uniform = uniform && isUniform(value.bits, lanes);
  getScratch().setUnknown(value.bits, environment_.createSymbols(uniform), cause);
  value.blendLanes(getScratch(), lanes);
}

void RegisterState::invalidateStack(memory::LaneMask lanes, ir::Uncertainty cause) {
  for (Slot slot = firstStackWord_; slot < slots_.size(); ++slot)
    invalidateSlot(slot, lanes, cause, false);
}

void RegisterState::addStackAssumption(memory::LaneMask lanes, ir::Uncertainty assumption) {
  for (Slot slot = firstStackWord_; slot < slots_.size(); ++slot)
    (*this)[slot].addAssumption(assumption, lanes);
}

}  // namespace warplint::interpreter
