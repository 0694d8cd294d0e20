// The semantics of the instructions that SASS and PTX have in common, expressed as IR operations.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>

#include "passes/ir/builder.h"
#include "passes/ir/instruction.h"

namespace warplint::ir {

/// The two results of an instruction that writes a register and a predicate.
struct ValueAndPredicate {
  Operand value;
  Operand predicate;
};

enum class ShuffleMode : uint8_t { Index, Up, Down, Butterfly };

/// Emits a warp shuffle of `value`. `laneOperand` is the source lane, the lane delta or the XOR
/// mask, depending on `mode`. `control` holds the clamp lane in bits 0-4 and the segment mask in
/// bits 8-12. A lane whose source lane is out of range keeps its own value, and its predicate is
/// false.
ValueAndPredicate emitShuffle(Builder& b, ShuffleMode mode, Operand value, Operand laneOperand,
                              Operand control);

enum class VoteMode : uint8_t { Any, All, Uniform };

/// Emits a warp vote on `predicate`. Returns the ballot mask and the result of the vote.
ValueAndPredicate emitVote(Builder& b, VoteMode mode, Operand predicate);

/// Returns the mask of the lanes whose `value` equals this lane's, and whether those are all the
/// active lanes. With `matchAll`, the mask is zero unless they are.
ValueAndPredicate emitMatch(Builder& b, WordPair value, bool matchAll);

/// Elects the lowest lane for which `isCandidate` is true. Returns its lane index, and a predicate
/// that is true in that lane.
ValueAndPredicate emitElect(Builder& b, Operand isCandidate);

/// Returns the mask of the lanes whose index is "lt", "le", "eq", "ge" or "gt" this lane's index.
/// `relation` is case-insensitive; any other string gives `std::nullopt`.
std::optional<Operand> emitLaneMask(Builder& b, llvm::StringRef relation);

/// Returns the position of the most significant bit of `value` that differs from the sign (zero for
/// an unsigned value), or -1 if there is none. With `countFromMsb`, bit 31 has position 0.
Operand emitFindLeadingBit(Builder& b, Operand value, bool signedValue, bool countFromMsb);

Operand emitAbs(Builder& b, Operand value);

/// Loads one word at `offset` in the constant bank `bank`. If `byteCount` is 1 or 2, loads that
/// many bytes and extends them to 32 bits.
Operand emitConstantLoad(Builder& b, uint8_t bank, Operand offset, unsigned byteCount,
                         bool signedValue);

/// Records `barrier` in `instruction`, and sets `Flow::BlockSync` if it waits for other warps.
void setBarrier(Instruction& instruction, const Barrier& barrier);

}  // namespace warplint::ir
