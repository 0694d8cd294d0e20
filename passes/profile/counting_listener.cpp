#include "passes/profile/counting_listener.h"

#include "passes/profile/attribution.h"
#include "passes/profile/requests.h"

namespace warplint::profile {

CountingListener::CountingListener(flow::KernelContext context)
    : context_(std::move(context)), program_(context_.getProgram()), accumulator_(program_) {}

LaunchCounts CountingListener::computeCounts(const ir::Launch& launch,
                                             const interpreter::RunResult& runResult) const {
  LaunchCounts counts = attributeCounts(context_, launch, accumulator_, runResult);
  counts.hasReplays = hasReplays_;
  return counts;
}

void CountingListener::endRun(const interpreter::RunEndEvent& event) {
  accumulator_.closeRun(event.domain, event.weight);
}

void CountingListener::enterBlock(const interpreter::BlockEvent& event) {
  accumulator_.incrementCounter(
      Accumulator::getBlockCounterIndex(event.blockIndex, Accumulator::kExecutions), 1);
  accumulator_.incrementCounter(
      Accumulator::getBlockCounterIndex(event.blockIndex, Accumulator::kThreads),
      static_cast<uint64_t>(std::popcount(event.lanes)));
}

void CountingListener::evaluateGuard(const interpreter::GuardEvent& event) {
  accumulator_.incrementCounter(accumulator_.getGuardCounterIndex(event.counterIndex),
                                static_cast<uint64_t>(std::popcount(event.trueLanes)));
}

void CountingListener::takeBranch(const interpreter::BranchEvent& event) {
  if (event.groupCount == 1) return;
  // The hardware issues an indirect branch once for each distinct target, but the profiler counts
  // one execution and one divergence.
  const bool isIndirect = program_.blocks[event.blockIndex].flow == ir::Flow::Switch;
  hasReplays_ |= isIndirect;
  accumulator_.incrementCounter(
      Accumulator::getBlockCounterIndex(event.blockIndex, Accumulator::kDivergences),
      isIndirect ? 1 : event.groupCount - 1);
}

void CountingListener::accessMemory(const interpreter::AccessEvent& event) {
  recordAccess(event, program_.kernel->instructions[event.instructionIndex].access.value(),
               accumulator_);
}

void CountingListener::exitLanes(const interpreter::ExitEvent& event) {
  // Lanes that wait at a barrier for the exiting lanes reissue the barrier instruction.
  hasReplays_ |= event.hasPendingBarrier;
}

void CountingListener::beginIterationGroup(const interpreter::GroupBeginEvent& /*event*/) {
  accumulator_.openLoop();
}

void CountingListener::endIterationGroup(const interpreter::GroupEndEvent& event) {
  accumulator_.closeLoop(event.variable, event.groupCount);
}

bool CountingListener::isBufferFull() const { return accumulator_.isFull(); }

LaunchCounts countLaunch(const flow::KernelContext& context, const ir::Launch& launch,
                         const interpreter::ExecutionOptions& options) {
  CountingListener listener(context);
  const interpreter::RunResult runResult =
      interpreter::interpretLaunch(context, launch, {&listener}, options);
  return listener.computeCounts(launch, runResult);
}

}  // namespace warplint::profile
