// Compiles the device code of a source file with nvcc or clang. Results are cached.
#pragma once

#include "analyzer/support/cache.h"
#include "analyzer/toolchain/flags.h"
#include "analyzer/toolchain/overlay.h"
#include "passes/ir/kernel.h"

namespace warplint::toolchain {

struct CompileJob {
  std::string source;
  CompilerFlags flags;
  std::string target;
  Compiler compiler = Compiler::Nvcc;
  ir::CodeLevel level = ir::CodeLevel::Sass;
  Overlay overlay{};
};

struct CompileResult {
  /// The cubin or PTX, with line information.
  std::string code;
  /// The paths of the source file and of every file that it included.
  std::vector<std::string> inputs;
};

/// Compiles `job`, unless `cache` has the result. Throws an `Error` with the compiler's diagnostics
/// on failure.
CompileResult compileSource(const CompileJob& job, const support::Cache& cache);

}  // namespace warplint::toolchain
