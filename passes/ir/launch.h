// A kernel launch: its grid, block and cluster shapes, dynamic shared memory and argument values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "passes/ir/kernel.h"

namespace warplint::ir {

/// One byte of a kernel's arguments, and where its value came from.
struct ArgumentByte {
  enum class Origin : uint8_t { Missing, Inferred, Specified };

  uint8_t value = 0;
  Origin origin = Origin::Missing;

  bool operator==(const ArgumentByte&) const = default;
};

/// Stores the low `byteCount` bytes of `bits` (at most 8) at `offset` in `arguments`, in
/// little-endian order.
inline void setArgument(std::vector<ArgumentByte>& arguments, uint32_t offset, uint32_t byteCount,
                        uint64_t bits, ArgumentByte::Origin origin) {
  for (uint32_t i = 0; i < byteCount; ++i)
    arguments.at(offset + i) = {static_cast<uint8_t>(bits >> (8 * i)), origin};
}

/// The inferred value of a parameter, or of a field of a parameter.
struct InferredArgument {
  /// The byte offset from the first parameter.
  uint32_t offset = 0;
  std::string value;
};

struct Launch {
  Dim3 grid{1, 1, 1};
  Dim3 block{1, 1, 1};
  Dim3 cluster{1, 1, 1};
  uint32_t dynamicSharedBytes = 0;
  bool gridInferred = false;
  bool blockInferred = false;
  bool sharedInferred = false;
  /// One element for each byte of the kernel's parameters.
  std::vector<ArgumentByte> arguments;
  /// The parts of `arguments` that have `Origin::Inferred`, with their values as text.
  std::vector<InferredArgument> inferredArguments{};

  [[nodiscard]] bool hasInferredShape() const { return gridInferred || blockInferred; }
  [[nodiscard]] uint32_t getWarpsPerBlock() const {
    return static_cast<uint32_t>((getVolume(block) + 31) / 32);
  }
};

}  // namespace warplint::ir
