// Interprets one warp, all 32 lanes at a time, for every thread block in an iteration domain.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "passes/flow/kernel_context.h"
#include "passes/interpreter/induction.h"
#include "passes/interpreter/run_result.h"

namespace warplint::interpreter {

class WarpInterpreter {
 public:
  /// `context` and `launch` must outlive the interpreter, and so must `listeners`.
  WarpInterpreter(const flow::KernelContext& context, const ir::Launch& launch,
                  llvm::ArrayRef<Listener*> listeners);

  /// Runs the warp `warpIndex` over `domain`, which is left as the blocks that the run represents.
  /// Returns false if the run exceeded `stepBudget` steps, was proved not to terminate, or was
  /// stopped by `policy`. `weight` is passed on in `RunEndEvent`.
  bool runWarp(uint32_t warpIndex, uint64_t stepBudget, LoopPolicy& policy, uint64_t weight = 1);

  IterationDomain domain;
  ControlUncertainties uncertainties;
  uint64_t stepCount = 0;
  /// The index of the instruction at which the most recent aborted run stopped.
  uint32_t stopInstructionIndex = 0;

 private:
  /// The result of evaluating a guard predicate in `lanes`.
  struct PredicateResult {
    memory::LaneMask lanes = 0;
    /// The lanes in which the predicate is true. For `unknownLanes`, this is the result for
    /// synthetic input.
    memory::LaneMask trueLanes = 0;
    memory::LaneMask unknownLanes = 0;
    ir::Uncertainty uncertainty{};
  };

  /// Runs lane groups until all have exited. Returns false if the run was aborted.
  bool runLaneGroups(uint64_t stepLimit);
  PredicateResult evaluatePredicate(flow::Guard guard, memory::LaneMask lanes);
  void executeBlock(const flow::ProgramBlock& block, memory::LaneMask lanes);
  bool tryExecuteConcrete(const flow::Step& step, memory::LaneMask lanes);
  void executeStep(const flow::Step& step, memory::LaneMask lanes);
  void computeResult(const flow::Step& step, memory::LaneMask lanes, Value& result);
  void writeResult(flow::Slot slot, const flow::Step& step, const PredicateResult& predicate);
  void executeAccess(const flow::Step& step, const PredicateResult& predicate);
  void executeSynchronization(const flow::Step& step, const PredicateResult& predicate);
  void loadStack(const flow::Step& step, memory::LaneMask lanes, Value& result);
  void storeStack(const flow::Step& step, const PredicateResult& predicate);

  /// Executes the terminator of the group's basic block, and returns the lanes that run next, if
  /// any.
  LaneGroup executeTerminator(LaneGroup group);
  memory::LaneMask resolveCondition(LaneGroup group);
  LaneGroup executeBranch(LaneGroup group, memory::LaneMask taken);
  void executeIndirectBranch(LaneGroup group, memory::LaneMask lanes);
  /// Splits `group` at a warp barrier into one group per distinct member mask. Returns false if all
  /// lanes have the same mask, or if the block has no successor.
  bool splitByMemberMask(LaneGroup group);
  void emitBranch(LaneGroup group, memory::LaneMask takenLanes, uint32_t groupCount);
  /// Terminates `lanes` of `group`, at the last instruction of its basic block.
  void exitLanes(LaneGroup group, memory::LaneMask lanes);
  void suspendGroup(LaneGroup group);
  void markGroupingUncertain(uint32_t block);
  void markBranchUncertain(LaneGroup group, ir::Uncertainty uncertainty);
  void applyPendingTaints(LaneGroup group);

  EventDispatcher events_;
  const flow::Program& program_;
  const flow::RegionAnalysis& regions_;
  Environment environment_;
  RegisterState registers_;
  LoopInduction induction_;
  ConvergenceState convergence_;
  uint64_t threadsPerBlock_;
  uint32_t warpIndex_ = 0;
  /// The policy of the current run.
  LoopPolicy* policy_ = nullptr;
  /// For each loop branch, how often input data has decided it in this run.
  llvm::DenseMap<uint32_t, uint32_t> dataDependentTripCounts_;
};

}  // namespace warplint::interpreter
