#include "passes/flow/cfg.h"

#include <map>

namespace warplint::flow {

using ir::Flow;
using ir::Instruction;

bool canFallThrough(const Instruction& instruction) {
  switch (instruction.control.flow) {
    case Flow::Branch:
    case Flow::Switch:
    case Flow::Exit:
    case Flow::Trap:
    case Flow::Return: return instruction.isConditional();
    default: return true;
  }
}

Cfg buildCfg(const ir::Kernel& kernel) {
  const auto instructionCount = static_cast<uint32_t>(kernel.instructions.size());
  std::vector<bool> isLeader(instructionCount + 1);
  isLeader[0] = true;
  for (uint32_t i = 0; i < instructionCount; ++i) {
    const Instruction& instruction = kernel.instructions[i];
    const Flow flow = instruction.control.flow;
    if (flow != Flow::Next || !instruction.modeled) isLeader[i + 1] = true;
    if (flow == Flow::Reconverge || flow == Flow::WarpSync || flow == Flow::BlockSync)
      isLeader[i] = true;
    for (const uint32_t target : instruction.control.targets) isLeader[target] = true;
  }

  Cfg cfg;
  for (uint32_t i = 0; i < instructionCount; ++i) {
    if (isLeader[i]) cfg.blocks.push_back({i, i});
    cfg.blocks.back().end = i + 1;
    cfg.instructionToBlock.push_back(static_cast<uint32_t>(cfg.blocks.size() - 1));
  }
  cfg.graph = ir::Graph(cfg.blocks.size());
  for (uint32_t block = 0; block < cfg.graph.size(); ++block) {
    const Instruction& terminator = kernel.instructions[cfg.blocks[block].end - 1];
    if (canFallThrough(terminator) && block + 1 < cfg.graph.size())
      cfg.graph.addEdge(block, block + 1);
    if (terminator.control.flow == Flow::Call) continue;
    for (const uint32_t target : terminator.control.targets)
      cfg.graph.addEdge(block, cfg.instructionToBlock[target]);
  }
  return cfg;
}

ir::Graph buildInterproceduralGraph(const ir::Kernel& kernel, const Cfg& cfg) {
  const auto getTerminator = [&](uint32_t block) -> const Instruction& {
    return kernel.instructions[cfg.blocks[block].end - 1];
  };
  ir::Graph graph(cfg.blocks.size());
  std::map<uint32_t, std::vector<uint32_t>> returnSites;
  for (uint32_t block = 0; block < graph.size(); ++block) {
    const Instruction& terminator = getTerminator(block);
    const bool isCall = terminator.control.flow == Flow::Call;
    for (const uint32_t successor : cfg.graph.successors[block]) {
      if (!isCall || terminator.isConditional()) graph.addEdge(block, successor);
      if (isCall)
        returnSites[cfg.instructionToBlock[terminator.control.targets.front()]].push_back(
            successor);
    }
    if (isCall) graph.addEdge(block, cfg.instructionToBlock[terminator.control.targets.front()]);
  }
  for (const auto& calleeAndSites : returnSites) {
    std::vector<bool> visited(graph.size());
    ir::visitReachable(cfg.graph.successors, calleeAndSites.first, [&](uint32_t block) {
      if (visited[block]) return false;
      visited[block] = true;
      if (getTerminator(block).control.flow == Flow::Return)
        for (const uint32_t returnSite : calleeAndSites.second) graph.addEdge(block, returnSite);
      return true;
    });
  }
  return graph;
}

}  // namespace warplint::flow
