#include "passes/timing/workload.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "passes/interpreter/environment.h"
#include "passes/interpreter/tracer.h"

namespace warplint::timing {

using ir::MemoryAccess;
using ir::MemorySpace;
using memory::kSectorBytes;
using memory::MemoryCounter;

namespace {

constexpr uint64_t kLineBytes = 128;
constexpr unsigned kTagsPerCycle = 4;
/// The cost of tracing a request and each of its cache lines, relative to one instruction.
constexpr uint64_t kRequestTraceCost = 4;
constexpr uint64_t kLineTraceCost = 1;
/// If a loop's iterations cannot be skipped, the trace stops at this multiple of the warp's budget.
constexpr uint64_t kMaxOverrunFactor = 3;
constexpr uint64_t kStepsPerCostUnit = 50;
/// The simulation reaches a steady state after this many waves, or after this trace cost in the
/// loops of one wave.
constexpr uint64_t kSteadyStateWaves = 4;
constexpr uint64_t kSteadyStateCost = 64'000;
/// The fraction of that cost that is available for the last iterations of loops. The rest goes to
/// the first iterations, which prove that the iterations are equivalent.
constexpr double kTailBudgetFraction = 0.6;
constexpr uint64_t kMinLongInnerLoopSteps = 32;
constexpr double kMaxSmallTableSectors = 64;
/// The base address of the warps' stacks, above all of the interpreter's synthetic pointers.
constexpr uint64_t kStackBaseAddress = uint64_t{0xff} << 56;
constexpr uint64_t kStackSpacing = uint64_t{1} << 40;

ir::Dim3 delinearizeBlockIndex(const ir::Dim3& grid, uint64_t index) {
  return {static_cast<uint32_t>(index % grid[0]), static_cast<uint32_t>(index / grid[0] % grid[1]),
          static_cast<uint32_t>(index / grid[0] / grid[1])};
}

/// The range and the number of sectors that one instruction accesses.
struct Footprint {
  uint64_t minSector = ~uint64_t{0};
  uint64_t maxSector = 0;
  double sectorCount = 0;
  /// The address depends on an index or a pointer loaded from memory.
  bool isIndirect = false;
  bool isClassified = false;
};

class WorkloadBuilder : public interpreter::Listener, public interpreter::LoopPolicy {
 public:
  explicit WorkloadBuilder(const profile::Profile& profile)
      : kernel_(profile.context.getKernel()),
        profile_(profile),
        tracer_(profile.context, profile.launch, {this}),
        footprints_(kernel_.instructions.size()) {}

  Workload traceWorkload(uint64_t instructionBudget) {
    const ir::Launch& launch = profile_.launch;
    const uint64_t blockCount = ir::getVolume(launch.grid);
    const uint64_t smCount = profile_.gpu.smCount;
    const uint64_t blocksPerSm = result_.blocksPerSm = llvm::divideCeil(blockCount, smCount);
    const uint64_t residentBlockCount = std::max(profile_.occupancy.blocksPerSm, 1U);
    result_.tracedBlockCount =
        static_cast<uint32_t>(chooseTracedBlockCount(instructionBudget, residentBlockCount));
    const bool fitsBudget = estimateBlockTraceCost() * result_.tracedBlockCount <=
                            1.5 * static_cast<double>(instructionBudget);
    // If iterations must be skipped, tracing more of them is more informative than tracing another
    // wave.
    if (!fitsBudget)
      result_.tracedBlockCount = static_cast<uint32_t>(std::min(blocksPerSm, residentBlockCount));
    result_.hasSkippedIterations = !fitsBudget;
    const uint64_t warpBudget =
        (fitsBudget ? instructionBudget : std::min(instructionBudget, kSteadyStateCost)) /
            (uint64_t{result_.tracedBlockCount} * launch.getWarpsPerBlock()) +
        1;
    if (!fitsBudget)
      tracedIterationFraction_ = kTailBudgetFraction *
                                 static_cast<double>(warpBudget * launch.getWarpsPerBlock()) /
                                 estimateBlockTraceCost();
    for (uint64_t k = 0; k < result_.tracedBlockCount; ++k)
      for (uint32_t warp = 0; warp < launch.getWarpsPerBlock(); ++warp) {
        stackAddress_ = kStackBaseAddress +
                        (k % residentBlockCount * launch.getWarpsPerBlock() + warp) * kStackSpacing;
        traceWarp(
            {selectBlock(k * blocksPerSm / result_.tracedBlockCount, residentBlockCount), warp},
            fitsBudget ? 8 * warpBudget : warpBudget,
            fitsBudget ? LoopMode::EveryIteration : LoopMode::SkipEquivalent);
        result_.hasSkippedIterations |= loopMode != LoopMode::EveryIteration;
        result_.isTruncated |= loopMode == LoopMode::Stop;
        for (const TraceEvent& event : trace_) result_.instructionCount += event.weight;
        result_.warpTraces.push_back(std::move(trace_));
      }
    // Trace both ends of the grid, and a block near the end that is unlikely to be idle, to find
    // the bounds of each array.
    isMeasuringBounds_ = true;
    for (const uint64_t block :
         {uint64_t{0}, blockCount - 1, blockCount - std::min<uint64_t>(blockCount, 2),
          blockCount - 1 - blockCount / 64})
      for (const uint32_t warp : {0U, launch.getWarpsPerBlock() - 1})
        traceWarp({delinearizeBlockIndex(launch.grid, block), warp}, instructionBudget / 64,
                  LoopMode::SkipEquivalent);
    if (2 * dataLoopRequestCount_ <= requestCount_) result_.dataDependentLoop.reset();
    findRegions();
    return std::move(result_);
  }

