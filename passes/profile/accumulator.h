// Accumulates the counts of a launch. A run does not know how many executions it represents until
// its iteration domain stops shrinking. It therefore counts each event once, in a frame that
// belongs to the innermost open variable, and the frame is multiplied by the variable's extent when
// the variable closes.
//
// The cost of a memory request whose addresses depend on a variable cannot be computed before then
// either. Costs are periodic in the address with a period of 128 bytes, so the request is deferred
// as its first address and its coefficients modulo 128. Closing a variable expands it into at most
// 128 weighted requests.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <memory>
#include <unordered_map>

#include "passes/flow/program.h"
#include "passes/interpreter/iteration_domain.h"

namespace warplint::profile {

/// A memory request whose address is affine over the iteration domain.
struct AffineRequest {
  uint32_t siteIndex = 0;
  ir::MemorySpace space = ir::MemorySpace::Global;
  memory::LanePattern pattern;
  /// The address of the first active lane and its coefficients, modulo `kCostPeriod`.
  uint8_t origin = 0;
  std::array<uint8_t, interpreter::kVariableCount> coefficients{};
  /// An unknown term that all lanes share may add any multiple of this to the address.
  uint8_t alignment = memory::kCostPeriod;
  ir::Uncertainty cause;
};

/// What was observed at one access site, other than its counts.
struct SiteRecord {
  /// Uncertainty of the per-execution cost, indexed by memory counter.
  memory::PerMemoryCounter<ir::Uncertainty> costUncertainties{};
  /// True if some lane accessed the shared memory of another block. Such an access uses the
  /// cluster's network, which no memory counter covers.
  bool hasRemoteLanes = false;
  /// The end offset of the highest shared-memory access, over the first block of each domain.
  uint32_t sharedFootprint = 0;
  /// The pattern of the request with the most active lanes and, among those, the highest cost.
  std::optional<memory::LanePattern> pattern;
  ir::MemorySpace patternSpace = ir::MemorySpace::Global;
  unsigned patternRank = 0;
  ir::Uncertainty patternUncertainty;
  bool patternVaries = false;
};

class Accumulator {
 public:
  enum BlockCounter : uint8_t { kExecutions, kThreads, kDivergences, kBlockCounterCount };

  explicit Accumulator(const flow::Program& program);

  [[nodiscard]] static uint32_t getBlockCounterIndex(uint32_t block, BlockCounter kind) {
    return block * kBlockCounterCount + kind;
  }
  [[nodiscard]] uint32_t getGuardCounterIndex(uint32_t guardCounter) const {
    return firstGuardCounter_ + guardCounter;
  }
  [[nodiscard]] uint32_t getMemoryCounterIndex(uint32_t siteIndex, size_t memoryCounter) const {
    return firstMemoryCounter_ + siteIndex * memory::kMemoryCounterCount +
           static_cast<uint32_t>(memoryCounter);
  }

  void incrementCounter(uint32_t counterIndex, uint64_t amount) {
    incrementCounter(*frame_, counterIndex, amount);
  }
  void addRequest(const AffineRequest& request);
  /// Returns true if deferring more requests with nonzero coefficients would use too much memory.
  [[nodiscard]] bool isFull() const;

  void openLoop();
  void closeLoop(unsigned variable, uint64_t tripCount);
  /// Ends a run, and adds its counts `weight` times for each block in `domain`. A zero `weight`
  /// discards them.
  void closeRun(const interpreter::IterationDomain& domain, uint64_t weight);

  [[nodiscard]] uint64_t getTotal(uint32_t counterIndex) const {
    return totals_.counters[counterIndex];
  }
  [[nodiscard]] bool hasOverflowed() const { return overflowed_; }
  std::vector<SiteRecord> sites;

 private:
  /// A lane pattern at one access site, with its memoized costs.
  struct PatternEntry {
    size_t id = 0;
    uint32_t siteIndex = 0;
    ir::MemorySpace space = ir::MemorySpace::Global;
    memory::LanePattern pattern;
    ir::Uncertainty cause;
    /// For each origin, its index in `costs` plus one, or zero if the cost is not computed yet.
    std::array<uint8_t, memory::kCostPeriod> costIndices{};
    llvm::SmallVector<memory::RequestCost, 2> costs{};
  };

  /// The integer packs seven bits for each coefficient, then the origin, then log2 of the
  /// alignment.
  using Key = std::pair<PatternEntry*, uint64_t>;

  struct Frame {
    std::vector<uint64_t> counters;
    std::vector<uint32_t> dirtyIndices;
    llvm::DenseMap<Key, uint64_t> deferredRequests;
  };

  void incrementCounter(Frame& frame, uint32_t counterIndex, uint64_t amount) {
    if (frame.counters[counterIndex] == 0 && amount != 0)
      frame.dirtyIndices.push_back(counterIndex);
    overflowed_ |=
        __builtin_add_overflow(frame.counters[counterIndex], amount, &frame.counters[counterIndex]);
  }
  uint64_t multiplyChecked(uint64_t a, uint64_t b);
  PatternEntry& getPatternEntry(const AffineRequest& request);
  memory::RequestCost getCost(PatternEntry& patternEntry, uint32_t origin);
  void postRequest(Frame& frame, Key key, uint64_t weight);
  void expandVariable(Frame& sourceFrame, Frame& targetFrame, unsigned variable, uint64_t extent);
  void moveCounters(Frame& sourceFrame, Frame& targetFrame, uint64_t factor);

  const flow::Program& program_;
  uint32_t firstGuardCounter_;
  uint32_t firstMemoryCounter_;
  /// The frame of the run, followed by one frame for each open loop.
  std::array<Frame, 1 + interpreter::kVariableCount - interpreter::kBlockVariableCount> frames_;
  Frame* frame_ = frames_.data();
  Frame totals_;
  std::unordered_multimap<uint64_t, PatternEntry> patternCache_;
  std::vector<PatternEntry*> lastEntryBySite_;
  PatternEntry scratchEntry_;
  bool overflowed_ = false;
};

}  // namespace warplint::profile
