// Builds each supported input format with the real toolchain and expects the same finding as for
// its source.
#include <llvm/ADT/StringExtras.h>

#include "tests/support/check_result.h"

namespace warplint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class InputFormatTest : public testing::Test, protected Workspace {
 protected:
  InputFormatTest() { writeTextFile("k.cu", replaceAll(kStridedStoreSource, "STRIDE", "32")); }

  /// Runs `program` with the space-separated `argumentText`. An argument that starts with @ names a
  /// file in the workspace.
  toolchain::ProcessResult runTool(const std::string& program, llvm::StringRef argumentText) const {
    std::vector<std::string> command{program};
    for (llvm::StringRef argument : llvm::split(argumentText, ' '))
      command.push_back(argument.consume_front("@") ? directory / argument : argument.str());
    toolchain::ProcessResult result = toolchain::runProgram(command, directory);
    EXPECT_EQ(result.exitCode, 0) << result.errors;
    return result;
  }
  void runNvcc(const std::string& argumentText) const {
    runTool(toolchain::findNvcc(), argumentText);
  }
  toolchain::ProcessResult runClang(const std::string& argumentText) const {
    return runTool(toolchain::findClang(),
                   "-x cuda --cuda-gpu-arch=sm_90 --cuda-device-only -Wno-unknown-cuda-version "
                   "-nocudainc -nocudalib -O3 -D__global__=__attribute__((global)) -include "
                   "__clang_cuda_builtin_vars.h @k.cu " +
                       argumentText);
  }

  void expectUncoalescedWarning(const std::vector<std::string>& arguments) const {
    const CheckResult result(*this, arguments);
    EXPECT_THAT(result.getFindings(), ElementsAre("k.cu:3: warning uncoalesced-global"))
        << arguments.front() << ": " << result.errors;
    EXPECT_EQ(result.exitCode, 1);
  }
  void expectError(const std::vector<std::string>& arguments, const char* expectedError) const {
    const CheckResult result(*this, arguments);
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_THAT(result.errors, HasSubstr(expectedError));
  }
};

TEST_F(InputFormatTest, ReadsCompressedAndUncompressedFatbins) {
  for (const std::string mode : {"none", "speed", "size"}) {
    runNvcc("-fatbin -lineinfo -arch=sm_90 -Xfatbin -compress-all --compress-mode=" + mode +
            " @k.cu -o @k.fatbin");
    expectUncoalescedWarning({"k.fatbin"});
  }
  writeTextFile("cut.fatbin", support::readFile(directory / "k.fatbin").substr(0, 500));
  expectError({"cut.fatbin"}, "truncated");
}

TEST_F(InputFormatTest, ReadsObjectsArchivesLibrariesAndExecutables) {
  runNvcc(
      "-c -lineinfo -Xcompiler -fPIC -gencode arch=compute_80,code=sm_80 -gencode "
      "arch=compute_90,code=sm_90 @k.cu -o @k.o");
  writeTextFile("copy.o", support::readFile(directory / "k.o"));
  writeTextFile("main.cpp", "int main() {}");
  runNvcc("-lib @k.o @copy.o -o @k.a");
  runNvcc("-shared @k.o -o @k.so");
  runNvcc("@k.o @main.cpp -o @program");
  for (const char* name : {"k.o", "k.a", "k.so", "program"}) expectUncoalescedWarning({name});
  EXPECT_EQ(getJsonArray(runAnalyze({"k.a"}), "kernels").size(), 1);
  EXPECT_EQ(getJsonValue(runAnalyze({"k.so"}), "kernels/0/arch"), "sm_90");
  // A GPU can run code built for an earlier architecture of the same generation.
  EXPECT_EQ(getJsonValue(runAnalyze({"k.so", "--gpu", "RTX 4090"}), "kernels/0/arch"), "sm_80");
  expectError({"k.so", "--arch", "sm_120"}, "no code for sm_120");
}

TEST_F(InputFormatTest, AssemblesEmbeddedPtxForNewerArchitecture) {
  runNvcc("-fatbin -lineinfo -arch=compute_80 @k.cu -o @k.fatbin");
  expectUncoalescedWarning({"k.fatbin", "--arch", "sm_120"});
  expectUncoalescedWarning({"k.fatbin", "--level", "ptx"});
}

