// Converts the accumulator's totals into per-instruction counts, and propagates to each count the
// uncertainties that affect it.
#pragma once

#include "passes/flow/kernel_context.h"
#include "passes/interpreter/run_result.h"
#include "passes/ir/launch.h"
#include "passes/profile/accumulator.h"
#include "passes/profile/counts.h"

namespace warplint::profile {

/// `accumulator` and `runResult` must come from the same interpretation of `launch`.
LaunchCounts attributeCounts(const flow::KernelContext& context, const ir::Launch& launch,
                             const Accumulator& accumulator,
                             const interpreter::RunResult& runResult);

}  // namespace warplint::profile
