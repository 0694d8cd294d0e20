// Predicts the profile of a launch that is only partly specified.
#pragma once

#include "passes/launch/inference.h"
#include "passes/profile/profile.h"

namespace warplint::launch {

/// Infers the unspecified parts of `partialLaunch` and returns the profile of the completed launch.
/// Throws an `Error` if no valid launch has the specified parts.
profile::Profile predictProfile(const flow::KernelContext& context,
                                const PartialLaunch& partialLaunch, const arch::Gpu& gpu,
                                const interpreter::ExecutionOptions& options = {});

}  // namespace warplint::launch
