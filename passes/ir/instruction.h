// The upper layer of the IR: one SASS or PTX instruction, with everything that the passes need to
// know about it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "passes/ir/operation.h"

namespace warplint::ir {

/// The execution pipeline of the SM that an instruction is issued to.
enum class Pipe : uint8_t {
  Fma,
  Alu,
  Fp64,
  Tensor,
  Xu,
  Lsu,
  Tex,
  Adu,
  Cbu,
  Uniform,
  Ldcu,
  Redux,
  Tma,
  Scheduler,  ///< The instruction is issued, but is not counted in any pipeline.
};
constexpr unsigned kPipeCount = static_cast<unsigned>(Pipe::Scheduler) + 1;

enum class Category : uint8_t {
  Fp16,
  Fp32,
  Fp64,
  Transcendental,
  Matrix,
  IntegerAdd,
  IntegerMultiply,
  Logic,
  Shift,
  Compare,
  Select,
  Move,
  Conversion,
  Load,
  Store,
  Atomic,
  Texture,
  Collective,
  Control,
  Synchronization,
  Other,
};
constexpr unsigned kCategoryCount = static_cast<unsigned>(Category::Other) + 1;

enum class AccessKind : uint8_t {
  Load,
  Store,
  Atomic,
  CompareAndSwap,
  /// A compare-and-swap that returns only whether it succeeded, and serves one lane per address.
  CompareAndStore,
  /// Adds one per lane. Lanes with the same address are served together.
  Increment,
  Reduction,
  MatrixLoad,
  MatrixStore,
  Copy,          ///< Asynchronous copy from global to shared memory, cached in L1.
  CopyBypassL1,  ///< Asynchronous copy from global to shared memory, bypassing L1.
  BulkCopy,
  MmaOperands,  ///< A warpgroup MMA reads its operands from shared memory.
  Barrier,      ///< An operation on an mbarrier object in shared memory.
  Prefetch,
};

struct MemoryAccess {
  MemorySpace space = MemorySpace::Global;
  AccessKind kind = AccessKind::Load;
  /// Bytes per lane. Zero if the access has no per-lane addresses.
  uint8_t bytes = 0;
  /// For matrix loads and stores, the number of 8 x 8 matrices. For `MmaOperands`, the number of
  /// wavefronts.
  uint8_t unitCount = 0;
  /// Whether the compiler marked the access as a register spill or reload.
  bool spill = false;
  /// Whether the access must observe the writes of other SMs, so that it never hits in L1.
  bool coherent = false;
  /// Whether the access is an atomic on floating-point values.
  bool floatingPoint = false;
};

constexpr bool copiesToShared(const MemoryAccess& access) {
  return access.kind == AccessKind::Copy || access.kind == AccessKind::CopyBypassL1;
}

constexpr bool isCompareAtomic(const MemoryAccess& access) {
  return access.kind == AccessKind::CompareAndSwap || access.kind == AccessKind::CompareAndStore;
}

constexpr bool isAtomic(const MemoryAccess& access) {
  return access.kind >= AccessKind::Atomic && access.kind <= AccessKind::Reduction;
}

/// Returns whether `access` is neither a store nor an atomic. A copy counts as a read of global
/// memory.
constexpr bool readsMemory(const MemoryAccess& access) {
  return !isAtomic(access) && access.kind != AccessKind::Store &&
         access.kind != AccessKind::MatrixStore;
}

/// The effect of an instruction on control flow and on the convergence of the warp.
enum class Flow : uint8_t {
  Next,
  Branch,
  /// Branches to the entry of `Control::targets` whose byte offset is `Control::value`.
  Switch,
  Exit,
  Trap,
  Call,
  ExternalCall,  ///< Calls code outside the kernel, or calls through a function pointer.
  Return,
  JoinBarrier,   ///< The lanes join the convergence barrier `Control::barrier` (BSSY).
  LeaveBarrier,  ///< The lanes leave that barrier (BREAK).
  Reconverge,    ///< Waits for all lanes of that barrier (BSYNC).
  WarpSync,      ///< Waits for the lanes in the mask `Control::value`.
  BlockSync,     ///< Waits at a barrier of the block or the cluster.
  Yield,         ///< Lets the scheduler switch to other diverged lanes of the warp.
};

struct Control {
  Flow flow = Flow::Next;
  uint8_t barrier = 0;
  /// A predicate that must be true, in addition to the guard, for `flow` to take effect.
  Operand condition = kTrue;
  /// Whether all active lanes take the branch if any of them does.
  bool warpUniform = false;
  /// For `WarpSync`: whether groups of lanes with different masks continue one after another.
  bool exclusive = false;
  /// For `WarpSync`: whether it has the COLLECTIVE modifier. Such groups may then also be
  /// serialized, but that has not been measured.
  bool collective = false;
  Operand value = kZero;
  /// The instruction indices of the branch or call targets.
  std::vector<uint32_t> targets;
  /// The symbol that an `ExternalCall` calls. Empty if the binary does not identify it.
  std::string callee;
};

/// The set of threads that a barrier or a fence synchronizes.
enum class Scope : uint8_t { Warp, Block, Cluster, Gpu, System };

enum class BarrierKind : uint8_t {
  Sync,    ///< Arrives and waits.
  Arrive,  ///< Arrives without waiting.
  Wait,    ///< Waits for an earlier `Arrive`. Only a cluster barrier has this form.
  Reduce,  ///< Arrives, waits, and reduces `Barrier::predicate` over the participating threads.
};

/// An operation on a hardware barrier, such as `bar.sync 1, 64`. Each operand is an immediate, a
/// register, or a temporary that the instruction's operations define. An mbarrier is a
/// `MemoryAccess` instead, and a convergence barrier is a `Flow`.
struct Barrier {
  BarrierKind kind = BarrierKind::Sync;
  /// `Warp`, `Block` or `Cluster`.
  Scope scope = Scope::Block;
  /// For `Scope::Block`: which of the block's 16 named barriers is used.
  Operand id = kZero;
  /// The number of participating threads. If absent, all threads of `scope` participate.
  std::optional<Operand> threadCount{};
  /// For `Scope::Warp`: the mask of the participating lanes.
  Operand memberMask = kTrue;
  /// For `Reduce`: `Sum` (the number of true predicates), `And` or `Or`, and its input.
  Reduction reduction = Reduction::Sum;
  Operand predicate = kTrue;
};

enum class FenceKind : uint8_t {
  Memory,          ///< Orders ordinary memory accesses (MEMBAR, `membar`, `fence`).
  MbarrierInit,    ///< Orders only the preceding initializations of mbarriers.
  AsyncProxy,      ///< Orders ordinary accesses against those of bulk copies and warpgroup MMAs.
  AliasProxy,      ///< Orders accesses to the same memory through different virtual addresses.
  TensorMapProxy,  ///< Orders writes to a tensor map against the copies that read it.
};

enum class MemoryOrder : uint8_t { Acquire, Release, AcquireRelease, SequentiallyConsistent };

struct Fence {
  FenceKind kind = FenceKind::Memory;
  MemoryOrder order = MemoryOrder::AcquireRelease;
  /// Absent for a proxy fence that names no scope.
  std::optional<Scope> scope{};
  /// The only memory space that the fence orders. If absent, it orders all of them.
  std::optional<MemorySpace> space{};
};

/// The part of a double-width product that an integer multiplication returns.
enum class ProductPart : uint8_t { Low, High, Wide };

/// The register file has one bank for even registers and one for odd registers.
constexpr unsigned kRegisterBankCount = 2;

/// The scheduling information that the compiler encodes in an instruction for the warp scheduler.
struct Schedule {
  uint8_t stallCycles = 0;
  bool yield = false;
  std::optional<uint8_t> writeScoreboard;
  std::optional<uint8_t> readScoreboard;
  uint8_t waitMask = 0;
  /// If set, the instruction also waits until at most `maxPendingCount` operations are pending on
  /// this scoreboard.
  std::optional<uint8_t> countedScoreboard{};
  uint8_t maxPendingCount = 0;
  /// For arithmetic instructions, indexed by register bank: the number of source registers, and how
  /// many of those the previous instruction kept in the operand reuse cache.
  std::array<uint8_t, kRegisterBankCount> bankReads{};
  std::array<uint8_t, kRegisterBankCount> reusedReads{};
};

/// The control bits address scoreboards 0 to 5. The model adds a seventh for warpgroup MMAs.
constexpr uint8_t kWarpgroupScoreboard = 6;
constexpr uint8_t kScoreboardCount = 7;

struct SourceLine {
  /// An index into `Kernel::files`.
  uint32_t file = 0;
  uint32_t line = 0;

