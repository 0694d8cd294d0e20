// Tests how loaded data, inferred arguments and the step budget affect the basis of each count
// (exact, assumed, estimated or unknown).
#include <gmock/gmock.h>

#include "passes/interpreter/tracer.h"
#include "passes/profile/explain.h"
#include "tests/support/assemble.h"

namespace warplint::test {

using ir::Reason;
using memory::MemoryCounter;

namespace {

/// Wraps `body` in a kernel in which R0 is the thread index, R3:R2 is a pointer, R4 is loaded data
/// that varies by lane, and R5 is loaded data that is warp-uniform.
std::string addLoadPrologue(const std::string& body) {
  return R"(S2R R0, SR_TID.X
            LDC.64 R2, c[0x0][0x210]
            IMAD.WIDE R6, R0, 0x4, R2
            LDG.E R4, desc[UR4][R6.64]
            LDG.E R5, desc[UR4][R2.64]
         )" +
         body + "\nEXIT";
}

ir::Count predictStoreSectors(const std::string& indexCode) {
  const PredictedKernel predicted(
      addLoadPrologue(indexCode + "\nIMAD.WIDE R8, R8, 0x4, R2\nSTG.E desc[UR4][R8.64], RZ"),
      makeLaunch(10, 32));
  return predicted.getCounts("STG").memory[MemoryCounter::Sectors];
}

TEST(Basis, DataDependentRowIsCoalescedWhenAligned) {
  EXPECT_EQ(predictStoreSectors("IMAD R8, R5, 0x20, R0"), makeExactCount(40));
  EXPECT_FALSE(predictStoreSectors("IADD3 R8, R5, R0, RZ").isKnown());
  // With a 32-byte stride, each lane accesses a separate sector for any base address.
  EXPECT_EQ(predictStoreSectors("IMAD R8, R0, 0x8, R5"), makeExactCount(320));
}

/// Predicts a reduction over each group of lanes with equal R8, which `labelCode` computes.
PredictedKernel predictGroupReduction(const std::string& labelCode) {
  return {addLoadPrologue(labelCode + R"(
            MATCH.ANY R9, R8
            BSSY B0, $after
            WARPSYNC.EXCLUSIVE R9
            REDUX.SUM UR6, R0
            BSYNC B0
            after: FADD R10, R0, R0)"),
          makeLaunch(10, 32)};
}

TEST(Basis, LaneGroupsWithDistinctMasksAreSerialized) {
  const PredictedKernel knownLabels = predictGroupReduction("LOP3.LUT R8, R0, 0x3, RZ, 0xc0, !PT");
  EXPECT_EQ(knownLabels.getCounts("REDUX").executed.value, 40);
  EXPECT_EQ(knownLabels.getCounts("REDUX").threads, makeExactCount(320));
  EXPECT_EQ(knownLabels.getCounts("WARPSYNC").divergentBranches.value, 30);
  const PredictedKernel loadedLabels = predictGroupReduction("MOV R8, R4");
  EXPECT_FALSE(loadedLabels.getCounts("REDUX").executed.isKnown());
  EXPECT_FALSE(loadedLabels.getCounts("WARPSYNC").divergentBranches.isKnown());
  EXPECT_EQ(loadedLabels.getCounts("FADD").executed, makeExactCount(10));
}

TEST(Basis, KernelEndingAtSerializedWarpSyncKeepsCounts) {
  const PredictedKernel predicted("S2R R0, SR_TID.X\nWARPSYNC.EXCLUSIVE R0", makeLaunch(10, 32));
  EXPECT_EQ(predicted.getCounts("S2R").executed.value, 10);
}

TEST(Basis, NonUniformMasksTakeDivergentReductionPath) {
  const PredictedKernel predicted(addLoadPrologue(R"(
            LOP3.LUT R8, R0, 0x10, RZ, 0xc0, !PT
            MOV R9, 0xffff
            SHF.L.U32 R9, R9, R8, RZ
            REDUX.OR UR6, R9
            R2UR P0, URZ, R9
            @!P0 BRA.DIV UR6, $slow
            REDUX.MAX UR6, R0
            EXIT
            slow: WARPSYNC.COLLECTIVE R9, $after
            REDUX.MIN UR6, R0
            after: NOP)"),
                                  makeLaunch(10, 32));
  EXPECT_EQ(predicted.getCounts("REDUX.MAX").executed.value, 0);
  EXPECT_EQ(predicted.getCounts("REDUX.MIN").executed.uncertainty.getBasis(), ir::Basis::Estimated);
}

TEST(Basis, GatherUncertaintyIdentifiesSourceLoad) {
  const PredictedKernel predicted(
      addLoadPrologue("IMAD.WIDE R8, R4, 0x4, R2\nSTG.E desc[UR4][R8.64], RZ"), makeLaunch(10, 32));
  const profile::InstructionCounts& store = predicted.getCounts("STG");
  EXPECT_EQ(store.memory[MemoryCounter::GlobalRequests], makeExactCount(10));
  EXPECT_EQ(profile::explainUncertainty(store.memory[MemoryCounter::Sectors].uncertainty,
                                        predicted.kernel, predicted.profile),
            "depends on the data of the load at offset 0x30");
}

TEST(Basis, DataDependentBranchTaintsOnlyItsRegion) {
  const PredictedKernel predicted(addLoadPrologue(R"(
            MOV R8, RZ
            BSSY B0, $after
            ISETP.GT.AND P0, PT, R4, 0x5, PT
            @P0 BRA $join
            STS [RZ], RZ
            MOV R8, 0x80
      join: BSYNC B0
     after: STG.E desc[UR4][R6.64], RZ
            LDS R9, [R8])"),
                                  makeLaunch(10, 32));
  EXPECT_FALSE(predicted.getCounts("STS").executed.isKnown());
  EXPECT_FALSE(predicted.getCounts("BSYNC").executed.isKnown());
  EXPECT_EQ(predicted.getCounts("BSYNC").threads, makeExactCount(320));
  EXPECT_EQ(predicted.getCounts("STG").memory[MemoryCounter::Sectors], makeExactCount(40));
  EXPECT_FALSE(predicted.getCounts("LDS").memory[MemoryCounter::Wavefronts].isKnown());
}

TEST(Basis, DivergenceWithoutBarrierPersistsToExit) {
  const auto predictCountAfterBranch = [](const std::string& reg) {
    return PredictedKernel(
               addLoadPrologue("ISETP.GT.AND P0, PT, " + reg +
                               ", 0x5, PT\n@P0 BRA $join\nSTS [RZ], RZ\njoin: LDS R9, [RZ]"),
               makeLaunch(10, 32))
        .getCounts("LDS")
        .executed;
  };
  EXPECT_FALSE(predictCountAfterBranch("R4").isKnown());
  EXPECT_EQ(predictCountAfterBranch("R5"), makeExactCount(10));
}

TEST(Basis, DataDependentSpinLoopTerminatesAndKeepsCostPerRequest) {
  const PredictedKernel predicted(addLoadPrologue(R"(
      wait: LDG.E.64 R8, desc[UR4][R2.64]
            ISETP.NE.AND P0, PT, R8, -0x7, PT
            @P0 BRA $wait)"),
                                  makeLaunch(1000, 32));
  EXPECT_EQ(predicted.getCounts("LDG.E.64").executed.uncertainty.reason, Reason::LoadedData);
  EXPECT_EQ(
      profile::computeCostPerRequest(predicted.getCounts("LDG.E.64"), MemoryCounter::Sectors).value,
      1);
  EXPECT_EQ(predicted.getCounts("EXIT").executed, makeExactCount(1000));
}

TEST(Basis, PointerIsAssumedNonNullAndKnownAligned) {
  const PredictedKernel predicted(addLoadPrologue(R"(
            LOP3.LUT P1, RZ, R2, 0xf, RZ, 0xc0, !PT
            @P1 EXIT
            ISETP.EQ.U32.AND P0, PT, R2, RZ, PT
            ISETP.EQ.AND.EX P0, PT, R3, RZ, PT, P0
            @P0 EXIT
            STS [RZ], RZ)"),
                                  makeLaunch(10, 32));
  EXPECT_EQ(predicted.getCounts("@P0 EXIT").executed, makeExactCount(10));
  EXPECT_EQ(predicted.getCounts("STS").executed, (ir::Count{10, {Reason::PointerValue}}));
}

TEST(Basis, SumOfTwoParametersHasUncertainAlignment) {
  const PredictedKernel predicted(addLoadPrologue(R"(
            IADD3 R8, P0, R6, c[0x0][0x218], RZ
            IADD3.X R9, R7, c[0x0][0x21c], RZ, P0, !PT
            STG.E desc[UR4][R8.64], RZ)"),
                                  makeLaunch(10, 32));
  EXPECT_EQ(predicted.getCounts("STG").memory[MemoryCounter::Sectors].uncertainty.reason,
            Reason::PointerSum);
}

TEST(Basis, InferredArgumentTaintsDependentCounts) {
  const PredictedKernel predicted(
      addLoadPrologue("ISETP.GE.AND P0, PT, R0, c[0x0][0x228], PT\n@P0 EXIT\nSTS [RZ], RZ"),
      makeLaunch(10, 32));
  EXPECT_EQ(predicted.getCounts("ISETP").executed, makeExactCount(10));
  EXPECT_EQ(predicted.getCounts("STS").threads, (ir::Count{320, {Reason::InferredArgument, 24}}));
}

TEST(Basis, UnmodeledOpcodeIsListedAndTaintsLaterCounts) {
  const PredictedKernel predicted(addLoadPrologue("FROB R8, R0\nSTS [RZ], RZ"), makeLaunch(10, 32));
  EXPECT_THAT(predicted.profile.unmodeledOpcodes, testing::ElementsAre("FROB"));
  EXPECT_EQ(predicted.getCounts("STS").executed.uncertainty.reason, Reason::Unmodeled);
}

TEST(Basis, TracksValuesThroughStack) {
  const PredictedKernel predicted(addLoadPrologue(R"(
            LDC R1, c[0x0][0x28]
            IADD3 R1, R1, -0x10, RZ
            IMAD.SHL.U32 R8, R0, 0x8, RZ
            STL [R1+0x4], R8
            LDL R9, [R1+0x4]
            LDS R9, [R9])"),
                                  makeLaunch(10, 32));
  EXPECT_EQ(predicted.getCounts("LDS").memory[MemoryCounter::Wavefronts], makeExactCount(20));
  EXPECT_EQ(predicted.getCounts("STL").memory[MemoryCounter::LocalSectors], makeExactCount(40));
}

TEST(Basis, UnconditionalTrapMakesCountsUnknown) {
  EXPECT_EQ(PredictedKernel(addLoadPrologue("BPT.TRAP 0x1"), makeLaunch(1, 32))
                .getCounts("S2R")
                .executed.uncertainty.reason,
            Reason::Trap);
}

TEST(StepBudget, InfiniteLoopReportsExhaustion) {
  for (const char* body :
       {"spin: BRA $spin", "spin: IMAD R0, R0, R0, 0x7\n STS [R0], RZ\n BRA $spin"})
    EXPECT_EQ(PredictedKernel(addLoadPrologue(body), makeLaunch(4, 32), {.stepBudget = 100'000})
                  .getCounts("S2R")
                  .executed.uncertainty.reason,
              Reason::StepBudget);
}

TEST(StepBudget, IrregularGridIsSampled) {
  const std::string code = R"(
            S2R R0, SR_CTAID.X
            POPC R0, R0
            LOP3.LUT P0, RZ, R0, 0x1, RZ, 0xc0, !PT
            @P0 EXIT
            STS [RZ], RZ
            EXIT)";
  const PredictedKernel predicted(code, makeLaunch(1 << 24, 32), {.stepBudget = 1'000'000});
  EXPECT_EQ(predicted.getCounts("S2R").executed.value, 1U << 24);
  EXPECT_EQ(predicted.getCounts("STS").executed.uncertainty.reason, Reason::Sampled);
  EXPECT_NEAR(static_cast<double>(predicted.getCounts("STS").executed.value), 1 << 23, 1 << 19);
}

TEST(Trace, RecordsPathAndAddressesOfOneWarp) {
  const ir::Kernel kernel = assembleKernel(
      "S2R R0, SR_TID.X\nS2R R1, SR_CTAID.X\nIMAD R0, R0, 0x4, R1\nSTS.U8 [R0+0x400], RZ\nEXIT");
  ir::Launch launch;
  launch.grid = {9, 1, 1};
  launch.block = {34, 1, 1};
  std::vector<interpreter::TraceEntry> trace;
  interpreter::traceWarps(
      flow::KernelContext(kernel), launch, std::array{interpreter::WarpId{{7, 0, 0}, 1}}, 1000,
      true, [&](std::vector<interpreter::TraceEntry> entries) { trace = std::move(entries); });
  ASSERT_EQ(trace.size(), 6U);
  EXPECT_EQ(trace.back().lanes, 3U);
  EXPECT_THAT(trace.back().addresses, testing::ElementsAre(0x400 + 128 + 7, 0x400 + 132 + 7));
}

}  // namespace
}  // namespace warplint::test
