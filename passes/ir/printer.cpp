#include "passes/ir/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace warplint::ir {
namespace {

/// Returns the name of `value`. `names` has one entry for each enumerator up to `lastEnumerator`.
template <auto lastEnumerator, class Value, class... Names>
std::string_view selectName(Value value, Names... names) {
  static_assert(sizeof...(names) == static_cast<size_t>(lastEnumerator) + 1);
  return std::array<std::string_view, sizeof...(names)>{names...}.at(static_cast<size_t>(value));
}

std::string_view getOpName(Op op) {
  return selectName<Op::Opaque>(
      op, "Move", "Add", "Sub", "Mul", "MulHighUnsigned", "MulHighSigned", "Carry", "NoBorrow",
      "Logic", "ShiftRight", "ShiftRightSigned", "Compare", "Select", "PowerOfTwo", "Permute",
      "PopCount", "HighestBit", "ReverseBits", "FloatAdd", "FloatMul", "FloatFma", "FloatMinimum",
      "FloatMaximum", "FloatCompare", "Convert", "RoundToIntegral", "Reciprocal", "Approximate",
      "DivisionCheck", "Shuffle", "Broadcast", "Ballot", "Match", "Reduce", "SpecialRegister",
      "Constant", "Load", "Store", "Access", "Opaque");
}

std::string_view getTypeName(Type type) {
  return selectName<Type::F64>(type, "u8", "s8", "u16", "s16", "u32", "s32", "u64", "s64", "f16",
                               "bf16", "f32", "f64");
}

std::string_view getReductionName(Reduction reduction) {
  return selectName<Reduction::Xor>(reduction, "sum", "min", "max", "and", "or", "xor");
}

std::string_view getScopeName(Scope scope) {
  return selectName<Scope::System>(scope, "warp", "block", "cluster", "gpu", "system");
}

/// Returns `mode.detail` as `op` interprets it, or an empty string if `op` does not use it.
std::string formatDetail(Op op, Mode mode) {
  switch (op) {
    case Op::Logic: return llvm::formatv("{0:x2}", unsigned{mode.detail});
    case Op::Compare:
    case Op::FloatCompare:
      return std::string(selectName<kLess | kEqual | kGreater | kUnordered>(
          mode.detail, "false", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ",
          "leu", "gtu", "neu", "geu", "true"));
    case Op::FloatMinimum:
    case Op::FloatMaximum: return mode.detail != 0 ? "nan" : "";
    case Op::Approximate:
      return std::string(selectName<MathFunction::Rsqrt64High>(mode.detail, "sqrt", "rsqrt", "exp2",
                                                               "log2", "sin", "cos", "tanh",
                                                               "rcp64h", "rsqrt64h"));
    case Op::Reduce: return std::string(getReductionName(static_cast<Reduction>(mode.detail)));
    case Op::SpecialRegister:
      return std::string(selectName<SpecialRegister::Unpredictable>(
          mode.detail, "thread-x", "thread-y", "thread-z", "block-x", "block-y", "block-z", "lane",
          "live-lanes", "rank-in-cluster", "shared-window-high", "unpredictable"));
    case Op::Constant: return "bank" + std::to_string(mode.detail);
    case Op::Load:
    case Op::Store:
    case Op::Access: return std::string(getName(static_cast<MemorySpace>(mode.detail)));
    default: return "";
  }
}

/// Prints the typed fields and the operations of one instruction, omitting fields that have their
/// default value.
class InstructionPrinter {
 public:
  InstructionPrinter(const Kernel& kernel, const Instruction& instruction, llvm::raw_ostream& out)
      : kernel_(kernel), instruction_(instruction), out_(out) {}

  void printFields() {
    printProperties();
    if (instruction_.access) printAccess(*instruction_.access);
    if (instruction_.barrier) printBarrier(*instruction_.barrier);
    if (instruction_.fence) printFence(*instruction_.fence);
    if (instruction_.control.flow != Flow::Next) printControl(instruction_.control);
    if (kernel_.level == CodeLevel::Sass) printSchedule(instruction_.schedule);
    for (const Operation& operation : instruction_.operations) printOperation(operation);
  }

 private:
  void printFlag(bool isSet, std::string_view name) {
    if (isSet) out_ << ' ' << name;
  }
  void printNonzero(std::string_view name, uint32_t value) {
    if (value != 0) out_ << ' ' << name << '=' << value;
  }
  void printOperands(std::string_view name, llvm::ArrayRef<Operand> operands) {
    if (!operands.empty()) out_ << ' ' << name << '=' << llvm::join(formatOperands(operands), ",");
  }
  [[nodiscard]] std::vector<std::string> formatOperands(std::span<const Operand> operands) const {
    std::vector<std::string> names;
    for (const Operand operand : operands) names.push_back(formatOperand(kernel_, operand));
    return names;
  }

