#include "passes/sass/lift.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <algorithm>

#include "passes/arch/architecture.h"
#include "passes/ir/error.h"
#include "passes/sass/opcodes.h"

namespace warplint::sass {

using ir::Flow;
using ir::Instruction;

namespace {

using llvm::StringRef;

const Opcode* findOpcode(StringRef name) {
  static const auto table = [] {
    llvm::StringMap<const Opcode*> result;
    for (const auto family : {getIntegerOpcodes(), getFloatOpcodes(), getMatrixOpcodes(),
                              getMemoryOpcodes(), getWarpOpcodes(), getControlOpcodes()})
      for (const Opcode& opcode : family)
        for (const StringRef mnemonic : llvm::split(opcode.mnemonics, ' '))
          result[mnemonic] = &opcode;
    return result;
  }();
  return table.lookup(name);
}

/// Returns the text of `line` for an instruction at `offset`. The last operand of
/// `kRelativeOpcodes` is a PC-relative address that is printed as an absolute one, so it must be
/// rebased.
std::string rebaseDisassembly(const DisassembledLine& line, uint32_t offset) {
  constexpr std::array kRelativeOpcodes{"BRA",     "BSSY", "CALL.REL",
                                        "RET.REL", "LEPC", "WARPSYNC.COLL"};
  const StringRef text = line.text;
  const StringRef unguardedText = text.starts_with("@") ? text.split(' ').second : text;
  const auto [prefix, lastOperand] = text.rsplit(' ');
  int64_t target = 0;
  if (std::ranges::none_of(kRelativeOpcodes,
                           [&](StringRef name) { return unguardedText.starts_with(name); }) ||
      lastOperand.getAsInteger(0, target))
    return line.text;
  return (prefix + " 0x" +
          llvm::utohexstr(static_cast<uint32_t>(target) - line.address + offset,
                          /*LowerCase=*/true))
      .str();
}

/// Decodes the stall count, the yield flag, the two scoreboards and the wait mask from the control
/// bits of `word`.
ir::Schedule decodeSchedule(InstructionWord word) {
  const auto extractField = [word](unsigned firstBit, unsigned bitCount) {
    return static_cast<uint8_t>(word.high >> (firstBit - 64) & ((1U << bitCount) - 1));
  };
  const auto decodeScoreboard = [&](unsigned firstBit) {
    return extractField(firstBit, 3) == 7 ? std::nullopt : std::optional(extractField(firstBit, 3));
  };
  return {extractField(105, 4), extractField(109, 1) == 0, decodeScoreboard(110),
          decodeScoreboard(113), extractField(116, 6)};
}

/// Adds the value of `relocation` to the relocated operand of `statement`, which is disassembled as
/// zero. Returns false if the relocation cannot be resolved.
bool applyRelocation(const Relocation& relocation, Statement& statement) {
  using Kind = Argument::Kind;
  constexpr uint8_t kUserBank = 3;
  const auto findArgument = [&](Kind kind) {
    auto* found = std::ranges::find(statement.arguments, kind, &Argument::kind);
    return found == statement.arguments.end() ? nullptr : found;
  };
  Argument* target = findArgument(Kind::Integer);
  switch (relocation.kind) {
    case Relocation::Kind::Unknown: return false;
    case Relocation::Kind::Function:
      llvm::erase(statement.modifiers, "ABS");
      if (statement.opcode != "CALL") return false;
      break;
    case Relocation::Kind::SharedOffset:
      if (Argument* address = findArgument(Kind::Address)) target = address;
      break;
    case Relocation::Kind::ConstantOffset:
      if (Argument* constant = findArgument(Kind::Constant)) (target = constant)->bank = kUserBank;
      break;
    case Relocation::Kind::AddressWord:
      if (target != nullptr) *target = {.kind = Kind::Constant, .bank = kSymbolBank, .suffix = {}};
      break;
  }
  if (target != nullptr) target->value += relocation.value;
  return target != nullptr;
}

/// Counts the source registers of `instruction` in each register bank. An arithmetic instruction
/// has up to three of them in fixed fields, each with a reuse flag that caches the operand for the
/// next instruction.
void countBankReads(InstructionWord word, InstructionWord previousWord, Instruction& instruction) {
  if (instruction.pipe != ir::Pipe::Fma && instruction.pipe != ir::Pipe::Alu) return;
  const auto decodeRegisterFields = [](InstructionWord encoding) {
    return std::array{static_cast<uint8_t>(encoding.low >> 24),
                      static_cast<uint8_t>(encoding.low >> 32),
                      static_cast<uint8_t>(encoding.high)};
  };
  constexpr unsigned kFirstReuseBit = 122 - 64;
  const auto fields = decodeRegisterFields(word);
  for (size_t i = 0; i < fields.size(); ++i) {
    const uint8_t reg = fields[i];
    if (!llvm::is_contained(instruction.reads, ir::Operand{ir::RegisterFile::General, reg}) ||
        llvm::is_contained(llvm::ArrayRef(fields).take_front(i), reg))
      continue;
    ++instruction.schedule.bankReads[reg % ir::kRegisterBankCount];
    if (decodeRegisterFields(previousWord)[i] == reg &&
        (previousWord.high >> (kFirstReuseBit + i) & 1) != 0)
      ++instruction.schedule.reusedReads[reg % ir::kRegisterBankCount];
  }
}

/// Lifts the instruction at `offset`. If `constantIndex` is set, it is the known value of the index
/// register of the instruction's constant operand.
Instruction liftWord(const MachineCode& code, uint32_t offset, const Disassembly& disassembly,
                     std::optional<uint32_t> constantIndex = std::nullopt) {
  const InstructionWord word = code.words[offset / kWordBytes];
  const DisassembledLine& line = disassembly.at(word.getKey());
  Instruction instruction;
  instruction.offset = offset;
  instruction.text = rebaseDisassembly(line, offset);
  instruction.schedule = decodeSchedule(word);
  Statement statement = parseStatement(instruction.text);
  const auto relocation = code.relocations.find(offset);
  const bool resolved =
      relocation == code.relocations.end() || applyRelocation(relocation->second, statement);
  if (constantIndex) {
    Argument& constant = statement.arguments.back();
    instruction.reads = {std::exchange(constant.reg, ir::kZero)};
    constant.value += *constantIndex;
  }
  const Opcode* opcode = findOpcode(statement.opcode);
  instruction.opcode = statement.opcode;
  instruction.modeled = opcode != nullptr;
  instruction.pipe = arch::getPipe(statement.opcode,
                                   statement.modifiers.empty() ? "" : statement.modifiers.front());
  InstructionLifter lifter(statement, opcode != nullptr ? opcode->resultKinds : "pr",
                           static_cast<uint32_t>(word.low >> 32), instruction);
  if (opcode != nullptr) {
    instruction.category = opcode->category;
    if (opcode->liftFunction != nullptr) opcode->liftFunction(lifter);
  }
  if (!resolved) lifter.builder = {};
  lifter.finishInstruction();
  countBankReads(word, offset == 0 ? InstructionWord{} : code.words[offset / kWordBytes - 1],
                 instruction);
  if (instruction.access) instruction.access->spill = code.spillOffsets.contains(offset);
  if (const auto nextEntry = code.lines.upper_bound(offset); nextEntry != code.lines.begin())
    instruction.frames = std::prev(nextEntry)->second;
  if (const auto nextEntry = code.ptxLines.upper_bound(offset);
      nextEntry != code.ptxLines.begin() && !std::prev(nextEntry)->second.empty())
    instruction.ptxLine = std::prev(nextEntry)->second.front().line;
  return instruction;
}

/// Debug builds load each parameter with an LDC whose index register was set to an immediate by the
/// previous instruction. Folds that immediate into the load.
void foldParameterLoads(const MachineCode& code, const Disassembly& disassembly,
                        std::vector<Instruction>& instructions) {
  for (uint32_t i = 1; i < instructions.size(); ++i) {
    const Instruction& load = instructions[i];
    const Instruction& previous = instructions[i - 1];
    if (load.opcode != "LDC" || load.reads.size() != 1 || previous.isGuarded() ||
        previous.operations.size() != 1)
      continue;
    const ir::Operation& move = previous.operations.front();
    if (move.op == ir::Op::Move && move.result == load.reads.front() &&
        move.result.file == ir::RegisterFile::General && move.source[0].isImmediate() &&
        llvm::none_of(instructions, [&](const Instruction& instruction) {
          return llvm::is_contained(instruction.control.targets, i);
        }))
      instructions[i] = liftWord(code, load.offset, disassembly, move.source[0].index);
  }
}

/// Removes the padding at the end of a kernel: an unreachable branch to itself, followed by NOPs.
void removePadding(std::vector<Instruction>& instructions) {
  while (instructions.size() > 1 && instructions.back().opcode == "NOP") instructions.pop_back();
  if (instructions.size() < 2) return;
  const Instruction& last = instructions.back();
  const Instruction& previous = instructions[instructions.size() - 2];
  const auto branchesToLast = [&](const Instruction& instruction) {
    return llvm::is_contained(instruction.control.targets, last.offset);
  };
  const Flow flow = previous.control.flow;
  const bool fallsThrough =
      previous.isConditional() ||
      (flow != Flow::Exit && flow != Flow::Return && flow != Flow::Branch && flow != Flow::Trap);
  if (!fallsThrough && branchesToLast(last) && llvm::count_if(instructions, branchesToLast) == 1)
    instructions.pop_back();
}

/// Returns the symbol that the `CALL.ABS R2` at `callIndex` calls, or an empty string if it is
/// unknown. Such a call follows a load of R2 from a fixed offset in the constant bank of symbol
/// addresses.
std::string findCalleeSymbol(const ir::Kernel& kernel, size_t callIndex) {
  ir::Operand tracedOperand = kernel.instructions[callIndex].reads.empty()
                                  ? ir::kZero
                                  : kernel.instructions[callIndex].reads.front();
  const ir::ConstantBank* bank = nullptr;
  for (size_t i = callIndex; i-- > 0 && !tracedOperand.isImmediate();) {
    if (kernel.instructions[i].control.flow != Flow::Next) break;
    for (const ir::Operation& operation : llvm::reverse(kernel.instructions[i].operations)) {
      if (!ir::hasResult(operation.op) || operation.result != tracedOperand) continue;
      if (operation.op == ir::Op::Constant && kernel.banks.contains(operation.mode.detail))
        bank = kernel.banks.at(operation.mode.detail).get();
      else if (operation.op != ir::Op::Move)
        return {};
      tracedOperand = operation.source[0];
    }
  }
  if (bank == nullptr || !tracedOperand.isImmediate() ||
      !bank->addresses.contains(tracedOperand.index))
    return {};
  return bank->addresses.at(tracedOperand.index);
}

void resolveControlFlow(const MachineCode& code, ir::Kernel& kernel, size_t index) {
  Instruction& instruction = kernel.instructions[index];
  ir::Control& control = instruction.control;
  if (control.flow == Flow::Switch) {
    if (const auto table = code.jumpTables.find(instruction.offset); table != code.jumpTables.end())
      control.targets = table->second;
    else
      instruction.modeled = false;
  }
  // The assembler also uses CALL as a plain jump.
  if (control.flow == Flow::Call &&
      !llvm::is_contained(
          llvm::map_range(kernel.subroutines,
                          [](const ir::Subroutine& subroutine) { return subroutine.offset; }),
          control.targets.front()))
    control.flow = Flow::Branch;
  if (control.flow == Flow::ExternalCall) {
    const auto relocation = code.relocations.find(instruction.offset);
    control.callee = relocation != code.relocations.end() ? relocation->second.symbol
                                                          : findCalleeSymbol(kernel, index);
  }
  for (uint32_t& target : control.targets) {
    if (target % kWordBytes != 0 || target / kWordBytes >= kernel.instructions.size())
      throw ir::Error("the code of " + kernel.name + " is malformed: '" + instruction.text +
                      "' has a branch target outside the kernel");
    target /= kWordBytes;
  }
}

}  // namespace

void liftKernel(const MachineCode& code, const Disassembly& disassembly, ir::Kernel& kernel) {
  kernel.instructions.reserve(code.words.size());
  for (uint32_t i = 0; i < code.words.size(); ++i)
    kernel.instructions.push_back(liftWord(code, i * kWordBytes, disassembly));
  removePadding(kernel.instructions);
  for (size_t i = 0; i < kernel.instructions.size(); ++i) resolveControlFlow(code, kernel, i);
  foldParameterLoads(code, disassembly, kernel.instructions);
}

}  // namespace warplint::sass
