// The abstract value of one register, for every lane of a warp and for all executions in the
// iteration domain at once.
//
// In each lane, the concrete word is
//
//     bits + coefficients[0] * t0 + coefficients[1] * t1 + ... + u        (modulo 2^32)
//
// The t are the variables of the `IterationDomain`: block indices and loop iterations. The unknown
// term u comes from input data or from the value of a pointer. It is zero in the bits that are
// clear in `unknownBits`, and lanes with the same `symbol` have the same u. For example, `table +
// token * 128 + 4 * lane` has seven known bits and one symbol, which proves that the access is
// coalesced.
//
// Without an unknown term, `bits` is exact. With one, `bits` is the result for synthetic input.
#pragma once

#include "passes/interpreter/lanes.h"
#include "passes/ir/uncertainty.h"

namespace warplint::interpreter {

/// The number of domain variables: three for the block index, and the rest for nested loops.
constexpr unsigned kVariableCount = 7;
constexpr unsigned kBlockVariableCount = 3;
/// A bit mask indexed by domain variable.
using VariableSet = uint32_t;

struct Value {
  Lanes bits;
  /// The lanes that have an unknown term. `unknownBits` and `symbol` are valid only if this is
  /// nonzero.
  memory::LaneMask unknownLanes = 0;
  /// The lanes that hold the high word of a 64-bit sum. The unknown terms of the 64-bit values are
  /// equal, but those of the high words may differ by a carry. Such lanes may be treated as sharing
  /// an unknown term in an address, and nowhere else.
  memory::LaneMask highWordLanes = 0;
  /// The lanes that depend on `assumption`.
  memory::LaneMask assumptionLanes = 0;
  /// The variables whose entry in `coefficients` is valid.
  VariableSet variables = 0;
  /// The assumption on which even the known bits depend.
  ir::Uncertainty assumption;
  /// The origin of the unknown term.
  ir::Uncertainty cause;
  Lanes unknownBits;
  Lanes symbol;
  std::array<Lanes, kVariableCount> coefficients;

  [[nodiscard]] const Lanes& getUnknownBits() const {
    return unknownLanes != 0 ? unknownBits : kZeroLanes;
  }
  [[nodiscard]] const Lanes& getSymbols() const { return unknownLanes != 0 ? symbol : kZeroLanes; }
  [[nodiscard]] const Lanes& getCoefficient(unsigned variable) const {
    return (variables >> variable & 1) != 0 ? coefficients[variable] : kZeroLanes;
  }
  [[nodiscard]] ir::Uncertainty getAssumption(memory::LaneMask lanes) const {
    return (assumptionLanes & lanes) != 0 ? assumption : ir::Uncertainty{};
  }
  [[nodiscard]] ir::Uncertainty getCause(memory::LaneMask lanes) const {
    return (unknownLanes & lanes) != 0 ? cause : ir::Uncertainty{};
  }
  /// Returns the uncertainty of treating `bits` as exact in `lanes`.
  [[nodiscard]] ir::Uncertainty getUncertainty(memory::LaneMask lanes) const {
    return getAssumption(lanes) | getCause(lanes);
  }
  /// Returns true if all of `lanes`, which must not be empty, have the same unknown term.
  [[nodiscard]] bool hasUniformUnknownTerm(memory::LaneMask lanes) const {
    return (unknownLanes & lanes) == 0 || isUniform(symbol, lanes);
  }

  /// Makes `bits` exact: clears the unknown term, the assumption and the coefficients.
  void markKnown() {
    unknownLanes = highWordLanes = assumptionLanes = variables = 0;
    assumption = {};
    cause = {};
  }
  void setKnown(const Lanes& words) {
    bits = words;
    markKnown();
  }
  /// Marks every bit as unknown. `syntheticBits` is the value for synthetic input.
  void setUnknown(const Lanes& syntheticBits, const Lanes& symbols, ir::Uncertainty newCause);
  void setUnknownTerm(const Lanes& unknownMask, const Lanes& symbols, ir::Uncertainty newCause);
  void setCoefficient(unsigned variable, const Lanes& words, memory::LaneMask lanes);
  void addAssumption(ir::Uncertainty uncertainty, memory::LaneMask lanes) {
    if (!uncertainty || lanes == 0) return;
    assumption = assumptionLanes != 0 ? assumption | uncertainty : uncertainty;
    assumptionLanes |= lanes;
  }

  /// Copies the lanes in `lanes` from `other`. `copyFrom` copies all lanes.
  void blendLanes(const Value& other, memory::LaneMask lanes);
  void copyFrom(const Value& other);
  /// Substitutes `variableValue` for `variable` and drops its coefficient.
  void substituteVariable(unsigned variable, uint32_t variableValue);
  /// Returns, per lane, the bits that may change with `liveVariables`.
  [[nodiscard]] Lanes getVaryingBits(VariableSet liveVariables) const;
  /// Extends `unknownBits` upward in lanes with a nonzero coefficient, where the unknown term can
  /// carry into any higher bit.
  void widenUnknownBits();
};

}  // namespace warplint::interpreter
