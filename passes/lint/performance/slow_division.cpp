// Rule slow-division. The GPU has no integer divider. Division by a variable compiles to a float
// reciprocal and a correction, about 20 instructions; a 64-bit division is a call. This is
// avoidable only if the divisor is the same for all threads, so that the host can precompute a
// multiplier.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

#include "passes/lint/rules.h"
#include "passes/profile/explain.h"

namespace warplint::lint {

using ir::SourceLine;

namespace {

/// The fraction of the cost that remains when a multiplication and a shift replace the division.
constexpr float kRemainingCostFraction = 0.2;

/// Whether `instruction` can be a part of a division, rather than of the address computation that
/// uses its result.
bool isArithmetic(const ir::Instruction& instruction, ir::CodeLevel level) {
  const bool computesAddress =
      (instruction.productPart == ir::ProductPart::Wide && level == ir::CodeLevel::Sass) ||
      (instruction.isShiftAdd && instruction.pipe != ir::Pipe::Uniform);
  return !instruction.access && instruction.category != ir::Category::Fp32 &&
         instruction.category != ir::Category::Collective && !computesAddress;
}

std::optional<SourceLine> getSourceLine(const LintContext& context, uint32_t index) {
  return profile::findUserSourceLine(context.kernel,
                                     context.getInstruction(context.resolveUserInstruction(index)));
}

std::optional<bool> hasSourceDivision(const LintContext& context, uint32_t index) {
  const auto line = getSourceLine(context, index);
  return line ? context.sourceQueries.hasDivision(*line) : std::nullopt;
}

/// The fast path of a 64-bit division has no line information, so it inherits the line of nearby
/// code. Returns the likely true lines: nearby lines that contain a division but have no
/// instructions. Lines above the first nearby line with instructions are excluded, because they
/// belong to another function.
std::vector<SourceLine> findUnattributedLines(const LintContext& context,
                                              const InstructionList& divisionStarts) {
  constexpr uint32_t kMaxLineDistance = 8;
  std::set<SourceLine> result;
  for (const uint32_t index : divisionStarts) {
    const auto [file, line] = getSourceLine(context, index).value();
    const auto& lines = context.profile.lines;
    const auto firstEntry =
        lines.lower_bound({file, std::max(line, 2 * kMaxLineDistance) - 2 * kMaxLineDistance});
    const uint32_t firstCodeLine =
        firstEntry == lines.end() ? line : std::min(firstEntry->first.line, line);
    for (SourceLine candidate{file,
                              std::max(firstCodeLine + kMaxLineDistance, line) - kMaxLineDistance};
         candidate.line <= line + kMaxLineDistance; ++candidate.line)
      if (!lines.contains(candidate) &&
          context.sourceQueries.hasDivision(candidate).value_or(false))
        result.insert(candidate);
  }
  return {result.begin(), result.end()};
}

bool hasUniformDivisor(const LintContext& context, uint32_t startIndex) {
  const bool isInCompilerRoutine = context.resolveUserInstruction(startIndex) != startIndex;
  return llvm::none_of(
      context.findProducers({startIndex},
                            [&](uint32_t index) {
                              return isInCompilerRoutine ||
                                     context.resolveUserInstruction(index) == index;
                            }),
      [&](uint32_t index) { return isSourceOfDivergence(context.getInstruction(index)); });
}

bool isShortlyAfter(SourceLine line, SourceLine previousLine) {
  constexpr uint32_t kMaxLineDistance = 3;
  return line.line != 0 && line.file == previousLine.file &&
         line.line - previousLine.line <= kMaxLineDistance;
}

/// Merges divisions on nearby lines with equal execution counts: they decompose the same linear
/// index and share one fix.
std::vector<InstructionList> mergeAdjacentStatements(const LintContext& context,
                                                     std::vector<InstructionList> statements) {
  const auto getSortKey = [&](const InstructionList& instructions) {
    return std::pair(getSourceLine(context, instructions.front()).value_or(SourceLine{}),
                     instructions.front());
  };
  std::ranges::sort(statements, {}, getSortKey);
  std::vector<InstructionList> groups;
  SourceLine previousLine{};
  for (const InstructionList& statement : statements) {
    const SourceLine line = getSortKey(statement).first;
    if (groups.empty() || !isShortlyAfter(line, previousLine) ||
        context.countExecutions({statement.front()}) !=
            context.countExecutions({groups.back().front()}))
      groups.emplace_back();
    llvm::append_range(groups.back(), statement);
    previousLine = line;
  }
  return groups;
}

Finding makeDivisionFinding(const LintContext& context, const InstructionList& divisionStarts,
                            const std::vector<Finding>& previousFindings) {
  std::set<std::optional<SourceLine>> lines;
  for (const uint32_t index : divisionStarts) lines.insert(getSourceLine(context, index));
  // Divisions on several lines can share one reciprocal.
  InstructionList instructions = divisionStarts;
  for (const uint32_t index : context.findConsumers(divisionStarts, [&](uint32_t index) {
         const ir::Instruction& instruction = context.getInstruction(index);
         return isArithmetic(instruction, context.kernel.level) &&
                (lines.contains(getSourceLine(context, index)) ||
                 (hasSourceDivision(context, index).value_or(false) &&
                  !instruction.startsIntegerDivision));
       }))
    if (llvm::none_of(previousFindings, [&](const Finding& other) {
          return llvm::is_contained(other.instructions, index);
        }))
      instructions.push_back(index);
  Finding finding = context.makeFinding(instructions);
  std::ranges::rotate(finding.instructions,
                      llvm::find(finding.instructions, divisionStarts.front()));
  finding.focus = Focus::Division;
  finding.costChange.emplace().scaleCosts(
      instructions, {.issue = kRemainingCostFraction, .pipe = kRemainingCostFraction});
  double machineInstructionCount = 0;
  for (const uint32_t index : instructions)
    machineInstructionCount +=
        context.countExecutions({index}) * context.getInstruction(index).expansionFactor;
  finding.idealCost = kRemainingCostFraction * finding.cost;
  finding.message =
      llvm::formatv("this integer division by a variable{0} takes {1} instructions per warp",
                    lines.size() > 1 ? ", with those near it," : "",
                    formatRounded(machineInstructionCount / context.countExecutions({0})));
  finding.evidence = {"the divisor is the same for every thread"};
  return finding;
}

void checkSlowDivision(const LintContext& context, std::vector<Finding>& findings) {
  const InstructionList divisionStarts = context.selectInstructions([&](uint32_t index) {
    return context.getInstruction(index).startsIntegerDivision &&
           (!context.isInLibrary(index) || context.resolveUserInstruction(index) != index) &&
           hasUniformDivisor(context, index);
  });
  // To unroll a loop, the compiler divides by the loop step once per warp. Such a division is not
  // the user's.
  const auto isRepeated = [&](const InstructionList& instructions) {
    return context.countExecutions(instructions) > context.countExecutions({0});
  };
  std::vector<InstructionList> statements;
  InstructionList misattributedStarts;
  for (const InstructionList& statement : context.groupByStatement(divisionStarts)) {
    const std::optional<bool> isInSource = hasSourceDivision(context, statement.front());
    if (isInSource.value_or(isRepeated(statement)))
      statements.push_back(statement);
    else if (isInSource)
      llvm::append_range(misattributedStarts, statement);
  }
  std::vector<SourceLine> unattributedLines = findUnattributedLines(context, misattributedStarts);
  if (!isRepeated(misattributedStarts)) unattributedLines.clear();
  for (const InstructionList& group : mergeAdjacentStatements(context, std::move(statements))) {
    const SourceLine line = getSourceLine(context, group.front()).value_or(SourceLine{});
    if (unattributedLines.empty() || !isShortlyAfter(line, unattributedLines.back())) {
      findings.push_back(makeDivisionFinding(context, group, findings));
      continue;
    }
    llvm::append_range(misattributedStarts, group);
    unattributedLines.push_back(line);
  }
  if (unattributedLines.empty()) return;
  findings.push_back(makeDivisionFinding(context, misattributedStarts, findings));
  findings.back().lines = unattributedLines;
}

}  // namespace

constexpr Rule kSlowDivisionRule{
    .name = "slow-division",
    .runCheck = checkSlowDivision,
    .suggestion =
        "make the divisor a constant, take the indices from the grid's axes, or multiply by a "
        "reciprocal that the host precomputes; prefer 32-bit unsigned indices",
};

}  // namespace warplint::lint
