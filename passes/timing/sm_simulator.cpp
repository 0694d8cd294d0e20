#include "passes/timing/sm_simulator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include <cmath>

#include "passes/timing/skipped_iterations.h"

namespace warplint::timing {

using ir::Flow;
using ir::Pipe;

namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();
/// An upper bound on the depth of a scheduler's queues.
constexpr size_t kMaxQueueDepth = 32;

/// A ring buffer of the last `kSize` timestamps.
template <size_t kSize>
class TimeRingBuffer {
 public:
  void pushTime(double time) { times_[writeIndex_++ % kSize] = time; }
  /// An `age` of 0 returns the most recent timestamp.
  [[nodiscard]] double getRecentTime(size_t age) const {
    return times_[(writeIndex_ - 1 - std::min(age, kSize - 1)) % kSize];
  }

 private:
  std::array<double, kSize> times_{};
  size_t writeIndex_ = 0;
};

struct Scoreboard {
  double clearTime = 0;
  uint32_t producer = 0;
  Stall stall = Stall::ShortScoreboard;
  TimeRingBuffer<8> recentClearTimes;
};

struct BlockState;

struct WarpState {
  const TraceEvent* nextEvent = nullptr;
  const TraceEvent* endEvent = nullptr;
  BlockState* block = nullptr;
  /// The time from which only a busy unit or another warp can prevent this warp from issuing.
  double readyTime = kNever;
  ExecutionUnit unit = ExecutionUnit::None;
  double notSelectedCycles = 0;
  double bankConflictCycles = 0;
  double lastIssueTime = 0;
  double lastExecuteTime = 0;
  double copyCompletionTime = 0;
  double storeCompletionTime = 0;
  std::array<Scoreboard, ir::kScoreboardCount> scoreboards{};
};

struct BlockState {
  std::vector<WarpState> warps;
  size_t liveWarpCount = 0;
  llvm::SmallVector<WarpState*, 32> barrierWaiters;
  double startTime = 0;
  double finishTime = 0;
};

struct Scheduler {
  /// Ordered from oldest to youngest.
  llvm::SmallVector<WarpState*, 16> warps;
  WarpState* lastWarp = nullptr;
  double nextStepTime = kNever;
  double earliestIssueTime = 0;
  /// The time from which each unit accepts another instruction.
  std::array<double, kExecutionUnitCount> unitReadyTimes{};
  std::array<double, ir::kRegisterBankCount> bankFreeTimes{};
  double xuFreeTime = 0;
  double tensorFreeTime = 0;
  /// The times at which L1 or the constant cache accepted this scheduler's recent instructions.
  TimeRingBuffer<kMaxQueueDepth> queue;
  TimeRingBuffer<kMaxQueueDepth> globalQueue;

  double& getUnitReadyTime(ExecutionUnit unit) { return unitReadyTimes[static_cast<size_t>(unit)]; }
};

/// The fields of an instruction that the simulation needs, packed for cache locality.
struct DecodedInstruction {
  ExecutionUnit unit = ExecutionUnit::None;
  float cycles = 0;
  Flow flow = Flow::Next;
  bool commitsCopies = false;
  bool isFence = false;

  ir::Schedule schedule;
  CostScale costScale;
  /// Accumulates the fraction of executions that a fix eliminates. One execution is eliminated each
  /// time it reaches 1.
  float eliminationCredit = 0;
};

bool producesHighWord(const ir::Instruction& instruction) {
  return instruction.productPart == ir::ProductPart::High ||
         instruction.productPart == ir::ProductPart::Wide;
}

class SmSimulator {
 public:
  SmSimulator(const ir::Kernel& kernel, const profile::Profile& profile,
              const MachineModel& machine, const Workload& workload,
              const SimulationOptions& options)
      : kernel_(kernel),
        machine_(machine),
        workload_(workload),
        warpsPerBlock_(profile.launch.getWarpsPerBlock()),
        memory_(machine, profile, workload, options.l2State),
        schedulers_(machine.architecture.limits.schedulerCount),
        blockSlots_(std::min(profile.occupancy.blocksPerSm, options.blockCount)),
        blockCount_(options.blockCount) {
    result_.instructions.resize(kernel.instructions.size());
    decoded_.reserve(kernel.instructions.size());
    for (const auto [index, instruction] : llvm::enumerate(kernel.instructions)) {
      const auto [unit, cycles] = getUnitDemand(instruction, machine);
      const CostScale costScale = options.costChange.getCostScale(static_cast<uint32_t>(index));
      decoded_.push_back({unit, static_cast<float>(cycles) * costScale.pipe,
                          instruction.control.flow, instruction.commitsAsyncCopies,
                          instruction.isMemoryFence(), instruction.schedule, costScale});
    }
  }

