// Resolves the abstract addresses of a memory access into address spaces and affine forms.
#pragma once

#include "passes/interpreter/events.h"

namespace warplint::interpreter {

/// The low and high address words of one access, and the lanes that execute it.
struct AccessOperands {
  const flow::Step& step;
  const Value& low;
  const Value& high;
  memory::LaneMask lanes;
};

/// Returns the lanes whose address is in `space`. For a generic access, the high word determines
/// the space.
memory::LaneMask getLanesInSpace(ir::MemorySpace space, const AccessOperands& operands);

/// Returns the lanes that address the shared memory of another thread block. The top byte of a
/// block's own shared addresses is `clusterRank`, its rank in the cluster.
memory::LaneMask getRemoteSharedLanes(const AccessOperands& operands, uint32_t clusterRank);

/// Sets `request.coefficients`. `domain` is split where the offsets between the lanes would vary
/// over it and, with `requireAlignedCoefficients`, where a coefficient is not a multiple of
/// `memory::kCostPeriod`.
void computeAffineAddress(const AccessOperands& operands, bool requireAlignedCoefficients,
                          IterationDomain& domain, MemoryRequest& request);

}  // namespace warplint::interpreter
