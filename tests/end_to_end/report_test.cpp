// Tests the text, CSV and JSON reports of `warplint analyze`.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include <cstdlib>
#include <stdexcept>

#include "tests/support/workspace.h"

namespace warplint::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::vector<std::string> getSlowReductionOptions() {
  return {"--kernel", "reduce_ill", "--grid", "8192", "--block", "256", "--arg", "2=16777216"};
}

std::vector<std::string> concatArguments(std::vector<std::string> arguments,
                                         const std::vector<std::string>& extraArguments) {
  llvm::append_range(arguments, extraArguments);
  return arguments;
}

/// Runs `analyze` on a copy of the recorded cubin `name`, with its source in the same directory.
toolchain::ProcessResult analyzeRecording(const std::string& name,
                                          const std::vector<std::string>& options) {
  const Workspace workspace;
  for (const char* extension : {".cubin", ".cu"})
    workspace.writeTextFile(
        name + extension,
        support::readFile(getProjectPath("tests/data/reference/" + name + extension)));
  return workspace.runWarplint(concatArguments({"analyze", name + ".cubin"}, options));
}

void expectGolden(const std::string& file, const toolchain::ProcessResult& result,
                  const std::string& directory = "tests/data/golden/") {
  ASSERT_EQ(result.exitCode, 0) << result.errors;
  const std::string path = getProjectPath(directory + file);
  if (std::getenv("WARPLINT_UPDATE_GOLDEN") != nullptr) support::writeFile(path, result.output);
  EXPECT_EQ(result.output, support::readFile(path))
      << "if the change is intended, run 'make golden'";
}

TEST(Golden, TextReportMatches) {
  expectGolden("reduce.txt", analyzeRecording("reduce", getSlowReductionOptions()));
}

TEST(Golden, TextReportWithDataDependenceAndInferredLaunchMatches) {
  expectGolden("data_dependent.txt", analyzeRecording("data_dependent", {}));
}

TEST(Golden, TextReportWithSpillsMatches) {
  expectGolden("spill.txt", analyzeRecording("pointwise_spill",
                                             {"--kernel", "8_blocks", "--grid", "512", "--block",
                                              "256", "--arg", "3=131072", "--arg", "4=64"}));
}

std::vector<std::string> getGatherOptions() {
  return {"--kernel", "gather", "--grid", "100", "--block", "256", "--arg", "n=25000"};
}

TEST(Golden, TextReportWithSassMatches) {
  expectGolden("gather.txt",
               analyzeRecording("data_dependent", concatArguments(getGatherOptions(), {"--sass"})));
}
TEST(Golden, CsvReportMatches) {
  expectGolden(
      "gather.csv",
      analyzeRecording("data_dependent", concatArguments(getGatherOptions(), {"--format", "csv"})));
}

TEST(Golden, JsonReportMatches) {
  toolchain::ProcessResult result =
      analyzeRecording("data_dependent", concatArguments(getGatherOptions(), {"--format", "json"}));
  // Print one value per line so that diffs of the golden file are readable.
  std::string indented;
  llvm::raw_string_ostream out(indented);
  llvm::json::OStream(out, 1).value(parseJson(result.output));
  result.output = indented + "\n";
  expectGolden("gather.json", result);
}

TEST(Golden, JsonSchemaMatches) {
  expectGolden("report.schema.json", Workspace().runWarplint({"--describe", "schema"}), "docs/");
}

/// Throws if the first kernel of `report` has no entry for `line`.
const llvm::json::Value& findLineEntry(const llvm::json::Value& report, int line) {
  for (const llvm::json::Value& entry : getJsonArray(report, "kernels/0/lines"))
    if (getJsonValue(entry, "line") == line) return entry;
  throw std::runtime_error("the report has no entry for line " + std::to_string(line));
}

llvm::json::Value makeExactJson(int64_t value) {
  return llvm::json::Object{{"value", value}, {"basis", "exact"}};
}

