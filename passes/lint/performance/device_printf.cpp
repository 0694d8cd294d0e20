// Rule device-printf. printf executes thousands of instructions for each warp that calls it. Even a
// call that never executes costs a stack frame and registers. Assertions are not reported, because
// NDEBUG removes them.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "passes/lint/rules.h"
#include "passes/timing/machine_model.h"

namespace warplint::lint {
namespace {

void checkDevicePrintf(const LintContext& context, std::vector<Finding>& findings) {
  InstructionList calls;
  for (uint32_t index = 0; index < context.kernel.instructions.size(); ++index)
    if (context.getInstruction(index).control.callee == "vprintf") calls.push_back(index);
  if (calls.empty()) return;
  const bool hasNoGlobalStores =
      llvm::none_of(context.kernel.instructions, [](const ir::Instruction& instruction) {
        return instruction.access && !ir::readsMemory(*instruction.access) &&
               (instruction.access->space == ir::MemorySpace::Global ||
                instruction.access->space == ir::MemorySpace::Generic);
      });
  for (const InstructionList& statement : context.groupByStatement(calls)) {
    Finding& finding = findings.emplace_back(context.makeFinding(statement));
    const double callCount = finding.cost;
    const double instructionsPerCall =
        timing::MachineModel(context.kernel, context.profile.gpu).printfInstructionCount;
    finding.focus = Focus::Call;
    finding.minSeverity = Severity::Note;
    const bool isKnownToExecute =
        finding.uncertainty.reason != ir::Reason::SyntheticInput && callCount > 0;
    finding.cost = isKnownToExecute ? callCount * instructionsPerCall : 0;
    finding.kernelCost += finding.cost;
    if (isKnownToExecute) {
      finding.costChange = makeRemovalChange(statement);
      finding.uncertainty |= {ir::Reason::PipeTable};
      finding.message = llvm::formatv(
          "this printf runs {0} in the launch, with thousands of instructions each time",
          callCount == 1 ? "once" : formatRounded(callCount) + " times");
      // A few lines of output have a fixed cost that does not grow with the launch.
      if (callCount < static_cast<double>(ir::getVolume(context.profile.launch.grid)) / 2 ||
          callCount == 1)
        finding.downgradeReason = "few warps print";
      if (hasNoGlobalStores)
        finding.downgradeReason = "the kernel stores no result, so printing is its purpose";
    } else {
      finding.message = "this printf costs a stack frame and registers even if it never runs";
    }
    finding.evidence = {llvm::formatv("{0} B of stack and {1} registers per thread",
                                      context.kernel.resources.stackBytes,
                                      context.profile.occupancy.registersPerThread)};
  }
}

}  // namespace

constexpr Rule kDevicePrintfRule{
    .name = "device-printf",
    .runCheck = checkDevicePrintf,
    .suggestion = "keep it under #ifndef NDEBUG, or write a flag that the host reads",
};

}  // namespace warplint::lint
