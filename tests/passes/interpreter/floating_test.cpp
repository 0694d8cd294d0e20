#include "passes/interpreter/floating.h"

#include <gmock/gmock.h>

#include <cmath>

namespace warplint::test {

using ir::Op;
using ir::Rounding;
using ir::Type;

namespace {

uint32_t getFloatBits(float value) { return std::bit_cast<uint32_t>(value); }

uint32_t evaluateFloatOp(Op op, ir::Mode mode, uint32_t a, uint32_t b = 0) {
  const std::array words{interpreter::splatWord(a), interpreter::splatWord(b)};
  const std::array sources{words.data(), &words[1]};
  return interpreter::evaluateFloatOperation(op, mode, sources, interpreter::kAllLanes)[0];
}

TEST(Reciprocal, MatchesH200OnEverySignificand) {
  uint64_t checksum = 0;
  for (uint32_t bits = getFloatBits(1); bits < getFloatBits(2); ++bits)
    checksum = checksum * 31 + interpreter::computeHardwareReciprocal(bits);
  // The expected checksum was computed from the results of `rcp.approx.ftz.f32` on an H200.
  EXPECT_EQ(checksum, 0x8f5538a748371755U);
}

TEST(Reciprocal, HandlesRangeLimits) {
  EXPECT_EQ(interpreter::computeHardwareReciprocal(getFloatBits(-4)), getFloatBits(-0.25F));
  EXPECT_EQ(interpreter::computeHardwareReciprocal(1), getFloatBits(INFINITY));
  EXPECT_EQ(interpreter::computeHardwareReciprocal(getFloatBits(-INFINITY)), getFloatBits(-0.0F));
  EXPECT_EQ(interpreter::computeHardwareReciprocal(getFloatBits(3e38F)), 0U);
}

TEST(FloatingPoint, AppliesRoundingMode) {
  const auto convertInteger = [](Rounding rounding, uint32_t integer) {
    return evaluateFloatOp(Op::Convert, {.from = Type::S32, .to = Type::F32, .rounding = rounding},
                           integer);
  };
  EXPECT_EQ(convertInteger(Rounding::Up, (1 << 24) + 1), getFloatBits(16777218.0F));
  EXPECT_EQ(convertInteger(Rounding::Nearest, (1 << 24) + 1), getFloatBits(16777216.0F));
  EXPECT_EQ(convertInteger(Rounding::Zero, 0U - (1 << 24) - 3), getFloatBits(-16777218.0F));
  EXPECT_EQ(
      evaluateFloatOp(Op::FloatAdd, {.from = Type::F32, .to = Type::F32, .rounding = Rounding::Up},
                      getFloatBits(1), getFloatBits(1e-20F)),
      getFloatBits(1) + 1);
}

TEST(FloatingPoint, IntegerConversionSaturates) {
  const ir::Mode mode{.from = Type::F32, .to = Type::S32, .rounding = Rounding::Down};
  EXPECT_EQ(evaluateFloatOp(Op::Convert, mode, getFloatBits(-0.5F)), ~0U);
  EXPECT_EQ(evaluateFloatOp(Op::Convert, mode, getFloatBits(1e20F)), 0x7fffffffU);
  EXPECT_EQ(evaluateFloatOp(Op::Convert, mode, getFloatBits(NAN)), 0U);
}

}  // namespace
}  // namespace warplint::test
