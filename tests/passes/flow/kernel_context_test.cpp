#include "passes/flow/kernel_context.h"

#include <gmock/gmock.h>

#include <thread>

#include "tests/support/assemble.h"

namespace warplint::test {
namespace {

constexpr const char* kCountingLoop = R"(
            MOV R0, RZ
      loop: IADD3 R0, R0, 0x1, RZ
            ISETP.LT.AND P0, PT, R0, 0x9, PT
            @P0 BRA $loop
            EXIT)";

std::vector<const void*> getAnalysisAddresses(const flow::KernelContext& context) {
  return {&context.getRegions().getRegion(1),
          &context.getDependencies(),
          &context.getLiveRegisterCounts(),
          &context.getProgram(),
          &context.getCfg(),
          &context.getKernel()};
}

TEST(Lazy, ComputesOnceAcrossThreads) {
  const flow::Lazy<int> lazy;
  std::atomic<int> callCount = 0;
  std::array<int, 8> results{};
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (int& result : results)
      threads.emplace_back([&] {
        result = lazy.getOrCompute([&] {
          std::this_thread::sleep_for(std::chrono::milliseconds(5));
          return ++callCount;
        });
      });
  }
  EXPECT_EQ(callCount, 1);
  EXPECT_THAT(results, testing::Each(1));
}

TEST(Lazy, RetriesAfterException) {
  const flow::Lazy<int> lazy;
  EXPECT_THROW(lazy.getOrCompute([]() -> int { throw std::runtime_error("failed"); }),
               std::runtime_error);
  EXPECT_EQ(lazy.getOrCompute([] { return 7; }), 7);
  EXPECT_EQ(lazy.getOrCompute([] { return 8; }), 7);
}

TEST(KernelContext, CopiesOnOtherThreadsShareEachAnalysis) {
  const flow::KernelContext context(assembleKernel(kCountingLoop));
  std::array<std::vector<const void*>, 4> results;
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::vector<const void*>& result : results)
      threads.emplace_back([&result, context] { result = getAnalysisAddresses(context); });
  }
  EXPECT_THAT(results, testing::Each(getAnalysisAddresses(context)));
}

TEST(KernelContext, AnalysesSurviveMoveAndDestructionOfOwner) {
  auto owner = std::make_unique<flow::KernelContext>(assembleKernel(kCountingLoop));
  const std::vector<const void*> addresses = getAnalysisAddresses(*owner);
  const flow::KernelContext context = std::move(*owner);
  owner.reset();
  EXPECT_EQ(getAnalysisAddresses(context), addresses);
  EXPECT_EQ(context.getProgram().kernel, &context.getKernel());
  EXPECT_EQ(context.getProgram().loops.loops.size(), 1U);
}

TEST(KernelContext, CallTargetNeedsNoSubroutineSymbol) {
  ir::Kernel kernel = assembleKernel("CALL.REL.NOINC $fn\nEXIT\nfn: RET.REL.NODEC R20 0x0");
  kernel.subroutines.clear();
  const flow::KernelContext context(std::move(kernel));
  ASSERT_EQ(context.getProgram().blocks.size(), 3U);
  EXPECT_FALSE(context.getProgram().blocks.front().cold);
}

}  // namespace
}  // namespace warplint::test