  void printProperties() {
    out_ << "    category: " << getName(instruction_.category)
         << " pipe=" << getName(instruction_.pipe);
    printFlag(!instruction_.modeled, "unmodeled");
    if (instruction_.isGuarded())
      out_ << " guard=" << (instruction_.guardNegated ? "!" : "")
           << formatOperand(kernel_, instruction_.guard);
    printOperands("reads", instruction_.reads);
    printOperands("writes", instruction_.writes);
    if (instruction_.expansionFactor != 1)
      out_ << " expansion=" << unsigned{instruction_.expansionFactor};
    printNonzero("flops", instruction_.flopCount);
    printNonzero("multiply-adds", instruction_.multiplyAddCount);
    printNonzero("input-bits", instruction_.mmaInputBits);
    if (instruction_.productPart)
      out_ << " product="
           << selectName<ProductPart::Wide>(*instruction_.productPart, "low", "high", "wide");
    printFlag(instruction_.isShiftAdd, "shift-add");
    printFlag(instruction_.startsIntegerDivision, "starts-division");
    printFlag(instruction_.commitsAsyncCopies, "commits-copies");
    printFlag(instruction_.sleeps, "sleeps");
    out_ << '\n';
    if (instruction_.frames.empty()) return;
    out_ << "    source: ";
    llvm::ListSeparator separator(" inlined at ");
    for (const SourceLine frame : instruction_.frames)
      out_ << separator << kernel_.files[frame.file] << ':' << frame.line;
    out_ << '\n';
  }

  void printAccess(const MemoryAccess& access) {
    // `getName(AccessKind)` merges the kinds that reports do not distinguish.
    out_ << "    access: "
         << selectName<AccessKind::Prefetch>(
                access.kind, "load", "store", "atomic", "compare-and-swap", "compare-and-store",
                "increment", "reduction", "matrix-load", "matrix-store", "copy", "copy-bypass-l1",
                "bulk-copy", "mma-operands", "mbarrier", "prefetch")
         << " space=" << getName(access.space);
    printNonzero("bytes", access.bytes);
    printNonzero("units", access.unitCount);
    printFlag(access.spill, "spill");
    printFlag(access.coherent, "coherent");
    printFlag(access.floatingPoint, "floating-point");
    out_ << '\n';
  }

  void printBarrier(const Barrier& barrier) {
    out_ << "    barrier: "
         << selectName<BarrierKind::Reduce>(barrier.kind, "sync", "arrive", "wait", "reduce")
         << " scope=" << getScopeName(barrier.scope);
    if (barrier.scope == Scope::Warp) printOperands("mask", barrier.memberMask);
    if (barrier.scope == Scope::Block) printOperands("id", barrier.id);
    if (barrier.threadCount) printOperands("threads", *barrier.threadCount);
    if (barrier.kind == BarrierKind::Reduce) {
      out_ << " reduction=" << getReductionName(barrier.reduction);
      printOperands("predicate", barrier.predicate);
    }
    out_ << '\n';
  }

  void printFence(const Fence& fence) {
    out_ << "    fence: "
         << selectName<FenceKind::TensorMapProxy>(fence.kind, "memory", "mbarrier-init",
                                                  "async-proxy", "alias-proxy", "tensor-map-proxy")
         << " order="
         << selectName<MemoryOrder::SequentiallyConsistent>(fence.order, "acquire", "release",
                                                            "acq-rel", "seq-cst");
    if (fence.scope) out_ << " scope=" << getScopeName(*fence.scope);
    if (fence.space) out_ << " space=" << getName(*fence.space);
    out_ << '\n';
  }

  void printControl(const Control& control) {
    out_ << "    flow: " << getName(control.flow);
    if (usesConvergenceBarrier(control.flow)) out_ << " barrier=" << unsigned{control.barrier};
    if (control.condition != kTrue) printOperands("condition", control.condition);
    if (usesControlValue(control.flow)) printOperands("value", control.value);
    for (const auto [index, target] : llvm::enumerate(control.targets))
      out_ << (index == 0 ? " targets=" : ",") << formatLabel(kernel_, target);
    if (!control.callee.empty()) out_ << " callee=" << control.callee;
    printFlag(control.warpUniform, "warp-uniform");
    printFlag(control.exclusive, "exclusive");
    printFlag(control.collective, "collective");
    out_ << '\n';
  }

