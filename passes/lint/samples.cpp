#include "passes/lint/samples.h"

#include <llvm/ADT/STLExtras.h>
#include <cmath>

#include <set>

#include "passes/interpreter/environment.h"
#include "passes/interpreter/tracer.h"

namespace warplint::lint {

using interpreter::WarpId;
using ir::MemorySpace;

namespace {

constexpr uint64_t kMaxStepsPerWarp = 100'000;
constexpr size_t kMaxRequestsPerWarp = 8;
constexpr size_t kMaxActiveMasks = 8;

std::vector<WarpId> selectSampleWarps(const ir::Launch& launch) {
  const ir::Dim3& grid = launch.grid;
  const uint32_t lastWarp = launch.getWarpsPerBlock() - 1;
  std::vector<WarpId> warpIds;
  for (const WarpId& warpId :
       {WarpId{{0, 0, 0}, 0}, WarpId{{0, 0, 0}, std::min(lastWarp, 1U)},
        WarpId{{0, 0, 0}, lastWarp}, WarpId{{std::min(grid[0] - 1, 1U), 0, 0}, 0},
        WarpId{{0, std::min(grid[1] - 1, 1U), 0}, 0},
        // The last block of a grid is often idle, so also sample a block near the end.
        WarpId{{grid[0] * 7 / 8, grid[1] * 7 / 8, grid[2] * 7 / 8}, lastWarp / 2},
        WarpId{{grid[0] - 1, grid[1] - 1, grid[2] - 1}, 0}})
    if (!llvm::is_contained(warpIds, warpId)) warpIds.push_back(warpId);
  return warpIds;
}

struct Footprint {
  uint64_t minAddress = ~uint64_t{0};
  uint64_t maxAddress = 0;

