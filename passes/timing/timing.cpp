#include "passes/timing/timing.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

#include "passes/timing/resource_usage.h"

namespace warplint::timing {

using ir::Reason;
using profile::Profile;

namespace {

/// For an inferred launch, the instruction budget is divided by this value.
constexpr uint64_t kInferredBudgetDivisor = 8;
/// A unit with at least this utilization is the bottleneck.
constexpr double kSaturatedPercent = 60;

ir::Uncertainty getTimingUncertainty(const ir::Kernel& kernel, const Profile& profile) {
  if (kernel.level == ir::CodeLevel::Ptx) return {Reason::VirtualRegisters};
  if (profile.status.isAborted()) return profile.status.getUncertainty();
  ir::Uncertainty uncertainty{profile.gpu.calibrated ? Reason::TimeModel
                                                     : Reason::UncheckedTimeModel};
  for (const auto [index, instruction, counts] :
       llvm::enumerate(kernel.instructions, profile.instructions)) {
    const auto instructionIndex = static_cast<uint32_t>(index);
    if (counts.threadsPredicatedOn.value == 0) continue;
    if (!instruction.modeled) uncertainty |= {Reason::Unmodeled, instructionIndex};
    // A data-dependent external call is assumed to be an error path that does not execute.
    if (instruction.control.flow == ir::Flow::ExternalCall && counts.threadsPredicatedOn.isKnown())
      uncertainty |= {Reason::OpaqueCall, instructionIndex};
    if ((instruction.access && instruction.access->kind == ir::AccessKind::BulkCopy) ||
        instruction.sleeps)
      uncertainty |= {Reason::UnmodeledTiming, instructionIndex};
  }
  return uncertainty;
}

/// Extrapolates the simulation of one SM to the whole launch.
class Extrapolation {
 public:
  Extrapolation(const ir::Kernel& kernel, const Profile& profile, const MachineModel& machine,
                const Workload& workload, const SimulationResult& simulation)
      : kernel_(kernel),
        profile_(profile),
        machine_(machine),
        workload_(workload),
        simulation_(simulation),
        blockCount_(static_cast<double>(ir::getVolume(profile.launch.grid))),
        smCount_(profile.gpu.smCount) {}

  /// `activeCycles` is the time from the start of the first block to the end of the last block.
  void fillTiming(Timing& result, double activeCycles) {
    result.instructions.resize(kernel_.instructions.size());
    for (auto [instruction, counts, stats, instructionTiming] :
         llvm::zip(kernel_.instructions, profile_.instructions, simulation_.instructions,
                   result.instructions)) {
      if (stats.executionCount == 0) continue;
      // Scaling by each instruction's profiled count compensates for skipped iterations, and for
      // blocks that differ from the simulated ones.
      const double factor =
          workload_.hasSkippedIterations || workload_.blocksPerSm > profile_.occupancy.blocksPerSm
              ? toDouble(counts.executed) / stats.executionCount
              : blockCount_ / workload_.tracedBlockCount;
      instructionTiming.stalls.addScaled(stats.stalls, factor);
      // Only the first wave stalls on instruction fetch, regardless of the number of waves.
      instructionTiming.stalls[Stall::NoInstruction] *=
          workload_.tracedBlockCount / static_cast<double>(workload_.blocksPerSm);
      result.stalls.addScaled(instructionTiming.stalls);
      for (const auto& [producer, cycles] : stats.stallCyclesByProducer)
        if (cycles * factor > instructionTiming.stallSourceFraction)
          std::tie(instructionTiming.stallSource, instructionTiming.stallSourceFraction) =
              std::pair(producer, cycles * factor);
      usage_.addTraffic(stats.traffic, factor);
      usage_.unitCycles[static_cast<size_t>(getUnitDemand(instruction, machine_).first)] +=
          factor * stats.busyCycles;
    }
    usage_.issuedCount = result.stalls[Stall::Selected];
    result.traffic = usage_.traffic;
    const double warpCycles = result.stalls.getTotal();
    // If a unit needs more cycles than the simulation took, extend the duration and keep the number
    // of resident warps.
    const double residentWarpCount = warpCycles / activeCycles;
    activeCycles = std::max(activeCycles, std::ranges::max(llvm::to_vector(llvm::make_second_range(
                                              usage_.computeBusyCycles(machine_)))));
    const double gigahertz = machine_.gigahertz;
    result.cycles = activeCycles + machine_.launchNanoseconds * gigahertz;
    result.nanoseconds = result.cycles / gigahertz;

    const arch::SmLimits& limits = kernel_.architecture->limits;
    const double activeSmCount = std::min(blockCount_, smCount_);
    const double issuedCount = result.stalls[Stall::Selected];
    result.occupancy = std::min(100 * residentWarpCount / (activeSmCount * limits.maxWarps),
                                profile_.occupancy.percent);
    result.eligibleWarps = (issuedCount + result.stalls[Stall::NotSelected]) /
                           (activeCycles * activeSmCount * limits.schedulerCount);
    const double waveCount = blockCount_ / (smCount_ * profile_.occupancy.blocksPerSm);
    result.tailFraction = waveCount == std::floor(waveCount) ? 0 : 1 / std::ceil(waveCount);
    for (InstructionTiming& instruction : result.instructions) {
      for (double& stallCycles : instruction.stalls) stallCycles /= warpCycles;
      instruction.stallSourceFraction /= warpCycles;
    }
    computeUtilization(result);
    for (double& stallCycles : result.stalls) stallCycles /= issuedCount;
    classifyBound(result, activeCycles);
    computeRoofline(result);
  }

