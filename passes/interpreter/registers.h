// The abstract values of a warp's slots, including the tracked words of each thread's stack.
#pragma once

#include <vector>

#include "passes/interpreter/environment.h"

namespace warplint::interpreter {

class RegisterState {
 public:
  RegisterState(const flow::Program& program, Environment& environment);

  /// Marks the slots that are read before being written as uninitialized, discarding the values
  /// from the previous run.
  void resetSlots();

  Value& operator[](flow::Slot slot) { return *slots_[slot]; }
  /// Returns the buffer in which a result is computed before `commitScratch` moves it into a slot.
  Value& getScratch() { return *scratch_; }
  void commitScratch(flow::Slot slot) { std::swap(slots_[slot], scratch_); }

  /// Returns the slots in `slotSet`, with `Program::stackSlot` replaced by the slots of the tracked
  /// stack words.
  [[nodiscard]] std::vector<flow::Slot> expandSlots(const llvm::BitVector& slotSet) const;
  [[nodiscard]] bool isStackTracked() const { return slots_.size() > firstStackWord_; }
  /// Returns the slot of the stack word at the local-memory `address`, if that word is tracked.
  [[nodiscard]] std::optional<flow::Slot> findStackSlot(uint32_t address) const;

  /// Makes `slot` unknown in `lanes`, keeping its current bits as the synthetic value.
  void invalidateSlot(flow::Slot slot, memory::LaneMask lanes, ir::Uncertainty cause, bool uniform);
  void invalidateStack(memory::LaneMask lanes, ir::Uncertainty cause);
  void addStackAssumption(memory::LaneMask lanes, ir::Uncertainty assumption);

 private:
  Environment& environment_;
  flow::Slot stackSlot_;
  flow::Slot firstStackWord_;
  std::vector<Value> values_;
  std::vector<Value*> slots_;
  Value* scratch_;
  std::vector<flow::Slot> readBeforeWritten_;
};

}  // namespace warplint::interpreter
