// Lifts PTX branches, calls, barriers and warp-collective instructions.
#include "passes/ptx/instruction_lifter.h"

namespace warplint::ptx {

using ir::Category;
using ir::Flow;

namespace {

using Kind = Argument::Kind;

template <Flow flow>
void liftControlFlow(InstructionLifter& lifter) {
  lifter.hasResult = false;
  lifter.instruction.control.flow = flow;
}

/// Sets `Control::value` to the offset of the target that the index operand selects.
void liftBrx(InstructionLifter& lifter) {
  liftControlFlow<Flow::Switch>(lifter);
  const ir::Operand index = lifter.readWord(0);
  ir::Operand& value = lifter.instruction.control.value;
  for (const auto [targetIndex, target] : llvm::enumerate(lifter.statement.targets))
    value = lifter.builder.emitSelect(
        lifter.builder.emitCompare(ir::kEqual, index,
                                   ir::makeImmediate(static_cast<uint32_t>(targetIndex))),
        ir::makeImmediate(lifter.layout.currentFunctionStart + target), value);
}

/// Lifts `call (results), callee, (arguments)`. Both lists are optional.
void liftCall(InstructionLifter& lifter) {
  KernelLayout& layout = lifter.layout;
  ir::Control& control = lifter.instruction.control;
  lifter.hasResult = lifter.getArgument(0).kind == Kind::List;
  const size_t calleeIndex = lifter.hasResult ? 1 : 0;
  const Argument& calleeArgument = lifter.getArgument(calleeIndex);
  const auto definition = layout.module.definitionIndices.find(calleeArgument.name);
  const Function* callee =
      calleeArgument.kind != Kind::Name || definition == layout.module.definitionIndices.end()
          ? nullptr
          : &layout.module.functions[definition->second];
  const llvm::ArrayRef<Argument> results =
      lifter.hasResult ? lifter.getElements(0) : llvm::ArrayRef<Argument>();
  const auto isInRegisters = [&](const Argument& argument) {
    return argument.kind == Kind::Variable && layout.isInRegisters(argument.variable);
  };
  const auto isParameter = [&](const Argument& argument) {
    return isInRegisters(argument) &&
           layout.module.variables[argument.variable].space == StateSpace::Parameter;
  };
  if (!layout.functionStarts.contains(callee) || !llvm::all_of(results, isParameter)) {
    control.flow = Flow::ExternalCall;
    if (calleeArgument.kind == Kind::Name && callee == nullptr)
      control.callee = calleeArgument.name;
    if (calleeArgument.kind == Kind::Variable) lifter.readRegister(calleeArgument.variable, 0);
    for (const Argument& result : llvm::make_filter_range(results, isParameter))
      for (unsigned wordIndex = 0; wordIndex < layout.getWordCount(result.variable); ++wordIndex)
        lifter.writeRegister(layout.getRegister(result.variable, wordIndex),
                             lifter.builder.emitOp(ir::Op::Opaque, {}));
    return;
  }
  control.flow = Flow::Call;
  control.targets = {layout.functionStarts.at(callee)};
  for (const auto [callArgument, parameter] :
       llvm::zip(lifter.getArgument(calleeIndex + 1).parts, callee->parameters))
    for (unsigned wordIndex = 0; wordIndex < layout.getWordCount(parameter); ++wordIndex) {
      const ir::WordPair value = isInRegisters(callArgument)
                                     ? ir::WordPair{}
                                     : lifter.readArgument(callArgument, {"b64", 64});
      lifter.writeRegister(layout.getRegister(parameter, wordIndex),
                           isInRegisters(callArgument)
                               ? lifter.readRegister(callArgument.variable, wordIndex)
                           : wordIndex == 0 ? value.low
                                            : value.high);
    }
  for (const auto [result, calleeResult] : llvm::zip(results, callee->results))
    layout.addAlias(result.variable, calleeResult);
}

/// The operands of a block barrier are `id[, threadCount]`, or `result, id[, threadCount],
/// predicate` with `red`. A warp barrier does not affect control flow, because the lanes of PTX
/// code reconverge anyway.
void liftBarrier(InstructionLifter& lifter) {
  lifter.hasResult = lifter.hasModifier("red");
  ir::Barrier barrier{.kind = lifter.hasResult               ? ir::BarrierKind::Reduce
                              : lifter.hasModifier("arrive") ? ir::BarrierKind::Arrive
                              : lifter.hasModifier("wait")   ? ir::BarrierKind::Wait
                                                             : ir::BarrierKind::Sync};
  const size_t argumentCount = lifter.statement.arguments.size();
  if (lifter.hasModifier("warp")) {
    barrier.scope = ir::Scope::Warp;
    barrier.memberMask = lifter.readWord(0);
  } else if (lifter.hasModifier("cluster")) {
    barrier.scope = ir::Scope::Cluster;
  } else if (lifter.hasResult) {
    barrier.id = lifter.readWord(1);
    if (argumentCount > 3) barrier.threadCount = lifter.readWord(2);
    barrier.predicate = lifter.readPredicate(argumentCount - 1);
    barrier.reduction = lifter.hasModifier("and")  ? ir::Reduction::And
                        : lifter.hasModifier("or") ? ir::Reduction::Or
                                                   : ir::Reduction::Sum;
  } else {
    barrier.id = lifter.readWord(0);
    if (argumentCount > 1) barrier.threadCount = lifter.readWord(1);
  }
  ir::setBarrier(lifter.instruction, barrier);
}

void liftNanosleep(InstructionLifter& lifter) {
  lifter.hasResult = false;
  lifter.instruction.sleeps = true;
}

void liftShfl(InstructionLifter& lifter) {
  const std::array words{lifter.readWord(1), lifter.readWord(2), lifter.readWord(3)};
  lifter.setResult(ir::emitShuffle(
      lifter.builder,
      static_cast<ir::ShuffleMode>(std::max(lifter.findModifier({"idx", "up", "down", "bfly"}), 0)),
      words[0], words[1], words[2]));
}

void liftVote(InstructionLifter& lifter) {
  const ir::ValueAndPredicate voteResult = ir::emitVote(
      lifter.builder,
      static_cast<ir::VoteMode>(std::max(lifter.findModifier({"any", "all", "uni"}), 0)),
      lifter.readPredicate(1));
  lifter.setResult(lifter.hasModifier("ballot") ? voteResult.value : voteResult.predicate);
}

void liftMatch(InstructionLifter& lifter) {
  const ir::WordPair value = lifter.readPair(1);
  lifter.setResult(ir::emitMatch(lifter.builder,
                                 lifter.getType().isWide() ? value : ir::WordPair{value.low},
                                 lifter.hasModifier("all")));
}

void liftRedux(InstructionLifter& lifter) {
  const ir::Mode mode{.detail = static_cast<uint8_t>(std::max(
                          lifter.findModifier({"add", "min", "max", "and", "or", "xor"}), 0)),
                      .from = lifter.getType().isSigned() ? ir::Type::S32 : ir::Type::U32};
  if (lifter.getType().isInteger())
    lifter.setResult(lifter.builder.emitOp(ir::Op::Reduce, {lifter.readWord(1)}, mode));
}

void liftActiveMask(InstructionLifter& lifter) {
  lifter.setResult(lifter.builder.emitOp(ir::Op::Ballot, {ir::kTrue}));
}
void liftElect(InstructionLifter& lifter) {
  lifter.setResult(ir::emitElect(lifter.builder, ir::kTrue));
}

constexpr std::array kControlOpcodes{
    Opcode{"bra", Category::Control, liftControlFlow<Flow::Branch>},
    Opcode{"brx", Category::Control, liftBrx},
    Opcode{"call", Category::Control, liftCall},
    Opcode{"ret", Category::Control, liftControlFlow<Flow::Return>},
    Opcode{"exit", Category::Control, liftControlFlow<Flow::Exit>},
    Opcode{"trap brkpt", Category::Control, liftControlFlow<Flow::Trap>},
    Opcode{"bar barrier", Category::Synchronization, liftBarrier},
    Opcode{"shfl", Category::Collective, liftShfl},
    Opcode{"vote", Category::Collective, liftVote},
    Opcode{"match", Category::Collective, liftMatch},
    Opcode{"redux", Category::Collective, liftRedux},
    Opcode{"activemask", Category::Collective, liftActiveMask},
    Opcode{"elect", Category::Collective, liftElect},
    Opcode{"movmatrix", Category::Collective},
    Opcode{"nanosleep", Category::Other, liftNanosleep},
    Opcode{"pmevent griddepcontrol setmaxnreg", Category::Other, liftWithoutResult},
};

}  // namespace

std::span<const Opcode> getControlOpcodes() { return kControlOpcodes; }

}  // namespace warplint::ptx
