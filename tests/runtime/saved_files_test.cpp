// Tests the saved file formats, and `validate` on a saved measurement that holds counts from an
// H200.
#include <filesystem>

#include "analyzer/driver/recorded_kernels.h"
#include "passes/ir/error.h"
#include "runtime/measurement/measurement_file.h"
#include "tests/support/check_result.h"
#include "tests/support/random.h"

namespace warplint::test {
namespace {

using testing::HasSubstr;

std::string serializeToString(const measurement::Measurement& measurement) {
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  measurement::writeMeasurement(measurement, out);
  return bytes;
}

class SavedFileTest : public testing::Test, protected Workspace {
 protected:
  llvm::json::Value runValidate(int expectedStatus) const {
    writeTextFile("saved.json", serializeToString(measurement));
    const toolchain::ProcessResult result =
        runWarplint({"validate", "--measured", "saved.json", "--format", "json"});
    EXPECT_EQ(result.exitCode, expectedStatus) << result.errors;
    return parseJson(result.output);
  }

  void expectError(const std::string& bytes, const char* expectedError) const {
    writeTextFile("bad.json", bytes);
    const toolchain::ProcessResult result = runWarplint({"validate", "--measured", "bad.json"});
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_THAT(result.errors, testing::AllOf(HasSubstr("bad.json"), HasSubstr(expectedError)));
  }

