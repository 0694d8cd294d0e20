#include "passes/arch/occupancy.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

#include "passes/arch/architecture.h"

namespace warplint::arch {
namespace {

constexpr ir::Dim3 kMaxGridSize{0x7fffffff, 65535, 65535};
constexpr ir::Dim3 kMaxBlockSize{1024, 1024, 64};

uint32_t computeRegisterBlockLimit(const SmLimits& limits, uint32_t registerCount,
                                   uint32_t warpsPerBlock) {
  const uint64_t registersPerWarp = std::max<uint64_t>(
      llvm::alignTo(uint64_t{registerCount} * 32, limits.registerAllocationUnit), 1);
  return static_cast<uint32_t>(limits.registerCount / limits.schedulerCount / registersPerWarp) *
         limits.schedulerCount / warpsPerBlock;
}

/// Returns the maximum registers per thread with which `blockCount` blocks fit on an SM, or 0 if
/// they never fit.
uint32_t computeMaxRegisters(const SmLimits& limits, uint32_t blockCount, uint32_t warpsPerBlock) {
  for (uint32_t registerCount = ir::kMaxRegisters; registerCount >= limits.minRegisters;
       --registerCount)
    if (computeRegisterBlockLimit(limits, registerCount, warpsPerBlock) >= blockCount)
      return registerCount;
  return 0;
}

/// Returns the maximum shared bytes per block with which `blockCount` blocks fit on an SM.
uint32_t computeMaxSharedBytes(const SmLimits& limits, uint32_t blockCount) {
  return limits.sharedBytes / blockCount / limits.sharedAllocationUnit *
         limits.sharedAllocationUnit;
}

void computeThresholds(const SmLimits& limits, uint32_t warpsPerBlock, Occupancy& result) {
  const uint32_t sharedBytes = result.sharedStatic + result.sharedDynamic + result.sharedReserved;
  result.registerHeadroom =
      computeMaxRegisters(limits, result.blocksPerSm, warpsPerBlock) - result.registersPerThread;
  result.sharedHeadroom = computeMaxSharedBytes(limits, result.blocksPerSm) - sharedBytes;
  const uint32_t nextBlockCount = result.blocksPerSm + 1;
  const uint32_t maxRegisters = computeMaxRegisters(limits, nextBlockCount, warpsPerBlock);
  if (maxRegisters == 0 ||
      std::min({result.limitBlocks, result.limitWarps, result.limitBarriers}) < nextBlockCount)
    return;
  result.registersToSave =
      result.registersPerThread - std::min(result.registersPerThread, maxRegisters);
  result.sharedToSave =
      sharedBytes - std::min(sharedBytes, computeMaxSharedBytes(limits, nextBlockCount));
}

std::string formatShape(const ir::Dim3& size) {
  return llvm::formatv("{0},{1},{2}", size[0], size[1], size[2]);
}

std::optional<std::string> validateDimensions(const ir::Kernel& kernel, const ir::Launch& launch) {
  const SmLimits& limits = kernel.architecture->limits;
  for (size_t i = 0; i < 3; ++i) {
    const char axis = "xyz"[i];
    if (launch.grid[i] == 0 || launch.grid[i] > kMaxGridSize[i])
      return llvm::formatv("the grid's {0} must be 1 to {1}, not {2}", axis, kMaxGridSize[i],
                           launch.grid[i]);
    if (launch.block[i] == 0 || launch.block[i] > kMaxBlockSize[i])
      return llvm::formatv("the block's {0} must be 1 to {1} threads, not {2}", axis,
                           kMaxBlockSize[i], launch.block[i]);
    if (launch.cluster[i] == 0 || launch.grid[i] % launch.cluster[i] != 0)
      return llvm::formatv("the grid {0} is not a multiple of the cluster {1}",
                           formatShape(launch.grid), formatShape(launch.cluster));
  }
  if (ir::getVolume(launch.block) > limits.maxThreadsPerBlock)
    return llvm::formatv("a block has at most {0} threads, not {1}", limits.maxThreadsPerBlock,
                         ir::getVolume(launch.block));
  if (ir::getVolume(launch.cluster) > 1 && limits.maxBlocksPerCluster == 1)
    return kernel.architecture->getName() + " has no clusters";
  if (ir::getVolume(launch.cluster) > limits.maxBlocksPerCluster)
    return llvm::formatv("a cluster has at most {0} blocks, not {1}", limits.maxBlocksPerCluster,
                         ir::getVolume(launch.cluster));
  return std::nullopt;
}

}  // namespace

uint32_t getStaticSharedBytes(const ir::Kernel& kernel) {
  const SmLimits& limits = kernel.architecture->limits;
  const uint32_t sectionBytes = kernel.resources.sharedSectionBytes;
  // The linker adds the reserved bytes, so the section of unlinked code does not include them.
  return limits.sectionIncludesReserved && !kernel.resources.unlinked
             ? sectionBytes - std::min(sectionBytes, limits.reservedSharedBytes)
             : sectionBytes;
}

Occupancy computeOccupancy(const ir::Kernel& kernel, const ir::Launch& launch) {
  const SmLimits& limits = kernel.architecture->limits;
  const uint32_t warpsPerBlock = launch.getWarpsPerBlock();
  Occupancy result;
  if (kernel.resources.unlinked) result.uncertainty = {ir::Reason::Unlinked};
  if (kernel.level == ir::CodeLevel::Ptx) result.uncertainty = {ir::Reason::VirtualCode};
  const bool callsRuntime = std::ranges::any_of(
      kernel.instructions,
      [](const ir::Instruction& instruction) { return !instruction.control.callee.empty(); });
  result.registersPerThread =
      std::max(kernel.resources.registerCount,
               callsRuntime ? limits.minRegistersWithRuntime : limits.minRegisters);
  result.sharedStatic = getStaticSharedBytes(kernel);
  result.sharedDynamic = launch.dynamicSharedBytes;
  result.sharedReserved = limits.reservedSharedBytes;
  result.sharedAllocated = static_cast<uint32_t>(
      llvm::alignTo(result.sharedStatic + result.sharedDynamic + result.sharedReserved,
                    limits.sharedAllocationUnit));

  result.limitBlocks = limits.maxBlocks;
  result.limitRegisters =
      computeRegisterBlockLimit(limits, result.registersPerThread, warpsPerBlock);
  result.limitShared =
      limits.sharedBytes / std::max(result.sharedAllocated, limits.sharedAllocationUnit);
  result.limitWarps = limits.maxWarps / warpsPerBlock;
  result.limitBarriers =
      std::min(limits.maxBlocks, limits.barrierCount / std::max(kernel.resources.barrierCount, 1U));
  result.blocksPerSm = std::min({result.limitBlocks, result.limitRegisters, result.limitShared,
                                 result.limitWarps, result.limitBarriers});
  result.warpsPerSm = result.blocksPerSm * warpsPerBlock;
  result.percent = 100.0 * result.warpsPerSm / limits.maxWarps;
  if (result.blocksPerSm > 0) computeThresholds(limits, warpsPerBlock, result);
  return result;
}

std::vector<std::string> Occupancy::getLimitingResources() const {
  std::vector<std::string> result;
  if (limitWarps == blocksPerSm) result.emplace_back("warps");
  if (limitRegisters == blocksPerSm) result.emplace_back("registers");
  if (limitShared == blocksPerSm) result.emplace_back("shared memory");
  if (limitBlocks == blocksPerSm)
    result.emplace_back("blocks");
  else if (limitBarriers == blocksPerSm)
    result.emplace_back("barriers");
  return result;
}

std::string Occupancy::formatThreshold() const {
  const auto formatRegisters = [](uint32_t count, const char* direction) {
    return llvm::formatv("{0} {1} register{2}", count, direction, count == 1 ? "" : "s").str();
  };
  const auto formatSharedBytes = [](uint32_t bytes, const char* direction) {
    return llvm::formatv("{0:N} B {1} shared memory", bytes, direction).str();
  };
  if (registersToSave > 0 && sharedToSave > 0)
    return formatRegisters(registersToSave, "fewer") + " and " +
           formatSharedBytes(sharedToSave, "less") + " fit another block";
  if (registersToSave > 0)
    return formatRegisters(registersToSave, "fewer") + (registersToSave == 1 ? " fits" : " fit") +
           " another block";
  if (sharedToSave > 0) return formatSharedBytes(sharedToSave, "less") + " fits another block";
  const std::string registerClause = registersPerThread + registerHeadroom < ir::kMaxRegisters
                                         ? formatRegisters(registerHeadroom + 1, "more") + " or "
                                         : "";
  return registerClause + formatSharedBytes(sharedHeadroom + 1, "more") + " would cost a block";
}

std::optional<std::string> validateLaunch(const ir::Kernel& kernel, const ir::Launch& launch) {
  if (auto error = validateDimensions(kernel, launch)) return error;
  const SmLimits& limits = kernel.architecture->limits;
  const ir::Resources& resources = kernel.resources;
  const uint64_t threadCount = ir::getVolume(launch.block);
  if (resources.requiredBlock && *resources.requiredBlock != launch.block)
    return "it was compiled for the block " + formatShape(*resources.requiredBlock);
  if (resources.requiredCluster && *resources.requiredCluster != launch.cluster)
    return "it was compiled for the cluster " + formatShape(*resources.requiredCluster);
  if (resources.maxThreads && threadCount > *resources.maxThreads)
    return llvm::formatv("its __launch_bounds__ allow a block of {0} threads, not {1}",
                         *resources.maxThreads, threadCount);
  const uint64_t sharedBytes = uint64_t{getStaticSharedBytes(kernel)} + launch.dynamicSharedBytes;
  if (sharedBytes > limits.sharedBytes - limits.reservedSharedBytes)
    return llvm::formatv("a block has at most {0:N} bytes of shared memory, not {1:N}",
                         limits.sharedBytes - limits.reservedSharedBytes, sharedBytes);
  if (computeOccupancy(kernel, launch).blocksPerSm == 0)
    return llvm::formatv(
        "a block of {0} threads with {1} registers each does not fit in {2:N} registers",
        threadCount, resources.registerCount, limits.registerCount);
  return std::nullopt;
}

}  // namespace warplint::arch
