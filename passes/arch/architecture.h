// Properties of a GPU architecture (sm_75, sm_90, ...): driver constant layout, resource limits and
// instruction throughput of a streaming multiprocessor (SM).
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "passes/ir/instruction.h"

namespace warplint::arch {

/// Byte offsets in constant bank 0 at which the driver stores the launch dimensions and the memory
/// layout. Machine code reads `blockDim`, `gridDim` and similar values from there.
struct DriverConstants {
  uint32_t blockSize;
  uint32_t gridSize;
  uint32_t sharedWindow;
  uint32_t localWindow;
  uint32_t stackPointer;
  uint32_t dynamicShared;
  uint32_t clusterSize;
  /// The reciprocal of each cluster dimension, stored as floats.
  uint32_t clusterReciprocal;
  uint32_t clustersInGrid;
  uint32_t blocksInCluster;
};

/// Resource limits of one SM, and the granularity in which resources are allocated.
struct SmLimits {
  uint32_t maxWarps;
  uint32_t maxBlocks;
  uint32_t registerCount;
  /// The register file is divided evenly among the warp schedulers.
  uint32_t schedulerCount;
  /// The registers of a warp are allocated in multiples of this count.
  uint32_t registerAllocationUnit;
  /// The minimum number of registers per thread that any kernel is allocated.
  uint32_t minRegisters;
  /// The minimum for kernels that call printf, assert or malloc, which the driver links in.
  uint32_t minRegistersWithRuntime;
  uint32_t barrierCount;
  uint32_t sharedBytes;
  uint32_t sharedAllocationUnit;
  /// Bytes of shared memory that the system reserves in each block. `sectionIncludesReserved` is
  /// true if the size of a cubin's shared memory section includes them.
  uint32_t reservedSharedBytes;
  bool sectionIncludesReserved;
  uint32_t maxThreadsPerBlock;
  uint32_t maxBlocksPerCluster;
};

/// Reciprocal throughputs of the pipes of one SM, in cycles per warp instruction.
struct Rates {
  double alu;
  double fp64;
  /// The special function unit.
  double xu;
  /// A 16 x 8 x 16 half-precision matrix multiply-accumulate (MMA) on the tensor cores.
  double warpMma;
};

struct Architecture {
  /// The compute capability as an integer: 90 for sm_90.
  unsigned smVersion;
  /// True if the rules for this architecture were checked against measurements.
  bool verifiedOnHardware;
  DriverConstants constants;
  SmLimits limits;
  Rates rates;
  std::string_view defaultGpu;

  [[nodiscard]] std::string getName() const { return "sm_" + std::to_string(smVersion); }
  /// Returns the shared memory address at which the block's user data starts.
  [[nodiscard]] uint32_t getSharedBase() const {
    return limits.sectionIncludesReserved ? limits.reservedSharedBytes : 0;
  }
};

/// Returns the execution pipe of `opcode`. `firstModifier` is the first dot-separated suffix of the
/// instruction, such as "MMA" in "HFMA2.MMA".
ir::Pipe getPipe(std::string_view opcode, std::string_view firstModifier);

/// Returns true if the calling convention lets a call overwrite `reg`. The register sets were
/// derived from the output of `nvdisasm -lrm wide`.
constexpr bool isCallerSaved(ir::Operand reg) {
  if (reg.file == ir::RegisterFile::Uniform) return reg.index >= 4 && reg.index < 36;
  if (reg.file != ir::RegisterFile::General) return true;
  return reg.index < 32 ? reg.index == 0 || (reg.index >= 3 && reg.index < 16) : reg.index % 8 < 4;
}

constexpr std::string_view kDefaultTarget = "sm_90";

/// Returns 90 for "sm_90" and "sm_90a", or 0 if `target` is not a valid target name.
unsigned parseSmVersion(std::string_view target);
/// Returns true if machine code compiled for `target` runs on a GPU whose SM version is
/// `architecture`.
bool canRunOn(std::string_view target, unsigned architecture);

std::span<const Architecture> getArchitectures();
bool isKnownTarget(std::string_view target);
/// Throws an `Error` that lists the supported architectures if `target` is not one of them.
const Architecture& findArchitecture(std::string_view target);

}  // namespace warplint::arch
