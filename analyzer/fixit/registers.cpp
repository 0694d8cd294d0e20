// More registers per thread mean fewer spills but fewer resident warps. This recompiles the kernel
// with register limits at which more or fewer blocks fit on an SM, and reports the trade-off.
#include <llvm/Support/FormatVariadic.h>

#include "analyzer/diagnostics/location_mapping.h"
#include "analyzer/fixit/trial.h"

namespace warplint::fixit {
namespace {

/// Returns the largest per-thread register count with which `blockCount` blocks fit on an SM.
uint32_t computeRegisterLimit(ir::Kernel kernel, const ir::Launch& launch, uint32_t blockCount) {
  for (kernel.resources.registerCount = ir::kMaxRegisters;
       kernel.resources.registerCount > kernel.architecture->limits.minRegisters;
       --kernel.resources.registerCount)
    if (arch::computeOccupancy(kernel, launch).limitRegisters >= blockCount) break;
  return kernel.resources.registerCount;
}

/// Returns the argument tokens of `__launch_bounds__` in the kernel declaration at `line`, or an
/// empty range.
source::TokenRange findLaunchBounds(const source::Tokens& tokens, uint32_t line) {
  const source::TokenRange lineTokens = tokens.getLineTokens(line);
  if (lineTokens.empty()) return {};
  for (uint32_t i = tokens.findStatementStart(tokens.getIndex(lineTokens.front()));
       i < tokens.code.size() && tokens[i] != "{"; ++i)
    if (tokens[i] == "__launch_bounds__") return tokens.getBracketContents(i + 1);
  return {};
}

}  // namespace

TrialResult tryRegisterLimits(FixTrial& trial) {
  const driver::AnalyzedKernel& original = trial.getOriginal().kernel;
  const profile::Profile& profile = original.profile;
  const bool isSpillFinding = trial.diagnostic.rule == "register-spill";
  const uint32_t blockCount = profile.occupancy.limitRegisters;
  const diagnostics::SourceLocation location = diagnostics::getKernelLocation(original);
  const source::Tokens* tokens = trial.getTokens(location.file);
  if (tokens == nullptr || original.getKernel().level == ir::CodeLevel::Ptx ||
      (isSpillFinding ? original.getKernel().resources.registerCount >= ir::kMaxRegisters - 1
                      : profile.occupancy.registersToSave == 0))
    return {};
  // `__launch_bounds__` overrides -maxrregcount, so it must be edited if the kernel has it.
  const source::TokenRange bounds = findLaunchBounds(*tokens, location.line);
  if (original.getKernel().resources.maxThreads && bounds.empty()) return {};
  ir::Launch launch = profile.launch;
  if (const auto maxThreads = original.getKernel().resources.maxThreads)
    launch.block = {*maxThreads, 1, 1};

  TrialResult result;
  const uint32_t currentBlockCount =
      arch::computeOccupancy(original.getKernel(), launch).limitRegisters;
  std::set<uint32_t> triedLimits{original.getKernel().resources.registerCount};
  for (const uint32_t targetBlockCount :
       isSpillFinding
           ? std::vector{currentBlockCount * 3 / 4, currentBlockCount / 2, currentBlockCount / 4,
                         1U}
           : std::vector{currentBlockCount + 1, currentBlockCount + std::max(blockCount / 2, 2U)}) {
    const uint32_t registerLimit =
        computeRegisterLimit(original.getKernel(), launch, targetBlockCount);
    if (targetBlockCount == 0 || !triedLimits.insert(registerLimit).second) continue;
    std::string description = "-maxrregcount=" + std::to_string(registerLimit);
    std::optional<KernelVariant> variant;
    if (bounds.empty()) {
      variant = trial.compileVariant({}, {description});
    } else {
      const source::TokenRange threadTokens = source::splitList(bounds).front();
      const llvm::StringRef firstArgument(
          threadTokens.front().text.begin(),
          threadTokens.back().text.end() - threadTokens.front().text.begin());
      const llvm::StringRef remainingArguments(firstArgument.end(),
                                               bounds.back().text.end() - firstArgument.end());
      description = llvm::formatv("__launch_bounds__({0}, {1})", firstArgument, targetBlockCount);
      variant =
          trial.compileVariant({trial.makeEdit(location.file, bounds.front(), remainingArguments,
                                               ", " + std::to_string(targetBlockCount))});
    }
    if (!variant) continue;
    const uint32_t spillBytes = variant->kernel.profile.spills.storeBytes;
    result.trialResults.push_back(
        llvm::formatv("with {0}: {1} registers, {2}, {3}", description,
                      variant->kernel.getKernel().resources.registerCount,
                      spillBytes == 0 ? "no spills" : std::to_string(spillBytes) + " B spilled",
                      trial.formatOccupancyChange(*variant)));
    if (isSpillFinding == (spillBytes == 0)) break;
  }
  return result;
}

}  // namespace warplint::fixit
