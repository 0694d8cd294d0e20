// Verifies fixes before they are suggested: a copy of the source is edited, compiled and analyzed.
#pragma once

#include "analyzer/diagnostics/diagnostic.h"
#include "analyzer/driver/pipeline.h"
#include "passes/launch/inference.h"

namespace warplint::fixit {

/// A finding, with the data needed to recompile its kernel and analyze it with the same launch.
struct FindingRecord {
  diagnostics::Diagnostic diagnostic;
  /// Null for a finding read from a saved report.
  const project::InputUnit* unit = nullptr;
  /// Real paths of the user's source files in `unit`.
  std::shared_ptr<const std::vector<std::string>> files{};
  uint64_t codeHash = 0;
  launch::PartialLaunch launch{};
  lint::InstructionList instructions{};
  /// Maps the real path of each file that the fix edits to the digest of its contents when the fix
  /// was tried.
  std::map<std::string, std::string> fileDigests{};
};

/// Converts `launch` to a `PartialLaunch` with every field set, so that nothing is inferred again.
launch::PartialLaunch makeExplicitLaunch(const ir::Launch& launch);

/// Whether `tryFix` can try a fix for `finding`.
bool hasFixStrategy(const diagnostics::Diagnostic& finding);

/// Sets `trialResults` and `fix` in `record.diagnostic`. The result is cached.
void tryFix(FindingRecord& record, const driver::Pipeline& pipeline);

/// Merges findings whose fixes have identical edits, since they have the same cause. The first is
/// kept, and the locations of the others are added to its `sameCauseLocations`.
void mergeByFix(std::vector<FindingRecord>& records);

}  // namespace warplint::fixit
