// A listener that prints what the interpreter does for one warp, for `warplint dump`.
// docs/debugging.md describes the format.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include "passes/interpreter/tracer.h"
#include "passes/profile/profile.h"

namespace warplint::profile {

/// Runs every loop iteration of the warp `warpId` in the launch of `profile`, and prints each
/// instruction with its active lanes and its addresses. Stops after `maxInstructionCount`
/// instructions. Throws an `Error` if the launch has no such warp.
void printTrace(const Profile& profile, const interpreter::WarpId& warpId,
                uint64_t maxInstructionCount, llvm::raw_ostream& out);

}  // namespace warplint::profile
