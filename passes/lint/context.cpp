#include "passes/lint/context.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

#include "passes/profile/explain.h"

namespace warplint::lint {

using memory::MemoryCounter;

namespace {

InstructionList computeTransitiveClosure(
    const std::vector<std::vector<flow::DependencyEdges>>& links, InstructionList worklist,
    llvm::function_ref<bool(uint32_t)> shouldVisit) {
  llvm::DenseSet<uint32_t> visited(worklist.begin(), worklist.end());
  InstructionList result;
  while (!worklist.empty()) {
    const uint32_t index = worklist.back();
    worklist.pop_back();
    for (const flow::DependencyEdges& link : links[index])
      for (const uint32_t neighbor : link.instructions)
        if (visited.insert(neighbor).second && shouldVisit(neighbor)) {
          result.push_back(neighbor);
          worklist.push_back(neighbor);
        }
  }
  std::ranges::sort(result);
  return result;
}

std::string_view getCostUnit(std::optional<MemoryCounter> counter) {
  if (!counter) return "instructions";
  if (*counter == MemoryCounter::GlobalRequests) return "global requests";
  if (*counter == MemoryCounter::LocalSectors) return "local sectors";
  return memory::getAddressSpace(*counter) == ir::MemorySpace::Shared ? "shared wavefronts"
                                                                      : "global sectors";
}

}  // namespace

LintContext::LintContext(const profile::Profile& profile, const SourceQueries& sourceQueries)
    : kernel(profile.context.getKernel()),
      cfg(profile.context.getCfg()),
      profile(profile),
      sourceQueries(sourceQueries),
      samples(profile) {
  findCallers();
}

void LintContext::findCallers() {
  const auto instructionCount = static_cast<uint32_t>(kernel.instructions.size());
  std::map<uint32_t, uint32_t> hottestCalls;
  for (uint32_t i = 0; i < instructionCount; ++i)
    if (const ir::Control& control = getInstruction(i).control;
        control.flow == ir::Flow::Call && !control.targets.empty()) {
      uint32_t& hottestCall =
          hottestCalls.emplace(getInstruction(control.targets.front()).offset, i).first->second;
      if (countExecutions({i}) > countExecutions({hottestCall})) hottestCall = i;
    }
  callers_.resize(instructionCount);
  isCompilerRoutine_.resize(instructionCount);
  for (uint32_t i = 0; i < instructionCount; ++i) {
    callers_[i] = i;
    const auto nextRoutine = std::ranges::upper_bound(kernel.subroutines, getInstruction(i).offset,
                                                      {}, &ir::Subroutine::offset);
    if (nextRoutine == kernel.subroutines.begin()) continue;
    const ir::Subroutine& routine = nextRoutine[-1];
    isCompilerRoutine_[i] = llvm::StringRef(routine.name).contains("__internal_") ||
                            routine.name.starts_with("__cuda_sm");
    if (const auto call = hottestCalls.find(routine.offset); call != hottestCalls.end())
      callers_[i] = call->second;
  }
}

double LintContext::countExecutions(const InstructionList& instructions) const {
  double sum = 0;
  for (const uint32_t index : instructions)
    sum += static_cast<double>(profile.instructions[index].executed.value);
  return sum;
}

double LintContext::sumCounter(const InstructionList& instructions, MemoryCounter counter) const {
  double sum = 0;
  for (const uint32_t index : instructions)
    sum += static_cast<double>(profile.instructions[index].memory[counter].value);
  return sum;
}

double LintContext::getCounterTotal(MemoryCounter counter) const {
  return static_cast<double>(profile.total.counts.memory[counter].value);
}

ir::Uncertainty LintContext::getUncertainty(const InstructionList& instructions,
                                            std::optional<MemoryCounter> counter) const {
  ir::Uncertainty uncertainty;
  for (const uint32_t index : instructions) {
    const profile::Counts& counts = profile.instructions[index];
    uncertainty |= counter ? counts.memory[*counter].uncertainty : counts.executed.uncertainty;
  }
  return uncertainty.getBasis() == ir::Basis::Unknown ? ir::Uncertainty{ir::Reason::SyntheticInput}
                                                      : uncertainty;
}

InstructionList LintContext::selectInstructions(
    llvm::function_ref<bool(uint32_t)> predicate) const {
  InstructionList result;
  for (uint32_t i = 0; i < kernel.instructions.size(); ++i)
    if (profile.instructions[i].threadsPredicatedOn.value != 0 && predicate(i)) result.push_back(i);
  return result;
}

InstructionList LintContext::selectAccesses(
    llvm::function_ref<bool(uint32_t, const ir::MemoryAccess&)> predicate) const {
  return selectInstructions([&](uint32_t i) {
    return getInstruction(i).access && getAccess(i).bytes != 0 && predicate(i, getAccess(i));
  });
}

std::vector<InstructionList> LintContext::groupByStatement(
    const InstructionList& instructions) const {
  return groupByKey(instructions, [&](uint32_t index) {
    return getInstruction(resolveUserInstruction(index)).frames;
  });
}

uint32_t LintContext::resolveUserInstruction(uint32_t index) const {
  for (size_t depth = 0; depth < kernel.subroutines.size() && isCompilerRoutine_[index]; ++depth)
    index = callers_[index];
  return index;
}

bool LintContext::isInLibrary(uint32_t index) const {
  const std::vector<ir::SourceLine>& frames = getInstruction(index).frames;
  return isCompilerRoutine_[index] ||
         (!frames.empty() && profile::isLibraryHeader(kernel.files[frames.front().file]));
}

InstructionList LintContext::findProducers(const InstructionList& roots,
                                           llvm::function_ref<bool(uint32_t)> shouldVisit) const {
  return computeTransitiveClosure(profile.context.getDependencies().producers, roots, shouldVisit);
}

InstructionList LintContext::findConsumers(const InstructionList& roots,
                                           llvm::function_ref<bool(uint32_t)> shouldVisit) const {
  return computeTransitiveClosure(profile.context.getDependencies().consumers, roots, shouldVisit);
}

Finding LintContext::makeFinding(const InstructionList& instructions,
                                 std::optional<MemoryCounter> counter) const {
  Finding finding;
  finding.cost = counter ? sumCounter(instructions, *counter) : countExecutions(instructions);
  finding.kernelCost = counter ? getCounterTotal(*counter)
                               : static_cast<double>(profile.total.counts.executed.value);
  finding.unit = getCostUnit(counter);
  finding.uncertainty = getUncertainty(instructions, counter);
  const auto getCost = [&](const InstructionList& statementPart) {
    return counter ? sumCounter(statementPart, *counter) : countExecutions(statementPart);
  };
  std::vector<InstructionList> statements = groupByStatement(instructions);
  std::ranges::sort(statements, {}, [&](const InstructionList& statementPart) {
    return std::pair(-getCost(statementPart), statementPart.front());
  });
  for (InstructionList& statement : statements) {
    std::ranges::sort(statement, {},
                      [&](uint32_t index) { return std::pair(-getCost({index}), index); });
    llvm::append_range(finding.instructions, statement);
  }
  if (const auto& firstAccess = getInstruction(finding.instructions.front()).access)
    finding.focus = ir::isAtomic(*firstAccess)      ? Focus::Call
                    : ir::readsMemory(*firstAccess) ? Focus::Load
                                                    : Focus::Store;
  return finding;
}

bool isSourceOfDivergence(const ir::Instruction& instruction) {
  if (instruction.access) return instruction.access->space != ir::MemorySpace::Constant;
  return llvm::any_of(instruction.operations, [](const ir::Operation& operation) {
    const auto special = static_cast<ir::SpecialRegister>(operation.mode.detail);
    return operation.op == ir::Op::SpecialRegister &&
           (special <= ir::SpecialRegister::ThreadZ || special == ir::SpecialRegister::Lane);
  });
}

timing::CostChange makeConflictFreeChange(const LintContext& context,
                                          const InstructionList& accesses) {
  timing::CostChange change;
  for (const uint32_t index : accesses)
    change.costScales[index].l1 = static_cast<float>(
        1 - context.sumCounter({index}, MemoryCounter::BankConflicts) /
                std::max(context.sumCounter({index}, MemoryCounter::HardwareWavefronts), 1.0));
  return change;
}

timing::CostChange makeRemovalChange(const InstructionList& instructions) {
  timing::CostChange change;
  change.scaleCosts(instructions, {.issue = 0, .pipe = 0, .l1 = 0});
  return change;
}

std::string formatRounded(double number) {
  if (number >= 20 || std::abs(number - std::round(number)) < 0.05)
    return llvm::formatv("{0:N}", std::llround(number));
  return llvm::formatv("{0:F1}", number);
}

std::string formatAccessKind(const ir::MemoryAccess& access) {
  return ir::isAtomic(access)         ? "atomic"
         : ir::copiesToShared(access) ? "copy"
         : ir::readsMemory(access)    ? "load"
                                      : "store";
}

}  // namespace warplint::lint