  [[nodiscard]] bool isEmpty() const { return minAddress > maxAddress; }
  void addRange(uint64_t low, uint64_t high) {
    minAddress = std::min(minAddress, low);
    maxAddress = std::max(maxAddress, high);
  }
};

/// Identifies the buffer of an instruction. The interpreter's synthetic pointers are far apart, so
/// the high address bits select the buffer. Any other address identifies no buffer, so the
/// instruction gets a key of its own.
uint64_t getBufferKey(const Footprint& footprint, uint32_t instructionIndex) {
  constexpr uint64_t kSpacing = uint64_t{interpreter::layout::kPointerSpacing} << 32;
  const bool isSyntheticPointer =
      !footprint.isEmpty() &&
      footprint.maxAddress >> 32 >= interpreter::layout::kFirstPointerHigh - 1;
  return isSyntheticPointer ? (footprint.maxAddress + kSpacing / 2) / kSpacing
                            : uint64_t{1} << 32 | instructionIndex;
}

double computeMean(const std::vector<SampledRequest>& requests,
                   llvm::function_ref<size_t(const std::multiset<uint64_t>&)> computeMetric) {
  double sum = 0;
  for (const SampledRequest& request : requests)
    sum += static_cast<double>(computeMetric({request.addresses.begin(), request.addresses.end()}));
  return requests.empty() ? 1 : sum / static_cast<double>(requests.size());
}

}  // namespace

memory::LanePattern SampledRequest::getLanePattern() const {
  memory::LanePattern result{lanes, {}};
  size_t addressIndex = 0;
  for (const unsigned lane : interpreter::SetBits(lanes))
    result.offsets[lane] =
        memory::computeAddressOffset(addresses.front(), addresses[addressIndex++]);
  return result;
}

const SampledRequest* InstructionSamples::findFirstRequest(MemorySpace space) const {
  const auto found = std::ranges::find(requests, space, &SampledRequest::space);
  return found == requests.end() ? nullptr : &*found;
}

double InstructionSamples::getMeanAddressCount() const {
  return computeMean(requests, [](const auto& addresses) {
    return std::set(addresses.begin(), addresses.end()).size();
  });
}

double InstructionSamples::getMeanMultiplicity() const {
  return computeMean(requests, [](const auto& addresses) {
    size_t maxMultiplicity = 0;
    for (auto it = addresses.begin(); it != addresses.end(); it = addresses.upper_bound(*it))
      maxMultiplicity = std::max(maxMultiplicity, addresses.count(*it));
    return maxMultiplicity;
  });
}

RequestSamples::RequestSamples(const profile::Profile& profile)
    : instructions_(profile.instructions.size()), bufferIndices_(instructions_.size(), ir::kNone) {
  const std::vector<WarpId> warpIds = selectSampleWarps(profile.launch);
  std::vector<Footprint> footprints(instructions_.size());
  uint8_t warpIndex = 0;
  interpreter::traceWarps(
      profile.context, profile.launch, warpIds, kMaxStepsPerWarp, /*everyIteration=*/false,
      [&](std::vector<interpreter::TraceEntry> trace) {
        const auto blockIndex = static_cast<uint8_t>(
            std::ranges::find(warpIds, warpIds[warpIndex].block, &WarpId::block) - warpIds.begin());
        for (interpreter::TraceEntry& entry : trace) {
          InstructionSamples& samples = instructions_[entry.instructionIndex];
          if (!entry.space) {
            if (samples.activeMasks.size() < kMaxActiveMasks)
              samples.activeMasks.push_back(entry.lanes);
            continue;
          }
          const MemorySpace space =
              *entry.space == MemorySpace::Generic
                  ? interpreter::layout::getAddressSpace(entry.addresses.front())
                  : *entry.space;
          for (uint64_t& address : entry.addresses)
            if (space == MemorySpace::Global)
              footprints[entry.instructionIndex].addRange(address, address);
            else
              address = static_cast<uint32_t>(address);
          const size_t requestCount = samples.requests.size();
          if (requestCount < kMaxRequestsPerWarp ||
              samples.requests[requestCount - kMaxRequestsPerWarp].warpIndex != warpIndex)
            samples.requests.push_back(
                {warpIndex, blockIndex, space, entry.lanes, std::move(entry.addresses)});
        }
        ++warpIndex;
      });

  std::map<uint64_t, std::pair<Buffer, Footprint>> buffersByKey;
  for (uint32_t i = 0; i < footprints.size(); ++i) {
    const Footprint& footprint = footprints[i];
    if (profile.instructions[i].memory[memory::MemoryCounter::Sectors].value == 0) continue;
    if (const SampledRequest* firstRequest = instructions_[i].findFirstRequest(MemorySpace::Global))
      firstAddresses_.emplace(firstRequest->addresses.front(), i);
    auto& [buffer, bufferFootprint] = buffersByKey[getBufferKey(footprint, i)];
    buffer.instructions.push_back(i);
    bufferFootprint.addRange(footprint.minAddress, footprint.maxAddress);
    // Synthetic input indexes only the start of a table, so a data-dependent footprint is
    // unbounded.
    const bool isBounded = !footprint.isEmpty() && !isPatternDataDependent(profile.instructions[i]);
    buffer.sectorCount = std::max(
        buffer.sectorCount,
        isBounded ? static_cast<double>(bufferFootprint.maxAddress - bufferFootprint.minAddress) /
                            memory::kSectorBytes +
                        1
                  : INFINITY);
  }
  for (auto& [key, entry] : buffersByKey) {
    for (const uint32_t index : entry.first.instructions)
      bufferIndices_[index] = static_cast<uint32_t>(buffers_.size());
    buffers_.push_back(std::move(entry.first));
  }
}

const Buffer* RequestSamples::findBuffer(uint32_t instructionIndex) const {
  return bufferIndices_[instructionIndex] == ir::kNone
             ? nullptr
             : &buffers_[bufferIndices_[instructionIndex]];
}

bool isPatternDataDependent(const profile::InstructionCounts& counts) {
  return counts.shapes.empty() ||
         counts.shapes.front().uncertainty.getBasis() == ir::Basis::Unknown;
}

}  // namespace warplint::lint
