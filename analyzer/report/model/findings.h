// The model of the reports of `check`, `compile` and `diff`.
#pragma once

#include "analyzer/report/model/analysis.h"

namespace warplint::report::model {

struct Range {
  Location location{};
  uint32_t column = 0;
  uint32_t endColumn = 0;

  static constexpr RecordType kType{
      "SourceRange", "A range within one source line. Columns count Unicode code points from 1."};
  static void declareFields(auto& self, auto& fields) {
    fields.embed(self.location);
    fields.add("column", self.column, "The first column.");
    fields.add("end_column", self.endColumn, "The column after the last.");
  }
};

struct Edit {
  Range range{};
  std::string replacement{};

  static constexpr RecordType kType{"Edit", "A replacement of source text."};
  static void declareFields(auto& self, auto& fields) {
    fields.embed(self.range);
    fields.add("text", self.replacement, "The text that replaces the range.");
  }
};

struct Fix {
  diagnostics::Fix::Kind kind{};
  std::vector<Edit> edits{};

  static constexpr RecordType kType{"Fix",
                                    "Source edits that were compiled, analyzed and found to help."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("kind", self.kind,
               "`safe` preserves the semantics, `changes-precision` changes only floating-point "
               "precision, and `unchecked` needs review.");
    fields.add("edits", self.edits, "The edits, which apply together.");
  }
};

struct Cost {
  double value = 0;
  double ideal = 0;
  std::string unit{};
  double share = 0;

  static constexpr RecordType kType{"Cost", "The cost of a finding in its first kernel."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("value", self.value, "The predicted cost.");
    fields.add("ideal", self.ideal, "The cost without the issue.");
    fields.add("unit", self.unit, "The unit of `value` and `ideal`.");
    fields.add("share", self.share, "`value` as a fraction of the kernel's total.");
  }
};

struct Finding {
  std::string rule{};
  lint::Severity severity{};
  Range range{};
  std::string message{};
  std::vector<Location> frames{};
  std::string source{};
  std::string fingerprint{};
  StringList kernels{};
  StringList evidence{};
  std::vector<Range> sameCauseRanges{};
  std::vector<Location> addressLocations{};
  std::optional<Cost> cost{};
  ir::Basis basis{};
  double speedup = 0;
  std::optional<std::string> assumption{};
  std::optional<std::string> downgradeReason{};
  std::optional<std::string> suggestion{};
  StringList trialResults{};
  std::optional<Fix> fix{};

  static constexpr RecordType kType{"Finding", "One issue at one source location."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("rule", self.rule, "The name of the rule.");
    fields.add("severity", self.severity, "A warning fails the check; a note does not.");
    fields.embed(self.range);
    fields.add("message", self.message, "What is wrong.");
    fields.add("frames", self.frames, "The inlining stack, innermost first.");
    fields.add("source", self.source,
               "The text of the line, or empty if the source is unavailable.");
    fields.add("fingerprint", self.fingerprint,
               "A hash that stays the same when the line is moved or reformatted.");
    fields.add("kernels", self.kernels,
               "The symbols of the affected kernels. The numbers are those of the first.");
    fields.add("evidence", self.evidence, "Details that support the message.");
    fields.add("same_cause", self.sameCauseRanges, "Other lines with the same cause.");
    fields.add("address_from", self.addressLocations, "The lines that compute the address.");
    fields.add("cost", self.cost, "Absent if the rule counts no cost.");
    fields.add("basis", self.basis, "How far the cost can be trusted.");
    fields.add("gain", self.speedup,
               "The estimated speedup if fixed: 0.5 means 1.5 times as fast. It is 0 if there is "
               "no estimate.");
    fields.add("premise", self.assumption, "What the finding assumes.");
    fields.add("reservation", self.downgradeReason, "Why the finding is not a warning.");
    fields.add("cure", self.suggestion, "The suggested change.");
    fields.add("tried", self.trialResults, "The outcome of each fix that was tried.");
    fields.add("fix", self.fix, "The edits of the fix that helped.");
  }
};

/// A missing entry means zero, and null means unknown.
using SummaryMetrics = Map<Nullable<double>>;

struct LineSummary {
  Location location{};
  std::string source{};
  SummaryMetrics metrics{};

  static constexpr RecordType kType{"LineSummary",
                                    "The metrics of one source line that `diff` compares."};
  static void declareFields(auto& self, auto& fields) {
    fields.embed(self.location);
    fields.add("source", self.source,
               "The text of the line, or empty if the source is unavailable.");
    fields.add("figures", self.metrics,
               "Metrics by name. An absent one is zero, and null is unknown.");
  }
};

struct KernelSummary {
  std::string symbol{};
  std::string input{};
  std::string architecture{};
  std::string launch{};
  SummaryMetrics metrics{};
  std::vector<LineSummary> lines{};

