// How `WarpInterpreter` executes the steps of a basic block.
#include "passes/interpreter/addresses.h"
#include "passes/interpreter/transfer.h"
#include "passes/interpreter/warp_interpreter.h"

namespace warplint::interpreter {

using flow::Step;
using ir::Op;
using memory::LaneMask;

namespace {

constexpr unsigned kStepsPerAccess = 8;

/// Calls `visitor` with each distinct address in `lanes` and the mask of the lanes that have that
/// address.
template <class Visitor>
void forEachAddress(const Value& address, int32_t displacement, LaneMask lanes,
                    const Visitor& visitor) {
  while (lanes != 0) {
    const uint32_t word = address.bits[getFirstLane(lanes)];
    const LaneMask matchingLanes = lanes & ~getDifferingLanes(address.bits, splatWord(word));
    visitor(word + static_cast<uint32_t>(displacement), matchingLanes);
    lanes &= ~matchingLanes;
  }
}

}  // namespace

WarpInterpreter::PredicateResult WarpInterpreter::evaluatePredicate(flow::Guard guard,
                                                                    LaneMask lanes) {
  if (!guard) return {lanes, lanes};
  const Value& value = registers_[guard.slot];
  const LaneMask nonzeroLanes = getNonzeroLanes(value.bits);
  return {lanes, lanes & (guard.negated ? ~nonzeroLanes : nonzeroLanes), lanes & value.unknownLanes,
          value.getUncertainty(lanes)};
}

void WarpInterpreter::executeBlock(const flow::ProgramBlock& block, LaneMask lanes) {
  stepCount += block.steps.size();
  for (const Step& step : block.steps)
    if (!ir::isIntegerOp(step.op) || step.guard || !tryExecuteConcrete(step, lanes))
      executeStep(step, lanes);
}

/// The fast path for an unguarded integer operation. Returns false, with no effect, unless all
/// sources are concrete.
inline bool WarpInterpreter::tryExecuteConcrete(const Step& step, LaneMask lanes) {
  const Value& a = registers_[step.source[0]];
  const Value& b = registers_[step.source[step.sourceCount > 1 ? 1 : 0]];
  const Value& c = registers_[step.source[step.sourceCount - 1]];
  if (((a.unknownLanes | b.unknownLanes | c.unknownLanes | a.assumptionLanes | b.assumptionLanes |
        c.assumptionLanes) &
       lanes) != 0 ||
      ((a.variables | b.variables | c.variables) & domain.getLiveVariables()) != 0)
    return false;
  Value& result = registers_.getScratch();
  kConcreteOperations[static_cast<size_t>(step.op)](step.mode, a.bits, b.bits, c.bits, result.bits);
  result.markKnown();
  if (lanes == convergence_.getLiveLanes())
    registers_.commitScratch(step.result);
  else
    writeResult(step.result, step, {lanes, lanes});
  return true;
}

void WarpInterpreter::executeStep(const Step& step, LaneMask lanes) {
  const PredicateResult predicate = evaluatePredicate(step.guard, lanes);
  if (step.isCounter) {
    events_.emitEvent<&Listener::evaluateGuard>(GuardEvent{
        step.instructionIndex, step.siteIndex, lanes, predicate.trueLanes, predicate.uncertainty});
    if (predicate.uncertainty) uncertainties.guards[step.siteIndex] |= predicate.uncertainty;
  } else if (step.op == Op::Access) {
    executeAccess(step, predicate);
  } else if (step.isSynchronization) {
    executeSynchronization(step, predicate);
  } else if (step.result == program_.stackSlot) {
    storeStack(step, predicate);
  } else {
    if (const LaneMask candidateLanes = predicate.trueLanes | predicate.unknownLanes;
        candidateLanes != 0) {
      computeResult(step, candidateLanes, registers_.getScratch());
      // The result of a collective operation depends on which lanes participate.
      if (predicate.unknownLanes != 0 && ir::isCollectiveOp(step.op))
        environment_.makeUnknown(predicate.uncertainty, step.usage, false, registers_.getScratch());
    }
    writeResult(step.result, step, predicate);
  }
}

void WarpInterpreter::computeResult(const Step& step, LaneMask lanes, Value& result) {
  switch (step.op) {
    case Op::SpecialRegister:
      return environment_.readSpecialRegister(step, warpIndex_, convergence_.getLiveLanes(), domain,
                                              result);
    case Op::Constant:
      return environment_.readIndexedConstant(step, registers_[step.source[0]], lanes, domain,
                                              result);
    case Op::Load:
      stepCount += kStepsPerAccess;
      environment_.loadData(step, registers_[step.source[0]], registers_[step.source[1]], domain,
                            result);
      if (step.mayAccessStack()) loadStack(step, lanes, result);
      return;
    case Op::Opaque: {
      const bool isLoad = program_.kernel->instructions[step.instructionIndex].access.has_value();
      return environment_.makeUnknown(
          {isLoad ? ir::Reason::LoadedData : ir::Reason::OpaqueResult, step.instructionIndex},
          step.usage, program_.uniformSlots[step.result], result);
    }
    default: break;
  }
  std::array<const Value*, ir::Operation::kMaxSources> sources;
  for (size_t i = 0; i < step.sourceCount; ++i) sources[i] = &registers_[step.source[i]];
  stepCount +=
      evaluateOperation({step.op, step.mode, lanes, std::span(sources).first(step.sourceCount),
                         step.instructionIndex, step.indexSourceMask, step.comparesFloatBits},
                        domain, result) -
      1;
}

/// Moves the scratch value into `slot` in the lanes whose guard predicate is true.
void WarpInterpreter::writeResult(flow::Slot slot, const Step& step,
                                  const PredicateResult& predicate) {
  const LaneMask lanes = predicate.lanes;
  if ((convergence_.getLiveLanes() & ~predicate.trueLanes) == 0 && !predicate.uncertainty)
    return registers_.commitScratch(slot);
  if (program_.isTemporary(slot)) return registers_.commitScratch(slot);
  Value& target = registers_[slot];
  if (predicate.unknownLanes != 0) {
    const Value* ifFalse = &target;
    const Value* ifTrue = &registers_.getScratch();
    if (step.guard.negated) std::swap(ifFalse, ifTrue);
    const std::array<const Value*, 3> sources{&registers_[step.guard.slot], ifTrue, ifFalse};
    Value merged;
    stepCount +=
        evaluateOperation({.op = Op::Select, .lanes = lanes, .sources = sources}, domain, merged);
    return target.blendLanes(merged, lanes);
  }
  if (predicate.trueLanes != 0) target.blendLanes(registers_.getScratch(), predicate.trueLanes);
  target.addAssumption(predicate.uncertainty, lanes);
}

void WarpInterpreter::executeAccess(const Step& step, const PredicateResult& predicate) {
  const PredicateResult enabled =
      evaluatePredicate({step.source[2]}, predicate.trueLanes | predicate.unknownLanes);
  const AccessOperands operands{step, registers_[step.source[0]], registers_[step.source[1]],
                                predicate.trueLanes & enabled.trueLanes};
  const ir::Uncertainty laneUncertainty = predicate.uncertainty | enabled.uncertainty;
  stepCount += kStepsPerAccess;
  if (laneUncertainty) uncertainties.accessLanes[step.siteIndex] |= laneUncertainty;
  if (operands.lanes == 0) return;

  AccessEvent event{step.instructionIndex, step.siteIndex, step.getSpace(), operands.lanes,
                    laneUncertainty,       operands.low,   operands.high,   step.displacement};
  const LaneMask addressingLanes = memory::getAddressingLanes(
      program_.kernel->instructions[step.instructionIndex].access.value());
  const auto addRequest = [&](ir::MemorySpace space, LaneMask lanes) {
    if ((lanes & addressingLanes) == 0) return;
    MemoryRequest& request =
        event.requests.emplace_back(MemoryRequest{space, lanes & addressingLanes});
    // A stopped run ends with this basic block, so its domain is not split any further.
    if (policy_->loopMode != LoopPolicy::LoopMode::Stop &&
        ((operands.low.variables | operands.high.variables) & domain.getLiveVariables()) != 0)
      computeAffineAddress(operands, events_.isAnyBufferFull(), domain, request);
  };
  using enum ir::MemorySpace;
  if (step.getSpace() != Generic) {
    addRequest(step.getSpace(), operands.lanes);
  } else {
    if (operands.high.getCause(getLanesInSpace(Global, operands)).getBasis() == ir::Basis::Unknown)
      uncertainties.accessLanes[step.siteIndex] |=
          {ir::Reason::GenericIsGlobal, step.instructionIndex};
    event.remoteLanes = getRemoteSharedLanes(operands, environment_.getRankInCluster(domain));
    for (const ir::MemorySpace space : {Global, Shared, Local})
      addRequest(space, getLanesInSpace(space, operands) & ~event.remoteLanes);
  }
  events_.emitEvent<&Listener::accessMemory>(event);
}

void WarpInterpreter::executeSynchronization(const Step& step, const PredicateResult& predicate) {
  const LaneMask lanes = predicate.trueLanes;
  if (lanes == 0) return;
  const ir::Instruction& instruction = program_.kernel->instructions[step.instructionIndex];
  if (instruction.fence)
    events_.emitEvent<&Listener::executeFence>(
        FenceEvent{step.instructionIndex, lanes, predicate.uncertainty, *instruction.fence});
  if (!instruction.barrier) return;
  const auto readOperand = [&](size_t sourceIndex) {
    const Value& value = registers_[step.source[sourceIndex]];
    domain.concretizeValue(value, lanes);
    return ir::Metric<uint32_t>{value.bits[getFirstLane(lanes)], value.getUncertainty(lanes)};
  };
  const ir::Barrier& barrier = *instruction.barrier;
  events_.emitEvent<&Listener::arriveAtBarrier>(BarrierEvent{
      step.instructionIndex, lanes, predicate.uncertainty, barrier.kind, barrier.scope,
      readOperand(0), barrier.threadCount ? std::optional(readOperand(1)) : std::nullopt,
      readOperand(2)});
}

/// Store-to-load forwarding: where a known address refers to a tracked stack word, replaces the
/// unknown `result` with the value that the thread stored.
void WarpInterpreter::loadStack(const Step& step, LaneMask lanes, Value& result) {
  const Value& lowWord = registers_[step.source[0]];
  const Value& highWord = registers_[step.source[1]];
  const LaneMask localLanes =
      getLanesInSpace(ir::MemorySpace::Local, {step, lowWord, highWord, lanes});
  if (localLanes == 0) return;
  // Each thread has its own stack, so equal addresses do not imply equal values.
  result.symbol = selectLanes(localLanes, environment_.createSymbols(false), result.symbol);
  if (step.mode.from != ir::Type::U32 || !registers_.isStackTracked()) return;
  const LaneMask knownLanes = localLanes & ~lowWord.unknownLanes & ~highWord.unknownLanes;
  domain.concretizeValue(lowWord, knownLanes);
  forEachAddress(lowWord, step.displacement, knownLanes,
                 [&](uint32_t address, LaneMask matchingLanes) {
                   if (const auto slot = registers_.findStackSlot(address))
                     result.blendLanes(registers_[*slot], matchingLanes);
                 });
  result.addAssumption(lowWord.getAssumption(knownLanes) | highWord.getAssumption(knownLanes),
                       knownLanes);
}

void WarpInterpreter::storeStack(const Step& step, const PredicateResult& predicate) {
  const LaneMask candidateLanes = predicate.trueLanes | predicate.unknownLanes;
  const ir::Uncertainty unknownCause{ir::Reason::LoadedData, step.instructionIndex};
  if (candidateLanes == 0 && !predicate.uncertainty) return;
  const LaneMask affectedLanes = predicate.uncertainty ? predicate.lanes : candidateLanes;
  if (step.op == Op::Opaque) return registers_.invalidateStack(affectedLanes, unknownCause);
  const Value& lowWord = registers_[step.source[0]];
  const Value& highWord = registers_[step.source[1]];
  const LaneMask localLanes =
      getLanesInSpace(ir::MemorySpace::Local, {step, lowWord, highWord, affectedLanes});
  const bool mayAliasAnyWord = highWord.getCause(affectedLanes).getBasis() == ir::Basis::Unknown;
  if (mayAliasAnyWord || lowWord.getUncertainty(localLanes).getBasis() == ir::Basis::Unknown)
    return registers_.invalidateStack(mayAliasAnyWord ? affectedLanes : localLanes, unknownCause);
  if (localLanes == 0) return;
  domain.concretizeValue(lowWord, localLanes);
  forEachAddress(lowWord, step.displacement, localLanes,
                 [&](uint32_t address, LaneMask matchingLanes) {
                   const auto slot = registers_.findStackSlot(address);
                   if (!slot) return;
                   if (step.mode.from != ir::Type::U32)
                     return registers_.invalidateSlot(*slot, matchingLanes, unknownCause, false);
                   registers_.getScratch().copyFrom(registers_[step.source[2]]);
                   writeResult(*slot, step,
                               {matchingLanes, predicate.trueLanes & matchingLanes,
                                predicate.unknownLanes & matchingLanes, predicate.uncertainty});
                 });
  // If the assumption about the address is wrong, the store changed a different stack word.
  if (const ir::Uncertainty assumption = lowWord.getAssumption(localLanes))
    registers_.addStackAssumption(localLanes, assumption);
}

}  // namespace warplint::interpreter