  void printSchedule(const Schedule& schedule) {
    out_ << "    schedule: stall=" << unsigned{schedule.stallCycles};
    printFlag(schedule.yield, "yield");
    if (schedule.writeScoreboard) out_ << " write=SB" << unsigned{*schedule.writeScoreboard};
    if (schedule.readScoreboard) out_ << " read=SB" << unsigned{*schedule.readScoreboard};
    for (unsigned scoreboard = 0; scoreboard < kScoreboardCount; ++scoreboard)
      if ((schedule.waitMask >> scoreboard & 1) != 0) out_ << " wait=SB" << scoreboard;
    if (schedule.countedScoreboard)
      out_ << " wait=SB" << unsigned{*schedule.countedScoreboard}
           << "<=" << unsigned{schedule.maxPendingCount};
    out_ << '\n';
  }

  void printOperation(const Operation& operation) {
    out_ << "      ";
    if (hasResult(operation.op)) out_ << formatOperand(kernel_, operation.result) << " = ";
    out_ << formatOperation(operation.op, operation.mode, formatOperands(operation.getSources()),
                            operation.displacement)
         << '\n';
  }

  const Kernel& kernel_;
  const Instruction& instruction_;
  llvm::raw_ostream& out_;
};

}  // namespace

std::string formatLabel(const Kernel& kernel, uint32_t instructionIndex) {
  const uint32_t offset = kernel.instructions[instructionIndex].offset;
  return kernel.level == CodeLevel::Ptx ? std::to_string(offset)
                                        : llvm::formatv("{0:x4}", offset).str();
}

std::string formatInstruction(const Kernel& kernel, uint32_t instructionIndex) {
  return formatLabel(kernel, instructionIndex) + ": " + kernel.instructions[instructionIndex].text;
}

std::string formatOperand(const Kernel& kernel, Operand operand) {
  constexpr int32_t kMaxDecimal = 9999;
  if (operand.isRegister()) return kernel.getRegisterName(operand);
  if (!operand.isImmediate()) return getName(operand);
  const auto value = static_cast<int32_t>(operand.index);
  return value >= -kMaxDecimal && value <= kMaxDecimal
             ? std::to_string(value)
             : llvm::formatv("{0:x}", operand.index).str();
}

std::string formatOperation(Op op, Mode mode, llvm::ArrayRef<std::string> sources,
                            int32_t displacement) {
  std::string text(getOpName(op));
  const auto addModifier = [&](bool isPresent, std::string_view name) {
    if (isPresent) text.append(".").append(name);
  };
  const std::string detail = formatDetail(op, mode);
  addModifier(!detail.empty(), detail);
  addModifier(op == Op::Convert, getTypeName(mode.to));
  addModifier(isFloatOp(op) || op == Op::Compare || mode.from != Type::U32, getTypeName(mode.from));
  addModifier(mode.rounding != Rounding::Nearest,
              selectName<Rounding::Zero>(mode.rounding, "nearest", "down", "up", "zero"));
  addModifier(mode.flushDenormals, "ftz");
  addModifier(mode.saturate, "sat");
  addModifier(mode.high, "high");
  if (!sources.empty()) text += " " + llvm::join(sources, ", ");
  if (displacement != 0) text += " displacement=" + std::to_string(displacement);
  return text;
}

std::string_view getName(Flow flow) {
  return selectName<Flow::Yield>(flow, "next", "branch", "switch", "exit", "trap", "call",
                                 "external-call", "return", "join-barrier", "leave-barrier",
                                 "reconverge", "warp-sync", "block-sync", "yield");
}

void printKernel(const Kernel& kernel, llvm::raw_ostream& out) {
  for (const auto [index, parameter] : llvm::enumerate(kernel.parameters))
    out << llvm::formatv(
        "parameter {0}: bank0[{1}] bytes={2}{3}\n", index,
        formatOperand(kernel, makeImmediate(kernel.parameterBase + parameter.offset)),
        parameter.size, parameter.name.empty() ? "" : " name=" + parameter.name);
  for (const auto [index, instruction] : llvm::enumerate(kernel.instructions)) {
    for (const Subroutine& subroutine : kernel.subroutines)
      if (subroutine.offset == instruction.offset) out << "function " << subroutine.name << '\n';
    out << "  " << formatInstruction(kernel, static_cast<uint32_t>(index)) << '\n';
    InstructionPrinter(kernel, instruction, out).printFields();
  }
}

}  // namespace warplint::ir
