#include "passes/ir/common_semantics.h"

namespace warplint::ir {
namespace {

Operand emitActiveMask(Builder& b) { return b.emitOp(Op::Ballot, {kTrue}); }

}  // namespace

ValueAndPredicate emitShuffle(Builder& b, ShuffleMode mode, Operand value, Operand laneOperand,
                              Operand control) {
  const Operand laneIndexMask = makeImmediate(31);
  const Operand lane = b.emitSpecialRegister(SpecialRegister::Lane);
  laneOperand = b.emitAnd(laneOperand, laneIndexMask);
  const Operand segmentMask = b.emitAnd(b.emitShiftRight(control, makeImmediate(8)), laneIndexMask);
  const auto emitLaneInSegment = [&](Operand index) {
    return b.emitLogic((kLutA & kLutB) | (~kLutA & kLutC), segmentMask, lane, index);
  };
  Operand sourceLane = emitLaneInSegment(laneOperand);
  if (mode == ShuffleMode::Up) sourceLane = b.emitSub(lane, laneOperand);
  if (mode == ShuffleMode::Down) sourceLane = b.emitAdd(lane, laneOperand);
  if (mode == ShuffleMode::Butterfly) sourceLane = b.emitLogic(kLutA ^ kLutB, lane, laneOperand);
  const Operand inRange =
      b.emitCompare(kEqual | (mode == ShuffleMode::Up ? kGreater : kLess), sourceLane,
                    emitLaneInSegment(b.emitAnd(control, laneIndexMask)), Type::S32);
  return {b.emitOp(Op::Shuffle, {value, b.emitSelect(inRange, sourceLane, lane)}), inRange};
}

ValueAndPredicate emitVote(Builder& b, VoteMode mode, Operand predicate) {
  const Operand ballot = b.emitOp(Op::Ballot, {predicate});
  const Operand anyTrue = b.emitIsNonzero(ballot);
  const Operand allTrue = b.emitCompare(kEqual, ballot, emitActiveMask(b));
  return {ballot, mode == VoteMode::Any   ? anyTrue
                  : mode == VoteMode::All ? allTrue
                                          : b.emitLogic(~kLutA | kLutB, anyTrue, allTrue)};
}

ValueAndPredicate emitMatch(Builder& b, WordPair value, bool matchAll) {
  Operand matchMask = b.emitOp(Op::Match, {value.low});
  if (value.high != kZero) matchMask = b.emitAnd(matchMask, b.emitOp(Op::Match, {value.high}));
  const Operand allMatch = b.emitCompare(kEqual, matchMask, emitActiveMask(b));
  return {matchAll ? b.emitAnd(matchMask, allMatch) : matchMask, allMatch};
}

ValueAndPredicate emitElect(Builder& b, Operand isCandidate) {
  const Operand candidateMask = b.emitOp(Op::Ballot, {isCandidate});
  const Operand leader =
      b.emitOp(Op::HighestBit, {b.emitAnd(candidateMask, b.emitSub(kZero, candidateMask))});
  return {leader, b.emitCompare(kEqual, b.emitSpecialRegister(SpecialRegister::Lane), leader)};
}

std::optional<Operand> emitLaneMask(Builder& b, llvm::StringRef relation) {
  const Operand laneBit = b.emitOp(Op::PowerOfTwo, {b.emitSpecialRegister(SpecialRegister::Lane)});
  const Operand lowerLaneMask = b.emitSub(laneBit, makeImmediate(1));
  if (relation.equals_insensitive("eq")) return laneBit;
  if (relation.equals_insensitive("lt")) return lowerLaneMask;
  if (relation.equals_insensitive("le")) return b.emitOr(lowerLaneMask, laneBit);
  if (relation.equals_insensitive("ge")) return b.emitNot(lowerLaneMask);
  if (relation.equals_insensitive("gt")) return b.emitNot(b.emitOr(lowerLaneMask, laneBit));
  return std::nullopt;
}

Operand emitFindLeadingBit(Builder& b, Operand value, bool signedValue, bool countFromMsb) {
  if (signedValue)
    value = b.emitLogic(kLutA ^ kLutB, value, b.emitShiftRight(value, makeImmediate(31), true));
  const Operand bitIndex = b.emitOp(Op::HighestBit, {value});
  return countFromMsb
             ? b.emitSelect(b.emitIsNonzero(value), b.emitSub(makeImmediate(31), bitIndex), kTrue)
             : bitIndex;
}

Operand emitAbs(Builder& b, Operand value) {
  const Operand isNegative = b.emitCompare(kLess, value, kZero, Type::S32);
  return b.emitSelect(isNegative, b.emitSub(kZero, value), value);
}

Operand emitConstantLoad(Builder& b, uint8_t bank, Operand offset, unsigned byteCount,
                         bool signedValue) {
  if (byteCount >= 4) return b.emitOp(Op::Constant, {offset}, {.detail = bank});
  const Operand value = b.emitOp(Op::Constant, {offset},
                                 {.detail = bank, .from = byteCount == 1 ? Type::U8 : Type::U16});
  return b.emitExtend(value, makeImmediate(8 * byteCount), signedValue);
}

void setBarrier(Instruction& instruction, const Barrier& barrier) {
  instruction.barrier = barrier;
  if (barrier.scope != Scope::Warp && barrier.kind != BarrierKind::Arrive)
    instruction.control.flow = Flow::BlockSync;
}

}  // namespace warplint::ir
