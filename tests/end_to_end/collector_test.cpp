// Tests `validate` and `doctor` with the real collector library and the fake CUDA driver in
// tests/fake_gpu.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "analyzer/driver/recorded_kernels.h"
#include "tests/support/workspace.h"

namespace warplint::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using StringList = std::vector<std::string>;

class CollectorTest : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!llvm::sys::fs::exists(getBuildPath("tests/fake_gpu/fake_program")))
      GTEST_SKIP() << "the collector is not built";
    workspace.environment.insert(workspace.environment.end(),
                                 {"LD_LIBRARY_PATH=" + getBuildPath("tests/fake_gpu"),
                                  "WARPLINT_CUPTI=" + getBuildPath("tests/fake_gpu/libcuda.so.1")});
  }

  static StringList makeProgramCommand(const StringList& steps) {
    StringList command{getBuildPath("tests/fake_gpu/fake_program"),
                       getProjectPath("tests/data/reference/reduce.cubin")};
    llvm::append_range(command, steps);
    return command;
  }

  void validateCommand(const StringList& command, StringList options = {}) {
    options.insert(options.begin(), {"validate", "--save", "saved.json"});
    options.emplace_back("--");
    llvm::append_range(options, command);
    result = workspace.runWarplint(options);
    if (llvm::sys::fs::exists(workspace.directory / "saved.json"))
      measurement = driver::loadMeasurement(workspace.directory / "saved.json");
  }

  void validateSteps(const StringList& steps, const StringList& options = {}) {
    validateCommand(makeProgramCommand(steps), options);
  }

  [[nodiscard]] const measurement::MeasuredLaunch& getLaunch(size_t kernelIndex = 0,
                                                             size_t launchIndex = 0) const {
    return measurement.kernels.at(kernelIndex).launches.at(launchIndex);
  }

  /// Adds `setting` to the environment and expects both `validate` and `doctor` to print
  /// `expectedCause` and `expectedSuggestion`.
  void expectDiagnosis(const std::string& setting, const char* expectedCause,
                       const char* expectedSuggestion) {
    workspace.environment.push_back(setting);
    validateSteps({"ill"});
    EXPECT_EQ(result.exitCode, 2);
    for (const std::string& text : {result.errors, workspace.runWarplint({"doctor"}).output}) {
      EXPECT_THAT(text, HasSubstr(expectedCause));
      EXPECT_THAT(text, HasSubstr(expectedSuggestion));
    }
  }

  Workspace workspace;
  toolchain::ProcessResult result;
  measurement::Measurement measurement;
};

TEST_F(CollectorTest, CountsFirstLaunchAndTimesLaterLaunchesUnpatched) {
  validateSteps({"ill", "ill", "ill", "well"});
  EXPECT_EQ(getLaunch().launchCount, 3);
  EXPECT_EQ(getLaunch().config.shape.grid, (ir::Dim3{8, 1, 1}));
  EXPECT_EQ(llvm::toHex(getLaunch().config.arguments), "00000000007F000000000000007F0000E8030000");
  EXPECT_EQ(getLaunch().counts.at(0).front(), 64);
  EXPECT_THAT(getLaunch().durations, ElementsAre(1000, 1000));
  EXPECT_THAT(getLaunch(1).durations, IsEmpty());
  EXPECT_THAT(result.output, HasSubstr("launched only once"));
  EXPECT_EQ(measurement.cubins.at(measurement.kernels[0].cubin),
            support::readFile(getProjectPath("tests/data/reference/reduce.cubin")));
}

TEST_F(CollectorTest, RerunsProgramOnlyWhenAllowedAndNeeded) {
  validateSteps({"say", "ill"});
  EXPECT_EQ(llvm::StringRef(result.output).count("the program's output"), 1);
  validateSteps({"say", "ill"}, {"--runs", "5"});
  EXPECT_EQ(llvm::StringRef(result.output).count("the program's output"), 2);
  EXPECT_EQ(getLaunch().launchCount, 1);
  EXPECT_EQ(getLaunch().getDuration(), 1000);
}

