// Wraps each warplint parser in a common interface for the fuzzer and the fuzz regression tests.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace warplint::test {

struct FuzzTarget {
  const char* name;
  /// Parses `bytes` and exercises the result. Throwing `Error` is the only permitted failure.
  void (*parseInput)(llvm::StringRef bytes);
  /// Returns valid inputs derived from files in the repository.
  std::vector<std::string> (*generateSeeds)();

  /// Returns false if `parseInput` rejects `bytes` with an `Error`.
  [[nodiscard]] bool acceptsInput(llvm::StringRef bytes) const;
};

llvm::ArrayRef<FuzzTarget> getFuzzTargets();

}  // namespace warplint::test
