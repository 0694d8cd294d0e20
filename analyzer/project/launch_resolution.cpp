#include "analyzer/project/launch_resolution.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/source/annotations.h"
#include "passes/ir/error.h"

namespace warplint::project {

using launch::PartialLaunch;
using source::ResolvedLaunch;

namespace {

using LaunchList = std::vector<ResolvedLaunch>;

/// Returns true if `kernel` can run with `explicitLaunch`. Call sites need this check because they
/// are evaluated from source text, which may belong to another build configuration.
bool isValidLaunch(const ir::Kernel& kernel, const PartialLaunch& explicitLaunch) {
  ir::Launch launch;
  launch.block =
      explicitLaunch.block.value_or(kernel.resources.requiredBlock.value_or(ir::Dim3{1, 1, 1}));
  launch.cluster =
      explicitLaunch.cluster.value_or(kernel.resources.requiredCluster.value_or(ir::Dim3{1, 1, 1}));
  launch.grid = explicitLaunch.grid.value_or(launch.cluster);
  launch.dynamicSharedBytes = explicitLaunch.dynamicShared.value_or(0);
  return !arch::validateLaunch(kernel, launch);
}

/// Returns `site` without its grid and nonzero dynamic shared memory size if `launch` overrides the
/// block or an argument, since the call site computed them for its own values.
PartialLaunch dropStaleSettings(const PartialLaunch& launch, PartialLaunch site) {
  const bool blockDiffers = launch.block && site.block && launch.block != site.block;
  const bool argumentsDiffer =
      llvm::any_of(llvm::zip(launch.arguments, site.arguments), [](const auto& pair) {
        const auto& [launchByte, siteByte] = pair;
        return launchByte.origin == ir::ArgumentByte::Origin::Specified &&
               siteByte.origin == launchByte.origin && launchByte.value != siteByte.value;
      });
  if (blockDiffers || argumentsDiffer) site.grid.reset();
  if ((blockDiffers || argumentsDiffer) && site.dynamicShared != 0) site.dynamicShared.reset();
  return site;
}

/// Replaces each element of `launches` by the distinct results of applying each of `candidates` to
/// it. A launch that no candidate changes is kept. `applyCandidate` returns the origin of the
/// candidate, or nullopt if it does not apply.
template <class Candidate>
void extendLaunches(LaunchList& launches, const std::vector<Candidate>& candidates,
                    const auto& applyCandidate) {
  for (const ResolvedLaunch& baseLaunch : std::exchange(launches, {})) {
    bool isExtended = false;
    for (const Candidate& candidate : candidates) {
      PartialLaunch launch = baseLaunch.launch;
      const std::optional<std::string> origin = applyCandidate(candidate, launch);
      if (!origin || launch == baseLaunch.launch) continue;
      isExtended = true;
      if (!llvm::is_contained(llvm::map_range(launches, std::mem_fn(&ResolvedLaunch::launch)),
                              launch))
        launches.push_back({std::move(launch), baseLaunch.origin.empty()
                                                   ? *origin
                                                   : baseLaunch.origin + ", " + *origin});
    }
    if (!isExtended) launches.push_back(baseLaunch);
  }
}

}  // namespace

void fillMissingSettings(const PartialLaunch& defaults, PartialLaunch& launch) {
  if (!launch.grid) launch.grid = defaults.grid;
  if (!launch.block) launch.block = defaults.block;
  if (!launch.cluster) launch.cluster = defaults.cluster;
  if (!launch.dynamicShared) launch.dynamicShared = defaults.dynamicShared;
  for (auto [byte, defaultByte] : llvm::zip(launch.arguments, defaults.arguments))
    if (byte.origin == ir::ArgumentByte::Origin::Missing) byte = defaultByte;
}

std::vector<source::ArgumentSetting> fillMissingSettings(const source::LaunchHint& hint,
                                                         const ir::Kernel& kernel,
                                                         PartialLaunch& launch) {
  launch.arguments.resize(kernel.getParameterBytes());
  PartialLaunch hintedLaunch{hint.grid, hint.block, hint.cluster, hint.dynamicShared,
                             std::vector<ir::ArgumentByte>(kernel.getParameterBytes())};
  std::vector<source::ArgumentSetting> unmatchedArguments;
  for (const source::ArgumentSetting& setting : hint.arguments)
    if (!source::applyArgument(setting, kernel, hintedLaunch.arguments))
      unmatchedArguments.push_back(setting);
  fillMissingSettings(hintedLaunch, launch);
  return unmatchedArguments;
}

std::vector<ResolvedLaunch> findLaunches(const ir::Kernel& kernel,
                                         const PartialLaunch& explicitLaunch,
                                         const source::Source* source, const Config& config,
                                         const source::CallSites& callSites) {
  LaunchList launches{{explicitLaunch, ""}};
  const auto applyHint = [&](const source::LaunchHint& hint, const std::string& origin,
                             bool isStrict, PartialLaunch& launch) {
    try {
      if (const auto unmatchedArguments = fillMissingSettings(hint, kernel, launch);
          isStrict && !unmatchedArguments.empty())
        throw ir::Error("there is no parameter '" + unmatchedArguments.front().parameter + "'; " +
                        source::formatParameters(kernel));
    } catch (const ir::Error& error) {
      throw ir::Error(origin + ": " + error.what());
    }
    return std::optional(origin);
  };
  if (source != nullptr) {
    const uint32_t line = kernel.instructions.front().frames.back().line;
    extendLaunches(launches, source::parseAnnotations(*source).launches,
                   [&](const source::LaunchComment& comment, PartialLaunch& launch) {
                     if (!comment.coversLine(line)) return std::optional<std::string>();
                     return applyHint(comment.hint,
                                      source->path + ":" + std::to_string(comment.line), true,
                                      launch);
                   });
  }
  // Unmatched arguments are allowed here, because an entry's pattern may match kernels with
  // different parameters.
  extendLaunches(
      launches, config.kernels, [&](const KernelSettings& settings, PartialLaunch& launch) {
        return settings.filter(kernel.name) ? applyHint(settings.launch, config.path, false, launch)
                                            : std::nullopt;
      });
  extendLaunches(launches, callSites.getLaunches(kernel),
                 [&](const ResolvedLaunch& site, PartialLaunch& launch) {
                   fillMissingSettings(dropStaleSettings(launch, site.launch), launch);
                   return isValidLaunch(kernel, launch) ? std::optional(site.origin) : std::nullopt;
                 });
  return launches;
}

}  // namespace warplint::project
