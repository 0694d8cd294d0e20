#include <gmock/gmock.h>

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#endif

#include "tests/support/assemble.h"
#include "tests/support/random.h"

namespace warplint::test {
namespace {

arch::Occupancy computeTestOccupancy(
    uint32_t threadCount, uint32_t registerCount, uint32_t sharedBytes, uint32_t barrierCount = 1,
    const arch::Architecture& architecture = arch::findArchitecture("sm_90")) {
  ir::Kernel kernel;
  kernel.architecture = &architecture;
  kernel.resources = {.registerCount = registerCount, .barrierCount = barrierCount};
  ir::Launch launch;
  launch.block = {threadCount, 1, 1};
  launch.dynamicSharedBytes = sharedBytes;
  return arch::computeOccupancy(kernel, launch);
}

#if __has_include(<cuda_occupancy.h>)
void expectOccupancyMatchesNvidia(const arch::Architecture& architecture) {
  const arch::SmLimits& limits = architecture.limits;
  const uint32_t maxSharedBytes = limits.sharedBytes - limits.reservedSharedBytes;
  cudaOccDeviceProp device;
  device.computeMajor = static_cast<int>(architecture.smVersion / 10);
  device.computeMinor = static_cast<int>(architecture.smVersion % 10);
  device.maxThreadsPerBlock = 1024;
  device.maxThreadsPerMultiprocessor = static_cast<int>(32 * limits.maxWarps);
  device.regsPerBlock = device.regsPerMultiprocessor = 65536;
  device.warpSize = 32;
  device.numSms = 132;
  device.sharedMemPerBlock = 49152;
  device.sharedMemPerMultiprocessor = limits.sharedBytes;
  device.sharedMemPerBlockOptin = maxSharedBytes;
  device.reservedSharedMemPerBlock = limits.reservedSharedBytes;
  const cudaOccDeviceState state;
  Random random(3);
  for (int trial = 0; trial < 5000; ++trial) {
    const uint32_t threadCount = 1 + random.nextBelow(1024);
    const uint32_t registerCount = 16 + random.nextBelow(240);
    const uint32_t sharedBytes = random.nextBelow(maxSharedBytes + 1) >> trial % 8;
    const uint32_t barrierCount = 1 + random.nextBelow(16);
    cudaOccFuncAttributes function;
    function.maxThreadsPerBlock = 1024;
    function.numRegs = static_cast<int>(registerCount);
    function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    function.maxDynamicSharedSizeBytes = maxSharedBytes;
    function.numBlockBarriers = static_cast<int>(barrierCount);
    cudaOccResult expected{};
    ASSERT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&expected, &device, &function, &state,
                                                      static_cast<int>(threadCount), sharedBytes),
              CUDA_OCC_SUCCESS);
    ASSERT_EQ(static_cast<int>(computeTestOccupancy(threadCount, registerCount, sharedBytes,
                                                    barrierCount, architecture)
                                   .blocksPerSm),
              expected.activeBlocksPerMultiprocessor)
        << threadCount << " threads, " << registerCount << " registers, " << sharedBytes << " B, "
        << barrierCount << " barriers on " << architecture.getName();
  }
}
#endif

TEST(Occupancy, MatchesNvidiaCalculator) {
#if __has_include(<cuda_occupancy.h>)
  llvm::for_each(arch::getArchitectures(), expectOccupancyMatchesNvidia);
#else
  GTEST_SKIP() << "cuda_occupancy.h was not found";
#endif
}

TEST(Occupancy, ReportedThresholdsChangeBlockCount) {
  Random random(4);
  for (int trial = 0; trial < 5000; ++trial) {
    const uint32_t threadCount = 32 * (1 + random.nextBelow(16));
    const uint32_t registerCount = 16 + random.nextBelow(112);
    const uint32_t sharedBytes = random.nextBelow(100'000) >> trial % 8;
    const arch::Occupancy baseline = computeTestOccupancy(threadCount, registerCount, sharedBytes);
    const auto getResidentBlockCount = [&](uint32_t extraRegisters, uint32_t extraSharedBytes) {
      return computeTestOccupancy(threadCount, registerCount + extraRegisters,
                                  sharedBytes + extraSharedBytes)
          .blocksPerSm;
    };
    ASSERT_EQ(getResidentBlockCount(baseline.registerHeadroom, baseline.sharedHeadroom),
              baseline.blocksPerSm);
    ASSERT_LT(getResidentBlockCount(0, baseline.sharedHeadroom + 1), baseline.blocksPerSm);
    if (baseline.registersToSave == 0) continue;
    ASSERT_GT(getResidentBlockCount(0 - baseline.registersToSave, 0 - baseline.sharedToSave),
              baseline.blocksPerSm);
    ASSERT_EQ(getResidentBlockCount(1 - baseline.registersToSave, 0 - baseline.sharedToSave),
              baseline.blocksPerSm);
  }
}

TEST(Occupancy, ReportsLimitingResource) {
  EXPECT_EQ(computeTestOccupancy(256, 36, 0).formatThreshold(),
            "4 fewer registers fit another block");
  EXPECT_THAT(computeTestOccupancy(256, 36, 0).getLimitingResources(),
              testing::ElementsAre("registers"));
  EXPECT_EQ(computeTestOccupancy(256, 32, 120'000).formatThreshold(),
            "4,288 B less shared memory fits another block");
  EXPECT_THAT(computeTestOccupancy(32, 16, 0).getLimitingResources(),
              testing::ElementsAre("blocks"));
}

}  // namespace
}  // namespace warplint::test
