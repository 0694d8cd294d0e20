// A finding in the form reported to the user: located in the user's source, with no references to
// machine instructions.
#pragma once

#include <optional>

#include "passes/lint/finding.h"

namespace warplint::diagnostics {

struct SourceLocation {
  std::string file;
  /// `line` is zero for code without line information. Columns count Unicode code points from 1,
  /// and `endColumn` is exclusive.
  uint32_t line = 0;
  uint32_t column = 1;
  uint32_t endColumn = 1;
  /// The text of the line, or empty if the source is unavailable.
  std::string source{};

  bool operator==(const SourceLocation&) const = default;
};

struct TextEdit {
  /// `replacement` replaces the text from `location.column` up to `location.endColumn`.
  SourceLocation location;
  std::string replacement;
  /// The same range as a byte offset and a byte length in the file.
  size_t offset = 0;
  size_t length = 0;

  bool operator==(const TextEdit&) const = default;
};

/// Source edits that were compiled, analyzed and found to improve the kernel.
struct Fix {
  enum class Kind : uint8_t {
    /// The edits preserve the program's semantics.
    Safe,
    /// The edits change only floating-point precision.
    ChangesPrecision,
    /// The edits may change the semantics and need manual review.
    Unchecked,
  };

  Kind kind = Kind::Unchecked;
  std::vector<TextEdit> edits;
};

struct Diagnostic {
  std::string rule;
  lint::Severity severity = lint::Severity::Note;
  SourceLocation location;
  std::string message;
  /// The inlining stack, innermost frame first.
  std::vector<SourceLocation> frames{};
  /// Other lines with the same cause.
  std::vector<SourceLocation> sameCauseLocations{};
  /// The lines that compute the address of the access.
  std::vector<SourceLocation> addressLocations{};
  /// Symbols of the kernels that have this finding. The metrics below are those of the first
  /// kernel.
  std::vector<std::string> kernels{};
  std::vector<std::string> evidence{};

  /// See `Finding`. `cost`, `ideal` and `share` are meaningful only if `unit` is not empty.
  double cost = 0;
  double ideal = 0;
  double share = 0;
  std::string unit{};
  /// The estimated speedup of a fix minus 1: 0.5 means 1.5 times as fast. It is nullopt if the rule
  /// has no estimate, which says nothing about `severity`.
  std::optional<double> relativeSpeedup{};
  ir::Basis basis = ir::Basis::Exact;
  std::string assumption{};
  std::string downgradeReason{};

  std::string suggestion{};
  /// One message for the outcome of each fix that was tried.
  std::vector<std::string> trialResults{};
  std::optional<Fix> fix{};

  /// Whether this finding makes `check` exit with status 1.
  [[nodiscard]] bool failsCheck() const { return severity > lint::Severity::Note; }
  /// Returns the title of `fix`. A finding from a saved report may lack a trial result.
  [[nodiscard]] const std::string& getFixDescription() const {
    return !trialResults.empty() ? trialResults.front()
           : !suggestion.empty() ? suggestion
                                 : message;
  }
  /// Returns a hash of the rule, the file name and `getIdentity()`. It does not change when the
  /// line is moved or reformatted.
  [[nodiscard]] std::string computeFingerprint() const;
  /// Returns the source line without whitespace and comments. If that is empty, returns the kernel
  /// name, or `message` if there is no kernel.
  [[nodiscard]] std::string getIdentity() const;
};

/// The report order: by descending `severity`, then by descending `relativeSpeedup`.
bool hasHigherPriority(const Diagnostic& a, const Diagnostic& b);

/// Returns the tokens of `line` concatenated, without whitespace and comments.
std::string stripSpacesAndComments(const std::string& line);

}  // namespace warplint::diagnostics
