#include "passes/interpreter/transfer.h"

#include "passes/interpreter/affine.h"
#include "passes/interpreter/collective.h"
#include "passes/interpreter/floating.h"
#include "passes/interpreter/guards.h"
#include "passes/interpreter/known_bits.h"

namespace warplint::interpreter {

using ir::Op;
using ir::Uncertainty;
using memory::LaneMask;

namespace {

// Approximate costs in budget steps, where an operation on concrete words costs one.
constexpr unsigned kUnknownTermStepCost = 6;
constexpr unsigned kAffineStepCost = 20;
constexpr unsigned kFloatStepCost = 5;

Lanes evaluateConcrete(const Computation& computation) {
  if (ir::isFloatOp(computation.op)) {
    std::array<const Lanes*, ir::Operation::kMaxSources> words{};
    for (size_t n = 0; n < computation.sources.size(); ++n) words[n] = &computation[n].bits;
    return evaluateFloatOperation(computation.op, computation.mode,
                                  std::span(words).first(computation.sources.size()),
                                  computation.lanes);
  }
  Lanes result;
  kConcreteOperations[static_cast<size_t>(computation.op)](
      computation.mode, computation[0].bits, computation[1].bits, computation[2].bits, result);
  return result;
}

template <Op op>
void applyConcreteOperation(ir::Mode mode, const Lanes& a, const Lanes& b, const Lanes& c,
                            Lanes& __restrict result) {
  result = mapLanes([&](unsigned i) { return ir::evaluateIntegerOp<op>(mode, a[i], b[i], c[i]); });
}

/// Returns a per-lane hash of the bits and coefficients of `value`, excluding its unknown term.
Lanes hashAffinePart(const Value& value, const IterationDomain& domain) {
  Lanes result = value.bits;
  for (const unsigned variable : SetBits(value.variables & domain.getLiveVariables())) {
    const Lanes& coefficient = value.coefficients[variable];
    const uint32_t salt = domain.getSalt(variable);
    result = mapLanes([&](unsigned i) {
      return result[i] +
             (combineHash(coefficient[i], salt) & ir::makePredicateMask(coefficient[i] != 0));
    });
  }
  return result;
}

uint32_t hashOperation(const Computation& computation) {
  const auto packField = [](auto field, unsigned bitOffset) {
    return static_cast<uint32_t>(field) << bitOffset;
  };
  const ir::Mode mode = computation.mode;
  return packField(computation.op, 0) | packField(mode.detail, 6) | packField(mode.from, 14) |
         packField(mode.to, 18) | packField(mode.rounding, 22) |
         packField(mode.flushDenormals, 24) | packField(mode.saturate, 25) |
         packField(mode.high, 26);
}

/// Computes the unknown term of a result whose sources have unknown terms.
class UnknownTermSolver {
 public:
  UnknownTermSolver(const Computation& computation, Uncertainty cause, IterationDomain& domain,
                    Value& result)
      : computation_(computation), cause_(cause), domain_(domain), result_(result) {}

  /// Returns true if the caller must still compute the result's coefficients. Otherwise, the bits
  /// that the domain variables change are treated as unknown.
  bool computeUnknownTerm() {
    if (computation_.op == Op::Add || computation_.op == Op::Sub || computation_.op == Op::Mul) {
      propagateLinear();
      return true;
    }
    if (doUnknownTermsCancel()) return true;
    const Lanes widenedBits = computeUnknownBits(true);
    Lanes unknown = widenedBits;
    const Lanes sourceUnknownBits = getSourceUnknownBits();
    if (computation_.op == Op::Logic) {
      unknown = mapLanes([&](unsigned i) { return unknown[i] & sourceUnknownBits[i]; });
      if (tryForwardUnknownTerm(unknown)) return true;
    }
    if (reduceOr(unknown, computation_.lanes) == 0) return computation_.op == Op::Logic;
    if (const Uncertainty assumption =
            isCausedByPointer() ? cause_ : getGuardAssumption(computation_)) {
      result_.addAssumption(assumption,
                            getNonzeroLanes(unknown) & getNonzeroLanes(sourceUnknownBits));
      return assumption.reason != ir::Reason::FloatGuard &&
             assumption.reason != ir::Reason::SlowPath;
    }
    if (isHighWordOfSum()) {
      setHighWordTerm(mapLanes([&](unsigned i) {
        return unknown[i] & ir::makePredicateMask(sourceUnknownBits[i] != 0);
      }));
      return true;
    }
    Lanes symbols = splatWord(hashOperation(computation_));
    for (const Value* source : computation_.sources) {
      const Lanes sourceHash = hashValue(*source, domain_);
      symbols = mapLanes([&](unsigned i) { return combineHash(symbols[i], sourceHash[i]); });
    }
    result_.setUnknownTerm(unknown, symbols, cause_);
    return computation_.op == Op::Logic && getDifferingLanes(unknown, widenedBits) != 0;
  }

