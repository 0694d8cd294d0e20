#include "analyzer/project/error_recovery.h"

#include "analyzer/project/include_graph.h"
#include "analyzer/project/missing_header.h"
#include "analyzer/source/host_errors.h"
#include "analyzer/support/files.h"
#include "passes/ir/error.h"
#include "passes/profile/explain.h"

namespace warplint::project {
namespace {

constexpr const char* kRelocatableFlag = "-rdc=true";

/// Returns true if `nvccOutput` shows that the file launches kernels from device code or calls a
/// device function of another file.
bool needsRelocatableCode(llvm::StringRef nvccOutput) {
  return nvccOutput.contains("requires separate compilation mode") ||
         nvccOutput.contains("Unresolved extern function");
}

}  // namespace

toolchain::CompileResult compileWithRecovery(toolchain::CompileJob job, const InputUnit& unit,
                                             const support::Cache& cache,
                                             std::vector<std::string>& notes) {
  constexpr size_t kMaxErrors = 10;
  try {
    return toolchain::compileSource(job, cache);
  } catch (const ir::Error& failure) {
    if (const std::string hint = formatMissingHeaderHint(failure.what(), unit); !hint.empty())
      throw ir::Error(failure.what() + hint);
    if (needsRelocatableCode(failure.what()) &&
        !llvm::is_contained(job.flags.forwardedFlags, kRelocatableFlag)) {
      job.flags.forwardedFlags.emplace_back(kRelocatableFlag);
      notes.push_back(unit.path + ": compilation requires " + kRelocatableFlag +
                      ", which was added");
      return compileWithRecovery(std::move(job), unit, cache, notes);
    }
    const std::vector<source::CompilerError> errors = source::parseCompilerErrors(failure.what());
    toolchain::Overlay patchedFiles = job.overlay;
    if (errors.empty() || errors.size() > kMaxErrors || job.compiler != toolchain::Compiler::Nvcc ||
        !llvm::all_of(errors, [&](const source::CompilerError& error) {
          return !profile::isLibraryHeader(error.file) &&
                 source::replaceStatement(error, patchedFiles);
        }))
      throw;
    job.overlay =
        buildOverlay(support::getRealPath(unit.path), patchedFiles, job.flags.includeDirectories);
    job.flags.forwardedFlags.emplace_back("-Werror=cross-execution-space-call");
    try {
      toolchain::CompileResult result = toolchain::compileSource(job, cache);
      for (const source::CompilerError& error : errors)
        notes.push_back(support::getDisplayPath(error.file) + ":" + std::to_string(error.line) +
                        ": this host code does not compile, and was skipped: " + error.message);
      return result;
    } catch (const ir::Error&) {
      throw failure;
    }
  }
}

}  // namespace warplint::project
