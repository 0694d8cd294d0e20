#include <gmock/gmock.h>

#include "tests/support/assemble.h"

namespace warplint::test {
namespace {

using interpreter::RunOutcome;
using interpreter::RunStatus;

RunStatus predictStatus(llvm::StringRef listing, uint32_t blockCount = 1) {
  return PredictedKernel(listing, makeLaunch(blockCount, 32), {.stepBudget = 100'000})
      .profile.status;
}

TEST(RunStatus, DataDependentTrapDoesNotAbort) {
  const RunStatus status = predictStatus(R"(
            LDS R0, [RZ]
            ISETP.NE.AND P0, PT, R0, RZ, PT
            @P0 BPT.TRAP 0x1
            EXIT)");
  EXPECT_EQ(status.outcome, RunOutcome::Completed);
  EXPECT_FALSE(status.isAborted());
  EXPECT_FALSE(status.getUncertainty());
}

TEST(RunStatus, TrapHasItsInstruction) {
  const RunStatus status = predictStatus("NOP\nNOP\nBPT.TRAP 0x1\nEXIT");
  EXPECT_EQ(status, (RunStatus{RunOutcome::Trapped, 2}));
  EXPECT_TRUE(status.isAborted());
}

TEST(RunStatus, ExhaustedStepBudgetHasItsInstruction) {
  const RunStatus status = predictStatus("NOP\nspin: BRA $spin\nEXIT");
  EXPECT_EQ(status, (RunStatus{RunOutcome::StepBudgetExhausted, 1}));
  EXPECT_TRUE(status.isAborted());
}

TEST(RunStatus, SamplingDoesNotAbort) {
  const RunStatus status = predictStatus(R"(
            S2R R0, SR_CTAID.X
            POPC R0, R0
            STS [R0], RZ
            EXIT)",
                                         1 << 24);
  EXPECT_EQ(status.outcome, RunOutcome::Sampled);
  EXPECT_FALSE(status.isAborted());
}

TEST(RunStatus, OverflowAborts) {
  const RunStatus status = predictStatus(R"(
            MOV R0, RZ
      loop: IADD3 R0, R0, 0x1, RZ
            ISETP.LT.AND P0, PT, R0, 0x7fff0000, PT
            @P0 BRA $loop
            EXIT)",
                                         1 << 30);
  EXPECT_EQ(status.outcome, RunOutcome::Overflowed);
  EXPECT_TRUE(status.isAborted());
}

}  // namespace
}  // namespace warplint::test
