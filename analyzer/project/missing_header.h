// Suggests include directories after a "header not found" error. This is the most common error on a
// first run, because usually only the build system knows the include path.
#pragma once

#include "analyzer/project/project.h"

namespace warplint::project {

/// Returns a hint that gives the `-I` flags under which the project has the header that
/// `compilerOutput` reports as missing, and explains how to pass them. Returns an empty string if
/// the compiler failed for another reason.
std::string formatMissingHeaderHint(llvm::StringRef compilerOutput, const InputUnit& unit);

}  // namespace warplint::project
