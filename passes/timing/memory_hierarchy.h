// Models the L1 cache of one SM and that SM's share of L2 and DRAM. Each component is a FIFO queue
// with a constant service rate.
#pragma once

#include "passes/timing/cost_change.h"
#include "passes/timing/machine_model.h"
#include "passes/timing/workload.h"

namespace warplint::timing {

enum class TrafficKind : uint8_t {
  /// Busy cycles of the L1 data stage and of the L1 port to L2.
  Wavefronts,
  PortCycles,
  /// The following are in sectors, except `L2Requests` and `AtomicCycles`.
  L1Lookups,
  L1Hits,
  L2Requests,
  L2FromL1,
  /// All sectors that the L2 banks transfer, including fills and transfers between partitions.
  L2Transfers,
  L2Lookups,
  L2Misses,
  DramRead,
  DramWritten,
  /// Busy cycles of the most contended per-line atomic queue.
  AtomicCycles,
};

struct TrafficCounters : std::array<double, static_cast<size_t>(TrafficKind::AtomicCycles) + 1> {
  using array::operator[];
  double& operator[](TrafficKind kind) { return (*this)[static_cast<size_t>(kind)]; }
  double operator[](TrafficKind kind) const { return (*this)[static_cast<size_t>(kind)]; }
};

/// Assumptions about the contents of L2 before and after the launch.
struct L2State {
  /// Data that fits in L2 is already cached by an earlier launch.
  bool isWarm = false;
  /// Every written sector reaches DRAM during the launch, as if its output were much larger than
  /// L2.
  bool writesBackAllStores = false;
};

class MemoryHierarchy {
 public:
  MemoryHierarchy(const MachineModel& machine, const profile::Profile& profile,
                  const Workload& workload, const L2State& l2State);

  /// Returns the ratio of the work of the whole GPU to the work of this SM.
  [[nodiscard]] double getGpuScale() const { return gpuScale_; }

  struct RequestTimes {
    /// When L1 accepts the request, which releases its source registers.
    double acceptTime;
    double completionTime;
  };
  RequestTimes serveRequest(const TracedRequest& request, const ir::MemoryAccess& access,
                            const CostScale& costScale, double now, TrafficCounters& counters);

  /// Returns the time at which all stores have reached L2.
  [[nodiscard]] double getStoreCompletionTime() const { return storeCompletionTime_; }

 private:
  struct CacheLine {
    uint8_t l1SectorMask = 0;
    uint8_t l2SectorMask = 0;
    uint8_t dirtySectorMask = 0;
    /// The sectors of the most recent store, with which later stores can still merge.
    uint8_t mergeSectorMask = 0;
    /// The values of `l1Clock_` and `l2Clock_` at the last use of the line.
    double l1LastUse = -std::numeric_limits<double>::infinity();
    double l2LastUse = 0;
    /// The `TracedRequest::epoch` of the last request that used the line, in L1 and in L2.
    uint32_t l1Epoch = 0;
    uint32_t l2Epoch = 0;
    double l1ArrivalTime = 0;
    double l2ArrivalTime = 0;
    double lastStoreTime = 0;
    double atomicCompletionTime = 0;
  };

  double serveLoad(const LineAccess& lineAccess, bool allocatesInL1, const CostScale& costScale,
                   double now, TrafficCounters& counters);
  double serveStore(const LineAccess& lineAccess, const CostScale& costScale, double now,
                    TrafficCounters& counters);
  double serveAtomic(const LineAccess& lineAccess, double multiplicity, const CostScale& costScale,
                     double now, TrafficCounters& counters);
  /// Occupies the port to L2 for `cycles`, and returns the time at which it is free again.
  double occupyOutputPort(double cycles, double now, TrafficCounters& counters);
  CacheLine& lookUpLine(const LineAccess& lineAccess, TrafficCounters& counters);
  /// Returns the time at which L2 has served the sectors, including any fetch from DRAM.
  double accessL2(const LineAccess& lineAccess, bool isRead, bool isWrite,
                  const CostScale& costScale, double now, TrafficCounters& counters);

  /// `lastUse` and `now` are readings of a clock that counts the data allocated in the cache. Sets
  /// `epoch` to that of the current request.
  bool isEvicted(const LineAccess& lineAccess, double lastUse, double now, double capacity,
                 uint32_t& epoch) const;

  const MachineModel& machine_;
  const Workload& workload_;
  double gpuScale_;
  double l1LineCount_;
  /// The fractions of first reads and of first writes that reach DRAM.
  double coldMissRatio_;
  double writebackRatio_;
  /// The fraction of partially written sectors that must be filled from DRAM.
  double partialFillRatio_;
  std::vector<CacheLine> lines_;
  TracedRequest currentRequest_;
  /// The number of lines allocated in L1 so far.
  double l1Clock_ = 0;
  /// The number of sectors that the whole GPU has allocated in L2 so far.
  double l2Clock_ = 0;
  /// The total time that DRAM has spent writing.
  double dramWriteCycles_ = 0;
  // The time at which each component becomes free.
  double l1FreeTime_ = 0;
  double lastLoadTime_ = 0;
  double outputPortFreeTime_ = 0;
  double inputPortFreeTime_ = 0;
  double l2TagFreeTime_ = 0;
  double l2DataFreeTime_ = 0;
  double dramFreeTime_ = 0;
  double storeCompletionTime_ = 0;
};

}  // namespace warplint::timing
