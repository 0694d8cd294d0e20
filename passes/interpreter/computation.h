#pragma once

#include <span>

#include "passes/interpreter/value.h"

namespace warplint::interpreter {

/// The inputs of a transfer function: one execution of an operation on abstract values.
struct Computation {
  ir::Op op = ir::Op::Move;
  ir::Mode mode{};
  /// The active lanes, never empty. The result is valid only in these lanes.
  memory::LaneMask lanes = kAllLanes;
  std::span<const Value* const> sources{};
  /// The index of the instruction, recorded in any uncertainty that originates here.
  uint32_t instructionIndex = 0;
  /// For a comparison: bit `i` is set if source `i` is later used in an address.
  uint8_t indexSourceMask = 0;
  /// For a comparison: true if it tests the bit pattern of a value that is used as a float
  /// elsewhere.
  bool comparesFloatBits = false;

  /// Returns source `index`, or a zero value if `index` is past the last source.
  [[nodiscard]] const Value& operator[](size_t index) const {
    static const Value kZeroValue{};
    return index < sources.size() ? *sources[index] : kZeroValue;
  }
};

}  // namespace warplint::interpreter
