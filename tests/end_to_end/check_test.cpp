// Tests how `warplint check` discovers files, flags and launches, and how it reports code that it
// did not analyze.
#include "tests/support/check_result.h"

namespace warplint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class CheckTest : public testing::Test, protected Workspace {
 protected:
  [[nodiscard]] CheckResult runCheck(std::vector<std::string> arguments = {}) const {
    arguments.insert(arguments.begin(), "--no-cures");
    return {*this, arguments};
  }

  void expectError(const std::string& expectedError) const {
    const CheckResult result = runCheck();
    EXPECT_EQ(result.exitCode, 2) << expectedError;
    EXPECT_THAT(result.errors, HasSubstr(expectedError));
  }
};

TEST_F(CheckTest, FindingHasLocationEvidenceAndCost) {
  writeTextFile("a.cu", kBankConflictSource);
  const CheckResult result = runCheck({"a.cu"});
  EXPECT_EQ(result.exitCode, 1);
  ASSERT_THAT(result.getFindings(), ElementsAre("a.cu:7: warning bank-conflict"));
  EXPECT_EQ(getJsonValue(result.report, "findings/0/column"), 35);
  EXPECT_THAT(result.getText("findings/0/evidence"),
              HasSubstr("stride 128 B\nbank  0: lanes 0 1 2"));
  EXPECT_EQ(getJsonValue(result.report, "findings/0/cost/value"), 1024 * 1024);
  EXPECT_EQ(getJsonValue(result.report, "findings/0/cost/ideal"), 32 * 1024);
  EXPECT_EQ(result.getText("findings/0/basis"), "exact");
}

TEST_F(CheckTest, HandlesBomCrlfLatin1AndSpecialPaths) {
  for (const std::string& text :
       {"\xef\xbb\xbf" + replaceAll(kBankConflictSource, "\n", "\r\n"),
        replaceAll(kBankConflictSource, "__syncthreads();", "__syncthreads();  // caf\xe9")}) {
    writeTextFile("my $dir, 中文/a b.cu", text);
    const CheckResult result = runCheck();
    ASSERT_THAT(result.getFindings(), ElementsAre("my $dir, 中文/a b.cu:7: warning bank-conflict"));
    EXPECT_EQ(getJsonValue(result.report, "findings/0/column"), 35);
  }
}

TEST_F(CheckTest, CompileErrorDoesNotBlockOtherFiles) {
  writeTextFile("a.cu", kBankConflictSource);
  writeTextFile("broken.cu", "__global__ void k() { nonsense; }\n");
  const CheckResult result = runCheck();
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.getFindings(), ElementsAre("a.cu:7: warning bank-conflict"));
  EXPECT_THAT(result.errors, testing::AllOf(HasSubstr("broken.cu"), HasSubstr("nonsense")));
}

TEST_F(CheckTest, SuggestsIncludePathForMissingHeader) {
  writeTextFile("warplint.toml", "");
  writeTextFile("src/a.cu", "#include <lib/sizes.h>\n");
  expectError("Pass the directory of lib/sizes.h with -I");
  writeTextFile("api/lib/sizes.h", "");
  expectError("Pass -Iapi after `--`");
}

TEST_F(CheckTest, InfersBlockShapeFromAssertion) {
  writeTextFile("a.cu", R"(#include <cassert>
__global__ void rows(float* out) {
  assert(blockDim.x == 4 && blockDim.y == 8);
  out[64 * (blockIdx.x * 256 + threadIdx.z * 32 + threadIdx.y * 4 + threadIdx.x)] = 0;
})");
  const CheckResult result = runCheck();
  EXPECT_THAT(result.getFindings(), ElementsAre("a.cu:4: warning uncoalesced-global"));
  EXPECT_THAT(result.getText("findings/0/premise"), HasSubstr("block 4x8x8"));
}

TEST_F(CheckTest, InfersEnumArgumentFromAssertionAndAllowsTrapStub) {
  writeTextFile("a.cu", R"(#include <cassert>
enum Mode { kSet, kAdd };
__global__ void chosen(float* out, int n, Mode mode) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(mode == kSet || mode == kAdd);
  if (i < n) out[i] = mode == kAdd ? out[i] + 1 : 1;
}
__global__ void for_another_gpu(float* out) { __trap(); })");
  const CheckResult result = runCheck();
  EXPECT_EQ(result.exitCode, 0) << result.errors;
  EXPECT_THAT(result.errors,
              HasSubstr("for_another_gpu: as compiled for this target it only traps"));
}

