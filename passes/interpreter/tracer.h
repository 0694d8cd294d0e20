// Interprets individual warps of a launch, each for a single thread block.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "passes/interpreter/warp_interpreter.h"

namespace warplint::interpreter {

struct WarpId {
  ir::Dim3 block{};
  uint32_t warpIndex = 0;

  bool operator==(const WarpId&) const = default;
};

class Tracer {
 public:
  /// `launch` and each of `listeners` must outlive the tracer.
  Tracer(flow::KernelContext context, const ir::Launch& launch, llvm::ArrayRef<Listener*> listeners)
      : context_(std::move(context)), launch_(launch), listeners_(listeners) {}

  /// Runs the warp `warpId` and emits its events. Returns false if it did not finish within
  /// `stepBudget` steps, or if `policy` stopped it.
  bool traceWarp(const WarpId& warpId, uint64_t stepBudget, LoopPolicy& policy);

 private:
  flow::KernelContext context_;
  const ir::Launch& launch_;
  llvm::SmallVector<Listener*, 2> listeners_;
  std::optional<WarpInterpreter> interpreter_;
};

/// One event in the execution trace of a warp.
struct TraceEntry {
  uint32_t instructionIndex = 0;
  memory::LaneMask lanes = 0;
  /// Set only for a memory access, whose entry follows the entries for the instructions of its
  /// basic block.
  std::optional<ir::MemorySpace> space{};
  std::vector<uint64_t> addresses{};
};

/// Calls `consumeTrace` with the instructions and addresses of each of `warps`, in order. Each
/// trace ends after at most `stepBudget` steps. Unless `everyIteration` is set, loop iterations
/// that are proved equivalent are omitted.
void traceWarps(const flow::KernelContext& context, const ir::Launch& launch,
                std::span<const WarpId> warps, uint64_t stepBudget, bool everyIteration,
                llvm::function_ref<void(std::vector<TraceEntry>)> consumeTrace);

}  // namespace warplint::interpreter
