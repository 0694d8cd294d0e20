#include "passes/interpreter/induction.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::interpreter {

using memory::LaneMask;

namespace {

/// The number of iterations per group, in the order in which they are tried.
constexpr std::array<uint32_t, 13> kCandidatePeriods{1, 1, 2, 4, 3, 6, 8, 5, 10, 12, 14, 16, 32};
constexpr uint32_t kMaxPeriod = 256;
/// A proof that covers fewer iteration groups than this costs more than it saves.
constexpr uint64_t kMinProvedGroups = 4;
constexpr uint32_t kMaxBackoff = 4096;
constexpr unsigned kStepsPerHypothesis = 4;

Lanes subtractLanes(const Lanes& current, const Lanes& previous, LaneMask lanes) {
  return mapLanes([&](unsigned i) { return (current[i] - previous[i]) & expandLaneBit(lanes, i); });
}

/// Returns true if `a` and `b` differ, in any of `lanes`, in a bit that is clear in `unknown`.
bool haveDifferentKnownBits(const Lanes& a, const Lanes& b, const Lanes& unknown, LaneMask lanes) {
  return reduceOr(mapLanes([&](unsigned i) { return (a[i] ^ b[i]) & ~unknown[i]; }), lanes) != 0;
}

bool hasUnknownTermChanged(const Value& previous, const Value& current, LaneMask lanes) {
  return (getDifferingLanes(previous.getSymbols(), current.getSymbols()) & lanes) != 0;
}

/// Returns the coefficient that extrapolates the change from `previous` to `current`, or no value
/// if the change cannot be affine.
std::optional<Lanes> inferCoefficient(const Value& previous, const Value& current, LaneMask lanes,
                                      VariableSet liveVariables) {
  const bool hasNewUnknownTerm = hasUnknownTermChanged(previous, current, lanes);
  const Lanes& ignored = hasNewUnknownTerm ? current.getUnknownBits() : kZeroLanes;
  for (const unsigned variable : SetBits((previous.variables | current.variables) & liveVariables))
    if (haveDifferentKnownBits(previous.getCoefficient(variable), current.getCoefficient(variable),
                               ignored, lanes))
      return std::nullopt;
  const Lanes delta = subtractLanes(current.bits, previous.bits, lanes);
  if (!hasNewUnknownTerm) return delta;
  // Only the known bits below the unknown term are extrapolated. The synthetic bits stay unchanged.
  const Lanes knownDelta =
      mapLanes([&](unsigned i) { return delta[i] & ~smearBitsUp(ignored[i]); });
  if (haveDifferentKnownBits(mapLanes([&](unsigned i) { return previous.bits[i] + knownDelta[i]; }),
                             current.bits, ignored, lanes))
    return std::nullopt;
  return knownDelta;
}

/// Returns true if `current`, the value one iteration group later, satisfies everything that
/// `hypothesis` claims.
bool satisfiesHypothesis(const Value& hypothesis, bool hasNewUnknownTerm, const Value& current,
                         unsigned variable, LaneMask lanes, VariableSet liveVariables) {
  const Lanes& unknown = hypothesis.getUnknownBits();
  const Lanes& coefficient = hypothesis.getCoefficient(variable);
  const Lanes expected = mapLanes([&](unsigned i) { return hypothesis.bits[i] + coefficient[i]; });
  if (haveDifferentKnownBits(current.getUnknownBits(), kZeroLanes, unknown, lanes) ||
      ((current.highWordLanes & ~hypothesis.highWordLanes) |
       (current.assumptionLanes & ~hypothesis.assumptionLanes)) &
          lanes ||
      current.getAssumption(lanes).getBasis() > hypothesis.getAssumption(lanes).getBasis() ||
      current.getCause(lanes).getBasis() > hypothesis.getCause(lanes).getBasis() ||
      (!hasNewUnknownTerm && hasUnknownTermChanged(hypothesis, current, lanes)))
    return false;
  const bool isUniformTerm = hasNewUnknownTerm && hypothesis.hasUniformUnknownTerm(lanes);
  if (isUniformTerm && !current.hasUniformUnknownTerm(lanes)) return false;
  // A new unknown term that is uniform across the lanes can absorb a uniform difference.
  const auto matchesPrediction = [&](const Lanes& actual, const Lanes& predicted) {
    return !haveDifferentKnownBits(actual, predicted, hasNewUnknownTerm ? unknown : kZeroLanes,
                                   lanes) &&
           (!isUniformTerm || isUniform(subtractLanes(actual, predicted, lanes), lanes));
  };
  for (const unsigned liveVariable :
       SetBits((hypothesis.variables | current.variables) & liveVariables))
    if (!matchesPrediction(current.getCoefficient(liveVariable),
                           hypothesis.getCoefficient(liveVariable)))
      return false;
  return matchesPrediction(current.bits, expected);
}

}  // namespace