  void enterBlock(const interpreter::BlockEvent& event) override {
    const flow::Cfg::Block instructions = event.instructions;
    traceOffset_ = trace_.size() - instructions.first;
    for (uint32_t i = instructions.first; i < instructions.end; ++i) trace_.push_back({i});
    traceCost_ += instructions.end - instructions.first;
    if (traceCost_ > warpBudget_)
      loopMode =
          traceCost_ > kMaxOverrunFactor * warpBudget_ ? LoopMode::Stop : LoopMode::SkipEquivalent;
  }

  void accessMemory(const interpreter::AccessEvent& event) override {
    const uint32_t instruction = event.instructionIndex;
    const memory::LaneMask lanes = event.lanes;
    const auto addresses = event.getAddresses();
    const MemorySpace space = event.space == MemorySpace::Generic
                                  ? interpreter::layout::getAddressSpace(addresses.front())
                                  : event.space;
    if (space == MemorySpace::Global) {
      Footprint& footprint = footprints_[instruction];
      const auto [minAddress, maxAddress] = std::ranges::minmax(addresses);
      footprint.minSector = std::min(footprint.minSector, minAddress / kSectorBytes);
      footprint.maxSector = std::max(footprint.maxSector, maxAddress / kSectorBytes);
      if (event.low.getCause(lanes).reason == ir::Reason::LoadedData &&
          !std::exchange(footprint.isClassified, true))
        footprint.isIndirect = hasIndirectAddress(instruction);
      ++requestCount_;
      ++iterationRequestCount_;
    }
    traceCost_ += kRequestTraceCost;
    if (isMeasuringBounds_) return;
    uint32_t& requestIndex = trace_[traceOffset_ + instruction].requestIndex;
    // An asynchronous copy is reported twice, once for each address space.
    if (requestIndex == ir::kNone) {
      requestIndex = static_cast<uint32_t>(result_.requests.size());
      result_.requests.push_back({.space = space, .epoch = epoch_, .skipFactor = skipFactor_});
    }
    TracedRequest& request = result_.requests[requestIndex];
    const MemoryAccess& access = kernel_.instructions[instruction].access.value();
    // A copy that bypasses L1 writes its data to shared memory on arrival.
    const bool bypassesL1 = access.kind == ir::AccessKind::CopyBypassL1;
    if (space == MemorySpace::Shared) {
      if (!bypassesL1) computeSharedCost(instruction, lanes, addresses, request);
      return;
    }
    if (space == MemorySpace::Constant) {
      request.passCount = static_cast<uint8_t>(sortAddresses(addresses).first);
      return;
    }
    request.space = space;
    request.firstLineAccess = static_cast<uint32_t>(result_.lineAccesses.size());
    if (space == MemorySpace::Local)
      recordLocalAccess(access, lanes, addresses, request, instruction);
    else
      recordGlobalAccess(access, addresses, request, instruction);
    request.lineAccessCount =
        static_cast<uint8_t>(result_.lineAccesses.size() - request.firstLineAccess);
    traceCost_ += kLineTraceCost * request.lineAccessCount;
  }

