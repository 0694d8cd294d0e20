#include "passes/flow/dependencies.h"

#include <algorithm>

#include "passes/flow/liveness.h"

namespace warplint::flow {

using ir::Kernel;
using ir::Operand;

namespace {

/// Finds the reads that a register write reaches, by searching the CFG forward while the register
/// is live.
class ReachedUseFinder {
 public:
  ReachedUseFinder(const Kernel& kernel, const Cfg& cfg)
      : kernel_(kernel),
        cfg_(cfg),
        graph_(buildInterproceduralGraph(kernel, cfg)),
        numbering_(kernel),
        liveIn_(computeLiveIn(kernel, cfg, graph_, numbering_)),
        accessedRegisters_(liveIn_),
        visitedEpoch_(graph_.size()) {
    for (llvm::BitVector& registers : accessedRegisters_) registers.reset();
    for (const auto [instruction, block] : llvm::zip(kernel.instructions, cfg.instructionToBlock))
      for (const Operand reg : llvm::concat<const Operand>(instruction.reads, instruction.writes))
        accessedRegisters_[block].set(numbering_(reg));
  }

  std::vector<uint32_t> findReachedReads(Operand reg, const RegisterAccesses& accesses,
                                         uint32_t writeIndex) {
    std::vector<uint32_t> reachedReads;
    ++epoch_;
    const auto registerIndex = numbering_(reg);
    const uint32_t definingBlock = cfg_.instructionToBlock[writeIndex];
    if (scanRange(accesses, writeIndex + 1, cfg_.blocks[definingBlock].end, writeIndex,
                  reachedReads))
      ir::visitReachable(graph_.successors, graph_.successors[definingBlock], [&](uint32_t block) {
        return liveIn_[block][registerIndex] &&
               std::exchange(visitedEpoch_[block], epoch_) != epoch_ &&
               (!accessedRegisters_[block][registerIndex] ||
                scanRange(accesses, cfg_.blocks[block].first, cfg_.blocks[block].end, ir::kNone,
                          reachedReads));
      });
    std::ranges::sort(reachedReads);
    reachedReads.erase(std::unique(reachedReads.begin(), reachedReads.end()), reachedReads.end());
    return reachedReads;
  }

 private:
  /// Appends the reads in the instruction range [`first`, `end`) that the definition reaches to
  /// `reachedReads`, and returns whether it also reaches the end of the range. `definitionIndex` is
  /// the defining instruction if the range starts right after it, and `kNone` otherwise.
  bool scanRange(const RegisterAccesses& accesses, uint32_t first, uint32_t end,
                 uint32_t definitionIndex, std::vector<uint32_t>& reachedReads) const {
    auto nextWrite = std::ranges::lower_bound(accesses.writes, first);
    while (nextWrite != accesses.writes.end() && *nextWrite < end &&
           !killsDefinition(*nextWrite, definitionIndex))
      ++nextWrite;
    const bool survives = nextWrite == accesses.writes.end() || *nextWrite >= end;
    reachedReads.insert(reachedReads.end(), std::ranges::lower_bound(accesses.reads, first),
                        std::ranges::lower_bound(accesses.reads, survives ? end : *nextWrite + 1));
    return survives;
  }

  /// Returns whether the write at `writeIndex` kills the definition at `definitionIndex`. It does
  /// if it is unguarded, or if both have the same guard and the guard was not rewritten in between.
  [[nodiscard]] bool killsDefinition(uint32_t writeIndex, uint32_t definitionIndex) const {
    const ir::Instruction& laterWrite = kernel_.instructions[writeIndex];
    if (!laterWrite.isGuarded()) return true;
    if (definitionIndex == ir::kNone) return false;
    const ir::Instruction& definition = kernel_.instructions[definitionIndex];
    return laterWrite.guard == definition.guard &&
           laterWrite.guardNegated == definition.guardNegated &&
           std::none_of(&definition, &laterWrite, [&](const ir::Instruction& intervening) {
             return llvm::is_contained(intervening.writes, laterWrite.guard);
           });
  }

  const Kernel& kernel_;
  const Cfg& cfg_;
  ir::Graph graph_;
  RegisterNumbering numbering_;
  std::vector<llvm::BitVector> liveIn_;
  /// The registers that each block reads or writes.
  std::vector<llvm::BitVector> accessedRegisters_;
  std::vector<uint32_t> visitedEpoch_;
  uint32_t epoch_ = 0;
};

}  // namespace

Dependencies findDependencies(const Kernel& kernel, const Cfg& cfg) {
  const auto instructionCount = static_cast<uint32_t>(kernel.instructions.size());
  Dependencies result;
  result.producers.resize(instructionCount);
  result.consumers.resize(instructionCount);
  for (uint32_t i = 0; i < instructionCount; ++i) {
    for (const Operand reg : kernel.instructions[i].reads) {
      result.accesses[reg].reads.push_back(i);
      result.producers[i].push_back({reg, {}});
    }
    for (const Operand reg : kernel.instructions[i].writes)
      result.accesses[reg].writes.push_back(i);
  }
  ReachedUseFinder useFinder(kernel, cfg);
  for (uint32_t i = 0; i < instructionCount; ++i)
    for (const Operand reg : kernel.instructions[i].writes) {
      result.consumers[i].push_back(
          {reg, useFinder.findReachedReads(reg, result.accesses[reg], i)});
      for (const uint32_t readIndex : result.consumers[i].back().instructions)
        std::ranges::find(result.producers[readIndex], reg, &DependencyEdges::reg)
            ->instructions.push_back(i);
    }
  return result;
}

AddressTrace traceAddress(const Kernel& kernel, const Dependencies& dependencies,
                          uint32_t accessIndex,
                          llvm::function_ref<bool(const ir::Instruction&)> isOrigin) {
  // Besides its one or two address registers, a store reads the stored value, which must not be
  // traced.
  const auto isAddressRegister = [&](Operand reg) {
    return llvm::any_of(
        kernel.instructions[accessIndex].operations, [&](const ir::Operation& operation) {
          return operation.op != ir::Op::Store && llvm::is_contained(operation.getSources(), reg);
        });
  };
  std::vector<uint32_t> worklist;
  for (const DependencyEdges& edges : dependencies.producers[accessIndex])
    if (edges.reg.file == ir::RegisterFile::General && isAddressRegister(edges.reg))
      llvm::append_range(worklist, edges.instructions);
  AddressTrace trace;
  while (!worklist.empty()) {
    const uint32_t index = worklist.back();
    worklist.pop_back();
    if (!trace.sliceInstructions.insert(index).second) continue;
    if (isOrigin(kernel.instructions[index])) {
      trace.origins.push_back(index);
      continue;
    }
    for (const DependencyEdges& edges : dependencies.producers[index])
      if (edges.reg.file == ir::RegisterFile::General)
        llvm::append_range(worklist, edges.instructions);
  }
  return trace;
}

}  // namespace warplint::flow
