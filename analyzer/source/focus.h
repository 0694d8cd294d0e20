// Locates the tokens that a finding refers to within a source line, because line tables have no
// column numbers.
#pragma once

#include "analyzer/source/sources.h"
#include "passes/lint/context.h"

namespace warplint::source {

/// Returns the tokens of the kind `focus` on `line`, or an empty range if there are none. For a
/// load or store, `preferShared` selects whether an array in shared memory or any other array is
/// preferred.
TokenRange findFocusRange(const Tokens& tokens, uint32_t line, lint::Focus focus,
                          bool preferShared = false);

/// Returns true if `line` only accesses an address that was passed to its function, as a wrapper
/// around `asm` or a cast does. `access` is the result of `findFocusRange` for the line.
bool isForwardingAccess(const Tokens& tokens, uint32_t line, TokenRange access);

/// Returns true for a double-precision literal such as 0.5, or a macro such as M_PI.
bool isDoubleConstant(const Token& token);
/// Returns true if `token` calls a double-precision <math.h> function whose float version has the
/// suffix `f`.
bool isDoubleFunction(const Tokens& tokens, const Token& token);

/// Returns the callbacks through which lint rules inspect source lines. `sources` are the files of
/// one kernel, by file index.
lint::SourceQueries makeSourceQueries(const std::vector<std::shared_ptr<const Source>>& sources);

struct KernelDefinition {
  const Token* name;
  bool isTemplate;
};

/// Returns the `__global__` functions in `tokens` that have a body.
std::vector<KernelDefinition> findKernelDefinitions(const Tokens& tokens);

}  // namespace warplint::source
