#include "passes/interpreter/value.h"

namespace warplint::interpreter {

void Value::setUnknown(const Lanes& syntheticBits, const Lanes& symbols, ir::Uncertainty newCause) {
  setKnown(syntheticBits);
  unknownBits = splatWord(~0U);
  symbol = symbols;
  unknownLanes = kAllLanes;
  cause = newCause;
}

void Value::setUnknownTerm(const Lanes& unknownMask, const Lanes& symbols,
                           ir::Uncertainty newCause) {
  symbol =
      mapLanes([&](unsigned i) { return symbols[i] & ir::makePredicateMask(unknownMask[i] != 0); });
  unknownBits = unknownMask;
  unknownLanes = getNonzeroLanes(unknownBits);
  highWordLanes &= unknownLanes;
  cause = newCause;
}

void Value::setCoefficient(unsigned variable, const Lanes& words, memory::LaneMask lanes) {
  coefficients[variable] = words;
  variables &= ~(1U << variable);
  if (reduceOr(words, lanes) != 0) variables |= 1U << variable;
}

void Value::blendLanes(const Value& other, memory::LaneMask lanes) {
  const auto mergeMasks = [lanes](memory::LaneMask current, memory::LaneMask incoming) {
    return (current & ~lanes) | (incoming & lanes);
  };
  bits = selectLanes(lanes, other.bits, bits);
  for (const unsigned variable : SetBits(variables | other.variables))
    setCoefficient(variable,
                   selectLanes(lanes, other.getCoefficient(variable), getCoefficient(variable)),
                   kAllLanes);
  if (mergeMasks(unknownLanes, other.unknownLanes) != 0) {
    unknownBits = selectLanes(lanes, other.getUnknownBits(), getUnknownBits());
    symbol = selectLanes(lanes, other.getSymbols(), getSymbols());
  }
  cause = getCause(~lanes) | other.getCause(lanes);
  assumption = getAssumption(~lanes) | other.getAssumption(lanes);
  unknownLanes = mergeMasks(unknownLanes, other.unknownLanes);
  highWordLanes = mergeMasks(highWordLanes, other.highWordLanes);
  assumptionLanes = mergeMasks(assumptionLanes, other.assumptionLanes);
}

void Value::copyFrom(const Value& other) {
  bits = other.bits;
  unknownLanes = other.unknownLanes;
  highWordLanes = other.highWordLanes;
  assumptionLanes = other.assumptionLanes;
  variables = other.variables;
  assumption = other.assumption;
  cause = other.cause;
  if (unknownLanes != 0) {
    unknownBits = other.unknownBits;
    symbol = other.symbol;
  }
  for (const unsigned variable : SetBits(variables))
    coefficients[variable] = other.coefficients[variable];
}

void Value::substituteVariable(unsigned variable, uint32_t variableValue) {
  if ((variables >> variable & 1) == 0) return;
  bits = mapLanes([&](unsigned i) { return bits[i] + coefficients[variable][i] * variableValue; });
  variables &= ~(1U << variable);
}

Lanes Value::getVaryingBits(VariableSet liveVariables) const {
  Lanes result{};
  for (const unsigned variable : SetBits(variables & liveVariables))
    result =
        mapLanes([&](unsigned i) { return result[i] | smearBitsUp(coefficients[variable][i]); });
  return result;
}

void Value::widenUnknownBits() {
  if (unknownLanes == 0 || variables == 0) return;
  const Lanes varying = getVaryingBits(variables);
  unknownBits = mapLanes([&](unsigned i) {
    return unknownBits[i] | (smearBitsUp(unknownBits[i]) & ir::makePredicateMask(varying[i] != 0));
  });
}

}  // namespace warplint::interpreter
