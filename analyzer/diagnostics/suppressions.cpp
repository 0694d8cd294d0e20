#include "analyzer/diagnostics/suppressions.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/diagnostics/location_mapping.h"
#include "analyzer/support/name_suggestions.h"

namespace warplint::diagnostics {

void Suppressions::readComments(const source::Source& source, bool isFullyChecked,
                                const std::set<std::string, std::less<>>& disabledRules) {
  const std::vector<source::Suppression> comments = source::parseAnnotations(source).suppressions;
  if (comments.empty()) return;
  const std::lock_guard lock(mutex_);
  const auto [file, inserted] = entriesByPath_.try_emplace(support::getRealPath(source.path));
  if (inserted)
    for (const source::Suppression& comment : comments)
      file->second.push_back({comment, makeSourceLocation(source, comment.line)});
  for (Entry& entry : file->second)
    for (const std::string& rule : entry.comment.rules)
      if (isFullyChecked && !disabledRules.contains(rule) &&
          !disabledRules.contains(support::kUnusedSuppressionRule))
        entry.expectedRules.insert(rule);
}

bool Suppressions::suppressFinding(const Diagnostic& finding,
                                   const SourceLocation& kernelLocation) {
  const std::lock_guard lock(mutex_);
  bool isCovered = false;
  const std::vector<SourceLocation> primaryLocations{finding.location, kernelLocation};
  for (const SourceLocation& location : llvm::concat<const SourceLocation>(
           primaryLocations, finding.sameCauseLocations, finding.frames)) {
    const auto file = entriesByPath_.empty()
                          ? entriesByPath_.end()
                          : entriesByPath_.find(support::getRealPath(location.file));
    if (file == entriesByPath_.end()) continue;
    for (Entry& entry : file->second)
      if (location.line >= entry.comment.firstLine && location.line <= entry.comment.lastLine &&
          llvm::is_contained(entry.comment.rules, finding.rule)) {
        entry.usedRules.insert(finding.rule);
        isCovered = true;
      }
  }
  return isCovered;
}

std::vector<Diagnostic> Suppressions::findUnused() const {
  std::vector<Diagnostic> notes;
  for (const auto& [path, entries] : entriesByPath_)
    for (const Entry& entry : entries)
      for (const std::string& rule : entry.expectedRules)
        if (!entry.usedRules.contains(rule) &&
            !llvm::is_contained(entry.comment.rules, support::kUnusedSuppressionRule))
          notes
              .emplace_back(Diagnostic{support::kUnusedSuppressionRule, lint::Severity::Note,
                                       entry.location,
                                       "there is no " + rule + " finding here to ignore"})
              .suggestion = "remove it from the comment";
  return notes;
}

}  // namespace warplint::diagnostics
