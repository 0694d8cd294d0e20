// Soundness test of the abstract domain. Each random program is evaluated on abstract values, and
// also concretely at random points of the iteration domain with random loaded data. Every fact in
// an abstract value must hold for the concrete result.
#include "passes/interpreter/transfer.h"

#include <gmock/gmock.h>

#include "tests/support/random.h"

namespace warplint::test {

using interpreter::AxisRange;
using interpreter::IterationDomain;
using interpreter::Lanes;
using interpreter::Value;
using ir::Op;

namespace {

constexpr unsigned kLoopVariable = interpreter::kBlockVariableCount;

struct Node {
  Op op = Op::Move;
  ir::Mode mode;
  std::vector<size_t> sources;
};

size_t getArity(Op op) {
  if (op == Op::Logic || op == Op::Select || op == Op::Permute) return 3;
  return op == Op::Move || op >= Op::PowerOfTwo ? 1 : 2;
}

class RandomProgram {
 public:
  explicit RandomProgram(uint32_t seed) : random_(seed) {
    domain_.resetBlocks({AxisRange{0, 1, 1 + random_.nextBelow(3000)},
                         AxisRange{0, 1, 1 + random_.nextBelow(5)}, AxisRange{}});
    domain_.openVariable(kLoopVariable);
    domain_.splitVariable(kLoopVariable, 1 + random_.nextBelow(200));
    while (values_.size() < kInputCount) addInput();
    while (values_.size() < kInputCount + 8 && !domain_.isAbandoned()) addNode();
  }

  /// Compares abstract and concrete values at one random point. Returns the number of result lanes
  /// that are known and belong to a value that depends on an iteration variable.
  unsigned checkRandomPoint() {
    if (domain_.isAbandoned()) return 0;
    std::array<uint32_t, interpreter::kVariableCount> point{};
    for (const unsigned variable : interpreter::SetBits(domain_.getLiveVariables()))
      point[variable] = random_.nextBelow(3) == 0
                            ? static_cast<uint32_t>(domain_.getExtent(variable) - 1)
                            : random_.nextBelow(domain_.getExtent(variable));
    std::vector<Lanes> concreteValues;
    unsigned affineLaneCount = 0;
    for (const Value& value : values_) {
      const Lanes evaluated = interpreter::mapLanes([&](unsigned i) {
        uint32_t word = value.bits[i];
        for (const unsigned variable : interpreter::SetBits(domain_.getLiveVariables()))
          word += value.getCoefficient(variable)[i] * point[variable];
        return word;
      });
      concreteValues.push_back(
          concreteValues.size() < kInputCount
              ? randomizeUnknownBits(value, evaluated)
              : evaluateConcretely(nodes_[concreteValues.size() - kInputCount], concreteValues));
      if (value.assumptionLanes != 0) return affineLaneCount;
      expectSoundValue(value, evaluated, concreteValues.back(), concreteValues.size() - 1);
      if (concreteValues.size() > kInputCount &&
          (value.variables & domain_.getLiveVariables()) != 0)
        affineLaneCount += static_cast<unsigned>(std::popcount(~value.unknownLanes));
    }
    return affineLaneCount;
  }

 private:
  static constexpr size_t kInputCount = 7;

  /// Adds an input value. Depending on `inputIndex`, it is an affine index, a constant, or unknown
  /// data that is either warp-uniform or varies by lane.
  void addInput() {
    const size_t inputIndex = values_.size();
    Value& value = values_.emplace_back();
    const uint32_t base = random_.nextEdgeCase();
    const uint32_t stride =
        inputIndex == 2 || inputIndex == 3 || inputIndex == 5 ? 0 : random_.nextBelow(5);
    value.setKnown(interpreter::mapLanes([&](unsigned i) { return base + stride * i; }));
    if (inputIndex < 2)
      for (const unsigned variable :
           interpreter::SetBits(domain_.getLiveVariables() & random_.nextWord()))
        value.setCoefficient(
            variable,
            interpreter::splatWord(random_.nextBelow(2) == 0 ? 32 * random_.nextBelow(9)
                                                             : random_.nextEdgeCase()),
            interpreter::kAllLanes);
    if (inputIndex >= 5)
      value.setUnknown(value.bits, interpreter::mapLanes([&](unsigned i) {
                         return interpreter::combineHash(inputIndex == 5 ? 0 : i,
                                                         static_cast<uint32_t>(inputIndex));
                       }),
                       {ir::Reason::LoadedData});
  }

