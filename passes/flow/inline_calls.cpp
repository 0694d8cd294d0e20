#include "passes/flow/inline_calls.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace warplint::flow {

using ir::Flow;
using ir::kNone;

namespace {

constexpr uint32_t kMaxInlineDepth = 16;
/// Calls are inlined, shallowest first, until the program has this many more instructions than the
/// kernel.
constexpr size_t kMaxInlinedInstructions = 100'000;
constexpr uint32_t kBarriersPerCall = 256;

bool callsSlowPath(const ir::Kernel& kernel, const ir::Instruction& call) {
  const uint32_t offset = kernel.instructions[call.control.targets.front()].offset;
  const auto callee = std::ranges::find(kernel.subroutines, offset, &ir::Subroutine::offset);
  if (callee == kernel.subroutines.end()) return false;
  const llvm::StringRef name = callee->name;
  return (name.contains("__cuda_sm") || name.contains("__internal_")) &&
         llvm::any_of(std::array{"slowpath", "mediumpath", "_div_", "_rem_"},
                      [&](const char* substring) { return name.contains(substring); });
}

bool isColdTerminator(const ir::Kernel& kernel, const ir::Instruction& last) {
  const ir::Control& control = last.control;
  return control.flow == Flow::Trap || control.callee == "vprintf" ||
         control.callee == "__assertfail" ||
         (control.flow == Flow::Call && callsSlowPath(kernel, last));
}

class Inliner {
 public:
  Inliner(const ir::Kernel& kernel, const Cfg& cfg) : kernel_(kernel), cfg_(cfg) {
    getBlockCopy(0, 0);
    for (size_t i = 0; i < blocks.size(); ++i) linkSuccessors(i);
  }

  std::vector<ProgramBlock> blocks;
  /// For each block, the index of its call context. Index zero is the kernel itself.
  std::vector<uint32_t> callIndexByBlock;

 private:
  struct CallContext {
    uint32_t caller = 0;
    uint32_t returnInstruction = kNone;
    uint32_t depth = 0;
  };

  uint32_t getBlockCopy(uint32_t callIndex, uint32_t instructionIndex) {
    if (instructionIndex >= cfg_.instructionToBlock.size()) return kNone;
    const auto [entry, inserted] =
        copies_.try_emplace({callIndex, instructionIndex}, blocks.size());
    if (inserted) {
      const Cfg::Block range = cfg_.blocks[cfg_.instructionToBlock[instructionIndex]];
      blocks.emplace_back().instructions = range;
      callIndexByBlock.push_back(callIndex);
      copiedInstructionCount_ += range.end - range.first;
    }
    return entry->second;
  }

  void linkSuccessors(size_t blockIndex) {
    ProgramBlock block = std::move(blocks[blockIndex]);
    const uint32_t callIndex = callIndexByBlock[blockIndex];
    const CallContext context = calls_[callIndex];
    const ir::Instruction& last = kernel_.instructions[block.getLastIndex()];
    const ir::Control& control = last.control;
    block.flow = control.callee == "__assertfail" ? Flow::Trap : control.flow;
    block.barrier = callIndex * kBarriersPerCall + control.barrier;
    block.unmodeled = !last.modeled;
    block.cold = isColdTerminator(kernel_, last) && !last.isConditional();
    bool hasFallthrough =
        canFallThrough(last) && (block.flow != Flow::Trap || last.isConditional());
    if (control.flow == Flow::Return) {
      const uint32_t returnBlock = getBlockCopy(context.caller, context.returnInstruction);
      block.flow = returnBlock == kNone ? Flow::Exit : Flow::Branch;
      if (returnBlock != kNone) block.targets = {returnBlock};
    } else if (control.flow != Flow::Call) {
      for (const uint32_t target : control.targets)
        block.targets.push_back(getBlockCopy(callIndex, target));
    } else if (context.depth < kMaxInlineDepth &&
               copiedInstructionCount_ < kernel_.instructions.size() + kMaxInlinedInstructions) {
      calls_.push_back({callIndex, block.instructions.end, context.depth + 1});
      block.flow = Flow::Branch;
      block.targets = {
          getBlockCopy(static_cast<uint32_t>(calls_.size() - 1), control.targets.front())};
      hasFallthrough = last.isConditional();
    } else {
      block.flow = Flow::ExternalCall;
      block.unmodeled = true;
    }
    if (hasFallthrough) block.next = getBlockCopy(callIndex, block.instructions.end);
    blocks[blockIndex] = std::move(block);
  }

  const ir::Kernel& kernel_;
  const Cfg& cfg_;
  std::vector<CallContext> calls_{1};
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, uint32_t> copies_;
  size_t copiedInstructionCount_ = 0;
};

ir::Graph buildGraph(const std::vector<ProgramBlock>& blocks) {
  ir::Graph graph(blocks.size());
  for (uint32_t i = 0; i < graph.size(); ++i) {
    for (const uint32_t target : blocks[i].targets) graph.addEdge(i, target);
    if (blocks[i].next != kNone) graph.addEdge(i, blocks[i].next);
  }
  return graph;
}

}  // namespace

std::vector<bool> inlineCalls(const Cfg& cfg, Program& program) {
  Inliner inliner(*program.kernel, cfg);
  const std::vector<uint32_t> order =
      ir::computeReversePostorder(buildGraph(inliner.blocks).successors, 0);
  std::vector<uint32_t> newIndices(order.size());
  for (uint32_t i = 0; i < order.size(); ++i) newIndices[order[i]] = i;
  std::vector<bool> inKernelBody;
  for (const uint32_t originalIndex : order) {
    ProgramBlock& block = program.blocks.emplace_back(std::move(inliner.blocks[originalIndex]));
    for (uint32_t& target : block.targets) target = newIndices[target];
    if (block.next != kNone) block.next = newIndices[block.next];
    inKernelBody.push_back(inliner.callIndexByBlock[originalIndex] == 0);
  }
  program.graph = buildGraph(program.blocks);
  for (ProgramBlock& block : llvm::reverse(program.blocks))
    if (block.flow == Flow::Next || block.flow == Flow::JoinBarrier)
      block.cold = block.next != kNone && program.blocks[block.next].cold;
  return inKernelBody;
}

}  // namespace warplint::flow
