// Computes the backward slice of the addresses, guard predicates and branches: finds how each value
// is used, and removes the steps whose results feed none of them. For example, this removes all the
// floating-point arithmetic of a GEMM.
#pragma once

#include "passes/flow/program.h"

namespace warplint::flow {

/// Removes the steps outside the slice. Also sets the usage of each step and input, and each
/// block's `liveIn` and `writtenSlots`.
void sliceProgram(Program& program);

}  // namespace warplint::flow
