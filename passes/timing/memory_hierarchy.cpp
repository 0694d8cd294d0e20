#include "passes/timing/memory_hierarchy.h"

#include <bit>

#include "passes/interpreter/lanes.h"

namespace warplint::timing {
namespace {

/// The number of sectors per cycle that L2 can return to L1.
constexpr double kPortSectorsPerCycle = 2;
/// L2 starts writing back when these fractions of its capacity are dirty or hold partially written
/// sectors.
constexpr double kMaxDirtyFraction = 0.63;
constexpr double kMaxPartialFraction = 0.2;

double occupyResource(double& freeTime, double now, double cycles) {
  return freeTime = std::max(freeTime, now) + cycles;
}

double countSectors(unsigned sectorMask) { return std::popcount(sectorMask & 15); }

/// Returns the fraction of a line's L2 request that remains after a fix. The fix is assumed to pack
/// the remaining sectors into full lines.
double getRemainingRequests(const LineAccess& lineAccess, const CostScale& costScale) {
  return costScale.packsSectors() ? costScale.l2 * countSectors(lineAccess.sectorMask) / 4 : 1;
}

}  // namespace

MemoryHierarchy::MemoryHierarchy(const MachineModel& machine, const profile::Profile& profile,
                                 const Workload& workload, const L2State& l2State)
    : machine_(machine),
      workload_(workload),
      gpuScale_(static_cast<double>(ir::getVolume(profile.launch.grid)) /
                static_cast<double>(workload.blocksPerSm)),
      l1LineCount_(
          machine.getL1Bytes(profile.occupancy.blocksPerSm * profile.occupancy.sharedAllocated) /
          128),
      lines_(workload.lineRegions.size()) {
  double footprint = 1;
  double writtenSectors = 1;
  double partialSectors = 1;
  for (const MemoryRegion& region : workload.regions) {
    footprint += std::max(region.readSectors, region.writtenSectors);
    writtenSectors += region.writtenSectors;
    partialSectors += region.hasPartialWrites ? region.writtenSectors : 0;
  }
  const auto computeOverflowRatio = [&](double sectorCount, double l2Fraction) {
    return std::max(1 - l2Fraction * machine.getL2SectorCapacity() / sectorCount, 0.0);
  };
  const double overflowRatio = computeOverflowRatio(footprint, 1);
  coldMissRatio_ = l2State.isWarm ? overflowRatio : 1;
  writebackRatio_ =
      l2State.writesBackAllStores
          ? 1
          : std::max(overflowRatio, computeOverflowRatio(writtenSectors, kMaxDirtyFraction));
  partialFillRatio_ = computeOverflowRatio(partialSectors, kMaxPartialFraction);
}

MemoryHierarchy::RequestTimes MemoryHierarchy::serveRequest(const TracedRequest& request,
                                                            const ir::MemoryAccess& access,
                                                            const CostScale& costScale, double now,
                                                            TrafficCounters& counters) {
  if (costScale.l1 == 0) return {now, now};
  const double wavefronts = std::max<double>(request.passCount, 1) * costScale.l1;
  counters[TrafficKind::Wavefronts] += wavefronts;
  const double startTime = std::max(l1FreeTime_, now);
  l1FreeTime_ = startTime + wavefronts;
  if (request.lineAccessCount == 0)
    return {startTime, l1FreeTime_ + machine_.constants.sharedLatency};
  currentRequest_ = request;
  double completionTime = l1FreeTime_;
  for (const LineAccess& lineAccess : workload_.getLineAccesses(request))
    completionTime = std::max(
        completionTime,
        ir::isAtomic(access)
            ? serveAtomic(lineAccess,
                          request.multiplicity *
                              (access.floatingPoint ? 1 : machine_.integerAtomicCostFactor),
                          costScale, startTime, counters)
        : ir::readsMemory(access)
            ? serveLoad(lineAccess, access.kind != ir::AccessKind::CopyBypassL1 && !access.coherent,
                        costScale, startTime, counters)
            : serveStore(lineAccess, costScale, startTime, counters));
  l1FreeTime_ = std::max(l1FreeTime_, std::max({outputPortFreeTime_, l2TagFreeTime_,
                                                ir::readsMemory(access) ? 0 : l2DataFreeTime_}) -
                                          machine_.missQueueCycles);
  // Loads complete in order, so a hit waits for earlier misses.
  if (!ir::readsMemory(access))
    storeCompletionTime_ = std::max(storeCompletionTime_, completionTime);
  else
    completionTime = lastLoadTime_ = std::max(completionTime, lastLoadTime_ + wavefronts);
  return {startTime, completionTime + machine_.constants.l1Latency};
}

/// Approximates LRU: a line is evicted once `capacity` has been allocated since its last use. In a
/// full cache this holds only on average, because some sets are replaced faster than others, so the
/// threshold is randomized.
bool MemoryHierarchy::isEvicted(const LineAccess& lineAccess, double lastUse, double now,
                                double capacity, uint32_t& epoch) const {
  const double skipFactor = currentRequest_.epoch > std::exchange(epoch, currentRequest_.epoch)
                                ? currentRequest_.skipFactor
                                : 1;
  const auto salt = static_cast<uint32_t>(std::bit_cast<uint64_t>(lastUse) >> 32);
  const double randomFactor =
      skipFactor * now < capacity
          ? 1
          : 2.0 * interpreter::combineHash(lineAccess.lineIndex, salt) / UINT32_MAX;
  return skipFactor * (now - lastUse) >= randomFactor * capacity;
}

MemoryHierarchy::CacheLine& MemoryHierarchy::lookUpLine(const LineAccess& lineAccess,
                                                        TrafficCounters& counters) {
  CacheLine& line = lines_[lineAccess.lineIndex];
  if (isEvicted(lineAccess, line.l1LastUse, l1Clock_, l1LineCount_, line.l1Epoch)) {
    line.l1SectorMask = 0;
    ++l1Clock_;
  }
  line.l1LastUse = l1Clock_;
  counters[TrafficKind::L1Lookups] += countSectors(lineAccess.sectorMask);
  return line;
}

double MemoryHierarchy::occupyOutputPort(double cycles, double now, TrafficCounters& counters) {
  counters[TrafficKind::PortCycles] += cycles;
  return occupyResource(outputPortFreeTime_, now, cycles);
}

double MemoryHierarchy::serveLoad(const LineAccess& lineAccess, bool allocatesInL1,
                                  const CostScale& costScale, double now,
                                  TrafficCounters& counters) {
  CacheLine& line = lookUpLine(lineAccess, counters);
  counters[TrafficKind::L1Hits] += countSectors(lineAccess.sectorMask & line.l1SectorMask);
  const auto missMask = static_cast<uint8_t>(lineAccess.sectorMask & ~line.l1SectorMask);
  if (missMask == 0) return line.l1ArrivalTime;
  if (allocatesInL1) line.l1SectorMask |= missMask;
  const LineAccess missAccess{lineAccess.lineIndex, missMask};
  const double servedTime = accessL2(
      missAccess, true, false, costScale,
      occupyOutputPort(getRemainingRequests(missAccess, costScale), now, counters), counters);
  occupyResource(inputPortFreeTime_, now,
                 countSectors(missMask) * costScale.l2 / kPortSectorsPerCycle);
  return line.l1ArrivalTime =
             std::max(servedTime, inputPortFreeTime_) +
             machine_.getL2Latency(interpreter::combineHash(lineAccess.lineIndex, 1));
}

double MemoryHierarchy::serveStore(const LineAccess& lineAccess, const CostScale& costScale,
                                   double now, TrafficCounters& counters) {
  CacheLine& line = lookUpLine(lineAccess, counters);
  // A store counts as a hit if any sector of the line is present.
  if (line.l1SectorMask != 0) counters[TrafficKind::L1Hits] += countSectors(lineAccess.sectorMask);
  line.l1SectorMask |= lineAccess.sectorMask;
  if (now - line.lastStoreTime > machine_.storeMergeCycles) {
    line.mergeSectorMask = 0;
    line.lastStoreTime = now;
  }
  const auto unmergedMask = static_cast<uint8_t>(lineAccess.sectorMask & ~line.mergeSectorMask);
  if (unmergedMask == 0) return now;
  line.mergeSectorMask |= unmergedMask;
  // A partial sector write needs a byte mask. A fixed kernel writes full sectors, and in a densely
  // written line the following stores complete the sectors.
  const bool isPartial =
      lineAccess.isPartial && !costScale.packsSectors() && countSectors(lineAccess.sectorMask) <= 2;
  if (isPartial) l1FreeTime_ += machine_.partialStoreCycles;
  const double sentTime = occupyOutputPort(
      countSectors(unmergedMask) * costScale.l2 + (isPartial ? 1 : 0), now, counters);
  return accessL2({lineAccess.lineIndex, unmergedMask}, false, true, costScale, sentTime, counters);
}

/// L2 serializes the lanes that use the same address, together with the lanes of every other SM
/// that uses it.
double MemoryHierarchy::serveAtomic(const LineAccess& lineAccess, double multiplicity,
                                    const CostScale& costScale, double now,
                                    TrafficCounters& counters) {
  CacheLine& line = lines_[lineAccess.lineIndex];
  counters[TrafficKind::L1Lookups] += countSectors(lineAccess.sectorMask);
  const double servedTime =
      accessL2(lineAccess, true, true, costScale,
               occupyOutputPort(countSectors(lineAccess.sectorMask) * costScale.l2, now, counters),
               counters);
  const double contendingSmCount = std::min(
      gpuScale_,
      1 / workload_.regions[workload_.lineRegions[lineAccess.lineIndex]].uniqueWriteFraction);
  const double cycles =
      multiplicity * contendingSmCount * machine_.constants.atomicCycles * costScale.atomic;
  counters[TrafficKind::AtomicCycles] += cycles;
  return occupyResource(line.atomicCompletionTime, servedTime, cycles) +
         machine_.constants.l2Latency;
}

double MemoryHierarchy::accessL2(const LineAccess& lineAccess, bool isRead, bool isWrite,
                                 const CostScale& costScale, double now,
                                 TrafficCounters& counters) {
  CacheLine& line = lines_[lineAccess.lineIndex];
  const MemoryRegion& region = workload_.regions[workload_.lineRegions[lineAccess.lineIndex]];
  const bool wasEvicted = isEvicted(lineAccess, line.l2LastUse, l2Clock_,
                                    machine_.getL2SectorCapacity(), line.l2Epoch) &&
                          line.l2SectorMask != 0;
  if (wasEvicted) line.l2SectorMask = line.dirtySectorMask = 0;
  const unsigned fetchMask = isRead ? expandToSectorPairs(lineAccess.sectorMask) : 0;
  const unsigned missMask =
      (lineAccess.sectorMask & ~line.l2SectorMask) != 0 ? fetchMask & ~line.l2SectorMask : 0;
  const double missRatio =
      wasEvicted ? (region.readSectors > 0 ? region.uniqueReadFraction : region.uniqueWriteFraction)
                 : region.uniqueReadFraction * coldMissRatio_;
  // A sector that is never fully written must be read from DRAM before it can be written back.
  const double filledSectors =
      region.hasPartialWrites && !costScale.packsSectors()
          ? countSectors(lineAccess.sectorMask & ~(line.l2SectorMask | missMask)) *
                region.uniqueWriteFraction * partialFillRatio_
          : 0;
  const double fetchedSectors = countSectors(missMask) * missRatio * costScale.dram + filledSectors;
  const double dirtiedSectors = isWrite
                                    ? countSectors(lineAccess.sectorMask & ~line.dirtySectorMask) *
                                          region.uniqueWriteFraction * costScale.dram
                                    : 0;
  l2Clock_ += gpuScale_ *
              (fetchedSectors + (isRead ? 0
                                        : countSectors(lineAccess.sectorMask & ~line.l2SectorMask) *
                                              region.uniqueWriteFraction));
  line.l2LastUse = l2Clock_;
  line.l2SectorMask |= missMask | lineAccess.sectorMask;
  if (isWrite) line.dirtySectorMask |= lineAccess.sectorMask;

  const double sectorCount = countSectors(lineAccess.sectorMask) * costScale.l2;
  const double crossPartitionSectors =
      machine_.farPartitionFraction * (fetchedSectors + (isWrite ? sectorCount : 0));
  const double writebackSectors = std::max(dirtiedSectors * writebackRatio_, filledSectors);
  const double requestCount = getRemainingRequests(lineAccess, costScale) *
                              (1 + crossPartitionSectors / std::max(sectorCount, 1.0));
  // A write takes two passes through an L2 bank.
  const double transferredSectors = sectorCount * (isWrite ? 2 : 1) + fetchedSectors +
                                    machine_.farPartitionFraction * crossPartitionSectors;
  counters[TrafficKind::L2Requests] += requestCount;
  counters[TrafficKind::L2FromL1] += sectorCount;
  counters[TrafficKind::L2Transfers] += transferredSectors;
  counters[TrafficKind::L2Lookups] += sectorCount + crossPartitionSectors;
  counters[TrafficKind::L2Misses] +=
      std::min(fetchedSectors, sectorCount) * (1 + machine_.farPartitionFraction);
  counters[TrafficKind::DramRead] += fetchedSectors;
  counters[TrafficKind::DramWritten] += writebackSectors;

  const double servedTime = std::max(
      occupyResource(l2TagFreeTime_, now, requestCount * gpuScale_ / machine_.l2RequestsPerCycle),
      occupyResource(l2DataFreeTime_, now,
                     transferredSectors * gpuScale_ / machine_.l2SectorsPerCycle));
  dramWriteCycles_ += writebackSectors * gpuScale_ / machine_.dramSectorsPerCycle;
  if (fetchedSectors + writebackSectors == 0)
    return isRead ? std::max(servedTime, line.l2ArrivalTime) : servedTime;
  occupyResource(dramFreeTime_, now,
                 (fetchedSectors + machine_.dramWriteCostFactor * writebackSectors) * gpuScale_ /
                     machine_.constants.dramEfficiency / machine_.dramSectorsPerCycle);
  // At the start of the launch, all SMs that share a line wait for DRAM. Later, only the first one
  // does.
  const bool waitsForDram =
      missMask != 0 &&
      (now < machine_.constants.dramLatency ? coldMissRatio_ : missRatio) * UINT32_MAX >
          interpreter::combineHash(lineAccess.lineIndex, 0);
  return waitsForDram ? line.l2ArrivalTime = std::max(servedTime, dramFreeTime_) +
                                             machine_.getDramLatency(
                                                 interpreter::combineHash(lineAccess.lineIndex, 2),
                                                 std::min(dramWriteCycles_ / now, 1.0))
         : isWrite    ? std::max(servedTime, dramFreeTime_ - machine_.missQueueCycles)
                      : servedTime;
}

}  // namespace warplint::timing
