#include "passes/timing/timing.h"

#include <gmock/gmock.h>
#include <llvm/ADT/STLExtras.h>

#include "analyzer/source/arguments.h"
#include "passes/launch/prediction.h"
#include "passes/timing/performance_model.h"
#include "tests/support/recordings.h"
#include "tests/support/workspace.h"

namespace warplint::test {

using timing::Bound;
using timing::Timing;

namespace {

struct TimedLaunch {
  RecordedLaunch recorded;
  profile::Profile profile;
  Timing timing;

  explicit TimedLaunch(RecordedLaunch launch, const timing::TimingOptions& options = {},
                       const char* gpu = "H200")
      : recorded(std::move(launch)),
        profile(launch::predictProfile(flow::KernelContext(recorded.kernel), recorded.launch,
                                       arch::findGpu(gpu), {.stepBudget = 10'000'000})),
        timing(timing::predictTime(profile, options)) {}

  [[nodiscard]] double getMeasuredMetric(
      const std::string& metric = "gpu__time_duration.sum") const {
    return getJsonValue(recorded.measured, "metrics/" + metric).getAsNumber().value();
  }
  [[nodiscard]] double getPredictedMetric(const std::string& metric) const {
    const std::vector<profile::NamedMetric> metrics = timing::getTimingMetrics(timing);
    const auto index =
        std::ranges::find(metrics, metric, &profile::NamedMetric::name) - metrics.begin();
    return std::get<double>(metrics.at(static_cast<size_t>(index)).value);
  }
  [[nodiscard]] timing::Stall getMeasuredTopStall() const {
    timing::StallCycles stalls{};
    for (const auto [name, ratio] : llvm::zip(timing::kStallNames, stalls))
      // The recordings have no ratio for `gmma` and `selected`.
      ratio = recorded.measured.getAsObject()
                  ->getObject("metrics")
                  ->getNumber("smsp__average_warps_issue_stalled_" + std::string(name) +
                              "_per_issue_active.ratio")
                  .value_or(0);
    return stalls.getTopStall();
  }
  /// Returns std::nullopt if the launch is not labeled.
  [[nodiscard]] std::optional<bool> hasLabeledIssue() const {
    const auto* issues = recorded.spec.getAsObject()->getArray("faults");
    return issues == nullptr ? std::nullopt : std::optional(!issues->empty());
  }
};

RecordedLaunch loadReferenceLaunch(const std::string& recording, const std::string& kernel) {
  std::vector<RecordedLaunch> launches = loadRecording("reference/" + recording);
  return launches.at(static_cast<size_t>(llvm::find_if(launches,
                                                       [&](const RecordedLaunch& candidate) {
                                                         return candidate.kernel.name == kernel;
                                                       }) -
                                         launches.begin()));
}

TEST(TimingModel, MatchesReferenceDurationsAndRanksIssuesSlowerThanFixes) {
  double errorSum = 0;
  unsigned launchCount = 0;
  unsigned pairCount = 0;
  for (const std::string& name : listRecordings("reference")) {
    std::vector<TimedLaunch> timedLaunches;
    for (RecordedLaunch& launch : loadRecording(name))
      if (launch.measured.getAsObject()->getBoolean("repeatable").value_or(true))
        timedLaunches.emplace_back(std::move(launch));
    for (const TimedLaunch& timed : timedLaunches) {
      ++launchCount;
      errorSum += timed.timing.isKnown()
                      ? std::abs(timed.timing.nanoseconds / timed.getMeasuredMetric() - 1)
                      : 1;
      for (const TimedLaunch& fixed : timedLaunches) {
        if (timed.hasLabeledIssue() != true || fixed.hasLabeledIssue() != false ||
            !timed.timing.isKnown() || timed.getMeasuredMetric() <= 1.1 * fixed.getMeasuredMetric())
          continue;
        ++pairCount;
        EXPECT_GT(timed.timing.nanoseconds, fixed.timing.nanoseconds)
            << timed.recorded.kernel.name << " and " << fixed.recorded.kernel.name;
      }
    }
  }
  ASSERT_EQ(launchCount, 73);
  EXPECT_LE(errorSum / launchCount, 0.098);
  EXPECT_GE(pairCount, 15);
}

std::vector<TimedLaunch> predictRecording(const std::string& name) {
  std::vector<TimedLaunch> timedLaunches;
  for (RecordedLaunch& launch : loadRecording(name)) timedLaunches.emplace_back(std::move(launch));
  return timedLaunches;
}

/// Returns the relative error of `metric` in each launch, in increasing order.
std::vector<double> computeRelativeErrors(const std::vector<TimedLaunch>& launches,
                                          const std::string& metric) {
  std::vector<double> errors;
  errors.reserve(launches.size());
  for (const TimedLaunch& timed : launches)
    errors.push_back(
        std::abs(timed.getPredictedMetric(metric) / timed.getMeasuredMetric(metric) - 1));
  std::ranges::sort(errors);
  return errors;
}

double computeMeanDurationError(const std::vector<TimedLaunch>& launches) {
  return llvm::sum_of(computeRelativeErrors(launches, "gpu__time_duration.sum")) /
         static_cast<double>(launches.size());
}

/// Returns the mean absolute error of the percentages `metrics`, in percentage points.
double computeMeanPointError(const std::vector<TimedLaunch>& launches,
                             const std::vector<std::string>& metrics) {
  double errorSum = 0;
  for (const TimedLaunch& timed : launches)
    for (const std::string& metric : metrics)
      errorSum += std::abs(timed.getPredictedMetric(metric) - timed.getMeasuredMetric(metric));
  return errorSum / static_cast<double>(launches.size() * metrics.size());
}

double computeMeanThroughputError(const std::vector<TimedLaunch>& launches) {
  const std::string suffix = "throughput.avg.pct_of_peak_sustained_elapsed";
  return computeMeanPointError(
      launches, {"sm__" + suffix, "l1tex__" + suffix, "lts__" + suffix, "gpu__dram_" + suffix});
}

/// Each limit is just above the current error, so that any loss of accuracy fails the test.
TEST(TimingModel, MatchesMicrobenchmarks) {
  const std::vector<TimedLaunch> launches = predictRecording("probes/probes");
  ASSERT_EQ(launches.size(), 81);
  EXPECT_LE(computeMeanDurationError(launches), 0.08);
  EXPECT_LE(computeMeanThroughputError(launches), 3.3);
}

TEST(TimingModel, MatchesHeldOutLaunches) {
  const std::vector<TimedLaunch> launches = predictRecording("unseen/unseen");
  ASSERT_EQ(launches.size(), 20);
  EXPECT_LE(computeMeanDurationError(launches), 0.061);
  EXPECT_LE(computeMeanThroughputError(launches), 2.9);
  EXPECT_LE(computeMeanPointError(launches,
                                  {"l1tex__t_sector_hit_rate.pct", "lts__t_sector_hit_rate.pct"}),
            2.9);
  EXPECT_LE(computeMeanPointError(launches, {"sm__warps_active.avg.pct_of_peak_sustained_active"}),
            6.1);
  const std::vector<double> dramErrors = computeRelativeErrors(launches, "dram__bytes_read.sum");
  EXPECT_LE(dramErrors[dramErrors.size() / 2], 0.001);
  EXPECT_LE(llvm::sum_of(dramErrors) / static_cast<double>(dramErrors.size()), 0.066);
  EXPECT_GE(llvm::count_if(launches,
                           [](const TimedLaunch& timed) {
                             return timed.timing.stalls.getTopStall() ==
                                    timed.getMeasuredTopStall();
                           }),
            17);
}

TEST(TimingModel, IdentifiesBottleneck) {
  for (const auto& [recording, kernel, expectedBound, expectedCause] :
       {std::tuple("reduce", "reduce_well", Bound::Memory, "dram"),
        std::tuple("reduce", "reduce_ill", Bound::Memory, "l2"),
        std::tuple("hgemm_ldmatrix", "hgemm_linear", Bound::Memory, "l1"),
        std::tuple("roles_divergence", "features_by_lane", Bound::Compute, "issue"),
        std::tuple("crop_bytes", "crop_u8", Bound::Latency, "long_scoreboard")}) {
    const TimedLaunch timed(loadReferenceLaunch(recording, kernel));
    EXPECT_EQ(timed.timing.bound, expectedBound) << kernel;
    EXPECT_EQ(timed.timing.bottleneck, expectedCause) << kernel;
  }
  RecordedLaunch singleBlock = loadReferenceLaunch("data_dependent", "gather");
  singleBlock.launch.grid = {1, 1, 1};
  EXPECT_EQ(TimedLaunch(singleBlock).timing.bound, Bound::Launch);
}

TEST(TimingModel, AttributesStallToAwaitedLoad) {
  const TimedLaunch timed(loadReferenceLaunch("crop_bytes", "crop_u8"));
  const timing::InstructionTiming total =
      timing::sumInstructionTimings(timed.timing, timed.profile.total.instructionIndices);
  EXPECT_NEAR(total.stalls.getTotal(), 1, 1e-9);
  EXPECT_EQ(total.stalls.getTopStall(), timing::Stall::LongScoreboard);
  EXPECT_EQ(timed.recorded.kernel.instructions.at(total.stallSource).opcode, "LDG");
}

TEST(TimingModel, L1HitRateMatchesGpu) {
  // The first kernel stores to a cache line that is already resident. In the second, inactive lanes
  // hold loaded data during the last iteration over a row.
  for (const auto& [recording, kernel] :
       {std::pair("crop_bytes", "crop_u8"), std::pair("softmax_pitch", "softmax_packed")}) {
    const TimedLaunch timed(loadReferenceLaunch(recording, kernel));
    const timing::TrafficCounters& traffic = timed.timing.traffic;
    EXPECT_NEAR(
        100 * traffic[timing::TrafficKind::L1Hits] / traffic[timing::TrafficKind::L1Lookups],
        timed.getMeasuredMetric("l1tex__t_sector_hit_rate.pct"), 8)
        << kernel;
  }
}

TEST(TimingModel, ModelsRegisterBankConflictStalls) {
  const TimedLaunch timed(loadReferenceLaunch("sgemm_lds128", "sgemm_split"));
  EXPECT_NEAR(timed.timing.stalls[timing::Stall::Dispatch],
              timed.getMeasuredMetric(
                  "smsp__average_warps_issue_stalled_dispatch_stall_per_issue_active.ratio"),
              0.2);
}

TEST(TimingModel, TruncatedLoopsExtrapolateToFullDuration) {
  // The kernel makes two passes over rows whose total size exceeds the L2 capacity.
  RecordedLaunch launch = loadReferenceLaunch("softmax_pitch", "softmax_pitched");
  launch.launch.grid = {264, 1, 1};
  source::applyArgument(source::parseArgument("3=50000"), launch.kernel, launch.launch.arguments);
  const Timing truncated = TimedLaunch(launch).timing;
  const Timing complete = TimedLaunch(launch, {.instructionBudget = 100'000'000}).timing;
  EXPECT_GT(complete.getDramBytes(), 2.5 * 1056 * 50000 * sizeof(float));
  EXPECT_NEAR(truncated.getDramBytes() / complete.getDramBytes(), 1, 0.1);
  EXPECT_NEAR(truncated.nanoseconds / complete.nanoseconds, 1, 0.1);
}

TEST(TimingModel, WarmL2AvoidsDramOnlyForResidentData) {
  const Timing warmTiming =
      TimedLaunch(loadReferenceLaunch("crop_bytes", "crop_u8"), {.warmL2 = true}).timing;
  EXPECT_EQ(warmTiming.getDramBytes(), 0);
  EXPECT_LT(warmTiming.nanoseconds,
            0.7 * TimedLaunch(loadReferenceLaunch("crop_bytes", "crop_u8")).timing.nanoseconds);
  EXPECT_GT(TimedLaunch(loadReferenceLaunch("verlet_small_block", "leapfrog_256"), {.warmL2 = true})
                .timing.getDramBytes(),
            50e6);
}

TEST(TimingModel, ScalesWithBandwidthAndFlagsUncalibratedGpu) {
  const Timing h200 = TimedLaunch(loadReferenceLaunch("reduce", "reduce_well")).timing;
  const Timing h100 = TimedLaunch(loadReferenceLaunch("reduce", "reduce_well"), {}, "H100").timing;
  EXPECT_NEAR(h100.nanoseconds / h200.nanoseconds, 1.35, 0.1);
  EXPECT_EQ(h200.uncertainty.reason, ir::Reason::TimeModel);
  EXPECT_EQ(h100.uncertainty.reason, ir::Reason::UncheckedTimeModel);
}

TEST(TimingModel, DataDependentLoopMakesDurationUnknown) {
  const TimedLaunch timed(loadReferenceLaunch("spmv_csr", "spmv_warp_rows"));
  EXPECT_EQ(timed.timing.uncertainty.reason, ir::Reason::DataDependentLoop);
  const std::vector<profile::NamedMetric> metrics = timing::getTimingMetrics(timed.timing);
  ASSERT_GT(metrics.size(), timing::kStallNames.size());
  for (const profile::NamedMetric& metric : metrics)
    EXPECT_EQ(metric.uncertainty.getBasis(), ir::Basis::Unknown);
}

/// Returns the change that removes all bank conflicts of the launch.
timing::CostChange removeBankConflicts(const profile::Profile& profile) {
  timing::CostChange change;
  for (const auto [index, counts] : llvm::enumerate(profile.instructions))
    if (const double conflictCount = toDouble(counts.memory[memory::MemoryCounter::BankConflicts]);
        conflictCount > 0)
      change.costScales[static_cast<uint32_t>(index)].l1 = static_cast<float>(
          1 - conflictCount / toDouble(counts.memory[memory::MemoryCounter::HardwareWavefronts]));
  return change;
}

TEST(PerformanceModel, PredictedFixAgreesWithFixedKernel) {
  const TimedLaunch plain(loadReferenceLaunch("transpose_f32", "transpose_plain"));
  const TimedLaunch padded(loadReferenceLaunch("transpose_f32", "transpose_padded"));
  const double measuredSpeedup = plain.getMeasuredMetric() / padded.getMeasuredMetric();
  timing::PerformanceModel plainModel(plain.profile, {});
  timing::PerformanceModel paddedModel(padded.profile, {});
  ASSERT_TRUE(plainModel.canSimulate());
  EXPECT_EQ(plainModel.estimateSpeedup({}), 1);
  EXPECT_NEAR(plainModel.estimateSpeedup(removeBankConflicts(plain.profile)) / measuredSpeedup, 1,
              0.15);
  EXPECT_DOUBLE_EQ(plainModel.estimateVariantSpeedup(paddedModel),
                   plain.timing.cycles / padded.timing.cycles);
  EXPECT_LT(paddedModel.estimateVariantSpeedup(plainModel), 1);
}

TEST(PerformanceModel, SmallLaunchIsJudgedLikeLargeLaunch) {
  RecordedLaunch launch = loadReferenceLaunch("transpose_f32", "transpose_plain");
  const TimedLaunch large(launch);
  launch.launch.grid = {2, 2, 1};
  TimedLaunch small(launch);
  small.profile.launch.gridInferred = true;
  timing::PerformanceModel largeModel(large.profile, {});
  timing::PerformanceModel smallModel(small.profile, {});
  ASSERT_FALSE(smallModel.canSimulate());
  EXPECT_NEAR(smallModel.estimateSpeedup(removeBankConflicts(small.profile)) /
                  largeModel.estimateSpeedup(removeBankConflicts(large.profile)),
              1, 0.25);
}

}  // namespace
}  // namespace warplint::test
