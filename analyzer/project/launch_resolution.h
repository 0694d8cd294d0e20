// Resolves the launch configuration of a kernel. Each setting comes from the first source that
// provides it, in this order: command-line options, a measurement, a source comment, warplint.toml,
// and the `<<<…>>>` call site.
#pragma once

#include "analyzer/project/config.h"
#include "analyzer/source/call_sites.h"
#include "passes/launch/inference.h"

namespace warplint::project {

/// Copies from `hint` the settings that `launch` lacks. Returns the argument settings that match no
/// parameter of `kernel`. Throws an `Error` if a value does not fit its parameter.
std::vector<source::ArgumentSetting> fillMissingSettings(const source::LaunchHint& hint,
                                                         const ir::Kernel& kernel,
                                                         launch::PartialLaunch& launch);
void fillMissingSettings(const launch::PartialLaunch& defaults, launch::PartialLaunch& launch);

/// Completes `explicitLaunch` and returns one launch per distinct comment, `[[kernel]]` entry or
/// call site, and always at least one. `source` is the file that declares the kernel, or null.
/// Throws an `Error` for an invalid comment or entry.
std::vector<source::ResolvedLaunch> findLaunches(const ir::Kernel& kernel,
                                                 const launch::PartialLaunch& explicitLaunch,
                                                 const source::Source* source, const Config& config,
                                                 const source::CallSites& callSites);

}  // namespace warplint::project
