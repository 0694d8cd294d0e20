#include "analyzer/fixit/apply.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

#include "analyzer/fixit/trial.h"
#include "passes/ir/error.h"

namespace warplint::fixit {

using ir::Error;

namespace {

/// Throws an `Error` if `edits` do not compile together. Each fix was tried in isolation, and their
/// combination may exceed the shared memory limit.
void verifyCombinedEdits(const std::vector<FindingRecord*>& selected,
                         const std::vector<diagnostics::TextEdit>& edits, const std::string& file,
                         const driver::Pipeline& pipeline) {
  std::set<const project::InputUnit*> compiledUnits;
  for (const FindingRecord* record : selected) {
    if (selected.size() == 1 || !compiledUnits.insert(record->unit).second) continue;
    project::InputUnit unit = *record->unit;
    applyEdits(edits, unit.overlay = readFiles(*record->files));
    try {
      std::ignore = pipeline.reloadKernel(unit, record->diagnostic.kernels.front());
    } catch (const Error&) {
      throw Error(support::getDisplayPath(file) +
                  " was not modified: its fixes do not compile together; select one with --kernel");
    }
  }
}

void fixFile(const std::string& file, const std::vector<FindingRecord*>& selected,
             const driver::Pipeline& pipeline) {
  std::vector<diagnostics::TextEdit> edits;
  for (const FindingRecord* record : selected)
    llvm::append_range(edits, record->diagnostic.fix.value().edits);
  verifyCombinedEdits(selected, edits, file, pipeline);
  toolchain::Overlay contents{{file, support::readFile(file)}};
  if (llvm::any_of(selected, [&](const FindingRecord* record) {
        return record->fileDigests.at(file) != support::computeDigest(contents[file]);
      }))
    throw Error(support::getDisplayPath(file) +
                " was not modified: it changed while it was being checked");
  if (const auto permissions = llvm::sys::fs::getPermissions(file);
      permissions && (*permissions & llvm::sys::fs::all_write) == 0)
    throw Error(support::getDisplayPath(file) + " was not modified: it is read-only");
  applyEdits(edits, contents);
  support::writeFile(file, contents[file]);
}

}  // namespace

std::vector<diagnostics::Diagnostic> applyFixes(std::vector<FindingRecord>& records,
                                                bool allowPrecisionChanges,
                                                const driver::Pipeline& pipeline,
                                                std::vector<std::string>& errors) {
  std::map<std::string, std::vector<FindingRecord*>> recordsByFile;
  std::set<std::pair<std::string, size_t>> editedOffsets;
  for (FindingRecord& record : records) {
    const std::optional<diagnostics::Fix>& fix = record.diagnostic.fix;
    if (!fix || record.fileDigests.size() != 1 ||
        fix->kind > (allowPrecisionChanges ? diagnostics::Fix::Kind::ChangesPrecision
                                           : diagnostics::Fix::Kind::Safe))
      continue;
    // Two findings may pad the same array differently. The first in `records` has the higher
    // priority and is applied.
    const std::string& file = record.fileDigests.begin()->first;
    if (llvm::any_of(fix->edits, [&](const diagnostics::TextEdit& edit) {
          return editedOffsets.contains({file, edit.offset});
        }))
      continue;
    for (const diagnostics::TextEdit& edit : fix->edits) editedOffsets.emplace(file, edit.offset);
    recordsByFile[file].push_back(&record);
  }
  std::set<const FindingRecord*> applied;
  std::vector<diagnostics::Diagnostic> fixed;
  for (const auto& [file, selected] : recordsByFile) {
    try {
      fixFile(file, selected, pipeline);
      applied.insert(selected.begin(), selected.end());
      for (const FindingRecord* record : selected) fixed.push_back(record->diagnostic);
    } catch (const Error& error) {
      errors.emplace_back(error.what());
    }
  }
  std::erase_if(records, [&](const FindingRecord& record) { return applied.contains(&record); });
  return fixed;
}

}  // namespace warplint::fixit