TEST_F(InputFormatTest, UnsupportedCodeIsError) {
  runNvcc("-dc -gencode arch=compute_90,code=lto_90 @k.cu -o @lto.o");
  expectError({"lto.o"}, "only LTO IR");
  runNvcc("-cubin -arch=sm_90 @k.cu -o @k.cubin");
  std::string futureCubin = support::readFile(directory / "k.cubin");
  constexpr size_t kArchitectureByteOffset = 49;
  futureCubin[kArchitectureByteOffset] = static_cast<char>(190);
  writeTextFile("future.cubin", futureCubin);
  expectError({"future.cubin"}, "sm_190");
}

TEST_F(InputFormatTest, ReadsCuda12CubinAbi) {
  const llvm::json::Value report =
      runAnalyze({getProjectPath("tests/data/cuda12/reduce.cubin"), "--kernel", "reduce_ill",
                  "--grid", "8192", "--block", "256", "--arg", "2=16777216"});
  EXPECT_EQ(getJsonValue(report, "kernels/0/arch"), "sm_90");
  EXPECT_EQ(getJsonValue(report,
                         "kernels/0/metrics/l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum/value"),
            16777216);
}

TEST_F(InputFormatTest, FollowsCallsInRelocatableAndDebugCode) {
  writeTextFile("k.cu", R"(__noinline__ __device__ void put(float* at, int i) {
  const int stride = 32;
  at[i * stride] = i;
}
__global__ void spread(float* out) { put(out, threadIdx.x); })");
  for (const std::string flags : {"-rdc=true -lineinfo", "-G"}) {
    runNvcc("-cubin -arch=sm_90 " + flags + " @k.cu -o @k.cubin");
    const llvm::json::Value report = runAnalyze({"k.cubin", "--grid", "2", "--block", "32"});
    const auto& lines = getJsonArray(report, "kernels/0/lines");
    const auto store =
        llvm::find_if(lines, [](const auto& line) { return getJsonValue(line, "line") == 3; });
    ASSERT_NE(store, lines.end());
    EXPECT_EQ(getJsonValue(*store, "sectors/value"), 64) << flags;
  }
}

TEST_F(InputFormatTest, AssemblesPtxUnlessPtxLevelIsSelected) {
  runNvcc("-ptx -lineinfo -arch=sm_90 @k.cu -o @k.ptx");
  expectUncoalescedWarning({"k.ptx"});
  const llvm::json::Value sassReport = runAnalyze({"k.ptx", "--grid", "1", "--block", "32"});
  EXPECT_EQ(getJsonValue(sassReport, "kernels/0/ptx_lines/0/executed/basis"), "exact");
  EXPECT_THAT(runWarplint({"analyze", "k.ptx", "--ptx", "--sass"}).output,
              testing::ContainsRegex("st.global.*STG"));

  environment = {"PTXAS=/missing", "NVDISASM=/missing", "NVCC=/missing"};
  expectUncoalescedWarning({"k.ptx", "--level", "ptx"});
  const llvm::json::Value ptxReport =
      runAnalyze({"k.ptx", "--level", "ptx", "--grid", "1", "--block", "32"});
  EXPECT_EQ(getJsonValue(ptxReport, "kernels/0/instructions/0/executed/basis"), "estimated");
  EXPECT_EQ(getJsonValue(ptxReport, "kernels/0/metrics/launch__registers_per_thread/basis"),
            "unknown");
}

TEST_F(InputFormatTest, PtxWithoutLineInfoReportsPtxLines) {
  runNvcc("-ptx -arch=sm_90 @k.cu -o @k.ptx");
  const std::string text = support::readFile(directory / "k.ptx");
  const size_t line = llvm::StringRef(text).split("st.global").first.count('\n') + 1;
  for (const char* level : {"sass", "ptx"})
    EXPECT_THAT(CheckResult(*this, {"k.ptx", "--level", level}).getFindings(),
                ElementsAre("k.ptx:" + std::to_string(line) + ": warning uncoalesced-global"));
}

