// Rule divergent-constant. The constant cache serves one address at a time, so a request is
// serialized over its distinct addresses.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "passes/lint/rules.h"

namespace warplint::lint {
namespace {

void checkDivergentConstant(const LintContext& context, std::vector<Finding>& findings) {
  const InstructionList accesses =
      context.selectAccesses([&](uint32_t index, const ir::MemoryAccess& access) {
        // Skip compiler-generated tables, such as the jump table of a switch: the user cannot move
        // them.
        const InstructionList jumpConsumers =
            context.findConsumers({index}, [&](uint32_t consumer) {
              return context.getInstruction(consumer).control.flow == ir::Flow::Switch ||
                     context.getInstruction(consumer).category == ir::Category::Shift;
            });
        return access.space == ir::MemorySpace::Constant &&
               context.samples.getInstructionSamples(index).getMeanAddressCount() > 1 &&
               !context.isInLibrary(index) && llvm::none_of(jumpConsumers, [&](uint32_t consumer) {
                 return context.getInstruction(consumer).control.flow == ir::Flow::Switch;
               });
      });
  // Report one finding per table. The displacement in an instruction's address identifies the
  // table.
  const auto getTableOffset = [&](uint32_t index) {
    const auto accessOperation = std::ranges::find(context.getInstruction(index).operations,
                                                   ir::Op::Access, &ir::Operation::op);
    return accessOperation->displacement;
  };
  const auto countConstantPasses = [&](uint32_t index) {
    return context.countExecutions({index}) *
           context.samples.getInstructionSamples(index).getMeanAddressCount();
  };
  for (const InstructionList& group : LintContext::groupByKey(accesses, getTableOffset)) {
    Finding& finding = findings.emplace_back(context.makeFinding(group));
    finding.idealCost = finding.cost;
    finding.cost = 0;
    timing::CostChange& change = finding.costChange.emplace();
    for (const uint32_t index : group) {
      finding.cost += countConstantPasses(index);
      change.costScales[index].pipe =
          static_cast<float>(context.countExecutions({index}) / countConstantPasses(index));
    }
    finding.kernelCost = 0;
    for (const uint32_t index :
         context.selectAccesses([](uint32_t, const ir::MemoryAccess& access) {
           return access.space == ir::MemorySpace::Constant;
         }))
      finding.kernelCost += countConstantPasses(index);
    finding.unit = "constant accesses";
    const uint32_t firstIndex = finding.instructions.front();
    if (isPatternDataDependent(context.profile.instructions[firstIndex]))
      finding.uncertainty |= {ir::Reason::SyntheticInput};
    finding.message = llvm::formatv(
        "the lanes read {0} different addresses of constant memory, which serves one at a time",
        formatRounded(finding.cost / finding.idealCost));
    finding.evidence = {isPatternDataDependent(context.profile.instructions[firstIndex])
                            ? "lanes: each at a data-dependent index"
                            : "lanes: the index depends on the thread"};
  }
}

}  // namespace

constexpr Rule kDivergentConstantRule{
    .name = "divergent-constant",
    .runCheck = checkDivergentConstant,
    .suggestion = "copy the table to shared memory, or keep it in global memory",
};

}  // namespace warplint::lint