  void takeDataDependentBranch(uint32_t instruction) override {
    if (isInDataDependentLoop_) dataLoopRequestCount_ += iterationRequestCount_;
    iterationRequestCount_ = 0;
    isInDataDependentLoop_ = true;
    result_.dataDependentLoop = instruction;
  }

  void beginIterationGroup(const interpreter::GroupBeginEvent& /*group*/) override {
    openStepOffsets_.push_back(trace_.size());
  }

  /// Traces the same fraction of every loop, so that the simulation is a scaled-down launch. Short
  /// inner loops are traced completely, because their outer loops are shortened.
  uint64_t getGroupCountToRun(uint64_t stepCount, size_t depth) override {
    if (isMeasuringBounds_ || traceCost_ > warpBudget_) return 0;
    return depth > 1 && stepCount < kMinLongInnerLoopSteps
               ? stepCount
               : static_cast<uint64_t>(std::min(tracedIterationFraction_, 1.0) *
                                       static_cast<double>(stepCount));
  }

  void endIterationGroup(const interpreter::GroupEndEvent& group) override {
    for (TraceEvent& event : llvm::drop_begin(trace_, openStepOffsets_.pop_back_val()))
      event.weight *= static_cast<float>(group.groupCount);
  }

  void leaveTruncatedLoop(double skipFactor) override {
    ++epoch_;
    skipFactor_ = static_cast<float>(skipFactor);
  }

 private:
  struct LineUsage {
    uint32_t instruction = 0;
    uint8_t readMask = 0;
    uint8_t writtenMask = 0;
  };

  /// Checks the backward slice of the address for a load. The interpreter's uncertainty is not
  /// enough: a register has one uncertainty for all lanes, and inactive lanes may still hold
  /// unrelated loaded data.
  [[nodiscard]] bool hasIndirectAddress(uint32_t accessIndex) const {
    const auto isIndexLoad = [](const ir::Instruction& candidate) {
      return candidate.access && candidate.access->space != MemorySpace::Constant &&
             candidate.access->bytes >= 4;
    };
    return !flow::traceAddress(kernel_, profile_.context.getDependencies(), accessIndex,
                               isIndexLoad)
                .origins.empty();
  }

  [[nodiscard]] double estimateBlockTraceCost() const {
    const profile::Counts& total = profile_.total.counts;
    const memory::PerMemoryCounter<ir::Count>& counters = total.memory;
    const double requestCount = toDouble(counters[MemoryCounter::GlobalRequests]) +
                                toDouble(counters[MemoryCounter::SharedRequests]) +
                                toDouble(counters[MemoryCounter::LocalRequests]);
    return (toDouble(total.executed) + kRequestTraceCost * requestCount +
            kLineTraceCost * toDouble(counters[MemoryCounter::TagRequests])) /
           static_cast<double>(ir::getVolume(profile_.launch.grid));
  }

  /// Returns the block that the simulated SM receives in scheduling round `round`. The first wave
  /// is distributed round-robin, and the simulated SM is the median of the SMs that receive the
  /// most blocks. Later blocks go to any SM with a free slot, which a hash models.
  [[nodiscard]] ir::Dim3 selectBlock(uint64_t round, uint64_t residentBlockCount) const {
    const uint64_t blockCount = ir::getVolume(profile_.launch.grid);
    const uint64_t smCount = profile_.gpu.smCount;
    const uint64_t firstBlockIndex = round * smCount;
    return delinearizeBlockIndex(
        profile_.launch.grid,
        firstBlockIndex + (round < residentBlockCount
                               ? (blockCount - 1) % smCount / 2
                               : interpreter::combineHash(static_cast<uint32_t>(round), 0) %
                                     std::min(smCount, blockCount - firstBlockIndex)));
  }

  /// Returns all blocks of the SM if the budget allows, and otherwise at least two waves. Only
  /// whole waves are dropped, so that the last wave keeps its real size.
  [[nodiscard]] uint64_t chooseTracedBlockCount(uint64_t instructionBudget,
                                                uint64_t residentBlockCount) const {
    const uint64_t blocksPerSm = result_.blocksPerSm;
    const auto targetBlockCount =
        std::clamp(static_cast<uint64_t>(static_cast<double>(instructionBudget) /
                                         std::max(estimateBlockTraceCost(), 1.0)),
                   2 * residentBlockCount, kSteadyStateWaves * residentBlockCount);
    return blocksPerSm <= targetBlockCount
               ? blocksPerSm
               : blocksPerSm -
                     (blocksPerSm - targetBlockCount) / residentBlockCount * residentBlockCount;
  }