  static constexpr RecordType kType{"KernelSummary",
                                    "The metrics of one kernel that `diff` compares."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("name", self.symbol, "The kernel's symbol.");
    fields.add("input", self.input, "The file that contains the kernel.");
    fields.add("arch", self.architecture, "The target, such as `sm_90a`.");
    fields.add("launch", self.launch, "The grid and the block, in words.");
    fields.add("figures", self.metrics,
               "Metrics by name. An absent one is zero, and null is unknown.");
    fields.add("lines", self.lines, "The lines of user code.");
  }
};

struct CheckOutcome {
  std::vector<Finding> findings{};
  std::vector<Finding> fixed{};
  std::optional<uint64_t> fileCount{};
  uint64_t suppressedCount = 0;
  uint64_t baselineCount = 0;
  StringList notes{};
  StringList errors{};

  static constexpr RecordType kType{"CheckOutcome",
                                    "The part that the reports of `check` and `compile` share."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("findings", self.findings, "The findings, by descending severity and then speedup.");
    fields.add("fixed", self.fixed, "The findings whose fixes `--fix` applied.");
    fields.add("files", self.fileCount, "The number of files checked; 1 if absent.");
    fields.add("ignored", self.suppressedCount, "The number of findings that comments suppress.");
    fields.add("in_baseline", self.baselineCount,
               "The number of findings that the baseline omits.");
    fields.add("notes", self.notes, "Code that was skipped, and other caveats.");
    fields.add("errors", self.errors, "Failures that make the check incomplete.");
  }
};

struct CheckReport {
  Version version{};
  CheckOutcome outcome{};
  std::vector<KernelSummary> kernels{};

  static constexpr RecordType kType{
      "CheckReport",
      "The report of `warplint check --format json`, which also serves as a baseline."};
  static void declareFields(auto& self, auto& fields) {
    Version::declareField(self.version, fields);
    fields.embed(self.outcome);
    fields.add("kernels", self.kernels, "One entry per kernel and launch.");
  }
};

/// `Kernel` is `RawJson` for a writer that serializes the kernels in parallel.
template <class Kernel = Analysis>
struct CompileReport {
  Version version{};
  std::optional<std::string> directory{};
  CheckOutcome outcome{};
  std::vector<Kernel> kernels{};

  static constexpr RecordType kType{
      "CompileReport", "The report that `warplint compile` writes next to an object file."};
  static void declareFields(auto& self, auto& fields) {
    Version::declareField(self.version, fields);
    fields.add("directory", self.directory,
               "The working directory, against which relative paths are resolved.");
    fields.embed(self.outcome);
    fields.add("kernels", self.kernels, "The predictions for each kernel.");
  }
};

struct MetricChange {
  Nullable<double> before{};
  Nullable<double> after{};

  static constexpr RecordType kType{"MetricChange", "A metric in both versions."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("old", self.before, "The old value, or null if it is unknown.");
    fields.add("new", self.after, "The new value, or null if it is unknown.");
  }
};

struct LaunchChange {
  std::string before{};
  std::string after{};

  static constexpr RecordType kType{"LaunchChange", "A launch in both versions."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("old", self.before, "The old grid and block, in words.");
    fields.add("new", self.after, "The new grid and block, in words.");
  }
};

struct LineChange {
  Location location{};
  bool isRemoved = false;
  Map<MetricChange> changes{};

  static constexpr RecordType kType{"LineChange", "A source line whose metrics changed."};
  static void declareFields(auto& self, auto& fields) {
    fields.embed(self.location);
    fields.add("removed", self.isRemoved, "If true, `file` and `line` refer to the old version.");
    fields.add("changes", self.changes, "The metrics that changed, by name.");
  }
};

struct KernelChange {
  std::string symbol{};
  check::KernelChange::Kind kind{};
  std::optional<LaunchChange> launch{};
  Map<MetricChange> changes{};
  std::vector<LineChange> lines{};

  static constexpr RecordType kType{"KernelChange", "A kernel that differs between the versions."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("name", self.symbol, "The kernel's symbol.");
    fields.add("status", self.kind, "How the kernel differs.");
    fields.add("launch", self.launch, "Present if the launch changed.");
    fields.add("changes", self.changes, "The metrics that changed, by name.");
    fields.add("lines", self.lines, "The lines that changed.");
  }
};

struct DiffReport {
  Version version{};
  bool hasRegression = false;
  uint64_t unchangedCount = 0;
  std::vector<KernelChange> kernels{};
  std::vector<Finding> newFindings{};
  std::vector<Finding> fixedFindings{};
  StringList notes{};
  StringList errors{};

  static constexpr RecordType kType{"DiffReport", "The report of `warplint diff --format json`."};
  static void declareFields(auto& self, auto& fields) {
    Version::declareField(self.version, fields);
    fields.add("regression", self.hasRegression,
               "Whether there is a new warning or an exceeded budget.");
    fields.add("unchanged", self.unchangedCount, "The number of kernels that did not change.");
    fields.add("kernels", self.kernels, "The kernels that were changed, added or removed.");
    fields.add("new_findings", self.newFindings,
               "Findings of the new version only, and every exceeded budget.");
    fields.add("cured_findings", self.fixedFindings, "Findings of the old version only.");
    fields.add("notes", self.notes, "Code that was skipped, and other caveats.");
    fields.add("errors", self.errors, "Failures that make the comparison incomplete.");
  }
};

}  // namespace warplint::report::model
