// Properties of individual GPU models, which can differ within one architecture.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace warplint::arch {

/// Timing constants that data sheets do not list and `warplint calibrate` measures. Times are in SM
/// cycles. The defaults are those of an H200; docs/time.md gives their source.
struct GpuConstants {
  double branchLatency = 5;
  double barrierLatency = 14.2;
  double xuLatency = 17;
  double sharedLatency = 22;
  double constantLatency = 26;
  /// Cycles per distinct address in a constant memory request.
  double constantCyclesPerAddress = 2;
  /// The latency of each level is added to that of the previous level.
  double l1Latency = 34;
  double l2Latency = 245;
  double dramLatency = 378;
  /// The minimum interval between two block dispatches on the whole GPU.
  double blockInterval = 1.17;
  /// The delay between the end of a block and the start of the block that replaces it.
  double blockLatency = 272;
  /// Requests that L2 accepts per cycle and per SM.
  double l2RequestsPerCycle = 0.606;
  /// The sustainable fraction of the peak DRAM bandwidth.
  double dramEfficiency = 0.967;
  /// Cycles per atomic operation on a single address.
  double atomicCycles = 3.5;
};

using GpuConstant = double GpuConstants::*;

/// Maps the external name of each timing constant to its member of `GpuConstants`.
inline constexpr auto kGpuConstants = std::to_array<std::pair<std::string_view, GpuConstant>>({
    {"branch_latency", &GpuConstants::branchLatency},
    {"barrier_latency", &GpuConstants::barrierLatency},
    {"xu_latency", &GpuConstants::xuLatency},
    {"shared_latency", &GpuConstants::sharedLatency},
    {"constant_latency", &GpuConstants::constantLatency},
    {"constant_address", &GpuConstants::constantCyclesPerAddress},
    {"l1_latency", &GpuConstants::l1Latency},
    {"l2_latency", &GpuConstants::l2Latency},
    {"dram_latency", &GpuConstants::dramLatency},
    {"block_interval", &GpuConstants::blockInterval},
    {"block_latency", &GpuConstants::blockLatency},
    {"l2_requests", &GpuConstants::l2RequestsPerCycle},
    {"dram_efficiency", &GpuConstants::dramEfficiency},
    {"atomic", &GpuConstants::atomicCycles},
});

struct Gpu {
  std::string name;
  unsigned architecture = 0;
  uint32_t smCount = 0;
  double clockGigahertz = 0;
  double dramGigabytesPerSecond = 0;
  double l2Mebibytes = 0;
  /// True if `constants` were measured on this GPU model.
  bool calibrated = false;
  GpuConstants constants{};
};

std::span<const Gpu> getGpus();
/// Looks up a GPU by `name`, ignoring case, spaces and dashes. Throws an `Error` that lists the
/// supported GPUs if there is no match.
const Gpu& findGpu(std::string_view name);

}  // namespace warplint::arch