  void traceWarp(const interpreter::WarpId& warpId, uint64_t warpBudget, LoopMode initialMode) {
    trace_ = {};
    isInDataDependentLoop_ = false;
    epoch_ = 0;
    traceCost_ = 0;
    warpBudget_ = warpBudget;
    loopMode = initialMode;
    tracer_.traceWarp(
        warpId, kStepsPerCostUnit * kMaxOverrunFactor * (warpBudget + kernel_.instructions.size()),
        *this);
  }

  /// Stores the sorted, distinct `addresses` in `sortedAddresses_`. Returns their count and the
  /// largest multiplicity of an address.
  std::pair<size_t, size_t> sortAddresses(std::span<const uint64_t> addresses) {
    sortedAddresses_.assign(addresses.begin(), addresses.end());
    if (!std::ranges::is_sorted(sortedAddresses_)) std::ranges::sort(sortedAddresses_);
    size_t multiplicity = 1;
    for (size_t i = multiplicity; i < sortedAddresses_.size(); ++i)
      multiplicity += sortedAddresses_[i] == sortedAddresses_[i - multiplicity] ? 1 : 0;
    sortedAddresses_.erase(std::ranges::unique(sortedAddresses_).begin(), sortedAddresses_.end());
    return {sortedAddresses_.size(), multiplicity};
  }

  void computeSharedCost(uint32_t instruction, memory::LaneMask lanes,
                         std::span<const uint64_t> addresses, TracedRequest& request) {
    memory::LanePattern pattern{lanes, {}};
    size_t addressIndex = 0;
    for (const unsigned lane : interpreter::SetBits(lanes))
      pattern.offsets[lane] = static_cast<int32_t>(addresses[addressIndex++] - addresses.front());
    // Reuse the cost of the instruction's previous request if the lane pattern is the same. The
    // base address matters only for sub-word accesses.
    auto& [lastPattern, passCount] = sharedCostCache_[instruction];
    const auto baseAddress = static_cast<uint32_t>(addresses.front());
    const MemoryAccess& access = kernel_.instructions[instruction].access.value();
    if (pattern != lastPattern || access.bytes < 4)
      passCount = memory::computeRequestCost(access, MemorySpace::Shared, lastPattern = pattern,
                                             baseAddress)[MemoryCounter::HardwareWavefronts];
    request.passCount = std::max(request.passCount, static_cast<uint8_t>(passCount));
  }

  void recordLineAccess(uint64_t line, uint8_t sectorMask, const MemoryAccess& access,
                        uint32_t instruction) {
    const auto [entry, inserted] = lineIndices_.try_emplace(line, lineUsages_.size());
    if (inserted) lineUsages_.push_back({instruction});
    LineUsage& usage = lineUsages_[entry->second];

    if (access.kind != ir::AccessKind::Store)
      usage.readMask |= expandToSectorPairs(sectorMask) & ~usage.writtenMask;
    if (!ir::readsMemory(access)) usage.writtenMask |= sectorMask;
    result_.lineAccesses.push_back({entry->second, sectorMask});
    footprints_[instruction].sectorCount += std::popcount(sectorMask);
  }

