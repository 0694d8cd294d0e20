#include "passes/profile/metrics.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::profile {

using ir::Count;
using ir::Pipe;
using ir::Reason;
using ir::Uncertainty;
using memory::MemoryCounter;

namespace {

using MetricList = std::vector<NamedMetric>;

template <class T>
ir::Metric<T> addUncertainty(ir::Metric<T> metric, Uncertainty uncertainty) {
  metric.uncertainty |= uncertainty;
  return metric;
}

void addInstructionMetrics(const Profile& profile, MetricList& metrics) {
  const Counts& total = profile.total.counts;
  const Count executed = profile.executed;
  const Count threads = addUncertainty(total.threads, executed.uncertainty);
  const Count threadsOn = addUncertainty(total.threadsPredicatedOn, executed.uncertainty);
  metrics.emplace_back("smsp__inst_executed.sum", executed);
  metrics.emplace_back("inst_executed",
                       addUncertainty(total.executed, profile.externalUncertainty));
  metrics.emplace_back("thread_inst_executed",
                       addUncertainty(total.threads, profile.externalUncertainty));
  metrics.emplace_back("thread_inst_executed_true",
                       addUncertainty(total.threadsPredicatedOn, profile.externalUncertainty));
  metrics.emplace_back("smsp__thread_inst_executed_per_inst_executed.ratio",
                       addUncertainty(threads / executed, {Reason::HardwareCounter}));
  metrics.emplace_back("smsp__thread_inst_executed_pred_on_per_inst_executed.ratio",
                       addUncertainty(threadsOn / executed, {Reason::HardwareCounter}));
  metrics.emplace_back("smsp__sass_branch_targets_threads_divergent.sum",
                       addUncertainty(total.divergentBranches, profile.externalUncertainty));
  for (const Pipe pipe : {Pipe::Adu, Pipe::Alu, Pipe::Cbu, Pipe::Fma, Pipe::Fp64, Pipe::Lsu,
                          Pipe::Tensor, Pipe::Tex, Pipe::Tma, Pipe::Uniform, Pipe::Xu}) {
    const auto pipeUsage = profile.total.pipes.find(pipe);
    metrics.emplace_back(
        "sm__inst_executed_pipe_" + std::string(ir::getName(pipe)) + ".sum",
        addUncertainty(
            pipeUsage == profile.total.pipes.end() ? Count{} : pipeUsage->second.executed,
            profile.externalUncertainty | Uncertainty{Reason::PipeTable}));
  }
}

/// Adds the L1 hardware counters, which count loads, stores and atomics separately.
void addCounterMetrics(const ir::Kernel& kernel, const Profile& profile, MetricList& metrics) {
  const auto sumCounter = [&](MemoryCounter counter, std::initializer_list<ir::AccessKind> kinds) {
    Count result{0, profile.externalUncertainty | Uncertainty{Reason::HardwareCounter}};
    for (const auto [instruction, counts] : llvm::zip(kernel.instructions, profile.instructions))
      if (instruction.access && llvm::is_contained(kinds, instruction.access->kind))
        result += counts.memory[counter];
    return result;
  };
  const auto addOperationMetrics = [&](const std::string& operation,
                                       std::initializer_list<ir::AccessKind> globalKinds,
                                       std::initializer_list<ir::AccessKind> sharedKinds) {
    const std::string suffix = "_op_" + operation + ".sum";
    metrics.emplace_back("l1tex__t_requests_pipe_lsu_mem_global" + suffix,
                         sumCounter(MemoryCounter::GlobalRequests, globalKinds));
    metrics.emplace_back("l1tex__t_sectors_pipe_lsu_mem_global" + suffix,
                         sumCounter(MemoryCounter::Sectors, globalKinds));
    if (sharedKinds.size() == 0) return;
    metrics.emplace_back("l1tex__data_pipe_lsu_wavefronts_mem_shared" + suffix,
                         sumCounter(MemoryCounter::HardwareWavefronts, sharedKinds));
    metrics.emplace_back("l1tex__data_bank_conflicts_pipe_lsu_mem_shared" + suffix,
                         sumCounter(MemoryCounter::BankConflicts, sharedKinds));
  };
  using enum ir::AccessKind;
  addOperationMetrics("ld", {Load, Copy, CopyBypassL1}, {Load, MatrixLoad});
  addOperationMetrics("st", {Store}, {Store, MatrixStore});
  addOperationMetrics("atom", {Atomic, CompareAndSwap},
                      {Atomic, CompareAndSwap, CompareAndStore, Increment});
  addOperationMetrics("red", {Reduction}, {});
  metrics.emplace_back("l1tex__t_sectors_pipe_lsu_mem_local_op_ld.sum",
                       sumCounter(MemoryCounter::LocalSectors, {Load}));
  metrics.emplace_back("l1tex__t_sectors_pipe_lsu_mem_local_op_st.sum",
                       sumCounter(MemoryCounter::LocalSectors, {Store}));
}

/// Adds the column totals of the Source page of Nsight Compute.
void addSourceMetrics(const Profile& profile, MetricList& metrics) {
  const auto getTotal = [&](MemoryCounter counter) {
    return addUncertainty(profile.total.counts.memory[counter], profile.externalUncertainty);
  };
  metrics.emplace_back("memory_l1_tag_requests_global", getTotal(MemoryCounter::TagRequests));
  metrics.emplace_back("memory_l2_theoretical_sectors_global", getTotal(MemoryCounter::Sectors));
  metrics.emplace_back("memory_l2_theoretical_sectors_global_ideal",
                       getTotal(MemoryCounter::SectorsIdeal));
  metrics.emplace_back("derived__memory_l2_theoretical_sectors_global_excessive",
                       getTotal(MemoryCounter::Sectors) - getTotal(MemoryCounter::SectorsIdeal));
  metrics.emplace_back("memory_l1_wavefronts_shared", getTotal(MemoryCounter::Wavefronts));
  metrics.emplace_back("memory_l1_wavefronts_shared_ideal",
                       getTotal(MemoryCounter::WavefrontsIdeal));
  metrics.emplace_back(
      "derived__memory_l1_wavefronts_shared_excessive",
      getTotal(MemoryCounter::Wavefronts) - getTotal(MemoryCounter::WavefrontsIdeal));
  metrics.emplace_back("memory_l2_theoretical_sectors_local",
                       getTotal(MemoryCounter::LocalSectors));
}

void addLaunchMetrics(const ir::Kernel& kernel, const Profile& profile, MetricList& metrics) {
  const Uncertainty registerUncertainty = kernel.level == ir::CodeLevel::Ptx
                                              ? Uncertainty{Reason::VirtualRegisters}
                                              : profile.occupancy.uncertainty;
  const ir::Launch& launch = profile.launch;
  const arch::Occupancy& occupancy = profile.occupancy;
  const auto getShapeUncertainty = [](bool inferred) {
    return inferred ? Uncertainty{Reason::InferredShape} : Uncertainty{};
  };
  const Uncertainty gridUncertainty = getShapeUncertainty(launch.gridInferred);
  const Uncertainty blockUncertainty = getShapeUncertainty(launch.blockInferred);
  const Uncertainty sharedUncertainty =
      getShapeUncertainty(launch.sharedInferred) | occupancy.uncertainty;
  const Uncertainty occupancyUncertainty = profile.getOccupancyUncertainty();
  const auto addLaunchMetric = [&](const std::string& name, uint64_t value,
                                   Uncertainty uncertainty = {}) {
    metrics.emplace_back("launch__" + name, Count{value, uncertainty});
  };
  addLaunchMetric("grid_size", ir::getVolume(launch.grid), gridUncertainty);
  addLaunchMetric("block_size", ir::getVolume(launch.block), blockUncertainty);
  addLaunchMetric("registers_per_thread", occupancy.registersPerThread, registerUncertainty);
  addLaunchMetric("shared_mem_per_block_static", occupancy.sharedStatic, occupancy.uncertainty);
  addLaunchMetric("shared_mem_per_block_dynamic", occupancy.sharedDynamic, sharedUncertainty);
  addLaunchMetric("shared_mem_per_block_driver", occupancy.sharedReserved);
  addLaunchMetric("shared_mem_per_block",
                  occupancy.sharedStatic + occupancy.sharedDynamic + occupancy.sharedReserved,
                  sharedUncertainty);
  addLaunchMetric("shared_mem_per_block_allocated", occupancy.sharedAllocated, sharedUncertainty);
  addLaunchMetric("occupancy_limit_blocks", occupancy.limitBlocks);
  addLaunchMetric("occupancy_limit_registers", occupancy.limitRegisters,
                  blockUncertainty | registerUncertainty);
  addLaunchMetric("occupancy_limit_shared_mem", occupancy.limitShared,
                  sharedUncertainty | Uncertainty{Reason::LargestCarveOut});
  addLaunchMetric("occupancy_limit_warps", occupancy.limitWarps, blockUncertainty);
  addLaunchMetric("occupancy_limit_barriers", occupancy.limitBarriers, occupancy.uncertainty);
  metrics.emplace_back(
      "launch__waves_per_multiprocessor",
      Count{ir::getVolume(launch.grid), gridUncertainty} /
          Count{uint64_t{occupancy.blocksPerSm} * profile.gpu.smCount, occupancyUncertainty});
  metrics.emplace_back("sm__maximum_warps_avg_per_active_cycle",
                       Count{occupancy.warpsPerSm, occupancyUncertainty});
  metrics.emplace_back("sm__maximum_warps_per_active_cycle_pct",
                       ir::Ratio{occupancy.percent, occupancyUncertainty});
}

}  // namespace

std::vector<NamedMetric> computeMetrics(const ir::Kernel& kernel, const Profile& profile) {
  MetricList metrics;
  addInstructionMetrics(profile, metrics);
  addSourceMetrics(profile, metrics);
  addCounterMetrics(kernel, profile, metrics);
  addLaunchMetrics(kernel, profile, metrics);
  return metrics;
}

}  // namespace warplint::profile
