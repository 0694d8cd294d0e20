// The events that the interpreter emits.
//
// A run interprets one warp for a whole iteration domain, so one event represents many executions:
// its multiplicity is the product of the `groupCount` of each enclosing iteration group, the number
// of thread blocks in the run's final domain, and the run's `weight`. Those factors are known only
// when the group or the run ends. The references in an event are valid only during the call.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include "passes/flow/program.h"
#include "passes/interpreter/iteration_domain.h"

namespace warplint::interpreter {

struct RunBeginEvent {
  /// The index of the warp within its thread block.
  uint32_t warpIndex;
  /// The initial domain. The run shrinks it wherever its thread blocks behave differently.
  const IterationDomain& domain;
};

struct RunEndEvent {
  /// The final domain: the thread blocks that the run represents.
  const IterationDomain& domain;
  /// 1 for an ordinary run, and the stratum size for a sampled one. Zero if the run represents no
  /// complete warp, because it was stopped or because its thread blocks are run again.
  uint64_t weight;
};

/// A group of lanes starts to execute a basic block.
struct BlockEvent {
  /// An index into `Program::blocks`.
  uint32_t blockIndex;
  flow::Cfg::Block instructions;
  memory::LaneMask lanes;
};

/// A guard predicate is evaluated. The instructions of a basic block that have the same guard share
/// one event, until the predicate is overwritten.
struct GuardEvent {
  /// The first of those instructions.
  uint32_t instructionIndex;
  /// The value that `ProgramBlock::counters` has for those instructions.
  uint32_t counterIndex;
  memory::LaneMask lanes;
  memory::LaneMask trueLanes;
  ir::Uncertainty uncertainty;
};

/// A branch is executed. Inlined calls and returns are branches, and so is a warp barrier that
/// splits its lanes by member mask.
struct BranchEvent {
  uint32_t blockIndex;
  uint32_t instructionIndex;
  memory::LaneMask lanes;
  /// The lanes whose condition is true.
  memory::LaneMask takenLanes;
  /// The number of groups in which the lanes continue. More than one means divergence.
  uint32_t groupCount;
};

/// The lanes of an access that address one memory space.
struct MemoryRequest {
  /// Never `Generic`.
  ir::MemorySpace space = ir::MemorySpace::Global;
  memory::LaneMask lanes = 0;
  /// The affine form of the address: the bytes, modulo 2^32, that one step of each domain variable
  /// adds to it. The interpreter splits the domain until these are equal in all of `lanes`.
  std::array<uint32_t, kVariableCount> coefficients{};
};

/// At least one lane accesses memory. A global-to-shared copy has one event for each side.
struct AccessEvent {
  uint32_t instructionIndex;
  /// An index into `Program::accesses`.
  uint32_t siteIndex;
  /// The space that the instruction names, which may be `Generic`.
  ir::MemorySpace space;
  memory::LaneMask lanes;
  /// Uncertainty of which lanes participate.
  ir::Uncertainty laneUncertainty;
  /// The abstract low and high words of the address, before `displacement` is added.
  const Value& low;
  const Value& high;
  int32_t displacement;
  /// The lanes of a generic access that address the shared memory of another block of the cluster.
  /// They belong to no request.
  memory::LaneMask remoteLanes = 0;
  /// One request for each memory space that is addressed.
  llvm::SmallVector<MemoryRequest, 3> requests{};

  /// Returns the address of `lane` where all domain variables are zero. An address that depends on
  /// input data or on a pointer is synthetic.
  [[nodiscard]] uint64_t getAddress(unsigned lane) const {
    return (uint64_t{high.bits[lane]} << 32 | low.bits[lane]) +
           static_cast<uint64_t>(int64_t{displacement});
  }
  /// Returns `getAddress` of each of `lanes`, in lane order.
  [[nodiscard]] llvm::SmallVector<uint64_t, memory::kWarpSize> getAddresses() const {
    llvm::SmallVector<uint64_t, memory::kWarpSize> addresses;
    addresses.resize_for_overwrite(static_cast<size_t>(std::popcount(lanes)));
    size_t addressIndex = 0;
    for (const unsigned lane : SetBits(lanes)) addresses[addressIndex++] = getAddress(lane);
    return addresses;
  }
};

/// At least one lane executes an operation on a hardware barrier.
struct BarrierEvent {
  uint32_t instructionIndex;
  memory::LaneMask lanes;
  /// Uncertainty of which lanes participate.
  ir::Uncertainty laneUncertainty;
  ir::BarrierKind kind;
  ir::Scope scope;
  /// The values of the operands of the same names in `ir::Barrier`, in the first of `lanes`.
  ir::Metric<uint32_t> id;
  std::optional<ir::Metric<uint32_t>> threadCount;
  ir::Metric<memory::LaneMask> memberMask;
};

/// At least one lane executes a fence.
struct FenceEvent {
  uint32_t instructionIndex;
  memory::LaneMask lanes;
  /// Uncertainty of which lanes participate.
  ir::Uncertainty laneUncertainty;
  const ir::Fence& fence;
};

/// At least one lane terminates at an exit or a trap.
struct ExitEvent {
  uint32_t instructionIndex;
  memory::LaneMask lanes;
  bool isTrap;
  /// True if other lanes of the warp are waiting at a barrier, or have joined one.
  bool hasPendingBarrier;
};

/// An iteration group is one or a few consecutive iterations of a loop. It runs with a new domain
/// variable, which counts the groups that it represents. Groups nest as their loops do.
struct GroupBeginEvent {
  /// An index into `Program::loops`.
  uint32_t loopIndex;
  unsigned variable;
  /// The number of iterations in the group.
  uint32_t period;
};

struct GroupEndEvent {
  unsigned variable;
  /// The extent of `variable`: the number of groups represented, including the one that ran.
  uint64_t groupCount;
};

}  // namespace warplint::interpreter
