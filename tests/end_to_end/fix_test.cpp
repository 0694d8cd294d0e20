// Tests which candidate fixes `check` evaluates, and which of them `--fix` applies.
#include <filesystem>

#include "tests/support/check_result.h"

namespace warplint::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

class FixTest : public testing::Test, protected Workspace {
 protected:
  /// Writes `source` to a.cu, runs `check` with `options`, and reads the file back into
  /// `finalSource`.
  CheckResult checkSource(const std::string& source, const std::vector<std::string>& options) {
    writeTextFile("a.cu", source);
    CheckResult result(*this, options);
    finalSource = support::readFile(directory / "a.cu");
    return result;
  }

  std::string finalSource;
};

TEST_F(FixTest, EvaluatesPaddingWithoutModifyingSource) {
  const CheckResult result = checkSource(kBankConflictSource, {});
  EXPECT_EQ(result.getText("findings/0/tried"),
            "with tile[32][33], 32 wavefronts become 1; occupancy unchanged");
  EXPECT_EQ(finalSource, kBankConflictSource);
}

TEST_F(FixTest, ChangesOnlyArrayDimension) {
  const std::string source =
      "\xef\xbb\xbf// caf\xe9\r\n" +
      replaceAll(replaceAll(kBankConflictSource, "\n", "\r\n"), "[32][32]", "[32][1 << 5]");
  const CheckResult result = checkSource(source, {"--fix"});
  EXPECT_EQ(result.exitCode, 0) << result.errors;
  EXPECT_EQ(getJsonArray(result.report, "fixed").size(), 1);
  EXPECT_EQ(finalSource, replaceAll(source, "[1 << 5]", "[(1 << 5) + 1]"));
  EXPECT_THAT(CheckResult(*this, {}).getFindings(), IsEmpty());
}

TEST_F(FixTest, PreservesSymlinksAndPermissions) {
  namespace fs = std::filesystem;
  writeTextFile("real/a.txt", kBankConflictSource);
  fs::permissions(directory / "real/a.txt", fs::perms::owner_all);
  fs::create_symlink("real/a.txt", directory / "a.cu");
  EXPECT_EQ(CheckResult(*this, {"a.cu", "--fix"}).exitCode, 0);
  EXPECT_TRUE(fs::is_symlink(directory / "a.cu"));
  EXPECT_EQ(fs::status(directory / "real/a.txt").permissions(), fs::perms::owner_all);
  EXPECT_THAT(support::readFile(directory / "real/a.txt"), HasSubstr("[32][33]"));
}

TEST_F(FixTest, SkipsArrayWithLayoutDependentAccess) {
  for (const char* arrayAccess :
       {"(&tile[0][0])[j * 32 + lane] =", "((float*)tile)[j * 32 + lane] =",
        "tile[0][j * 32 + lane] =", "tile[j][lane] = sizeof(tile) +", "*(tile[j] + lane) ="}) {
    const std::string source = replaceAll(kBankConflictSource, "tile[j][lane] =", arrayAccess);
    EXPECT_EQ(checkSource(source, {"--fix"}).exitCode, 1) << arrayAccess;
    EXPECT_EQ(finalSource, source);
  }
}

TEST_F(FixTest, SuggestsSwizzleWhenPaddingIsNotApplicable) {
  const std::string flatSource =
      replaceAll(replaceAll(replaceAll(kBankConflictSource, "[32][32]", "[32 * 32]"), "[j][lane]",
                            "[j * 32 + lane]"),
                 "[lane][j]", "[lane * 32 + j]");
  EXPECT_THAT(checkSource(flatSource, {}).getText("findings/0/tried"),
              HasSubstr("i ^ ((i >> 5) & 31) by every access, 32 wavefronts become 1"));
  const std::string swizzledSource =
      replaceAll(replaceAll(flatSource, "[j * 32 + lane]", "[at(j * 32 + lane)]"),
                 "[lane * 32 + j]", "[at(lane * 32 + j)]");
  EXPECT_THAT(
      checkSource("__device__ int at(int i) { return i ^ ((i >> 5) & 31); }\n" + swizzledSource, {})
          .getFindings(),
      IsEmpty());
}

TEST_F(FixTest, PrecisionFixRequiresOption) {
  const std::string source =
      "__global__ void k(float* x) {\n  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n  "
      "x[i] = pow(x[i], 2.2) * 0.5;\n}\n";
  EXPECT_THAT(checkSource(source, {"--fix"}).getText("findings/0/tried"), HasSubstr("become 0"));
  EXPECT_EQ(finalSource, source);
  EXPECT_EQ(checkSource(source, {"--fix-precision"}).exitCode, 0);
  EXPECT_THAT(finalSource, HasSubstr("powf(x[i], 2.2f) * 0.5f;"));
}

TEST_F(FixTest, ReportsRegisterLimitTradeoff) {
  const CheckResult result(
      *this, {getProjectPath("kernels/rules/register-spill.cu"), "--kernel", "before"});
  EXPECT_THAT(
      result.getText("findings/0/tried"),
      testing::ContainsRegex(
          "__launch_bounds__.256, 4.: [0-9]+ registers, no spills, occupancy 50% instead of 100%"));
}

}  // namespace
}  // namespace warplint::test