  SimulationResult runSimulation() {
    if (workload_.hasSkippedIterations)
      skippedIterations_.emplace(
          llvm::ArrayRef(workload_.warpTraces).take_front(size_t{blockCount_} * warpsPerBlock_),
          decoded_.size());
    for (BlockState& slot : blockSlots_) launchBlock(slot, 0);
    while (true) {
      Scheduler& scheduler = *std::ranges::min_element(schedulers_, {}, &Scheduler::nextStepTime);
      if (scheduler.nextStepTime == kNever) break;
      stepScheduler(scheduler);
    }
    result_.cycles = std::max(result_.cycles, memory_.getStoreCompletionTime());
    if (skippedIterations_)
      result_.skippedCycles = skippedIterations_->estimateBlockCycles(
          warpsPerBlock_, static_cast<double>(blockSlots_.size() * warpsPerBlock_) *
                              (result_.cycles - machine_.coldStartCycles));
    // Measure the steady state: the first wave starts simultaneously with cold caches, and the last
    // wave has no competing blocks.
    const size_t slotCount = blockSlots_.size();
    const size_t firstSteadyBlock = blockStartTimes_.size() > 2 * slotCount ? slotCount : 0;
    result_.cyclesPerBlock =
        blockStartTimes_.size() > slotCount
            ? (blockStartTimes_.back() -
               blockStartTimes_[firstSteadyBlock +
                                (blockStartTimes_.size() - 1 - firstSteadyBlock) % slotCount]) /
                  static_cast<double>(
                      llvm::alignDown(blockStartTimes_.size() - 1 - firstSteadyBlock, slotCount))
            : 0;
    return std::move(result_);
  }

 private:
  void launchBlock(BlockState& block, double time) {
    if (blockStartTimes_.size() == blockCount_) return;
    block.startTime =
        blockStartTimes_.empty()
            ? time
            : std::max(time, blockStartTimes_.back() +
                                 machine_.constants.blockInterval * memory_.getGpuScale());
    block.finishTime = block.startTime;
    block.warps.assign(warpsPerBlock_, {});
    block.liveWarpCount = warpsPerBlock_;
    const size_t firstWarpIndex = blockStartTimes_.size() * warpsPerBlock_;
    blockStartTimes_.push_back(block.startTime);
    for (auto [index, warp] : llvm::enumerate(block.warps)) {
      const std::vector<TraceEvent>& trace = workload_.warpTraces[firstWarpIndex + index];
      warp.nextEvent = trace.data();
      warp.endEvent = trace.data() + trace.size();
      warp.block = &block;
      warp.lastIssueTime = block.startTime - 1;
      warp.lastExecuteTime = std::max(block.startTime, machine_.coldStartCycles);
      std::ranges::min_element(schedulers_, {}, [](const Scheduler& candidate) {
        return candidate.warps.size();
      })->warps.push_back(&warp);
      prepareNextInstruction(warp, std::max(block.startTime, machine_.coldStartCycles),
                             Stall::NoInstruction);
    }
    wakeSchedulers(block.startTime);
  }

  void wakeSchedulers(double time) {
    for (Scheduler& scheduler : schedulers_)
      scheduler.nextStepTime =
          std::min(scheduler.nextStepTime, std::max(time, scheduler.earliestIssueTime));
  }

