// Rule local-array. Registers are not addressable, so an array that is dynamically indexed or whose
// address is taken is placed on the stack (local memory), and each store to it is written through
// to L2. printf arguments are also passed on the stack; device-printf reports those.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "passes/lint/rules.h"

namespace warplint::lint {
namespace {

/// Half of the register space of a thread.
constexpr uint32_t kMaxRegisterArrayBytes = 512;

bool isExternalCallArgument(const LintContext& context, uint32_t index) {
  // The call terminates the basic block of the store or the next one.
  const uint32_t blockIndex = context.cfg.instructionToBlock[index];
  return llvm::any_of(llvm::ArrayRef(context.cfg.blocks).drop_front(blockIndex).take_front(2),
                      [&](const flow::Cfg::Block& basicBlock) {
                        return context.getInstruction(basicBlock.end - 1).control.flow ==
                               ir::Flow::ExternalCall;
                      });
}

void checkLocalArray(const LintContext& context, std::vector<Finding>& findings) {
  const InstructionList accesses =
      context.selectAccesses([&](uint32_t index, const ir::MemoryAccess& access) {
        return !access.spill &&
               context.sumCounter({index}, memory::MemoryCounter::LocalSectors) > 0 &&
               !isExternalCallArgument(context, index);
      });
  if (accesses.empty()) return;
  Finding& finding = findings.emplace_back(context.makeFinding(accesses));
  finding.costChange = makeRemovalChange(accesses);
  finding.minSeverity = Severity::Note;
  finding.message =
      llvm::formatv("an array is stored in local memory: a warp makes {0} accesses to it",
                    formatRounded(finding.cost / context.countExecutions({0})));
  finding.evidence = {
      llvm::formatv("{0} B of stack per thread", context.kernel.resources.stackBytes)};
  const auto calleeAccess = llvm::find_if(
      finding.instructions, [&](uint32_t index) { return context.getCaller(index) != index; });
  const auto dynamicAccess = llvm::find_if(finding.instructions, [&](uint32_t index) {
    return llvm::any_of(context.getInstruction(index).operations,
                        [](const ir::Operation& operation) {
                          return operation.op == ir::Op::Access &&
                                 operation.getSources().front() != ir::kStackPointer;
                        });
  });
  if (calleeAccess != finding.instructions.end()) {
    const uint32_t callIndex = context.getCaller(*calleeAccess);
    finding.instructions.insert(finding.instructions.begin(), callIndex);
    finding.focus = Focus::Call;
    finding.evidence.emplace_back("it is used in a function that is not inlined");
    finding.suggestion = "inline the function, or pass and return the values themselves";
    return;
  }
  if (dynamicAccess != finding.instructions.end()) {
    std::rotate(finding.instructions.begin(), dynamicAccess, dynamicAccess + 1);
    finding.focus = ir::readsMemory(context.getAccess(finding.instructions.front())) ? Focus::Load
                                                                                     : Focus::Store;
    finding.evidence.emplace_back("its index here is not a compile-time constant");
  }
  if (context.kernel.resources.stackBytes > kMaxRegisterArrayBytes)
    finding.downgradeReason = "the array is too large for registers";
}

}  // namespace

constexpr Rule kLocalArrayRule{
    .name = "local-array",
    .runCheck = checkLocalArray,
    .suggestion =
        "index it by constants, with loops of a fixed length and #pragma unroll, or move it to "
        "shared memory",
};

}  // namespace warplint::lint
