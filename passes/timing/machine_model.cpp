#include "passes/timing/machine_model.h"

#include <algorithm>
#include <array>

#include "passes/memory/request.h"

namespace warplint::timing {
namespace {

/// Hopper is rated for a lower clock frequency while its tensor cores are active.
constexpr double kTensorGigahertz = 1.83;

/// On Hopper, only warpgroup MMA instructions reach the peak rate. Warp-level MMA instructions take
/// this many times as long.
constexpr double kWarpMmaSlowdown = 1.6;

bool usesTensorCores(const ir::Kernel& kernel) {
  return std::ranges::any_of(kernel.instructions, [](const ir::Instruction& instruction) {
    return instruction.multiplyAddCount != 0;
  });
}

/// The cold start grows with the code size up to `kMaxCycles`, after which instruction prefetch
/// stays ahead of the warps.
double estimateColdStartCycles(const ir::Kernel& kernel) {
  constexpr double kBaseCycles = 300;
  constexpr double kCyclesPerInstruction = 16;
  constexpr double kMaxCycles = 1100;
  return std::min(
      kBaseCycles + kCyclesPerInstruction * static_cast<double>(kernel.instructions.size()),
      kMaxCycles);
}

bool hasPartitionedL2(const arch::Architecture& architecture) {
  return architecture.smVersion == 80 || architecture.smVersion == 90 ||
         architecture.smVersion / 10 == 10;
}

}  // namespace

MachineModel::MachineModel(const ir::Kernel& kernel, const arch::Gpu& gpu)
    : architecture(*kernel.architecture),
      rates(architecture.rates),
      gpu(gpu),
      constants(gpu.constants),
      gigahertz(usesTensorCores(kernel) && architecture.smVersion == 90
                    ? std::min(gpu.clockGigahertz, kTensorGigahertz)
                    : gpu.clockGigahertz),
      coldStartCycles(estimateColdStartCycles(kernel)),
      l2RequestsPerCycle(constants.l2RequestsPerCycle * gpu.smCount * gpu.clockGigahertz /
                         gigahertz),
      l2SectorsPerCycle(2 * l2RequestsPerCycle),
      dramSectorsPerCycle(gpu.dramGigabytesPerSecond / gigahertz / memory::kSectorBytes),
      farPartitionFraction(hasPartitionedL2(architecture) ? 0.5 : 0) {}

double MachineModel::getL2Latency(uint32_t lineHash) const {
  constexpr double kRelativeSpread = 0.12;
  return constants.l2Latency * (1 + kRelativeSpread * (2.0 * lineHash / UINT32_MAX - 1));
}

/// The far partition has a higher latency, and some requests are delayed by a refresh or a batch of
/// writes.
double MachineModel::getDramLatency(uint32_t lineHash, double writeFraction) const {
  constexpr double kRefreshProbability = 0.03;
  constexpr double kMaxDelayFactor = 1.4;
  const double partitionOffset =
      (lineHash % 2 != 0 ? farPartitionFraction : -farPartitionFraction) / 2;
  const bool isDelayed = lineHash / 2 % 1024 < 1024 * (kRefreshProbability + writeFraction);
  return constants.dramLatency *
         (1 + partitionOffset + (isDelayed ? kMaxDelayFactor * lineHash / UINT32_MAX : 0) -
          kRefreshProbability * kMaxDelayFactor / 2);
}

double MachineModel::getL2SectorCapacity() const {
  return gpu.l2Mebibytes * (1 << 20) / memory::kSectorBytes / (1 + farPartitionFraction);
}

double MachineModel::getL1Bytes(uint32_t sharedBytes) const {
  constexpr std::array kCarveoutKibibytes{0U, 8U, 16U, 32U, 64U, 100U, 132U, 164U, 196U, 228U};
  // The L1 capacity at the largest carveout.
  constexpr uint32_t kMinL1Kibibytes = 28;
  const uint32_t maxSharedKibibytes = architecture.limits.sharedBytes / 1024;
  const auto* carveout = std::ranges::lower_bound(kCarveoutKibibytes, (sharedBytes + 1023) / 1024);
  return 1024.0 * (maxSharedKibibytes + kMinL1Kibibytes -
                   std::min(maxSharedKibibytes,
                            carveout == kCarveoutKibibytes.end() ? maxSharedKibibytes : *carveout));
}

double MachineModel::getMmaCycles(const ir::Instruction& instruction) const {
  constexpr double kReferenceMultiplyAdds = 16 * 8 * 16;
  const bool isFullRate = instruction.access.has_value() || architecture.smVersion != 90;
  const double cycles =
      architecture.limits.schedulerCount * rates.warpMma * (isFullRate ? 1 : kWarpMmaSlowdown);
  // Halving the operand width doubles the rate. FP64 is four times slower than this rule predicts.
  const double widthFactor =
      instruction.mmaInputBits / 16.0 * (instruction.mmaInputBits == 64 ? 4 : 1);
  return instruction.multiplyAddCount / kReferenceMultiplyAdds * widthFactor * cycles;
}

}  // namespace warplint::timing
