// Controls which loop iterations a run executes. A run has many listeners, but only one policy.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warplint::interpreter {

class LoopPolicy {
 public:
  /// How the interpreter continues: it runs every loop iteration, skips the iterations that are
  /// proved equivalent, or stops.
  enum class LoopMode : uint8_t { EveryIteration, SkipEquivalent, Stop };

  explicit LoopPolicy(LoopMode loopMode = LoopMode::EveryIteration) : loopMode(loopMode) {}
  virtual ~LoopPolicy() = default;

  /// Given the number of equivalent iteration groups that follow and the loop depth (1 for an
  /// outermost loop), returns how many of the groups to run after the others are skipped.
  virtual uint64_t getGroupCountToRun(uint64_t /*groupCount*/, size_t /*depth*/) { return 0; }

  /// Read before each basic block, so it may change during a run.
  LoopMode loopMode;
};

}  // namespace warplint::interpreter