 private:
  void computeUtilization(Timing& result) const {
    result.utilization = usage_.computeBusyCycles(machine_);
    for (auto& [unit, percent] : result.utilization) {
      percent *= 100 / result.cycles;
      if (!llvm::is_contained({"l1", "l2", "dram"}, unit))
        result.smThroughput = std::max(result.smThroughput, percent);
    }
  }

  void classifyBound(Timing& result, double activeCycles) const {
    const auto& [unit, percent] =
        *std::ranges::max_element(result.utilization, {}, [](const auto& entry) {
          // DRAM traffic keeps L2 about equally busy, so prefer DRAM when the two are close.
          return entry.second * (entry.first == "dram" ? 1.25 : 1);
        });
    const double dispatchCycles = blockCount_ * machine_.constants.blockInterval;
    result.workCycles = activeCycles - machine_.coldStartCycles;
    const bool isOverheadDominant = 2 * result.workCycles < result.cycles;
    if (isOverheadDominant ||
        (dispatchCycles > 0.9 * activeCycles && percent < kSaturatedPercent)) {
      result.bound = Bound::Launch;
      result.bottleneck = isOverheadDominant ? "its start" : "the rate of new blocks";
    } else if (percent * result.cycles / activeCycles >= kSaturatedPercent) {
      result.bound = llvm::is_contained({"l1", "l2", "dram", "lsu", "constant"}, unit)
                         ? Bound::Memory
                         : Bound::Compute;
      result.bottleneck = unit;
    } else {
      result.bottleneck = getName(result.stalls.getTopStall());
    }
  }

  void computeRoofline(Timing& result) const {
    const double schedulerCount = kernel_.architecture->limits.schedulerCount;
    // For each kind of arithmetic: the operation count, and the cycles that it would take as
    // multiply-adds with all lanes active.
    std::map<std::string_view, std::pair<double, double>> totalsByKind;
    for (const auto [instruction, counts] :
         llvm::zip(kernel_.instructions, profile_.instructions)) {
      const bool isMma = instruction.multiplyAddCount != 0;
      if (!isMma && instruction.flopCount == 0) continue;
      const double operationCount =
          isMma ? 2.0 * instruction.multiplyAddCount * toDouble(counts.executed)
                : instruction.flopCount * toDouble(counts.threadsPredicatedOn);
      auto& [sum, cycles] = totalsByKind[isMma ? "tensor" : ir::getName(instruction.category)];
      sum += operationCount;
      cycles += operationCount /
                (isMma ? 2.0 * instruction.multiplyAddCount : 2.0 * memory::kWarpSize) *
                getUnitDemand(instruction, machine_).second;
    }
    const auto dominantKind = std::ranges::max_element(
        totalsByKind, {}, [](const auto& entry) { return entry.second.second; });
    if (dominantKind == totalsByKind.end() || dominantKind->second.first == 0) return;
    const auto [operationCount, cycles] = dominantKind->second;
    const double peakOperationsPerSecond =
        operationCount / cycles * schedulerCount * smCount_ * machine_.gigahertz * 1e9;
    result.roofline = {dominantKind->first, operationCount, peakOperationsPerSecond};
  }

