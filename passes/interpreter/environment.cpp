#include "passes/interpreter/environment.h"

#include <llvm/ADT/STLExtras.h>

#include "passes/arch/architecture.h"
#include "passes/interpreter/transfer.h"

namespace warplint::interpreter {

using ir::Reason;
using ir::SpecialRegister;
using ir::Uncertainty;

namespace {

using Origin = ir::ArgumentByte::Origin;

constexpr uint32_t kPointerAlignment = 256;

unsigned getParameterUsage(const flow::Program& program, uint32_t offset) {
  const auto entry =
      llvm::find(program.inputs, flow::Input{0, program.kernel->parameterBase + offset});
  return entry == program.inputs.end()
             ? 0
             : program.inputUsage[static_cast<size_t>(entry - program.inputs.begin())];
}

/// Kernels divide a block index by `clusterExtent` by multiplying it with this float and
/// truncating.
uint32_t computeReciprocalRoundedUp(uint32_t clusterExtent) {
  const float nearest = 1 / static_cast<float>(clusterExtent);
  return std::bit_cast<uint32_t>(nearest) + (double{nearest} * clusterExtent < 1 ? 1 : 0);
}

/// The low word of a synthetic pointer is zero, so adding an offset never carries and never splits
/// the domain.
uint32_t makePointerWord(uint32_t pointerIndex, bool isHigh) {
  return isHigh ? layout::kFirstPointerHigh + pointerIndex % 0x4000 * layout::kPointerSpacing : 0;
}

}  // namespace

std::vector<uint32_t> findPointerOffsets(const flow::Program& program) {
  std::vector<uint32_t> pointerOffsets;
  for (const ir::Parameter& parameter : program.kernel->parameters) {
    if (parameter.offset % 8 != 0) continue;
    for (uint32_t offset = parameter.offset; offset + 8 <= parameter.offset + parameter.size;
         offset += 8)
      if (parameter.kind == ir::Parameter::Kind::Pointer ||
          (parameter.kind == ir::Parameter::Kind::Unspecified &&
           (getParameterUsage(program, offset) & flow::kAddressBase) != 0 &&
           (getParameterUsage(program, offset + 4) & flow::kAddressBaseHigh) != 0))
        pointerOffsets.push_back(offset);
  }
  return pointerOffsets;
}

Environment::Environment(const flow::Program& program, const ir::Launch& launch)
    : kernel_(*program.kernel),
      launch_(launch),
      pointerOffsets_(findPointerOffsets(program)),
      indexLimit_(1 << 16) {
  const ir::Dim3& blockSize = launch.block;
  for (uint32_t warpIndex = 0; warpIndex < launch.getWarpsPerBlock(); ++warpIndex) {
    const uint32_t firstThread = warpIndex * memory::kWarpSize;
    threadIndices_.push_back(
        {mapLanes([&](unsigned i) { return (firstThread + i) % blockSize[0]; }),
         mapLanes([&](unsigned i) { return (firstThread + i) / blockSize[0] % blockSize[1]; }),
         mapLanes([&](unsigned i) { return (firstThread + i) / blockSize[0] / blockSize[1]; })});
  }
  for (uint32_t offset = 0; offset + 4 <= kernel_.getParameterBytes(); offset += 4)
    if (const ConstantWord word = readArgument(offset, 4); word.unknownBits == 0 && word.bits >= 8)
      indexLimit_ = std::min(indexLimit_, word.bits);
}

/// Returns synthetic input that suits `usage`. A float is between 1/8 and 1, and its two 16-bit
/// halves are moderate numbers too. An index is small, but a word from which indices are extracted
/// as bit fields is random in all bits.
uint32_t Environment::makeSyntheticWord(uint32_t seed, unsigned usage) const {
  const uint32_t hash = combineHash(seed, 0x5eed);
  const auto scaleToLimit = [](uint32_t limit, uint32_t random) {
    return (random & 0xffff) * limit >> 16;
  };
  if ((usage & flow::kAsFloat) != 0)
    return 0x3e003e00 + (scaleToLimit(0x180, hash) << 16) + scaleToLimit(0x180, hash >> 16);
  if (flow::isHighWord(usage)) return 0;
  return (usage & (flow::kInAddress | flow::kAsNumber)) == flow::kInAddress
             ? hash
             : scaleToLimit(indexLimit_, hash);
}

Environment::ConstantWord Environment::readDriverConstant(uint32_t offset) const {
  const arch::DriverConstants& offsets = kernel_.architecture->constants;
  for (uint32_t axis = 0; axis < 3; ++axis) {
    const uint32_t cluster = launch_.cluster[axis];
    if (offset == offsets.blockSize + 4 * axis) return {launch_.block[axis]};
    if (offset == offsets.gridSize + 4 * axis) return {launch_.grid[axis]};
    if (offset == offsets.clusterSize + 4 * axis) return {cluster};
    if (offset == offsets.clustersInGrid + 4 * axis) return {launch_.grid[axis] / cluster};
    if (offset == offsets.clusterReciprocal + 4 * axis)
      return {computeReciprocalRoundedUp(cluster)};
  }
  if (offset == offsets.blocksInCluster)
    return {static_cast<uint32_t>(ir::getVolume(launch_.cluster))};
  if (offset == offsets.dynamicShared)
    return {launch_.dynamicSharedBytes, 0,
            launch_.sharedInferred ? Uncertainty{Reason::InferredShape} : Uncertainty{}};
  if (offset == offsets.stackPointer) return {layout::kStackTop};
  if (offset == offsets.sharedWindow || offset == offsets.localWindow) return {0};
  if (offset == offsets.sharedWindow + 4) return {layout::kSharedWindowHigh};
  if (offset == offsets.localWindow + 4) return {layout::kLocalWindowHigh};
  return {0, ~0U, {Reason::SpecialRegister}};
}

Environment::ConstantWord Environment::readArgument(uint32_t offset, unsigned bytes) const {
  ConstantWord word;
  for (unsigned i = 0; i < bytes; ++i) {
    const uint32_t byteOffset = offset + i;
    const ir::ArgumentByte byte =
        byteOffset < launch_.arguments.size() ? launch_.arguments[byteOffset] : ir::ArgumentByte{};
    word.bits |= uint32_t{byte.value} << (8 * i);
    if (byte.origin == Origin::Inferred) word.uncertainty |= {Reason::InferredArgument, offset};
    if (byte.origin == Origin::Missing) word.unknownBits |= 0xffU << (8 * i);
  }
  if (word.unknownBits == 0) return word;
  if (word.unknownBits == ~0U && offset % 4 == 0 &&
      llvm::is_contained(pointerOffsets_, offset & ~7U)) {
    const bool isHigh = offset % 8 != 0;
    return {makePointerWord(offset / 8, isHigh),
            isHigh ? ~0U : 0 - kPointerAlignment,
            {Reason::PointerValue}};
  }
  word.uncertainty = {Reason::MissingArgument, offset};
  return word;
}

Environment::ConstantWord Environment::readConstant(uint8_t bank, uint32_t offset, unsigned bytes,
                                                    unsigned usage) const {
  if (bank == 0)
    return offset < kernel_.parameterBase ? readDriverConstant(offset)
                                          : readArgument(offset - kernel_.parameterBase, bytes);
  const auto entry = kernel_.banks.find(bank);
  ConstantWord word;
  if (entry != kernel_.banks.end() && uint64_t{offset} + bytes <= entry->second->bytes.size()) {
    const ir::ConstantBank& contents = *entry->second;
    if (contents.addresses.contains(offset & ~7U)) {
      const bool isHigh = offset % 8 != 0;
      return {makePointerWord(0x2000 + offset / 8, isHigh), ~0U, {Reason::VariableAddress}};
    }
    for (unsigned i = 0; i < bytes; ++i)
      word.bits |= uint32_t{contents.bytes[offset + i]} << (8 * i);
    if (!contents.writable) return word;
  }
  // A `__constant__` variable without an initializer is assumed to be set by the host.
  return {
      word.bits != 0 ? word.bits : makeSyntheticWord(offset, usage), ~0U, {Reason::ConstantData}};
}

void Environment::readInput(const flow::Input& input, unsigned usage, Value& result) const {
  const ConstantWord word = input.bank ? readConstant(*input.bank, input.word, input.bytes, usage)
                                       : ConstantWord{input.word};
  result.setKnown(splatWord(word.bits));
  if (word.unknownBits == 0)
    result.addAssumption(word.uncertainty, kAllLanes);
  else
    result.setUnknownTerm(splatWord(word.unknownBits),
                          splatWord(combineHash(input.word, input.bank.value_or(0))),
                          word.uncertainty);
}

void Environment::readIndexedConstant(const flow::Step& step, const Value& offset,
                                      memory::LaneMask lanes, IterationDomain& domain,
                                      Value& result) {
  const uint8_t bank = step.mode.detail;
  const auto entry = kernel_.banks.find(bank);
  if (const Uncertainty cause = offset.getCause(lanes);
      cause || (entry != kernel_.banks.end() && entry->second->writable)) {
    loadData(step, offset, offset, domain, result);
    result.cause = cause | Uncertainty{Reason::ConstantData};
    return;
  }
  domain.concretizeValue(offset, lanes);
  result.setKnown(kZeroLanes);
  for (memory::LaneMask remainingLanes = lanes; remainingLanes != 0;) {
    const uint32_t wordOffset = offset.bits[getFirstLane(remainingLanes)];
    const memory::LaneMask matchingLanes =
        remainingLanes & ~getDifferingLanes(offset.bits, splatWord(wordOffset));
    Value word;
    readInput({bank, wordOffset, static_cast<uint8_t>(ir::getBitWidth(step.mode.from) / 8)},
              step.usage, word);
    result.blendLanes(word, matchingLanes);
    remainingLanes &= ~matchingLanes;
  }
  result.addAssumption(offset.assumption, offset.assumptionLanes);
}

void Environment::readSpecialRegister(const flow::Step& step, uint32_t warpIndex,
                                      memory::LaneMask liveLanes, const IterationDomain& domain,
                                      Value& result) {
  const auto special = static_cast<SpecialRegister>(step.mode.detail);
  switch (special) {
    case SpecialRegister::ThreadX:
    case SpecialRegister::ThreadY:
    case SpecialRegister::ThreadZ:
      return result.setKnown(threadIndices_[warpIndex][step.mode.detail]);
    case SpecialRegister::BlockX:
    case SpecialRegister::BlockY:
    case SpecialRegister::BlockZ: {
      const unsigned axis = step.mode.detail - static_cast<unsigned>(SpecialRegister::BlockX);
      result.setKnown(splatWord(domain.getBlocks()[axis].first));
      if ((domain.getLiveVariables() >> axis & 1) != 0)
        result.setCoefficient(axis, splatWord(domain.getBlocks()[axis].stride), kAllLanes);
      return;
    }
    case SpecialRegister::Lane: return result.setKnown(mapLanes([](unsigned i) { return i; }));
    case SpecialRegister::LiveLanes: return result.setKnown(splatWord(liveLanes));
    case SpecialRegister::SharedWindowHigh:
      return result.setKnown(splatWord(layout::kSharedWindowHigh));
    case SpecialRegister::RankInCluster:
      return result.setKnown(splatWord(getRankInCluster(domain)));
    case SpecialRegister::Unpredictable:
      return makeUnknown({Reason::SpecialRegister, step.instructionIndex}, 0, /*uniform=*/true,
                         result);
  }
}

void Environment::loadData(const flow::Step& step, const Value& low, const Value& high,
                           const IterationDomain& domain, Value& result) {
  const Lanes lowHash = hashValue(low, domain);
  const Lanes highHash = hashValue(high, domain);
  const uint32_t salt = combineHash(++symbolCount_, 1);
  const auto displacement = static_cast<uint32_t>(step.displacement);
  result.setUnknown(
      mapLanes([&](unsigned i) {
        return makeSyntheticWord(combineHash(low.bits[i] + displacement, high.bits[i]), step.usage);
      }),
      mapLanes([&](unsigned i) { return combineHash(combineHash(lowHash[i], highHash[i]), salt); }),
      {Reason::LoadedData, step.instructionIndex});
}

void Environment::makeUnknown(Uncertainty cause, unsigned usage, bool uniform, Value& result) {
  result.setUnknown(mapLanes([&](unsigned i) {
                      return makeSyntheticWord(combineHash(cause.site, uniform ? 0 : i), usage);
                    }),
                    createSymbols(uniform), cause);
}

uint32_t Environment::getRankInCluster(const IterationDomain& domain) const {
  uint32_t rank = 0;
  if (ir::getVolume(launch_.cluster) == 1) return rank;
  for (unsigned axis = kBlockVariableCount; axis-- > 0;)
    rank = rank * launch_.cluster[axis] + domain.getBlocks()[axis].first % launch_.cluster[axis];
  return rank;
}

Lanes Environment::createSymbols(bool uniform) {
  const uint32_t salt = combineHash(++symbolCount_, 2);
  return mapLanes([&](unsigned i) { return combineHash(salt, uniform ? 0 : i); });
}

}  // namespace warplint::interpreter