  auto operator<=>(const SourceLine&) const = default;
};

struct Instruction {
  uint32_t offset = 0;
  /// `text` and `opcode` are for display only. The passes after the lifters use the typed fields.
  std::string text;
  std::string opcode;
  /// False if the opcode is missing from the opcode tables. `reads` and `writes` are then
  /// heuristic.
  bool modeled = true;
  Pipe pipe = Pipe::Scheduler;
  Category category = Category::Other;
  /// The predicate that enables the instruction, such as P0 in `@P0 EXIT`.
  Operand guard = kTrue;
  bool guardNegated = false;
  /// The registers that the instruction reads and writes, without duplicates. `reads` includes the
  /// guard.
  std::vector<Operand> reads;
  std::vector<Operand> writes;
  std::optional<MemoryAccess> access;
  /// If the barrier waits for other warps, `control.flow` is also `Flow::BlockSync`.
  std::optional<Barrier> barrier;
  std::optional<Fence> fence;
  Control control;
  Schedule schedule;
  std::vector<Operation> operations;
  /// The inline call stack, innermost frame first. Empty if there is no line information.
  std::vector<SourceLine> frames;
  /// The line of the PTX statement that this instruction is or was compiled from. Zero if unknown.
  uint32_t ptxLine = 0;
  /// The approximate number of machine instructions that this instruction compiles to.
  uint8_t expansionFactor = 1;
  /// For an MMA: the number of multiply-adds per warp, and the bit width of an input element.
  uint32_t multiplyAddCount = 0;
  uint8_t mmaInputBits = 0;
  /// The floating-point operations per thread of scalar FP32 or FP64 arithmetic: 1 for an addition
  /// or a multiplication, 2 for a fused multiply-add. Zero for all other instructions.
  uint8_t flopCount = 0;
  /// Set for an integer multiplication or multiply-add.
  std::optional<ProductPart> productPart;
  /// Whether the instruction computes `(a << shift) + b` (LEA), which is how SASS indexes an array.
  bool isShiftAdd = false;
  /// Whether an integer division or remainder starts here. In PTX it is one instruction, with a
  /// variable divisor. In SASS it starts by converting the divisor to a float, rounding up
  /// (I2F.RP).
  bool startsIntegerDivision = false;
  /// Whether the instruction closes a group of per-thread asynchronous copies (LDGDEPBAR,
  /// `cp.async.commit_group`).
  bool commitsAsyncCopies = false;
  /// Whether the instruction suspends the thread for a given time (NANOSLEEP).
  bool sleeps = false;

  [[nodiscard]] bool isGuarded() const { return guard != (guardNegated ? kZero : kTrue); }
  [[nodiscard]] bool isConditional() const { return isGuarded() || control.condition != kTrue; }
  [[nodiscard]] bool isMemoryFence() const { return fence && fence->kind == FenceKind::Memory; }
  /// Returns the operands of `control` and `barrier`, which are read after `operations` have run.
  [[nodiscard]] std::array<Operand, 6> getLiveOutOperands() const {
    const Barrier operands = barrier.value_or(Barrier{});
    return {control.condition,   control.value,
            operands.id,         operands.threadCount.value_or(kZero),
            operands.memberMask, operands.predicate};
  }
};

std::string_view getName(Pipe pipe);
std::string_view getName(Category category);
std::string_view getName(MemorySpace space);
std::string_view getName(AccessKind kind);

}  // namespace warplint::ir
