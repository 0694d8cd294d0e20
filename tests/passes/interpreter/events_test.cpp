#include <gmock/gmock.h>

#include "passes/interpreter/tracer.h"
#include "passes/profile/counting_listener.h"
#include "tests/support/assemble.h"

namespace warplint::test {
namespace {

using interpreter::LoopPolicy;
using testing::ElementsAre;
using testing::FieldsAre;

struct EventRecorder : interpreter::Listener {
  void endRun(const interpreter::RunEndEvent& event) override {
    representedWarpCounts.push_back(interpreter::countBlocks(event.domain.getBlocks()) *
                                    event.weight);
  }
  void enterBlock(const interpreter::BlockEvent& event) override {
    blocks.emplace_back(event.instructions.first, event.lanes);
    iterationCounts.back() += event.instructions.first == loopHeaderIndex ? 1 : 0;
  }
  void evaluateGuard(const interpreter::GuardEvent& event) override {
    guards.emplace_back(event.instructionIndex, event.trueLanes);
  }
  void takeBranch(const interpreter::BranchEvent& event) override { branches.push_back(event); }
  void accessMemory(const interpreter::AccessEvent& event) override {
    llvm::append_range(requests, event.requests);
    memoryOrder.push_back(event.instructionIndex);
  }
  void exitLanes(const interpreter::ExitEvent& event) override { exits.push_back(event); }
  [[nodiscard]] bool needsSynchronization() const override { return true; }
  void arriveAtBarrier(const interpreter::BarrierEvent& event) override {
    barriers.push_back(event);
  }
  void executeFence(const interpreter::FenceEvent& event) override {
    fences.push_back(event.fence);
    memoryOrder.push_back(event.instructionIndex);
  }
  void beginIterationGroup(const interpreter::GroupBeginEvent& /*event*/) override {
    iterationCounts.push_back(0);
  }
  void endIterationGroup(const interpreter::GroupEndEvent& event) override {
    const uint64_t innerCount = iterationCounts.pop_back_val();
    iterationCounts.back() += innerCount * event.groupCount;
  }

  std::vector<uint64_t> representedWarpCounts;
  /// Pairs of instruction index and lanes.
  std::vector<std::pair<uint32_t, memory::LaneMask>> blocks;
  std::vector<std::pair<uint32_t, memory::LaneMask>> guards;
  std::vector<interpreter::BranchEvent> branches;
  std::vector<interpreter::MemoryRequest> requests;
  std::vector<interpreter::ExitEvent> exits;
  std::vector<interpreter::BarrierEvent> barriers;
  std::vector<ir::Fence> fences;
  /// The instruction indices of the accesses and fences.
  std::vector<uint32_t> memoryOrder;
  /// The executions of the block at `loopHeaderIndex`: in the run, then in each open group.
  uint32_t loopHeaderIndex = ir::kNone;
  llvm::SmallVector<uint64_t> iterationCounts{0};
};

ir::Launch makeOneWarpLaunch(uint32_t blockCount) {
  return {.grid = {blockCount, 1, 1},
          .block = {32, 1, 1},
          .arguments = std::vector<ir::ArgumentByte>(32)};
}

EventRecorder recordEvents(llvm::StringRef listing, uint32_t blockCount = 1,
                           uint32_t loopHeaderIndex = ir::kNone) {
  EventRecorder recorder;
  recorder.loopHeaderIndex = loopHeaderIndex;
  interpreter::interpretLaunch(flow::KernelContext(assembleKernel(listing)),
                               makeOneWarpLaunch(blockCount), {&recorder});
  return recorder;
}

/// Stores to byte `8 * blockIdx.x + 4 * i` for i in [0, 1000). The loop starts at instruction 3.
constexpr const char* kAffineStoreLoop = R"(
            S2R R2, SR_CTAID.X
            SHF.L.U32 R2, R2, 0x3, RZ
            MOV R0, RZ
      loop: IMAD R3, R0, 0x4, R2
            STS [R3], RZ
            BAR.SYNC 0x0
            IADD3 R0, R0, 0x1, RZ
            ISETP.LT.AND P0, PT, R0, 0x3e8, PT
            @P0 BRA $loop
            EXIT)";

TEST(Events, ReportDivergentBranchAndExits) {
  const EventRecorder events = recordEvents(R"(
            S2R R0, SR_TID.X
            ISETP.LT.AND P0, PT, R0, 0x8, PT
            @P0 BRA $trap
            EXIT
      trap: BPT.TRAP 0x1
            EXIT)");
  EXPECT_THAT(events.blocks,
              ElementsAre(FieldsAre(0, ~0U), FieldsAre(4, 0xffU), FieldsAre(3, ~0xffU)));
  EXPECT_THAT(events.guards, ElementsAre(FieldsAre(2, 0xffU)));
  EXPECT_THAT(events.branches, ElementsAre(FieldsAre(0, 2, ~0U, 0xffU, 2)));
  EXPECT_THAT(events.exits,
              ElementsAre(FieldsAre(4, 0xffU, true, false), FieldsAre(3, ~0xffU, false, false)));
}

TEST(Events, OneAffineAccessRepresentsAllBlocksAndIterations) {
  const EventRecorder events = recordEvents(kAffineStoreLoop, 500, 3);
  EXPECT_THAT(events.representedWarpCounts, ElementsAre(500));
  EXPECT_THAT(events.iterationCounts, ElementsAre(1000));
  EXPECT_LT(events.requests.size(), 10U);
  EXPECT_THAT(events.requests, testing::Contains(FieldsAre(ir::MemorySpace::Shared, ~0U,
                                                           ElementsAre(8, 0, 0, 4, 0, 0, 0))));
}

TEST(Events, BarriersHaveIdThreadCountAndKind) {
  const EventRecorder events = recordEvents(R"(
            BAR.SYNC 0x0
            BAR.ARV 0x2, 0x60
            S2R R2, SR_CTAID.X
            IADD3 R2, R2, 0x5, RZ
            BAR.SYNC R2, 0x40
            EXIT)",
                                            2);
  std::vector<std::tuple<ir::BarrierKind, uint32_t, uint32_t>> barriers;
  for (const interpreter::BarrierEvent& event : events.barriers) {
    EXPECT_FALSE(event.id.uncertainty);
    barriers.emplace_back(event.kind, event.id.value,
                          event.threadCount.value_or(ir::Metric<uint32_t>{}).value);
  }
  // The last ID depends on the block index, so each of the two blocks has a run of its own.
  using enum ir::BarrierKind;
  EXPECT_THAT(barriers,
              ElementsAre(FieldsAre(Sync, 0, 0), FieldsAre(Arrive, 2, 96), FieldsAre(Sync, 5, 64),
                          FieldsAre(Sync, 0, 0), FieldsAre(Arrive, 2, 96), FieldsAre(Sync, 6, 64)));
}

