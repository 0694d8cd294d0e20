// Tests the collector on a real GPU. Without a GPU the tests are skipped, most of them after
// building their program.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "analyzer/driver/recorded_kernels.h"
#include "analyzer/project/gpu_file.h"
#include "tests/support/workspace.h"

namespace warplint::test {

using measurement::Collector;

namespace {

using ::testing::HasSubstr;
using Command = std::vector<std::string>;

/// Compiles `source` with `flags` and returns the path of the executable, which is cached by a hash
/// of the source and the flags.
std::string buildCudaProgram(const std::string& source, const Command& flags = {"-arch=sm_90"}) {
  const std::string path = getProjectPath(source);
  const std::string program =
      getTestCachePath() + "/programs/" +
      support::computeDigest({support::readFile(path),
                              support::readFile(getProjectPath("kernels/host.h")),
                              llvm::join(flags, " ")});
  if (llvm::sys::fs::exists(program)) return program;
  const support::TemporaryDirectory scratch;
  Command command{toolchain::findNvcc(), "-lineinfo", path, "-o", scratch / "program"};
  llvm::append_range(command, flags);
  const toolchain::ProcessResult result = toolchain::runProgram(command, scratch);
  EXPECT_EQ(result.exitCode, 0) << result.errors;
  std::ignore = llvm::sys::fs::create_directories(getTestCachePath() + "/programs");
  support::writeFile(program, support::readFile(scratch / "program"));
  std::ignore = llvm::sys::fs::setPermissions(program, llvm::sys::fs::owner_all);
  return program;
}

class GpuMachine : public ::testing::Test {
 protected:
  static bool hasGpu() {
    return llvm::sys::fs::exists("/dev/nvidiactl") || llvm::sys::fs::exists("/dev/dxg");
  }

  void runValidate(const Command& program, const Command& options = {}) {
    Command arguments{"validate", "--format", "json", "-o", "report.json", "--save", "saved.json"};
    llvm::append_range(arguments, options);
    arguments.emplace_back("--");
    llvm::append_range(arguments, program);
    result = workspace.runWarplint(arguments);
    ASSERT_TRUE(llvm::sys::fs::exists(workspace.directory / "saved.json")) << result.errors;
    report = parseJson(support::readFile(workspace.directory / "report.json"));
    measurement = driver::loadMeasurement(workspace.directory / "saved.json");
    if (const char* outputDirectory = std::getenv("WARPLINT_KEEP_MEASUREMENTS"))
      support::writeFile(std::string(outputDirectory) + "/" +
                             ::testing::UnitTest::GetInstance()->current_test_info()->name() +
                             ".json",
                         support::readFile(workspace.directory / "saved.json"));
  }

  /// Expects that no exact prediction is refuted, that at least one is confirmed, and that
  /// `program` prints the same output as it does without warplint.
  void expectConfirmed(const Command& program, const Command& options = {}) {
    ASSERT_NO_FATAL_FAILURE(runValidate(program, options));
    EXPECT_EQ(result.exitCode, 0) << result.errors;
    EXPECT_EQ(getJsonValue(report, "summary/exact_refuted"), 0);
    EXPECT_GT(getJsonValue(report, "summary/exact_confirmed").getAsInteger(), 0);
    EXPECT_EQ(result.output, toolchain::runProgram(program, support::TemporaryDirectory()).output);
  }

  void expectAllMeasured() const {
    for (const llvm::json::Value& kernel : getJsonArray(report, "kernels"))
      for (const llvm::json::Value& launch : getJsonArray(kernel, "launches"))
        EXPECT_EQ(getJsonValue(launch, "unmeasured"), parseJson("{}"))
            << getJsonValue(kernel, "name");
  }

  [[nodiscard]] const measurement::MeasuredKernel& getKernel(const std::string& symbol) const {
    const auto match =
        std::ranges::find(measurement.kernels, symbol, &measurement::MeasuredKernel::symbol);
    if (match == measurement.kernels.end())
      throw std::runtime_error(symbol + " is not in the measurement");
    return *match;
  }

  Workspace workspace;
  toolchain::ProcessResult result;
  llvm::json::Value report = nullptr;
  measurement::Measurement measurement;
};

#define SKIP_WITHOUT_GPU() \
  if (!hasGpu()) GTEST_SKIP() << "no GPU is available"

class GpuScenario : public GpuMachine {
 protected:
  void SetUp() override {
    program_ = buildCudaProgram("tests/gpu/programs/scenarios.cu");
    SKIP_WITHOUT_GPU();
  }

  [[nodiscard]] Command makeScenarioCommand(const char* name) const { return {program_, name}; }

