// Prints the CFG and the sliced program as text, for `warplint dump`. docs/debugging.md describes
// the format.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include "passes/flow/program.h"

namespace warplint::flow {

/// Prints the basic blocks of `cfg` with their edges and instructions, then the natural loops of
/// the kernel's own body. The loops of its callees appear in `printProgram`.
void printCfg(const ir::Kernel& kernel, const Cfg& cfg, llvm::raw_ostream& out);

/// Prints the basic blocks of `program` with their steps and terminators, then its natural loops.
void printProgram(const Program& program, llvm::raw_ostream& out);

}  // namespace warplint::flow