TEST_F(InputFormatTest, ReadsLlvmIrAndBitcode) {
  runClang("-gline-tables-only -S -emit-llvm -o @k.ll");
  runClang("-gline-tables-only -c -emit-llvm -o @k.bc");
  expectUncoalescedWarning({"k.ll"});
  expectUncoalescedWarning({"k.bc", "--level", "ptx"});
  writeTextFile("wrong.ll", "define nonsense");
  expectError({"wrong.ll"}, "expected");
}

TEST_F(InputFormatTest, SkipsHostCompileErrorsButNotDeviceErrors) {
  const std::string kernelSource = support::readFile(directory / "k.cu");
  writeTextFile("k.cu", kernelSource + "#include \"old.h\"\n");
  writeTextFile("old.h", "void advise(float* out) {\n  cudaFunctionOfLongAgo(out,\n 1);\n}\n");
  expectUncoalescedWarning({"k.cu"});
  EXPECT_THAT(runWarplint({"check", "k.cu"}).errors,
              HasSubstr("old.h:2: this host code does not compile"));
  for (const std::string executionSpace :
       {"__device__", "__host__ __device__", "template <class = int> __host__ __device__"}) {
    writeTextFile(
        "k.cu",
        "#define HIDDEN " + executionSpace +
            "\nHIDDEN void f() {\n  cudaFunctionOfLongAgo(1);\n}\n__global__ void k() { f(); }");
    expectError({"k.cu"}, "\"cudaFunctionOfLongAgo\" is undefined");
  }
}

TEST_F(InputFormatTest, CompilesSourcesWithClang) {
  expectUncoalescedWarning({"k.cu", "--compiler", "clang"});
}

TEST_F(InputFormatTest, ClangFindsToolkitWhenPtxasIsScript) {
  writeScript("bin/ptxas", "exec '" + toolchain::findPtxas() + "' \"$@\"\n");
  environment.push_back("PTXAS=" + (directory / "bin/ptxas"));
  expectUncoalescedWarning({"k.cu", "--compiler", "clang"});
}

#ifdef WARPLINT_PLUGIN
TEST_F(InputFormatTest, PluginEmitsRemarksWithoutChangingCode) {
  const std::string pluginFlag = " -fpass-plugin=" + getBuildPath("lib/libwarplint-llvm.so");
  const toolchain::ProcessResult remarkResult =
      runClang("-S -o - -Rpass-analysis=warplint" + pluginFlag);
  EXPECT_THAT(remarkResult.errors,
              testing::ContainsRegex("k.cu:3:[0-9]+: remark: warning: .*uncoalesced-global"));
  EXPECT_EQ(remarkResult.output, runClang("-S -o - -Rpass-analysis=warplint").output);
  EXPECT_EQ(runClang("-S -o -" + pluginFlag).errors, "");
}
#endif

TEST_F(InputFormatTest, ReadsLaunchMetadataFromTritonCache) {
  writeTextFile("cache/ABC/matmul.cubin",
                support::readFile(getProjectPath("tests/data/reference/triton_matmul.cubin")));
  writeTextFile("cache/ABC/matmul.json", R"({"num_warps": 4, "num_ctas": 1, "shared": 49152})");
  const llvm::json::Value report = runAnalyze({"cache"});
  EXPECT_EQ(getJsonValue(report, "kernels/0/metrics/launch__shared_mem_per_block_dynamic/value"),
            49152);
  EXPECT_EQ(getJsonValue(report, "kernels/0/metrics/launch__shared_mem_per_block_dynamic/basis"),
            "exact");
}

TEST_F(InputFormatTest, RanksManyKernelsInTable) {
  std::string source = "template <int STRIDE>\n" + std::string(kStridedStoreSource);
  for (int stride = 1; stride <= 40; ++stride)
    source += "template __global__ void spread<" + std::to_string(stride == 7 ? 64 : stride) +
              ">(float*);\n";
  writeTextFile("k.cu", source);
  const std::string table = runWarplint({"analyze", "k.cu", "-j", "2"}).output;
  ASSERT_THAT(table, HasSubstr("spread<1>"));
  EXPECT_LT(table.find("spread<64>"), table.find("spread<3>"));
  EXPECT_LT(table.find("spread<3>"), table.find("spread<1>"));
  EXPECT_THAT(table, HasSubstr("40 kernels"));
  EXPECT_EQ(runWarplint({"analyze", "k.cu", "-j", "1"}).output, table);
}

}  // namespace
}  // namespace warplint::test
