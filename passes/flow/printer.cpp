#include "passes/flow/printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "passes/flow/liveness.h"
#include "passes/ir/printer.h"

namespace warplint::flow {
namespace {

void printBlockList(std::string_view name, llvm::ArrayRef<uint32_t> blocks,
                    llvm::raw_ostream& out) {
  if (!blocks.empty()) out << ' ' << name << '=';
  llvm::interleave(blocks, out, [&](uint32_t block) { out << "bb" << block; }, ",");
}

void printBlockHeader(const ir::Graph& graph, uint32_t block, llvm::raw_ostream& out) {
  out << "bb" << block << ':';
  printBlockList("predecessors", graph.predecessors[block], out);
  printBlockList("successors", graph.successors[block], out);
}

void printLoops(const ir::Loops& loops, llvm::raw_ostream& out) {
  for (uint32_t index = 0; index < loops.loops.size(); ++index) {
    const ir::Loops::Loop& loop = loops.loops[index];
    out << "loop" << index << ": header=bb" << loop.header << " depth=" << loop.depth;
    if (loop.parent != ir::kNone) out << " parent=loop" << loop.parent;
    std::vector<uint32_t> blocks;
    for (uint32_t block = 0; block < loops.innermostLoop.size(); ++block)
      if (loops.contains(index, block)) blocks.push_back(block);
    printBlockList("blocks", blocks, out);
    out << '\n';
  }
}

class ProgramPrinter {
 public:
  ProgramPrinter(const Program& program, llvm::raw_ostream& out)
      : program_(program), kernel_(*program.kernel), registerNumbers_(kernel_), out_(out) {}

  void printBlock(uint32_t blockIndex) {
    const ProgramBlock& block = program_.blocks[blockIndex];
    printBlockHeader(program_.graph, blockIndex, out_);
    out_ << " instructions=" << ir::formatLabel(kernel_, block.instructions.first) << ".."
         << ir::formatLabel(kernel_, block.getLastIndex()) << (block.cold ? " cold" : "")
         << (block.unmodeled ? " unmodeled" : "") << '\n';
    for (const Step& step : block.steps) printStep(step);
    if (block.flow != ir::Flow::Next) printTerminator(block);
  }

 private:
  [[nodiscard]] std::string formatSlot(Slot slot) const {
    if (slot < program_.firstTemporary)
      return kernel_.getRegisterName(registerNumbers_.getRegister(slot));
    if (program_.isTemporary(slot))
      return ir::getName({ir::RegisterFile::Temporary, slot - program_.firstTemporary});
    if (slot < program_.stackSlot) return "spill" + std::to_string(slot - program_.firstSpill);
    if (slot == program_.stackSlot) return "stack";
    const Input& input = program_.inputs[slot - program_.getFirstInputSlot()];
    const std::string word = ir::formatOperand(kernel_, ir::makeImmediate(input.word));
    return input.bank ? llvm::formatv("bank{0}[{1}]", unsigned{*input.bank}, word).str() : word;
  }

  void printPrefix(uint32_t instructionIndex, Guard guard) {
    out_ << "  " << ir::formatLabel(kernel_, instructionIndex) << ": ";
    if (guard) out_ << (guard.negated ? "@!" : "@") << formatSlot(guard.slot) << ' ';
  }

  void printStep(const Step& step) {
    printPrefix(step.instructionIndex, step.guard);
    if (step.isCounter) {
      out_ << "count-lanes counter=" << step.siteIndex << '\n';
      return;
    }
    std::vector<std::string> sources;
    for (const Slot slot : step.getSources()) sources.push_back(formatSlot(slot));
    if (step.result != ir::kNone) out_ << formatSlot(step.result) << " = ";
    out_ << ir::formatOperation(step.op, step.mode, sources, step.displacement) << '\n';
  }

  void printTerminator(const ProgramBlock& block) {
    printPrefix(block.getLastIndex(), block.condition);
    out_ << ir::getName(block.flow);
    if (ir::usesConvergenceBarrier(block.flow)) out_ << " barrier=" << block.barrier;
    if (ir::usesControlValue(block.flow)) out_ << " value=" << formatSlot(block.value);
    printBlockList("targets", block.targets, out_);
    out_ << '\n';
  }

  const Program& program_;
  const ir::Kernel& kernel_;
  RegisterNumbering registerNumbers_;
  llvm::raw_ostream& out_;
};

}  // namespace

void printCfg(const ir::Kernel& kernel, const Cfg& cfg, llvm::raw_ostream& out) {
  for (uint32_t block = 0; block < cfg.graph.size(); ++block) {
    printBlockHeader(cfg.graph, block, out);
    out << '\n';
    for (uint32_t i = cfg.blocks[block].first; i < cfg.blocks[block].end; ++i)
      out << "  " << ir::formatInstruction(kernel, i) << '\n';
  }
  printLoops(ir::findLoops(cfg.graph), out);
}

void printProgram(const Program& program, llvm::raw_ostream& out) {
  ProgramPrinter printer(program, out);
  for (uint32_t block = 0; block < program.graph.size(); ++block) printer.printBlock(block);
  printLoops(program.loops, out);
}

}  // namespace warplint::flow
