#include "passes/ptx/instruction_lifter.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>

#include "passes/arch/architecture.h"

namespace warplint::ptx {

using ir::makeImmediate;
using ir::Op;
using ir::Operand;
using ir::SpecialRegister;
using ir::Type;
using ir::WordPair;

namespace {

using Kind = Argument::Kind;
using llvm::StringRef;

void addUniqueRegister(std::vector<Operand>& registers, Operand reg) {
  if (reg.isRegister() && !llvm::is_contained(registers, reg)) registers.push_back(reg);
}

WordPair makeImmediatePair(uint64_t bits) {
  return {makeImmediate(static_cast<uint32_t>(bits)),
          makeImmediate(static_cast<uint32_t>(bits >> 32))};
}

WordPair makeLiteral(const Argument& argument, ValueType type) {
  const auto bits = static_cast<uint64_t>(argument.value);
  if (type.name == "pred") return {bits != 0 ? ir::kTrue : ir::kZero};
  if (argument.kind == Kind::Double && type.name == "f32")
    return makeImmediatePair(
        std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(bits))));
  if (argument.kind == Kind::Float && type.name == "f64")
    return makeImmediatePair(
        std::bit_cast<uint64_t>(double{std::bit_cast<float>(static_cast<uint32_t>(bits))}));
  return makeImmediatePair(bits);
}

}  // namespace

std::optional<Type> ValueType::toIrType() const {
  constexpr std::array<StringRef, 12> kTypeNames{"u8",  "s8",  "u16", "s16",  "u32", "s32",
                                                 "u64", "s64", "f16", "bf16", "f32", "f64"};
  const auto* found = llvm::find(kTypeNames, name);
  return found == kTypeNames.end() ? std::nullopt
                                   : std::optional(static_cast<Type>(found - kTypeNames.begin()));
}

InstructionLifter::InstructionLifter(const Statement& statement, KernelLayout& layout,
                                     ir::Instruction& instruction)
    : statement(statement), layout(layout), instruction(instruction) {
  for (const StringRef modifier : statement.modifiers)
    if (const unsigned bits = modifier == "pred" ? 1 : getTypeBits(modifier))
      types_.push_back({modifier, bits});
  if (types_.empty()) types_.emplace_back();
}

int InstructionLifter::findModifier(std::initializer_list<StringRef> choices) const {
  for (const StringRef modifier : statement.modifiers)
    if (const auto* found = llvm::find(choices, modifier.split("::").first); found != choices.end())
      return static_cast<int>(found - choices.begin());
  return -1;
}

const Argument& InstructionLifter::getArgument(size_t index) const {
  static const Argument kZeroArgument{.kind = Kind::Integer};
  return index < statement.arguments.size() ? statement.arguments[index] : kZeroArgument;
}

llvm::ArrayRef<Argument> InstructionLifter::getElements(size_t index) const {
  return getArgument(index).kind == Kind::List ? llvm::ArrayRef(getArgument(index).parts)
                                               : llvm::ArrayRef(getArgument(index));
}

Operand InstructionLifter::readRegister(uint32_t variable, unsigned wordIndex) {
  const Operand reg = layout.getRegister(variable, wordIndex);
  addUniqueRegister(instruction.reads, reg);
  return reg;
}

Operand InstructionLifter::readSpecialRegister(StringRef name) {
  ir::Builder& b = builder;
  const arch::DriverConstants& constants = layout.kernel.architecture->constants;
  const auto [baseName, suffix] = name.split('.');
  const auto axis = static_cast<uint8_t>(suffix == "y" ? 1 : suffix == "z" ? 2 : 0);
  const auto readAxisRegister = [&](SpecialRegister xAxisRegister) {
    return b.emitSpecialRegister(
        static_cast<SpecialRegister>(static_cast<uint8_t>(xAxisRegister) + axis));
  };
  const auto emitClusterIndex = [&](Operand blockIndex) {
    const Operand floatBlockIndex = b.emitOp(Op::Convert, {blockIndex}, {.to = Type::F32});
    const Operand scaled =
        b.emitOp(Op::FloatMul,
                 {floatBlockIndex, readDriverConstant(constants.clusterReciprocal + 4U * axis)},
                 {.from = Type::F32, .to = Type::F32});
    return b.emitOp(Op::Convert, {scaled}, {.from = Type::F32, .rounding = ir::Rounding::Zero});
  };
  for (const auto& [registerName, offset] :
       {std::pair("%ntid", constants.blockSize), std::pair("%nctaid", constants.gridSize),
        std::pair("%cluster_nctaid", constants.clusterSize),
        std::pair("%nclusterid", constants.clustersInGrid),
        std::pair("%cluster_nctarank", constants.blocksInCluster),
        std::pair("%dynamic_smem_size", constants.dynamicShared)})
    if (baseName == registerName) return readDriverConstant(offset + 4U * axis);
  if (baseName == "%tid") return readAxisRegister(SpecialRegister::ThreadX);
  if (baseName == "%ctaid") return readAxisRegister(SpecialRegister::BlockX);
  if (baseName == "%laneid") return b.emitSpecialRegister(SpecialRegister::Lane);
  if (baseName == "WARP_SZ") return makeImmediate(32);
  if (baseName == "%cluster_ctarank") return b.emitSpecialRegister(SpecialRegister::RankInCluster);
  if (baseName == "%clusterid") return emitClusterIndex(readAxisRegister(SpecialRegister::BlockX));
  if (baseName == "%cluster_ctaid") {
    const Operand blockIndex = readAxisRegister(SpecialRegister::BlockX);
    const Operand clusterExtent = readDriverConstant(constants.clusterSize + 4U * axis);
    return b.emitSub(blockIndex, b.emitMul(emitClusterIndex(blockIndex), clusterExtent));
  }
  if (const auto mask = baseName.starts_with("%lanemask_")
                            ? ir::emitLaneMask(b, baseName.take_back(2))
                            : std::nullopt)
    return *mask;
  return baseName.starts_with("%") ? b.emitSpecialRegister(SpecialRegister::Unpredictable)
                                   : b.emitOp(Op::Opaque, {});
}

