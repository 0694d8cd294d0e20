// The listener that turns the interpreter's events into the dynamic counts of a launch.
#pragma once

#include "passes/interpreter/interpret.h"
#include "passes/profile/accumulator.h"
#include "passes/profile/counts.h"

namespace warplint::profile {

class CountingListener final : public interpreter::Listener {
 public:
  explicit CountingListener(flow::KernelContext context);

  /// Returns the counts of all observed runs. `runResult` is what `interpretLaunch` returned for
  /// `launch`.
  [[nodiscard]] LaunchCounts computeCounts(const ir::Launch& launch,
                                           const interpreter::RunResult& runResult) const;

  void endRun(const interpreter::RunEndEvent& event) override;
  void enterBlock(const interpreter::BlockEvent& event) override;
  void evaluateGuard(const interpreter::GuardEvent& event) override;
  void takeBranch(const interpreter::BranchEvent& event) override;
  void accessMemory(const interpreter::AccessEvent& event) override;
  void exitLanes(const interpreter::ExitEvent& event) override;
  void beginIterationGroup(const interpreter::GroupBeginEvent& event) override;
  void endIterationGroup(const interpreter::GroupEndEvent& event) override;
  [[nodiscard]] bool isBufferFull() const override;

 private:
  flow::KernelContext context_;
  const flow::Program& program_;
  Accumulator accumulator_;
  bool hasReplays_ = false;
};

/// Interprets `launch` with a `CountingListener` and returns its counts.
LaunchCounts countLaunch(const flow::KernelContext& context, const ir::Launch& launch,
                         const interpreter::ExecutionOptions& options = {});

}  // namespace warplint::profile
