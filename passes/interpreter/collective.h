// The transfer functions for warp-level collective operations: shuffles, votes and reductions.
#pragma once

#include "passes/interpreter/computation.h"
#include "passes/interpreter/iteration_domain.h"

namespace warplint::interpreter {

void evaluateCollective(const Computation& computation, IterationDomain& domain, Value& result);

}  // namespace warplint::interpreter
