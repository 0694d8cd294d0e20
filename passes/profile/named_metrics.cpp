#include "passes/profile/named_metrics.h"

namespace warplint::profile {

using memory::MemoryCounter;

std::vector<NamedMetric> getNamedMetrics(const Counts& counts) {
  const memory::PerMemoryCounter<ir::Count>& memory = counts.memory;
  return {
      {"executed", counts.executed},
      {"threads", counts.threads},
      {"threads_on", counts.threadsPredicatedOn},
      {"avg_threads", counts.threads / counts.executed},
      {"avg_threads_on", counts.threadsPredicatedOn / counts.executed},
      {"branches", counts.branches},
      {"divergent_branches", counts.divergentBranches},
      {"global_requests", memory[MemoryCounter::GlobalRequests]},
      {"sectors", memory[MemoryCounter::Sectors]},
      {"sectors_ideal", memory[MemoryCounter::SectorsIdeal]},
      {"sectors_excessive", memory[MemoryCounter::Sectors] - memory[MemoryCounter::SectorsIdeal]},
      {"tag_requests", memory[MemoryCounter::TagRequests]},
      {"bytes_per_sector", memory[MemoryCounter::Bytes] / memory[MemoryCounter::Sectors]},
      {"shared_requests", memory[MemoryCounter::SharedRequests]},
      {"wavefronts", memory[MemoryCounter::Wavefronts]},
      {"wavefronts_ideal", memory[MemoryCounter::WavefrontsIdeal]},
      {"wavefronts_excessive",
       memory[MemoryCounter::Wavefronts] - memory[MemoryCounter::WavefrontsIdeal]},
      {"bank_conflicts", memory[MemoryCounter::BankConflicts]},
      {"local_requests", memory[MemoryCounter::LocalRequests]},
      {"local_sectors", memory[MemoryCounter::LocalSectors]},
  };
}

std::vector<NamedMetric> getCostsPerRequest(const InstructionCounts& counts) {
  constexpr std::array<std::pair<const char*, MemoryCounter>, 3> kCostMetrics{{
      {"sectors_per_request", MemoryCounter::Sectors},
      {"wavefronts_per_request", MemoryCounter::Wavefronts},
      {"local_sectors_per_request", MemoryCounter::LocalSectors},
  }};
  std::vector<NamedMetric> metrics;
  metrics.reserve(kCostMetrics.size());
  for (const auto& [name, counter] : kCostMetrics)
    metrics.emplace_back(name, computeCostPerRequest(counts, counter));
  return metrics;
}

ir::Ratio computeCostPerRequest(const InstructionCounts& counts, MemoryCounter counter) {
  const ir::Count requests =
      counts.memory[memory::getRequestCounter(memory::getAddressSpace(counter))];
  ir::Ratio cost = counts.memory[counter] / requests;
  // If the active lanes depend on data, the cost is an estimate from synthetic input.
  if (!requests.isKnown() && requests.value != 0)
    cost.uncertainty =
        counts.costUncertainties[counter] | ir::Uncertainty{ir::Reason::SyntheticInput};
  return cost;
}

}  // namespace warplint::profile
