// The table of supported architectures. Hopper (sm_90) was measured, and every other architecture
// is defined by its differences from it: limits come from `cuda_occupancy.h`, pipe widths from the
// CUDA programming guide, and driver constant offsets from compiled code.
#pragma once

#include <array>

#include "passes/arch/architecture.h"

namespace warplint::arch::tables {

/// The offset of a driver constant that does not exist on an architecture.
constexpr uint32_t kAbsentOffset = 0x8000'0000;

inline constexpr Architecture kSm90{
    .smVersion = 90,
    .verifiedOnHardware = true,
    // The offsets were read from compiled code.
    .constants = {.blockSize = 0x0,
                  .gridSize = 0xc,
                  .sharedWindow = 0x18,
                  .localWindow = 0x20,
                  .stackPointer = 0x28,
                  .dynamicShared = 0x2c,
                  .clusterSize = 0x144,
                  .clusterReciprocal = 0x150,
                  .clustersInGrid = 0x15c,
                  .blocksInCluster = 0x188},
    // The limits are documented in the programming guide and `cuda_occupancy.h`. `minRegisters` and
    // `minRegistersWithRuntime` were measured.
    .limits = {.maxWarps = 64,
               .maxBlocks = 32,
               .registerCount = 65536,
               .schedulerCount = 4,
               .registerAllocationUnit = 256,
               .minRegisters = 16,
               .minRegistersWithRuntime = 32,
               .barrierCount = 64,
               .sharedBytes = 228 * 1024,
               .sharedAllocationUnit = 128,
               .reservedSharedBytes = 1024,
               .sectionIncludesReserved = true,
               .maxThreadsPerBlock = 1024,
               .maxBlocksPerCluster = 16},
    // Pipe widths are documented in the programming guide.
    .rates = {.alu = 0.5, .fp64 = 0.5, .xu = 2, .warpMma = 1},
    .defaultGpu = "H200",
};

/// The values in which an architecture differs from `kSm90`.
struct ArchitectureSpec {
  unsigned smVersion;
  uint32_t maxWarps;
  uint32_t maxBlocks;
  uint32_t barrierCount;
  uint32_t sharedKibibytes;
  /// FP64 lanes that one SM executes per cycle.
  double fp64LaneCount;
  /// Cycles per 16 x 8 x 16 half-precision MMA.
  double warpMma;
  std::string_view defaultGpu;
};

constexpr Architecture makeArchitecture(const ArchitectureSpec& spec) {
  Architecture result = kSm90;
  result.smVersion = spec.smVersion;
  result.verifiedOnHardware = false;
  result.defaultGpu = spec.defaultGpu;
  result.limits.maxWarps = spec.maxWarps;
  result.limits.maxBlocks = spec.maxBlocks;
  result.limits.barrierCount = spec.barrierCount;
  result.limits.sharedBytes = spec.sharedKibibytes * 1024;
  result.rates.fp64 = 32 / spec.fp64LaneCount;
  result.rates.warpMma = spec.warpMma;
  return result;
}

/// Ampere has no clusters, and its reserved shared memory is outside the block's address range.
constexpr Architecture makeAmpere(const ArchitectureSpec& spec) {
  Architecture result = makeArchitecture(spec);
  DriverConstants& offsets = result.constants;
  offsets.clusterSize = offsets.clusterReciprocal = offsets.clustersInGrid =
      offsets.blocksInCluster = kAbsentOffset;
  result.limits.sectionIncludesReserved = false;
  result.limits.maxBlocksPerCluster = 1;
  // Every block has all 16 barriers, so barriers never limit occupancy.
  result.limits.barrierCount = 16 * spec.maxBlocks;
  return result;
}

constexpr Architecture makeTuring(const ArchitectureSpec& spec) {
  Architecture result = makeAmpere(spec);
  result.limits.reservedSharedBytes = 0;
  result.limits.sharedAllocationUnit = 256;
  return result;
}

constexpr Architecture makeBlackwell(const ArchitectureSpec& spec) {
  Architecture result = makeArchitecture(spec);
  result.constants = {.blockSize = 0x360,
                      .gridSize = 0x370,
                      .sharedWindow = kAbsentOffset,
                      .localWindow = 0x2f8,
                      .stackPointer = 0x37c,
                      .dynamicShared = 0x2ac,
                      .clusterSize = 0x2a0,
                      .clusterReciprocal = 0x2b0,
                      .clustersInGrid = 0x2c0,
                      .blocksInCluster = 0x2cc};
  return result;
}

// clang-format off
inline constexpr std::array kArchitectures{
    //         sm  warps blocks barriers KiB fp64 MMA
    makeTuring   ({ 75,  32,   16,     0,     64,  2,  4,  "T4"}),
    makeAmpere   ({ 80,  64,   32,     0,    164, 32,  2,  "A100"}),
    makeAmpere   ({ 86,  48,   16,     0,    100,  2,  4,  "RTX 3090"}),
    makeAmpere   ({ 87,  48,   16,     0,    164,  2,  2,  "AGX Orin"}),
    makeAmpere   ({ 89,  48,   24,     0,    100,  2,  4,  "RTX 4090"}),
    kSm90,
    makeBlackwell({100,  64,   32,    64,    228, 64,  1,  "B200"}),
    makeBlackwell({103,  64,   32,    64,    228,  2,  1,  "B300"}),
    makeBlackwell({110,  48,   24,    24,    228,  2,  1,  "AGX Thor"}),
    makeBlackwell({120,  48,   24,    24,    100,  2,  4,  "RTX 5090"}),
    makeBlackwell({121,  48,   24,    24,    100,  2,  4,  "GB10"}),
};
// clang-format on

}  // namespace warplint::arch::tables
