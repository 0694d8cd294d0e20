#include "passes/lint/shared_banks.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <set>

#include "passes/interpreter/lanes.h"
#include "passes/interpreter/tracer.h"

namespace warplint::lint {

using memory::kCostPeriod;

namespace {

constexpr size_t kMaxDiagramBanks = 3;
constexpr size_t kMaxRequests = 96;
constexpr unsigned kMaxShift = 10;

/// Maps a bank and a word to the first lane that accesses the word.
using BankMap = std::map<unsigned, std::map<uint64_t, unsigned>>;

size_t getConflictDegree(const BankMap& banks) {
  size_t degree = 0;
  for (const auto& [bank, words] : banks) degree = std::max(degree, words.size());
  return degree;
}

/// A sampled request that represents `weight` similar requests.
struct WeightedRequest {
  const SampledRequest* request;
  const ir::MemoryAccess* access;
  double weight;
  bool isConflicting;
};

using AddressRange = std::pair<uint64_t, uint64_t>;

AddressRange getAddressRange(const LintContext& context, const InstructionList& instructions) {
  AddressRange range{~uint64_t{0}, 0};
  for (const uint32_t index : instructions)
    for (const SampledRequest& request : context.samples.getInstructionSamples(index).requests)
      if (request.space == ir::MemorySpace::Shared)
        range = {std::min(range.first, std::ranges::min(request.addresses)),
                 std::max(range.second, std::ranges::max(request.addresses))};
  return range;
}

std::vector<WeightedRequest> collectOverlappingRequests(const LintContext& context,
                                                        const InstructionList& conflictingAccesses,
                                                        uint64_t& baseAddress) {
  const AddressRange range = getAddressRange(context, conflictingAccesses);

  const InstructionList overlappingAccesses =
      context.selectAccesses([&](uint32_t index, const ir::MemoryAccess&) {
        const AddressRange accessRange = getAddressRange(context, {index});
        return accessRange.first <= range.second && accessRange.second >= range.first;
      });
  baseAddress = getAddressRange(context, overlappingAccesses).first / kCostPeriod * kCostPeriod;
  std::vector<WeightedRequest> requests;
  for (const InstructionList& statement : context.groupByStatement(overlappingAccesses)) {
    // The copies of an unrolled statement are similar, so a subset of them is enough.
    const size_t step = 1 + overlappingAccesses.size() / kMaxRequests;
    for (size_t i = 0; i < statement.size(); i += step) {
      const uint32_t index = statement[i];
      const auto& samples = context.samples.getInstructionSamples(index).requests;
      const double weight = context.sumCounter({index}, memory::MemoryCounter::SharedRequests) *
                            static_cast<double>(std::min(step, statement.size() - i));
      requests.push_back(
          {&*std::ranges::find(samples, ir::MemorySpace::Shared, &SampledRequest::space),
           &context.getAccess(index), weight, llvm::is_contained(conflictingAccesses, index)});
    }
  }
  return requests;
}

/// Returns, with `swizzle` applied, the total wavefronts of `requests` and the mean wavefronts per
/// request of the conflicting ones.
std::pair<double, double> computeSwizzledCost(const Swizzle& swizzle,
                                              const std::vector<WeightedRequest>& requests,
                                              uint64_t baseAddress) {
  double totalCost = 0;
  double conflictingCost = 0;
  double conflictingWeight = 0;
  for (const WeightedRequest& weighted : requests) {
    SampledRequest swizzled = *weighted.request;
    for (uint64_t& address : swizzled.addresses)
      address = baseAddress +
                ((address - baseAddress) ^
                 ((address - baseAddress) / swizzle.elementBytes >> swizzle.shift & swizzle.mask) *
                     swizzle.elementBytes);
    const double cost =
        weighted.weight *
        memory::computeRequestCost(
            *weighted.access, ir::MemorySpace::Shared, swizzled.getLanePattern(),
            swizzled.addresses.front() % kCostPeriod)[memory::MemoryCounter::HardwareWavefronts];
    totalCost += cost;
    if (weighted.isConflicting) {
      conflictingCost += cost;
      conflictingWeight += weighted.weight;
    }
  }
  return {totalCost, conflictingWeight == 0 ? 0 : conflictingCost / conflictingWeight};
}

}  // namespace

std::vector<std::string> formatBankDiagram(const SampledRequest& request,
                                           const ir::MemoryAccess& access) {
  const unsigned wordCount = std::max<unsigned>(access.bytes / 4, 1);
  std::vector<BankMap> groups(wordCount);
  size_t addressIndex = 0;
  for (const unsigned lane : interpreter::SetBits(request.lanes)) {
    const uint64_t word = request.addresses[addressIndex++] / 4;
    if ((memory::getAddressingLanes(access) >> lane & 1) != 0)
      groups[lane * wordCount / memory::kWarpSize][word % memory::kWarpSize].emplace(word, lane);
  }
  const BankMap& worstGroup = *std::ranges::max_element(groups, {}, getConflictDegree);
  std::vector<std::string> lines;
  for (const auto& [bank, lanes] : worstGroup) {
    if (lanes.size() != getConflictDegree(worstGroup) || lines.size() == kMaxDiagramBanks) continue;
    std::string& line = lines.emplace_back(
        wordCount == 1
            ? llvm::formatv("bank {0,2}: lanes", bank).str()
            : llvm::formatv("banks {0,2}-{1,-2}: lanes", bank, bank + wordCount - 1).str());
    const auto laneIndices = llvm::make_second_range(lanes);
    for (const unsigned lane : std::set<unsigned>(laneIndices.begin(), laneIndices.end()))
      line += " " + std::to_string(lane);
  }
  if (const size_t idleBankCount =
          memory::kWarpSize - std::min<size_t>(memory::kWarpSize, worstGroup.size() * wordCount);
      idleBankCount != 0)
    lines.push_back(llvm::formatv("{0} of the 32 banks are idle", idleBankCount));
  return lines;
}

std::optional<Swizzle> findSwizzle(const profile::Profile& profile,
                                   const InstructionList& conflictingAccesses) {
  if (isPatternDataDependent(profile.instructions[conflictingAccesses.front()]))
    return std::nullopt;
  const SourceQueries noSourceQueries;
  const LintContext context(profile, noSourceQueries);
  uint64_t baseAddress = 0;
  const std::vector<WeightedRequest> requests =
      collectOverlappingRequests(context, conflictingAccesses, baseAddress);
  Swizzle best;
  for (const WeightedRequest& weighted : requests)
    best.elementBytes = std::max<unsigned>(best.elementBytes, weighted.access->bytes);
  const auto [originalCost, originalWavefronts] = computeSwizzledCost(best, requests, baseAddress);
  double minCost = originalCost;
  for (unsigned maskBitCount = 1; best.elementBytes << maskBitCount <= kCostPeriod; ++maskBitCount)
    for (unsigned shift = 1; shift <= kMaxShift; ++shift)
      for (unsigned maskOffset = 0; best.elementBytes << (maskOffset + maskBitCount) <= kCostPeriod;
           ++maskOffset) {
        // The source and target bit fields must not overlap, so that the swizzle only permutes
        // elements within one row of banks.
        if (shift < maskBitCount) continue;
        Swizzle candidate{best.elementBytes, shift, ((1U << maskBitCount) - 1) << maskOffset};
        const auto [cost, wavefronts] = computeSwizzledCost(candidate, requests, baseAddress);
        candidate.swizzledWavefronts = wavefronts;
        if (cost < minCost) std::tie(best, minCost) = std::pair(candidate, cost);
      }
  best.originalWavefronts = originalWavefronts;
  return best.mask != 0 && best.swizzledWavefronts <= 0.75 * originalWavefronts
             ? std::optional(best)
             : std::nullopt;
}

SharedMemoryUsage computeSharedMemoryUsage(const ir::Kernel& kernel,
                                           const profile::Profile& profile) {
  constexpr uint64_t kMaxStepsPerWarp = 200'000;
  std::vector<interpreter::WarpId> warps(profile.launch.getWarpsPerBlock());
  for (uint32_t warp = 0; warp < warps.size(); ++warp) warps[warp].warpIndex = warp;
  SharedMemoryUsage usage;
  llvm::BitVector accessedBytes(kernel.architecture->limits.sharedBytes + 1);
  interpreter::traceWarps(
      profile.context, profile.launch, warps, kMaxStepsPerWarp,
      /*everyIteration=*/true, [&](const std::vector<interpreter::TraceEntry>& trace) {
        for (const interpreter::TraceEntry& entry : trace) {
          if (entry.space != ir::MemorySpace::Shared) continue;
          const unsigned bytes = kernel.instructions[entry.instructionIndex].access.value().bytes;
          usage.isDataIndependent &=
              !isPatternDataDependent(profile.instructions[entry.instructionIndex]);
          for (const uint64_t address : entry.addresses) {
            usage.isAligned &= address % bytes == 0 ||
                               isPatternDataDependent(profile.instructions[entry.instructionIndex]);
            if (address + bytes <= accessedBytes.size())
              accessedBytes.set(static_cast<unsigned>(address),
                                static_cast<unsigned>(address) + bytes);
          }
        }
      });
  usage.byteCount = accessedBytes.count();
  return usage;
}

}  // namespace warplint::lint
