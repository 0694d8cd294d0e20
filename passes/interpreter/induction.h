// Summarizes many iterations of a loop in one, by induction.
//
// One iteration is observed, giving the hypothesis that each register keeps changing by the same
// delta. The next iteration runs with that delta as the coefficient of a new domain variable, and
// its own comparisons restrict the variable to the iterations that behave identically. If it ends
// with every register advanced by one delta and the same convergence state, the hypothesis holds
// for all those iterations. Otherwise it counts as one ordinary iteration.
//
// A loop whose behavior repeats only every few iterations, such as one that alternates between two
// buffers, is retried with a group of `period` iterations as the induction step.
#pragma once

#include "passes/interpreter/convergence.h"
#include "passes/interpreter/listener.h"
#include "passes/interpreter/loop_policy.h"
#include "passes/interpreter/registers.h"

namespace warplint::interpreter {

class LoopInduction {
 public:
  LoopInduction(const flow::Program& program, RegisterState& registers, Environment& environment,
                IterationDomain& domain, const EventDispatcher& events);

  /// Must be called before each basic block. Returns the cost in budget steps.
  unsigned enterBlock(LaneGroup group, const ConvergenceState& convergence, LoopPolicy& policy) {
    while (depth_ > 0 && !program_.loops.contains(activeLoops_[depth_ - 1].loop, group.block))
      leaveLoop();
    const uint32_t loop = program_.loops.innermostLoop[group.block];
    if (loop == ir::kNone || program_.loops.loops[loop].header != group.block) return 0;
    return beginIteration(loop, group.lanes, convergence, policy);
  }
  /// Must be called when a run ends.
  void endRun();
  /// Aborts the proofs of the loops whose headers are in `blocks`, because their trip counts depend
  /// on input data.
  void abortProofs(const llvm::BitVector& blocks);

  /// Returns the header of a loop that this run proved not to terminate, or `kNone`.
  [[nodiscard]] uint32_t getInfiniteLoopHeader() const { return infiniteLoopHeader_; }

 private:
  enum class Phase : uint8_t { Backoff, Observing, Proving };

  /// The state of a loop that persists across runs.
  struct LoopHistory {
    std::vector<flow::Slot> writtenSlots;
    /// The subset of `writtenSlots` that is live at the loop header.
    std::vector<flow::Slot> carriedSlots;
    /// The number of iterations to wait before the next proof attempt.
    uint32_t backoff = 0;
    uint32_t period = 1;
    bool initialized = false;
  };

  /// The hypothesized value of a register at the start of an iteration group.
  struct Hypothesis {
    Value value;
    /// True if each iteration group produces a new unknown term. The hypothesis then covers only
    /// the known bits.
    bool hasNewUnknownTerm = false;
  };

  struct ActiveLoop {
    uint32_t loop = 0;
    Phase phase = Phase::Backoff;
    /// The number of iterations until `phase` ends.
    uint64_t remainingIterations = 0;
    uint32_t period = 1;
    uint32_t failureCount = 0;
    uint64_t executedIterations = 0;
    double skippedIterations = 0;
    unsigned variable = 0;
    memory::LaneMask lanes = 0;
    ConvergenceState convergence;
    std::vector<Hypothesis> hypotheses;
  };

  unsigned beginIteration(uint32_t loop, memory::LaneMask lanes,
                          const ConvergenceState& convergence, LoopPolicy& policy);
  LoopHistory& getHistory(uint32_t loop);
  void beginObservation(ActiveLoop& activeLoop, memory::LaneMask lanes,
                        const ConvergenceState& convergence);
  bool formHypotheses(ActiveLoop& activeLoop);
  bool verifyHypotheses(const ActiveLoop& activeLoop);
  void closeProof(ActiveLoop& activeLoop, uint64_t groupCount);
  void recordFailure(ActiveLoop& activeLoop, uint32_t suggestedPeriod);
  void leaveLoop();

  const flow::Program& program_;
  RegisterState& registers_;
  Environment& environment_;
  IterationDomain& domain_;
  const EventDispatcher& events_;
  std::vector<LoopHistory> histories_;
  /// The loops that contain the running lanes, outermost first. Entries from `depth_` on are kept
  /// only for reuse.
  std::vector<ActiveLoop> activeLoops_;
  size_t depth_ = 0;
  unsigned nextVariable_ = kBlockVariableCount;
  uint32_t infiniteLoopHeader_ = ir::kNone;
};

}  // namespace warplint::interpreter