  void recordGlobalAccess(const MemoryAccess& access, std::span<const uint64_t> addresses,
                          TracedRequest& request, uint32_t instruction) {
    request.multiplicity = static_cast<uint8_t>(sortAddresses(addresses).second);
    // L1 has the same banks as shared memory.
    std::array<uint8_t, memory::kWarpSize> wordsPerBank{};
    uint8_t sectorMask = 0;
    unsigned lineCount = 0;
    unsigned bytes = 0;
    for (size_t i = 0; i < sortedAddresses_.size(); ++i) {
      const uint64_t address = sortedAddresses_[i];
      if (i == 0 || address / 4 != sortedAddresses_[i - 1] / 4)
        ++wordsPerBank[address / 4 % memory::kWarpSize];
      sectorMask |= static_cast<uint8_t>(1U << (address % kLineBytes / kSectorBytes));
      bytes += access.bytes;
      if (i + 1 < sortedAddresses_.size() &&
          sortedAddresses_[i + 1] / kLineBytes == address / kLineBytes)
        continue;
      recordLineAccess(address / kLineBytes, sectorMask, access, instruction);
      result_.lineAccesses.back().isPartial = bytes < kSectorBytes * std::popcount(sectorMask);
      bytes = 0;
      sectorMask = 0;
      ++lineCount;
    }
    // Every lane receives its own copy of the data, even if lanes share an address.
    const uint64_t passCount =
        access.kind == ir::AccessKind::CopyBypassL1
            ? 1
            : std::max<uint64_t>({std::ranges::max(wordsPerBank),
                                  llvm::divideCeil(lineCount, kTagsPerCycle),
                                  llvm::divideCeil(addresses.size() * access.bytes, kLineBytes)});
    request.passCount = std::max(request.passCount, static_cast<uint8_t>(passCount));
  }

  /// Local memory interleaves the lanes' stacks word by word, so each stack word occupies one cache
  /// line.
  void recordLocalAccess(const MemoryAccess& access, memory::LaneMask lanes,
                         std::span<const uint64_t> addresses, TracedRequest& request,
                         uint32_t instruction) {
    llvm::SmallDenseMap<uint32_t, uint8_t, 8> sectorMasks;
    size_t addressIndex = 0;
    for (const unsigned lane : interpreter::SetBits(lanes))
      sectorMasks[static_cast<uint32_t>(addresses[addressIndex++]) / 4 % (1 << 24)] |=
          static_cast<uint8_t>(1U << (lane / 8));
    const unsigned wordCount = llvm::divideCeil(access.bytes, 4);
    for (const auto& [word, mask] : sectorMasks)
      for (unsigned i = 0; i < wordCount; ++i)
        recordLineAccess(stackAddress_ / kLineBytes + word + i, mask, access, instruction);
    request.passCount = static_cast<uint8_t>(
        std::max<unsigned>(wordCount, llvm::divideCeil(sectorMasks.size() * wordCount, 2)));
  }

