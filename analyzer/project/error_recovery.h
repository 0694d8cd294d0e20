// Recovers from compile errors that do not affect the kernels of a file.
#pragma once

#include "analyzer/project/project.h"
#include "analyzer/toolchain/compiler.h"

namespace warplint::project {

/// Calls `compileSource`, and retries after a failure: either with relocatable device code, or with
/// a few erroneous host statements replaced. The retry fails if a replaced statement is in device
/// code. Appends a description of each recovery step to `notes`.
toolchain::CompileResult compileWithRecovery(toolchain::CompileJob job, const InputUnit& unit,
                                             const support::Cache& cache,
                                             std::vector<std::string>& notes);

}  // namespace warplint::project
