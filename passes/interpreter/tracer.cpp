#include "passes/interpreter/tracer.h"

namespace warplint::interpreter {
namespace {

class TraceRecorder : public Listener {
 public:
  void enterBlock(const BlockEvent& event) override {
    for (uint32_t i = event.instructions.first; i < event.instructions.end; ++i)
      trace.push_back({i, event.lanes});
  }
  void accessMemory(const AccessEvent& event) override {
    const auto addresses = event.getAddresses();
    trace.push_back(
        {event.instructionIndex, event.lanes, event.space, {addresses.begin(), addresses.end()}});
  }

  std::vector<TraceEntry> trace;
};

}  // namespace

bool Tracer::traceWarp(const WarpId& warpId, uint64_t stepBudget, LoopPolicy& policy) {
  WarpInterpreter& warpInterpreter =
      interpreter_ ? *interpreter_ : interpreter_.emplace(context_, launch_, listeners_);
  warpInterpreter.domain.resetBlocks(
      {AxisRange{warpId.block[0]}, AxisRange{warpId.block[1]}, AxisRange{warpId.block[2]}});
  const bool completed = warpInterpreter.runWarp(warpId.warpIndex, stepBudget, policy);
  // The loop history from one warp would change which iterations the next warp skips, so discard
  // it.
  if (policy.loopMode != LoopPolicy::LoopMode::EveryIteration) interpreter_.reset();
  return completed;
}

void traceWarps(const flow::KernelContext& context, const ir::Launch& launch,
                std::span<const WarpId> warps, uint64_t stepBudget, bool everyIteration,
                llvm::function_ref<void(std::vector<TraceEntry>)> consumeTrace) {
  TraceRecorder recorder;
  Tracer tracer(context, launch, {&recorder});
  LoopPolicy policy(everyIteration ? LoopPolicy::LoopMode::EveryIteration
                                   : LoopPolicy::LoopMode::SkipEquivalent);
  for (const WarpId& warpId : warps) {
    tracer.traceWarp(warpId, stepBudget, policy);
    consumeTrace(std::exchange(recorder.trace, {}));
  }
}

}  // namespace warplint::interpreter