TEST(Events, FenceIsOrderedBetweenAccesses) {
  const EventRecorder events = recordEvents(R"(
            STS [RZ], RZ
            MEMBAR.SC.GPU
            ISETP.NE.AND P0, PT, RZ, RZ, PT
            @P0 MEMBAR.SC.SYS
            STS [RZ+0x4], RZ
            EXIT)");
  EXPECT_THAT(events.memoryOrder, ElementsAre(0, 1, 4));
  ASSERT_EQ(events.fences.size(), 1U);
  EXPECT_EQ(events.fences.front().scope, ir::Scope::Gpu);
}

TEST(Events, SeveralListenersWatchOneRun) {
  const flow::KernelContext context(assembleKernel(kAffineStoreLoop));
  const ir::Launch launch = makeOneWarpLaunch(500);
  EventRecorder first;
  EventRecorder second;
  profile::CountingListener counter(context);
  const profile::LaunchCounts counts = counter.computeCounts(
      launch, interpreter::interpretLaunch(context, launch, {&first, &counter, &second}));
  EXPECT_FALSE(first.barriers.empty());
  EXPECT_EQ(first.blocks, second.blocks);
  EXPECT_EQ(counts.instructions[4].executed, makeExactCount(500'000));
  EXPECT_EQ(counts.instructions, profile::countLaunch(context, launch).instructions);
}

TEST(Tracer, InfiniteLoopDoesNotStopNextWarp) {
  struct ResumingPolicy : LoopPolicy {
    ResumingPolicy() : LoopPolicy(LoopMode::SkipEquivalent) {}
    // A tracer reuses its interpreter after a run that ends in this mode.
    uint64_t getGroupCountToRun(uint64_t /*groupCount*/, size_t /*depth*/) override {
      loopMode = LoopMode::EveryIteration;
      return 0;
    }
  };
  const ir::Launch launch = makeOneWarpLaunch(2);
  EventRecorder recorder;
  interpreter::Tracer tracer(flow::KernelContext(assembleKernel(R"(
            S2R R0, SR_CTAID.X
            ISETP.EQ.AND P0, PT, R0, RZ, PT
      spin: @P0 BRA $spin
            EXIT)")),
                             launch, {&recorder});
  ResumingPolicy policy;
  EXPECT_FALSE(tracer.traceWarp({{0, 0, 0}, 0}, 1000, policy));
  EXPECT_TRUE(tracer.traceWarp({{1, 0, 0}, 0}, 1000, policy));
  EXPECT_THAT(recorder.representedWarpCounts, ElementsAre(0, 1));
}

}  // namespace
}  // namespace warplint::test
