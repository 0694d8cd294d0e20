#include "passes/profile/attribution.h"

#include <llvm/ADT/STLExtras.h>

#include "passes/arch/architecture.h"

namespace warplint::profile {

using flow::Program;
using flow::Region;
using flow::RegionAnalysis;
using interpreter::ControlUncertainties;
using interpreter::RunOutcome;
using ir::Count;
using ir::Flow;
using ir::kNone;
using ir::MemorySpace;
using ir::Reason;
using ir::Uncertainty;
using memory::MemoryCounter;

namespace {

/// The wavefront count of the only warpgroup MMA shape that has been measured on hardware.
constexpr uint8_t kMeasuredWgmmaWavefronts = 12;

/// Uncertainty of a basic block's execution count, by warps and by lanes. The two differ at a join,
/// where the same lanes arrive in a number of groups that depends on the branch.
struct FrequencyUncertainty {
  Uncertainty warps;
  Uncertainty lanes;
};

/// Returns true if the profiler counts the instruction as a branch.
bool isCountedAsBranch(const ir::Control& control) {
  return control.flow == Flow::Branch || control.flow == Flow::Switch || control.exclusive;
}

void addGroupingUncertainty(const Program& program, const RegionAnalysis& regions, uint32_t block,
                            Uncertainty uncertainty,
                            std::vector<FrequencyUncertainty>& frequencies) {
  frequencies[block].warps |= uncertainty;
  if (program.blocks[block].flow == Flow::Reconverge) return;
  const Region region = regions.getDivergentRegion(block);
  for (const uint32_t regionBlock : region.blocks.set_bits())
    frequencies[regionBlock].warps |= uncertainty;
  if (region.join != kNone) frequencies[region.join].warps |= uncertainty;
}

std::vector<FrequencyUncertainty> computeFrequencyUncertainties(
    const Program& program, const RegionAnalysis& regions,
    const ControlUncertainties& uncertainties) {
  std::vector<FrequencyUncertainty> result(program.blocks.size());
  std::vector<Uncertainty> downstream = uncertainties.downstream;
  for (uint32_t block = 0; block < result.size(); ++block) {
    if (const Uncertainty uncertainty = uncertainties.groupings[block])
      addGroupingUncertainty(program, regions, block, uncertainty, result);
    const Uncertainty uncertainty = uncertainties.branches[block];
    if (!uncertainty) continue;
    const Region& region = regions.getRegion(block);
    for (const uint32_t index : region.blocks.set_bits()) {
      result[index].warps |= uncertainty;
      result[index].lanes |= uncertainty;
      // Real input may reach a block whose effects extend beyond the join.
      const flow::ProgramBlock& regionBlock = program.blocks[index];
      if (regionBlock.unmodeled) downstream[index] |= uncertainty;
      if (region.divergent && regionBlock.flow == Flow::Yield)
        downstream[index] |= std::min(
            uncertainty, {Reason::NondeterministicConvergence, regionBlock.getLastIndex()});
    }
    if (region.divergent && region.join != kNone) result[region.join].warps |= uncertainty;
  }
  std::vector<Uncertainty> propagated(result.size());
  for (uint32_t block = 0; block < result.size(); ++block) {
    ir::visitReachable(
        program.graph.successors, block, [&, uncertainty = downstream[block]](uint32_t successor) {
          return std::exchange(propagated[successor], propagated[successor] | uncertainty) <
                 uncertainty;
        });
  }
  for (auto [frequency, uncertainty] : llvm::zip(result, propagated))
    frequency = {frequency.warps | uncertainty, frequency.lanes | uncertainty};
  return result;
}

class Attribution {
 public:
  Attribution(const flow::KernelContext& context, const Accumulator& accumulator,
              const interpreter::RunResult& runResult, Uncertainty globalUncertainty)
      : program_(context.getProgram()),
        kernel_(context.getKernel()),
        regions_(context.getRegions()),
        accumulator_(accumulator),
        uncertainties_(runResult.uncertainties),
        frequencies_(computeFrequencyUncertainties(program_, regions_, uncertainties_)),
        globalUncertainty_(globalUncertainty) {
    launchCounts.status = runResult.status;
    if (accumulator_.hasOverflowed()) launchCounts.status |= {RunOutcome::Overflowed};
    launchCounts.instructions.resize(kernel_.instructions.size());
    for (uint32_t block = 0; block < program_.blocks.size(); ++block) {
      addBlock(block);
      analyzeTerminator(block);
    }
    for (uint32_t site = 0; site < program_.accesses.size(); ++site) addSite(site);
    for (auto [instruction, counts] : llvm::zip(kernel_.instructions, launchCounts.instructions))
      finalizeCounts(instruction, counts);
  }

  LaunchCounts launchCounts;