TEST_F(CollectorTest, LimitsRecordedLaunchesAndDurations) {
  validateSteps({"many", "varied"}, {"--launches", "2"});
  EXPECT_EQ(getLaunch().launchCount, 100'000);
  EXPECT_EQ(getLaunch().durations.size(), 5);
  EXPECT_EQ(measurement.kernels.at(1).launchCount, 100'000);
  EXPECT_EQ(measurement.kernels.at(1).launches.size(), 16);
  EXPECT_THAT(result.output, HasSubstr("99,984 more launches"));
}

TEST_F(CollectorTest, CountsClonedGraphAndTimesOriginal) {
  validateSteps({"graph"});
  EXPECT_EQ(getLaunch().launchCount, 3);
  EXPECT_EQ(getLaunch().counts.at(0).front(), 64);
  EXPECT_THAT(getLaunch().durations, ElementsAre(1000, 1000));
}

TEST_F(CollectorTest, DoesNotCloneDeviceUpdatableGraph) {
  workspace.environment.emplace_back("FAKE_CUDA=updatable=1");
  validateSteps({"graph"});
  EXPECT_FALSE(getLaunch().hasResult(measurement::Collector::Counts));
  EXPECT_EQ(getLaunch().getDuration(), 1000);
}

TEST_F(CollectorTest, GetsContextFromStream) {
  validateSteps({"contextless"});
  EXPECT_EQ(getLaunch().counts.at(0).front(), 64);
}

TEST_F(CollectorTest, IgnoresSighupUnderNohup) {
  workspace.environment.insert(workspace.environment.begin(), "--ignore-signal=HUP");
  validateSteps({"hangup", "ill"});
  EXPECT_TRUE(measurement.runs.at(0).isSuccess());
}

TEST_F(CollectorTest, ReportsFatalCuptiError) {
  workspace.environment.emplace_back("FAKE_CUDA=fatal=999");
  validateSteps({"ill"});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.errors, HasSubstr("a fatal error"));
}

TEST_F(CollectorTest, SeparatesLaunchesFromConcurrentThreads) {
  validateSteps({"threads"});
  ASSERT_EQ(measurement.kernels.at(0).launches.size(), 4);
  for (const measurement::MeasuredLaunch& measuredLaunch : measurement.kernels[0].launches) {
    EXPECT_EQ(measuredLaunch.launchCount, 500);
    EXPECT_EQ(measuredLaunch.counts.at(0).front(), 8 * measuredLaunch.config.shape.grid[0]);
    EXPECT_EQ(measuredLaunch.getDuration(), 1000);
  }
}

TEST_F(CollectorTest, MeasuresChildProcesses) {
  StringList command{"sh", "-c", R"("$@" ill; "$@" ill well)", "sh"};
  llvm::append_range(command, makeProgramCommand({}));
  validateCommand(command);
  EXPECT_EQ(measurement.kernels.size(), 2);
  EXPECT_EQ(getLaunch().launchCount, 2);
}

TEST_F(CollectorTest, AppliesKernelFilter) {
  validateSteps({"ill", "well"}, {"--kernel", "well$"});
  ASSERT_EQ(measurement.kernels.size(), 1);
  EXPECT_EQ(measurement.kernels[0].symbol, "reduce_well");
  validateSteps({"ill"}, {"--kernel", "absent"});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.errors,
              HasSubstr("no kernel matches 'absent'. Available kernels:\n  reduce_ill"));
}

TEST_F(CollectorTest, SkipsRejectedAndCapturedLaunches) {
  validateSteps({"rejected", "begin", "captured", "ill", "end", "ill"});
  ASSERT_EQ(measurement.kernels.size(), 1);
  ASSERT_EQ(measurement.kernels[0].launches.size(), 1);
  EXPECT_EQ(getLaunch().launchCount, 2);
  EXPECT_TRUE(getLaunch().hasResult(measurement::Collector::Counts));
}

TEST_F(CollectorTest, AvoidsDeadlockBetweenDependentKernels) {
  validateSteps({"await", "release"}, {"--wait", "1"});
  EXPECT_TRUE(measurement.runs.at(0).isSuccess());
  EXPECT_EQ(getLaunch(1).collectorErrors.at(measurement::Collector::Counts).cause,
            measurement::cause::kBusy);
}

TEST_F(CollectorTest, KeepsResultsAfterCrashOrInterrupt) {
  for (const auto& [step, expectedMessage] :
       {std::pair{"crash", "signal 9"}, std::pair{"interrupt", "signal 15"}}) {
    validateSteps({"ill", "ill", step}, {"--runs", "3"});
    EXPECT_THAT(result.errors, HasSubstr(expectedMessage));
    EXPECT_EQ(measurement.runs.size(), 1);
    EXPECT_EQ(getLaunch().launchCount, 2);
    EXPECT_TRUE(getLaunch().hasResult(measurement::Collector::Counts));
  }
}

