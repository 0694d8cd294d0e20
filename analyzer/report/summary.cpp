// The summary section at the top of a kernel's text report.
#include <llvm/ADT/StringExtras.h>

#include "analyzer/report/kernel_page.h"
#include "analyzer/source/signature.h"
#include "passes/profile/explain.h"

namespace warplint::report {

using ir::Count;
using memory::MemoryCounter;

namespace {

constexpr size_t kMaxMixEntries = 6;

void writeRow(KernelPage& page, const char* label, const std::string& text) {
  std::string padded(label);
  padded.resize(14, ' ');
  page.out << "  " << page.applyStyle(Style::Dim, padded) << text << '\n';
}

void writeLaunch(KernelPage& page) {
  const ir::Launch& launch = page.profile.launch;
  const std::string& origin = page.analysis.launchOrigin;
  std::vector<std::string> specified;
  std::vector<std::string> inferred;
  (launch.gridInferred ? inferred : specified).push_back("grid " + ir::formatShape(launch.grid));
  (launch.blockInferred ? inferred : specified).push_back("block " + ir::formatShape(launch.block));
  if (ir::getVolume(launch.cluster) > 1)
    specified.push_back("cluster " + ir::formatShape(launch.cluster));
  if (launch.dynamicSharedBytes != 0)
    (launch.sharedInferred ? inferred : specified)
        .push_back(formatInteger(launch.dynamicSharedBytes) + " B dynamic shared");
  if (std::string scalars = formatScalarArguments(page.kernel, launch.arguments);
      !origin.empty() && !scalars.empty())
    specified.push_back(sanitizeText(scalars.substr(2)));
  for (const ir::InferredArgument& argument : page.profile.launch.inferredArguments) {
    const std::string name = sanitizeText(profile::getArgumentName(page.kernel, argument.offset));
    inferred.push_back((llvm::isDigit(name.front()) ? "argument " : "") + name + "=" +
                       argument.value);
  }
  if (!specified.empty())
    writeRow(
        page, "launch",
        llvm::join(specified, ", ") +
            (origin.empty() ? ""
                            : page.applyStyle(Style::Dim, sanitizeText(" (from " + origin + ")"))));
  if (!inferred.empty())
    writeRow(page, "assumed", page.applyStyle(Style::Uncertain, llvm::join(inferred, ", ")));
}

/// Writes the largest of `shares` by executed instruction count, or by static instruction count if
/// the executed count is unknown.
template <class Key>
void writeInstructionMix(KernelPage& page, const char* label,
                         const std::map<Key, profile::InstructionUsage>& shares) {
  const Count executed = page.profile.total.counts.executed;
  llvm::SmallVector<std::pair<Count, Key>, ir::kCategoryCount> parts;
  for (const auto& [key, share] : shares)
    parts.emplace_back(executed.isKnown() ? share.executed : Count{share.instructionCount}, key);
  std::ranges::sort(parts, {},
                    [](const auto& part) { return std::pair(~part.first.value, part.second); });
  const Count totalCount = executed.isKnown() ? executed : Count{page.kernel.instructions.size()};
  std::vector<std::string> entries;
  for (const auto& [part, key] : llvm::ArrayRef(parts).take_front(kMaxMixEntries))
    if (const double share = (part / totalCount).value; share >= 0.005)
      entries.push_back(std::string(ir::getName(key)) + " " + formatPercent(share));
  writeRow(page, label, llvm::join(entries, ", ") + (executed.isKnown() ? "" : " of the code"));
}

void writeInstructionCounts(KernelPage& page) {
  const profile::Counts& total = page.profile.total.counts;
  const Count executed = page.profile.executed;
  writeRow(page, "instructions",
           page.applyStyle(Style::Bold, KernelPage::formatCount(executed)) + " executed, " +
               formatInteger(page.kernel.instructions.size()) + " in the code  " +
               page.formatBasis(executed.uncertainty));
  if (const ir::Ratio enabledLanes = total.threadsPredicatedOn / total.executed;
      enabledLanes.isKnown()) {
    const ir::Ratio divergentShare = total.divergentBranches / total.branches;
    writeRow(page, "lanes",
             formatDecimal((total.threads / total.executed).value) + " of 32 active, " +
                 formatDecimal(enabledLanes.value) + " predicated on" +
                 (total.branches.value != 0 && divergentShare.isKnown()
                      ? "; " + formatPercent(divergentShare.value) + " of branches diverge"
                      : "") +
                 "  " + page.formatBasis(enabledLanes.uncertainty));
  }
  writeInstructionMix(page, "pipes", page.profile.total.pipes);
  writeInstructionMix(page, "operations", page.profile.total.categories);
}

void writeTiming(KernelPage& page) {
  const timing::Timing& timing = page.analysis.timing;
  if (page.kernel.level == ir::CodeLevel::Ptx) return;
  if (!timing.isKnown())
    return writeRow(page, "time", "?  " + page.formatBasis(timing.uncertainty));
  writeRow(page, "time",
           page.applyStyle(Style::Bold, formatDuration(timing.nanoseconds)) + ", bound by " +
               formatBottleneck(timing) + "  " + page.formatBasis(timing.uncertainty));
  const auto formatUtilization = [&](const char* unit) {
    return formatPercent(timing.utilization.at(unit) / 100);
  };
  writeRow(page, "",
           "SM " + formatPercent(timing.smThroughput / 100) + ", L1 " + formatUtilization("l1") +
               ", L2 " + formatUtilization("l2") + ", DRAM " + formatUtilization("dram") +
               " of their peaks; " + formatPercent(timing.occupancy / 100) +
               " of the maximum warps are resident");
  writeRow(page, "", formatStalls(timing.stalls));
}

void writeMemoryTraffic(KernelPage& page) {
  const memory::PerMemoryCounter<Count>& total = page.profile.total.counts.memory;
  if (const Count sectors = total[MemoryCounter::Sectors]; !sectors.isExactlyZero()) {
    const ir::Ratio bytesPerSector = total[MemoryCounter::Bytes] / sectors;
    writeRow(page, "global",
             KernelPage::formatCostAndIdeal(sectors, total[MemoryCounter::SectorsIdeal], "sector") +
                 (bytesPerSector.isKnown() && bytesPerSector.value != 0
                      ? "; " + formatDecimal(bytesPerSector.value) + " of 32 B used"
                      : "") +
                 "  " + page.formatBasis(sectors.uncertainty));
  }
  if (const Count wavefronts = total[MemoryCounter::Wavefronts]; !wavefronts.isExactlyZero())
    writeRow(page, "shared",
             KernelPage::formatCostAndIdeal(wavefronts, total[MemoryCounter::WavefrontsIdeal],
                                            "wavefront") +
                 "; " + KernelPage::formatCount(total[MemoryCounter::BankConflicts]) +
                 " bank conflicts  " + page.formatBasis(wavefronts.uncertainty));
  if (const Count localSectors = total[MemoryCounter::LocalSectors]; !localSectors.isExactlyZero())
    writeRow(page, "local",
             KernelPage::formatCount(localSectors) + " sectors  " +
                 page.formatBasis(localSectors.uncertainty));
}

void writeResources(KernelPage& page) {
  const profile::Profile& profile = page.profile;
  const arch::Occupancy& occupancy = profile.occupancy;
  const profile::Spills& spills = profile.spills;
  const uint32_t stackBytes = page.kernel.resources.stackBytes;
  const bool isSass = page.kernel.level == ir::CodeLevel::Sass;
  if (!isSass)
    writeRow(
        page, "registers",
        "allocated by ptxas; at most " + std::to_string(profile.total.maxLiveRegisters[0]) +
            " virtual registers live, at " +
            sanitizeText(profile::formatSourceLocation(page.kernel, profile.peakLiveIndices[0])));
  else
    writeRow(
        page, "registers",
        std::to_string(occupancy.registersPerThread) + " per thread; at most " +
            std::to_string(profile.total.maxLiveRegisters[0]) + " live, at " +
            sanitizeText(profile::formatSourceLocation(page.kernel, profile.peakLiveIndices[0])) +
            "; " +
            (spills.storeBytes == 0
                 ? "no spills"
                 : page.applyStyle(Style::Costly, "spills " + formatInteger(spills.storeBytes) +
                                                      " B, reloads " +
                                                      formatInteger(spills.loadBytes) + " B")) +
            (stackBytes == 0 ? "" : "; " + formatInteger(stackBytes) + " B of stack"));
  if (const uint32_t requestedBytes = occupancy.sharedStatic + occupancy.sharedDynamic;
      requestedBytes != 0)
    writeRow(page, "shared memory",
             formatInteger(requestedBytes) + " B requested, " +
                 formatInteger(occupancy.sharedAllocated) + " B allocated per block");
  writeRow(page, "occupancy",
           (isSass ? "" : "at most ") +
               page.applyStyle(Style::Bold, formatPercent(occupancy.percent / 100)) + ", " +
               std::to_string(occupancy.blocksPerSm) +
               (occupancy.blocksPerSm == 1 ? " block" : " blocks") + " per SM, limited by " +
               llvm::join(occupancy.getLimitingResources(), " and ") + "  " +
               page.formatBasis(profile.getOccupancyUncertainty()));
  if (!isSass) return;
  writeRow(page, "",
           "block limit: " + std::to_string(occupancy.limitWarps) + " by warps, " +
               std::to_string(occupancy.limitRegisters) + " by registers, " +
               std::to_string(occupancy.limitShared) + " by shared memory, " +
               std::to_string(std::min(occupancy.limitBlocks, occupancy.limitBarriers)) +
               " at most");
  writeRow(page, "", occupancy.formatThreshold());
}

}  // namespace

void writeSummary(KernelPage& page) {
  const std::string& origin = page.analysis.architectureOrigin;
  page.out << page.applyStyle(Style::Bold, sanitizeText(source::demangleSymbol(page.kernel.name)))
           << "  "
           << page.applyStyle(Style::Dim,
                              (page.kernel.level == ir::CodeLevel::Ptx ? "PTX for " : "") +
                                  page.kernel.target + (origin.empty() ? "" : " (" + origin + ")") +
                                  ", " + sanitizeText(page.profile.gpu.name))
           << '\n';
  writeLaunch(page);
  writeTiming(page);
  writeInstructionCounts(page);
  writeMemoryTraffic(page);
  writeResources(page);
}

}  // namespace warplint::report