TEST_F(CheckTest, CompilesUnresolvedExternAsRelocatable) {
  writeTextFile("a.cu", std::string(kBankConflictSource) + R"(__device__ float elsewhere(float x);
__global__ void caller(float* x) { x[threadIdx.x] = elsewhere(x[threadIdx.x]); })");
  const CheckResult result = runCheck();
  EXPECT_THAT(result.getFindings(), testing::Contains("a.cu:7: warning bank-conflict"));
  EXPECT_THAT(result.errors, HasSubstr("-rdc=true"));
}

TEST_F(CheckTest, DowngradesToolkitHeaderFindingToNote) {
  for (const auto& [includeDirectory, severity] :
       {std::pair("kit/include/cccl/", "note"), {"own/cuda/include/", "warning"}}) {
    const std::string header = std::string(includeDirectory) + "spread.h";
    writeTextFile(header, replaceAll(kStridedStoreSource, "STRIDE", "32"));
    writeTextFile("a.cu", "#include \"" + header + "\"\n");
    EXPECT_THAT(runCheck({"a.cu"}).getFindings(),
                ElementsAre(header + ":3: " + severity + " uncoalesced-global"));
  }
}

TEST_F(CheckTest, ReportsFileWithoutKernels) {
  writeTextFile("host.cu", "int f() { return 1; }\n");
  const CheckResult result = runCheck({"host.cu"});
  EXPECT_EQ(result.exitCode, 0);
  EXPECT_THAT(result.errors, HasSubstr("host.cu: it has no kernel"));
}

TEST_F(CheckTest, ChecksHeaderThroughIncludersAndDeduplicates) {
  writeTextFile("include/spread.cuh", std::string("template <int STRIDE> ") + kStridedStoreSource);
  const CheckResult headerOnly = runCheck({"include/spread.cuh"});
  EXPECT_EQ(headerOnly.exitCode, 2);
  EXPECT_THAT(headerOnly.errors, HasSubstr("nothing instantiates it: the template spread"));

  writeTextFile(
      "src/a.cu",
      "#include \"../include/spread.cuh\"\nvoid a(float* p) { spread<16><<<512, 256>>>(p); }\n" +
          std::string(kBankConflictSource));
  writeTextFile(
      "src/b.cu",
      "#include \"../include/spread.cuh\"\nvoid b(float* p) { spread<32><<<512, 256>>>(p); }\n");
  const CheckResult result = runCheck({"include/spread.cuh"});
  EXPECT_THAT(result.getFindings(),
              ElementsAre("include/spread.cuh:3: warning uncoalesced-global"));
  EXPECT_EQ(getJsonArray(result.report, "findings/0/kernels").size(), 2);
}

TEST_F(CheckTest, ReadsFlagsFromCompileDatabaseAndResponseFiles) {
  writeTextFile("src/a.cu", std::string("#include <stride.h>\n") + kStridedStoreSource);
  writeTextFile("my include/stride.h", "#define STRIDE WIDE\n");
  writeTextFile("build/includes.rsp", "-I\"../my include\"\n");
  writeTextFile("build/compile_commands.json", R"([{"directory": ")" + (directory / "build") +
                                                   R"(", "file": "../src/a.cu", "command":
          "/nowhere/nvcc -forward-unknown-to-host-compiler -DWIDE=32 --options-file includes.rsp -arch=native -MD -MT a.o -MF a.d -x cu -c ../src/a.cu -o a.o"}])");
  const CheckResult result = runCheck({"src"});
  EXPECT_THAT(result.getFindings(), ElementsAre("src/a.cu:4: warning uncoalesced-global"));
  EXPECT_THAT(result.errors, HasSubstr("-arch=native is replaced"));
  EXPECT_THAT(runCheck({"src", "--", "-UWIDE", "-DWIDE=1"}).getFindings(), IsEmpty());
}

