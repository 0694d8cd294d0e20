#include "passes/interpreter/affine.h"

#include <limits>

namespace warplint::interpreter {

using ir::Op;
using memory::kWarpSize;

namespace {

constexpr int64_t kWordModulus = int64_t{1} << 32;
constexpr int64_t kNoLimit = std::numeric_limits<int64_t>::max();

class AffineSolver {
 public:
  AffineSolver(const Computation& computation, IterationDomain& domain, Value& result)
      : computation_(computation), lanes_(computation.lanes), domain_(domain), result_(result) {}

  void solveCoefficients() {
    result_.variables = 0;
    switch (computation_.op) {
      case Op::Add: return combineSources(splatWord(1), splatWord(1));
      case Op::Sub: return combineSources(splatWord(1), splatWord(~0U));
      case Op::Mul:
        concretizeOneFactor();
        return combineSources(computation_[1].bits, computation_[0].bits);
      case Op::MulHighUnsigned:
      case Op::MulHighSigned: return solveMulHigh(computation_.op == Op::MulHighSigned);
      case Op::ShiftRight:
      case Op::ShiftRightSigned: return solveShift(computation_.op == Op::ShiftRightSigned);
      case Op::Carry: return solveCarry();
      case Op::NoBorrow: return solveCompare(ir::kEqual | ir::kGreater, false);
      case Op::Compare:
        return solveCompare(computation_.mode.detail, computation_.mode.from == ir::Type::S32);
      case Op::Logic: return solveLogic();
      case Op::Permute: return solvePermute();
      default:
        for (const Value* source : computation_.sources)
          domain_.concretizeVariables(getVaryingVariables(*source));
    }
  }

  void preventWraparound(const Value& value) { extendWithoutWraparound(value, false); }

 private:
  [[nodiscard]] VariableSet getVaryingVariables(const Value& value) const {
    return domain_.getVaryingVariables(value, lanes_);
  }

  /// Adds the coefficients of `term`, multiplied by `factor`, to those of the result.
  void addScaledCoefficients(const Value& term, const Lanes& factor) {
    for (const unsigned variable : SetBits(term.variables & domain_.getLiveVariables())) {
      const Lanes& sum = result_.getCoefficient(variable);
      const Lanes& coefficient = term.coefficients[variable];
      result_.setCoefficient(
          variable, mapLanes([&](unsigned i) { return sum[i] + coefficient[i] * factor[i]; }),
          lanes_);
    }
  }

  void combineSources(const Lanes& firstFactor, const Lanes& secondFactor) {
    addScaledCoefficients(computation_[0], firstFactor);
    addScaledCoefficients(computation_[1], secondFactor);
  }

  /// The product of two varying values is not affine, so this concretizes the factor whose
  /// variables span fewer domain points.
  void concretizeOneFactor() {
    const VariableSet a = getVaryingVariables(computation_[0]);
    const VariableSet b = getVaryingVariables(computation_[1]);
    if (a == 0 || b == 0) return;
    const auto countDomainPoints = [&](VariableSet variables) {
      double product = 1;
      for (const unsigned variable : SetBits(variables))
        product *= static_cast<double>(domain_.getExtent(variable));
      return product;
    };
    domain_.concretizeVariables(countDomainPoints(a) < countDomainPoints(b) ? a : b);
  }

  /// Sign- or zero-extends `value` to an affine form, which may leave the 32-bit range at either
  /// end.
  [[nodiscard]] AffineForm extendToAffine(const Value& value, bool isSignedValue) const {
    AffineForm form;
    for (unsigned i = 0; i < kWarpSize; ++i)
      form.base[i] =
          isSignedValue ? int64_t{static_cast<int32_t>(value.bits[i])} : int64_t{value.bits[i]};
    form.variables = getVaryingVariables(value);
    for (const unsigned variable : SetBits(form.variables))
      for (unsigned i = 0; i < kWarpSize; ++i)
        form.coefficients[variable][i] = static_cast<int32_t>(value.coefficients[variable][i]);
    return form;
  }

  /// Extends `value` to an affine form and splits the domain so that it does not wrap around.
  /// `changingBits` receives the bits that may differ over the domain.
  AffineForm extendWithoutWraparound(const Value& value, bool isSignedValue,
                                     Lanes* changingBits = nullptr) {
    AffineForm form = extendToAffine(value, isSignedValue);
    if (form.variables == 0) return form;
    WideLanes slackBelow;
    WideLanes slackAbove;
    for (unsigned i = 0; i < kWarpSize; ++i) {
      slackBelow[i] = form.base[i] + (isSignedValue ? kWordModulus / 2 : 0);
      slackAbove[i] = kWordModulus - 1 - slackBelow[i];
    }
    domain_.choosePeriods(form, slackBelow, 32, lanes_);
    domain_.restrictToBounds(form, slackBelow, slackAbove, lanes_);
    if (changingBits != nullptr) {
      const Lanes varying = value.getVaryingBits(domain_.getLiveVariables());
      *changingBits = mapLanes([&](unsigned i) {
        return varying[i] & smearBitsDown(static_cast<uint32_t>(
                                slackBelow[i] ^ (kWordModulus - 1 - slackAbove[i])));
      });
    }
    return form;
  }

