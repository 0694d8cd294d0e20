// Infers the parts of a launch that the user did not specify.
//
// A few candidate launches are generated from the thread and block indices that the kernel reads
// and from how it uses its parameters. Each candidate is interpreted with a small step budget. The
// best one stays within the kernel's shared memory, fails no assertion and covers the most code.
#pragma once

#include "passes/flow/kernel_context.h"
#include "passes/ir/launch.h"

namespace warplint::launch {

/// The parts of a launch that the user specified.
struct PartialLaunch {
  std::optional<ir::Dim3> grid;
  std::optional<ir::Dim3> block;
  std::optional<ir::Dim3> cluster;
  std::optional<uint32_t> dynamicShared;
  /// One entry for each byte of the kernel's parameters.
  std::vector<ir::ArgumentByte> arguments;

  bool operator==(const PartialLaunch&) const = default;
};

/// Completes `partialLaunch`. Throws an `Error` if no valid launch has the specified parts.
ir::Launch inferLaunch(const flow::KernelContext& context, const PartialLaunch& partialLaunch);

/// Returns a launch with the block shape of `selectedLaunch` and minimal sizes. It is the fallback
/// for an inferred launch in which a warp that the trial did not run never terminates.
ir::Launch inferMinimalLaunch(const flow::KernelContext& context,
                              const PartialLaunch& partialLaunch, const ir::Launch& selectedLaunch);

/// Returns a few launches that fit the kernel as well as `selectedLaunch` and differ from it only
/// in inferred parts: odd sizes with a smaller grid that gives each thread more work, and other
/// block shapes.
std::vector<ir::Launch> inferAlternativeLaunches(const flow::KernelContext& context,
                                                 const PartialLaunch& partialLaunch,
                                                 const ir::Launch& selectedLaunch);

}  // namespace warplint::launch