 private:
  std::string program_;
};

TEST_F(GpuMachine, ConfirmsExampleKernels) {
  Command programs;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator file(getProjectPath("kernels"), error), end;
       file != end; file.increment(error))
    if (file->path().ends_with(".cu") && !file->path().ends_with("microbenchmarks.cu"))
      programs.push_back(buildCudaProgram(file->path().substr(getProjectPath("").size())));
  ASSERT_FALSE(programs.empty());
  SKIP_WITHOUT_GPU();
  Command runAllCommand{toolchain::findOnPath("sh"), "-ec", "for program; do \"$program\"; done",
                        "sh"};
  llvm::append_range(runAllCommand, programs);
  expectConfirmed(runAllCommand);
  expectAllMeasured();
}

TEST_F(GpuMachine, CollectsCountersAndSamples) {
  const std::string program = buildCudaProgram("kernels/reduce.cu");
  SKIP_WITHOUT_GPU();
  ASSERT_NO_FATAL_FAILURE(
      runValidate({program}, {"--collect", "counts,counters,samples", "--runs", "3"}));
  EXPECT_EQ(result.exitCode, 0) << result.errors;
  EXPECT_EQ(measurement.runs.size(), 2);
  expectAllMeasured();
  const measurement::MeasuredLaunch& launch = getKernel("reduce_ill").launches.at(0);
  EXPECT_EQ(launch.counters.at("smsp__inst_executed.sum"), 21'364'736);
  EXPECT_NEAR(launch.counters.at("l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"), 16'777'216,
              1000);
  EXPECT_GT(launch.samples.size(), 10);
}

TEST_F(GpuMachine, ConfirmsCublasGemm) {
  // Skip before building, because a machine without a GPU may lack cuBLAS.
  SKIP_WITHOUT_GPU();
  expectConfirmed(
      {buildCudaProgram("tests/gpu/programs/cublas_gemm.cu", {"-arch=sm_90", "-lcublas"})});
}

TEST_F(GpuMachine, ConfirmsHopperInstructions) {
  const std::string program =
      buildCudaProgram("tests/gpu/programs/hopper.cu", {"-gencode=arch=compute_90a,code=sm_90a"});
  SKIP_WITHOUT_GPU();
  expectConfirmed({program});
  expectAllMeasured();
}

TEST_F(GpuMachine, ConfirmsDebugBuild) {
  const std::string program = buildCudaProgram("kernels/transpose.cu", {"-arch=sm_90", "-G"});
  SKIP_WITHOUT_GPU();
  expectConfirmed({program});
}

class GpuPython : public GpuMachine {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_GPU();
    const char* importCheck =
        "import importlib.util as u; assert u.find_spec('torch') and u.find_spec('triton')";
    if (toolchain::runProgram({toolchain::findOnPath("python3"), "-c", importCheck},
                              support::TemporaryDirectory())
            .exitCode != 0)
      GTEST_SKIP() << "python3 has no PyTorch and Triton";
  }
};

TEST_F(GpuPython, ConfirmsPytorchKernels) {
  expectConfirmed(
      {toolchain::findOnPath("python3"), getProjectPath("tests/gpu/programs/training.py")});
  EXPECT_GT(measurement.kernels.size(), 20);
}

TEST_F(GpuPython, ConfirmsTritonKernels) {
  expectConfirmed(
      {toolchain::findOnPath("python3"), getProjectPath("tests/gpu/programs/softmax.py")},
      {"--kernel", "^softmax$"});
  expectAllMeasured();
  EXPECT_EQ(measurement.cubins.size(), 2);
}

TEST_F(GpuMachine, DoctorReportsReady) {
  SKIP_WITHOUT_GPU();
  result = workspace.runWarplint({"doctor"});
  EXPECT_THAT(result.output, HasSubstr("Measuring on a GPU is ready"));
}

TEST_F(GpuMachine, CalibrateProducesPlausibleConstants) {
  SKIP_WITHOUT_GPU();
  result = workspace.runWarplint({"calibrate", "-o", "gpu.json"});
  EXPECT_EQ(result.errors, "");
  const arch::GpuConstants constants = project::loadGpu(workspace.directory / "gpu.json").constants;
  EXPECT_LT(constants.l1Latency, constants.l2Latency);
  EXPECT_THAT(constants.dramEfficiency, ::testing::DoubleNear(0.8, 0.2));
}

TEST_F(GpuScenario, MeasuresEveryLaunchApi) {
  expectConfirmed(makeScenarioCommand("launches"));
  expectAllMeasured();
  EXPECT_EQ(measurement.kernels.size(), 3);
  EXPECT_EQ(getKernel("add").launches.size(), 2);
  EXPECT_EQ(getKernel("by_rank").launches.at(0).config.shape.cluster, (ir::Dim3{4, 1, 1}));
}