  /// Greedy-then-oldest scheduling: issues from the warp that issued last if it is eligible,
  /// otherwise from the oldest eligible warp.
  void stepScheduler(Scheduler& scheduler) {
    const double now = scheduler.nextStepTime;
    WarpState* selectedWarp = nullptr;
    double nextReadyTime = kNever;
    unsigned eligibleCount = 0;
    for (WarpState* warp : scheduler.warps) {
      const double issueTime = std::max(warp->readyTime, scheduler.getUnitReadyTime(warp->unit));
      if (issueTime > now) {
        nextReadyTime = std::min(nextReadyTime, issueTime);
        continue;
      }
      ++eligibleCount;
      ++warp->notSelectedCycles;
      if (selectedWarp == nullptr || warp == scheduler.lastWarp) selectedWarp = warp;
    }
    scheduler.nextStepTime = nextReadyTime;
    if (selectedWarp == nullptr) return;
    const double bubbleCycles = readOperands(scheduler, *selectedWarp, now);
    scheduler.earliestIssueTime = now + 1 + bubbleCycles;
    scheduler.lastWarp = selectedWarp;
    --selectedWarp->notSelectedCycles;
    issueInstruction(scheduler, *selectedWarp, now);
    scheduler.nextStepTime = std::max(
        eligibleCount > 1
            ? now
            : std::min(scheduler.nextStepTime,
                       scheduler.lastWarp == selectedWarp ? selectedWarp->readyTime : kNever),
        scheduler.earliestIssueTime);
    if (bubbleCycles > 0)
      for (WarpState* warp : scheduler.warps)
        warp->bankConflictCycles +=
            std::clamp(now + 1 + bubbleCycles -
                           std::max(warp->readyTime, scheduler.getUnitReadyTime(warp->unit)),
                       0.0, bubbleCycles);
  }

  /// Returns the cycles for which register bank conflicts delay the scheduler's next issue.
  double readOperands(Scheduler& scheduler, const WarpState& warp, double now) {
    const ir::Schedule& schedule = decoded_[warp.nextEvent->instruction].schedule;
    double completionTime = 0;
    for (auto [freeTime, readCount, reuseCount] :
         llvm::zip(scheduler.bankFreeTimes, schedule.bankReads, schedule.reusedReads)) {
      freeTime =
          std::max(freeTime, now) + readCount - (scheduler.lastWarp == &warp ? reuseCount : 0);
      completionTime = std::max(completionTime, freeTime);
    }
    return std::max(completionTime - now - machine_.operandReadCycles, 0.0);
  }

  void issueInstruction(Scheduler& scheduler, WarpState& warp, double now) {
    const uint32_t index = warp.nextEvent->instruction;
    StallCycles& stalls = result_.instructions[index].stalls;
    ++stalls[Stall::Selected];
    const double blockedCycles = now - warp.readyTime;
    const double notSelectedCycles =
        std::min(std::exchange(warp.notSelectedCycles, 0), blockedCycles);
    const double dispatchCycles =
        std::min(std::exchange(warp.bankConflictCycles, 0), blockedCycles - notSelectedCycles);
    stalls[Stall::NotSelected] += notSelectedCycles;
    stalls[Stall::Dispatch] += dispatchCycles;
    stalls[warp.unit < ExecutionUnit::Xu        ? Stall::MathPipeThrottle
           : warp.unit == ExecutionUnit::Global ? Stall::LgThrottle
                                                : Stall::MioThrottle] +=
        blockedCycles - notSelectedCycles - dispatchCycles;
    warp.lastIssueTime = now;
    executeInstruction(scheduler, warp, now);
    const DecodedInstruction& decoded = decoded_[index];
    const bool isBranchTaken =
        warp.nextEvent != warp.endEvent && warp.nextEvent->instruction != index + 1;
    // An execution that a fix eliminates takes no issue cycle and sets no scoreboard.
    while (warp.nextEvent != warp.endEvent && decoded.flow == Flow::Next &&
           shouldEliminate(decoded_[warp.nextEvent->instruction]))
      executeInstruction(scheduler, warp, now, /*setsScoreboards=*/false);
    if (warp.nextEvent == warp.endEvent) return retireWarp(scheduler, warp, index);
    const double nextIssueTime = now + std::max<double>(decoded.schedule.stallCycles, 1);
    if (decoded.flow == Flow::BlockSync) {
      warp.readyTime = kNever;
      warp.block->barrierWaiters.push_back(&warp);
      return releaseBarrier(*warp.block, now);
    }
    result_.instructions[warp.nextEvent->instruction].stalls[Stall::Wait] +=
        nextIssueTime - now - 1;
    warp.lastIssueTime = nextIssueTime - 1;
    if (decoded.isFence)
      return prepareNextInstruction(
          warp, std::max(nextIssueTime, warp.storeCompletionTime) + machine_.constants.l2Latency,
          Stall::Membar);
    prepareNextInstruction(
        warp,
        nextIssueTime + (decoded.flow == Flow::Switch ? machine_.indirectBranchLatency
                         : isBranchTaken              ? machine_.constants.branchLatency
                                                      : 0),
        Stall::BranchResolving);
  }

