// Checks the invariants of lifted code: the operations agree with each instruction's `reads` and
// `writes`, and all branch targets and file indices are in range.
#include <algorithm>
#include <set>

#include "passes/ir/kernel.h"

namespace warplint::ir {
namespace {

bool containsRegister(const std::vector<Operand>& registers, Operand reg) {
  return std::ranges::find(registers, reg) != registers.end();
}

void validateOperations(const Instruction& instruction, std::vector<std::string>& violations) {
  const auto reportViolation = [&](const std::string& message) {
    violations.push_back(instruction.text + ": " + message);
  };
  std::set<Operand> definedOperands;
  const auto checkRead = [&](Operand source) {
    if (source.isImmediate()) return;
    if (source.isRegister() ? !containsRegister(instruction.reads, source)
                            : !definedOperands.contains(source))
      reportViolation("reads " + getName(source) +
                      ", which is neither in its read set nor a defined temporary");
    if (source.isRegister() && definedOperands.contains(source))
      reportViolation("reads " + getName(source) + " after overwriting it");
  };
  for (const Operation& operation : instruction.operations) {
    std::ranges::for_each(operation.getSources(), checkRead);
    if (!hasResult(operation.op)) continue;
    if (operation.result.isRegister() && !containsRegister(instruction.writes, operation.result))
      reportViolation("writes " + getName(operation.result) + ", which is not in its write set");
    definedOperands.insert(operation.result);
  }
  std::ranges::for_each(instruction.getLiveOutOperands(), checkRead);
  for (const Operand reg : instruction.writes)
    if (!definedOperands.contains(reg))
      reportViolation("has no operation that writes " + getName(reg));
}

}  // namespace

std::vector<std::string> validateKernel(const Kernel& kernel) {
  std::vector<std::string> violations;
  for (const Instruction& instruction : kernel.instructions) {
    validateOperations(instruction, violations);
    for (const uint32_t target : instruction.control.targets)
      if (target >= kernel.instructions.size())
        violations.push_back(instruction.text + ": has a branch target outside the kernel");
    for (const SourceLine frame : instruction.frames)
      if (frame.file >= kernel.files.size())
        violations.push_back(instruction.text + ": has a source file index that is out of range");
  }
  return violations;
}

}  // namespace warplint::ir
