// The protocol between warplint and the collector, the library that is injected into the user's
// program. Both come from the same build, so this is not a persistent format.
//
// warplint creates a private spool directory. Each process that uses CUDA writes to it:
//   CRC.cubin      each module that the process loads;
//   NAME.journal   an append-only log whose records are lines of tab-separated fields;
//   NAME.tally     memory-mapped 64-bit launch counters, indexed by kernel id or launch id.
// A process that crashes or is killed therefore loses only the launch in flight.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warplint::measurement {

/// The methods of measuring a launch: per-instruction counts, hardware counters, PC samples and
/// duration. They interfere with each other, so each launch is measured by at most one.
enum class Collector : uint8_t { Counts, Counters, Samples, Duration };
constexpr std::array<std::string_view, 4> kCollectorNames{"counts", "counters", "samples",
                                                          "duration"};

constexpr std::string_view getName(Collector collector) {
  return kCollectorNames.at(static_cast<size_t>(collector));
}

constexpr std::optional<Collector> parseCollector(std::string_view text) {
  for (size_t i = 0; i < kCollectorNames.size(); ++i)
    if (kCollectorNames[i] == text) return static_cast<Collector>(i);
  return std::nullopt;
}

/// The names of a per-instruction count in reports and in CUPTI.
struct CountName {
  const char* reportName;
  const char* cuptiName;
};
constexpr std::array<CountName, 10> kCountNames{{
    {"executed", "smsp__sass_inst_executed"},
    {"threads", "smsp__sass_thread_inst_executed"},
    {"threads_on", "smsp__sass_thread_inst_executed_pred_on"},
    {"divergent_branches", "smsp__sass_branch_targets_threads_divergent"},
    {"sectors", "smsp__sass_sectors_mem_global"},
    {"sectors_ideal", "smsp__sass_sectors_mem_global_ideal"},
    {"tag_requests", "smsp__sass_l1tex_tags_mem_global"},
    {"wavefronts", "smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared"},
    {"wavefronts_ideal", "smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared_ideal"},
    {"local_sectors", "smsp__sass_sectors_mem_local"},
}};
using CountValues = std::array<uint64_t, kCountNames.size()>;

/// The dimensions and the dynamic shared memory bytes of a launch.
struct LaunchShape {
  std::array<uint32_t, 3> grid{1, 1, 1};
  std::array<uint32_t, 3> block{1, 1, 1};
  std::array<uint32_t, 3> cluster{1, 1, 1};
  uint32_t dynamicShared = 0;

  auto operator<=>(const LaunchShape&) const = default;
};

struct LaunchConfig {
  LaunchShape shape;
  /// The argument bytes, in the kernel's parameter layout.
  std::string arguments;

  auto operator<=>(const LaunchConfig&) const = default;
};

/// The reason why a measurement is missing.
struct MeasurementError {
  /// The name of a driver or CUPTI error code, or a constant from the namespace `cause`.
  std::string cause;
  /// The name of the call that failed, or the system's error message.
  std::string detail{};

  auto operator<=>(const MeasurementError&) const = default;
};

/// Values of `MeasurementError::cause`. Measurement files store these strings.
namespace cause {
constexpr const char* kNoDriver = "no-driver";
constexpr const char* kNoCupti = "no-cupti";
constexpr const char* kMissingFunction = "missing-function";
constexpr const char* kInternal = "internal";
constexpr const char* kCannotWrite = "cannot-write";
constexpr const char* kTooManyLaunches = "too-many-launches";
constexpr const char* kKernelFailed = "kernel-failed";
constexpr const char* kCapturing = "capturing";
constexpr const char* kBusy = "busy";
constexpr const char* kCallsPrintf = "prints";
constexpr const char* kNoData = "no-data";
constexpr const char* kInGraph = "in-graph";
constexpr const char* kOpaqueGraph = "opaque-graph";
constexpr const char* kPooled = "pooled";
}  // namespace cause

namespace protocol {

constexpr const char* kCuptiLibrary = "libcupti.so.13";
constexpr int kCudaMajor = 13;

// Names of the environment variables that configure the collector.
constexpr const char* kSpoolVariable = "WARPLINT_SPOOL";
/// The path of the CUPTI library, used if the program has not already loaded it.
constexpr const char* kCuptiVariable = "WARPLINT_CUPTI";
/// A space-separated list of collector names. Successive identical launches are measured by these
/// collectors in order.
constexpr const char* kPlanVariable = "WARPLINT_PLAN";
constexpr const char* kLaunchesPerShapeVariable = "WARPLINT_LAUNCHES";
constexpr const char* kTimeoutSecondsVariable = "WARPLINT_WAIT";

/// Returns the address of the Unix socket in the spool directory. The collector sends a kernel
/// symbol, shuts down its write side and receives a one-byte `FilterResponse`. Socket paths have a
/// short length limit, so the path goes through `spoolDescriptor`, an open descriptor of the
/// directory.
inline sockaddr_un getSocketAddress(int spoolDescriptor) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  ("/proc/self/fd/" + std::to_string(spoolDescriptor) + "/socket")
      .copy(address.sun_path, sizeof address.sun_path - 1);
  return address;
}
enum class FilterResponse : char { Measure = 'y', MeasureWithoutReplay = 'p', Skip = 'n' };

/// The maximum number of kernels and distinct launches that one process can record.
constexpr uint32_t kMaxIds = 1 << 17;
/// Reserved counter ids. They count failed journal writes, and launches for which no id was
/// available.
constexpr uint32_t kFailedWritesId = 0;
constexpr uint32_t kUnrecordedLaunchesId = 1;

// Record types: the first field of a journal line. The trailing comments list the other fields.
// CONFIG is eleven fields: the grid, the block, the cluster, the dynamic shared memory and the
// arguments in hexadecimal.
constexpr std::string_view kVersion = "version";     // "driver" or "cupti", number
constexpr std::string_view kError = "problem";       // cause, detail
constexpr std::string_view kDevice = "device";       // index, name, architecture, SM count
constexpr std::string_view kModule = "module";       // CRC
constexpr std::string_view kKernel = "kernel";       // id, symbol, CRC or empty, device
constexpr std::string_view kSkipped = "skipped";     // symbol
constexpr std::string_view kLaunch = "launch";       // id, kernel id, CONFIG
constexpr std::string_view kCollectorError = "gap";  // launch id, collector, cause, detail
// Result records, which take effect only when a `kCommit` record follows them.
constexpr std::string_view kCounts = "counts";      // offset, each of `kCountNames`
constexpr std::string_view kPooled = "pooled";      // CONFIG
constexpr std::string_view kCounter = "counter";    // name, value
constexpr std::string_view kSamples = "samples";    // offset, stall reason, sample count
constexpr std::string_view kDuration = "duration";  // nanoseconds
constexpr std::string_view kCommit = "done";        // launch id, collector, CRC or empty

}  // namespace protocol
}  // namespace warplint::measurement
