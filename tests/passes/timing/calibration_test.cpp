// Tests calibration on microbenchmark times recorded on an H200, and on times simulated for a GPU
// with different constants.
#include <gmock/gmock.h>

#include "analyzer/measure/calibrate.h"
#include "analyzer/project/gpu_file.h"
#include "tests/support/check_result.h"

namespace warplint::test {
namespace {

using testing::HasSubstr;

class CalibrationTest : public testing::Test {
 protected:
  void SetUp() override {
    setenv("WARPLINT_CACHE_DIR", getTestCachePath().c_str(), 1);
    const toolchain::ProcessResult buildResult = toolchain::runProgram(
        {toolchain::findNvcc(), "-arch=sm_90", "-include",
         getProjectPath("tests/fake_gpu/fake_runtime.cuh"),
         getProjectPath("kernels/calibration/microbenchmarks.cu"), "-o", program},
        scratch);
    ASSERT_EQ(buildResult.exitCode, 0) << buildResult.errors;
  }

  const support::TemporaryDirectory scratch;
  const std::string program = scratch / "program";
};

TEST_F(CalibrationTest, H200TimesReproduceBuiltInConstants) {
  const measure::Calibration calibration = measure::calibrateGpu(
      measure::Microbenchmarks(
          program, support::readFile(getProjectPath("tests/data/probes/microbenchmarks-h200.json")),
          {}),
      nullptr);
  EXPECT_THAT(calibration.unsolvedConstants, testing::IsEmpty());
  for (const auto& [name, constant] : arch::kGpuConstants)
    EXPECT_NEAR(arch::findGpu("H200").constants.*constant / calibration.gpu.constants.*constant, 1,
                0.02)
        << name << " is " << calibration.gpu.constants.*constant;
}

TEST_F(CalibrationTest, RecoversConstantsFromSimulatedTimes) {
  measure::Microbenchmarks measured(
      program, toolchain::runProgram({program}, scratch, {{"CUDA_VISIBLE_DEVICES", ""}}).output,
      {});
  EXPECT_EQ(measured.gpu.dramGigabytesPerSecond, arch::findGpu("H200").dramGigabytesPerSecond);
  arch::Gpu expectedGpu = measured.gpu;
  for (const auto [index, constant] : llvm::enumerate(llvm::make_second_range(arch::kGpuConstants)))
    expectedGpu.constants.*constant *= index % 2 == 0 ? 0.7 : 1.4;
  expectedGpu.constants.dramEfficiency = 0.75;
  expectedGpu.constants.l2RequestsPerCycle = 0.55;
  for (timing::Microbenchmark& experiment : measured.experiments)
    experiment.differenceNanoseconds = predictTimeDifference(experiment, expectedGpu);
  const measure::Calibration calibration = measure::calibrateGpu(measured, nullptr);
  EXPECT_THAT(calibration.unsolvedConstants, testing::IsEmpty());
  for (const auto& [name, constant] : arch::kGpuConstants)
    EXPECT_NEAR(calibration.gpu.constants.*constant / expectedGpu.constants.*constant, 1, 0.03)
        << name;

  measured.experiments.resize(1);
  measured.experiments.front().differenceNanoseconds = 0;
  EXPECT_THAT(measure::calibrateGpu(measured, nullptr).unsolvedConstants,
              testing::ElementsAre("branch_latency"));
}

class CustomGpuFileTest : public testing::Test, protected Workspace {
 protected:
  [[nodiscard]] double predictNanoseconds(std::vector<std::string> options) const {
    options.insert(options.end(), {"reduce.cubin", "--kernel", "reduce_well", "--grid", "8192",
                                   "--block", "256", "--arg", "2=16777216"});
    return getJsonValue(runAnalyze(options), "kernels/0/metrics/gpu__time_duration.sum/value")
        .getAsNumber()
        .value();
  }
};

TEST_F(CustomGpuFileTest, LoadsFromOptionAndConfig) {
  writeTextFile("reduce.cubin",
                support::readFile(getProjectPath("tests/data/reference/reduce.cubin")));
  arch::Gpu slowGpu = arch::findGpu("H200");
  writeTextFile("same.json", project::serializeGpu(slowGpu));
  slowGpu.constants.dramEfficiency /= 2;
  writeTextFile("gpus/slow.json", project::serializeGpu(slowGpu));
  const double defaultNanoseconds = predictNanoseconds({});
  EXPECT_NEAR(predictNanoseconds({"--gpu", "same.json"}) / defaultNanoseconds, 1, 0.001);
  EXPECT_GT(predictNanoseconds({"--gpu", "gpus/slow.json"}), 1.5 * defaultNanoseconds);
  writeTextFile("gpus/warplint.toml", R"(gpu = "slow.json")");
  EXPECT_GT(predictNanoseconds({"--config", "gpus/warplint.toml"}), 1.5 * defaultNanoseconds);
}

TEST_F(CustomGpuFileTest, RejectsInvalidFileWithCause) {
  const std::string text = support::readFile(getProjectPath("tests/data/saved/gpu-1.json"));
  EXPECT_EQ(project::loadGpu(getProjectPath("tests/data/saved/gpu-1.json")).constants.l2Latency,
            260);
  for (const auto& [pattern, replacement, expectedError] :
       {std::tuple("warplint-gpu", "other", "does not describe a GPU"),
        std::tuple("\"version\": 1", "\"version\": 2", "use a newer warplint"),
        std::tuple("260.000", "0", "/constants/l2_latency is not between"),
        std::tuple("l2_latency", "l3_latency", "is not a constant"),
        std::tuple("sm_90", "sm_35", "sm_35")}) {
    writeTextFile("gpu.json", replaceAll(text, pattern, replacement));
    const toolchain::ProcessResult result = runWarplint({"analyze", "k.cu", "--gpu", "gpu.json"});
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_THAT(result.errors, HasSubstr(expectedError));
  }
}

TEST_F(CustomGpuFileTest, CalibrateFailsWithoutGpu) {
  environment.emplace_back("CUDA_VISIBLE_DEVICES=");
  const toolchain::ProcessResult result = runWarplint({"calibrate", "-o", "gpu.json"});
  EXPECT_EQ(result.exitCode, 2);
  EXPECT_THAT(result.errors, HasSubstr("need a GPU"));
  EXPECT_EQ(support::tryReadFile(directory / "gpu.json"), std::nullopt);
}

}  // namespace
}  // namespace warplint::test
