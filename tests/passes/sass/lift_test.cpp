#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "passes/ir/error.h"
#include "tests/support/assemble.h"

namespace warplint::test {
namespace {

/// Lifts the instruction `text` and formats its registers as "WRITES <- READS".
std::string formatRegisterUsage(const std::string& text) {
  const ir::Instruction instruction = assembleKernel(text + "\nEXIT").instructions.front();
  const auto formatRegisterList = [](std::vector<ir::Operand> registers) {
    std::ranges::sort(registers);
    return llvm::join(llvm::map_range(registers, [](ir::Operand reg) { return ir::getName(reg); }),
                      " ");
  };
  return formatRegisterList(instruction.writes) + " <- " + formatRegisterList(instruction.reads);
}

TEST(Lift, ComputesRegisterWidthOfEachOperand) {
  EXPECT_EQ(formatRegisterUsage("IMAD.WIDE R4, R2, 0x10, R8"), "R4 R5 <- R2 R8 R9");
  EXPECT_EQ(formatRegisterUsage("@!P3 LDG.E.128 R4, desc[UR6][R2.64]"),
            "R4 R5 R6 R7 <- R2 R3 P3 UR6 UR7");
  EXPECT_EQ(formatRegisterUsage("IADD3 R1, P0, P1, R2, UR3, RZ"), "R1 P0 P1 <- R2 UR3");
  EXPECT_EQ(formatRegisterUsage("DFMA R0, R2, -R4, UR8"), "R0 R1 <- R2 R3 R4 R5 UR8 UR9");
  EXPECT_EQ(formatRegisterUsage("F2F.F32.F64 R0, R2"), "R0 <- R2 R3");
  EXPECT_EQ(formatRegisterUsage("HMMA.16816.F32 R0, R4, R8, RZ"),
            "R0 R1 R2 R3 <- R4 R5 R6 R7 R8 R9");
  EXPECT_EQ(formatRegisterUsage("ATOMS.CAS.64 R0, [R2], R4, R6"), "R0 R1 <- R2 R4 R5 R6 R7");
  EXPECT_EQ(formatRegisterUsage("LDSM.16.M88.2 R0, [R3+UR4+0x10]"), "R0 R1 <- R3 UR4");
  EXPECT_EQ(formatRegisterUsage("TEX.LL RZ, R20, R2, R20, UR4, 0x0, 2D, 0x3"),
            "R20 R21 <- R2 R3 R20 UR4 UR5");
  EXPECT_EQ(formatRegisterUsage("R2P PR, R0, 0x6"), "P1 P2 <- R0");
}

TEST(Lift, AcceptsTextureInstructionWithoutOperands) {
  EXPECT_EQ(formatRegisterUsage("TEX"), " <- ");
}

TEST(Lift, FoldsMoveAliasToSingleOperation) {
  const ir::Instruction move =
      assembleKernel("IMAD.MOV.U32 R1, RZ, RZ, R2\nEXIT").instructions.front();
  ASSERT_EQ(move.operations.size(), 1U);
  EXPECT_EQ(move.operations.front().op, ir::Op::Move);
  EXPECT_EQ(move.category, ir::Category::Move);
  EXPECT_EQ(move.pipe, ir::Pipe::Fma);
}

TEST(Lift, DropsPaddingButKeepsReachableLoop) {
  EXPECT_EQ(assembleKernel("EXIT\n end: BRA $end\n NOP\n NOP").instructions.size(), 1U);
  EXPECT_EQ(assembleKernel("@P0 EXIT\n end: BRA $end\n NOP").instructions.size(), 2U);
}

TEST(Lift, TreatsIntraFunctionCallAsBranch) {
  EXPECT_EQ(assembleKernel("CALL.REL.NOINC $end\n end: EXIT").instructions.front().control.flow,
            ir::Flow::Branch);
}

TEST(Lift, RejectsBranchOutsideKernel) {
  EXPECT_THROW(assembleKernel("BRA 0x100\nEXIT"), ir::Error);
}

TEST(IrValidator, DetectsUndeclaredRegisterRead) {
  ir::Kernel kernel = assembleKernel("IADD3 R0, R1, R2, RZ\nEXIT");
  kernel.instructions.front().reads.pop_back();
  EXPECT_THAT(ir::validateKernel(kernel), testing::ElementsAre(testing::HasSubstr("reads R2")));
}

}  // namespace
}  // namespace warplint::test
