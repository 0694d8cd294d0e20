// The interface through which every consumer observes the interpreter.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>

#include "passes/interpreter/events.h"

namespace warplint::interpreter {

/// Receives the events of each run in execution order. By default an event is ignored.
class Listener {
 public:
  virtual ~Listener() = default;

  virtual void beginRun(const RunBeginEvent& /*event*/) {}
  virtual void endRun(const RunEndEvent& /*event*/) {}
  virtual void enterBlock(const BlockEvent& /*event*/) {}
  virtual void evaluateGuard(const GuardEvent& /*event*/) {}
  virtual void takeBranch(const BranchEvent& /*event*/) {}
  virtual void accessMemory(const AccessEvent& /*event*/) {}
  virtual void exitLanes(const ExitEvent& /*event*/) {}

  /// Barriers and fences are emitted only if some listener returns true. The interpreter then uses
  /// the larger backward slice of `SliceCriteria::Synchronization`.
  [[nodiscard]] virtual bool needsSynchronization() const { return false; }
  virtual void arriveAtBarrier(const BarrierEvent& /*event*/) {}
  virtual void executeFence(const FenceEvent& /*event*/) {}

  virtual void beginIterationGroup(const GroupBeginEvent& /*event*/) {}
  virtual void endIterationGroup(const GroupEndEvent& /*event*/) {}
  /// Reports the exit from a loop with skipped iterations. The argument is the full trip count
  /// divided by the number of iterations that were run.
  virtual void leaveTruncatedLoop(double /*tripCountRatio*/) {}
  /// Reports that input data decided whether the loop that ends in the given instruction continues.
  virtual void takeDataDependentBranch(uint32_t /*instructionIndex*/) {}

  /// Backpressure for a listener that stores requests until their variables close. While it returns
  /// true, every coefficient of a request is a multiple of `memory::kCostPeriod`.
  [[nodiscard]] virtual bool isBufferFull() const { return false; }
};

/// Forwards each event to several listeners, in order. It does not own them.
class EventDispatcher {
 public:
  explicit EventDispatcher(llvm::ArrayRef<Listener*> listeners) : listeners_(listeners) {}

  /// Calls the member function `Handler` of each listener with `event`.
  template <auto Handler, class Event>
  void emitEvent(const Event& event) const {
    for (Listener* listener : listeners_) (listener->*Handler)(event);
  }

  [[nodiscard]] bool isAnyBufferFull() const {
    return llvm::any_of(listeners_,
                        [](const Listener* listener) { return listener->isBufferFull(); });
  }

  /// Returns the smallest backward slice that serves all listeners.
  [[nodiscard]] flow::SliceCriteria getSliceCriteria() const {
    return llvm::any_of(listeners_,
                        [](const Listener* listener) { return listener->needsSynchronization(); })
               ? flow::SliceCriteria::Synchronization
               : flow::SliceCriteria::Counting;
  }

 private:
  llvm::SmallVector<Listener*, 2> listeners_;
};

}  // namespace warplint::interpreter