  static AffineForm addAffineForms(AffineForm a, const AffineForm& b, int64_t sign) {
    for (unsigned i = 0; i < kWarpSize; ++i) a.base[i] += sign * b.base[i];
    for (const unsigned variable : SetBits(b.variables)) {
      if ((a.variables >> variable & 1) == 0) a.coefficients[variable].fill(0);
      for (unsigned i = 0; i < kWarpSize; ++i)
        a.coefficients[variable][i] += sign * b.coefficients[variable][i];
    }
    a.variables |= b.variables;
    return a;
  }

  /// Splits the domain so that the sign of `difference` in each lane changes only in ways that the
  /// comparison `outcomes` do not distinguish.
  void preserveOutcome(const AffineForm& difference, unsigned outcomes) {
    const bool less = (outcomes & ir::kLess) != 0;
    const bool equal = (outcomes & ir::kEqual) != 0;
    const bool greater = (outcomes & ir::kGreater) != 0;
    WideLanes slackBelow;
    WideLanes slackAbove;
    for (unsigned i = 0; i < kWarpSize; ++i) {
      const int64_t baseDifference = difference.base[i];
      slackAbove[i] = baseDifference < 0 && less != equal       ? -1 - baseDifference
                      : baseDifference <= 0 && equal != greater ? -baseDifference
                                                                : kNoLimit;
      slackBelow[i] = baseDifference > 0 && greater != equal ? baseDifference - 1
                      : baseDifference >= 0 && equal != less ? baseDifference
                                                             : kNoLimit;
    }
    domain_.restrictToBounds(difference, slackBelow, slackAbove, lanes_);
  }

  void solveCompare(unsigned outcomes, bool isSignedValue) {
    preserveOutcome(addAffineForms(extendWithoutWraparound(computation_[0], isSignedValue),
                                   extendWithoutWraparound(computation_[1], isSignedValue), -1),
                    outcomes);
  }

  void solveCarry() {
    for (const Value* term : computation_.sources)
      if (getVaryingVariables(*term) == 0 && reduceOr(term->bits, lanes_) == 0) return;
    AffineForm excess = addAffineForms(extendWithoutWraparound(computation_[0], false),
                                       extendWithoutWraparound(computation_[1], false), 1);
    for (int64_t& base : excess.base) base -= kWordModulus;
    preserveOutcome(excess, ir::kLess);
  }

  void solveMulHigh(bool isSignedValue) {
    concretizeOneFactor();
    const size_t varyingIndex = getVaryingVariables(computation_[0]) != 0 ? 0 : 1;
    AffineForm form = extendWithoutWraparound(computation_[varyingIndex], isSignedValue);
    const AffineForm factor = extendToAffine(computation_[1 - varyingIndex], isSignedValue);
    for (unsigned i = 0; i < kWarpSize; ++i) {
      // The full product may need all 64 bits, but only the low word of the base matters.
      form.base[i] =
          static_cast<uint32_t>(uint64_t{computation_[0].bits[i]} * computation_[1].bits[i]);
      for (const unsigned variable : SetBits(form.variables))
        form.coefficients[variable][i] *= factor.base[i];
    }
    domain_.divideByPowerOfTwo(form, 32, lanes_, result_);
  }

  /// Concretizes the variables on which `value` depends, and returns true if it is then the same in
  /// all lanes.
  bool concretizeAndCheckUniform(const Value& value) {
    domain_.concretizeVariables(getVaryingVariables(value));
    return isUniform(value.bits, lanes_);
  }

  void solveShift(bool isSignedValue) {
    if (!concretizeAndCheckUniform(computation_[1]))
      return domain_.concretizeVariables(getVaryingVariables(computation_[0]));
    const uint32_t shiftAmount = std::min(computation_[1].bits[getFirstLane(lanes_)], 32U);
    domain_.divideByPowerOfTwo(extendWithoutWraparound(computation_[0], isSignedValue), shiftAmount,
                               lanes_, result_);
  }

  /// Adds the coefficients of `weight * (value >> bitIndex)` to the result.
  void accumulateQuotient(const Value& value, unsigned bitIndex, const Lanes& weight) {
    Value quotient;
    domain_.divideByPowerOfTwo(extendToAffine(value, false), bitIndex, lanes_, quotient);
    addScaledCoefficients(quotient, weight);
  }

