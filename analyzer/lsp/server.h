#pragma once

#include "analyzer/check/check.h"

namespace warplint::lsp {

/// Serves the Language Server Protocol on standard input and output until the client sends `exit`.
/// Returns true if `shutdown` was received first. `settings` is the template for each check request
/// and has no inputs.
bool runServer(const check::CheckRequest& settings);

}  // namespace warplint::lsp
