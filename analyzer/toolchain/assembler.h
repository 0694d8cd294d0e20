// Lowers LLVM IR to PTX with llc, and assembles PTX to a cubin with ptxas. Results are cached.
#pragma once

#include "analyzer/support/cache.h"

namespace warplint::toolchain {

/// Both functions throw an `Error` with the tool's diagnostics on failure. `flags` are passed to
/// ptxas.
std::string assemblePtx(llvm::StringRef ptx, const std::string& target,
                        const std::vector<std::string>& flags, const support::Cache& cache);
std::string lowerToPtx(llvm::StringRef llvmIr, const std::string& target,
                       const support::Cache& cache);

}  // namespace warplint::toolchain