LoopInduction::LoopInduction(const flow::Program& program, RegisterState& registers,
                             Environment& environment, IterationDomain& domain,
                             const EventDispatcher& events)
    : program_(program),
      registers_(registers),
      environment_(environment),
      domain_(domain),
      events_(events),
      histories_(program.loops.loops.size()) {}

LoopInduction::LoopHistory& LoopInduction::getHistory(uint32_t loop) {
  LoopHistory& history = histories_[loop];
  if (std::exchange(history.initialized, true)) return history;
  const uint32_t header = program_.loops.loops[loop].header;
  llvm::BitVector writtenSlots;
  for (uint32_t block = header; block < program_.blocks.size(); ++block)
    if (program_.loops.contains(loop, block)) writtenSlots |= program_.blocks[block].writtenSlots;
  history.writtenSlots = registers_.expandSlots(writtenSlots);
  writtenSlots &= program_.blocks[header].liveIn;
  history.carriedSlots = registers_.expandSlots(writtenSlots);
  return history;
}

unsigned LoopInduction::beginIteration(uint32_t loop, LaneMask lanes,
                                       const ConvergenceState& convergence, LoopPolicy& policy) {
  LoopHistory& history = getHistory(loop);
  if (depth_ == 0 || activeLoops_[depth_ - 1].loop != loop) {
    if (depth_ == activeLoops_.size()) activeLoops_.emplace_back();
    ActiveLoop& activeLoop = activeLoops_[depth_++];
    activeLoop.loop = loop;
    activeLoop.phase = Phase::Backoff;
    activeLoop.remainingIterations = history.backoff + 1;
    activeLoop.period = history.period;
    activeLoop.failureCount = 0;
    activeLoop.executedIterations = 0;
    activeLoop.skippedIterations = 0;
  }
  ActiveLoop& activeLoop = activeLoops_[depth_ - 1];
  ++activeLoop.executedIterations;
  if (--activeLoop.remainingIterations > 0) return 0;
  const bool sameControlState = activeLoop.phase != Phase::Backoff && activeLoop.lanes == lanes &&
                                activeLoop.convergence == convergence;
  if (activeLoop.phase == Phase::Proving) {
    const uint64_t groupCount = sameControlState && verifyHypotheses(activeLoop)
                                    ? domain_.getExtent(activeLoop.variable)
                                    : 1;
    const uint32_t suggestedPeriod = domain_.getSuggestedPeriod(activeLoop.variable);
    const bool failed = groupCount < kMinProvedGroups ||
                        (suggestedPeriod > 1 && activeLoop.period * suggestedPeriod <= kMaxPeriod);
    const uint64_t groupsToRun = failed ? 0 : policy.getGroupCountToRun(groupCount - 1, depth_);
    closeProof(activeLoop, groupCount - groupsToRun);
    if (groupCount == IterationDomain::kUnboundedExtent)
      infiniteLoopHeader_ = program_.loops.loops[loop].header;
    if (failed) {
      recordFailure(activeLoop, suggestedPeriod);
    } else {
      history.period = activeLoop.period;
      history.backoff /= 2;
      activeLoop.failureCount = 0;
      activeLoop.remainingIterations = 1 + groupsToRun * activeLoop.period;
    }
  } else if (activeLoop.phase == Phase::Backoff || !sameControlState) {
    if (activeLoop.phase == Phase::Backoff || ++activeLoop.failureCount < kCandidatePeriods.size())
      beginObservation(activeLoop, lanes, convergence);
    else
      recordFailure(activeLoop, 0);
  } else if (nextVariable_ == kVariableCount || !formHypotheses(activeLoop)) {
    recordFailure(activeLoop, 0);
  }
  return kStepsPerHypothesis * static_cast<unsigned>(history.carriedSlots.size());
}

void LoopInduction::beginObservation(ActiveLoop& activeLoop, LaneMask lanes,
                                     const ConvergenceState& convergence) {
  const std::vector<flow::Slot>& carriedSlots = histories_[activeLoop.loop].carriedSlots;
  activeLoop.phase = Phase::Observing;
  activeLoop.remainingIterations = activeLoop.period;
  activeLoop.lanes = lanes;
  activeLoop.convergence = convergence;
  if (activeLoop.hypotheses.size() < carriedSlots.size())
    activeLoop.hypotheses.resize(carriedSlots.size());
  for (auto [slot, hypothesis] : llvm::zip_first(carriedSlots, activeLoop.hypotheses))
    hypothesis.value.copyFrom(registers_[slot]);
}