WordPair InstructionLifter::emitVariableAddress(const Argument& variable) {
  const uint32_t offset = layout.getOffset(variable.variable);
  switch (layout.module.variables[variable.variable].space) {
    case StateSpace::Global:
      return {ir::emitConstantLoad(builder, kAddressBank, makeImmediate(offset), 4, false),
              ir::emitConstantLoad(builder, kAddressBank, makeImmediate(offset + 4), 4, false)};
    case StateSpace::Local:
      return {
          builder.emitAdd(readDriverConstant(layout.kernel.architecture->constants.stackPointer),
                          makeImmediate(offset - layout.kernel.resources.stackBytes))};
    default: return {makeImmediate(offset)};
  }
}

WordPair InstructionLifter::readArgument(const Argument& argument, ValueType type) {
  WordPair value;
  if (argument.kind == Kind::Variable) {
    const bool isWholeRegister =
        layout.module.variables[argument.variable].space == StateSpace::Register &&
        !argument.name.contains('.');
    value = !layout.isInRegisters(argument.variable) ? emitVariableAddress(argument)
            : isWholeRegister
                ? WordPair{readRegister(argument.variable, 0), readRegister(argument.variable, 1)}
                : WordPair{builder.emitOp(Op::Opaque, {}), builder.emitOp(Op::Opaque, {})};
    value = builder.emitAdd(value, makeImmediatePair(static_cast<uint64_t>(argument.value)));
  } else if (argument.kind == Kind::Name || argument.kind == Kind::List ||
             argument.kind == Kind::Address) {
    value.low = readSpecialRegister(argument.name);
    if (type.isWide()) value.high = readSpecialRegister(argument.name);
  } else {
    value = makeLiteral(argument, type);
  }
  if (argument.inverted) value.low = builder.emitNot(value.low);
  if (type.bits > 1 && type.bits < 32)
    value.low = builder.emitExtend(value.low, makeImmediate(type.bits), type.isSigned());
  return value;
}

void InstructionLifter::writeRegister(Operand reg, Operand value) {
  addUniqueRegister(instruction.writes, reg);
  builder.writeRegister(reg, value);
}

void InstructionLifter::writeArgument(const Argument& argument, WordPair value) {
  if (argument.kind != Kind::Variable || !layout.isInRegisters(argument.variable) ||
      argument.name.contains('.'))
    return;
  writeRegister(layout.getRegister(argument.variable, 0), value.low);
  writeRegister(layout.getRegister(argument.variable, 1), value.high);
}

void InstructionLifter::setResult(ir::ValueAndPredicate valueAndPredicate) {
  const llvm::ArrayRef<Argument> results = getElements(0);
  if (!results.empty()) writeArgument(results.front(), {valueAndPredicate.value});
  if (results.size() > 1) writeArgument(results.back(), {valueAndPredicate.predicate});
}

void InstructionLifter::recordRegisterAccesses(const Argument& argument, bool written) {
  for (const Argument& part : argument.parts)
    recordRegisterAccesses(part, written && argument.kind != Kind::Address);
  if (argument.kind != Kind::Variable ||
      layout.module.variables[argument.variable].space != StateSpace::Register ||
      !layout.isInRegisters(argument.variable))
    return;
  for (unsigned wordIndex = 0; wordIndex < layout.getWordCount(argument.variable); ++wordIndex)
    addUniqueRegister(written ? instruction.writes : instruction.reads,
                      layout.getRegister(argument.variable, wordIndex));
}

void InstructionLifter::finishInstruction() {
  for (const auto [index, operand] : llvm::enumerate(statement.arguments))
    recordRegisterAccesses(operand, index == 0 && hasResult);
  for (const Operand reg : instruction.writes)
    if (!builder.hasWritten(reg)) builder.writeRegister(reg, builder.emitOp(Op::Opaque, {}));
  if (const auto& guard = statement.guard; guard && guard->kind == Kind::Variable) {
    instruction.guard = readRegister(guard->variable, 0);
    instruction.guardNegated = guard->inverted;
  }
  instruction.operations = builder.finishOperations(instruction.getLiveOutOperands());
}

}  // namespace warplint::ptx
