#include "passes/interpreter/interpret.h"

#include "passes/interpreter/warp_interpreter.h"

namespace warplint::interpreter {

using ir::Launch;

namespace {

constexpr VariableSet kBlockAxes = (1U << kBlockVariableCount) - 1;
constexpr uint32_t kMaxBlockBackoff = 512;
constexpr uint64_t kMaxSamples = 4096;

/// A launch with an inferred shape is not worth running in full. Sampling starts once the step
/// budget divided by this value is used.
constexpr uint64_t kInferredBudgetDivisor = 16;

struct Job {
  uint32_t warpIndex = 0;
  BlockRanges blocks;
};

/// Returns one job per warp index and cluster rank, so that all blocks of a job have the same rank
/// in their clusters.
std::vector<Job> createInitialJobs(const Launch& launch) {
  std::vector<Job> jobs;
  for (uint32_t warpIndex = launch.getWarpsPerBlock(); warpIndex-- > 0;)
    for (uint64_t rank = 0; rank < ir::getVolume(launch.cluster); ++rank) {
      Job& job = jobs.emplace_back(Job{warpIndex, {}});
      auto remainingRank = static_cast<uint32_t>(rank);
      for (unsigned axis = 0; axis < kBlockVariableCount; ++axis) {
        const uint32_t clusterExtent = launch.cluster[axis];
        job.blocks[axis] = {remainingRank % clusterExtent, clusterExtent,
                            launch.grid[axis] / clusterExtent};
        remainingRank /= clusterExtent;
      }
    }
  return jobs;
}

BlockRanges getNthBlock(BlockRanges blocks, uint64_t index) {
  for (AxisRange& range : blocks) {
    const uint32_t count = std::exchange(range.count, 1);
    range.first += static_cast<uint32_t>(index % count) * range.stride;
    index /= count;
  }
  return blocks;
}

class GridRunner {
 public:
  GridRunner(const flow::KernelContext& context, const Launch& launch,
             llvm::ArrayRef<Listener*> listeners, const ExecutionOptions& options)
      : warpInterpreter(context, launch, listeners),
        options_(options),
        loopPolicy_(options.exhaustive ? LoopPolicy::LoopMode::EveryIteration
                                       : LoopPolicy::LoopMode::SkipEquivalent),
        gridBudget_(std::max<uint64_t>(
            options.stepBudget / (launch.hasInferredShape() ? kInferredBudgetDivisor : 1), 1)),
        jobs_(createInitialJobs(launch)),
        totalWarpCount_(static_cast<double>(ir::getVolume(launch.grid)) *
                        launch.getWarpsPerBlock()) {}

  RunStatus runGrid() {
    while (!jobs_.empty() && !isOverBudget()) {
      const Job job = jobs_.back();
      jobs_.pop_back();
      if (!runJob(job, 1))
        return {RunOutcome::StepBudgetExhausted, warpInterpreter.stopInstructionIndex};
    }
    if (jobs_.empty()) return {};
    return sampleRemainingWarps()
               ? RunStatus{RunOutcome::Sampled}
               : RunStatus{RunOutcome::StepBudgetExhausted, warpInterpreter.stopInstructionIndex};
  }

  WarpInterpreter warpInterpreter;

 private:
  /// Also returns true early if progress is so slow that the whole budget would cover only a small
  /// fraction of the launch.
  [[nodiscard]] bool isOverBudget() const {
    const double spentFraction =
        static_cast<double>(warpInterpreter.stepCount) / static_cast<double>(gridBudget_);
    return spentFraction > 1 ||
           (spentFraction > 0.25 && completedWarpCount_ < totalWarpCount_ * spentFraction / 16);
  }

  bool runJob(const Job& job, uint64_t weight) {
    IterationDomain& domain = warpInterpreter.domain;
    domain.resetBlocks(job.blocks);
    // Tracking affine coefficients costs time, so after domains that shrank to one or two blocks,
    // the next few blocks are run concretely.
    const bool useAffine =
        !options_.exhaustive && backoffRunCount_ == 0 && domain.getLiveVariables() != 0;
    if (!useAffine) domain.concretizeVariables(kBlockAxes);
    if (backoffRunCount_ > 0) --backoffRunCount_;
    ++runCount_;
    if (!warpInterpreter.runWarp(job.warpIndex, options_.stepBudget, loopPolicy_, weight))
      return false;
    for (const BlockRanges& blocks : domain.getRemainingBlocks())
      jobs_.push_back({job.warpIndex, blocks});
    domain.getRemainingBlocks().clear();
    if (domain.isAbandoned()) return true;
    completedWarpCount_ += static_cast<double>(countBlocks(domain.getBlocks()));
    if (useAffine) {
      failureScore_ = countBlocks(domain.getBlocks()) > 2
                          ? failureScore_ / 2
                          : std::min(failureScore_ + failureScore_ / 2 + 1, kMaxBlockBackoff);
      backoffRunCount_ = countBlocks(domain.getBlocks()) > 2 ? 0 : failureScore_ / 8;
    }
    return true;
  }

  /// Stratified sampling: divides the remaining warps into equal strata, and runs one warp from
  /// each, weighted by the stratum size.
  bool sampleRemainingWarps() {
    const std::vector<Job> remainingJobs = std::exchange(jobs_, {});
    __extension__ using Size = unsigned __int128;
    Size warpCount = 0;
    for (const Job& job : remainingJobs) warpCount += countBlocks(job.blocks);
    const uint64_t affordableRunCount =
        gridBudget_ / 4 / (warpInterpreter.stepCount / runCount_ + 1);
    const Size sampleCount =
        std::min<Size>(warpCount, std::clamp<uint64_t>(affordableRunCount, 1, kMaxSamples));
    auto job = remainingJobs.begin();
    Size precedingCount = 0;
    for (uint32_t stratum = 0; stratum < sampleCount; ++stratum) {
      const Size stratumStart = warpCount * stratum / sampleCount;
      const Size stratumSize = warpCount * (stratum + 1) / sampleCount - stratumStart;
      const Size sampleIndex = stratumStart + (stratumSize * combineHash(stratum, 0) >> 32);
      while (sampleIndex >= precedingCount + countBlocks(job->blocks))
        precedingCount += countBlocks(job++->blocks);
      if (!runJob({job->warpIndex,
                   getNthBlock(job->blocks, static_cast<uint64_t>(sampleIndex - precedingCount))},
                  static_cast<uint64_t>(std::min<Size>(stratumSize, ~uint64_t{0}))))
        return false;
    }
    return true;
  }

  ExecutionOptions options_;
  LoopPolicy loopPolicy_;
  /// The step budget for all runs together. A single run may use all of `options_.stepBudget`.
  uint64_t gridBudget_;
  std::vector<Job> jobs_;
  double totalWarpCount_;
  double completedWarpCount_ = 0;
  uint64_t runCount_ = 0;
  uint32_t failureScore_ = 0;
  uint32_t backoffRunCount_ = 0;
};

}  // namespace

RunResult interpretLaunch(const flow::KernelContext& context, const Launch& launch,
                          llvm::ArrayRef<Listener*> listeners, const ExecutionOptions& options) {
  GridRunner runner(context, launch, listeners, options);
  const RunStatus status = runner.runGrid();
  return {status, std::move(runner.warpInterpreter.uncertainties)};
}

}  // namespace warplint::interpreter
