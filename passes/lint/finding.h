// Finding, the report of one lint rule about one root cause in one kernel, and the table of rules.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "passes/ir/instruction.h"
#include "passes/ir/uncertainty.h"
#include "passes/timing/cost_change.h"

namespace warplint::lint {

enum class Severity : uint8_t { Note, Warning };

constexpr std::string_view getName(Severity severity) {
  return severity == Severity::Warning ? "warning" : "note";
}

/// The kind of token to highlight on the source line of a finding.
enum class Focus : uint8_t { Load, Store, Call, Division, Double, Condition, Statement, Kernel };

struct Finding {
  std::string_view rule;
  /// Instruction indices, by decreasing cost. The finding is located at the first one.
  std::vector<uint32_t> instructions;
  Focus focus = Focus::Statement;
  /// Overrides the source lines of `instructions` when the compiler has attributed them to the
  /// wrong line.
  std::vector<ir::SourceLine> lines;
  std::string message;
  /// Supporting text, printed below `message` in a fixed-width font.
  std::vector<std::string> evidence;
  /// If empty, `Rule::suggestion` is used.
  std::string suggestion;

  /// `cost` and `idealCost` are the current and the achievable cost of `instructions`, summed over
  /// the launch. `kernelCost` is the cost of the whole kernel. All three are in `unit`.
  double cost = 0;
  double idealCost = 0;
  double kernelCost = 0;
  std::string_view unit;
  ir::Uncertainty uncertainty;
  /// The effect of the fix, from which the performance model predicts `speedup`. A finding that is
  /// not about performance, or whose effect the model cannot represent, has none.
  std::optional<timing::CostChange> costChange;

  /// The severity that the rule itself assigns. The finding is reported with at least this
  /// severity, whatever its speedup.
  std::optional<Severity> minSeverity;
  /// If not empty, the reason why the finding is at most a note.
  std::string downgradeReason;

  // `lintKernel` sets the remaining fields.
  /// The ratio of the time before the fix to the time after it: 1.5 means 1.5 times as fast. Set if
  /// `costChange` is.
  std::optional<double> speedup;
  Severity severity = Severity::Note;
  std::string assumption;

  [[nodiscard]] double getCostFraction() const { return kernelCost > 0 ? cost / kernelCost : 0; }
};

class LintContext;

struct Rule {
  std::string_view name;
  /// Appends one finding per root cause.
  void (*runCheck)(const LintContext&, std::vector<Finding>&);
  /// The suggestion for findings that have no more specific one.
  std::string_view suggestion;
};

/// Returns the rules of passes/lint/rules.def.
std::span<const Rule> getAllRules();

}  // namespace warplint::lint