 private:
  [[nodiscard]] bool isCausedByPointer() const { return cause_.getBasis() != ir::Basis::Unknown; }

  [[nodiscard]] Lanes getSourceUnknownBits() const {
    Lanes result{};
    for (const Value* source : computation_.sources)
      result = mapLanes([&, &sourceBits = source->getUnknownBits()](unsigned i) {
        return result[i] | sourceBits[i];
      });
    return result;
  }

  /// Returns the unknown bits of a source. If `includeVarying` is set, the bits that change with
  /// the domain variables are included.
  [[nodiscard]] Lanes getNonconstantBits(size_t sourceIndex, bool includeVarying) const {
    const Lanes& unknown = computation_[sourceIndex].getUnknownBits();
    if (!includeVarying || (computation_[sourceIndex].variables & domain_.getLiveVariables()) == 0)
      return unknown;
    const Lanes varyingBits = computation_[sourceIndex].getVaryingBits(domain_.getLiveVariables());
    return mapLanes([&](unsigned i) { return unknown[i] | varyingBits[i]; });
  }

  [[nodiscard]] Lanes computeUnknownBits(bool includeVarying) const {
    if (!ir::isIntegerOp(computation_.op)) {
      LaneMask lanes = 0;
      for (size_t n = 0; n < computation_.sources.size(); ++n)
        lanes |= getNonzeroLanes(getNonconstantBits(n, includeVarying));
      return mapLanes([&](unsigned i) { return expandLaneBit(lanes, i); });
    }
    const std::array<Lanes, 3> unknown{getNonconstantBits(0, includeVarying),
                                       getNonconstantBits(1, includeVarying),
                                       getNonconstantBits(2, includeVarying)};
    const Lanes& a = computation_[0].bits;
    const Lanes& b = computation_[1].bits;
    const Lanes& c = computation_[2].bits;
    return ir::dispatchIntegerOp(computation_.op, [&, mode = computation_.mode](auto op) {
      return mapLanes([&](unsigned i) __attribute__((always_inline)) {
        return computeUnknownResultBits<op()>(mode, {a[i], unknown[0][i]}, {b[i], unknown[1][i]},
                                              {c[i], unknown[2][i]});
      });
    });
  }

  /// Handles Add, Sub and Mul. Symbols add as the unknown terms do, so `end - begin` is known when
  /// both derive from one pointer. A factor multiplies a symbol by an odd hash of the factor, which
  /// is invertible and so loses no bits of the symbol.
  void propagateLinear() {
    const Lanes& a = computation_[0].getSymbols();
    const Lanes& b = computation_[1].getSymbols();
    Lanes symbols = mapLanes([&, sign = computation_.op == Op::Sub ? ~0U : 1U](unsigned i) {
      return a[i] + sign * b[i];
    });
    Lanes unknown = computeUnknownBits(computation_.op == Op::Mul);
    if (computation_.op == Op::Mul) {
      const Lanes x = hashAffinePart(computation_[0], domain_);
      const Lanes y = hashAffinePart(computation_[1], domain_);
      symbols = mapLanes([&](unsigned i) {
        const auto hashToOdd = [](uint32_t factor) {
          return (combineHash(factor, 0) | 1) & ir::makePredicateMask(factor != 0);
        };
        return a[i] * hashToOdd(y[i]) + b[i] * hashToOdd(x[i]) +
               (combineHash(a[i], b[i]) & ir::makePredicateMask(a[i] != 0) &
                ir::makePredicateMask(b[i] != 0));
      });
      const Lanes lowBits = getKnownLowProductBits();
      unknown = mapLanes([&](unsigned i) { return unknown[i] & ~lowBits[i]; });
    }
    const LaneMask highWordLanes = computation_[0].highWordLanes | computation_[1].highWordLanes;
    result_.highWordLanes = highWordLanes;
    result_.setUnknownTerm(mapLanes([&](unsigned i) {
                             return unknown[i] & (ir::makePredicateMask(symbols[i] != 0) |
                                                  expandLaneBit(highWordLanes, i));
                           }),
                           symbols, cause_);
  }

