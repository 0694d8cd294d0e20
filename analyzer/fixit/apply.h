// Writes verified fixes to the user's source files.
#pragma once

#include "analyzer/fixit/fixes.h"

namespace warplint::fixit {

/// Applies every `Fix::Kind::Safe` fix and, if `allowPrecisionChanges` is set, every
/// `Fix::Kind::ChangesPrecision` fix. Each file is replaced atomically; a file that cannot be fixed
/// adds a message to `errors`. Removes the fixed findings from `records` and returns them.
std::vector<diagnostics::Diagnostic> applyFixes(std::vector<FindingRecord>& records,
                                                bool allowPrecisionChanges,
                                                const driver::Pipeline& pipeline,
                                                std::vector<std::string>& errors);

}  // namespace warplint::fixit