  /// The result copies the bits of `value` in `copiedBits` and inverts those in `invertedBits`.
  /// Each contiguous bit field is the difference of two quotients by powers of two.
  void accumulateFields(const Value& value, const Lanes& copiedBits, const Lanes& invertedBits) {
    const Lanes fieldBoundaries = mapLanes([&](unsigned i) {
      return (copiedBits[i] ^ copiedBits[i] << 1) | (invertedBits[i] ^ invertedBits[i] << 1);
    });
    // Bits below the lowest set bit of any coefficient are constant, so the field boundaries there
    // collapse into one.
    const uint32_t varying = reduceOr(value.getVaryingBits(domain_.getLiveVariables()), lanes_);
    const uint32_t lowestBit = varying & (0U - varying);
    for (const unsigned bit : SetBits((reduceOr(fieldBoundaries, lanes_) & varying) | lowestBit)) {
      const uint32_t previousBit = (1U << bit) == lowestBit ? 0 : 1U << (bit - 1);
      accumulateQuotient(value, bit, mapLanes([&](unsigned i) {
                           const auto getFieldSign = [&](uint32_t bitMask) {
                             return ir::makePredicateMask((invertedBits[i] & bitMask) != 0) -
                                    ir::makePredicateMask((copiedBits[i] & bitMask) != 0);
                           };
                           return (getFieldSign(1U << bit) - getFieldSign(previousBit)) << bit;
                         }));
    }
  }

  /// If no bit varies in two sources at once, each source can be analyzed with the others held
  /// constant.
  void solveLogic() {
    std::array<Lanes, 3> changingBits{};
    unsigned varyingSourceCount = 0;
    for (const Value* source : computation_.sources)
      varyingSourceCount += getVaryingVariables(*source) != 0 ? 1 : 0;
    if (varyingSourceCount > 1) {
      for (size_t n = 0; n < computation_.sources.size(); ++n)
        extendWithoutWraparound(computation_[n], false, &changingBits[n]);
      const Lanes overlap = mapLanes([&](unsigned i) {
        return (changingBits[0][i] & changingBits[1][i]) |
               (changingBits[2][i] & (changingBits[0][i] | changingBits[1][i]));
      });
      if (reduceOr(overlap, lanes_) != 0)
        return domain_.concretizeVariables(getVaryingVariables(computation_[0]) |
                                           getVaryingVariables(computation_[1]) |
                                           getVaryingVariables(computation_[2]));
    }
    for (size_t n = 0; n < computation_.sources.size(); ++n) {
      if (getVaryingVariables(computation_[n]) == 0) continue;
      const auto evaluateWithSource = [&](uint32_t word) {
        return mapLanes([&](unsigned i) {
          return ir::applyTruthTable(
              computation_.mode.detail, n == 0 ? word : computation_[0].bits[i],
              n == 1 ? word : computation_[1].bits[i], n == 2 ? word : computation_[2].bits[i]);
        });
      };
      const Lanes zeros = evaluateWithSource(0);
      const Lanes ones = evaluateWithSource(~0U);
      accumulateFields(computation_[n], mapLanes([&](unsigned i) { return ones[i] & ~zeros[i]; }),
                       mapLanes([&](unsigned i) { return zeros[i] & ~ones[i]; }));
    }
  }

  /// A byte permutation is a weighted sum of quotients at the byte boundaries. A byte that
  /// replicates a sign bit gives that bit a weight of 255.
  void solvePermute() {
    if (!concretizeAndCheckUniform(computation_[1]))
      return domain_.concretizeVariables(getVaryingVariables(computation_[0]) |
                                         getVaryingVariables(computation_[2]));
    const uint32_t selector = computation_[1].bits[getFirstLane(lanes_)];
    std::array<std::array<uint32_t, 33>, 2> weights{};
    for (unsigned byte = 0; byte < 4; ++byte) {
      const uint32_t nibble = selector >> (4 * byte);
      const bool replicatesSign = (nibble & 8) != 0;
      const unsigned end = 8 * (nibble & 3) + 8;
      const uint32_t weight = (replicatesSign ? 255U : 1U) << (8 * byte);
      weights[nibble >> 2 & 1][end - (replicatesSign ? 1 : 8)] += weight;
      weights[nibble >> 2 & 1][end] -= weight << (replicatesSign ? 1 : 8);
    }
    for (size_t n = 0; n < 2; ++n)
      for (unsigned bitIndex = 0; bitIndex <= 32; ++bitIndex)
        if (weights[n][bitIndex] != 0)
          accumulateQuotient(computation_[2 * n], bitIndex, splatWord(weights[n][bitIndex]));
  }

  const Computation& computation_;
  memory::LaneMask lanes_;
  IterationDomain& domain_;
  Value& result_;
};

}  // namespace

void computeCoefficients(const Computation& computation, IterationDomain& domain, Value& result) {
  AffineSolver(computation, domain, result).solveCoefficients();
  result.variables &= domain.getLiveVariables();
}

void preventWraparound(const Value& value, memory::LaneMask lanes, IterationDomain& domain) {
  Value unused;
  AffineSolver({.lanes = lanes}, domain, unused).preventWraparound(value);
}

}  // namespace warplint::interpreter
