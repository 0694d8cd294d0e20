// Compares lifted integer instructions with C++ arithmetic. The recording `arithmetic` compares
// them with a GPU.
#include <gmock/gmock.h>

#include <bit>

#include "passes/ir/arithmetic.h"
#include "tests/support/assemble.h"
#include "tests/support/random.h"

namespace warplint::test {
namespace {

/// The values of R2 to R5. Each test case writes its result to R1:R0.
struct Inputs {
  uint32_t a, b, c, d;

  [[nodiscard]] int32_t getSignedA() const { return static_cast<int32_t>(a); }
  [[nodiscard]] int32_t getSignedB() const { return static_cast<int32_t>(b); }
  [[nodiscard]] uint64_t getWideAb() const { return uint64_t{b} << 32 | a; }
  [[nodiscard]] uint64_t getWideCd() const { return uint64_t{d} << 32 | c; }
};

struct SemanticsCase {
  const char* code;
  uint64_t (*computeExpected)(Inputs);
};

uint64_t evaluateKernel(const ir::Kernel& kernel, Inputs inputs) {
  const auto makeRegister = [](uint32_t index) {
    return ir::Operand{ir::RegisterFile::General, index};
  };
  std::map<ir::Operand, uint32_t> state{{makeRegister(2), inputs.a},
                                        {makeRegister(3), inputs.b},
                                        {makeRegister(4), inputs.c},
                                        {makeRegister(5), inputs.d}};
  const auto readOperand = [&](ir::Operand operand) {
    return operand.isImmediate() ? operand.index : state[operand];
  };
  for (const ir::Instruction& instruction : kernel.instructions)
    for (const ir::Operation& operation : instruction.operations) {
      EXPECT_TRUE(ir::isIntegerOp(operation.op)) << instruction.text;
      state[operation.result] =
          ir::evaluateIntegerOp(operation.op, operation.mode, readOperand(operation.source[0]),
                                readOperand(operation.source[1]), readOperand(operation.source[2]));
    }
  return uint64_t{state[makeRegister(1)]} << 32 | state[makeRegister(0)];
}

uint64_t truncateTo32(int64_t value) { return static_cast<uint32_t>(value); }
uint64_t toUnsigned(int64_t value) { return static_cast<uint64_t>(value); }

constexpr std::array kCases{
    SemanticsCase{"IADD3 R0, -R2, R3, 0x7",
                  [](Inputs inputs) { return truncateTo32(inputs.b - inputs.a + 7); }},
    SemanticsCase{"IADD3 R0, P0, R2, R4, RZ\n IADD3.X R1, R3, R5, RZ, P0, !PT",
                  [](Inputs inputs) { return inputs.getWideAb() + inputs.getWideCd(); }},
    SemanticsCase{"IADD3 R0, P0, R2, -R4, RZ\n IMAD.X R1, R3, 0x1, ~R5, P0",
                  [](Inputs inputs) { return inputs.getWideAb() - inputs.getWideCd(); }},
    SemanticsCase{"IADD3 R0, P0, P1, R2, -R4, R3\n IADD3.X R1, R3, ~R5, RZ, P0, P1",
                  [](Inputs inputs) { return inputs.getWideAb() - inputs.getWideCd() + inputs.b; }},
    SemanticsCase{"UIADD3.64 R0, R2, -R4, URZ",
                  [](Inputs inputs) { return inputs.getWideAb() - inputs.getWideCd(); }},
    SemanticsCase{"IMAD R0, R2, R3, -R4",
                  [](Inputs inputs) { return truncateTo32(inputs.a * inputs.b - inputs.c); }},
    SemanticsCase{"IMAD.WIDE R0, R2, R3, R4",
                  [](Inputs inputs) {
                    return toUnsigned(int64_t{inputs.getSignedA()} * inputs.getSignedB()) +
                           inputs.getWideCd();
                  }},
    SemanticsCase{"IMAD.WIDE.U32 R2, R2, R3, R4\n MOV R0, R2\n MOV R1, R3",
                  [](Inputs inputs) { return uint64_t{inputs.a} * inputs.b + inputs.getWideCd(); }},
    SemanticsCase{"IMAD.HI.U32 R0, P0, R2, R3, R4\n SEL R1, RZ, 0x1, !P0",
                  [](Inputs inputs) {
                    const uint64_t sum = uint64_t{inputs.a} * inputs.b + inputs.getWideCd();
                    return sum >> 32 | (sum < inputs.getWideCd() ? uint64_t{1} << 32 : 0);
                  }},
    SemanticsCase{"LEA R0, P0, R2, R4, 0x5\n LEA.HI.X R1, R2, R5, R3, 0x5, P0",
                  [](Inputs inputs) { return inputs.getWideAb() * 32 + inputs.getWideCd(); }},
    SemanticsCase{"LEA R0, P0, -R2, R4, 0x3\n LEA.HI.X R1, ~R2, R5, R3, 0x3, P0",
                  [](Inputs inputs) { return inputs.getWideCd() - inputs.getWideAb() * 8; }},
    SemanticsCase{"LEA R0, P0, R2, R4, 0x2\n LEA.HI.X.SX32 R1, R2, R5, 0x2, P0",
                  [](Inputs inputs) {
                    return toUnsigned(int64_t{inputs.getSignedA()} * 4) + inputs.getWideCd();
                  }},
    SemanticsCase{
        "LEA.HI.SX32 R0, R2, R3, 0x1f",
        [](Inputs inputs) { return truncateTo32(int64_t{inputs.getSignedA() >> 1} + inputs.b); }},
    SemanticsCase{"SHF.L.U32 R0, R2, R4, RZ\n SHF.L.U64.HI R1, R2, R4, R3",
                  [](Inputs inputs) { return inputs.c < 64 ? inputs.getWideAb() << inputs.c : 0; }},
    SemanticsCase{"SHF.R.S64 R0, R2, R4, R3\n SHF.R.S32.HI R1, RZ, R4, R3",
                  [](Inputs inputs) {
                    return toUnsigned(static_cast<int64_t>(inputs.getWideAb()) >>
                                      std::min(inputs.c, 63U));
                  }},
    SemanticsCase{"SHF.L.W.U32.HI R0, R2, R4, R2",
                  [](Inputs inputs) {
                    return truncateTo32(std::rotl(inputs.a, static_cast<int>(inputs.c % 32)));
                  }},
    SemanticsCase{"SHF.R.S32.HI R0, RZ, 0x1f, R2",
                  [](Inputs inputs) { return truncateTo32(inputs.getSignedA() >> 31); }},
    SemanticsCase{"LOP3.LUT P0, R0, R2, R3, R4, 0x78, !PT\n SEL R1, RZ, 0x1, !P0",
                  [](Inputs inputs) {
                    const uint64_t value = inputs.a ^ (inputs.b & inputs.c);
                    return value == 0 ? 0 : value | uint64_t{1} << 32;
                  }},
    SemanticsCase{
        "ISETP.GE.U32.AND P0, PT, R2, R4, PT\n ISETP.GE.AND.EX P0, PT, R3, R5, PT, P0\n SEL R0, "
        "RZ, 0x1, !P0",
        [](Inputs inputs) {
          return truncateTo32(static_cast<int64_t>(inputs.getWideAb()) >=
                                      static_cast<int64_t>(inputs.getWideCd())
                                  ? 1
                                  : 0);
        }},
    SemanticsCase{
        "ISETP.LT.AND P1, PT, R2, R3, PT\n ISETP.EQ.OR P0, P2, R4, R5, P1\n P2R R0, PR, RZ, 0x5",
        [](Inputs inputs) {
          return truncateTo32(inputs.getSignedA() < inputs.getSignedB() ? 5
                              : inputs.c == inputs.d                    ? 1
                                                                        : 4);
        }},
    SemanticsCase{
        "IABS R0, R2",
        [](Inputs inputs) { return truncateTo32(std::abs(int64_t{inputs.getSignedA()})); }},
    SemanticsCase{"VIMNMX R0, R2, R3, PT\n VIADDMNMX.U32 R1, R2, R3, R4, !PT",
                  [](Inputs inputs) {
                    return truncateTo32(std::min(inputs.getSignedA(), inputs.getSignedB())) |
                           uint64_t{std::max(inputs.a + inputs.b, inputs.c)} << 32;
                  }},
    SemanticsCase{"PRMT R0, R2, 0x9910, RZ\n PRMT R1, R2, 0x4567, R3",
                  [](Inputs inputs) {
                    return truncateTo32(static_cast<int16_t>(inputs.a)) |
                           uint64_t{__builtin_bswap32(inputs.b)} << 32;
                  }},
    SemanticsCase{"SGXT R0, R2, 0x10\n SGXT.U32 R1, R2, 0x5",
                  [](Inputs inputs) {
                    return truncateTo32(static_cast<int16_t>(inputs.a)) | uint64_t{inputs.a % 32}
                                                                              << 32;
                  }},
    SemanticsCase{"BREV R6, R2\n FLO.U32.SH R0, R6\n POPC R1, ~R2",
                  [](Inputs inputs) {
                    return truncateTo32(inputs.a == 0 ? -1 : std::countr_zero(inputs.a)) |
                           truncateTo32(std::popcount(~inputs.a)) << 32;
                  }},
};

TEST(Semantics, IntegerInstructionsMatchCppArithmetic) {
  Random random(1);
  for (const SemanticsCase& testCase : kCases) {
    const ir::Kernel kernel = assembleKernel(std::string(testCase.code) + "\nEXIT");
    for (int trial = 0; trial < 2000; ++trial) {
      const Inputs inputs{random.nextEdgeCase(), random.nextEdgeCase(), random.nextEdgeCase(),
                          random.nextEdgeCase()};
      ASSERT_EQ(evaluateKernel(kernel, inputs), testCase.computeExpected(inputs))
          << testCase.code << " on " << inputs.a << ' ' << inputs.b << ' ' << inputs.c << ' '
          << inputs.d;
    }
  }
}

}  // namespace
}  // namespace warplint::test
