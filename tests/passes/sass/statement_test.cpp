#include "passes/sass/statement.h"

#include <gmock/gmock.h>

namespace warplint::sass {
namespace {

using Kind = Argument::Kind;

TEST(Statement, ParsesPredicatedLoad) {
  const Statement statement = parseStatement("@!P3 LDG.E.64 R16, desc[UR6][R2.64+-0x10]");
  EXPECT_EQ(statement.guard.reg, (ir::Operand{ir::RegisterFile::Predicate, 3}));
  EXPECT_TRUE(statement.guard.inverted);
  EXPECT_EQ(statement.opcode, "LDG");
  EXPECT_THAT(statement.modifiers, testing::ElementsAre("E", "64"));
  ASSERT_EQ(statement.arguments.size(), 2U);
  const Argument& address = statement.arguments[1];
  EXPECT_EQ(address.kind, Kind::Address);
  EXPECT_EQ(address.reg, (ir::Operand{ir::RegisterFile::General, 2}));
  EXPECT_EQ(address.descriptor, (ir::Operand{ir::RegisterFile::Uniform, 6}));
  EXPECT_EQ(address.suffix, "64");
  EXPECT_EQ(address.value, -16);
}

TEST(Statement, ClassifiesArgumentKinds) {
  std::vector<Kind> kinds;
  for (const Argument& argument :
       parseStatement(
           "X RZ, !UPT, -0x1, -1.5e-07, +INF, 2D, PR, c[0x3][R2+0x8], gdesc[UR4].tnspB, [UR5]")
           .arguments)
    kinds.push_back(argument.kind);
  EXPECT_THAT(kinds, testing::ElementsAre(Kind::Register, Kind::Predicate, Kind::Integer,
                                          Kind::Float, Kind::Float, Kind::Name, Kind::Name,
                                          Kind::Constant, Kind::Descriptor, Kind::Address));
}

TEST(Statement, ParsesNegationAbsoluteValueAndSuffix) {
  const Argument argument = parseStatement("HADD2 R0, -|R5|.H1_H1").arguments[1];
  EXPECT_TRUE(argument.negated && argument.absolute);
  EXPECT_EQ(argument.reg.index, 5U);
  EXPECT_EQ(argument.suffix, "H1_H1");
}

}  // namespace
}  // namespace warplint::sass
