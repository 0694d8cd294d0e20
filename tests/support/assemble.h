// Builds kernels from SASS text, for tests that run without the CUDA Toolkit.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "passes/launch/inference.h"
#include "passes/profile/profile.h"

namespace warplint::test {

/// Assembles `listing`, which has one SASS instruction per line. A `name:` prefix defines a label,
/// and `$name` refers to it. A label that starts with `fn` begins a subroutine. The kernel has four
/// 8-byte parameters, starting at c[0x0][0x210].
ir::Kernel assembleKernel(llvm::StringRef listing);

/// Returns a one-dimensional launch in which only the third kernel argument is specified.
launch::PartialLaunch makeLaunch(uint32_t blockCount, uint32_t threadCount,
                                 uint64_t thirdArgument = 0);

/// An assembled kernel and its predicted profile on an H200.
struct PredictedKernel {
  ir::Kernel kernel;
  profile::Profile profile;

  PredictedKernel(llvm::StringRef listing, const launch::PartialLaunch& launch,
                  const interpreter::ExecutionOptions& options = {});
  /// Returns the counts of the first instruction whose text contains `text`. Throws if there is
  /// none.
  [[nodiscard]] const profile::InstructionCounts& getCounts(llvm::StringRef text) const;
  [[nodiscard]] uint32_t findInstructionIndex(llvm::StringRef text) const;
};

inline ir::Count makeExactCount(uint64_t value) { return {value}; }

}  // namespace warplint::test

namespace warplint::test {

/// Prints `count` in GoogleTest failure messages.
std::ostream& operator<<(std::ostream& out, const ir::Count& count);

}  // namespace warplint::test
