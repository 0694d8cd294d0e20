// Tests inputs, options, error messages and the compilation cache through the warplint executable.
#include <gmock/gmock.h>

#include <llvm/Support/FormatVariadic.h>

#include <filesystem>

#include "tests/support/workspace.h"

namespace warplint::test {
namespace {

using testing::HasSubstr;

constexpr const char* kSourceWithInclude =
    "#include \"stride.h\"\n__global__ void k(float* p, int n) { p[threadIdx.x * STRIDE] = n; }\n";

std::string getReduceCubinPath() { return getProjectPath("tests/data/reference/reduce.cubin"); }

void expectError(const Workspace& workspace, std::vector<std::string> arguments,
                 const std::string& expectedError) {
  arguments.insert(arguments.begin(), "analyze");
  const toolchain::ProcessResult result = workspace.runWarplint(arguments);
  EXPECT_EQ(result.exitCode, 2) << expectedError;
  EXPECT_THAT(result.errors, HasSubstr(expectedError));
  EXPECT_EQ(result.output, "");
}

int64_t predictSectorCount(const Workspace& workspace, const std::string& file,
                           const std::vector<std::string>& extraArguments = {}) {
  std::vector<std::string> arguments{file, "--grid", "1", "--block", "32", "--arg", "n=1"};
  arguments.insert(arguments.end(), extraArguments.begin(), extraArguments.end());
  return getJsonValue(workspace.runAnalyze(arguments), "kernels/0/totals/sectors/value")
      .getAsInteger()
      .value();
}

TEST(Command, RejectsInvalidFiles) {
  const Workspace workspace;
  expectError(workspace, {"missing.cu"}, "missing.cu: No such file");
  expectError(workspace, {"."}, "contains no CUDA file");
  expectError(workspace, {getProgramPath()}, "no CUDA code");
  for (const auto& [name, text, expectedError] : std::vector<std::array<std::string, 3>>{
           {"empty.cu", "", "empty"},
           {"cut.cubin", support::readFile(getReduceCubinPath()).substr(0, 3000), "truncated"},
           {"text.cubin", "hello", "not a cubin"},
           {"notes.txt", "hello", "unsupported file type"},
           {"wrong.cu", "__global__ void k() { nonsense; }", "\"nonsense\" is undefined"},
           {"template.cu", "template <int> __global__ void k() {}", "no kernel"}}) {
    workspace.writeTextFile(name, text);
    expectError(workspace, {name}, expectedError);
  }
}

TEST(Command, RejectsInvalidOptions) {
  const Workspace workspace;
  for (const auto& [option, value, expectedError] :
       std::vector<std::array<std::string, 3>>{{"--kernel", "nothing", "reduce_well"},
                                               {"--kernel", "(", "not a regular expression"},
                                               {"--gpu", "Voodoo", "unknown GPU 'Voodoo'"},
                                               {"--arch", "sm_12", "sm_12"},
                                               {"--block", "32,33", "at most 1024 threads"},
                                               {"--grid", "0", "grid's x"},
                                               {"--grid", "1,70000", "grid's y"},
                                               {"--cluster", "32", "at most 16 blocks"},
                                               {"--shared", "300000", "shared memory"},
                                               {"--arg", "m=1", "2 (n)"},
                                               {"--format", "xml", "xml"},
                                               {"--bogus", "1", "--bogus"},
                                               {"-o", "/dev/full", "No space left"},
                                               {"-o", getReduceCubinPath(), "overwrite"}})
    expectError(workspace, {getReduceCubinPath(), option, value}, expectedError);
  expectError(workspace,
              {getProjectPath("tests/data/reference/triton_matmul.cubin"), "--block", "64"},
              "compiled for the block 128");
  expectError(workspace,
              {getProjectPath("tests/data/reference/sgemm_lds128.cubin"), "--block", "1024"},
              "impossible launch");
}

TEST(Command, SuggestsPackageForMissingTool) {
  Workspace workspace;
  workspace.environment.insert(workspace.environment.end(),
                               {"NVCC=/no/nvcc", "NVDISASM=/no/nvdisasm"});
  expectError(workspace, {getProjectPath("kernels/reduce.cu")}, "CUDA Toolkit");
  expectError(workspace, {getReduceCubinPath()}, "cuda-nvdisasm");
}

TEST(Command, InvalidInputDoesNotBlockOtherInputs) {
  const toolchain::ProcessResult result =
      Workspace().runWarplint({"analyze", "missing.cu", getReduceCubinPath(), "--format", "json"});
  EXPECT_EQ(result.exitCode, 2);
  const llvm::json::Value report = parseJson(result.output);
  EXPECT_EQ(getJsonArray(report, "kernels").size(), 2U);
  EXPECT_EQ(getJsonArray(report, "errors").size(), 1U);
}

TEST(Command, FailurePreservesExistingReport) {
  const Workspace workspace;
  ASSERT_EQ(workspace.runWarplint({"analyze", getReduceCubinPath(), "-o", "report.txt"}).output,
            "");
  expectError(workspace, {"missing.cu", "-o", "report.txt"}, "missing.cu");
  EXPECT_THAT(support::readFile(workspace.directory / "report.txt"), HasSubstr("reduce_ill"));
}

TEST(Command, InfiniteLoopExhaustsStepBudget) {
  const Workspace workspace;
  workspace.writeTextFile("spin.cu",
                          "__global__ void k(volatile int* p) { for (;;) p[threadIdx.x] = 1; }");
  const toolchain::ProcessResult result =
      workspace.runWarplint({"analyze", "spin.cu", "--format", "json"});
  EXPECT_THAT(result.errors, HasSubstr("step budget"));
  EXPECT_EQ(getJsonValue(parseJson(result.output), "kernels/0/totals/executed/value"), nullptr);
}

TEST(Command, RelocatableCodeResourcesAreNotExact) {
  const llvm::json::Value report = Workspace().runAnalyze(
      {getProjectPath("kernels/reduce.cu"), "--kernel", "ill", "--", "-rdc=true"});
  EXPECT_EQ(getJsonValue(report, "kernels/0/metrics/launch__shared_mem_per_block_static/value"),
            8192);
  EXPECT_EQ(getJsonValue(report, "kernels/0/metrics/launch__registers_per_thread/basis"),
            "assumed");
}

TEST(Command, KernelFilterMatchesQualifiedTemplateAndMangledNames) {
  const Workspace workspace;
  workspace.writeTextFile(
      "k.cu",
      "namespace n { template <int> __global__ void k(int*) {} template __global__ "
      "void k<3>(int*); }\n"
      "__global__ void other() {}");
  for (const char* pattern : {"^n::k$", "k<3>", "^_ZN1n1k"})
    EXPECT_EQ(getJsonArray(workspace.runAnalyze({"k.cu", "--kernel", pattern}), "kernels").size(),
              1U)
        << pattern;
}

TEST(Command, RunsWithEmptyEnvironment) {
  Workspace workspace;
  workspace.environment = {"-i", "NVCC=" + toolchain::findNvcc(),
                           "NVDISASM=" + toolchain::findNvdisasm()};
  workspace.writeTextFile("k.cu", kSourceWithInclude);
  workspace.writeTextFile("stride.h", "#define STRIDE 2");
  EXPECT_EQ(predictSectorCount(workspace, "k.cu", {"--no-cache"}), 8);
}

TEST(Command, HandlesSpecialPathsAndLineEndings) {
  const Workspace workspace;
  for (const std::string name : {"a b", "$(touch x)`touch x`", "a,b'c", "中文", "b\\x"}) {
    const std::string file = llvm::formatv("{0}/{0}.cu", name);
    workspace.writeTextFile(file,
                            std::string("\xef\xbb\xbf// caf\xe9\r\n//\r") + kSourceWithInclude);
    workspace.writeTextFile(name + "/stride.h", "#define STRIDE 2\r\n");
    EXPECT_EQ(predictSectorCount(workspace, file), 8);
    EXPECT_EQ(getJsonValue(workspace.runAnalyze({file}), "kernels/0/lines/0/file"), file);
  }
  EXPECT_FALSE(std::filesystem::exists(workspace.directory / "x"));
}

/// Runs nvcc through a wrapper script that counts its invocations.
class CompileCacheTest : public testing::Test {
 protected:
  CompileCacheTest() {
    workspace.writeScript("nvcc", "printf x >> calls\nexec \"$REAL_NVCC\" \"$@\"\n");
    workspace.environment = {"WARPLINT_CACHE_DIR=cache", "NVCC=" + workspace.directory / "nvcc",
                             "REAL_NVCC=" + toolchain::findNvcc()};
    workspace.writeTextFile("src/k.cu", kSourceWithInclude);
    workspace.writeTextFile("my include/stride.h", "#ifndef STRIDE\n#define STRIDE 1\n#endif");
  }

