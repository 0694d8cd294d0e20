// Inlines every call in a kernel's control-flow graph, so that all later analyses see one graph
// without calls.
#pragma once

#include "passes/flow/program.h"

namespace warplint::flow {

/// Sets `program.graph`, and the instruction range and the terminator of each block, except for
/// their slots. Returns, for each block, whether it belongs to the kernel's own body and not to an
/// inlined callee.
std::vector<bool> inlineCalls(const Cfg& cfg, Program& program);

}  // namespace warplint::flow
