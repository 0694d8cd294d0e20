// Models everything that a kernel reads other than its registers: constant banks, special registers
// and memory.
#pragma once

#include "passes/flow/program.h"
#include "passes/interpreter/iteration_domain.h"
#include "passes/ir/launch.h"

namespace warplint::interpreter {

/// Synthetic values for addresses that only the driver knows. No count depends on them. They are
/// far enough apart that the high word of a generic address identifies its address space.
namespace layout {
constexpr uint32_t kSharedWindowHigh = 0x10;
constexpr uint32_t kLocalWindowHigh = 0x20;
constexpr uint32_t kStackTop = 0xfffdc0;
constexpr uint32_t kFirstPointerHigh = 0x7000'0000;
constexpr uint32_t kPointerSpacing = 0x10000;

/// Returns the address space of the generic `address`.
constexpr ir::MemorySpace getAddressSpace(uint64_t address) {
  if (address >> 32 == kLocalWindowHigh) return ir::MemorySpace::Local;
  return address >> 32 == kSharedWindowHigh ? ir::MemorySpace::Shared : ir::MemorySpace::Global;
}

/// Returns true if an address with the high word `high` is the sum of a synthetic pointer and
/// another pointer, synthetic or real.
constexpr bool isSumOfPointers(uint32_t high) {
  return high >= 2 * kFirstPointerHigh ||
         (high % kPointerSpacing >= 0x100 && high % kPointerSpacing <= 0x8000);
}
}  // namespace layout

/// Returns the byte offsets of the pointers in the kernel's parameters: the parameters declared as
/// pointers, and the eight-byte fields that are used as the base of an address.
std::vector<uint32_t> findPointerOffsets(const flow::Program& program);

class Environment {
 public:
  Environment(const flow::Program& program, const ir::Launch& launch);

  /// Sets `result` to the value of `input` in all lanes.
  void readInput(const flow::Input& input, unsigned usage, Value& result) const;
  /// Reads a constant bank at the run-time `offset`.
  void readIndexedConstant(const flow::Step& step, const Value& offset, memory::LaneMask lanes,
                           IterationDomain& domain, Value& result);
  void readSpecialRegister(const flow::Step& step, uint32_t warpIndex, memory::LaneMask liveLanes,
                           const IterationDomain& domain, Value& result);
  /// Sets `result` to unknown data loaded from memory. Lanes that read the same address get the
  /// same symbol.
  void loadData(const flow::Step& step, const Value& low, const Value& high,
                const IterationDomain& domain, Value& result);
  /// Sets `result` to a fully unknown value. If `uniform` is set, all lanes share it.
  void makeUnknown(ir::Uncertainty cause, unsigned usage, bool uniform, Value& result);
  /// Returns the cluster rank, which `interpretLaunch` makes the same for all blocks in `domain`.
  [[nodiscard]] uint32_t getRankInCluster(const IterationDomain& domain) const;
  /// Returns symbols that no value uses yet: one for all lanes if `uniform` is set, and otherwise
  /// one per lane.
  Lanes createSymbols(bool uniform);

 private:
  /// A word of a constant bank, with its unknown bits and its uncertainty.
  struct ConstantWord {
    uint32_t bits = 0;
    uint32_t unknownBits = 0;
    ir::Uncertainty uncertainty{};
  };

  [[nodiscard]] ConstantWord readConstant(uint8_t bank, uint32_t offset, unsigned bytes,
                                          unsigned usage) const;
  [[nodiscard]] ConstantWord readDriverConstant(uint32_t offset) const;
  [[nodiscard]] ConstantWord readArgument(uint32_t offset, unsigned bytes) const;
  [[nodiscard]] uint32_t makeSyntheticWord(uint32_t seed, unsigned usage) const;

  const ir::Kernel& kernel_;
  const ir::Launch& launch_;
  std::vector<uint32_t> pointerOffsets_;
  /// For each warp of a thread block, the x, y and z components of `threadIdx`.
  std::vector<std::array<Lanes, 3>> threadIndices_;
  /// The exclusive upper bound of synthetic integers, which keeps them plausible as indices.
  uint32_t indexLimit_;
  uint32_t symbolCount_ = 0;
};

}  // namespace warplint::interpreter
