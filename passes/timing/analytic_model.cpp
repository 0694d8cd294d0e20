#include "passes/timing/analytic_model.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace warplint::timing {

using memory::MemoryCounter;

namespace {

/// The units overlap, but not perfectly, so their times are combined with a p-norm of this order.
/// Order 1 would add them, and infinity would take the busiest unit alone.
constexpr double kOverlapNormOrder = 2;

/// Returns the tensor core cycles of an MMA whose shape the lifter does not decode. It is assumed
/// to be 16 x 8 x 16 per warp, or 16 x 64 x 16 if it is a warpgroup MMA.
double estimateMmaCycles(const ir::Instruction& instruction, const MachineModel& machine) {
  return machine.architecture.limits.schedulerCount * machine.rates.warpMma *
         (instruction.access ? 8 : 1);
}

/// Adds the issue slots and the unit cycles of all executions of the instruction `index`.
/// `passCount` is the mean number of passes through the unit per execution.
void addExecutions(const profile::Profile& profile, const MachineModel& machine, uint32_t index,
                   const CostScale& scale, double passCount, ResourceUsage& usage) {
  const ir::Instruction& instruction = profile.context.getKernel().instructions[index];
  const ir::Count& executed = profile.instructions[index].executed;
  const double issuedCount = toDouble(executed) * instruction.expansionFactor;
  // As in the simulator, a data-dependent call is assumed to be an error path that does not
  // execute.
  const bool callsPrintf = instruction.control.callee == "vprintf" && executed.isKnown();
  usage.issuedCount +=
      issuedCount * scale.issue * (callsPrintf ? machine.printfInstructionCount : 1);
  const auto [unit, cycles] =
      instruction.category == ir::Category::Matrix && instruction.multiplyAddCount == 0
          ? std::pair(ExecutionUnit::Tensor, estimateMmaCycles(instruction, machine))
          : getUnitDemand(instruction, machine);
  // Of the machine instructions that a PTX instruction expands to, at most one uses the XU.
  usage.unitCycles[static_cast<size_t>(unit)] +=
      (unit == ExecutionUnit::Xu ? std::min(issuedCount, toDouble(executed)) : issuedCount) *
      cycles * passCount * scale.pipe;
}

/// Returns the traffic of all executions of an instruction if none of its sectors hits in a cache.
TrafficCounters estimateUncachedTraffic(const memory::PerMemoryCounter<ir::Count>& counters,
                                        const CostScale& scale) {
  TrafficCounters traffic{};
  if (scale.l1 == 0) return traffic;
  const double localSectorCount = toDouble(counters[MemoryCounter::LocalSectors]);
  const double lineCount = toDouble(counters[MemoryCounter::TagRequests]) + localSectorCount / 4;
  const double sectorCount = toDouble(counters[MemoryCounter::Sectors]) * scale.sectors;
  traffic[TrafficKind::Wavefronts] =
      (toDouble(counters[MemoryCounter::HardwareWavefronts]) + lineCount) * scale.l1;
  traffic[TrafficKind::L2Transfers] = (sectorCount + localSectorCount) * scale.l2;
  traffic[TrafficKind::DramRead] = sectorCount * std::min(scale.l2, scale.dram);
  return traffic;
}

/// Returns the latency of a load in an idle memory system. `traffic` is that of this one request.
double estimateLoadLatency(const TrafficCounters& traffic, const arch::GpuConstants& constants) {
  const double missCount = traffic[TrafficKind::L2FromL1];
  return constants.l1Latency +
         (missCount == 0 ? 0
                         : constants.l2Latency +
                               constants.dramLatency *
                                   std::min(traffic[TrafficKind::DramRead] / missCount, 1.0));
}

}  // namespace

AnalyticModel::AnalyticModel(const profile::Profile& profile, const MachineModel& machine,
                             const Workload& workload, const L2State& l2State)
    : profile_(profile),
      kernel_(profile.context.getKernel()),
      machine_(machine),
      workload_(workload),
      l2State_(l2State) {
  findLoadGroups();
  if (llvm::none_of(kernel_.instructions, [](const ir::Instruction& instruction) {
        return instruction.access && ir::isAtomic(*instruction.access);
      }))
    return;
  llvm::DenseSet<uint32_t> atomicLines;
  for (const std::vector<TraceEvent>& trace : workload.warpTraces)
    for (const TraceEvent& event : trace)
      if (event.requestIndex != ir::kNone &&
          ir::isAtomic(kernel_.instructions[event.instruction].access.value()))
        for (const LineAccess& lineAccess :
             workload.getLineAccesses(workload.requests[event.requestIndex]))
          atomicLines.insert(lineAccess.lineIndex);
  atomicLineCount_ = std::max(atomicLines.size(), 1U);
}

