// Applies the `ignore` (suppression) comments in the checked files and tracks which of them are
// unused. `suppressFinding` is thread-safe.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "analyzer/diagnostics/diagnostic.h"
#include "analyzer/source/annotations.h"

namespace warplint::diagnostics {

class Suppressions {
 public:
  /// Registers the suppression comments of `source`. Throws an `Error` for a malformed comment.
  /// `isFullyChecked` means that all code in the file is checked, so a comment that matches no
  /// finding can be reported as unused.
  void readComments(const source::Source& source, bool isFullyChecked,
                    const std::set<std::string, std::less<>>& disabledRules);

  /// Returns whether a comment covers `finding`, and marks that comment as used. The comment may
  /// cover the finding's line, a line with the same cause, a call site that it was inlined into, or
  /// `kernelLocation`.
  bool suppressFinding(const Diagnostic& finding, const SourceLocation& kernelLocation);

  [[nodiscard]] std::vector<Diagnostic> findUnused() const;

 private:
  struct Entry {
    source::Suppression comment;
    SourceLocation location;
    /// The rules of `comment` that are reported as unused if they match no finding.
    std::set<std::string> expectedRules{};
    /// The rules of `comment` that matched a finding.
    std::set<std::string> usedRules{};
  };

  std::mutex mutex_;
  /// Keyed by real path.
  std::map<std::string, std::vector<Entry>> entriesByPath_;
};

}  // namespace warplint::diagnostics
