// Compares the interpreter's counts with launches measured on an H200, and its symbolic evaluation
// with exhaustive enumeration.
#include <gmock/gmock.h>

#include "passes/launch/prediction.h"
#include "passes/profile/counting_listener.h"
#include "tests/support/assemble.h"
#include "tests/support/recordings.h"
#include "tests/support/workspace.h"

namespace warplint::test {
namespace {

using interpreter::RunOutcome;

/// The metrics behind the published accuracy, and those that are only checked.
constexpr std::array kScoredMetrics{"executed",      "threads",    "threads_on",      "sectors",
                                    "sectors_ideal", "wavefronts", "wavefronts_ideal"};
constexpr std::array kUnscoredMetrics{"tag_requests", "local_sectors"};

struct CountAccuracy {
  /// The number of nonzero measured counts, and how many of them have an exact prediction.
  double nonzeroCount = 0;
  double exactCount = 0;
  /// The number of launches, and how many of them have every count known and correct.
  double launchCount = 0;
  double correctLaunchCount = 0;
};

void compareInstructions(const RecordedLaunch& recorded, const profile::Profile& profile,
                         bool assumptionsHold, CountAccuracy& accuracy) {
  std::map<int64_t, const llvm::json::Object*> rows;
  for (const llvm::json::Value& row : getJsonArray(recorded.measured, "instructions"))
    rows[getJsonValue(row, "offset").getAsInteger().value()] = row.getAsObject();
  ASSERT_FALSE(rows.empty());
  bool isCorrect = true;
  for (const auto [instruction, counts] :
       llvm::zip_equal(recorded.kernel.instructions, profile.instructions))
    for (const profile::NamedMetric& metric : profile::getNamedMetrics(counts)) {
      const bool isScored = llvm::is_contained(kScoredMetrics, metric.name);
      if (!isScored && !llvm::is_contained(kUnscoredMetrics, metric.name)) continue;
      const auto row = rows.find(instruction.offset);
      const auto measured = static_cast<uint64_t>(
          row == rows.end() ? 0 : row->second->getInteger(metric.name).value_or(0));
      const uint64_t predicted = std::get<uint64_t>(metric.value);
      const ir::Basis basis = metric.uncertainty.getBasis();
      if (basis <= (assumptionsHold ? ir::Basis::Assumed : ir::Basis::Exact)) {
        ASSERT_EQ(predicted, measured)
            << metric.name << " at " << instruction.offset << ": " << instruction.text;
      }
      if (!isScored) continue;
      accuracy.nonzeroCount += measured != 0 ? 1 : 0;
      accuracy.exactCount += measured != 0 && basis == ir::Basis::Exact ? 1 : 0;
      isCorrect &= row == rows.end() || (basis != ir::Basis::Unknown && predicted == measured);
    }
  ++accuracy.launchCount;
  accuracy.correctLaunchCount += isCorrect ? 1 : 0;
}

void compareMetrics(const RecordedLaunch& recorded, const profile::Profile& profile) {
  size_t comparisonCount = 0;
  for (const profile::NamedMetric& metric : profile.metrics)
    if (const auto measured =
            getJsonValue(recorded.measured, "metrics").getAsObject()->getNumber(metric.name);
        measured && !metric.uncertainty) {
      EXPECT_NEAR(std::visit([](auto value) { return static_cast<double>(value); }, metric.value),
                  *measured, 0.01)
          << metric.name;
      ++comparisonCount;
    }
  EXPECT_GT(comparisonCount, 0U);
}

/// Checks each launch of the recording `name` against its measurement and adds it to `accuracy`.
void compareWithGpu(const std::string& name, CountAccuracy& accuracy) {
  for (const RecordedLaunch& recorded : loadRecording(name)) {
    SCOPED_TRACE(name + ": " + recorded.kernel.name);
    EXPECT_THAT(ir::validateKernel(recorded.kernel), testing::IsEmpty());
    const profile::Profile profile = launch::predictProfile(flow::KernelContext(recorded.kernel),
                                                            recorded.launch, arch::findGpu("H200"));
    EXPECT_THAT(profile.unmodeledOpcodes, testing::IsEmpty());
    compareInstructions(recorded, profile, name.starts_with("reference"), accuracy);
    compareMetrics(recorded, profile);
  }
}

TEST(ReferenceSet, CountsMatchGpuWithPublishedAccuracy) {
  CountAccuracy accuracy;
  for (const std::string& name : listRecordings("reference")) compareWithGpu(name, accuracy);
  ASSERT_GE(accuracy.launchCount, 74);
  EXPECT_GE(accuracy.exactCount / accuracy.nonzeroCount, 0.96);
  EXPECT_GE(accuracy.correctLaunchCount / accuracy.launchCount, 0.86);
}

class OtherRecordingTest : public testing::TestWithParam<std::string> {};

TEST_P(OtherRecordingTest, ExactCountsMatchGpu) {
  // The fraction of the nonzero counts that is exact, rounded down to a whole percentage.
  const std::map<std::string, double> minExactFractions{
      {"recorded/accesses", 0.97},    {"recorded/applications", 0.73}, {"recorded/arithmetic", 1},
      {"recorded/convergence", 0.75}, {"recorded/libraries", 0.93},    {"recorded/random", 0.88},
      {"unseen/unseen", 0.98}};
  CountAccuracy accuracy;
  compareWithGpu(GetParam(), accuracy);
  const double exactFraction = accuracy.exactCount / accuracy.nonzeroCount;
  ASSERT_TRUE(minExactFractions.contains(GetParam()))
      << "add a minimum; the recording has " << exactFraction;
  EXPECT_GE(exactFraction, minExactFractions.at(GetParam()));
}

/// Expects each exact count of `symbolic` to equal that of `enumerated`. Returns the number of
/// nonzero counts that were compared.
size_t compareWithEnumeration(const ir::Kernel& kernel, const profile::LaunchCounts& symbolic,
                              const profile::LaunchCounts& enumerated) {
  size_t comparisonCount = 0;
  for (const auto [instruction, symbolicCounts, enumeratedCounts] :
       llvm::zip_equal(kernel.instructions, symbolic.instructions, enumerated.instructions))
    for (const auto [actual, expected] :
         llvm::zip_equal(profile::getNamedMetrics(symbolicCounts),
                         profile::getNamedMetrics(enumeratedCounts))) {
      if (actual.uncertainty) continue;
      EXPECT_EQ(actual.value, expected.value) << actual.name << " of " << instruction.text;
      if (actual.value != expected.value) return comparisonCount;
      comparisonCount += std::visit([](auto value) { return value != 0; }, actual.value) ? 1 : 0;
    }
  return comparisonCount;
}

/// Divides the grid's x dimension by four, and also each scalar argument that is large enough to be
/// the element count of a grid-stride loop.
void shrinkLaunch(const ir::Kernel& kernel, ir::Launch& launch) {
  constexpr uint32_t kMinElementCount = 1 << 16;
  // A larger word is the bit pattern of a float or of a negative number.
  constexpr uint32_t kMaxElementCount = 1 << 28;
  launch.grid[0] = (launch.grid[0] + 3) / 4;
  for (const ir::Parameter& parameter : kernel.parameters) {
    if (parameter.size != 4 && parameter.size != 8) continue;
    uint32_t word = 0;
    for (uint32_t i = 0; i < 4; ++i)
      word |= uint32_t{launch.arguments[parameter.offset + i].value} << (8 * i);
    if (word >= kMinElementCount && word <= kMaxElementCount)
      ir::setArgument(launch.arguments, parameter.offset, 4, word / 4,
                      ir::ArgumentByte::Origin::Specified);
  }
}

class RecordingTest : public testing::TestWithParam<std::string> {};

TEST_P(RecordingTest, SymbolicCountsMatchEnumeration) {
  constexpr uint64_t kStepBudget = 12'000'000;
  constexpr unsigned kMaxShrinkCount = 3;
  std::vector<RecordedLaunch> launches = loadRecording(GetParam());
  ASSERT_FALSE(launches.empty());
  for (RecordedLaunch& recorded : launches) {
    SCOPED_TRACE(recorded.kernel.name);
    ir::Dim3& grid = recorded.launch.grid.value();
    grid = {std::min(grid[0], 36U), std::min(grid[1], 2U), std::min(grid[2], 2U)};
    const flow::KernelContext context(recorded.kernel);
    ir::Launch launch = launch::inferLaunch(context, recorded.launch);
    const auto enumerateLaunch = [&] {
      return profile::countLaunch(context, launch, {.stepBudget = kStepBudget, .exhaustive = true});
    };
    profile::LaunchCounts enumerated = enumerateLaunch();
    for (unsigned i = 0; i < kMaxShrinkCount && enumerated.status.outcome != RunOutcome::Completed;
         ++i) {
      shrinkLaunch(recorded.kernel, launch);
      enumerated = enumerateLaunch();
    }
    ASSERT_EQ(enumerated.status.outcome, RunOutcome::Completed);
    const profile::LaunchCounts symbolic =
        profile::countLaunch(context, launch, {.stepBudget = 10 * kStepBudget});
    EXPECT_GT(compareWithEnumeration(recorded.kernel, symbolic, enumerated), 0U);
  }
}

std::string getCaseName(const testing::TestParamInfo<std::string>& info) {
  return info.param.substr(info.param.find('/') + 1);
}

INSTANTIATE_TEST_SUITE_P(Reference, RecordingTest, testing::ValuesIn(listRecordings("reference")),
                         getCaseName);
INSTANTIATE_TEST_SUITE_P(Unseen, RecordingTest, testing::ValuesIn(listRecordings("unseen")),
                         getCaseName);
INSTANTIATE_TEST_SUITE_P(Recorded, RecordingTest, testing::ValuesIn(listRecordings("recorded")),
                         getCaseName);

INSTANTIATE_TEST_SUITE_P(Unseen, OtherRecordingTest, testing::ValuesIn(listRecordings("unseen")),
                         getCaseName);
INSTANTIATE_TEST_SUITE_P(Recorded, OtherRecordingTest,
                         testing::ValuesIn(listRecordings("recorded")), getCaseName);

TEST(Scalability, StepCountIsIndependentOfGridSizeAndTripCount) {
  std::vector<RecordedLaunch> launches = loadRecording("reference/reduce");
  ASSERT_FALSE(launches.empty());
  for (RecordedLaunch& recorded : launches) {
    const flow::KernelContext context(recorded.kernel);
    for (const auto& [blockCount, elementCount] :
         {std::pair(8'192'000U, 16'777'216U), std::pair(1056U, 2'000'000'000U)}) {
      recorded.launch.grid = {blockCount, 1, 1};
      ir::setArgument(recorded.launch.arguments, 16, 4, elementCount,
                      ir::ArgumentByte::Origin::Specified);
      const profile::LaunchCounts launchCounts = profile::countLaunch(
          context, launch::inferLaunch(context, recorded.launch), {.stepBudget = 500'000});
      EXPECT_EQ(launchCounts.instructions.front().executed,
                makeExactCount(uint64_t{blockCount} * 8));
      for (const profile::Counts& counts : launchCounts.instructions)
        EXPECT_FALSE(counts.threadsPredicatedOn.uncertainty);
    }
  }
}

}  // namespace
}  // namespace warplint::test