void AnalyticModel::findLoadGroups() {
  std::vector<uint32_t> pendingLoads;
  for (uint32_t index = 0; index < kernel_.instructions.size(); ++index) {
    const ir::Instruction& instruction = kernel_.instructions[index];
    if (llvm::any_of(pendingLoads, [&](uint32_t loadIndex) {
          return std::ranges::find_first_of(instruction.reads,
                                            kernel_.instructions[loadIndex].writes) !=
                 instruction.reads.end();
        }))
      loadGroups_.push_back({std::exchange(pendingLoads, {}), index});
    const memory::PerMemoryCounter<ir::Count>& counters = profile_.instructions[index].memory;
    if (!instruction.writes.empty() && (counters[MemoryCounter::Sectors].value != 0 ||
                                        counters[MemoryCounter::LocalSectors].value != 0))
      pendingLoads.push_back(index);
  }
}

/// The warps of each wave take turns, and each runs until it needs the result of a load. This
/// approximates the order in which the simulator's schedulers issue the requests.
std::vector<ReplayedAccess> AnalyticModel::replayRequests(const CostChange& change) const {
  std::vector<ReplayedAccess> accesses(kernel_.instructions.size());
  std::vector<bool> waitsForLoads(accesses.size());
  for (const LoadGroup& group : loadGroups_) waitsForLoads[group.firstConsumer] = true;
  MemoryHierarchy hierarchy(machine_, profile_, workload_, l2State_);
  const double issueCycles = 1.0 / machine_.architecture.limits.schedulerCount;
  double now = machine_.coldStartCycles;
  const auto replayEvent = [&](const TraceEvent& event) {
    ReplayedAccess& replayed = accesses[event.instruction];
    ++replayed.executionCount;
    now += issueCycles;
    if (event.requestIndex == ir::kNone) return;
    ++replayed.requestCount;
    const TracedRequest& request = workload_.requests[event.requestIndex];
    if (request.space == ir::MemorySpace::Constant) {
      replayed.constantPassCount += request.passCount;
      return;
    }
    TrafficCounters traffic{};
    now = hierarchy
              .serveRequest(request, kernel_.instructions[event.instruction].access.value(),
                            change.getCostScale(event.instruction), now, traffic)
              .acceptTime;
    for (auto [sum, value] : llvm::zip(replayed.traffic, traffic)) sum += value;
    if (traffic[TrafficKind::L1Lookups] > 0)
      replayed.latencyCycles += estimateLoadLatency(traffic, machine_.constants);
  };
  const size_t waveSize = std::max(profile_.occupancy.warpsPerSm, 1U);
  for (size_t firstWarp = 0; firstWarp < workload_.warpTraces.size(); firstWarp += waveSize) {
    const auto wave =
        llvm::ArrayRef(workload_.warpTraces).drop_front(firstWarp).take_front(waveSize);
    std::vector<llvm::ArrayRef<TraceEvent>> remainingTraces(wave.begin(), wave.end());
    while (!remainingTraces.empty()) {
      for (llvm::ArrayRef<TraceEvent>& trace : remainingTraces)
        while (!trace.empty()) {
          replayEvent(trace.front());
          trace = trace.drop_front();
          if (!trace.empty() && waitsForLoads[trace.front().instruction]) break;
        }
      std::erase_if(remainingTraces, [](const auto& trace) { return trace.empty(); });
    }
  }
  return accesses;
}

const std::vector<ReplayedAccess>& AnalyticModel::getUnchangedAccesses() const {
  if (unchangedAccesses_.empty()) unchangedAccesses_ = replayRequests({});
  return unchangedAccesses_;
}

/// Returns the cycles that all warps of the launch together wait for loads.
double AnalyticModel::estimateStallCycles(const std::vector<ReplayedAccess>& accesses) const {
  double stallCycles = 0;
  for (const LoadGroup& group : loadGroups_) {
    double groupCycles = 0;
    for (const uint32_t index : group.loads)
      groupCycles = std::max(groupCycles, accesses[index].latencyCycles /
                                              std::max(accesses[index].executionCount, 1.0) *
                                              toDouble(profile_.instructions[index].executed));
    stallCycles += groupCycles;
  }
  return stallCycles;
}