 private:
  void addBlock(uint32_t blockIndex) {
    const flow::ProgramBlock& block = program_.blocks[blockIndex];
    const FrequencyUncertainty frequency = frequencies_[blockIndex];
    const Count executed{accumulator_.getTotal(Accumulator::getBlockCounterIndex(
                             blockIndex, Accumulator::kExecutions)),
                         frequency.warps};
    const Count threads{
        accumulator_.getTotal(Accumulator::getBlockCounterIndex(blockIndex, Accumulator::kThreads)),
        frequency.lanes};
    for (const auto [instructionOffset, counter] : llvm::enumerate(block.counters)) {
      Counts& counts = launchCounts.instructions[block.instructions.first + instructionOffset];
      counts.executed += executed;
      counts.threads += threads;
      counts.threadsPredicatedOn +=
          counter == kNone
              ? threads
              : Count{accumulator_.getTotal(accumulator_.getGuardCounterIndex(counter)),
                      frequency.lanes | uncertainties_.guards[counter]};
    }
    const ir::Instruction& last = program_.getLastInstruction(block);
    if (!isCountedAsBranch(last.control)) return;
    Counts& counts = launchCounts.instructions[block.getLastIndex()];
    counts.branches += executed;
    const Uncertainty outcomeUncertainty = last.control.exclusive && block.next != kNone
                                               ? uncertainties_.groupings[block.next]
                                               : uncertainties_.branches[blockIndex];
    counts.divergentBranches +=
        {accumulator_.getTotal(
             Accumulator::getBlockCounterIndex(blockIndex, Accumulator::kDivergences)),
         regions_.mayDiverge(blockIndex) ? frequency.warps | outcomeUncertainty : Uncertainty{}};
  }

  /// Propagates the uncertainty of traps and external calls, which extends beyond their own basic
  /// blocks.
  void analyzeTerminator(uint32_t blockIndex) {
    const flow::ProgramBlock& block = program_.blocks[blockIndex];
    const bool isExternal =
        block.flow == Flow::ExternalCall || (block.flow == Flow::Switch && block.unmodeled);
    if (block.flow != Flow::Trap && !isExternal) return;
    const uint32_t counter = block.counters.back();
    const Uncertainty uncertainty =
        frequencies_[blockIndex].lanes | uncertainties_.branches[blockIndex];
    const bool reached =
        accumulator_.getTotal(
            counter == kNone ? Accumulator::getBlockCounterIndex(blockIndex, Accumulator::kThreads)
                             : accumulator_.getGuardCounterIndex(counter)) != 0;
    if (block.flow == Flow::Trap) {
      if (reached &&
          (uncertainty | (counter == kNone ? Uncertainty{} : uncertainties_.guards[counter]))
                  .getBasis() != ir::Basis::Unknown)
        launchCounts.status |= {RunOutcome::Trapped, block.getLastIndex()};
      return;
    }
    const Uncertainty calleeUncertainty =
        reached ? Uncertainty{Reason::OpaqueCall, block.getLastIndex()} : uncertainty;
    launchCounts.externalUncertainty |= calleeUncertainty;
    if (block.flow == Flow::Switch)
      globalUncertainty_ |=
          reached ? Uncertainty{Reason::Unmodeled, block.getLastIndex()} : uncertainty;
    else if (program_.getLastInstruction(block).control.callee.empty())
      subroutineUncertainty_ |= calleeUncertainty;
  }

  void addSite(uint32_t siteIndex) {
    const flow::AccessSite& site = program_.accesses[siteIndex];
    const SiteRecord& record = accumulator_.sites[siteIndex];
    InstructionCounts& counts = launchCounts.instructions[site.instructionIndex];
    const auto getCounterTotal = [&](size_t counterIndex) {
      return accumulator_.getTotal(accumulator_.getMemoryCounterIndex(siteIndex, counterIndex));
    };
    const auto getRequestCount = [&](MemorySpace space) {
      return getCounterTotal(static_cast<size_t>(memory::getRequestCounter(space)));
    };
    const ir::MemoryAccess& access = kernel_.instructions[site.instructionIndex].access.value();
    Uncertainty frequency =
        frequencies_[site.blockIndex].warps | uncertainties_.accessLanes[siteIndex];
    if (record.hasRemoteLanes) frequency |= {Reason::UnverifiedCost, site.instructionIndex};
    for (size_t counterIndex = 0; counterIndex < memory::kMemoryCounterCount; ++counterIndex) {
      const MemorySpace space = memory::getAddressSpace(static_cast<MemoryCounter>(counterIndex));
      const bool isCopyTarget = ir::copiesToShared(access) && space == MemorySpace::Shared;
      if (site.space != space && site.space != MemorySpace::Generic && !isCopyTarget) continue;
      // A generic access has no cost in an address space that it never accesses.
      Uncertainty costUncertainty =
          site.space != MemorySpace::Generic || getRequestCount(space) != 0
              ? record.costUncertainties[counterIndex]
              : Uncertainty{};
      if (space == MemorySpace::Shared && getCounterTotal(counterIndex) != 0 &&
          !memory::isRequestCounter(static_cast<MemoryCounter>(counterIndex)) &&
          !kernel_.architecture->verifiedOnHardware && (access.bytes > 4 || ir::isAtomic(access)))
        costUncertainty |= {Reason::UnmeasuredArchitecture};
      counts.memory[counterIndex] += {getCounterTotal(counterIndex), frequency | costUncertainty};
      counts.costUncertainties[counterIndex] |= costUncertainty;
    }
    launchCounts.sharedFootprint = std::max(launchCounts.sharedFootprint, record.sharedFootprint);
    if (!record.pattern) return;
    const AccessShape shape{record.patternSpace, *record.pattern, record.patternUncertainty,
                            record.patternVaries};
    const auto existing = std::ranges::find(counts.shapes, shape.space, &AccessShape::space);
    if (existing == counts.shapes.end())
      counts.shapes.push_back(shape);
    else if (existing->pattern != shape.pattern)
      existing->patternVaries = true;
  }