  int64_t getSectorCount(std::vector<std::string> options = {"--"}) {
    options.emplace_back("-Imy include");
    return predictSectorCount(workspace, "src/k.cu", options);
  }
  [[nodiscard]] size_t getCompilerCallCount() const {
    return support::readFile(workspace.directory / "calls").size();
  }

  Workspace workspace;
};

TEST_F(CompileCacheTest, SkipsCompilerForUnchangedContents) {
  EXPECT_EQ(getSectorCount(), 4);
  workspace.writeTextFile("src/k.cu", kSourceWithInclude);
  EXPECT_EQ(getSectorCount(), 4);
  EXPECT_EQ(getCompilerCallCount(), 1U);
  EXPECT_EQ(getSectorCount({"--no-cache", "--"}), 4);
  EXPECT_EQ(getCompilerCallCount(), 2U);
}

TEST_F(CompileCacheTest, RecompilesWhenFlagsHeadersOrCompilerChange) {
  EXPECT_EQ(getSectorCount(), 4);
  EXPECT_EQ(getSectorCount({"--", "-DSTRIDE=8"}), 32);
  workspace.writeTextFile("my include/stride.h", "#define STRIDE 2");
  EXPECT_EQ(getSectorCount(), 8);
  // A header next to the source file takes precedence over the one on the include path.
  workspace.writeTextFile("src/stride.h", "#define STRIDE 4");
  EXPECT_EQ(getSectorCount(), 16);
  std::filesystem::last_write_time(workspace.directory / "nvcc",
                                   std::filesystem::file_time_type::clock::now());
  EXPECT_EQ(getSectorCount(), 16);
  EXPECT_EQ(getCompilerCallCount(), 5U);
}

}  // namespace
}  // namespace warplint::test