bool LoopInduction::formHypotheses(ActiveLoop& activeLoop) {
  const std::vector<flow::Slot>& carriedSlots = histories_[activeLoop.loop].carriedSlots;
  const LaneMask lanes = activeLoop.lanes;
  const unsigned variable = nextVariable_;
  for (auto [slot, hypothesis] : llvm::zip_first(carriedSlots, activeLoop.hypotheses)) {
    const Value& current = registers_[slot];
    const auto coefficient =
        inferCoefficient(hypothesis.value, current, lanes, domain_.getLiveVariables());
    if (!coefficient) return false;
    hypothesis.hasNewUnknownTerm = hasUnknownTermChanged(hypothesis.value, current, lanes);
    hypothesis.value.copyFrom(current);
    if (hypothesis.hasNewUnknownTerm && current.unknownLanes != 0) {
      const bool isUniformTerm =
          current.hasUniformUnknownTerm(lanes) && isUniform(*coefficient, lanes);
      hypothesis.value.setUnknownTerm(
          current.unknownBits,
          selectLanes(lanes, environment_.createSymbols(isUniformTerm), current.symbol),
          current.cause);
    }
    hypothesis.value.setCoefficient(variable, *coefficient, lanes);
    hypothesis.value.widenUnknownBits();
  }
  for (auto [slot, hypothesis] : llvm::zip_first(carriedSlots, activeLoop.hypotheses))
    registers_[slot].copyFrom(hypothesis.value);
  activeLoop.phase = Phase::Proving;
  activeLoop.remainingIterations = activeLoop.period;
  activeLoop.variable = nextVariable_++;
  domain_.openVariable(variable);
  events_.emitEvent<&Listener::beginIterationGroup>(
      GroupBeginEvent{activeLoop.loop, variable, activeLoop.period});
  return true;
}

bool LoopInduction::verifyHypotheses(const ActiveLoop& activeLoop) {
  return llvm::all_of(
      llvm::zip_first(histories_[activeLoop.loop].carriedSlots, activeLoop.hypotheses),
      [&](const auto& entry) {
        const auto& [slot, hypothesis] = entry;
        return satisfiesHypothesis(hypothesis.value, hypothesis.hasNewUnknownTerm, registers_[slot],
                                   activeLoop.variable, activeLoop.lanes,
                                   domain_.getLiveVariables());
      });
}

/// Ends a proof that covered `groupCount` iteration groups. The registers take their values after
/// the last group.
void LoopInduction::closeProof(ActiveLoop& activeLoop, uint64_t groupCount) {
  for (const flow::Slot slot : histories_[activeLoop.loop].writtenSlots)
    registers_[slot].substituteVariable(activeLoop.variable, static_cast<uint32_t>(groupCount - 1));
  domain_.splitVariable(activeLoop.variable, 1);
  events_.emitEvent<&Listener::endIterationGroup>(GroupEndEvent{activeLoop.variable, groupCount});
  activeLoop.skippedIterations += static_cast<double>(groupCount - 1) * activeLoop.period;
  --nextVariable_;
  activeLoop.phase = Phase::Backoff;
}

/// Selects another period to try, after a backoff that grows with each failure.
void LoopInduction::recordFailure(ActiveLoop& activeLoop, uint32_t suggestedPeriod) {
  LoopHistory& history = histories_[activeLoop.loop];
  const bool useSuggestedPeriod =
      suggestedPeriod > 1 && activeLoop.period * suggestedPeriod <= kMaxPeriod;
  activeLoop.period = useSuggestedPeriod
                          ? activeLoop.period * suggestedPeriod
                          : kCandidatePeriods[++activeLoop.failureCount % kCandidatePeriods.size()];
  activeLoop.phase = Phase::Backoff;
  activeLoop.remainingIterations = 1 + (useSuggestedPeriod ? 0 : history.backoff);
  if (!useSuggestedPeriod)
    history.backoff = std::min(history.backoff + history.backoff / 2 + 1, kMaxBackoff);
}

void LoopInduction::leaveLoop() {
  ActiveLoop& activeLoop = activeLoops_[--depth_];
  if (activeLoop.phase == Phase::Proving) {
    closeProof(activeLoop, 1);
    recordFailure(activeLoop, 0);
  }
  if (activeLoop.skippedIterations > 0)
    events_.emitEvent<&Listener::leaveTruncatedLoop>(
        1 + activeLoop.skippedIterations / static_cast<double>(activeLoop.executedIterations));
}

void LoopInduction::endRun() {
  while (depth_ > 0) leaveLoop();
  infiniteLoopHeader_ = ir::kNone;
}

void LoopInduction::abortProofs(const llvm::BitVector& blocks) {
  for (const ActiveLoop& activeLoop : llvm::ArrayRef(activeLoops_).take_front(depth_))
    if (activeLoop.phase == Phase::Proving && blocks[program_.loops.loops[activeLoop.loop].header])
      domain_.splitVariable(activeLoop.variable, 1);
}

}  // namespace warplint::interpreter
