// A kernel lowered for the interpreter: calls are inlined, registers are numbered slots, and only
// the backward slice of the addresses, guard predicates and branches remains.
#pragma once

#include <llvm/ADT/BitVector.h>

#include "passes/flow/cfg.h"

namespace warplint::flow {

using Slot = uint32_t;

/// Selects the values whose backward slice a program keeps. The programs of one kernel have the
/// same blocks, guard counters and access sites.
enum class SliceCriteria : uint8_t {
  /// Addresses, guard predicates and branch conditions.
  Counting,
  /// Also the operands of barriers, with a step for each barrier and fence.
  Synchronization,
};
constexpr size_t kSliceCriteriaCount = 2;

/// Bit flags that describe how a value is used downstream.
enum Usage : uint16_t {
  kLive = 1,
  kInAddress = 2,
  /// The value is added, unscaled, into the low or the high word of a global address, so it may be
  /// a pointer.
  kAddressBase = 4,
  kAddressBaseHigh = 8,
  kAsFloat = 16,
  kAsDouble = 32,
  /// The value is the high word of a 64-bit integer.
  kAsHighWord = 64,
  /// The value feeds the high word of an address. `kInAddress` covers only the low word.
  kInAddressHigh = 128,
  /// The value is used as a whole number, such as an index, and not only as separate bit fields.
  kAsNumber = 256,
};

constexpr bool isHighWord(unsigned usage) {
  return (usage & kAsHighWord) != 0 || (usage & (kInAddress | kInAddressHigh)) == kInAddressHigh;
}

/// The predicate slot that guards a step. It converts to false if the step is unconditional.
struct Guard {
  Slot slot = ir::kNone;
  bool negated = false;

  bool operator==(const Guard&) const = default;
  explicit operator bool() const { return slot != ir::kNone; }
};

/// One operation of the program, with its operands resolved to slots.
struct Step {
  ir::Op op = ir::Op::Move;
  ir::Mode mode{};
  uint8_t sourceCount = 0;
  /// The `Usage` flags of the result.
  uint16_t usage = 0;
  /// See the fields of the same names in `Computation`.
  uint8_t indexSourceMask = 0;
  bool comparesFloatBits = false;
  /// If true, the step is not an operation: it reports the lanes whose guard is true, for guard
  /// counter `siteIndex`.
  bool isCounter = false;
  /// If true, the step is not an operation: it reports the instruction's barrier or fence. The
  /// sources of a barrier are its ID, thread count and member mask.
  bool isSynchronization = false;
  Guard guard{};
  Slot result = ir::kNone;
  std::array<Slot, ir::Operation::kMaxSources> source{};
  int32_t displacement = 0;
  uint32_t instructionIndex = 0;
  /// For an access, its index in `Program::accesses`.
  uint32_t siteIndex = 0;

  [[nodiscard]] std::span<const Slot> getSources() const { return {source.data(), sourceCount}; }
  [[nodiscard]] ir::MemorySpace getSpace() const {
    return static_cast<ir::MemorySpace>(mode.detail);
  }
  [[nodiscard]] bool mayAccessStack() const {
    return (op == ir::Op::Load || op == ir::Op::Store) &&
           (getSpace() == ir::MemorySpace::Local || getSpace() == ir::MemorySpace::Generic);
  }
};

/// A basic block of the program.
struct ProgramBlock {
  Cfg::Block instructions;
  std::vector<Step> steps;
  /// For each instruction, the index of the counter for its guard predicate, or `kNone`.
  std::vector<uint32_t> counters;

  /// The kind of terminator. Inlined calls and returns are branches.
  ir::Flow flow = ir::Flow::Next;
  /// Selects the lanes that `flow` applies to. Without a guard it applies to all lanes.
  Guard condition;
  Slot value = ir::kNone;
  /// The convergence barrier ID, made unique across inlined calls.
  uint32_t barrier = 0;
  uint32_t next = ir::kNone;
  llvm::SmallVector<uint32_t, 1> targets;
  /// True if the block ends in an unmodeled instruction, or in a call that exceeds the inlining
  /// limits.
  bool unmodeled = false;
  /// True if the block starts a path that only reports an error or handles a rare case in the math
  /// library.
  bool cold = false;

  /// The slots that are live on entry to the block, and the slots that the block writes.
  llvm::BitVector liveIn;
  llvm::BitVector writtenSlots;

  [[nodiscard]] uint32_t getLastIndex() const { return instructions.end - 1; }
};

/// A slot whose value is constant throughout a launch.
struct Input {
  /// The constant bank, or no value for an immediate.
  std::optional<uint8_t> bank;
  /// The immediate's bits, or the byte offset in `bank`.
  uint32_t word = 0;
  uint8_t bytes = 4;

  auto operator<=>(const Input&) const = default;
};

struct AccessSite {
  uint32_t blockIndex = 0;
  uint32_t instructionIndex = 0;
  ir::MemorySpace space = ir::MemorySpace::Global;
};

struct Program {
  const ir::Kernel* kernel = nullptr;
  /// The basic blocks, in reverse postorder from the entry.
  std::vector<ProgramBlock> blocks;
  ir::Graph graph;
  ir::Loops loops;
  /// Set only for PTX, which has no convergence barriers: each block's index in an order that puts
  /// every loop before the code that follows it. The lanes with the lowest rank run first, and so
  /// reconverge with the others.
  std::vector<uint32_t> schedulingRanks;

  // The slots are numbered in this order: registers, temporaries, spill slots, `stackSlot` (which
  // represents the rest of the thread's stack), and inputs.
  Slot firstTemporary = 0;
  Slot firstSpill = 0;
  Slot stackSlot = 0;
  std::vector<Input> inputs;
  std::vector<uint16_t> inputUsage;
  /// The slots of the uniform registers, which hold one value for the whole warp.
  llvm::BitVector uniformSlots;

  uint32_t counterCount = 0;
  std::vector<AccessSite> accesses;

  [[nodiscard]] Slot getFirstInputSlot() const { return stackSlot + 1; }
  [[nodiscard]] bool isTemporary(Slot slot) const {
    return slot >= firstTemporary && slot < firstSpill;
  }
  [[nodiscard]] const ir::Instruction& getLastInstruction(const ProgramBlock& block) const {
    return kernel->instructions[block.getLastIndex()];
  }
};

/// Lowers `kernel` for the interpreter. The result refers to `kernel`, which must outlive it.
Program buildProgram(const ir::Kernel& kernel, const Cfg& cfg, SliceCriteria criteria);

}  // namespace warplint::flow
