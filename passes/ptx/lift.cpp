// Lifts a PTX kernel to the IR.
#include <llvm/ADT/StringExtras.h>

#include <set>

#include "passes/arch/architecture.h"
#include "passes/ir/error.h"
#include "passes/ptx/instruction_lifter.h"

namespace warplint::ptx {

using ir::Category;
using ir::Pipe;

namespace {

using llvm::StringRef;

constexpr size_t kMaxCallDepth = 256;

/// Looks up the opcode `name`. If it is in both the integer and the floating-point family,
/// `hasIntegerType` selects the entry.
const Opcode* findOpcode(StringRef name, bool hasIntegerType) {
  static const auto tables = [] {
    std::array<llvm::StringMap<const Opcode*>, 2> result;
    for (const bool preferInteger : {false, true})
      for (const auto family : {preferInteger ? getFloatOpcodes() : getIntegerOpcodes(),
                                preferInteger ? getIntegerOpcodes() : getFloatOpcodes(),
                                getMemoryOpcodes(), getControlOpcodes()})
        for (const Opcode& opcode : family)
          for (const StringRef mnemonic : llvm::split(opcode.mnemonics, ' '))
            result[preferInteger ? 1 : 0][mnemonic] = &opcode;
    return result;
  }();
  return tables[hasIntegerType ? 1 : 0].lookup(name);
}

/// Returns the pipeline that the machine code for `instruction` is likely to use.
Pipe estimatePipe(const ir::Instruction& instruction) {
  if (instruction.access)
    return instruction.access->space == ir::MemorySpace::Constant  ? Pipe::Adu
           : instruction.access->space == ir::MemorySpace::Texture ? Pipe::Tex
                                                                   : Pipe::Lsu;
  switch (instruction.category) {
    case Category::Fp64: return Pipe::Fp64;
    case Category::Fp16:
    case Category::Fp32:
    case Category::IntegerMultiply: return Pipe::Fma;
    case Category::Transcendental:
    case Category::Conversion: return Pipe::Xu;
    case Category::Matrix: return Pipe::Tensor;
    case Category::Collective: return Pipe::Lsu;
    case Category::Control: return Pipe::Cbu;
    case Category::Synchronization:
    case Category::Other: return Pipe::Scheduler;
    default: return Pipe::Alu;
  }
}

ir::Instruction liftStatement(const Statement& statement, KernelLayout& layout) {
  ir::Instruction instruction;
  instruction.offset = static_cast<uint32_t>(layout.kernel.instructions.size());
  llvm::SmallVector<StringRef> tokens;
  llvm::SplitString(statement.text, tokens);
  instruction.text = llvm::join(tokens, " ");
  instruction.opcode = statement.opcode;
  instruction.frames = statement.frames;
  instruction.ptxLine = statement.line;
  InstructionLifter lifter(statement, layout, instruction);
  const ValueType type = lifter.getType();
  const Opcode* opcode =
      findOpcode(statement.opcode, !type.name.contains('f') && !type.name.starts_with("e"));
  instruction.modeled = opcode != nullptr;
  if (opcode != nullptr) {
    instruction.category = opcode->category;
    instruction.expansionFactor = static_cast<uint8_t>(
        opcode->expansionFactor *
        (type.isWide() && opcode->category < Category::Load && opcode->category != Category::Fp64
             ? 2
             : 1));
    if (opcode->liftFunction != nullptr) opcode->liftFunction(lifter);
  }
  lifter.finishInstruction();
  instruction.pipe = estimatePipe(instruction);
  return instruction;
}

const Function* findCallee(const Module& module, const Statement& statement) {
  const auto calleeArgument =
      std::ranges::find(statement.arguments, Argument::Kind::Name, &Argument::kind);
  const auto found = statement.opcode != "call" || calleeArgument == statement.arguments.end()
                         ? module.definitionIndices.end()
                         : module.definitionIndices.find(calleeArgument->name);
  return found == module.definitionIndices.end() ? nullptr : &module.functions[found->second];
}

/// Appends `function` and its transitive callees to `postorder`. Each function follows its callees,
/// except along recursive calls.
void collectCallees(const Module& module, const Function& function, size_t depth,
                    std::set<const Function*>& visited, std::vector<const Function*>& postorder) {
  if (depth == kMaxCallDepth || !visited.insert(&function).second) return;
  for (const Statement& statement : function.body)
    if (const Function* callee = findCallee(module, statement))
      collectCallees(module, *callee, depth + 1, visited, postorder);
  postorder.push_back(&function);
}

}  // namespace

ir::Kernel liftKernel(const Module& module, const Function& entry,
                      const arch::Architecture& architecture) {
  ir::Kernel kernel;
  kernel.name = entry.name;
  kernel.level = ir::CodeLevel::Ptx;
  kernel.architecture = &architecture;
  kernel.target = architecture.getName();
  kernel.resources = entry.resources;
  std::set<const Function*> visited;
  std::vector<const Function*> functions;
  collectCallees(module, entry, 0, visited, functions);
  std::ranges::reverse(functions);

  KernelLayout layout(module, functions, kernel);
  size_t instructionCount = 0;
  for (const Function* function : functions) {
    layout.functionStarts[function] = static_cast<uint32_t>(instructionCount);
    if (instructionCount != 0)
      kernel.subroutines.push_back({function->name.str(), static_cast<uint32_t>(instructionCount)});
    instructionCount += function->body.size();
  }
  if (instructionCount > ir::kMaxInstructions)
    throw ir::Error(kernel.name + " exceeds the limit of 1048576 instructions");
  kernel.instructions.reserve(instructionCount);
  for (const Function* function : functions) {
    // Each function has a single set of registers, so recursive calls are not followed. Removing
    // the function from `functionStarts` makes them external calls.
    layout.currentFunctionStart = layout.functionStarts.extract(function).mapped();
    for (const Statement& statement : function->body) {
      ir::Control& control =
          kernel.instructions.emplace_back(liftStatement(statement, layout)).control;
      for (const uint32_t target : statement.targets)
        control.targets.push_back(layout.currentFunctionStart + target);
      if (control.flow == ir::Flow::Return && function == &entry) control.flow = ir::Flow::Exit;
    }
  }
  return kernel;
}

}  // namespace warplint::ptx