  /// Returns the low bits of a product that the unknown terms of its sources cannot affect,
  /// although the domain variables may.
  [[nodiscard]] Lanes getKnownLowProductBits() const {
    using known_bits::getLowestSetBit;
    const std::array<Lanes, 2> factors{getNonconstantBits(0, true), getNonconstantBits(1, true)};
    const Lanes& a = computation_[0].getUnknownBits();
    const Lanes& b = computation_[1].getUnknownBits();
    return mapLanes([&](unsigned i) {
      return ~smearBitsUp(
          (getLowestSetBit(a[i]) * getLowestSetBit(factors[1][i] | computation_[1].bits[i])) |
          (getLowestSetBit(b[i]) * getLowestSetBit(factors[0][i] | computation_[0].bits[i])));
    });
  }

  /// Two words with the same unknown term are equal exactly when their synthetic values are. For
  /// carries, and for ordering within one buffer, a pointer is assumed to have its synthetic value.
  [[nodiscard]] bool doUnknownTermsCancel() const {
    if (computation_.op == Op::Carry || computation_.op == Op::NoBorrow) return isCausedByPointer();
    const bool ordered = ((computation_.mode.detail & ir::kLess) != 0) !=
                         ((computation_.mode.detail & ir::kGreater) != 0);
    return computation_.op == Op::Compare && (isCausedByPointer() || !ordered) &&
           ((getDifferingLanes(computation_[0].getSymbols(), computation_[1].getSymbols()) |
             computation_[0].highWordLanes | computation_[1].highWordLanes) &
            computation_.lanes) == 0;
  }

  /// Copies the symbol to the result, and returns true, if a logic operation passes the unknown
  /// term of one source through unchanged, as `(pointer + 127) & ~127` and `token * 32 | lane` do.
  bool tryForwardUnknownTerm(const Lanes& unknown) {
    size_t unknownSourceIndex = computation_.sources.size();
    for (size_t n = 0; n < computation_.sources.size(); ++n)
      if ((computation_[n].unknownLanes & computation_.lanes) != 0 &&
          std::exchange(unknownSourceIndex, n) != computation_.sources.size())
        return false;
    std::array<Lanes, 3> bits{computation_[0].bits, computation_[1].bits, computation_[2].bits};
    std::array<Lanes, 3> nonconstantBits{getNonconstantBits(0, true), getNonconstantBits(1, true),
                                         getNonconstantBits(2, true)};
    nonconstantBits[unknownSourceIndex] = kZeroLanes;
    const Lanes& termBits = computation_[unknownSourceIndex].unknownBits;
    const uint8_t table = computation_.mode.detail;
    for (const uint32_t word : {0U, ~0U}) {
      bits[unknownSourceIndex] = splatWord(word);
      const Lanes alteredBits = mapLanes([&](unsigned i) __attribute__((always_inline)) {
        return termBits[i] &
               (known_bits::computeLogicUnknownBits(table, {bits[0][i], nonconstantBits[0][i]},
                                                    {bits[1][i], nonconstantBits[1][i]},
                                                    {bits[2][i], nonconstantBits[2][i]}) |
                (ir::applyTruthTable(table, bits[0][i], bits[1][i], bits[2][i]) ^ word));
      });
      if (reduceOr(alteredBits, computation_.lanes) != 0) return false;
    }
    result_.highWordLanes = computation_[unknownSourceIndex].highWordLanes;
    result_.setUnknownTerm(unknown, computation_[unknownSourceIndex].symbol, cause_);
    return true;
  }

  /// Returns true if the operation computes the high word of a 64-bit sum whose lanes differ only
  /// by known amounts.
  [[nodiscard]] bool isHighWordOfSum() const {
    const bool isMultiply =
        computation_.op == Op::MulHighSigned || computation_.op == Op::MulHighUnsigned;
    if (!isMultiply && computation_.op != Op::Carry && computation_.op != Op::NoBorrow)
      return false;
    const auto isSourceUniform = [&](size_t n) {
      return isUniform(hashValue(computation_[n], domain_), computation_.lanes);
    };
    return computation_[0].hasUniformUnknownTerm(computation_.lanes) &&
           computation_[1].hasUniformUnknownTerm(computation_.lanes) &&
           ((computation_[0].highWordLanes | computation_[1].highWordLanes) & computation_.lanes) ==
               0 &&
           (isMultiply ? isSourceUniform(0) != isSourceUniform(1) &&
                             (computation_[isSourceUniform(0) ? 1 : 0].unknownLanes &
                              computation_.lanes) != 0
                       : !isSourceUniform(0) || !isSourceUniform(1));
  }

  void setHighWordTerm(const Lanes& unknown) {
    const unsigned lane = getFirstLane(computation_.lanes);
    const uint32_t symbol =
        combineHash(combineHash(hashOperation(computation_), computation_[0].getSymbols()[lane]),
                    computation_[1].getSymbols()[lane]);
    // Every lane gets the same symbol, even a lane whose own carry is known.
    result_.highWordLanes = kAllLanes;
    result_.setUnknownTerm(mapLanes([&, combinedBits = reduceOr(unknown, computation_.lanes)](
                                        unsigned) { return combinedBits; }),
                           splatWord(symbol), cause_);
  }