  static bool shouldEliminate(DecodedInstruction& decoded) {
    if (decoded.costScale.issue == 1 || decoded.flow != Flow::Next) return false;
    decoded.eliminationCredit += 1 - decoded.costScale.issue;
    if (decoded.eliminationCredit < 1) return false;
    decoded.eliminationCredit -= 1;
    return true;
  }

  /// Dispatches the warp's next instruction to its unit.
  void executeInstruction(Scheduler& scheduler, WarpState& warp, double now,
                          bool setsScoreboards = true) {
    const TraceEvent& event = *warp.nextEvent++;
    const DecodedInstruction& decoded = decoded_[event.instruction];
    InstructionStats& stats = result_.instructions[event.instruction];
    ++stats.executionCount;
    if (skippedIterations_)
      skippedIterations_->recordDelay(event.instruction,
                                      now - std::exchange(warp.lastExecuteTime, now));
    stats.busyCycles += decoded.cycles;
    MemoryHierarchy::RequestTimes times{now, now + machine_.defaultScoreboardLatency};
    Stall stall = Stall::ShortScoreboard;
    if (decoded.unit == ExecutionUnit::Xu) {
      // The special function unit has its own short queue.
      scheduler.xuFreeTime = std::max(scheduler.xuFreeTime, now) + decoded.cycles;
      scheduler.getUnitReadyTime(ExecutionUnit::Xu) =
          scheduler.xuFreeTime - static_cast<float>(machine_.xuQueueDepth) * decoded.cycles;
      times = {scheduler.xuFreeTime - decoded.cycles,
               scheduler.xuFreeTime - decoded.cycles + machine_.constants.xuLatency};
    } else if (decoded.unit == ExecutionUnit::Tensor) {
      // Warpgroup MMA instructions execute asynchronously and in order.
      scheduler.tensorFreeTime = std::max(scheduler.tensorFreeTime, now) + decoded.cycles;
      const bool isAsync = kernel_.instructions[event.instruction].access.has_value();
      scheduler.getUnitReadyTime(ExecutionUnit::Tensor) =
          scheduler.tensorFreeTime - (isAsync ? decoded.cycles : 0);
      times.completionTime = scheduler.tensorFreeTime + machine_.defaultScoreboardLatency;
      if (isAsync) stall = Stall::Gmma;
    } else if (decoded.unit >= ExecutionUnit::Constant) {
      times = accessMemory(warp, event, now, stall);
      scheduler.queue.pushTime(times.acceptTime);
      if (decoded.unit == ExecutionUnit::Global) scheduler.globalQueue.pushTime(times.acceptTime);
      scheduler.getUnitReadyTime(ExecutionUnit::Constant) =
          scheduler.getUnitReadyTime(ExecutionUnit::Shared) =
              scheduler.queue.getRecentTime(machine_.queueDepth - 1);
      scheduler.getUnitReadyTime(ExecutionUnit::Global) =
          scheduler.globalQueue.getRecentTime(machine_.queueDepth - 1);
    } else if (decoded.unit != ExecutionUnit::None) {
      scheduler.getUnitReadyTime(decoded.unit) =
          std::max(scheduler.getUnitReadyTime(decoded.unit), now) + decoded.cycles;
      if (decoded.unit == ExecutionUnit::Fp64)
        times.completionTime =
            scheduler.getUnitReadyTime(decoded.unit) + machine_.defaultScoreboardLatency;
    }
    if (decoded.commitsCopies) {
      times.completionTime = std::max(times.completionTime, warp.copyCompletionTime);
      stall = Stall::LongScoreboard;
    }
    if (!setsScoreboards) return;
    const auto setScoreboard = [&](uint8_t scoreboardIndex, double targetTime, Stall stallReason) {
      Scoreboard& scoreboard = warp.scoreboards[scoreboardIndex];
      if (targetTime > scoreboard.clearTime) {
        scoreboard.clearTime = targetTime;
        scoreboard.producer = event.instruction;
        scoreboard.stall = stallReason;
      }
      scoreboard.recentClearTimes.pushTime(scoreboard.clearTime);
    };
    if (const auto scoreboardIndex = decoded.schedule.readScoreboard)
      setScoreboard(*scoreboardIndex, times.acceptTime + machine_.operandReadLatency, stall);
    if (const auto scoreboardIndex = decoded.schedule.writeScoreboard)
      setScoreboard(*scoreboardIndex, times.completionTime, stall);
  }

