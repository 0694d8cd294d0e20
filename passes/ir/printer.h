// Prints the IR as text, for `warplint dump`. docs/debugging.md describes the format.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/raw_ostream.h>

#include "passes/ir/kernel.h"

namespace warplint::ir {

/// Returns the label of an instruction: its byte offset in SASS ("0x01a0"), or its index in PTX.
std::string formatLabel(const Kernel& kernel, uint32_t instructionIndex);

/// Returns the label and the text of an instruction, as in "0x01a0: EXIT".
std::string formatInstruction(const Kernel& kernel, uint32_t instructionIndex);

/// Returns the name of a register or a temporary, or the value of an immediate: signed decimal if
/// it is small, and otherwise hexadecimal.
std::string formatOperand(const Kernel& kernel, Operand operand);

/// Formats an operation without its result, as in "Compare.lt.s32 R2, 16". `sources` are the
/// formatted source operands.
std::string formatOperation(Op op, Mode mode, llvm::ArrayRef<std::string> sources,
                            int32_t displacement);

std::string_view getName(Flow flow);

/// These return whether `Control::barrier` and `Control::value` are meaningful for `flow`.
constexpr bool usesConvergenceBarrier(Flow flow) {
  return flow == Flow::JoinBarrier || flow == Flow::LeaveBarrier || flow == Flow::Reconverge;
}
constexpr bool usesControlValue(Flow flow) {
  return flow == Flow::Switch || flow == Flow::WarpSync;
}

/// Prints the parameters of `kernel`, and each instruction with its typed fields and operations.
void printKernel(const Kernel& kernel, llvm::raw_ostream& out);

}  // namespace warplint::ir
