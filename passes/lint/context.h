// LintContext: one launch of one kernel, with the queries that the lint rules share.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "passes/lint/finding.h"
#include "passes/lint/samples.h"

namespace warplint::lint {

/// Queries on the source text, which tell whether the user intended what the machine code does.
/// Each returns nullopt if the source is unavailable.
struct SourceQueries {
  using Query = std::function<std::optional<bool>(ir::SourceLine)>;

  /// Whether the line contains a `/` or `%` operator.
  Query hasDivision = [](ir::SourceLine) { return std::nullopt; };
  /// Whether the line mentions the type `double` or a name declared with that type.
  Query mentionsDouble = [](ir::SourceLine) { return std::nullopt; };
};

/// Indices into `Kernel::instructions`.
using InstructionList = std::vector<uint32_t>;

class LintContext {
 public:
  LintContext(const profile::Profile& profile, const SourceQueries& sourceQueries);

  const ir::Kernel& kernel;
  const flow::Cfg& cfg;
  const profile::Profile& profile;
  const SourceQueries& sourceQueries;
  RequestSamples samples;

  [[nodiscard]] const ir::Instruction& getInstruction(uint32_t index) const {
    return kernel.instructions[index];
  }
  [[nodiscard]] const ir::MemoryAccess& getAccess(uint32_t index) const {
    return getInstruction(index).access.value();
  }
  /// These return the profile's counts as plain numbers. A data-dependent count has the value
  /// observed with synthetic input.
  [[nodiscard]] double countExecutions(const InstructionList& instructions) const;
  [[nodiscard]] double sumCounter(const InstructionList& instructions,
                                  memory::MemoryCounter counter) const;
  [[nodiscard]] double getCounterTotal(memory::MemoryCounter counter) const;
  /// Returns the uncertainty of `counter`, or of the execution count if `counter` is nullopt. An
  /// unknown basis is reported as `Reason::SyntheticInput`, so the result is at worst an estimate.
  [[nodiscard]] ir::Uncertainty getUncertainty(
      const InstructionList& instructions,
      std::optional<memory::MemoryCounter> counter = std::nullopt) const;

  /// Returns the instructions that at least one thread executes and that satisfy `predicate`.
  [[nodiscard]] InstructionList selectInstructions(
      llvm::function_ref<bool(uint32_t)> predicate) const;
  /// Like `selectInstructions`, but considers only memory accesses.
  [[nodiscard]] InstructionList selectAccesses(
      llvm::function_ref<bool(uint32_t, const ir::MemoryAccess&)> predicate) const;
  /// Groups `instructions` by `getKey(index)`. Groups are ordered by their first instruction.
  template <class Key>
  static std::vector<InstructionList> groupByKey(const InstructionList& instructions,
                                                 const Key& getKey) {
    std::map<decltype(getKey(0U)), size_t> groupIndices;
    std::vector<InstructionList> groups;
    for (const uint32_t index : instructions) {
      const auto [entry, inserted] = groupIndices.emplace(getKey(index), groups.size());
      (inserted ? groups.emplace_back() : groups[entry->second]).push_back(index);
    }
    return groups;
  }
  /// Groups by inline stack, so that the copies of an unrolled statement form one group.
  [[nodiscard]] std::vector<InstructionList> groupByStatement(
      const InstructionList& instructions) const;

  /// For an instruction in a subroutine, returns the most frequently executed call to that
  /// subroutine. Otherwise returns `index`.
  [[nodiscard]] uint32_t getCaller(uint32_t index) const { return callers_[index]; }
  /// Like `getCaller`, but only steps out of compiler-generated routines, which have no source
  /// lines.
  [[nodiscard]] uint32_t resolveUserInstruction(uint32_t index) const;
  /// Whether the instruction was inlined from a CUDA toolkit header or is in a compiler-generated
  /// routine.
  [[nodiscard]] bool isInLibrary(uint32_t index) const;

  /// These return the backward and the forward slice of `roots`. The traversal includes only
  /// instructions for which `shouldVisit` returns true.
  [[nodiscard]] InstructionList findProducers(const InstructionList& roots,
                                              llvm::function_ref<bool(uint32_t)> shouldVisit) const;
  [[nodiscard]] InstructionList findConsumers(const InstructionList& roots,
                                              llvm::function_ref<bool(uint32_t)> shouldVisit) const;

  /// Creates a finding on `instructions`, sorted by decreasing cost. The cost is the sum of
  /// `counter`, or the execution count if `counter` is nullopt.
  [[nodiscard]] Finding makeFinding(
      const InstructionList& instructions,
      std::optional<memory::MemoryCounter> counter = std::nullopt) const;

 private:
  void findCallers();

  InstructionList callers_;
  std::vector<bool> isCompilerRoutine_;
};

/// Whether the result can differ between lanes even if the inputs are uniform: the instruction
/// reads a thread index, or data from non-constant memory.
bool isSourceOfDivergence(const ir::Instruction& instruction);

/// Returns the change that removes the bank conflicts of the shared-memory `accesses`.
timing::CostChange makeConflictFreeChange(const LintContext& context,
                                          const InstructionList& accesses);
/// Returns the change that removes `instructions` from the kernel.
timing::CostChange makeRemovalChange(const InstructionList& instructions);

/// Formats `number` as "32" or "3.5". The decimal is omitted if `number` is at least 20 or nearly
/// an integer.
std::string formatRounded(double number);
/// Returns "load", "store", "copy" or "atomic".
std::string formatAccessKind(const ir::MemoryAccess& access);

}  // namespace warplint::lint
