// The hardware parameters of the timing model. docs/time.md gives the source of each value.
#pragma once

#include "passes/arch/architecture.h"
#include "passes/arch/gpu.h"
#include "passes/ir/kernel.h"

namespace warplint::timing {

/// Times are in SM cycles unless the name gives another unit.
struct MachineModel {
  MachineModel(const ir::Kernel& kernel, const arch::Gpu& gpu);

  const arch::Architecture& architecture;
  const arch::Rates& rates;
  const arch::Gpu& gpu;
  const arch::GpuConstants& constants;
  double gigahertz;

  /// The launch overhead: the time before the first instruction plus the time after the last one.
  double launchNanoseconds = 1450;
  /// The time to fetch the first instructions and constants from DRAM.
  double coldStartCycles;

  /// The result latency of a scoreboarded instruction that has no more specific latency.
  double defaultScoreboardLatency = 25;
  double indirectBranchLatency = 120;
  /// The time from when a unit accepts an instruction until its source registers may be
  /// overwritten.
  double operandReadLatency = 8;
  /// Operands must be read within this many cycles of issue. Each register bank delivers one
  /// operand per cycle.
  double operandReadCycles = 3;

  /// The number of instructions that each scheduler can queue for L1 and for the special function
  /// unit (XU).
  unsigned queueDepth = 16;
  unsigned xuQueueDepth = 4;
  /// L1 stalls when its requests would wait longer than this for L2.
  double missQueueCycles = 200;
  /// A warp can exit while its atomics still have at most this long to wait.
  double atomicQueueCycles = 1000;
  /// Stores to the same sector within this interval are merged into one L2 write.
  double storeMergeCycles = 100;
  /// The extra L1 cycles for each cache line of a store that writes partial sectors.
  double partialStoreCycles = 2;
  /// The DRAM cost of writing a sector, relative to reading one.
  double dramWriteCostFactor = 1.15;
  /// The L2 cost of an integer atomic, relative to a floating-point atomic.
  double integerAtomicCostFactor = 0.43;
  /// The number of instructions that a warp executes for one printf call, from measured launches.
  double printfInstructionCount = 6900;

  /// Peak rates of the whole GPU, which the profiler reports as 100%.
  double l2RequestsPerCycle;
  double l2SectorsPerCycle;
  double dramSectorsPerCycle;
  /// The fraction of sectors in the far L2 partition: 0.5 if L2 has two partitions, otherwise 0.
  /// Such a sector also passes through the near partition.
  double farPartitionFraction;

  /// These return the latency of one cache line. `lineHash` is a pseudorandom value that selects a
  /// sample of the latency distribution, whose mean is given by `constants`.
  [[nodiscard]] double getL2Latency(uint32_t lineHash) const;
  /// `writeFraction` is the fraction of the time that DRAM spends writing.
  [[nodiscard]] double getDramLatency(uint32_t lineHash, double writeFraction) const;

  /// Returns the capacity for distinct data, which excludes copies in the other partition.
  [[nodiscard]] double getL2SectorCapacity() const;
  /// Returns the L1 capacity that remains after a shared-memory carveout of at least `sharedBytes`.
  [[nodiscard]] double getL1Bytes(uint32_t sharedBytes) const;
  /// Returns the cycles for which an MMA instruction occupies the tensor core of a scheduler.
  [[nodiscard]] double getMmaCycles(const ir::Instruction& instruction) const;
};

}  // namespace warplint::timing
