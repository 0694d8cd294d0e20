#include "passes/timing/cost_change.h"

#include <algorithm>

namespace warplint::timing {

CostScale& CostScale::operator*=(const CostScale& other) {
  issue *= other.issue;
  pipe *= other.pipe;
  l1 *= other.l1;
  sectors *= other.sectors;
  l2 *= other.l2;
  dram *= other.dram;
  atomic *= other.atomic;
  return *this;
}

void CostChange::scaleCosts(std::span<const uint32_t> instructions, const CostScale& scale) {
  for (const uint32_t index : instructions) costScales[index] *= scale;
}

CostScale CostChange::getCostScale(uint32_t instructionIndex) const {
  const auto entry = costScales.find(instructionIndex);
  return entry == costScales.end() ? CostScale{} : entry->second;
}

void CostChange::mergeChange(const CostChange& other) {
  for (const auto& [index, scale] : other.costScales) costScales[index] *= scale;
  coarseningFactor = std::max(coarseningFactor, other.coarseningFactor);
  residentWarpFactor = std::max(residentWarpFactor, other.residentWarpFactor);
  uncountedInstructions += other.uncountedInstructions;
  uncountedWavefronts += other.uncountedWavefronts;
}

}  // namespace warplint::timing
