// How the interpretation of a launch ended.
#pragma once

#include "passes/ir/uncertainty.h"

namespace warplint::interpreter {

/// In order of increasing severity.
enum class RunOutcome : uint8_t {
  Completed,
  /// The launch is too irregular for the step budget, so only a sample of its warps was run.
  Sampled,
  /// The kernel traps or fails an assertion, whatever its input data.
  Trapped,
  /// A count does not fit in 64 bits.
  Overflowed,
  /// A single warp exceeded the step budget, or was proved not to terminate.
  StepBudgetExhausted,
};

struct RunStatus {
  RunOutcome outcome = RunOutcome::Completed;
  /// For `Trapped` and `StepBudgetExhausted`, the instruction at which execution stopped.
  uint32_t instructionIndex = 0;

  auto operator<=>(const RunStatus&) const = default;

  /// Joins two statuses by keeping the more severe one.
  RunStatus& operator|=(RunStatus other) { return *this = std::max(*this, other); }

  /// Returns true if no count of the launch is reliable.
  [[nodiscard]] bool isAborted() const { return outcome >= RunOutcome::Trapped; }

  /// Returns the uncertainty that this status adds to every count.
  [[nodiscard]] ir::Uncertainty getUncertainty() const {
    switch (outcome) {
      case RunOutcome::Completed: break;
      case RunOutcome::Sampled: return {ir::Reason::Sampled};
      case RunOutcome::Trapped: return {ir::Reason::Trap, instructionIndex};
      case RunOutcome::Overflowed: return {ir::Reason::Overflow};
      case RunOutcome::StepBudgetExhausted: return {ir::Reason::StepBudget, instructionIndex};
    }
    return {};
  }
};

}  // namespace warplint::interpreter