  /// Sets the counters of an access that has no per-lane addresses.
  static void addWarpWideAccess(const ir::MemoryAccess& access, uint32_t instructionIndex,
                                InstructionCounts& counts) {
    const Count requestCount = counts.executed;
    if (access.kind == ir::AccessKind::MmaOperands) {
      const Uncertainty uncertainty =
          requestCount.uncertainty | (counts.threadsPredicatedOn == counts.threads &&
                                              access.unitCount == kMeasuredWgmmaWavefronts
                                          ? Uncertainty{}
                                          : Uncertainty{Reason::UnverifiedCost, instructionIndex});
      counts.memory[MemoryCounter::SharedRequests] = requestCount;
      for (const MemoryCounter memoryCounter :
           {MemoryCounter::Wavefronts, MemoryCounter::WavefrontsIdeal,
            MemoryCounter::HardwareWavefronts})
        counts.memory[memoryCounter] = {requestCount.value * access.unitCount, uncertainty};
    } else if (access.kind == ir::AccessKind::BulkCopy &&
               !counts.threadsPredicatedOn.isExactlyZero()) {
      for (const MemoryCounter memoryCounter :
           {MemoryCounter::Sectors, MemoryCounter::SectorsIdeal, MemoryCounter::TagRequests,
            MemoryCounter::Wavefronts, MemoryCounter::WavefrontsIdeal})
        counts.memory[memoryCounter].uncertainty |= {Reason::UnverifiedCost, instructionIndex};
    }
  }

  void finalizeCounts(const ir::Instruction& instruction, InstructionCounts& counts) const {
    Uncertainty uncertainty = globalUncertainty_ | launchCounts.status.getUncertainty();
    if (!kernel_.subroutines.empty() && instruction.offset >= kernel_.subroutines.front().offset)
      uncertainty |= subroutineUncertainty_;
    for (Count* count : {&counts.executed, &counts.threads, &counts.threadsPredicatedOn})
      count->uncertainty |= uncertainty;
    if (isCountedAsBranch(instruction.control)) {
      counts.branches.uncertainty |= uncertainty;
      counts.divergentBranches.uncertainty |= uncertainty;
    }
    if (!instruction.access) return;
    const ir::MemoryAccess& access = *instruction.access;

    for (size_t counterIndex = 0; counterIndex < memory::kMemoryCounterCount; ++counterIndex) {
      const MemorySpace space = memory::getAddressSpace(static_cast<MemoryCounter>(counterIndex));
      const bool reached = access.space == MemorySpace::Generic
                               ? counts.memory[memory::getRequestCounter(space)].value != 0 ||
                                     uncertainty.getBasis() == ir::Basis::Unknown
                               : access.space == space ||
                                     (ir::copiesToShared(access) && space == MemorySpace::Shared);
      if (!reached || access.bytes == 0) continue;
      counts.memory[counterIndex].uncertainty |= uncertainty;
      counts.costUncertainties[counterIndex] |= uncertainty;
    }
    for (AccessShape& shape : counts.shapes) shape.uncertainty |= uncertainty;
    if (access.bytes == 0)
      addWarpWideAccess(access, static_cast<uint32_t>(&instruction - kernel_.instructions.data()),
                        counts);
  }

  const Program& program_;
  const ir::Kernel& kernel_;
  const RegionAnalysis& regions_;
  const Accumulator& accumulator_;
  const ControlUncertainties& uncertainties_;
  std::vector<FrequencyUncertainty> frequencies_;
  Uncertainty globalUncertainty_;
  Uncertainty subroutineUncertainty_;
};

}  // namespace

LaunchCounts attributeCounts(const flow::KernelContext& context, const ir::Launch& launch,
                             const Accumulator& accumulator,
                             const interpreter::RunResult& runResult) {
  const ir::Kernel& kernel = context.getKernel();
  Uncertainty globalUncertainty;
  if (launch.hasInferredShape()) globalUncertainty |= {Reason::InferredShape};
  if (kernel.resources.sharedLayoutAssumed) globalUncertainty |= {Reason::Unlinked};
  if (kernel.level == ir::CodeLevel::Ptx) globalUncertainty |= {Reason::VirtualCode};
  return Attribution(context, accumulator, runResult, globalUncertainty).launchCounts;
}

}  // namespace warplint::profile