  /// Merges overlapping instruction footprints into regions. If this SM's sectors, scaled to the
  /// whole launch, exceed the size of a region, then other SMs access the same sectors.
  void findRegions() {
    struct Extent {
      Footprint footprint;
      double launchSectorCount = 0;
      double bytesStored = 0;

      [[nodiscard]] double getSectorSpan() const {
        return static_cast<double>(footprint.maxSector - footprint.minSector + 1);
      }
    };
    std::vector<uint32_t> sortedAccesses;
    for (uint32_t i = 0; i < footprints_.size(); ++i)
      if (footprints_[i].minSector <= footprints_[i].maxSector) sortedAccesses.push_back(i);
    std::ranges::sort(sortedAccesses, {}, [&](uint32_t i) { return footprints_[i].minSector; });
    // Region 0 holds the stacks.
    std::vector<Extent> extents(1);
    std::vector<uint32_t> regionIndices(footprints_.size());
    for (const uint32_t i : sortedAccesses) {
      if (extents.size() == 1 || footprints_[i].minSector > extents.back().footprint.maxSector)
        extents.push_back({{footprints_[i].minSector}});
      Extent& extent = extents.back();
      extent.footprint.maxSector = std::max(extent.footprint.maxSector, footprints_[i].maxSector);
      extent.footprint.isIndirect |= footprints_[i].isIndirect;
      extent.footprint.sectorCount += footprints_[i].sectorCount;
      extent.launchSectorCount += toDouble(profile_.instructions[i].memory[MemoryCounter::Sectors]);
      if (kernel_.instructions[i].access.value().kind == ir::AccessKind::Store)
        extent.bytesStored += toDouble(profile_.instructions[i].memory[MemoryCounter::Bytes]);
      regionIndices[i] = static_cast<uint32_t>(extents.size() - 1);
    }
    result_.regions.resize(extents.size());
    result_.lineRegions.resize(lineUsages_.size());
    for (const auto& [line, index] : lineIndices_) {
      const LineUsage& usage = lineUsages_[index];
      MemoryRegion& region =
          result_.regions[result_.lineRegions[index] = line >= kStackBaseAddress / kLineBytes
                                                           ? 0
                                                           : regionIndices[usage.instruction]];
      region.readSectors += std::popcount(usage.readMask);
      region.writtenSectors += std::popcount(usage.writtenMask);
    }
    double maxSectorSpan = 0;
    for (const Extent& extent : llvm::drop_begin(extents))
      maxSectorSpan = std::max(maxSectorSpan, extent.getSectorSpan());
    // Synthetic indices reach only the start of a lookup table. A table larger than
    // `kMaxSmallTableSectors` is assumed to be as large as the largest array, and an SM is assumed
    // never to access one of its lines twice.
    const auto isLookupTable = [&](uint32_t region) {
      return extents[region].footprint.isIndirect &&
             extents[region].getSectorSpan() > kMaxSmallTableSectors;
    };
    for (auto [index, region] : llvm::enumerate(result_.regions))
      if (isLookupTable(static_cast<uint32_t>(index))) {
        for (double* sectorCount : {&region.readSectors, &region.writtenSectors})
          if (*sectorCount > 0) *sectorCount = extents[index].footprint.sectorCount;
      }
    for (LineAccess& lineAccess : result_.lineAccesses)
      if (const uint32_t region = result_.lineRegions[lineAccess.lineIndex];
          isLookupTable(region)) {
        lineAccess.lineIndex = static_cast<uint32_t>(result_.lineRegions.size());
        result_.lineRegions.push_back(region);
      }
    MemoryRegion& stackRegion = result_.regions.front();
    stackRegion = {0,
                   stackRegion.writtenSectors *
                       static_cast<double>(std::min<uint64_t>(profile_.gpu.smCount,
                                                              ir::getVolume(profile_.launch.grid))),
                   0, 1};
    for (auto [region, extent] : llvm::drop_begin(llvm::zip(result_.regions, extents))) {
      const double regionSectors =
          extent.footprint.isIndirect && extent.getSectorSpan() > kMaxSmallTableSectors
              ? maxSectorSpan
              : extent.getSectorSpan();
      const double scale =
          std::max(extent.launchSectorCount / std::max(extent.footprint.sectorCount, 1.0), 1.0);
      for (const auto& [sectorCount, uniqueFraction] :
           {std::pair(&region.readSectors, &region.uniqueReadFraction),
            std::pair(&region.writtenSectors, &region.uniqueWriteFraction)}) {
        *uniqueFraction = std::min(regionSectors / std::max(*sectorCount * scale, 1.0), 1.0);
        *sectorCount *= scale * *uniqueFraction;
      }
      region.hasPartialWrites =
          extent.bytesStored > 0 && extent.bytesStored < 0.6 * kSectorBytes * region.writtenSectors;
    }
  }

  const ir::Kernel& kernel_;
  const profile::Profile& profile_;
  interpreter::Tracer tracer_;
  Workload result_;
  std::vector<Footprint> footprints_;
  llvm::DenseMap<uint64_t, uint32_t> lineIndices_;
  std::vector<LineUsage> lineUsages_;
  llvm::DenseMap<uint32_t, std::pair<memory::LanePattern, uint16_t>> sharedCostCache_;
  llvm::SmallVector<uint64_t, memory::kWarpSize> sortedAddresses_;

  /// The fraction of the iterations that is traced in a shortened loop.
  double tracedIterationFraction_ = 0;

  // State of the warp that is being traced.
  /// The offset in `trace_` at which each open loop step begins.
  llvm::SmallVector<size_t> openStepOffsets_;
  uint32_t epoch_ = 0;
  float skipFactor_ = 1;
  std::vector<TraceEvent> trace_;
  /// `traceOffset_ + i` is the position in `trace_` of instruction `i` of the current basic block.
  size_t traceOffset_ = 0;
  uint64_t stackAddress_ = 0;
  uint64_t traceCost_ = 0;
  uint64_t warpBudget_ = 0;
  bool isMeasuringBounds_ = false;
  bool isInDataDependentLoop_ = false;
  uint64_t iterationRequestCount_ = 0;
  // Global request counts, summed over all warps.
  uint64_t requestCount_ = 0;
  uint64_t dataLoopRequestCount_ = 0;
};

}  // namespace

Workload buildWorkload(const profile::Profile& profile, uint64_t instructionBudget) {
  return WorkloadBuilder(profile).traceWorkload(instructionBudget);
}

}  // namespace warplint::timing
