// Error helpers for the binary readers. They report malformed input, including LLVM's parse errors,
// as an `Error`.
#pragma once

#include <llvm/Support/Error.h>

#include "passes/ir/error.h"

namespace warplint::binary {

[[noreturn]] inline void throwMalformed(const std::string& detail) {
  throw ir::Error("it is truncated or corrupt: " + detail);
}

inline void throwIfError(llvm::Error error) {
  if (error) throwMalformed(llvm::toString(std::move(error)));
}

template <class T>
T unwrapOrThrow(llvm::Expected<T> result) {
  throwIfError(result.takeError());
  return std::move(*result);
}

}  // namespace warplint::binary
