// Converts the abstract addresses of a memory access into requests for the accumulator, and
// determines how far an unknown term in them makes the cost uncertain.
#pragma once

#include "passes/interpreter/events.h"
#include "passes/profile/accumulator.h"

namespace warplint::profile {

/// Adds the requests of `event`, an execution of `access`, to `accumulator`.
void recordAccess(const interpreter::AccessEvent& event, const ir::MemoryAccess& access,
                  Accumulator& accumulator);

}  // namespace warplint::profile
