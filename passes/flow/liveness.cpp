#include "passes/flow/liveness.h"

#include <llvm/ADT/STLExtras.h>

#include <numeric>

#include "passes/arch/architecture.h"

namespace warplint::flow {

using ir::Operand;

namespace {

using llvm::BitVector;

/// The registers that calls and returns are assumed to read and write. The sets are empty if the
/// graph has interprocedural edges.
struct CallingConvention {
  BitVector callReads;
  BitVector callWrites;
  BitVector returnReads;
};

CallingConvention makeProfilerConvention(const RegisterNumbering& numbering) {
  const BitVector emptySet(numbering.size());
  CallingConvention convention{emptySet, emptySet, emptySet};
  convention.callReads.set(numbering({ir::RegisterFile::General, 0}));
  for (uint32_t registerIndex = 0; registerIndex < numbering.size(); ++registerIndex)
    convention.callWrites[registerIndex] =
        arch::isCallerSaved(numbering.getRegister(registerIndex));
  convention.returnReads.set(0, numbering.getRegisterCount(ir::RegisterFile::General));
  convention.returnReads.reset(convention.callWrites);
  return convention;
}

bool isCall(const ir::Instruction& instruction) {
  return instruction.control.flow == ir::Flow::Call ||
         instruction.control.flow == ir::Flow::ExternalCall;
}

void applyBackwardTransfer(const ir::Instruction& instruction, const RegisterNumbering& numbering,
                           const CallingConvention& convention, BitVector& live) {
  if (!instruction.isGuarded()) {
    for (const Operand reg : instruction.writes) live.reset(numbering(reg));
    if (isCall(instruction)) live.reset(convention.callWrites);
  }
  for (const Operand reg : instruction.reads) live.set(numbering(reg));
  if (isCall(instruction)) live |= convention.callReads;
  if (instruction.control.flow == ir::Flow::Return) live |= convention.returnReads;
}

BitVector computeLiveOut(const ir::Graph& graph, const std::vector<BitVector>& liveIn,
                         uint32_t block) {
  BitVector live(liveIn[block].size());
  for (const uint32_t successor : graph.successors[block]) live |= liveIn[successor];
  return live;
}

std::vector<BitVector> solveLiveness(const ir::Kernel& kernel, const Cfg& cfg,
                                     const ir::Graph& graph, const RegisterNumbering& numbering,
                                     const CallingConvention& convention) {
  std::vector<BitVector> liveIn(graph.size(), BitVector(numbering.size()));
  ir::solveDataflow(graph.predecessors, /*backward=*/true, [&](uint32_t block) {
    BitVector live = computeLiveOut(graph, liveIn, block);
    for (uint32_t i = cfg.blocks[block].end; i-- > cfg.blocks[block].first;)
      applyBackwardTransfer(kernel.instructions[i], numbering, convention, live);
    return std::exchange(liveIn[block], live) != live;
  });
  return liveIn;
}

}  // namespace

RegisterNumbering::RegisterNumbering(const ir::Kernel& kernel) {
  LiveCounts counts{std::max(kernel.resources.registerCount, ir::kStackPointer.index + 1)};
  for (const ir::Instruction& instruction : kernel.instructions)
    for (const Operand reg : llvm::concat<const Operand>(instruction.reads, instruction.writes)) {
      uint32_t& registerCount = counts[static_cast<size_t>(reg.file)];
      registerCount = std::max(registerCount, reg.index + 1);
    }
  std::partial_sum(counts.begin(), counts.end(), fileStartIndices_.begin() + 1);
}

Operand RegisterNumbering::getRegister(uint32_t registerIndex) const {
  const auto* fileStart = std::prev(std::ranges::upper_bound(fileStartIndices_, registerIndex));
  return {static_cast<ir::RegisterFile>(fileStart - fileStartIndices_.begin()),
          registerIndex - *fileStart};
}

std::vector<BitVector> computeLiveIn(const ir::Kernel& kernel, const Cfg& cfg,
                                     const ir::Graph& graph, const RegisterNumbering& numbering) {
  return solveLiveness(kernel, cfg, graph, numbering, {});
}

std::vector<LiveCounts> countLiveRegisters(const ir::Kernel& kernel, const Cfg& cfg) {
  const RegisterNumbering numbering(kernel);
  // Each PTX function has its own virtual registers, so PTX needs no calling convention.
  const bool isSass = kernel.level == ir::CodeLevel::Sass;
  const CallingConvention convention =
      isSass ? makeProfilerConvention(numbering) : CallingConvention{};
  // A debugger can resume after a trap, so a trap gets a fall-through edge.
  ir::Graph graph = cfg.graph;
  for (uint32_t block = 0; isSass && block + 1 < graph.size(); ++block)
    if (kernel.instructions[cfg.blocks[block].end - 1].control.flow == ir::Flow::Trap)
      graph.addEdge(block, block + 1);
  const auto liveIn = solveLiveness(kernel, cfg, graph, numbering, convention);
  std::vector<LiveCounts> result(kernel.instructions.size());
  BitVector occupied;
  for (uint32_t block = 0; block < cfg.graph.size(); ++block) {
    BitVector live = computeLiveOut(graph, liveIn, block);
    for (uint32_t i = cfg.blocks[block].end; i-- > cfg.blocks[block].first;) {
      const ir::Instruction& instruction = kernel.instructions[i];
      applyBackwardTransfer(instruction, numbering, convention, live);
      occupied = live;
      if (isSass) occupied.set(numbering(ir::kStackPointer));
      for (const Operand reg : instruction.writes) occupied.set(numbering(reg));
      if (isCall(instruction)) occupied |= convention.callWrites;
      // Most registers are general registers, which are numbered first. Count all as general, then
      // move the others to their own register files.
      result[i][0] = occupied.count();
      for (int registerIndex = occupied.find_first_in(
               numbering.getRegisterCount(ir::RegisterFile::General), numbering.size());
           registerIndex >= 0;
           registerIndex = occupied.find_next(static_cast<unsigned>(registerIndex))) {
        ++result[i][static_cast<size_t>(
            numbering.getRegister(static_cast<uint32_t>(registerIndex)).file)];
        --result[i][0];
      }
    }
  }
  return result;
}

}  // namespace warplint::flow
