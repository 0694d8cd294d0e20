#include "passes/flow/program.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

#include "passes/arch/architecture.h"
#include "passes/flow/inline_calls.h"
#include "passes/flow/liveness.h"
#include "passes/flow/slice.h"

namespace warplint::flow {

using ir::Instruction;
using ir::Op;

namespace {

/// Translates instructions into steps.
class Translator {
 public:
  Translator(Program& program, const std::vector<bool>& inKernelBody, SliceCriteria criteria)
      : program_(program),
        kernel_(*program.kernel),
        criteria_(criteria),
        registerNumbers_(kernel_) {
    uint32_t temporaryCount = 0;
    for (const Instruction& instruction : kernel_.instructions)
      for (const ir::Operation& operation : instruction.operations) {
        if (operation.result.file == ir::RegisterFile::Temporary)
          temporaryCount = std::max(temporaryCount, operation.result.index + 1);
        if (isSpill(instruction, operation))
          spillSlots_.emplace(operation.displacement, spillSlots_.size());
      }
    program.firstTemporary = registerNumbers_.size();
    scratchSlot_ = program.firstTemporary + temporaryCount;
    program.firstSpill = scratchSlot_ + 1;
    program.stackSlot = program.firstSpill + static_cast<Slot>(spillSlots_.size());
    program.uniformSlots.resize(program.getFirstInputSlot());
    program.uniformSlots.set(registerNumbers_({ir::RegisterFile::Uniform, 0}),
                             registerNumbers_.size());
    for (uint32_t block = 0; block < program.blocks.size(); ++block)
      translateBlock(block, inKernelBody[block]);
  }

 private:
  static bool isSpill(const Instruction& instruction, const ir::Operation& operation) {
    return instruction.access && instruction.access->spill && operation.op != Op::Access &&
           (operation.op == Op::Load || operation.op == Op::Store) &&
           operation.mode.from == ir::Type::U32 && operation.source[0] == ir::kStackPointer;
  }

  Slot getSlot(Input input) {
    const auto [entry, inserted] =
        inputSlots_.emplace(input, program_.getFirstInputSlot() + inputSlots_.size());
    if (inserted) program_.inputs.push_back(input);
    return entry->second;
  }

  Slot getSlot(ir::Operand operand) {
    if (operand.isRegister()) return registerNumbers_(operand);
    return operand.isImmediate() ? getSlot(Input{std::nullopt, operand.index})
                                 : program_.firstTemporary + operand.index;
  }

  static Step makeMove(Slot result, Slot source) {
    return {.op = Op::Move, .sourceCount = 1, .result = result, .source = {source}};
  }

  Step translateOperation(const Instruction& instruction, const ir::Operation& operation,
                          bool inKernelBody) {
    Step step{
        .op = operation.op,
        .mode = operation.mode,
        .sourceCount = operation.sourceCount,
        .result = ir::hasResult(operation.op) ? getSlot(operation.result) : program_.stackSlot,
        .displacement = operation.displacement};
    if (operation.op == Op::Constant && operation.source[0].isImmediate())
      return makeMove(
          step.result,
          getSlot(Input{operation.mode.detail, operation.source[0].index,
                        static_cast<uint8_t>(ir::getBitWidth(operation.mode.from) / 8)}));
    for (size_t i = 0; i < operation.sourceCount; ++i)
      step.source[i] = getSlot(operation.source[i]);
    // A spill slot is read only by its own refills, so it can be treated as a register.
    if (inKernelBody && isSpill(instruction, operation)) {
      const Slot slot = program_.firstSpill + spillSlots_.at(operation.displacement);
      return operation.op == Op::Load ? makeMove(step.result, slot)
                                      : makeMove(slot, step.source[2]);
    }
    if (operation.op == Op::Access) step.result = ir::kNone;
    return step;
  }

  /// Models an external call, which overwrites the caller-saved registers and possibly the stack.
  void clobberCallerSaved(ProgramBlock& block) {
    const auto addOpaqueStep = [&](Slot slot) {
      block.steps.push_back({.op = Op::Opaque,
                             .guard = block.condition,
                             .result = slot,
                             .instructionIndex = block.getLastIndex()});
    };
    for (Slot slot = 0; slot < registerNumbers_.size(); ++slot)
      if (kernel_.level == ir::CodeLevel::Sass &&
          arch::isCallerSaved(registerNumbers_.getRegister(slot)))
        addOpaqueStep(slot);
    if (program_.getLastInstruction(block).control.callee != "vprintf")
      addOpaqueStep(program_.stackSlot);
  }

