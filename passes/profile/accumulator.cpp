#include "passes/profile/accumulator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

#include <numeric>

namespace warplint::profile {

using interpreter::kVariableCount;
using memory::kCostPeriod;

namespace {

constexpr unsigned kFieldBits = 7;
constexpr unsigned kOriginShift = kFieldBits * kVariableCount;
constexpr unsigned kAlignmentShift = kOriginShift + kFieldBits;
constexpr uint64_t kFieldMask = kCostPeriod - 1;
constexpr size_t kMaxPatterns = 1 << 15;
constexpr size_t kMaxDeferredRequests = 1 << 18;

}  // namespace

Accumulator::Accumulator(const flow::Program& program)
    : sites(program.accesses.size()),
      program_(program),
      firstGuardCounter_(static_cast<uint32_t>(program.blocks.size()) * kBlockCounterCount),
      firstMemoryCounter_(firstGuardCounter_ + program.counterCount),
      lastEntryBySite_(program.accesses.size()) {
  totals_.counters.resize(getMemoryCounterIndex(static_cast<uint32_t>(sites.size()), 0));
  frame_->counters = totals_.counters;
}

uint64_t Accumulator::multiplyChecked(uint64_t a, uint64_t b) {
  uint64_t product = 0;
  overflowed_ |= __builtin_mul_overflow(a, b, &product);
  return product;
}

bool Accumulator::isFull() const {
  return patternCache_.size() >= kMaxPatterns ||
         frame_->deferredRequests.size() >= kMaxDeferredRequests;
}

Accumulator::PatternEntry& Accumulator::getPatternEntry(const AffineRequest& request) {
  const auto matchesRequest = [&](const PatternEntry& patternEntry) {
    return patternEntry.siteIndex == request.siteIndex && patternEntry.space == request.space &&
           patternEntry.pattern == request.pattern;
  };
  PatternEntry*& lastEntry = lastEntryBySite_[request.siteIndex];
  if (lastEntry != nullptr && matchesRequest(*lastEntry)) return *lastEntry;
  if (patternCache_.size() >= kMaxPatterns &&
      llvm::all_of(frames_, [](const Frame& frame) { return frame.deferredRequests.empty(); })) {
    patternCache_.clear();
    llvm::fill(lastEntryBySite_, nullptr);
  }
  const auto& offsets = request.pattern.offsets;
  const uint64_t hash =
      llvm::xxh3_64bits({reinterpret_cast<const uint8_t*>(offsets.data()), sizeof offsets}) ^
      (uint64_t{request.siteIndex} << 32 | request.pattern.lanes);
  for (auto& [unused, patternEntry] : llvm::make_range(patternCache_.equal_range(hash)))
    if (matchesRequest(patternEntry)) return *(lastEntry = &patternEntry);
  // If the cache is full and cannot be cleared, a request without coefficients uses the scratch
  // entry.
  PatternEntry newEntry{patternCache_.size(), request.siteIndex, request.space, request.pattern,
                        request.cause};
  if (patternCache_.size() >= kMaxPatterns &&
      request.coefficients == decltype(request.coefficients){})
    return scratchEntry_ = std::move(newEntry);
  return *(lastEntry = &patternCache_.emplace(hash, std::move(newEntry))->second);
}

memory::RequestCost Accumulator::getCost(PatternEntry& patternEntry, uint32_t origin) {
  if (patternEntry.costIndices[origin] != 0)
    return patternEntry.costs[patternEntry.costIndices[origin] - 1U];
  const ir::MemoryAccess& access =
      program_.kernel->instructions[program_.accesses[patternEntry.siteIndex].instructionIndex]
          .access.value();
  const memory::RequestCost cost =
      memory::computeRequestCost(access, patternEntry.space, patternEntry.pattern, origin);
  patternEntry.costs.push_back(cost);
  patternEntry.costIndices[origin] = static_cast<uint8_t>(patternEntry.costs.size());

  SiteRecord& record = sites[patternEntry.siteIndex];
  if (patternEntry.costs.size() == 1)
    for (const memory::MemoryCounter memoryCounter :
         memory::getUnverifiedCounters(access, patternEntry.space, patternEntry.pattern))
      record.costUncertainties[memoryCounter] |=
          {ir::Reason::UnverifiedCost, program_.accesses[patternEntry.siteIndex].instructionIndex};
  const unsigned rank = static_cast<unsigned>(std::popcount(patternEntry.pattern.lanes)) << 16 |
                        static_cast<unsigned>(cost[memory::MemoryCounter::Sectors] +
                                              cost[memory::MemoryCounter::Wavefronts] +
                                              cost[memory::MemoryCounter::LocalSectors]);
  if (record.pattern && record.pattern->lanes == patternEntry.pattern.lanes &&
      *record.pattern != patternEntry.pattern)
    record.patternVaries = true;
  if (rank > record.patternRank) {
    record.pattern = patternEntry.pattern;
    record.patternSpace = patternEntry.space;
    record.patternRank = rank;
  }
  return cost;
}

void Accumulator::addRequest(const AffineRequest& request) {
  uint64_t key = uint64_t{request.origin} << kOriginShift |
                 static_cast<uint64_t>(std::countr_zero(request.alignment)) << kAlignmentShift;
  for (unsigned variable = 0; variable < kVariableCount; ++variable)
    key |= uint64_t{request.coefficients[variable]} << (kFieldBits * variable);
  PatternEntry& patternEntry = getPatternEntry(request);
  patternEntry.cause |= request.cause;
  postRequest(*frame_, {&patternEntry, key}, 1);
}

void Accumulator::postRequest(Frame& frame, Key key, uint64_t weight) {
  if (key.second % (uint64_t{1} << kOriginShift) != 0) {
    uint64_t& sum = frame.deferredRequests[key];
    overflowed_ |= __builtin_add_overflow(sum, weight, &sum);
    return;
  }
  PatternEntry& patternEntry = *key.first;
  const auto origin = static_cast<uint32_t>(key.second >> kOriginShift & kFieldMask);
  const memory::RequestCost cost = getCost(patternEntry, origin);
  for (size_t memoryCounter = 0; memoryCounter < memory::kMemoryCounterCount; ++memoryCounter)
    if (cost[memoryCounter] != 0)
      incrementCounter(frame, getMemoryCounterIndex(patternEntry.siteIndex, memoryCounter),
                       multiplyChecked(cost[memoryCounter], weight));
  const uint32_t alignment = 1U << (key.second >> kAlignmentShift);
  for (uint32_t unknownTerm = alignment; unknownTerm < kCostPeriod; unknownTerm += alignment) {
    const memory::RequestCost otherCost =
        getCost(patternEntry, (origin + unknownTerm) % kCostPeriod);
    for (size_t memoryCounter = 0; memoryCounter < memory::kMemoryCounterCount; ++memoryCounter)
      if (otherCost[memoryCounter] != cost[memoryCounter])
        sites[patternEntry.siteIndex].costUncertainties[memoryCounter] |= patternEntry.cause;
  }
}

void Accumulator::expandVariable(Frame& sourceFrame, Frame& targetFrame, unsigned variable,
                                 uint64_t extent) {
  // Sort by ID, so that the order does not depend on the heap addresses of the entries.
  std::vector<std::pair<Key, uint64_t>> deferredRequests(sourceFrame.deferredRequests.begin(),
                                                         sourceFrame.deferredRequests.end());
  std::ranges::sort(deferredRequests, {}, [](const auto& entry) {
    return std::pair(entry.first.first->id, entry.first.second);
  });
  sourceFrame.deferredRequests.clear();
  for (const auto& [key, weight] : deferredRequests) {
    const uint64_t coefficient = key.second >> (kFieldBits * variable) & kFieldMask;
    const uint64_t origin = key.second >> kOriginShift;
    const uint64_t otherFields =
        key.second & ~(kFieldMask << (kFieldBits * variable)) & ~(kFieldMask << kOriginShift);
    const uint64_t period = kCostPeriod / std::gcd<uint64_t>(coefficient, kCostPeriod);
    for (uint64_t t = 0; t < std::min(period, extent); ++t)
      postRequest(
          targetFrame,
          {key.first, otherFields | ((origin + coefficient * t) & kFieldMask) << kOriginShift},
          multiplyChecked(weight, (extent - t + period - 1) / period));
  }
}

void Accumulator::moveCounters(Frame& sourceFrame, Frame& targetFrame, uint64_t factor) {
  for (const uint32_t counterIndex : sourceFrame.dirtyIndices)
    incrementCounter(targetFrame, counterIndex,
                     multiplyChecked(std::exchange(sourceFrame.counters[counterIndex], 0), factor));
  sourceFrame.dirtyIndices.clear();
}

void Accumulator::openLoop() {
  ++frame_;
  frame_->counters.resize(totals_.counters.size());
}

void Accumulator::closeLoop(unsigned variable, uint64_t tripCount) {
  Frame& inner = *frame_--;
  moveCounters(inner, *frame_, tripCount);
  expandVariable(inner, *frame_, variable, tripCount);
}

void Accumulator::closeRun(const interpreter::IterationDomain& domain, uint64_t weight) {
  if (weight == 0) frame_->deferredRequests.clear();
  for (unsigned axis = 0; axis < interpreter::kBlockVariableCount; ++axis) {
    const uint64_t extent = domain.getBlocks()[axis].count;
    if (frame_->deferredRequests.empty()) {
      weight = multiplyChecked(weight, extent);
      continue;
    }
    for (const uint32_t counterIndex : frame_->dirtyIndices)
      frame_->counters[counterIndex] = multiplyChecked(frame_->counters[counterIndex], extent);
    expandVariable(*frame_, *frame_, axis, extent);
  }
  moveCounters(*frame_, totals_, weight);
}

}  // namespace warplint::profile
