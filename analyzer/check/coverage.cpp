#include "analyzer/check/coverage.h"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/project/include_graph.h"
#include "analyzer/source/focus.h"
#include "passes/profile/explain.h"

namespace warplint::check {
namespace {

bool accessesGlobalOrShared(const ir::Instruction& instruction) {
  return instruction.access && instruction.access->space != ir::MemorySpace::Constant &&
         instruction.access->space != ir::MemorySpace::Local;
}

}  // namespace

std::optional<std::string> getLowCoverageReason(const driver::AnalyzedKernel& kernel) {
  if (kernel.profile.launch.inferredArguments.empty()) return std::nullopt;
  const bool hasLineInfo = !kernel.getKernel().files.empty();
  std::map<std::pair<std::optional<ir::SourceLine>, uint32_t>, bool> executedByLocation;
  for (const auto [instruction, counts] :
       llvm::zip(kernel.getKernel().instructions, kernel.profile.instructions))
    if (accessesGlobalOrShared(instruction))
      executedByLocation[{profile::findUserSourceLine(kernel.getKernel(), instruction),
                          hasLineInfo ? 0 : instruction.offset}] |=
          counts.threadsPredicatedOn.value != 0;
  const auto executedCount =
      static_cast<size_t>(llvm::count(llvm::make_second_range(executedByLocation), true));
  // Without line information, unused copies of an unrolled loop body are indistinguishable from
  // other code, so coverage counts as low only if no access executes.
  if (hasLineInfo ? 2 * executedCount >= executedByLocation.size()
                  : executedCount != 0 || executedByLocation.empty())
    return std::nullopt;
  if (!hasLineInfo)
    return "no memory access executes with the inferred arguments; specify them with --arg";
  return "only " + std::to_string(executedCount) + " of its " +
         std::to_string(executedByLocation.size()) +
         " lines that access memory execute with the inferred arguments; specify them in a '// "
         "warplint: "
         "launch' comment";
}

bool isTrapStub(const driver::AnalyzedKernel& kernel) {
  return kernel.profile.status.outcome == interpreter::RunOutcome::Trapped &&
         llvm::none_of(kernel.getKernel().instructions, accessesGlobalOrShared);
}

void reportMissingKernels(const std::string& file, const toolchain::Overlay& unsavedFiles,
                          const std::set<std::string>& compiledNames, bool hasKernels,
                          std::vector<std::string>& notes, std::vector<std::string>& errors) {
  const source::Source source(file, unsavedFiles.contains(support::getRealPath(file))
                                        ? unsavedFiles.at(support::getRealPath(file))
                                    : project::isCudaSource(file) || project::isHeader(file)
                                        ? support::tryReadFile(file).value_or("")
                                        : "");
  const std::vector<source::KernelDefinition> definitions =
      source::findKernelDefinitions(source.getTokens());
  std::vector<std::string> missingTemplates;
  std::vector<std::string> missingKernels;
  for (const auto& [name, isTemplate] : definitions)
    if (!compiledNames.contains(name->text.str()))
      (isTemplate ? missingTemplates : missingKernels).push_back(name->text.str());
  if (!missingTemplates.empty())
    (missingTemplates.size() == definitions.size() ? errors : notes)
        .push_back(file + ": not analysed, since nothing instantiates it: the template " +
                   llvm::join(missingTemplates, ", ") + "; check a file that launches it");
  if (!missingKernels.empty())
    notes.push_back(file + ": not analysed, since the compiler flags exclude it or it is unused: " +
                    llvm::join(missingKernels, ", "));
  if (definitions.empty() && !hasKernels) notes.push_back(file + ": it has no kernel");
}

}  // namespace warplint::check
