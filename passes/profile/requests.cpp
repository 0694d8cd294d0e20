#include "passes/profile/requests.h"

#include "passes/interpreter/environment.h"

namespace warplint::profile {

using interpreter::expandLaneBit;
using interpreter::getFirstLane;
using interpreter::reduceOr;
using interpreter::SetBits;
using interpreter::Value;
using ir::MemorySpace;
using memory::kCostPeriod;
using memory::LaneMask;

namespace {

/// Returns true if a shared-memory access has no bank conflict for any value of its unknown bits:
/// either each lane uses a different bank, or all lanes stay within one 128-byte row of the banks.
bool isConflictFree(const Value& low, LaneMask lanes, unsigned bytes, bool canBroadcast) {
  if (bytes > 4) return false;
  uint32_t bankMask = 0;
  uint32_t minAddress = ~0U;
  uint32_t maxAddress = 0;
  for (const unsigned lane : SetBits(lanes)) {
    bankMask |= 1U << (low.bits[lane] / 4 % 32);
    minAddress = std::min(minAddress, low.bits[lane] & ~low.unknownBits[lane]);
    maxAddress = std::max(maxAddress, low.bits[lane] | low.unknownBits[lane]);
  }
  if (reduceOr(low.unknownBits, lanes) % kCostPeriod == 0 &&
      std::popcount(bankMask) == std::popcount(lanes))
    return true;
  return canBroadcast && maxAddress - minAddress <= kCostPeriod - bytes && low.variables == 0 &&
         minAddress % 4 == 0;
}

class RequestRecorder {
 public:
  RequestRecorder(const interpreter::AccessEvent& event, const ir::MemoryAccess& access,
                  Accumulator& accumulator)
      : event_(event),
        access_(access),
        low_(event.low),
        high_(event.high),
        accumulator_(accumulator),
        record_(accumulator.sites[event.siteIndex]) {}

  void recordRequests() {
    if (const ir::Uncertainty assumption =
            low_.getAssumption(event_.lanes) | high_.getAssumption(event_.lanes)) {
      markCostUncertain(assumption);
      record_.patternUncertainty |= assumption;
    }
    record_.hasRemoteLanes |= event_.remoteLanes != 0;
    for (const interpreter::MemoryRequest& request : event_.requests) recordRequest(request);
  }

 private:
  void recordRequest(const interpreter::MemoryRequest& memoryRequest) {
    const MemorySpace space = memoryRequest.space;
    const LaneMask lanes = memoryRequest.lanes;
    const unsigned firstLane = getFirstLane(lanes);
    AffineRequest request;
    request.siteIndex = event_.siteIndex;
    request.space = space;
    request.pattern.lanes = lanes;
    request.origin =
        (low_.bits[firstLane] + static_cast<uint32_t>(event_.displacement)) % kCostPeriod;
    const uint32_t highMask = ir::makePredicateMask(space == MemorySpace::Global);
    const auto getAddress = [&](unsigned lane) {
      return uint64_t{high_.bits[lane] & highMask} << 32 | low_.bits[lane];
    };
    for (unsigned lane = 0; lane < memory::kWarpSize; ++lane)
      request.pattern.offsets[lane] =
          memory::computeAddressOffset(getAddress(firstLane), getAddress(lane)) &
          static_cast<int32_t>(expandLaneBit(lanes, lane));
    for (unsigned variable = 0; variable < interpreter::kVariableCount; ++variable)
      request.coefficients[variable] = memoryRequest.coefficients[variable] % kCostPeriod;
    if (((low_.unknownLanes | high_.unknownLanes) & lanes) != 0) analyzeUnknownTerm(request);

    if (space == MemorySpace::Shared && !low_.getCause(lanes))
      record_.sharedFootprint = std::max(record_.sharedFootprint, getSharedFootprint(lanes));
    accumulator_.addRequest(request);
  }

  void markCostUncertain(ir::Uncertainty uncertainty) {
    for (size_t counterIndex = 0; counterIndex < memory::kMemoryCounterCount; ++counterIndex)
      if (!memory::isRequestCounter(static_cast<memory::MemoryCounter>(counterIndex)))
        record_.costUncertainties[counterIndex] |= uncertainty;
  }

  /// Returns the end offset of the highest address in `lanes`. The top byte of a shared address is
  /// the block's rank in its cluster, and is masked off.
  [[nodiscard]] uint32_t getSharedFootprint(LaneMask lanes) const {
    uint32_t maxAddress = 0;
    for (unsigned lane = 0; lane < memory::kWarpSize; ++lane)
      maxAddress =
          std::max(maxAddress, (low_.bits[lane] + static_cast<uint32_t>(event_.displacement)) &
                                   0xffffff & expandLaneBit(lanes, lane));
    return maxAddress + access_.bytes;
  }

  void analyzeUnknownTerm(AffineRequest& request) {
    const LaneMask lanes = request.pattern.lanes;
    const bool isGlobal = request.space == MemorySpace::Global;
    request.cause = low_.getCause(lanes) | (isGlobal ? high_.getCause(lanes) : ir::Uncertainty{});
    if (request.cause.getBasis() != ir::Basis::Unknown &&
        interpreter::layout::isSumOfPointers(high_.bits[getFirstLane(lanes)]))
      markCostUncertain({ir::Reason::PointerSum, event_.instructionIndex});
    if (low_.hasUniformUnknownTerm(lanes) && (low_.highWordLanes & lanes) == 0 &&
        (!isGlobal || high_.hasUniformUnknownTerm(lanes))) {
      // The hardware faults on an address that is not a multiple of the access size.
      const uint32_t unknownMask = reduceOr(low_.getUnknownBits(), lanes) | kCostPeriod;
      request.alignment =
          static_cast<uint8_t>(std::max<uint32_t>(unknownMask & (0U - unknownMask), access_.bytes));
      if (request.alignment == access_.bytes) {
        request.origin &= static_cast<uint8_t>(0U - access_.bytes);
        for (uint8_t& coefficient : request.coefficients)
          coefficient &= static_cast<uint8_t>(0U - access_.bytes);
      }
      return;
    }
    record_.patternUncertainty |= request.cause;

    if (request.space != MemorySpace::Shared || event_.displacement % 4 != 0 ||
        !isConflictFree(low_, lanes, access_.bytes, memory::canBroadcast(access_)))
      markCostUncertain(request.cause);
  }

  const interpreter::AccessEvent& event_;
  const ir::MemoryAccess& access_;
  const Value& low_;
  const Value& high_;
  Accumulator& accumulator_;
  SiteRecord& record_;
};

}  // namespace

void recordAccess(const interpreter::AccessEvent& event, const ir::MemoryAccess& access,
                  Accumulator& accumulator) {
  RequestRecorder(event, access, accumulator).recordRequests();
}

}  // namespace warplint::profile