double AnalyticModel::estimateCycles(const CostChange& change,
                                     const CostChange& uncountedSource) const {
  const std::vector<ReplayedAccess> accesses =
      change.costScales.empty() ? getUnchangedAccesses() : replayRequests(change);
  ResourceUsage usage{.issuedCount = uncountedSource.uncountedInstructions};
  usage.traffic[TrafficKind::Wavefronts] = uncountedSource.uncountedWavefronts;
  for (uint32_t index = 0; index < accesses.size(); ++index) {
    const ReplayedAccess& replayed = accesses[index];
    const CostScale scale = change.getCostScale(index);
    addExecutions(profile_, machine_, index, scale,
                  std::max(replayed.constantPassCount / std::max(replayed.requestCount, 1.0), 1.0),
                  usage);
    if (replayed.requestCount == 0)
      usage.addTraffic(estimateUncachedTraffic(profile_.instructions[index].memory, scale), 1);
    else
      usage.addTraffic(replayed.traffic,
                       toDouble(profile_.instructions[index].executed) / replayed.executionCount);
  }
  const std::map<std::string, double> busy = usage.computeBusyCycles(machine_);
  const double smCount = profile_.gpu.smCount;
  const double concurrentWarpCount = smCount * std::max(profile_.occupancy.warpsPerSm, 1U) *
                                     change.residentWarpFactor * change.coarseningFactor;
  // Units that serve the same instructions or sectors form one term: the pipes that keep up with
  // the issue rate, and L2 with DRAM.
  double sum = 0;
  for (const double cycles :
       {std::max({busy.at("issue"), busy.at("fma"), busy.at("alu"), busy.at("uniform")}),
        busy.at("fp64"), busy.at("tensor"), busy.at("xu"), busy.at("constant"),
        std::max(busy.at("lsu"), busy.at("l1")), std::max(busy.at("l2"), busy.at("dram")),
        usage.traffic[TrafficKind::AtomicCycles] / smCount / atomicLineCount_,
        estimateStallCycles(accesses) / concurrentWarpCount})
    sum += std::pow(cycles, kOverlapNormOrder);
  return std::pow(sum, 1 / kOverlapNormOrder);
}

/// The traffic is summed over the instructions, because one copy of an unrolled load often fetches
/// the sectors that the other copies use.
void AnalyticModel::deriveTrafficScales(CostChange& change) const {
  for (const bool isRead : {false, true}) {
    std::vector<uint32_t> instructions;
    double fixedSectors = 0;
    double l2Sectors = 0;
    double dramSectors = 0;
    for (const auto& [index, scale] : change.costScales) {
      if (scale.sectors >= 1 ||
          ir::readsMemory(kernel_.instructions[index].access.value()) != isRead)
        continue;
      const ReplayedAccess& replayed = getUnchangedAccesses()[index];
      if (replayed.requestCount == 0) continue;
      instructions.push_back(index);
      const double factor =
          toDouble(profile_.instructions[index].executed) / replayed.executionCount;
      fixedSectors += factor * replayed.traffic[TrafficKind::L1Lookups] * scale.sectors;
      l2Sectors += factor * replayed.traffic[TrafficKind::L2FromL1];
      dramSectors +=
          factor * replayed.traffic[isRead ? TrafficKind::DramRead : TrafficKind::DramWritten];
    }
    const auto getRemainingFraction = [&](double sectorCount) {
      return sectorCount > fixedSectors ? static_cast<float>(fixedSectors / sectorCount) : 1;
    };
    change.scaleCosts(instructions, {.l2 = getRemainingFraction(l2Sectors),
                                     .dram = getRemainingFraction(dramSectors)});
  }
}

double estimateMaxSpeedup(const profile::Profile& profile, const MachineModel& machine,
                          const CostChange& change) {
  constexpr double kUnlimited = std::numeric_limits<double>::infinity();
  if (change != CostChange{change.costScales}) return kUnlimited;
  ResourceUsage remaining;
  ResourceUsage before;
  ResourceUsage after;
  for (uint32_t index = 0; index < profile.instructions.size(); ++index) {
    const CostScale scale = change.getCostScale(index);
    const memory::PerMemoryCounter<ir::Count>& counters = profile.instructions[index].memory;
    addExecutions(profile, machine, index, scale, 1, remaining);
    remaining.traffic[TrafficKind::Wavefronts] +=
        toDouble(counters[MemoryCounter::HardwareWavefronts]) * scale.l1;
    if (scale == CostScale{}) continue;
    // The counts do not show how many lanes and SMs contend for an address.
    if (scale.atomic < 1) return kUnlimited;
    const auto& access = profile.context.getKernel().instructions[index].access;
    const double maxPassCount =
        access && access->space == ir::MemorySpace::Constant ? memory::kWarpSize : 1;
    addExecutions(profile, machine, index, {}, maxPassCount, before);
    addExecutions(profile, machine, index, scale, maxPassCount, after);
    before.addTraffic(estimateUncachedTraffic(counters, {}), 1);
    after.addTraffic(estimateUncachedTraffic(counters, scale), 1);
  }
  const auto getBusyCycles = [&](const ResourceUsage& usage) {
    return llvm::to_vector(llvm::make_second_range(usage.computeBusyCycles(machine)));
  };
  const double minFixedCycles = std::ranges::max(getBusyCycles(remaining));
  const double savedCycles =
      llvm::sum_of(getBusyCycles(before)) - llvm::sum_of(getBusyCycles(after));
  return minFixedCycles > 0 ? 1 + savedCycles / minFixedCycles : kUnlimited;
}

}  // namespace warplint::timing
