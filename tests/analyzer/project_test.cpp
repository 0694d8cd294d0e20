#include <gmock/gmock.h>

#include "analyzer/source/arguments.h"
#include "analyzer/source/signature.h"
#include "passes/ir/error.h"

namespace warplint::test {
namespace {

using Kind = ir::Parameter::Kind;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// Applies the `--arg` setting `text` and returns the parameter bytes in hexadecimal, with a dot
/// for each unset byte.
std::string encodeArgument(const std::string& text) {
  ir::Kernel kernel;
  kernel.parameters = {{0, 4, Kind::Unspecified, "n"},
                       {4, 4, Kind::Float, "scale"},
                       {8, 12},
                       {20, 1, Kind::Integer}};
  std::vector<ir::ArgumentByte> bytes(kernel.getParameterBytes());
  if (!source::applyArgument(source::parseArgument(text), kernel, bytes))
    return "no such parameter";
  std::string result;
  for (const ir::ArgumentByte byte : bytes)
    result +=
        byte.origin == ir::ArgumentByte::Origin::Specified
            ? std::string{"0123456789abcdef"[byte.value / 16], "0123456789abcdef"[byte.value % 16]}
            : ".";
  return result.erase(result.find_last_not_of('.') + 1);
}

TEST(Arguments, SetsValueByIndexNameOrFieldOffset) {
  EXPECT_EQ(encodeArgument("0=258"), "02010000");
  EXPECT_EQ(encodeArgument("n=-2"), "feffffff");
  EXPECT_EQ(encodeArgument("n=0x1e"), "1e000000");
  EXPECT_EQ(encodeArgument("n=010"), "0a000000");
  EXPECT_EQ(encodeArgument("0=1e0"), "0000803f");
  EXPECT_EQ(encodeArgument("scale=2"), "....00000040");
  EXPECT_EQ(encodeArgument("scale=0.5f"), "....0000003f");
  EXPECT_EQ(encodeArgument("2+2:f16=1"), "..........003c");
  EXPECT_EQ(encodeArgument("3=true"), "....................01");
  EXPECT_EQ(encodeArgument("4=1"), "no such parameter");
}

TEST(Arguments, RejectsInvalidSettingWithCause) {
  for (const auto& [text, expectedError] :
       std::map<std::string, std::string>{{"n", "INDEX=VALUE"},
                                          {"n=4294967296", "does not fit in 4 bytes"},
                                          {"n=1,000", "not an integer"},
                                          {"n=1e99", "too large"},
                                          {"2=1", "struct of 12 bytes"},
                                          {"2+10:i32=1", "only 12 bytes"},
                                          {"2+4=1", "OFFSET:TYPE"},
                                          {"2+4:int=1", "must be one of"},
                                          {"3=1.5", "not a float"}})
    EXPECT_THAT([setting = text] { encodeArgument(setting); },
                ThrowsMessage<ir::Error>(HasSubstr(expectedError)));
}

TEST(Shape, ParsesOneToThreeDimensions) {
  EXPECT_EQ(source::parseShape("32, 8", "--block"), (ir::Dim3{32, 8, 1}));
  for (const char* text : {"", "1,2,3,4", "-1", "32x8", "1,024", "1,,2", "4294967296"})
    EXPECT_THROW(source::parseShape(text, "--block"), ir::Error) << text;
}

TEST(Signature, TakesNamesFromNearestDeclarationAndKindsFromSymbol) {
  ir::Kernel kernel;
  kernel.name = "_Z5scaleIfEvPT_S0_m4PairIiiE";
  kernel.parameters.resize(4);
  source::annotateParameters(
      kernel,
      source::Tokens("void scale(int a, int b, int c, int d);\n"
                     "template <class T> __global__ void __launch_bounds__(256, 2)\n"
                     "scale(T* __restrict__ data, /* a, b */ const T factor, // x)\n"
                     "      size_t, Pair<int, int> shape = {1, 2}) {}\n"
                     "void scale(int e, int f, int g, int h);"),
      4);
  std::vector<std::pair<std::string, Kind>> actual;
  actual.reserve(kernel.parameters.size());
  for (const ir::Parameter& parameter : kernel.parameters)
    actual.emplace_back(parameter.name, parameter.kind);
  using testing::Pair;
  EXPECT_THAT(actual,
              testing::ElementsAre(Pair("data", Kind::Pointer), Pair("factor", Kind::Float),
                                   Pair("", Kind::Integer), Pair("shape", Kind::Unspecified)));
  EXPECT_EQ(source::getQualifiedName(kernel.name), "scale");
}

}  // namespace
}  // namespace warplint::test
