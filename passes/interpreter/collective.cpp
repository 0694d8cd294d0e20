#include "passes/interpreter/collective.h"

#include <algorithm>

#include "passes/interpreter/transfer.h"

namespace warplint::interpreter {

using ir::Op;
using ir::Reduction;

namespace {

/// Returns one hash of `value` over all of `lanes`.
uint32_t hashLanes(const Value& value, memory::LaneMask lanes, const IterationDomain& domain) {
  const Lanes laneHashes = hashValue(value, domain);
  uint32_t hash = lanes;
  for (const unsigned lane : SetBits(lanes)) hash = combineHash(hash, laneHashes[lane]);
  return hash;
}

void gatherLanes(const Value& value, const Lanes& sourceLanes, Value& result) {
  const auto gatherWords = [&](const Lanes& source) {
    return mapLanes([&](unsigned i) { return source[sourceLanes[i] % memory::kWarpSize]; });
  };
  const auto gatherMask = [&](memory::LaneMask source) {
    return filterLanes(
        [&](unsigned i) { return (source >> sourceLanes[i] % memory::kWarpSize & 1) != 0; });
  };
  result.setKnown(gatherWords(value.bits));
  result.highWordLanes = gatherMask(value.highWordLanes);
  result.addAssumption(value.assumption, gatherMask(value.assumptionLanes));
  if (value.unknownLanes != 0)
    result.setUnknownTerm(gatherWords(value.unknownBits), gatherWords(value.symbol), value.cause);
  for (const unsigned variable : SetBits(value.variables))
    result.setCoefficient(variable, gatherWords(value.coefficients[variable]), kAllLanes);
}

/// The result is unknown in a lane whose source lane is unknown or inactive.
void evaluateShuffle(const Computation& computation, IterationDomain& domain, Value& result) {
  const Value& sourceLanes = computation[1];
  domain.concretizeValue(sourceLanes, computation.lanes);
  gatherLanes(computation[0], sourceLanes.bits, result);
  const memory::LaneMask inactiveSourceLanes = filterLanes([&](unsigned i) {
    return (computation.lanes >> sourceLanes.bits[i] % memory::kWarpSize & 1) == 0;
  });
  if (const memory::LaneMask unknownLanes =
          (inactiveSourceLanes | sourceLanes.unknownLanes) & computation.lanes;
      unknownLanes != 0) {
    const Lanes laneHashes = hashValue(sourceLanes, domain);
    const uint32_t warpHash = combineHash(hashLanes(computation[0], computation.lanes, domain),
                                          computation.instructionIndex);
    Value unknown;
    unknown.setUnknown(
        result.bits, mapLanes([&](unsigned i) { return combineHash(warpHash, laneHashes[i]); }),
        sourceLanes.getCause(unknownLanes) | computation[0].getCause(computation.lanes) |
            ir::Uncertainty{ir::Reason::Uninitialized, computation.instructionIndex});
    result.blendLanes(unknown, unknownLanes);
  }
  result.addAssumption(sourceLanes.assumption, sourceLanes.assumptionLanes & computation.lanes);
}

uint32_t applyReduction(ir::Mode mode, uint32_t a, uint32_t b) {
  const bool less =
      mode.from == ir::Type::S32 ? static_cast<int32_t>(a) < static_cast<int32_t>(b) : a < b;
  switch (static_cast<Reduction>(mode.detail)) {
    case Reduction::Sum: return a + b;
    case Reduction::Minimum: return less ? a : b;
    case Reduction::Maximum: return less ? b : a;
    case Reduction::And: return a & b;
    case Reduction::Or: return a | b;
    case Reduction::Xor: break;
  }
  return a ^ b;
}

Lanes combineLanes(const Computation& computation) {
  const Lanes& words = computation[0].bits;
  if (computation.op == Op::Ballot) return splatWord(getNonzeroLanes(words) & computation.lanes);
  if (computation.op == Op::Match)
    return mapLanes([&](unsigned i) {
      return ~getDifferingLanes(words, splatWord(words[i])) & computation.lanes;
    });
  uint32_t total = words[getFirstLane(computation.lanes)];
  for (const unsigned lane : SetBits(computation.lanes & (computation.lanes - 1)))
    total = applyReduction(computation.mode, total, words[lane]);
  return splatWord(total);
}

}  // namespace

void evaluateCollective(const Computation& computation, IterationDomain& domain, Value& result) {
  const Value& value = computation[0];
  if (computation.op == Op::Shuffle) return evaluateShuffle(computation, domain, result);
  if (computation.op == Op::Broadcast) {
    gatherLanes(value, splatWord(getFirstLane(computation.lanes)), result);
    return;
  }
  result.setKnown(combineLanes(computation));
  const ir::Uncertainty cause = value.getCause(computation.lanes);
  if (cause.getBasis() != ir::Basis::Unknown) {
    domain.concretizeValue(value, computation.lanes);
    result.addAssumption(cause, computation.lanes);
  } else {
    const uint32_t warpHash =
        combineHash(hashLanes(value, computation.lanes, domain),
                    static_cast<uint32_t>(computation.op) << 16 | computation.mode.detail << 8 |
                        static_cast<uint32_t>(computation.mode.from));
    const Lanes laneHashes = computation.op == Op::Match ? hashValue(value, domain) : kZeroLanes;
    result.setUnknownTerm(
        splatWord(computation.op == Op::Ballot ? value.unknownLanes & computation.lanes : ~0U),
        mapLanes([&](unsigned i) { return combineHash(warpHash, laneHashes[i]); }), cause);
  }
  result.addAssumption(value.getAssumption(computation.lanes), computation.lanes);
}

}  // namespace warplint::interpreter