  MemoryHierarchy::RequestTimes accessMemory(WarpState& warp, const TraceEvent& event, double now,
                                             Stall& stall) {
    const DecodedInstruction& decoded = decoded_[event.instruction];
    InstructionStats& stats = result_.instructions[event.instruction];
    const TracedRequest request =
        event.requestIndex == ir::kNone ? TracedRequest{} : workload_.requests[event.requestIndex];
    if (decoded.unit == ExecutionUnit::Constant) {
      const double extraCycles =
          decoded.cycles * static_cast<float>(std::max(request.passCount - 1, 0));
      stats.busyCycles += extraCycles;
      constantFreeTime_ = std::max(constantFreeTime_, now) + decoded.cycles + extraCycles;
      return {constantFreeTime_ - decoded.cycles,
              constantFreeTime_ + machine_.constants.constantLatency};
    }
    const ir::Instruction& instruction = kernel_.instructions[event.instruction];
    const ir::MemoryAccess access = instruction.access.value_or(ir::MemoryAccess{});
    MemoryHierarchy::RequestTimes times =
        memory_.serveRequest(request, access, decoded.costScale, now, stats.traffic);
    if (instruction.category == ir::Category::Texture)
      times.completionTime += machine_.constants.l2Latency;
    if (request.lineAccessCount != 0 || instruction.category == ir::Category::Texture)
      stall = Stall::LongScoreboard;
    if (ir::copiesToShared(access))
      warp.copyCompletionTime = std::max(warp.copyCompletionTime, times.completionTime);
    if (!ir::readsMemory(access))
      warp.storeCompletionTime =
          std::max({warp.storeCompletionTime, times.acceptTime + machine_.constants.l1Latency,
                    ir::isAtomic(access) ? times.completionTime - machine_.atomicQueueCycles : 0});
    return times;
  }

  /// Computes when the scoreboards allow the warp's next instruction to issue. The delay until
  /// `earliestTime` is attributed to `reason`.
  void prepareNextInstruction(WarpState& warp, double earliestTime, Stall reason) {
    const DecodedInstruction& decoded = decoded_[warp.nextEvent->instruction];
    InstructionStats& stats = result_.instructions[warp.nextEvent->instruction];
    stats.stalls[reason] += std::max(earliestTime - warp.lastIssueTime - 1, 0.0);
    warp.unit = decoded.unit;
    warp.readyTime = earliestTime;
    const Scoreboard* blockingScoreboard = nullptr;
    const auto awaitScoreboard = [&](const Scoreboard& scoreboard, double targetTime) {
      if (targetTime <= warp.readyTime) return;
      warp.readyTime = targetTime;
      blockingScoreboard = &scoreboard;
    };
    for (const unsigned scoreboardIndex : interpreter::SetBits(decoded.schedule.waitMask))
      awaitScoreboard(warp.scoreboards[scoreboardIndex],
                      warp.scoreboards[scoreboardIndex].clearTime);
    if (const auto scoreboardIndex = decoded.schedule.countedScoreboard)
      awaitScoreboard(warp.scoreboards[*scoreboardIndex],
                      warp.scoreboards[*scoreboardIndex].recentClearTimes.getRecentTime(
                          decoded.schedule.maxPendingCount));
    if (blockingScoreboard == nullptr) return;
    stats.stalls[blockingScoreboard->stall] += warp.readyTime - earliestTime;
    stats.stallCyclesByProducer[blockingScoreboard->producer] += warp.readyTime - earliestTime;
  }