  const std::string measurementPath = getProjectPath("tests/data/saved/measurement-1.json");
  measurement::Measurement measurement = driver::loadMeasurement(measurementPath);
  measurement::MeasuredLaunch& launch = measurement.kernels.at(0).launches.at(0);
};

TEST_F(SavedFileTest, MeasurementRoundTripsAllFields) {
  launch.pooledLaunches = {launch.config};
  launch.counters["dram__bytes_read.sum"] = 0.1 + 0.2;
  launch.samples[16]["long_scoreboard"] = ~uint64_t{0};
  launch.collectorErrors[measurement::Collector::Counters] = {measurement::cause::kCallsPrintf,
                                                              "a \"detail\""};
  measurement.errors.insert({measurement::cause::kOpaqueGraph, "中文"});
  measurement.skippedKernels.insert("other");
  measurement.runs.push_back({0, 9});
  EXPECT_EQ(measurement::readMeasurement(serializeToString(measurement)), measurement);
}

TEST_F(SavedFileTest, ReportsCauseOfCorruption) {
  const std::string bytes = support::readFile(measurementPath);
  expectError(bytes.substr(0, bytes.size() / 2), "truncated");
  expectError(replaceAll(bytes, "\"version\":1", "\"version\":2"), "use a newer warplint");
  expectError(replaceAll(bytes, "\"xxh3\":\"", "\"xxh3\":\"0"), "does not decompress");
  expectError(replaceAll(bytes, "\"grid\":[8192", "\"grid\":[-1"), "grid");
  expectError("{\"schema\": 1}", "not a measurement");
}

TEST_F(SavedFileTest, CorruptByteNeverYieldsDifferentCubin) {
  const std::string bytes = support::readFile(measurementPath);
  Random random(3);
  unsigned rejectedCount = 0;
  for (int i = 0; i < 200; ++i) {
    std::string corrupt = bytes;
    corrupt[random.nextBelow(bytes.size())] = static_cast<char>(random.nextWord());
    try {
      for (const auto& [id, cubin] : measurement::readMeasurement(corrupt).cubins)
        EXPECT_EQ(cubin, measurement.cubins.begin()->second);
    } catch (const ir::Error&) {
      ++rejectedCount;
    }
  }
  EXPECT_GT(rejectedCount, 100);
}

TEST_F(SavedFileTest, MeasuredCountsConfirmExactPredictions) {
  const llvm::json::Value report = runValidate(0);
  EXPECT_EQ(getJsonValue(report, "summary/refuted"), 0);
  EXPECT_GT(getJsonValue(report, "summary/exact_confirmed").getAsInteger(), 300);
  EXPECT_EQ(getJsonValue(report, "kernels/0/launches/0/totals/sectors/verdict"), "confirmed");
}

TEST_F(SavedFileTest, MismatchedCountIsRefutedWithReproducer) {
  ++launch.counts.rbegin()->second[2];
  EXPECT_EQ(getJsonValue(runValidate(1), "summary/exact_refuted"), 1);
  std::vector<std::string> reproducers;
  for (const auto& entry : std::filesystem::directory_iterator(directory.getPath()))
    if (entry.path().filename().string().starts_with("warplint-refuted-"))
      reproducers.push_back(entry.path());
  ASSERT_EQ(reproducers.size(), 1);
  EXPECT_EQ(runWarplint({"validate", "--measured", reproducers[0]}).exitCode, 1);
}

TEST_F(SavedFileTest, InaccurateEstimateIsRefutedWithZeroExitStatus) {
  const auto getVerdict = [&](double counterValue) {
    launch.counters["sm__inst_executed_pipe_lsu.sum"] = counterValue;
    return getJsonValue(runValidate(0),
                        "kernels/0/launches/0/metrics/sm__inst_executed_pipe_lsu.sum/verdict");
  };
  const auto recorded =
      parseJson(support::readFile(getProjectPath("tests/data/reference/reduce.measured.json")));
  const double measuredValue =
      getJsonValue(recorded, "launches/0/metrics/sm__inst_executed_pipe_lsu.sum")
          .getAsNumber()
          .value();
  EXPECT_EQ(getVerdict(1.1 * measuredValue), "confirmed");
  EXPECT_EQ(getVerdict(1.3 * measuredValue), "refuted");
}

TEST_F(SavedFileTest, ReportsReasonForMissingMeasurement) {
  launch.counts.clear();
  launch.completedCollectors.erase(measurement::Collector::Counts);
  launch.collectorErrors[measurement::Collector::Counts] = {measurement::cause::kCapturing};
  writeTextFile("saved.json", serializeToString(measurement));
  EXPECT_THAT(runWarplint({"validate", "--measured", "saved.json"}).output,
              HasSubstr("a graph was being captured"));
}

TEST_F(SavedFileTest, AnalyzeAndCheckUseRecordedLaunch) {
  EXPECT_EQ(getJsonValue(runAnalyze({measurementPath}), "kernels/0/totals/sectors/value"),
            16'785'408);
  const CheckResult result(*this, {getProjectPath("tests/data/reference/reduce.cubin"),
                                   "--measured", measurementPath, "--kernel", "ill"});
  EXPECT_EQ(getJsonValue(result.report, "findings/0/cost/value"), 16'777'216);
  EXPECT_EQ(result.getText("findings/0/basis"), "exact");
}

TEST_F(SavedFileTest, LoadsStoredCompileAndAnalyzeReports) {
  const std::string compileReportPath = getProjectPath("tests/data/saved/compile-1.json");
  EXPECT_THAT(CheckResult(*this, {compileReportPath}).getFindings(),
              testing::ElementsAre("spread.cu:3: warning uncoalesced-global"));
  for (const std::string& file :
       {compileReportPath, getProjectPath("tests/data/saved/analyze-1.json")})
    for (const char* jsonPath : {"kernels/0/metrics", "kernels/0/totals", "kernels/0/occupancy"})
      EXPECT_EQ(getJsonValue(runAnalyze({file}), jsonPath),
                getJsonValue(parseJson(support::readFile(file)), jsonPath))
          << file;
}

TEST_F(SavedFileTest, RejectsInvalidSeverityOrBasis) {
  const std::string report = support::readFile(getProjectPath("tests/data/saved/compile-1.json"));
  for (const auto& [value, key] :
       {std::pair("\"warning\"", "severity"), {"\"assumed\"", "basis"}}) {
    writeTextFile("edited.json", replaceAll(report, value, "\"Other\""));
    EXPECT_THAT(runWarplint({"check", "edited.json"}).errors,
                HasSubstr(std::string(key) + " cannot be 'Other'"));
  }
}

TEST_F(SavedFileTest, StoredReportWorksAsBaselineAndDiffInput) {
  for (const std::string name : {"reduce.cubin", "reduce.cu"})
    writeTextFile(name, support::readFile(getProjectPath("tests/data/reference/" + name)));
  const std::string report = getProjectPath("tests/data/saved/check-1.json");
  const CheckResult result(*this, {"reduce.cubin", "--measured", measurementPath, "--kernel", "ill",
                                   "--baseline", report});
  EXPECT_EQ(result.exitCode, 0);
  EXPECT_EQ(getJsonValue(result.report, "in_baseline"), 2);
  EXPECT_THAT(runWarplint({"diff", report, "reduce.cubin", "--measured", measurementPath,
                           "--kernel", "ill"})
                  .output,
              HasSubstr("0 kernels changed and 1 did not"));
}

}  // namespace
}  // namespace warplint::test