TEST_F(GpuScenario, MeasuresGraphLaunches) {
  expectConfirmed(makeScenarioCommand("graph"));
  EXPECT_EQ(getKernel("add").launchCount, 6);
  EXPECT_EQ(getJsonValue(report, "kernels/0/launches/0/counted_with"), 1);
  EXPECT_EQ(getJsonValue(report, "kernels/0/launches/0/totals/sectors/verdict"), "confirmed");
  EXPECT_EQ(getJsonValue(report, "kernels/1/launches/0/unmeasured"), parseJson("{}"));
  EXPECT_TRUE(getKernel("calls").launches.at(0).hasResult(Collector::Counts));
  // Patched code runs ten times slower, so this bound shows that the unpatched graph was timed.
  for (const measurement::MeasuredLaunch& launch : getKernel("add").launches)
    EXPECT_LT(launch.getDuration().value_or(1e9), 8000);
}

TEST_F(GpuScenario, TimesUpdatedGraph) {
  ASSERT_NO_FATAL_FAILURE(runValidate(makeScenarioCommand("updated_graph")));
  EXPECT_EQ(measurement.kernels.size(), 1);
  EXPECT_TRUE(getKernel("add").launches.at(0).hasResult(Collector::Duration));
}

TEST_F(GpuScenario, MeasuresConcurrentThreadsAndStreams) {
  expectConfirmed(makeScenarioCommand("threads"));
  expectAllMeasured();
  EXPECT_EQ(getKernel("add").launchCount, 800);
  EXPECT_EQ(getKernel("add").launches.size(), 4);
}

TEST_F(GpuScenario, MeasuresChildProcess) {
  expectConfirmed(makeScenarioCommand("child"));
  EXPECT_EQ(getKernel("add").launches.size(), 2);
}

TEST_F(GpuScenario, LimitsRecordedLaunches) {
  expectConfirmed(makeScenarioCommand("many"));
  EXPECT_EQ(getKernel("add").launchCount, 200'000);
  ASSERT_EQ(getKernel("add").launches.size(), 5);
  EXPECT_EQ(getKernel("add").launches[0].launchCount, 100'000);
  EXPECT_EQ(getKernel("add").launches[0].durations.size(), 5);
}

TEST_F(GpuScenario, TimesSingleLaunchOnlyInSecondRun) {
  expectConfirmed(makeScenarioCommand("once"));
  EXPECT_EQ(getJsonValue(report, "kernels/0/launches/0/duration"), nullptr);
  runValidate(makeScenarioCommand("once"), {"--runs", "2"});
  expectAllMeasured();
}

TEST_F(GpuScenario, MeasuresAcrossDeviceReset) {
  expectConfirmed(makeScenarioCommand("reset"));
  EXPECT_TRUE(getKernel("twice").launches.at(0).hasResult(Collector::Counts));
}

TEST_F(GpuScenario, ReplayDoesNotRepeatOutput) {
  expectConfirmed(makeScenarioCommand("prints"), {"--collect", "counts,counters"});
  EXPECT_EQ(getKernel("greet").launches.at(0).collectorErrors.at(Collector::Counters).cause,
            measurement::cause::kCallsPrintf);
  EXPECT_TRUE(getKernel("twice").launches.at(0).hasResult(Collector::Counters));
}

TEST_F(GpuScenario, MeasuresKernelThatWaitsForHost) {
  expectConfirmed(makeScenarioCommand("waits_for_host"));
}

TEST_F(GpuScenario, HandlesKernelThatWaitsForKernel) {
  ASSERT_NO_FATAL_FAILURE(runValidate(makeScenarioCommand("waits_for_kernel"), {"--wait", "1"}));
  EXPECT_THAT(result.errors, HasSubstr("await is still running"));
  ASSERT_NO_FATAL_FAILURE(runValidate(makeScenarioCommand("waits_for_kernel"),
                                      {"--wait", "1", "--kernel", "raise_flag"}));
  EXPECT_THAT(result.output, HasSubstr("saw 1"));
}

TEST_F(GpuScenario, KeepsResultsAfterCrash) {
  ASSERT_NO_FATAL_FAILURE(runValidate(makeScenarioCommand("crash")));
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.errors, HasSubstr("signal 9"));
  EXPECT_EQ(getJsonValue(report, "kernels/0/launches/0/totals/sectors/verdict"), "confirmed");
}

TEST_F(GpuScenario, KeepsResultsAfterInterrupt) {
  ASSERT_NO_FATAL_FAILURE(runValidate(makeScenarioCommand("interrupt")));
  EXPECT_THAT(result.errors, HasSubstr("signal 15"));
  EXPECT_TRUE(getKernel("add").launches.at(0).hasResult(Collector::Counts));
}

TEST_F(GpuScenario, ReportsKernelFault) {
  ASSERT_NO_FATAL_FAILURE(runValidate(makeScenarioCommand("fault")));
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_EQ(getKernel("twice").launches.at(0).collectorErrors.at(Collector::Counts).cause,
            measurement::cause::kKernelFailed);
}

}  // namespace
}  // namespace warplint::test