  void translateControl(ProgramBlock& block, Guard guard) {
    const Instruction& last = program_.getLastInstruction(block);
    block.value = getSlot(last.control.value);
    block.condition = guard;
    if (last.control.condition != ir::kTrue) {
      block.steps.push_back(
          {.op = Op::Logic,
           .mode = {.detail =
                        static_cast<uint8_t>((guard.negated ? ~ir::kLutA : ir::kLutA) & ir::kLutB)},
           .sourceCount = 2,
           .result = scratchSlot_,
           .source = {guard ? guard.slot : getSlot(ir::kTrue), getSlot(last.control.condition)},
           .instructionIndex = block.getLastIndex()});
      block.condition = {scratchSlot_, false};
    }
    if (block.flow != ir::Flow::ExternalCall) return;
    // An indirect call diverges if the function pointer differs between lanes.
    if (last.control.callee.empty() && !last.reads.empty())
      block.value = getSlot(last.reads.front());
    if (block.condition && block.condition.slot != scratchSlot_) {
      block.steps.push_back(makeMove(scratchSlot_, block.condition.slot));
      block.condition.slot = scratchSlot_;
    }
    clobberCallerSaved(block);
  }

  /// Returns the counter for `guard`. Instructions with the same guard share a counter until the
  /// predicate is written.
  uint32_t getCounter(ProgramBlock& block, Guard guard, uint32_t instructionIndex) {
    const auto existing =
        llvm::find_if(activeCounters_, [&](const auto& entry) { return entry.first == guard; });
    if (existing != activeCounters_.end()) return existing->second;
    activeCounters_.emplace_back(guard, program_.counterCount);
    block.steps.push_back({.isCounter = true,
                           .guard = guard,
                           .instructionIndex = instructionIndex,
                           .siteIndex = program_.counterCount});
    return program_.counterCount++;
  }

  Step translateSynchronization(uint32_t instructionIndex, Guard guard) {
    Step step{.op = Op::Opaque,
              .isSynchronization = true,
              .guard = guard,
              .instructionIndex = instructionIndex};
    if (const std::optional<ir::Barrier>& barrier =
            kernel_.instructions[instructionIndex].barrier) {
      step.sourceCount = 3;
      step.source = {getSlot(barrier->id), getSlot(barrier->threadCount.value_or(ir::kZero)),
                     getSlot(barrier->memberMask)};
    }
    return step;
  }

  void translateBlock(uint32_t blockIndex, bool inKernelBody) {
    ProgramBlock& block = program_.blocks[blockIndex];
    activeCounters_.clear();
    for (uint32_t i = block.instructions.first; i < block.instructions.end; ++i) {
      const Instruction& instruction = kernel_.instructions[i];
      Guard guard;
      if (instruction.isGuarded()) guard = {getSlot(instruction.guard), instruction.guardNegated};
      block.counters.push_back(guard ? getCounter(block, guard, i) : ir::kNone);
      if (llvm::is_contained(instruction.writes, instruction.guard)) {
        block.steps.push_back(makeMove(scratchSlot_, guard.slot));
        guard.slot = scratchSlot_;
      }
      const bool isTerminator = instruction.control.flow != ir::Flow::Next;
      for (const ir::Operation& operation : instruction.operations) {
        Step& step =
            block.steps.emplace_back(translateOperation(instruction, operation, inKernelBody));
        step.instructionIndex = i;
        if (!isTerminator) step.guard = guard;
        if (step.op == Op::Access) {
          step.siteIndex = static_cast<uint32_t>(program_.accesses.size());
          program_.accesses.push_back({blockIndex, i, step.getSpace()});
        }
        std::erase_if(activeCounters_,
                      [&](const auto& entry) { return entry.first.slot == step.result; });
      }
      if (criteria_ == SliceCriteria::Synchronization && (instruction.barrier || instruction.fence))
        block.steps.push_back(translateSynchronization(i, guard));
      if (isTerminator) translateControl(block, guard);
    }
  }

  Program& program_;
  const ir::Kernel& kernel_;
  SliceCriteria criteria_;
  RegisterNumbering registerNumbers_;
  /// A temporary slot that no instruction uses.
  Slot scratchSlot_ = 0;
  std::map<int32_t, Slot> spillSlots_;
  std::map<Input, Slot> inputSlots_;
  std::vector<std::pair<Guard, uint32_t>> activeCounters_;
};

}  // namespace

Program buildProgram(const ir::Kernel& kernel, const Cfg& cfg, SliceCriteria criteria) {
  Program program;
  program.kernel = &kernel;
  const Translator translator(program, inlineCalls(cfg, program), criteria);
  sliceProgram(program);
  program.loops = ir::findLoops(program.graph);
  if (kernel.level == ir::CodeLevel::Ptx)
    program.schedulingRanks = ir::computeLoopOrder(program.loops);
  return program;
}

}  // namespace warplint::flow
