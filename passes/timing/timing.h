// The timing model: predicts the duration of a launch, its bottleneck, and where its warps stall.
// It simulates one SM and extrapolates to the whole grid. See docs/time.md.
#pragma once

#include "passes/timing/sm_simulator.h"

namespace warplint::timing {

struct TimingOptions {
  /// Assumes that data that fits in L2 is already cached by an earlier launch.
  bool warmL2 = false;
  /// The approximate number of warp instructions to simulate.
  uint64_t instructionBudget = 250'000;
};

enum class Bound : uint8_t { Compute, Memory, Latency, Launch };
constexpr std::array<std::string_view, 4> kBoundNames{"compute", "memory", "latency", "launch"};
constexpr std::string_view getName(Bound bound) { return kBoundNames[static_cast<size_t>(bound)]; }

struct InstructionTiming {
  /// Fractions of the total time of all warps, as in the profiler's PC sampling.
  StallCycles stalls{};
  /// The instruction whose result this one waits for longest, and the fraction of total warp time
  /// spent in that wait.
  uint32_t stallSource = ir::kNone;
  double stallSourceFraction = 0;
};

struct Roofline {
  /// The dominant kind of arithmetic: "fp32", "fp64" or "tensor".
  std::string_view kind;
  double operationCount = 0;
  double peakOperationsPerSecond = 0;
};

struct Timing {
  /// If the basis is `Basis::Unknown`, no other field is set.
  ir::Uncertainty uncertainty{ir::Reason::NotPredicted};
  double nanoseconds = 0;
  double cycles = 0;
  /// `cycles` without the launch overhead and the cold start, which do not depend on the grid size.
  double workCycles = 0;
  Bound bound = Bound::Latency;
  /// The busiest unit. For `Bound::Latency` it is the top stall reason, and for `Bound::Launch` the
  /// kind of overhead.
  std::string bottleneck;
  /// Percent of peak throughput by unit: "issue", each pipe, "l1", "l2" and "dram".
  std::map<std::string, double> utilization;
  double smThroughput = 0;
  /// Memory traffic of the whole GPU.
  TrafficCounters traffic{};
  double occupancy = 0;
  /// The fraction of the time spent in a last wave that does not fill the GPU.
  double tailFraction = 0;
  double eligibleWarps = 0;
  /// Warp cycles per issued instruction, by stall reason.
  StallCycles stalls{};
  std::vector<InstructionTiming> instructions;
  Roofline roofline;

  [[nodiscard]] bool isKnown() const { return uncertainty.getBasis() != ir::Basis::Unknown; }
  [[nodiscard]] double getDramBytes() const {
    return memory::kSectorBytes *
           (traffic[TrafficKind::DramRead] + traffic[TrafficKind::DramWritten]);
  }
};

/// Traces the blocks of one SM, within the instruction budget of `options`.
Workload traceLaunch(const profile::Profile& profile, const TimingOptions& options);

/// Simulates `workload`, the trace of `profile`, with the cost scales of `costChange`, and
/// extrapolates to the whole launch.
Timing simulateLaunch(const profile::Profile& profile, const MachineModel& machine,
                      const Workload& workload, const L2State& l2State,
                      const CostChange& costChange = {});

/// Traces and simulates the launch of `profile`.
Timing predictTime(const profile::Profile& profile, const TimingOptions& options = {});

/// Sums the stalls of `instructions`, and keeps the stall source with the largest fraction.
InstructionTiming sumInstructionTimings(const Timing& timing,
                                        std::span<const uint32_t> instructions);

/// Returns the metrics of `timing` under their Nsight Compute names.
std::vector<profile::NamedMetric> getTimingMetrics(const Timing& timing);

}  // namespace warplint::timing
