// Validates the current predictions against measurements that the collector saved on an H200.
#include <gmock/gmock.h>

#include "tests/support/workspace.h"

namespace warplint::test {
namespace {

llvm::json::Value validateMeasurement(const std::string& name) {
  const toolchain::ProcessResult result =
      Workspace().runWarplint({"validate", "--format", "json", "--measured",
                               getProjectPath("tests/data/collected/" + name + ".json")});
  EXPECT_EQ(result.exitCode, 0) << result.errors;
  return parseJson(result.output);
}

TEST(CollectedMeasurement, RefutesNoExactCount) {
  for (const char* name : {"examples", "graph", "hopper", "threads", "counters_and_samples"}) {
    const llvm::json::Value report = validateMeasurement(name);
    EXPECT_EQ(getJsonValue(report, "summary/exact_refuted"), 0) << name;
    EXPECT_GT(getJsonValue(report, "summary/exact_confirmed").getAsInteger(), 50) << name;
  }
}

TEST(CollectedMeasurement, AggregatesGraphLaunchesOfSameKernel) {
  const llvm::json::Value report = validateMeasurement("graph");
  EXPECT_EQ(getJsonValue(report, "kernels/0/launches/0/counted_with"), 1);
  EXPECT_EQ(getJsonValue(report, "kernels/0/launches/0/totals/sectors/verdict"), "confirmed");
}

TEST(CollectedMeasurement, ConfirmsReductionDurationAndCounters) {
  const llvm::json::Value report = validateMeasurement("counters_and_samples");
  for (const std::string metric : {"gpu__time_duration.sum", "smsp__inst_executed.sum"})
    EXPECT_EQ(getJsonValue(report, "kernels/0/launches/0/metrics/" + metric + "/verdict"),
              "confirmed")
        << metric;
}

}  // namespace
}  // namespace warplint::test