TEST(Report, SlowReductionSourceHasExactCounts) {
  const llvm::json::Value report = Workspace().runAnalyze(concatArguments(
      {getProjectPath("kernels/reduce.cu"), "--arch", "sm_90"}, getSlowReductionOptions()));
  EXPECT_EQ(getJsonValue(findLineEntry(report, 9), "sectors"), makeExactJson(16'777'216));
  EXPECT_EQ(getJsonValue(findLineEntry(report, 9), "sectors_ideal"), makeExactJson(2'097'152));
  EXPECT_EQ(getJsonValue(findLineEntry(report, 15), "wavefronts"), makeExactJson(1'048'576));
  EXPECT_EQ(getJsonValue(findLineEntry(report, 15), "wavefronts_ideal"), makeExactJson(524'288));
  EXPECT_EQ(getJsonValue(report, "kernels/0/metrics/smsp__inst_executed.sum"),
            makeExactJson(21'364'736));
}

TEST(Report, InclusiveLineCountsContainInlinedCode) {
  const llvm::json::Value report =
      parseJson(analyzeRecording("reduce", {"--format", "json", "--kernel", "well", "--grid", "10",
                                            "--block", "32", "--arg", "n4=1000"})
                    .output);
  // Each of the 10 warps executes 5 additions on this line and 5 shuffles inlined from a header.
  EXPECT_EQ(getJsonValue(findLineEntry(report, 36), "executed"), makeExactJson(50));
  EXPECT_EQ(getJsonValue(findLineEntry(report, 36), "inclusive/executed"), makeExactJson(100));
}

TEST(Report, ExampleLaunchesComeFromCallSites) {
  for (const char* name : {"data_dependent", "reduce", "spill", "transpose"}) {
    const llvm::json::Value report =
        Workspace().runAnalyze({getProjectPath("kernels/" + std::string(name) + ".cu")});
    ASSERT_FALSE(getJsonArray(report, "kernels").empty());
    for (const llvm::json::Value& kernel : getJsonArray(report, "kernels")) {
      EXPECT_EQ(getJsonValue(kernel, "instructions/0/executed/basis"), "exact");
      EXPECT_THAT(getJsonArray(kernel, "launch/guessed"), testing::IsEmpty());
    }
  }
}

TEST(Report, InferredBlockMatchesTileShape) {
  const llvm::json::Value report =
      parseJson(analyzeRecording("sgemm_ladder", {"--format", "json", "--kernel", "tiled"}).output);
  EXPECT_EQ(getJsonValue(report, "kernels/0/launch/block"), (llvm::json::Value{16, 16, 1}));
}

TEST(Report, OutputIsIndependentOfThreadCount) {
  const toolchain::ProcessResult serial =
      analyzeRecording("control_flow", {"--format", "json", "-j", "1"});
  ASSERT_EQ(serial.exitCode, 0) << serial.errors;
  ASSERT_GT(getJsonArray(parseJson(serial.output), "kernels").size(), 1);
  EXPECT_EQ(serial.output,
            analyzeRecording("control_flow", {"--format", "json", "-j", "4"}).output);
}

TEST(Report, SuggestsLineinfoFlagWhenMissing) {
  const toolchain::ProcessResult result = Workspace().runWarplint(
      {"analyze", getProjectPath("tests/data/recorded/accesses.cubin"), "--kernel", "variables"});
  EXPECT_EQ(result.exitCode, 0);
  EXPECT_THAT(result.output, testing::AllOf(HasSubstr("LDG.E"), HasSubstr("-lineinfo")));
}

TEST(Report, PipedOutputHasColorOnlyWhenRequested) {
  EXPECT_THAT(analyzeRecording("reduce", getSlowReductionOptions()).output, Not(HasSubstr("\033")));
  EXPECT_THAT(
      analyzeRecording("reduce", concatArguments(getSlowReductionOptions(), {"--color", "always"}))
          .output,
      HasSubstr("\033[1;31m"));
}

TEST(Report, EscapesControlCharactersAndCsvFormulas) {
  const Workspace workspace;
  workspace.writeTextFile(
      "=1+1.cu",
      "__global__ void k(int* p) { if (threadIdx.x) *p = 1; } // \033]0;title\007 caf\xe9\n");
  const std::string text = workspace.runWarplint({"analyze", "=1+1.cu"}).output;
  EXPECT_THAT(text, HasSubstr("?]0;title? caf"));
  EXPECT_TRUE(llvm::json::isUTF8(text));
  EXPECT_THAT(workspace.runWarplint({"analyze", "=1+1.cu", "--format", "csv"}).output,
              testing::AllOf(HasSubstr(",'=1+1.cu,"), HasSubstr("'@"), Not(HasSubstr(",=")),
                             Not(HasSubstr(",@"))));
}

}  // namespace
}  // namespace warplint::test
