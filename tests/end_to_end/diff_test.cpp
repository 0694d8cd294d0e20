// Tests `warplint diff` on sources, binaries and saved reports.
#include "tests/support/check_result.h"

namespace warplint::test {
namespace {

using testing::HasSubstr;

class DiffTest : public testing::Test, protected Workspace {
 protected:
  void SetUp() override {
    writeTextFile("slow.cu", kBankConflictSource);
    writeTextFile("fast.cu",
                  "// moved\n\n" + replaceAll(kBankConflictSource, "[32][32]", "[32][33]"));
  }

  llvm::json::Value runDiff(const char* oldPath, const char* newPath, int expectedStatus) const {
    const toolchain::ProcessResult result =
        runWarplint({"diff", oldPath, newPath, "--format", "json"});
    EXPECT_EQ(result.exitCode, expectedStatus) << result.errors;
    return parseJson(result.output);
  }
};

TEST_F(DiffTest, NewWarningIsRegressionAndFixedWarningIsNot) {
  const llvm::json::Value regressionReport = runDiff("fast.cu", "slow.cu", 1);
  EXPECT_EQ(getJsonValue(regressionReport, "new_findings/0/rule"), "bank-conflict");
  EXPECT_EQ(getJsonValue(runDiff("slow.cu", "fast.cu", 0), "cured_findings/0/rule"),
            "bank-conflict");
  EXPECT_THAT(runWarplint({"diff", "fast.cu", "slow.cu"}).output,
              testing::AllOf(HasSubstr("1,015,808"), HasSubstr("tile[lane][j]")));
}

TEST_F(DiffTest, IgnoresMovedLinesAndRenamedVariables) {
  writeTextFile("moved.cu", "\n\n\n" + replaceAll(kBankConflictSource, "lane", "column"));
  const llvm::json::Value report = runDiff("slow.cu", "moved.cu", 0);
  EXPECT_THAT(getJsonArray(report, "kernels"), testing::IsEmpty());
  EXPECT_THAT(getJsonArray(report, "new_findings"), testing::IsEmpty());
}

TEST_F(DiffTest, SavedReportIsEquivalentToSource) {
  writeTextFile("fast.json", CheckResult(*this, {"fast.cu"}).output);
  // Only `diff` predicts the duration of every kernel, so a saved `check` report may lack it.
  llvm::json::Value timedReport = runDiff("fast.cu", "slow.cu", 1);
  const std::string durationPath = "kernels/0/changes/estimated_nanoseconds/";
  EXPECT_GT(getJsonValue(timedReport, durationPath + "new").getAsNumber(),
            1.3 * getJsonValue(timedReport, durationPath + "old").getAsNumber().value());
  timedReport.getAsObject()
      ->getArray("kernels")
      ->front()
      .getAsObject()
      ->getObject("changes")
      ->erase("estimated_nanoseconds");
  EXPECT_EQ(runDiff("fast.json", "slow.cu", 1), timedReport);
  writeTextFile("counts.json", runWarplint({"analyze", "slow.cu", "--format", "json"}).output);
  EXPECT_THAT(getJsonArray(runDiff("counts.json", "slow.cu", 0), "kernels"), testing::IsEmpty());
}

TEST_F(DiffTest, ExceededBudgetIsRegression) {
  writeTextFile("warplint.toml", "[[kernel]]\nmax-registers = 4\n");
  EXPECT_EQ(getJsonValue(runDiff("fast.cu", "fast.cu", 1), "new_findings/0/rule"), "budget");
}

TEST_F(DiffTest, UnanalyzedInputIsError) {
  writeTextFile("broken.cu", "nonsense");
  EXPECT_EQ(runWarplint({"diff", "slow.cu", "broken.cu"}).exitCode, 2);
  EXPECT_EQ(runWarplint({"diff", "missing.cu", "slow.cu"}).exitCode, 2);
}

TEST_F(DiffTest, ComparesNvccAndClangBinaries) {
  const toolchain::ProcessResult result =
      runWarplint({"diff", getProjectPath("tests/data/reference/reduce.cubin"),
                   getProjectPath("tests/data/reference/reduce_clang.cubin"), "--block", "256"});
  EXPECT_EQ(result.exitCode, 0) << result.output;
  EXPECT_THAT(result.output, testing::AllOf(HasSubstr("reduce_ill"), HasSubstr("137 -> 125")));
}

}  // namespace
}  // namespace warplint::test
