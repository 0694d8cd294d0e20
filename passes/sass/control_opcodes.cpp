// Lifts SASS branches, calls and barriers. Targets are byte offsets here; `liftKernel` converts
// them to instruction indices.
#include "passes/sass/opcodes.h"

namespace warplint::sass {

using ir::Category;
using ir::Flow;

namespace {

using Kind = Argument::Kind;

template <Flow flow>
void liftControlFlow(InstructionLifter& lifter) {
  lifter.instruction.control.flow = flow;
  if (lifter.getSource(0).kind == Kind::Predicate)
    lifter.instruction.control.condition = lifter.readPredicate(0);
}

void setBranchTarget(InstructionLifter& lifter) {
  lifter.instruction.control.targets = {
      static_cast<uint32_t>(lifter.getSource(lifter.getSourceCount() - 1).value)};
}

/// BRA.DIV branches unless all live lanes in a mask are active and pass the guard. BRA.CONV
/// branches if they do.
void liftBra(InstructionLifter& lifter) {
  liftControlFlow<Flow::Branch>(lifter);
  setBranchTarget(lifter);
  lifter.instruction.control.warpUniform = lifter.hasModifier("ANY") || lifter.hasModifier("DIV");
  ir::Builder& b = lifter.builder;
  ir::Operand& condition = lifter.instruction.control.condition;
  if (lifter.hasModifier("DIV") || lifter.hasModifier("CONV")) {
    const size_t maskIndex = lifter.findSource(Kind::Register);
    const auto& guard = lifter.statement.guard;
    const ir::Operand guardValue = guard.inverted ? b.emitNot(guard.reg) : guard.reg;
    const ir::Operand missingLanes =
        b.emitLogic(ir::kLutA & ir::kLutB & ~ir::kLutC,
                    maskIndex < lifter.getSourceCount() ? lifter.readInteger(maskIndex) : ir::kTrue,
                    b.emitSpecialRegister(ir::SpecialRegister::LiveLanes),
                    b.emitOp(ir::Op::Ballot, {guardValue}));
    condition =
        b.emitAnd(condition, b.emitCompare(lifter.hasModifier("DIV") ? ir::kGreater : ir::kEqual,
                                           missingLanes, ir::kZero));
  }
}

/// Lifts an indirect branch. Its target is relative to the next instruction.
void liftBrx(InstructionLifter& lifter) {
  lifter.instruction.control.flow = Flow::Switch;
  lifter.setSourceWidth(0, 2);
  const uint32_t baseOffset =
      lifter.instruction.offset + 16 + static_cast<uint32_t>(lifter.getSource(1).value);
  lifter.instruction.control.value =
      lifter.builder.emitAdd(lifter.readRawWord(0), ir::makeImmediate(baseOffset));
}

void liftCall(InstructionLifter& lifter) {
  const size_t pointerIndex = lifter.findSource(Kind::Register);
  lifter.setSourceWidth(pointerIndex, 2);
  if (lifter.hasModifier("ABS") || pointerIndex < lifter.getSourceCount()) {
    liftControlFlow<Flow::ExternalCall>(lifter);
  } else {
    liftControlFlow<Flow::Call>(lifter);
    setBranchTarget(lifter);
  }
}

void liftRet(InstructionLifter& lifter) {
  liftControlFlow<Flow::Return>(lifter);
  lifter.setSourceWidth(lifter.findSource(Kind::Register), 2);
}

template <Flow flow>
void liftConvergenceBarrier(InstructionLifter& lifter) {
  liftControlFlow<flow>(lifter);
  lifter.getSource(lifter.findSource(Kind::Name))
      .suffix.substr(1)
      .getAsInteger(10, lifter.instruction.control.barrier);
}

void liftWarpSync(InstructionLifter& lifter) {
  liftControlFlow<Flow::WarpSync>(lifter);
  lifter.instruction.control.value = lifter.hasModifier("ALL") ? ir::kTrue : lifter.readInteger(0);
  lifter.instruction.control.exclusive = lifter.hasModifier("EXCLUSIVE");
  lifter.instruction.control.collective = lifter.hasModifier("COLLECTIVE");
  ir::setBarrier(lifter.instruction,
                 {.scope = ir::Scope::Warp, .memberMask = lifter.instruction.control.value});
}

/// The operands are `BAR id[, threadCount][, predicate]`. The encoding has one register field, so
/// if both are registers they are the same one: its bits 0-3 are the ID and its high half is the
/// thread count.
void liftBlockBarrier(InstructionLifter& lifter) {
  ir::Barrier barrier{.kind = lifter.hasModifier("ARV")   ? ir::BarrierKind::Arrive
                              : lifter.hasModifier("RED") ? ir::BarrierKind::Reduce
                                                          : ir::BarrierKind::Sync,
                      .id = lifter.readRawWord(0)};
  const size_t predicateIndex = lifter.findSource(Kind::Predicate);
  if (predicateIndex > 1) barrier.threadCount = lifter.readRawWord(1);
  if (barrier.id.isRegister() && barrier.threadCount == barrier.id) {
    barrier.threadCount = lifter.builder.emitShiftRight(barrier.id, ir::makeImmediate(16));
    barrier.id = lifter.builder.emitAnd(barrier.id, ir::makeImmediate(0xf));
  }
  if (barrier.kind == ir::BarrierKind::Reduce) {
    barrier.reduction = lifter.hasModifier("AND")  ? ir::Reduction::And
                        : lifter.hasModifier("OR") ? ir::Reduction::Or
                                                   : ir::Reduction::Sum;
    barrier.predicate = lifter.readPredicate(predicateIndex);
  }
  ir::setBarrier(lifter.instruction, barrier);
}

template <ir::BarrierKind kind>
void liftClusterBarrier(InstructionLifter& lifter) {
  ir::setBarrier(lifter.instruction, {.kind = kind, .scope = ir::Scope::Cluster});
}

void liftNanosleep(InstructionLifter& lifter) { lifter.instruction.sleeps = true; }

void liftLepc(InstructionLifter& lifter) { lifter.setResultWidth(2); }

/// `USETMAXREG.TRY_ALLOC` returns whether the register allocation succeeded, which depends on
/// timing.
void liftSetMaxReg(InstructionLifter& lifter) {
  lifter.setPredicateResult(lifter.builder.emitIsNonzero(
      lifter.builder.emitSpecialRegister(ir::SpecialRegister::Unpredictable)));
}

constexpr std::array kControlOpcodes{
    Opcode{"BRA", Category::Control, "", liftBra},
    Opcode{"BRX BRXU", Category::Control, "", liftBrx},
    Opcode{"CALL", Category::Control, "", liftCall},
    Opcode{"RET", Category::Control, "", liftRet},
    Opcode{"EXIT KILL", Category::Control, "", liftControlFlow<Flow::Exit>},
    Opcode{"BPT", Category::Control, "", liftControlFlow<Flow::Trap>},
    Opcode{"BSSY", Category::Control, "", liftConvergenceBarrier<Flow::JoinBarrier>},
    Opcode{"BREAK", Category::Control, "", liftConvergenceBarrier<Flow::LeaveBarrier>},
    Opcode{"BSYNC", Category::Control, "", liftConvergenceBarrier<Flow::Reconverge>},
    Opcode{"YIELD", Category::Control, "", liftControlFlow<Flow::Yield>},
    Opcode{"BMOV RPCMOV", Category::Control, "r"},
    Opcode{"LEPC ULEPC", Category::Control, "r", liftLepc},
    Opcode{"WARPSYNC", Category::Synchronization, "", liftWarpSync},
    Opcode{"BAR", Category::Synchronization, "", liftBlockBarrier},
    Opcode{"UCGABAR_ARV", Category::Synchronization, "",
           liftClusterBarrier<ir::BarrierKind::Arrive>},
    Opcode{"UCGABAR_WAIT", Category::Synchronization, "",
           liftClusterBarrier<ir::BarrierKind::Wait>},
    Opcode{"ENDCOLLECTIVE R2B", Category::Synchronization, ""},
    Opcode{"USETMAXREG", Category::Other, "p", liftSetMaxReg},
    Opcode{"NANOSLEEP", Category::Other, "", liftNanosleep},
    Opcode{"NOP PMTRIG PREEXIT USETSHMSZ UVIRTCOUNT", Category::Other, ""},
};

}  // namespace

std::span<const Opcode> getControlOpcodes() { return kControlOpcodes; }

}  // namespace warplint::sass