  void addNode() {
    constexpr std::array kCommonOps{Op::Add,   Op::Sub,        Op::Mul,
                                    Op::Logic, Op::ShiftRight, Op::MulHighSigned};
    Node node{random_.nextBelow(2) == 0
                  ? kCommonOps[random_.nextBelow(kCommonOps.size())]
                  : static_cast<Op>(random_.nextBelow(static_cast<unsigned>(Op::ReverseBits) + 1)),
              {.detail = static_cast<uint8_t>(random_.nextWord()),
               .from = random_.nextBelow(2) == 0 ? ir::Type::S32 : ir::Type::U32},
              {}};
    while (node.sources.size() < getArity(node.op))
      node.sources.push_back(random_.nextBelow(values_.size()));
    if (node.op == Op::Select) {
      // The condition of Op::Select must be a predicate.
      if (nodes_.empty() || nodes_.back().op != Op::Compare) return;
      node.sources[0] = values_.size() - 1;
    }
    std::vector<const Value*> sources;
    sources.reserve(node.sources.size());
    for (const size_t source : node.sources) sources.push_back(&values_[source]);
    Value result;
    interpreter::evaluateOperation({.op = node.op, .mode = node.mode, .sources = sources}, domain_,
                                   result);
    values_.emplace_back().copyFrom(result);
    nodes_.push_back(node);
  }

  Lanes randomizeUnknownBits(const Value& value, const Lanes& evaluated) {
    const uint32_t salt = random_.nextWord();
    return interpreter::mapLanes([&](unsigned i) {
      return evaluated[i] +
             (interpreter::combineHash(value.getSymbols()[i], salt) & value.getUnknownBits()[i]);
    });
  }

  static Lanes evaluateConcretely(const Node& node, const std::vector<Lanes>& concreteValues) {
    return interpreter::mapLanes([&](unsigned i) {
      const auto getSource = [&](size_t n) {
        return n < node.sources.size() ? concreteValues[node.sources[n]][i] : 0;
      };
      return ir::evaluateIntegerOp(node.op, node.mode, getSource(0), getSource(1), getSource(2));
    });
  }

  static void expectSoundValue(const Value& value, const Lanes& evaluated, const Lanes& concrete,
                               size_t index) {
    for (unsigned i = 0; i < memory::kWarpSize; ++i) {
      ASSERT_EQ((concrete[i] ^ evaluated[i]) & ~value.getUnknownBits()[i], 0U)
          << "known bits of value " << index << ", lane " << i;
      if (value.getSymbols()[i] == value.getSymbols()[0] &&
          (value.highWordLanes & (1U << i | 1)) == 0) {
        ASSERT_EQ(concrete[i] - evaluated[i], concrete[0] - evaluated[0])
            << "unknown term of value " << index << ", lane " << i;
      }
    }
  }

  Random random_;
  IterationDomain domain_;
  std::vector<Value> values_;
  std::vector<Node> nodes_;
};

TEST(AbstractDomain, IsSoundAtRandomIterationPoints) {
  uint64_t affineLaneCount = 0;
  for (uint32_t seed = 0; seed < 20'000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    RandomProgram program(seed);
    for (int trial = 0; trial < 3; ++trial) affineLaneCount += program.checkRandomPoint();
  }
  // Concretizing every variable would also be sound, so require that many results stay affine.
  EXPECT_GT(affineLaneCount, 100'000U);
}

Value makeThreadIndex(IterationDomain& domain, uint32_t blockCount) {
  domain.resetBlocks({AxisRange{0, 1, blockCount}, AxisRange{}, AxisRange{}});
  Value index;
  index.setKnown(interpreter::mapLanes([](unsigned i) { return i; }));
  index.setCoefficient(0, interpreter::splatWord(256), interpreter::kAllLanes);
  return index;
}

void applyToConstant(Op op, ir::Mode mode, const Value& value, uint32_t word,
                     IterationDomain& domain) {
  Value constant;
  constant.setKnown(interpreter::splatWord(word));
  Value result;
  const std::array sources{&value, &std::as_const(constant)};
  interpreter::evaluateOperation({.op = op, .mode = mode, .sources = sources}, domain, result);
}

TEST(IterationDomain, ComparisonSplitsAtPredicateBoundary) {
  IterationDomain domain;
  applyToConstant(Op::Compare, {.detail = ir::kLess}, makeThreadIndex(domain, 1000), 5000, domain);
  EXPECT_EQ(domain.getExtent(0), 20U);
  ASSERT_EQ(domain.getRemainingBlocks().size(), 1U);
  EXPECT_EQ(domain.getRemainingBlocks().front()[0].first, 20U);
  EXPECT_EQ(domain.getRemainingBlocks().front()[0].count, 980U);
}

TEST(IterationDomain, DivisionBySevenSplitsByResidue) {
  IterationDomain domain;
  applyToConstant(Op::MulHighUnsigned, {}, makeThreadIndex(domain, 100'000), 0x24924925, domain);
  EXPECT_TRUE(domain.isAbandoned());
  ASSERT_EQ(domain.getRemainingBlocks().size(), 7U);
  EXPECT_EQ(domain.getRemainingBlocks().front()[0].stride, 7U);
}

}  // namespace
}  // namespace warplint::test
