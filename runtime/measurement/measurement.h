// The data collected from a program: its kernel launches, their cubins and the results measured for
// each launch.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "runtime/measurement/protocol.h"

namespace warplint::measurement {

struct Device {
  std::string name;
  /// The compute capability as an integer: 90 for sm_90.
  unsigned architecture = 0;
  uint32_t smCount = 0;

  bool operator==(const Device&) const = default;
};

/// The results for a set of identical launches of one kernel.
struct MeasuredLaunch {
  LaunchConfig config;
  uint64_t launchCount = 0;
  /// Per-instruction counts, keyed by instruction offset. All counts of a missing offset are 0.
  std::map<uint32_t, CountValues> counts{};
  /// The other launches of this kernel in the same CUDA graph. `counts` includes them.
  std::vector<LaunchConfig> pooledLaunches{};
  /// The duration of each timed launch, in nanoseconds.
  std::vector<uint64_t> durations{};
  std::map<std::string, double> counters{};
  /// PC sample counts, keyed by instruction offset and stall reason.
  std::map<uint32_t, std::map<std::string, uint64_t>> samples{};
  std::set<Collector> completedCollectors{};
  /// For each collector that produced no result, the reason.
  std::map<Collector, MeasurementError> collectorErrors{};

  bool operator==(const MeasuredLaunch&) const = default;

  /// Returns the median of `durations`, or the `kDurationMetric` counter if there are none.
  [[nodiscard]] std::optional<double> getDuration() const;
  [[nodiscard]] bool hasResult(Collector collector) const;
  /// Moves the results that this launch does not have yet from `source`.
  void mergeResults(MeasuredLaunch source);
};

struct MeasuredKernel {
  std::string symbol;
  /// A key of `Measurement::cubins`; empty if the code could not be identified.
  std::string cubin;
  Device device;
  /// Includes launches that exceeded the recording limits and are not in `launches`.
  uint64_t launchCount = 0;
  std::vector<MeasuredLaunch> launches{};

  bool operator==(const MeasuredKernel&) const = default;
};

/// The exit status of one run of the program.
struct ExitStatus {
  int exitCode = 0;
  /// The signal that killed or interrupted the program, or 0.
  int signal = 0;

  bool operator==(const ExitStatus&) const = default;
  [[nodiscard]] bool isSuccess() const { return exitCode == 0 && signal == 0; }
};

struct Measurement {
  /// The program's arguments are omitted because they may contain secrets.
  std::string program;
  std::set<Collector> requestedCollectors;
  std::vector<ExitStatus> runs;
  /// Versions use CUDA's encoding (13000 for 13.0), and are 0 if the library could not be queried.
  uint32_t driverVersion = 0;
  uint32_t cuptiVersion = 0;
  std::vector<Device> devices;
  /// Errors that affect more than one launch.
  std::set<MeasurementError> errors;
  /// The kernels, ordered by their first launch.
  std::vector<MeasuredKernel> kernels;
  /// The symbols of kernels that were launched but excluded by the kernel filter.
  std::set<std::string> skippedKernels;
  std::map<std::string, std::string> cubins;

  bool operator==(const Measurement&) const = default;
};

constexpr const char* kDurationMetric = "gpu__time_duration.sum";

/// Returns true if `a` and `b` differ only in arguments that look like device addresses with the
/// same alignment.
bool isEqualIgnoringAddresses(const LaunchConfig& a, const LaunchConfig& b);

/// Merges another `process` of the same `run`. Launch counts are summed.
void mergeProcess(Measurement& run, Measurement process);
/// Merges the results of a later `run` of the same launches, whose buffer addresses may differ.
void mergeRun(Measurement& combined, Measurement run);

/// Returns the collectors for the next run, in the order in which they are applied to identical
/// launches. The result is empty if another run would add nothing.
std::vector<Collector> planNextRun(const Measurement& measurement);

}  // namespace warplint::measurement