  const ir::Kernel& kernel_;
  const Profile& profile_;
  const MachineModel& machine_;
  const Workload& workload_;
  const SimulationResult& simulation_;
  double blockCount_;
  double smCount_;
  ResourceUsage usage_;
};

}  // namespace

Workload traceLaunch(const Profile& profile, const TimingOptions& options) {
  const bool isLaunchInferred = profile.launch.gridInferred || profile.launch.blockInferred;
  return buildWorkload(profile,
                       options.instructionBudget / (isLaunchInferred ? kInferredBudgetDivisor : 1));
}

Timing simulateLaunch(const Profile& profile, const MachineModel& machine, const Workload& workload,
                      const L2State& l2State, const CostChange& costChange) {
  const ir::Kernel& kernel = profile.context.getKernel();
  Timing result;
  result.uncertainty = getTimingUncertainty(kernel, profile);
  if (const auto loop = workload.dataDependentLoop; loop && result.isKnown())
    result.uncertainty = {Reason::DataDependentLoop, *loop};
  if (!result.isKnown()) return result;
  SimulationOptions simulationOptions{workload.tracedBlockCount, l2State, costChange};
  const SimulationResult simulation =
      simulateSm(kernel, profile, machine, workload, simulationOptions);
  const uint64_t blocksPerSm = workload.blocksPerSm;
  double workCycles =
      simulation.cycles - machine.coldStartCycles +
      static_cast<double>(blocksPerSm - workload.tracedBlockCount) * simulation.cyclesPerBlock;
  if (workload.hasSkippedIterations) {
    // A block that ends early is replaced by a new one, so a wave takes the mean block time. The
    // last wave takes the maximum.
    const double residentBlockCount = profile.occupancy.blocksPerSm;
    const auto computeWaveCycles = [&](const SimulationResult& wave, bool isLastWave) {
      const auto blockCount = static_cast<double>(wave.skippedCycles.size());
      return wave.cycles - machine.coldStartCycles +
             std::ceil(blockCount / residentBlockCount) *
                 (isLastWave ? std::ranges::max(wave.skippedCycles)
                             : llvm::sum_of(wave.skippedCycles) / blockCount);
    };
    const uint64_t earlierWaveCount = blocksPerSm / workload.tracedBlockCount - 1;
    simulationOptions.blockCount = static_cast<uint32_t>(blocksPerSm % workload.tracedBlockCount);
    workCycles = static_cast<double>(earlierWaveCount) * computeWaveCycles(simulation, false) +
                 computeWaveCycles(simulation, simulationOptions.blockCount == 0);
    if (simulationOptions.blockCount != 0)
      workCycles += computeWaveCycles(
          simulateSm(kernel, profile, machine, workload, simulationOptions), true);
  }
  // The simulated blocks may execute more or fewer instructions than the average block.
  const auto gridBlockCount = static_cast<double>(ir::getVolume(profile.launch.grid));
  const double meanWorkRatio = toDouble(profile.total.counts.executed) / gridBlockCount *
                               workload.tracedBlockCount / workload.instructionCount;
  if (blocksPerSm > profile.occupancy.blocksPerSm || (workload.isTruncated && meanWorkRatio > 1))
    workCycles *= meanWorkRatio;
  const double activeCycles = std::max(machine.coldStartCycles + workCycles,
                                       gridBlockCount * machine.constants.blockInterval);
  Extrapolation(kernel, profile, machine, workload, simulation).fillTiming(result, activeCycles);
  return result;
}

Timing predictTime(const Profile& profile, const TimingOptions& options) {
  const ir::Kernel& kernel = profile.context.getKernel();
  Timing unsimulated;
  unsimulated.uncertainty = getTimingUncertainty(kernel, profile);
  if (!unsimulated.isKnown()) return unsimulated;
  return simulateLaunch(profile, MachineModel(kernel, profile.gpu), traceLaunch(profile, options),
                        {.isWarm = options.warmL2});
}

InstructionTiming sumInstructionTimings(const Timing& timing,
                                        std::span<const uint32_t> instructions) {
  InstructionTiming sum;
  if (!timing.isKnown()) return sum;
  for (const uint32_t index : instructions) {
    const InstructionTiming& instructionTiming = timing.instructions[index];
    sum.stalls.addScaled(instructionTiming.stalls);
    if (instructionTiming.stallSourceFraction > sum.stallSourceFraction)
      std::tie(sum.stallSource, sum.stallSourceFraction) =
          std::tie(instructionTiming.stallSource, instructionTiming.stallSourceFraction);
  }
  return sum;
}

std::vector<profile::NamedMetric> getTimingMetrics(const Timing& timing) {
  std::vector<profile::NamedMetric> metrics;
  const auto addMetric = [&](const std::string& metricName, double value) {
    // Round to four decimals: further digits depend on the compiler that built warplint.
    metrics.emplace_back(metricName, ir::Ratio{std::round(1e4 * value) / 1e4, timing.uncertainty});
  };
  const auto addIntegerMetric = [&](const std::string& metricName, double value) {
    addMetric(metricName, std::round(value));
  };
  const auto getUtilization = [&](const char* unit) {
    return timing.isKnown() ? timing.utilization.at(unit) : 0;
  };
  const TrafficCounters& traffic = timing.traffic;
  const std::string peakSuffix = ".avg.pct_of_peak_sustained_elapsed";
  addIntegerMetric("gpu__time_duration.sum", timing.nanoseconds);
  addIntegerMetric("sm__cycles_elapsed.max", timing.cycles);
  addMetric("sm__throughput" + peakSuffix, timing.smThroughput);
  addMetric("l1tex__throughput" + peakSuffix, getUtilization("l1"));
  addMetric("lts__throughput" + peakSuffix, getUtilization("l2"));
  addMetric("gpu__dram_throughput" + peakSuffix, getUtilization("dram"));
  // Nsight Compute excludes L2-internal traffic from this metric.
  const double requestedSectors =
      std::max(traffic[TrafficKind::L2Requests] * 2, traffic[TrafficKind::L2Lookups]);
  addMetric(
      "gpu__compute_memory_throughput" + peakSuffix,
      std::max({getUtilization("l1"), getUtilization("dram"),
                getUtilization("l2") *
                    std::min(requestedSectors / std::max(traffic[TrafficKind::L2Transfers], 1.0),
                             1.0)}));
  addIntegerMetric("dram__bytes_read.sum", memory::kSectorBytes * traffic[TrafficKind::DramRead]);
  addIntegerMetric("dram__bytes_write.sum",
                   memory::kSectorBytes * traffic[TrafficKind::DramWritten]);
  addIntegerMetric("lts__t_sectors_srcunit_tex.sum", traffic[TrafficKind::L2FromL1]);
  addIntegerMetric("l1tex__data_pipe_lsu_wavefronts.sum", traffic[TrafficKind::Wavefronts]);
  addMetric("l1tex__t_sector_hit_rate.pct",
            100 * traffic[TrafficKind::L1Hits] / std::max(traffic[TrafficKind::L1Lookups], 1.0));
  addMetric("lts__t_sector_hit_rate.pct",
            100 * std::max(traffic[TrafficKind::L2Lookups] - traffic[TrafficKind::L2Misses], 0.0) /
                std::max(traffic[TrafficKind::L2Lookups], 1.0));
  addMetric("sm__warps_active.avg.pct_of_peak_sustained_active", timing.occupancy);
  addMetric("smsp__warps_eligible.avg.per_cycle_active", timing.eligibleWarps);
  addMetric("smsp__issue_active" + peakSuffix, getUtilization("issue"));
  for (const auto [stall, ratio] : llvm::zip(kStallNames, timing.stalls))
    addMetric("smsp__average_warps_issue_stalled_" + std::string(stall) + "_per_issue_active.ratio",
              ratio);
  return metrics;
}

}  // namespace warplint::timing
