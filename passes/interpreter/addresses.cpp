#include "passes/interpreter/addresses.h"

#include "passes/interpreter/affine.h"
#include "passes/interpreter/environment.h"

namespace warplint::interpreter {

using ir::MemorySpace;
using memory::LaneMask;

LaneMask getLanesInSpace(MemorySpace space, const AccessOperands& operands) {
  if (operands.step.getSpace() != MemorySpace::Generic)
    return operands.step.getSpace() == space ? operands.lanes : 0;
  const auto getLanesInWindow = [&](uint32_t high) {
    return operands.lanes & ~getDifferingLanes(operands.high.bits, splatWord(high));
  };
  const LaneMask sharedLanes = getLanesInWindow(layout::kSharedWindowHigh);
  const LaneMask localLanes = getLanesInWindow(layout::kLocalWindowHigh);
  if (space == MemorySpace::Global) return operands.lanes & ~sharedLanes & ~localLanes;
  return space == MemorySpace::Shared ? sharedLanes : localLanes;
}

LaneMask getRemoteSharedLanes(const AccessOperands& operands, uint32_t clusterRank) {
  return getLanesInSpace(MemorySpace::Shared, operands) & ~operands.low.unknownLanes &
         filterLanes([&](unsigned i) { return operands.low.bits[i] >> 24 != clusterRank; });
}

void computeAffineAddress(const AccessOperands& operands, bool requireAlignedCoefficients,
                          IterationDomain& domain, MemoryRequest& request) {
  const Value& low = operands.low;
  const Value& high = operands.high;
  const LaneMask lanes = request.lanes;
  for (const unsigned variable :
       SetBits((low.variables | high.variables) & domain.getLiveVariables())) {
    const Lanes& coefficients = low.getCoefficient(variable);
    const uint32_t coefficient = coefficients[getFirstLane(lanes)];
    if (!isUniform(coefficients, lanes) || !isUniform(high.getCoefficient(variable), lanes) ||
        (requireAlignedCoefficients && coefficient % memory::kCostPeriod != 0))
      domain.concretizeVariables(1U << variable);
    else
      request.coefficients[variable] = coefficient;
  }
  // If the low word wrapped around in some lanes before others, their addresses would be 4 GB
  // apart.
  if (request.space == MemorySpace::Global) preventWraparound(low, lanes, domain);
}

}  // namespace warplint::interpreter
