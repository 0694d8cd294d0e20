#include "passes/ir/builder.h"

#include <algorithm>
#include <optional>

#include "passes/ir/arithmetic.h"

namespace warplint::ir {
namespace {

/// Simplifies an `Op::Logic` whose constant sources reduce it to a constant or to a copy of one
/// source.
std::optional<Operand> simplifyLogic(const Operation& operation) {
  constexpr std::array<uint32_t, 3> kColumns{kLutA * 0x01010101U, kLutB * 0x01010101U,
                                             kLutC * 0x01010101U};
  std::array<uint32_t, 3> columns = kColumns;
  for (size_t i = 0; i < columns.size(); ++i)
    if (operation.source[i] == kZero || operation.source[i] == kTrue)
      columns[i] = operation.source[i].index;
  const uint32_t truthTable =
      applyTruthTable(operation.mode.detail, columns[0], columns[1], columns[2]);
  if (truthTable == 0 || truthTable == ~0U) return makeImmediate(truthTable);
  for (size_t i = 0; i < columns.size(); ++i)
    if (truthTable == kColumns[i]) return operation.source[i];
  return std::nullopt;
}

/// Returns the immediate or the source that `operation` reduces to, if there is one.
std::optional<Operand> simplifyOperation(const Operation& operation) {
  if (!isIntegerOp(operation.op)) return std::nullopt;
  const Operand a = operation.source[0];
  const Operand b = operation.source[1];
  const Operand c = operation.source[2];
  if (std::ranges::all_of(operation.getSources(), &Operand::isImmediate))
    return makeImmediate(
        evaluateIntegerOp(operation.op, operation.mode, a.index, b.index, c.index));
  const bool hasZeroSource = a == kZero || b == kZero;
  switch (operation.op) {
    case Op::Add:
      if (hasZeroSource) return a == kZero ? b : a;
      break;
    case Op::Sub:
    case Op::ShiftRight:
    case Op::ShiftRightSigned:
      if (b == kZero) return a;
      break;
    case Op::Mul:
      if (a == makeImmediate(1)) return b;
      if (b == makeImmediate(1)) return a;
      [[fallthrough]];
    case Op::Carry:
    case Op::MulHighSigned:
      if (hasZeroSource) return kZero;
      break;
    case Op::MulHighUnsigned:
      if (hasZeroSource || b == makeImmediate(1)) return kZero;
      break;
    case Op::Select:
      if (a.isImmediate()) return a == kZero ? c : b;
      break;
    case Op::Logic: return simplifyLogic(operation);
    default: break;
  }
  return std::nullopt;
}

bool readsOperand(const Operation& operation, Operand operand) {
  return std::ranges::find(operation.getSources(), operand) != operation.getSources().end();
}

}  // namespace

Operand Builder::emitOp(Op op, std::span<const Operand> sources, Mode mode, int32_t displacement) {
  Operation operation{.op = op,
                      .mode = mode,
                      .sourceCount = static_cast<uint8_t>(sources.size()),
                      .displacement = displacement};
  std::ranges::copy(sources, operation.source.begin());
  if (const auto simplified = simplifyOperation(operation)) return *simplified;
  if (hasResult(op)) operation.result = {RegisterFile::Temporary, temporaryCount_++};
  operations_.push_back(operation);
  return operation.result;
}

Operand Builder::emitLogic(int truthTable, Operand a, Operand b, Operand c) {
  return emitOp(Op::Logic, {a, b, c}, {.detail = static_cast<uint8_t>(truthTable)});
}

Operand Builder::emitCompare(int outcomes, Operand a, Operand b, Type type, bool highWords) {
  return emitOp(Op::Compare, {a, b},
                {.detail = static_cast<uint8_t>(outcomes), .from = type, .high = highWords});
}

Operand Builder::emitCompare(int outcomes, WordPair a, WordPair b, bool signedOperands) {
  const Type type = signedOperands ? Type::S32 : Type::U32;
  const Operand low = emitCompare(outcomes, a.low, b.low);
  const Operand high = emitCompare(outcomes, a.high, b.high, type, true);
  return emitSelect(emitCompare(kEqual, a.high, b.high, type, true), low, high);
}

Operand Builder::emitFunnelShiftLeft(WordPair value, Operand shiftAmount) {
  const Operand scale = emitOp(Op::PowerOfTwo, {shiftAmount});
  const Operand resultBelow32 =
      emitAdd(emitMul(value.high, scale), emitOp(Op::MulHighUnsigned, {value.low, scale}));
  return emitAdd(resultBelow32, emitShiftLeft(value.low, emitSub(shiftAmount, makeImmediate(32))));
}

Operand Builder::emitFunnelShiftRight(WordPair value, Operand shiftAmount, bool signedOperands) {
  const Operand resultBelow32 =
      emitAdd(emitShiftRight(value.low, shiftAmount),
              emitShiftLeft(value.high, emitSub(makeImmediate(32), shiftAmount)));
  return emitSelect(
      emitCompare(kLess, shiftAmount, makeImmediate(32)), resultBelow32,
      emitShiftRight(value.high, emitSub(shiftAmount, makeImmediate(32)), signedOperands));
}

Operand Builder::emitExtend(Operand a, Operand bitCount, bool signedOperands) {
  const Operand low = emitAnd(a, emitSub(emitOp(Op::PowerOfTwo, {bitCount}), makeImmediate(1)));
  if (!signedOperands) return low;
  const Operand signBit = emitOp(Op::PowerOfTwo, {emitSub(bitCount, makeImmediate(1))});
  return emitSub(emitLogic(kLutA ^ kLutB, low, signBit), signBit);
}

WordPair Builder::emitAdd(WordPair a, WordPair b) {
  return {emitAdd(a.low, b.low),
          emitSub(emitAdd(a.high, b.high), emitOp(Op::Carry, {a.low, b.low}))};
}

void Builder::writeRegister(Operand reg, Operand value) {
  if (reg.isRegister() && !hasWritten(reg)) writes_.emplace_back(reg, value);
}

bool Builder::hasWritten(Operand reg) const {
  return std::ranges::any_of(writes_,
                             [reg](const auto& pendingWrite) { return pendingWrite.first == reg; });
}

/// Makes the operation that computes the temporary `value` write directly to `reg`. Returns false
/// if a later operation, or a write after `writeIndex`, reads either of them.
bool Builder::tryCoalesceMove(Operand value, Operand reg, size_t writeIndex) {
  const auto producer = std::ranges::find(operations_, value, &Operation::result);
  if (value.file != RegisterFile::Temporary || producer == operations_.end()) return false;
  if (std::any_of(producer + 1, operations_.end(), [&](const Operation& laterOperation) {
        return readsOperand(laterOperation, value) || readsOperand(laterOperation, reg);
      }))
    return false;
  for (size_t otherIndex = writeIndex + 1; otherIndex < writes_.size(); ++otherIndex)
    if (writes_[otherIndex].second == value || writes_[otherIndex].second == reg) return false;
  producer->result = reg;
  return true;
}

std::vector<Operation> Builder::finishOperations(std::span<const Operand> liveOut) {
  // The writes are a parallel copy: the source register of one may be the destination of another,
  // so source registers are first copied to temporaries.
  for (auto& [reg, value] : writes_)
    if (writes_.size() > 1 && value.isRegister()) value = emitOp(Op::Move, {value});

  std::vector<bool> used(temporaryCount_);
  const auto markUsed = [&](Operand operand) {
    if (operand.file == RegisterFile::Temporary) used[operand.index] = true;
  };
  std::ranges::for_each(liveOut, markUsed);
  for (const auto& pendingWrite : writes_) markUsed(pendingWrite.second);
  for (size_t i = operations_.size(); i-- > 0;) {
    if (hasResult(operations_[i].op) && !used[operations_[i].result.index])
      operations_.erase(operations_.begin() + static_cast<ptrdiff_t>(i));
    else
      std::ranges::for_each(operations_[i].getSources(), markUsed);
  }

  for (size_t i = 0; i < writes_.size(); ++i) {
    const auto [reg, value] = writes_[i];
    if (!tryCoalesceMove(value, reg, i))
      operations_.push_back({.op = Op::Move, .sourceCount = 1, .result = reg, .source = {value}});
  }
  return std::move(operations_);
}

}  // namespace warplint::ir