  void releaseBarrier(BlockState& block, double now) {
    if (block.barrierWaiters.empty() || block.barrierWaiters.size() < block.liveWarpCount) return;
    for (WarpState* warp : block.barrierWaiters)
      prepareNextInstruction(*warp, now + machine_.constants.barrierLatency, Stall::Barrier);
    block.barrierWaiters.clear();
    wakeSchedulers(now + machine_.constants.barrierLatency);
  }

  void retireWarp(Scheduler& scheduler, WarpState& warp, uint32_t lastInstruction) {
    const double now = warp.lastIssueTime;
    const double exitTime = std::max(now + 1, warp.storeCompletionTime);
    result_.instructions[lastInstruction].stalls[Stall::Drain] += exitTime - now - 1;
    llvm::erase(scheduler.warps, &warp);
    scheduler.lastWarp = nullptr;
    BlockState& block = *warp.block;
    block.finishTime = std::max(block.finishTime, exitTime);
    result_.cycles = std::max(result_.cycles, exitTime);
    if (--block.liveWarpCount == 0)
      return launchBlock(block, block.finishTime + machine_.constants.blockLatency);
    releaseBarrier(block, now);
  }

  const ir::Kernel& kernel_;
  const MachineModel& machine_;
  const Workload& workload_;
  uint32_t warpsPerBlock_;
  MemoryHierarchy memory_;
  std::vector<DecodedInstruction> decoded_;
  std::vector<Scheduler> schedulers_;
  std::vector<BlockState> blockSlots_;
  uint32_t blockCount_;
  std::vector<double> blockStartTimes_;
  std::optional<SkippedIterations> skippedIterations_;
  double constantFreeTime_ = 0;
  SimulationResult result_;
};

}  // namespace

std::pair<ExecutionUnit, double> getUnitDemand(const ir::Instruction& instruction,
                                               const MachineModel& machine) {
  const arch::Rates& rates = machine.rates;
  const double schedulerCount = machine.architecture.limits.schedulerCount;
  const std::optional<ir::MemoryAccess>& access = instruction.access;
  if (instruction.multiplyAddCount != 0)
    return {ExecutionUnit::Tensor, machine.getMmaCycles(instruction)};
  switch (instruction.pipe) {
    // Only half of the FP32 lanes can multiply integers, and they produce one 32-bit word per pass.
    case Pipe::Fma:
      return instruction.category == ir::Category::Fp32
                 ? std::pair(ExecutionUnit::Fma, 1.0)
                 : std::pair(ExecutionUnit::Multiplier, producesHighWord(instruction) ? 4.0 : 2.0);
    case Pipe::Alu: return {ExecutionUnit::Alu, rates.alu * schedulerCount};
    case Pipe::Uniform: return {ExecutionUnit::Uniform, 2};
    case Pipe::Fp64: return {ExecutionUnit::Fp64, rates.fp64 * schedulerCount};
    case Pipe::Xu: return {ExecutionUnit::Xu, rates.xu * schedulerCount};
    case Pipe::Adu:
      return {access ? ExecutionUnit::Constant : ExecutionUnit::None,
              access ? machine.constants.constantCyclesPerAddress : 0};
    case Pipe::Tex: return {ExecutionUnit::Global, 1};
    case Pipe::Lsu:
      return {access && access->space != ir::MemorySpace::Shared ? ExecutionUnit::Global
                                                                 : ExecutionUnit::Shared,
              1};
    default: return {ExecutionUnit::None, 0};
  }
}

SimulationResult simulateSm(const ir::Kernel& kernel, const profile::Profile& profile,
                            const MachineModel& machine, const Workload& workload,
                            const SimulationOptions& options) {
  return SmSimulator(kernel, profile, machine, workload, options).runSimulation();
}

}  // namespace warplint::timing
