// Computes a kernel's totals under the metric names and in the base units of Nsight Compute.
#pragma once

#include "passes/profile/profile.h"

namespace warplint::profile {

/// Reads the other fields of `profile`, but not `profile.metrics`.
std::vector<NamedMetric> computeMetrics(const ir::Kernel& kernel, const Profile& profile);

}  // namespace warplint::profile
