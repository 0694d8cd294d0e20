// Theoretical occupancy: how many blocks of a launch can be resident on one SM, and how much
// resource usage would have to change to gain or lose a block.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "passes/ir/launch.h"
#include "passes/ir/uncertainty.h"

namespace warplint::arch {

/// Shared memory sizes are in bytes per block.
struct Occupancy {
  /// Uncertainty of the kernel's register and shared memory usage.
  ir::Uncertainty uncertainty;
  /// The register count as the profiler reports it, which includes the architecture's minimum.
  uint32_t registersPerThread = 0;
  uint32_t sharedStatic = 0;
  uint32_t sharedDynamic = 0;
  uint32_t sharedReserved = 0;
  uint32_t sharedAllocated = 0;

  /// The maximum number of blocks per SM that each resource allows.
  uint32_t limitBlocks = 0;
  uint32_t limitRegisters = 0;
  uint32_t limitShared = 0;
  uint32_t limitWarps = 0;
  uint32_t limitBarriers = 0;

  uint32_t blocksPerSm = 0;
  uint32_t warpsPerSm = 0;
  double percent = 0;

  /// The reduction in registers per thread and in shared bytes that lets one more block fit. Both
  /// are 0 if no reduction is sufficient.
  uint32_t registersToSave = 0;
  uint32_t sharedToSave = 0;
  /// How much the usage can grow before one block fewer fits.
  uint32_t registerHeadroom = 0;
  uint32_t sharedHeadroom = 0;

  /// Returns the names of the resources that limit `blocksPerSm`.
  [[nodiscard]] std::vector<std::string> getLimitingResources() const;
  /// Describes the nearest change of `blocksPerSm`, such as "4 fewer registers fit another block".
  [[nodiscard]] std::string formatThreshold() const;
};

/// Returns the bytes of shared memory that `kernel` declares, excluding the reserved bytes.
uint32_t getStaticSharedBytes(const ir::Kernel& kernel);

Occupancy computeOccupancy(const ir::Kernel& kernel, const ir::Launch& launch);

/// Returns the reason why the driver would reject `launch`, or nullopt if it is valid.
std::optional<std::string> validateLaunch(const ir::Kernel& kernel, const ir::Launch& launch);

}  // namespace warplint::arch
