// Tests the compiler launcher (`warplint compile`), the merging of its reports, and the install
// tree.
#include <filesystem>

#include "analyzer/toolchain/flag_allowlist.h"
#include "tests/support/check_result.h"

namespace warplint::test {

using toolchain::ProcessResult;

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class CompileTest : public testing::Test, protected Workspace {
 protected:
  CompileTest() {
    writeTextFile("tile.cu", kBankConflictSource);
    writeTextFile("spread.cu", kStridedStoreSource);
    // This wrapper appends one byte to nvcc.runs per invocation.
    writeScript("bin/nvcc", "echo >> \"$0.runs\"\nexec '" + toolchain::findNvcc() + "' \"$@\"\n");
  }

  ProcessResult runCompile(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"compile", "--", directory / "bin/nvcc", "-arch=sm_90"});
    return runWarplint(arguments);
  }
  [[nodiscard]] size_t getCompilerCallCount() const {
    return support::readFile(directory / "bin/nvcc.runs").size();
  }
  [[nodiscard]] bool hasFile(const std::string& name) const {
    return std::filesystem::exists(directory / name);
  }
  ProcessResult runCmake(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), WARPLINT_CMAKE);
    // The install tree lacks the nvdisasm that `make` may have placed in the build directory.
    return toolchain::runProgram(arguments, directory, {{"NVDISASM", toolchain::findNvdisasm()}});
  }
};

TEST_F(CompileTest, CompilesOnceWithLineInfo) {
  const ProcessResult result = runCompile({"-lineinfo", "-c", "tile.cu", "-o", "tile.o"});
  EXPECT_EQ(result.exitCode, 0);
  EXPECT_THAT(result.errors, testing::StartsWith("tile.cu:7:35: warning: "));
  EXPECT_EQ(result.output, "");
  EXPECT_EQ(getCompilerCallCount(), 1);
  EXPECT_THAT(CheckResult(*this, {"tile.o.warplint.json"}).getFindings(),
              ElementsAre("tile.cu:7: warning bank-conflict"));
}

TEST_F(CompileTest, OutputIsIdenticalToPlainNvcc) {
  ASSERT_EQ(runCompile({"-cubin", "-DSTRIDE=32", "spread.cu"}).exitCode, 0);
  EXPECT_EQ(getCompilerCallCount(), 2);
  const std::string launcherCubin = support::readFile(directory / "spread.cubin");
  toolchain::runProgram({toolchain::findNvcc(), "-arch=sm_90", "-cubin", "-DSTRIDE=32",
                         directory / "spread.cu", "-o", directory / "plain.cubin"},
                        directory);
  EXPECT_EQ(launcherCubin, support::readFile(directory / "plain.cubin"));
  EXPECT_THAT(CheckResult(*this, {"spread.cubin.warplint.json"}).getFindings(),
              ElementsAre("spread.cu:3: warning uncoalesced-global"));
}

TEST_F(CompileTest, ForwardsCompilerErrorAndRemovesStaleReport) {
  ASSERT_EQ(runCompile({"-lineinfo", "-c", "-DSTRIDE=1", "spread.cu"}).errors, "");
  EXPECT_TRUE(hasFile("spread.o.warplint.json"));
  const ProcessResult failedResult = runCompile({"-lineinfo", "-c", "spread.cu"});
  EXPECT_NE(failedResult.exitCode, 0);
  EXPECT_THAT(failedResult.errors, testing::AllOf(HasSubstr("\"STRIDE\" is undefined"),
                                                  testing::Not(HasSubstr("warplint"))));
  EXPECT_FALSE(hasFile("spread.o.warplint.json"));
  EXPECT_THAT(runCompile({"--version"}).output, HasSubstr("Cuda compilation tools"));
}

TEST_F(CompileTest, AnalysisFailureIsOnlyWarning) {
  writeTextFile("warplint.toml", "nonsense");
  const ProcessResult result = runCompile({"-lineinfo", "-c", "tile.cu"});
  EXPECT_EQ(result.exitCode, 0);
  EXPECT_THAT(result.errors, HasSubstr("warning: not analysed"));
  EXPECT_TRUE(hasFile("tile.o"));
}

TEST_F(CompileTest, MergedReportsMatchDirectAnalysis) {
  runCompile({"-lineinfo", "-c", "tile.cu"});
  writeTextFile("shard.json", CheckResult(*this, {"spread.cu", "--", "-DSTRIDE=32"}).output);
  const ProcessResult mergedResult = runWarplint({"check", "tile.o.warplint.json", "shard.json"});
  EXPECT_EQ(mergedResult.exitCode, 1);
  EXPECT_EQ(
      mergedResult.output,
      runWarplint({"check", "tile.cu", "spread.cu", "--no-cures", "--", "-DSTRIDE=32"}).output);
  EXPECT_EQ(CheckResult(*this, {"shard.json", "shard.json", "spread.cu", "--", "-DSTRIDE=32"})
                .getFindings()
                .size(),
            1);

  writeTextFile(
      "counts.json",
      runWarplint({"analyze", "spread.cu", "--format", "json", "--", "-DSTRIDE=2"}).output);
  std::filesystem::remove(directory / "tile.o");
  const llvm::json::Value report = runAnalyze({"tile.o.warplint.json", "counts.json"});
  EXPECT_EQ(getJsonValue(report, "kernels/0/totals"),
            getJsonValue(runAnalyze({"tile.cu"}), "kernels/0/totals"));
  EXPECT_EQ(getJsonValue(report, "kernels/1/name"), "_Z6spreadPf");
  EXPECT_THAT(runWarplint({"analyze", "tile.o.warplint.json", "counts.json"}).output,
              HasSubstr("2 kernels"));
  EXPECT_THAT(runWarplint({"analyze", "shard.json"}).errors, HasSubstr("has no counts"));
  EXPECT_EQ(runWarplint({"check", "counts.json"}).exitCode, 2);
}