TEST_F(CheckTest, LaunchPrecedenceIsOptionsCommentConfigCallSite) {
  const std::string source = std::string("#define STRIDE 1\n") + kStridedStoreSource +
                             "void f(float* p) { constexpr int kBlock = 1 << 6; dim3 "
                             "block(kBlock); spread<<<7, block>>>(p); }\n";
  const auto getLaunchDescription = [&](const std::vector<std::string>& options) {
    return runCheck(options).getText("kernels/0/launch");
  };
  writeTextFile("a.cu", source);
  EXPECT_THAT(getLaunchDescription({}), HasSubstr("grid 7, block 64"));
  writeTextFile("warplint.toml", "[[kernel]]\nname = 'spr'\nblock = 96\n");
  EXPECT_THAT(getLaunchDescription({}), HasSubstr("block 96"));
  writeTextFile("a.cu",
                replaceAll(source, "__global__", "// warplint: launch block=128\n__global__"));
  EXPECT_THAT(getLaunchDescription({}), HasSubstr("block 128"));
  EXPECT_THAT(getLaunchDescription({"--block", "160"}), HasSubstr("block 160"));
}

TEST_F(CheckTest, InferenceDependentFindingIsNoteWithAssumption) {
  writeTextFile("a.cu",
                replaceAll(replaceAll(kStridedStoreSource, "float* out", "float* out, int step"),
                           "STRIDE", "step"));
  const CheckResult inferred = runCheck();
  EXPECT_THAT(inferred.getFindings(), ElementsAre("a.cu:3: note uncoalesced-global"));
  EXPECT_THAT(inferred.getText("findings/0/premise"), HasSubstr("step="));
  EXPECT_THAT(runCheck({"--arg", "step=64"}).getFindings(),
              ElementsAre("a.cu:3: warning uncoalesced-global"));
}

TEST_F(CheckTest, ConfigSetsFlagsSeveritiesThresholdsAndExclusions) {
  writeTextFile("a.cu", kStridedStoreSource);
  writeTextFile("third_party/b.cu", "nonsense");
  const std::string baseConfig = "flags = ['-DSTRIDE=8']\nexclude = ['third_party']\n";
  const auto checkWithConfig = [&](const std::string& extraConfig) {
    writeTextFile("warplint.toml", baseConfig + extraConfig);
    const CheckResult result = runCheck();
    EXPECT_NE(result.exitCode, 2) << result.errors;
    return result.getFindings();
  };
  EXPECT_THAT(checkWithConfig(""), ElementsAre("a.cu:3: warning uncoalesced-global"));
  EXPECT_THAT(checkWithConfig("[rules]\nuncoalesced-global = 'note'"),
              ElementsAre("a.cu:3: note uncoalesced-global"));
  EXPECT_THAT(checkWithConfig("[thresholds]\nwarning = 5000"),
              ElementsAre("a.cu:3: note uncoalesced-global"));
  EXPECT_THAT(checkWithConfig("[rules]\nuncoalesced-global = 'off'"), IsEmpty());
}

TEST_F(CheckTest, ExceededBudgetIsWarning) {
  writeTextFile("a.cu", replaceAll(kStridedStoreSource, "STRIDE", "1"));
  writeTextFile("warplint.toml",
                "[[kernel]]\nname = 'spread'\nblock = 32\nmax-registers = 4\nmin-occupancy = "
                "75\nmax-spill-bytes = 0\n");
  const CheckResult result = runCheck({"--no-notes"});
  EXPECT_THAT(result.getFindings(), ElementsAre("a.cu:1: warning budget"));
  EXPECT_THAT(result.getText("findings/0/message"),
              HasSubstr("over its budget of 4; its occupancy is 50%, under its budget of 75%"));
}

TEST_F(CheckTest, ReportsInvalidConfigAndAnnotations) {
  writeTextFile("a.cu", kBankConflictSource);
  for (const auto& [text, expectedError] : std::vector<std::pair<std::string, std::string>>{
           {"flag = []", "'flags'"},
           {"\n[rules]\nbank-conflicts = 'off'", "warplint.toml:3"},
           {"[rules]\nbank-conflict = 'warn'", "'warning'"},
           {"[thresholds]\nwarning = 0.15", "write 15 for 15%"},
           {"[kernel]\nname = 'a'", "[[kernel]]"},
           {"flags = '-O3'", "an array of strings"},
           {"version = 2", "newer warplint"},
           {"flags = [", "warplint.toml:1"}}) {
    writeTextFile("warplint.toml", text);
    expectError(expectedError);
  }
  writeTextFile("warplint.toml", "");
  for (const auto& [comment, expectedError] :
       std::vector<std::pair<std::string, std::string>>{{"ignore[bank-conflct]", "'bank-conflict'"},
                                                        {"ignore", "expected a rule name"},
                                                        {"launch m=1", "no parameter 'm'"}}) {
    writeTextFile("a.cu", "// warplint: " + comment + "\n" + kBankConflictSource);
    expectError(expectedError);
  }
}

