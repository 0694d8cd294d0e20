// Removes host statements that fail to compile, such as code for an older toolkit, so that the
// kernels of the file can still be analyzed.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "analyzer/toolchain/overlay.h"

namespace warplint::source {

struct CompilerError {
  std::string file;
  uint32_t line = 0;
  std::string message;
};

/// Parses the errors in `output`, which nvcc or clang printed. Paths of overlay copies are mapped
/// back to the original files.
std::vector<CompilerError> parseCompilerErrors(llvm::StringRef output);

/// Replaces the statement at `error` with `abort();` in `files`, preserving all line numbers and
/// byte offsets. The replacement compiles only in host code. Returns false if there is no
/// replaceable statement, or if the statement launches a kernel.
bool replaceStatement(const CompilerError& error, toolchain::Overlay& files);

}  // namespace warplint::source
