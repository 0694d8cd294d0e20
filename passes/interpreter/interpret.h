// Interprets a whole launch without running every warp.
//
// Each warp of a thread block starts with the whole grid as its iteration domain, and each run
// returns the blocks that it could not represent. A regular kernel needs a few runs regardless of
// the grid size; an irregular kernel needs one run per warp. If that would exceed the step budget,
// the remaining blocks are sampled.
#pragma once

#include "passes/flow/kernel_context.h"
#include "passes/interpreter/listener.h"
#include "passes/interpreter/run_result.h"
#include "passes/ir/launch.h"

namespace warplint::interpreter {

struct ExecutionOptions {
  /// The work limit, in steps. One step is roughly one operation on known values. No result depends
  /// on wall-clock time.
  uint64_t stepBudget = 150'000'000;
  /// If true, every iteration of every warp is run. This cross-checks the affine and induction
  /// proofs.
  bool exhaustive = false;
};

/// Interprets `launch` and emits the events of each run to `listeners`. `launch` must be one that
/// the CUDA driver would accept.
RunResult interpretLaunch(const flow::KernelContext& context, const ir::Launch& launch,
                          llvm::ArrayRef<Listener*> listeners,
                          const ExecutionOptions& options = {});

}  // namespace warplint::interpreter