TEST_F(CompileTest, WritesReportToOutputDirectory) {
  writeTextFile("out/keep", "");
  writeTextFile("tile.o", "an older object");
  EXPECT_THAT(runCompile({"-lineinfo", "-c", "-odir", "out", "tile.cu"}).errors,
              HasSubstr("tile.cu:7:35: warning"));
  EXPECT_TRUE(hasFile("out/tile.o.warplint.json"));
}

TEST_F(CompileTest, InstallTreeIsRelocatableAndUsableFromCMake) {
  ASSERT_EQ(runCmake({"--install", getBuildPath("."), "--prefix", directory / "first"}).exitCode,
            0);
  std::filesystem::rename(directory / "first", directory / "moved");
  EXPECT_THAT(support::readFile(directory / "moved/share/man/man1/warplint.1"),
              HasSubstr("\\-\\-baseline"));
  EXPECT_EQ(
      toolchain::runProgram(
          {"bash", "-c",
           R"(. "$0"; COMP_WORDS=(warplint check --format s) COMP_CWORD=3; _warplint warplint s --format; echo "${COMPREPLY[@]}")",
           directory / "moved/share/bash-completion/completions/warplint"},
          directory)
          .output,
      "sarif\n");

  writeTextFile("empty.cu", "int nothing;");
  writeTextFile("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(user CUDA)
find_package(warplint REQUIRED)
add_library(user tile.cu spread.cu empty.cu)
target_compile_definitions(user PRIVATE STRIDE=32)
warplint_enable(user --no-cache))");
  const ProcessResult configureResult =
      runCmake({"-S", directory.getPath(), "-B", directory / "build",
                "-DCMAKE_PREFIX_PATH=" + (directory / "moved"),
                "-DCMAKE_CUDA_COMPILER=" + toolchain::findNvcc(), "-DCMAKE_CUDA_ARCHITECTURES=90"});
  ASSERT_EQ(configureResult.exitCode, 0) << configureResult.errors;
  const ProcessResult buildResult = runCmake({"--build", directory / "build"});
  EXPECT_EQ(buildResult.exitCode, 0);
  EXPECT_THAT(buildResult.errors,
              testing::AllOf(HasSubstr("tile.cu:7:35: warning"), testing::Not(HasSubstr("empty"))));
  EXPECT_THAT(CheckResult(*this, {"build"}).getFindings(),
              UnorderedElementsAre("tile.cu:7: warning bank-conflict",
                                   "spread.cu:3: warning uncoalesced-global"));
}

TEST_F(CompileTest, InterruptTerminatesChildAndRemovesTemporaryFiles) {
  writeTextFile("bin/nvcc", "#!/bin/sh\necho $$ > \"$0.pid\"\nkill -INT $PPID\nexec sleep 500\n");
  writeTextFile("temporary/keep", "");
  environment = {"--default-signal", "NVCC=" + (directory / "bin/nvcc"),
                 "TMPDIR=" + (directory / "temporary")};
  EXPECT_THAT([&] { std::ignore = runWarplint({"check", "tile.cu", "-o", "temporary/report"}); },
              testing::ThrowsMessage<std::exception>(HasSubstr("Interrupt")));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(directory / "temporary"), {}), 1);
  EXPECT_FALSE(std::filesystem::exists(
      "/proc/" + llvm::StringRef(support::readFile(directory / "bin/nvcc.pid")).trim().str()));
}

TEST(FlagAllowlist, RejectsFlagsThatCanExecutePrograms) {
  const std::vector<std::string> allowedFlags{"-I",
                                              "/a directory",
                                              "-DNAME=\"1.0\"",
                                              "-std=c++17",
                                              "-O3",
                                              "--generate-code=arch=compute_90,code=[sm_90]",
                                              "--use_fast_math",
                                              "-Xcompiler=-fPIC,-Wall",
                                              "-dopt=on",
                                              "-Xptxas",
                                              "-v,-dlcm=cg,-maxrregcount=32"};
  std::set<std::string> rejectedFlags;
  EXPECT_EQ(toolchain::filterAllowedFlags(allowedFlags, rejectedFlags), allowedFlags);
  EXPECT_THAT(rejectedFlags, IsEmpty());
  for (const std::vector<std::string>& flags :
       std::vector<std::vector<std::string>>{{"-ccbin", "./cc"},
                                             {"--compiler-bindir=."},
                                             {"-Xcompiler", "-fPIC,-fplugin=a.so"},
                                             {"-Xcompiler=-wrapper,a"},
                                             {"-Xcompiler", "-Wp,-MD,file"},
                                             {"-B."},
                                             {"-optf", "more"},
                                             {"@more"},
                                             {"-fpass-plugin=a.so"},
                                             {"-Xclang", "-load"},
                                             {"-DA=\"; a; \""},
                                             {"-I", "a\nb"},
                                             {"-run"},
                                             {"-Xptxas", "-v;a"},
                                             {"-Xcompiler", "-v\na"}})
    EXPECT_THAT(toolchain::filterAllowedFlags(flags, rejectedFlags), IsEmpty()) << flags.back();
}

}  // namespace
}  // namespace warplint::test