  const Computation& computation_;
  Uncertainty cause_;
  IterationDomain& domain_;
  Value& result_;
};

/// Lanes whose condition is known copy the complete abstract value of the selected source.
void evaluateSelect(const Computation& computation, IterationDomain& domain, Value& result) {
  const Value& condition = computation[0];
  result.copyFrom(computation[2]);
  result.blendLanes(computation[1], getNonzeroLanes(condition.bits));
  if (const LaneMask unknownLanes = condition.unknownLanes & computation.lanes; unknownLanes != 0) {
    Computation unknownPart = computation;
    unknownPart.lanes = unknownLanes;
    Value merged;
    merged.setKnown(result.bits);
    UnknownTermSolver(unknownPart,
                      condition.cause | computation[1].getCause(unknownLanes) |
                          computation[2].getCause(unknownLanes),
                      domain, merged)
        .computeUnknownTerm();
    merged.addAssumption(
        computation[1].getAssumption(unknownLanes) | computation[2].getAssumption(unknownLanes),
        unknownLanes);
    result.blendLanes(merged, unknownLanes);
  }
  result.addAssumption(condition.assumption, condition.assumptionLanes & computation.lanes);
}

/// Returns an approximation uncertainty if the operation is not bit-exact for these sources.
Uncertainty getApproximationAssumption(const Computation& computation, const Value& result) {
  if (computation.op == Op::Approximate ||
      (computation.op == Op::DivisionCheck &&
       (getNonzeroLanes(result.bits) & computation.lanes) != 0))
    return {ir::Reason::Approximation, computation.instructionIndex};
  return {};
}

}  // namespace

constinit const decltype(kConcreteOperations) kConcreteOperations =
    []<size_t... op>(std::index_sequence<op...>) noexcept {
      return std::array{&applyConcreteOperation<static_cast<Op>(op)>...};
    }(std::make_index_sequence<kConcreteOperations.size()>());

Lanes hashValue(const Value& value, const IterationDomain& domain) {
  const Lanes affineHash = hashAffinePart(value, domain);
  const Lanes& symbols = value.getSymbols();
  return mapLanes([&](unsigned i) {
    return combineHash(affineHash[i],
                       symbols[i] + (expandLaneBit(value.highWordLanes, i) & (i + 1)));
  });
}

unsigned evaluateOperation(const Computation& computation, IterationDomain& domain, Value& result) {
  if (computation.op == Op::Move) {
    result.copyFrom(computation[0]);
    return 1;
  }
  if (ir::isCollectiveOp(computation.op)) {
    evaluateCollective(computation, domain, result);
    return kUnknownTermStepCost;
  }
  LaneMask unknownLanes = 0;
  LaneMask assumptionLanes = 0;
  VariableSet variables = 0;
  for (const Value* source : computation.sources) {
    unknownLanes |= source->unknownLanes;
    assumptionLanes |= source->assumptionLanes;
    variables |= source->variables;
  }
  unknownLanes &= computation.lanes;
  assumptionLanes &= computation.lanes;
  variables &= domain.getLiveVariables();
  if (computation.op == Op::Select && (unknownLanes | assumptionLanes | variables) != 0) {
    evaluateSelect(computation, domain, result);
    return kUnknownTermStepCost;
  }
  result.setKnown(evaluateConcrete(computation));
  unsigned stepCost = ir::isFloatOp(computation.op) ? kFloatStepCost : 1;
  if (assumptionLanes != 0)
    for (const Value* source : computation.sources)
      result.addAssumption(source->assumption, source->assumptionLanes & computation.lanes);
  bool needsCoefficients = variables != 0;
  if (unknownLanes != 0) {
    Uncertainty cause;
    for (const Value* source : computation.sources) cause |= source->getCause(computation.lanes);
    needsCoefficients &= UnknownTermSolver(computation, cause, domain, result).computeUnknownTerm();
    stepCost += kUnknownTermStepCost;
  }
  if (needsCoefficients) {
    computeCoefficients(computation, domain, result);
    result.widenUnknownBits();
    stepCost += kAffineStepCost;
  }
  if (ir::isFloatOp(computation.op)) {
    // A rounding error in the last bits does not change the outcome of a float guard.
    if (result.assumption.reason == ir::Reason::Approximation)
      if (const Uncertainty assumption = getGuardAssumption(computation))
        result.assumption = assumption;
    if (unknownLanes == 0)
      result.addAssumption(getApproximationAssumption(computation, result), computation.lanes);
  }
  return stepCost;
}

}  // namespace warplint::interpreter
