// The control-flow graph (CFG) of a kernel. Every instruction that can change the set of active
// lanes ends a basic block, and an instruction that waits for other lanes is a basic block of its
// own.
#pragma once

#include "passes/ir/graph.h"
#include "passes/ir/kernel.h"

namespace warplint::flow {

struct Cfg {
  /// A basic block: the instructions with indices in [`first`, `end`).
  struct Block {
    uint32_t first = 0;
    uint32_t end = 0;
  };

  std::vector<Block> blocks;
  /// The index of the basic block that contains each instruction.
  std::vector<uint32_t> instructionToBlock;
  /// The intraprocedural edges between blocks: the successor of a call is the next instruction, and
  /// a return has no edge to its callers.
  ir::Graph graph;
};

Cfg buildCfg(const ir::Kernel& kernel);

/// Returns whether some lanes may continue at the instruction after `instruction`.
bool canFallThrough(const ir::Instruction& instruction);

/// Returns a graph over the blocks of `cfg` in which a call has an edge to its callee, and a return
/// has an edge to the return site of every call of its function.
ir::Graph buildInterproceduralGraph(const ir::Kernel& kernel, const Cfg& cfg);

}  // namespace warplint::flow
