#include "analyzer/report/access_groups.h"

#include "analyzer/report/kernel_page.h"

namespace warplint::report {

using ir::Count;
using ir::MemorySpace;
using memory::MemoryCounter;

namespace {

/// An access group is highlighted if it costs at least `kMinCostlyRatio` times its ideal and its
/// excess is at least `kMinCostlyShare` of the kernel's total for the same memory counter.
constexpr double kMinCostlyRatio = 1.5;
constexpr double kMinCostlyShare = 0.05;

MemoryCounter getCostCounter(MemorySpace space) {
  return space == MemorySpace::Global   ? MemoryCounter::Sectors
         : space == MemorySpace::Shared ? MemoryCounter::Wavefronts
                                        : MemoryCounter::LocalSectors;
}

std::string describeAccess(const ir::MemoryAccess& access, const profile::InstructionCounts& counts,
                           MemorySpace space) {
  std::string text = std::string(ir::getName(space)) + " " + std::string(ir::getName(access.kind));
  if (access.space == MemorySpace::Generic) text.insert(0, "generic ");
  if (access.spill) text = access.kind == ir::AccessKind::Store ? "spill" : "reload";
  if (access.bytes != 0) text += " of " + std::to_string(access.bytes) + " B";
  const auto shape = std::ranges::find(counts.shapes, space, &profile::AccessShape::space);
  if (shape == counts.shapes.end() || access.spill) return text;
  return text + ", " + formatAccessPattern(*shape, access).value_or("data-dependent addresses");
}

/// Fills in the cost fields of `group`. `total` holds the memory counters of the whole kernel.
void computeCost(AccessGroup& group, const memory::PerMemoryCounter<Count>& total) {
  const MemoryCounter counter = getCostCounter(group.space);
  const Count cost = group.counts.memory[counter];
  const Count ideal =
      group.counts.memory[group.space == MemorySpace::Global ? MemoryCounter::SectorsIdeal
                                                             : MemoryCounter::WavefrontsIdeal];
  const char* unit = group.space == MemorySpace::Shared ? "wavefront" : "sector";
  group.uncertainty = cost.uncertainty;
  if (const ir::Ratio perRequest = profile::computeCostPerRequest(group.counts, counter);
      !cost.isKnown() && perRequest.isKnown()) {
    group.cost = formatDecimal(perRequest.value) + " " + unit + "s per request";
    group.uncertainty = perRequest.uncertainty;
  } else if (group.space == MemorySpace::Local) {
    group.cost = KernelPage::formatCount(cost) + " sectors";
    // All local-memory (stack) traffic is overhead, and it competes with global-memory traffic.
    group.isCostly =
        cost.isKnown() &&
        (cost / Count{total[counter].value + total[MemoryCounter::Sectors].value}).value >=
            kMinCostlyShare;
  } else {
    group.cost = KernelPage::formatCostAndIdeal(cost, ideal, unit);
    if (cost.isKnown()) group.costRatio = (cost / ideal).value;
    group.isCostly = group.costRatio >= kMinCostlyRatio &&
                     ((cost - ideal) / total[counter]).value >= kMinCostlyShare;
  }
}

}  // namespace

std::vector<AccessGroup> groupAccesses(const driver::AnalyzedKernel& kernel,
                                       const std::vector<uint32_t>& instructions) {
  std::vector<AccessGroup> groups;
  for (const uint32_t index : instructions) {
    const std::optional<ir::MemoryAccess>& access = kernel.getKernel().instructions[index].access;
    const profile::InstructionCounts& counts = kernel.profile.instructions[index];
    for (const MemorySpace space : {MemorySpace::Global, MemorySpace::Shared, MemorySpace::Local}) {
      const Count cost = counts.memory[getCostCounter(space)];
      if (!access || (cost.value == 0 && cost.isKnown())) continue;
      const std::string description = describeAccess(*access, counts, space);
      auto group = std::ranges::find(groups, description, &AccessGroup::description);
      if (group == groups.end()) group = groups.insert(group, {description, space, index});
      group->counts += counts;
      group->counts.costUncertainties[getCostCounter(space)] |=
          counts.costUncertainties[getCostCounter(space)];
    }
  }
  for (AccessGroup& group : groups) computeCost(group, kernel.profile.total.counts.memory);
  return groups;
}

}  // namespace warplint::report
