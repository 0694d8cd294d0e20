#include "passes/timing/resource_usage.h"

namespace warplint::timing {
namespace {

constexpr std::array<const char*, kExecutionUnitCount> kUnitNames{
    "", "fma", "fma", "alu", "uniform", "fp64", "tensor", "xu", "constant", "lsu", "lsu"};

}  // namespace

void ResourceUsage::addTraffic(const TrafficCounters& counters, double factor) {
  for (size_t i = 0; i < counters.size(); ++i) traffic[i] += factor * counters[i];
}

std::map<std::string, double> ResourceUsage::computeBusyCycles(const MachineModel& machine) const {
  const double schedulerCount = machine.architecture.limits.schedulerCount;
  const double smCount = machine.gpu.smCount;
  std::map<std::string, double> cycles;
  cycles["issue"] = issuedCount / schedulerCount / smCount;
  for (size_t unit = 1; unit < kExecutionUnitCount; ++unit) {
    const double busyCycles =
        unitCycles[unit] / smCount /
        (unit < static_cast<size_t>(ExecutionUnit::Constant) ? schedulerCount : 1);
    double& entry = cycles[kUnitNames[unit]];
    entry = unit == static_cast<size_t>(ExecutionUnit::Global) ? entry + busyCycles
                                                               : std::max(entry, busyCycles);
  }
  cycles["l1"] =
      std::max(traffic[TrafficKind::Wavefronts], traffic[TrafficKind::PortCycles]) / smCount;
  cycles["l2"] = std::max(traffic[TrafficKind::L2Requests] / machine.l2RequestsPerCycle,
                          traffic[TrafficKind::L2Transfers] / machine.l2SectorsPerCycle);
  cycles["dram"] = (traffic[TrafficKind::DramRead] + traffic[TrafficKind::DramWritten]) /
                   machine.dramSectorsPerCycle;
  return cycles;
}

}  // namespace warplint::timing
