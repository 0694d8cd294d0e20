// Rule fp64-promotion. A literal such as 0.5, or pow with an integer argument, promotes float
// arithmetic to double. The promotion is considered accidental if the doubles are converted from
// narrower values and back: none is loaded, stored or loop-carried, and the source line does not
// mention `double`.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "passes/lint/rules.h"
#include "passes/profile/explain.h"

namespace warplint::lint {

using ir::Instruction;

namespace {

/// The fraction of the instructions that remains when the arithmetic is done in float.
constexpr float kFloatInstructionFraction = 0.25;
/// A promotion with this fraction of the kernel's instructions is a note even if it costs no time
/// on the target GPU. Only sm_80, sm_90 and sm_100 have 32 or 64 FP64 lanes per SM; the other
/// architectures have 2, and the same source is often compiled for them too.
constexpr double kMinReportedFp64Fraction = 0.02;

bool isDoubleConversion(const Instruction& instruction, bool toDouble) {
  return llvm::any_of(instruction.operations, [&](const ir::Operation& operation) {
    return operation.op == ir::Op::Convert &&
           (toDouble ? operation.mode.to : operation.mode.from) == ir::Type::F64;
  });
}

bool isFp64Instruction(const Instruction& instruction) {
  return instruction.pipe == ir::Pipe::Fp64 || isDoubleConversion(instruction, true) ||
         isDoubleConversion(instruction, false);
}

/// Moves and selects propagate a double without changing it.
bool isMoveOrSelect(const Instruction& instruction) {
  return instruction.category == ir::Category::Move || instruction.category == ir::Category::Select;
}

bool isIntentionalDouble(const LintContext& context, const InstructionList& statement) {
  const auto line = profile::findUserSourceLine(
      context.kernel, context.getInstruction(context.resolveUserInstruction(statement.front())));
  if (line && context.sourceQueries.mentionsDouble(*line).value_or(false)) return true;
  return llvm::any_of(statement, [&](uint32_t index) {
    if (context.getInstruction(index).pipe != ir::Pipe::Fp64 ||
        context.resolveUserInstruction(index) != index)
      return false;
    bool hasWideAccess = false;
    const auto shouldVisit = [&](uint32_t otherIndex) {
      const Instruction& instruction = context.getInstruction(otherIndex);
      hasWideAccess |= instruction.access && instruction.access->bytes >= 8 &&
                       instruction.access->space != ir::MemorySpace::Constant;
      return instruction.pipe == ir::Pipe::Fp64 || isMoveOrSelect(instruction);
    };
    InstructionList forwardSlice = context.findConsumers({index}, shouldVisit);
    std::ignore = context.findProducers({index}, shouldVisit);
    forwardSlice.push_back(index);
    const bool isLoopCarried =
        !context.isInLibrary(index) &&
        llvm::any_of(context.profile.context.getDependencies().producers[index],
                     [&](const flow::DependencyEdges& link) {
                       return std::ranges::find_first_of(link.instructions, forwardSlice) !=
                              link.instructions.end();
                     });
    return hasWideAccess || isLoopCarried;
  });
}

void checkFp64Promotion(const LintContext& context, std::vector<Finding>& findings) {
  const InstructionList fp64Instructions = context.selectInstructions(
      [&](uint32_t index) { return isFp64Instruction(context.getInstruction(index)); });
  if (llvm::none_of(fp64Instructions, [&](uint32_t index) {
        return isDoubleConversion(context.getInstruction(index), true);
      }))
    return;
  const auto getSourceLine = [&](uint32_t index) {
    return profile::findUserSourceLine(
        context.kernel, context.getInstruction(context.resolveUserInstruction(index)));
  };
  for (const InstructionList& statement :
       LintContext::groupByKey(fp64Instructions, getSourceLine)) {
    const auto hasInstruction = [&](auto predicate) {
      return llvm::any_of(statement,
                          [&](uint32_t index) { return predicate(context.getInstruction(index)); });
    };
    if (!hasInstruction(
            [](const Instruction& instruction) { return instruction.pipe == ir::Pipe::Fp64; }) ||
        isIntentionalDouble(context, statement))
      continue;
    // A double-precision math library function also executes many integer instructions; include
    // them.
    const InstructionList instructions = context.selectInstructions([&](uint32_t index) {
      return llvm::is_contained(statement, index) ||
             (context.isInLibrary(index) && llvm::any_of(statement, [&](uint32_t otherIndex) {
                return context.isInLibrary(otherIndex) &&
                       context.resolveUserInstruction(otherIndex) != otherIndex &&
                       context.resolveUserInstruction(otherIndex) ==
                           context.resolveUserInstruction(index);
              }));
    });
    Finding& finding = findings.emplace_back(context.makeFinding(instructions));
    finding.focus = Focus::Double;
    finding.costChange.emplace().scaleCosts(
        instructions, {.issue = kFloatInstructionFraction, .pipe = 0, .l1 = 0});
    finding.idealCost = kFloatInstructionFraction * finding.cost;
    if (finding.getCostFraction() >= kMinReportedFp64Fraction) finding.minSeverity = Severity::Note;
    finding.message = llvm::formatv(
        "float arithmetic is done in double here: a warp runs {0} FP64 instructions and "
        "conversions",
        formatRounded(context.countExecutions(statement) / context.countExecutions({0})));
    finding.evidence = {"the values are converted from narrower types and back"};
  }
}

}  // namespace

constexpr Rule kFp64PromotionRule{
    .name = "fp64-promotion",
    .runCheck = checkFp64Promotion,
    .suggestion = "write the literals as floats (0.5f), and call the float functions (powf)",
};

}  // namespace warplint::lint