TEST_F(CollectorTest, SeparatesJsonFromProgramOutput) {
  validateSteps({"say", "ill"}, {"--format", "json"});
  EXPECT_EQ(getJsonValue(parseJson(result.output), "kernels/0/name"), "reduce_ill");
  EXPECT_THAT(result.errors, HasSubstr("the program's output"));
}

TEST_F(CollectorTest, RejectsInvalidOptionsBeforeRunningProgram) {
  for (const StringList& options : {StringList{"-o", "absent/report.txt"},
                                    StringList{"-o", "saved.json"}, StringList{"--kernel", "("}}) {
    validateSteps({"say", "ill"}, options);
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_EQ(result.output, "");
  }
  validateCommand({"./absent"});
  EXPECT_THAT(result.errors, HasSubstr("cannot run ./absent: No such file"));
}

TEST_F(CollectorTest, RecordsLaunchesAndDurationsWithoutCounterPermission) {
  expectDiagnosis("FAKE_CUDA=cuptiProfilerInitialize=35", "may not read the GPU's counters",
                  "NVreg_");
  EXPECT_EQ(getLaunch().getDuration(), 1000);
  EXPECT_NE(measurement.kernels.at(0).cubin, "");
  EXPECT_THAT(result.output, HasSubstr("1.0 µs"));
}

TEST_F(CollectorTest, DiagnosesConflictingSubscriber) {
  expectDiagnosis("FAKE_CUDA=cuptiSubscribe=39", "another CUPTI subscriber", "turn off");
  expectDiagnosis("CUDA_INJECTION64_PATH=/other.so", "another CUPTI subscriber", "unset");
}

TEST_F(CollectorTest, DiagnosesUnsupportedGpu) {
  expectDiagnosis("FAKE_CUDA=cuptiProfilerInitialize=999 major=15", "Fake GPU is too new",
                  "newer CUDA Toolkit");
}

TEST_F(CollectorTest, DiagnosesOutdatedDriver) {
  expectDiagnosis("FAKE_CUDA=cuptiSubscribe=15 driver=12040", "driver is for CUDA 12.4",
                  "update the driver");
}

TEST_F(CollectorTest, DiagnosesMissingGpu) {
  expectDiagnosis("FAKE_CUDA=cuInit=100", "finds no GPU", "nvidia-smi");
}

TEST_F(CollectorTest, DiagnosesMissingCupti) {
  expectDiagnosis("WARPLINT_CUPTI=/absent.so", "CUPTI 13 was not found", "CUDA_HOME");
}

TEST_F(CollectorTest, DiagnosesMissingDriver) {
  // The dynamic loader stops at the first libcuda.so.1 on its search path, so this empty file hides
  // an installed driver.
  workspace.writeTextFile("libcuda.so.1", "");
  workspace.environment.emplace_back("WARPLINT_CUPTI=");
  expectDiagnosis("LD_LIBRARY_PATH=" + workspace.directory.getPath(), "no NVIDIA driver",
                  "install NVIDIA's driver");
}

TEST_F(CollectorTest, DiagnosesProgramWithoutLaunches) {
  validateSteps({});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.errors, HasSubstr("fake_program launched no kernel\n"));
  validateCommand({"true"});
  EXPECT_THAT(result.errors, HasSubstr("it never initialized CUDA"));
  EXPECT_FALSE(llvm::sys::fs::exists(workspace.directory / "saved.json"));
}

TEST_F(CollectorTest, DoctorAcceptsValidSetupAndReportsMissingTools) {
  result = workspace.runWarplint({"doctor", "--format", "json"});
  EXPECT_EQ(result.exitCode, 0);
  EXPECT_EQ(getJsonValue(parseJson(result.output), "can_measure"), true);
  for (const auto& [setting, expectedMessage] :
       {std::pair{"NVCC_CCBIN=/absent", "Install a g++"},
        std::pair{"NVDISASM=/absent", "cuda-nvdisasm"}, std::pair{"NVCC=/absent", "cuda-nvcc"}}) {
    workspace.environment.emplace_back(setting);
    result = workspace.runWarplint({"doctor"});
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_THAT(result.output, HasSubstr(expectedMessage));
  }
}

}  // namespace
}  // namespace warplint::test