TEST_F(CheckTest, AppliesSuppressionCommentAndReportsUnusedOne) {
  const std::string source =
      replaceAll(kBankConflictSource, "tile[lane][j];",
                 "tile[lane][j];  // warplint: ignore[bank-conflict] run once");
  writeTextFile("a.cu", source);
  const CheckResult result = runCheck();
  EXPECT_THAT(result.getFindings(), IsEmpty());
  EXPECT_EQ(getJsonValue(result.report, "ignored"), 1);
  writeTextFile("a.cu", replaceAll(source, "[32][32]", "[32][33]"));
  EXPECT_THAT(runCheck().getFindings(), ElementsAre("a.cu:7: note unused-suppression"));
  writeTextFile("a.cu", std::string("// warplint: ignore[bank-conflict] for the whole kernel\n") +
                            kBankConflictSource);
  EXPECT_THAT(runCheck().getFindings(), IsEmpty());
}

TEST_F(CheckTest, BaselineMatchesMovedLinesButNotNewFindings) {
  writeTextFile("a.cu", kBankConflictSource);
  writeTextFile("known.json", runCheck().output);
  writeTextFile("a.cu", "\n\n" + replaceAll(kBankConflictSource, "] = tile", "]  =  tile"));
  EXPECT_EQ(runCheck({"--baseline", "known.json"}).exitCode, 0);
  writeTextFile("a.cu", kBankConflictSource +
                            replaceAll(replaceAll(kBankConflictSource, "transpose", "copied"),
                                       "launch", "again"));
  EXPECT_EQ(runCheck({"--baseline", "known.json"}).getFindings().size(), 1);
  writeTextFile("known.json", "{\"schema\": 1, \"findi");
  EXPECT_THAT(runCheck({"--baseline", "known.json"}).errors, HasSubstr("known.json"));
}

TEST_F(CheckTest, OutputIsIndependentOfThreadCount) {
  const std::string rulesDirectory = getProjectPath("kernels/rules");
  const CheckResult serial = runCheck({rulesDirectory, "-j", "1"});
  ASSERT_EQ(serial.exitCode, 1) << serial.errors;
  ASSERT_GT(serial.getFindings().size(), 10);
  EXPECT_EQ(serial.output, runCheck({rulesDirectory, "-j", "4"}).output);
}

TEST_F(CheckTest, GithubAndSarifOutputEscapeFileNames) {
  writeTextFile("a,b: 100%.cu", kBankConflictSource);
  EXPECT_THAT(
      runWarplint({"check", "--format", "github"}).output,
      testing::StartsWith("::warning file=a%2Cb%3A "
                          "100%25.cu,line=7,col=35,endColumn=48,title=warplint (bank-conflict)::"));
  const llvm::json::Value sarifLog = parseJson(runWarplint({"check", "--format", "sarif"}).output);
  const llvm::json::Value& sarifResult = getJsonValue(sarifLog, "runs/0/results/0");
  EXPECT_EQ(getJsonValue(sarifResult, "locations/0/physicalLocation/artifactLocation/uri"),
            "a%2Cb%3A%20100%25.cu");
  EXPECT_EQ(getJsonValue(sarifResult, "locations/0/physicalLocation/region/startLine"), 7);
  EXPECT_EQ(getJsonValue(sarifResult, "relatedLocations/0/physicalLocation/region/startLine"), 6);
  EXPECT_THAT(getJsonValue(sarifResult, "message/text").getAsString().value().str(),
              HasSubstr("[line 6](0)"));
  EXPECT_EQ(
      getJsonValue(sarifResult, "fixes/0/artifactChanges/0/replacements/0/insertedContent/text"),
      "33");
  EXPECT_EQ(getJsonValue(
                sarifLog,
                "runs/0/tool/driver/rules/" +
                    std::to_string(getJsonValue(sarifResult, "ruleIndex").getAsInteger().value()) +
                    "/id"),
            "bank-conflict");
  writeTextFile("a,b: 100%.cu", std::string("\n") + kBankConflictSource);
  EXPECT_EQ(getJsonValue(parseJson(runWarplint({"check", "--format", "sarif"}).output),
                         "runs/0/results/0/partialFingerprints"),
            getJsonValue(sarifResult, "partialFingerprints"));
}

}  // namespace
}  // namespace warplint::test
