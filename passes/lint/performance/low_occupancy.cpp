// Rule low-occupancy. An SM hides memory latency by running other warps. Low occupancy matters only
// if latency dominates the other work: a tiled GEMM has few resident warps by design.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <llvm/ADT/StringExtras.h>
#include "passes/lint/rules.h"

namespace warplint::lint {
namespace {

constexpr double kLowOccupancyPercent = 50;
/// Above this occupancy, the registers or shared memory in use probably help more than additional
/// warps would.
constexpr double kVeryLowOccupancyPercent = 25;

void checkLowOccupancy(const LintContext& context, std::vector<Finding>& findings) {
  const arch::Occupancy& occupancy = context.profile.occupancy;
  const ir::Launch& launch = context.profile.launch;
  if (occupancy.percent > kLowOccupancyPercent || occupancy.blocksPerSm == 0) return;
  // No SM receives a second block, so no occupancy limit is reached.
  if (!launch.gridInferred && ir::getVolume(launch.grid) <= context.profile.gpu.smCount) return;
  const uint32_t maxWarpCount = context.kernel.architecture->limits.maxWarps;
  const bool isBlockTooSmall = occupancy.limitBlocks == occupancy.blocksPerSm;
  // Assume that a fix at most doubles the resident warps, unless the block is simply too small.
  const double achievableWarpCount =
      isBlockTooSmall ? maxWarpCount
                      : std::min(2.0 * occupancy.warpsPerSm, static_cast<double>(maxWarpCount));
  Finding& finding = findings.emplace_back();
  finding.instructions = {0};
  finding.focus = Focus::Kernel;
  finding.uncertainty = context.profile.getOccupancyUncertainty();
  finding.costChange.emplace().residentWarpFactor = achievableWarpCount / occupancy.warpsPerSm;
  finding.message = llvm::formatv("only {0} of an SM's {1} warps are resident, limited by {2}",
                                  occupancy.warpsPerSm, maxWarpCount,
                                  llvm::join(occupancy.getLimitingResources(), " and "));
  finding.evidence = {llvm::formatv(
      "{0} blocks of {1} threads, with {2} registers per thread and {3:N} B of "
      "shared memory per block",
      occupancy.blocksPerSm, ir::getVolume(launch.block), occupancy.registersPerThread,
      occupancy.sharedStatic + occupancy.sharedDynamic)};
  finding.suggestion =
      isBlockTooSmall
          ? llvm::formatv("an SM holds at most {0} blocks; give each at least {1} threads",
                          occupancy.limitBlocks,
                          maxWarpCount / occupancy.limitBlocks * memory::kWarpSize)
                .str()
          : occupancy.formatThreshold();
  if (isBlockTooSmall) finding.minSeverity = Severity::Note;
  if (!isBlockTooSmall && occupancy.percent > kVeryLowOccupancyPercent)
    finding.downgradeReason = "the registers or shared memory may be worth more than the warps";
  if (!context
           .selectAccesses([](uint32_t, const ir::MemoryAccess& access) {
             return ir::copiesToShared(access) || access.kind == ir::AccessKind::BulkCopy;
           })
           .empty())
    finding.downgradeReason = "its asynchronous copies may hide the latency instead";
  if (launch.blockInferred && !context.kernel.resources.maxThreads)
    finding.downgradeReason = "the block size is inferred";
}

}  // namespace

constexpr Rule kLowOccupancyRule{
    .name = "low-occupancy",
    .runCheck = checkLowOccupancy,
    .suggestion = "use fewer registers or less shared memory per block",
};

}  // namespace warplint::lint
