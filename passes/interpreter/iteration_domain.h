// The iteration domain: the set of executions that one run of a warp represents.
//
// A run initially represents the same warp in many thread blocks, and inside a loop many
// iterations. Each block axis and each loop is a variable that counts from zero. When an operation
// would not behave uniformly over the whole domain, the domain is split until it does. Whatever was
// proved for a domain also holds for its subdomains, so a run never backtracks. The blocks that
// were split off are interpreted in separate runs.
//
// For example, with `i = 256 * t + lane` and 1,000 blocks, `i < 5000` restricts t to 0..19.
// Splitting the range does little for `i % 1024`, so the blocks are instead split by residue into
// four domains, each with a stride of four.
#pragma once

#include <vector>

#include "passes/interpreter/value.h"

namespace warplint::interpreter {

/// The block indices along one grid axis: `first + k * stride` for k in [0, `count`).
struct AxisRange {
  uint32_t first = 0;
  uint32_t stride = 1;
  uint32_t count = 1;
};

using BlockRanges = std::array<AxisRange, kBlockVariableCount>;

constexpr uint64_t countBlocks(const BlockRanges& blocks) {
  return uint64_t{blocks[0].count} * blocks[1].count * blocks[2].count;
}

using WideLanes = std::array<int64_t, memory::kWarpSize>;

/// A per-lane integer that is an affine function of the domain variables, with no wraparound.
struct AffineForm {
  WideLanes base;
  VariableSet variables = 0;
  std::array<WideLanes, kVariableCount> coefficients;
};

class IterationDomain {
 public:
  /// The extent of a loop variable that has no bound yet. It exceeds the trip count of any loop
  /// with a 32-bit counter.
  static constexpr uint64_t kUnboundedExtent = uint64_t{1} << 40;

  void resetBlocks(const BlockRanges& blocks);
  [[nodiscard]] const BlockRanges& getBlocks() const { return blocks_; }
  /// Returns the variables whose extent is greater than one.
  [[nodiscard]] VariableSet getLiveVariables() const { return liveVariables_; }
  [[nodiscard]] uint64_t getExtent(unsigned variable) const { return extents_[variable]; }
  /// Returns a hash salt that differs for each variable and for each `openVariable` call.
  [[nodiscard]] uint32_t getSalt(unsigned variable) const { return salts_[variable]; }
  /// Returns true if the blocks were split by residue into other domains, in which case the counts
  /// of this run are discarded.
  [[nodiscard]] bool isAbandoned() const { return abandoned_; }
  /// Returns the blocks that were split off this domain. The caller schedules them and clears the
  /// list.
  std::vector<BlockRanges>& getRemainingBlocks() { return remainingBlocks_; }

  /// Activates a loop variable, with an unbounded extent.
  void openVariable(unsigned variable);
  /// Returns the number of iterations that, if grouped into one period, would have given the loop
  /// variable `variable` a larger extent. Returns zero if there is no such number.
  [[nodiscard]] uint32_t getSuggestedPeriod(unsigned variable) const {
    return suggestedPeriods_[variable];
  }

  /// Restricts `variable` to [0, `extent`). For a block variable, the excluded blocks are added to
  /// the remaining blocks.
  void splitVariable(unsigned variable, uint64_t extent);
  /// Restricts each of `variables` to the single value zero.
  void concretizeVariables(VariableSet variables);
  /// Returns the live variables on which `value` depends in `lanes`.
  [[nodiscard]] VariableSet getVaryingVariables(const Value& value, memory::LaneMask lanes) const;
  /// Concretizes the variables on which `value` depends in `lanes`, so that `value.bits` holds over
  /// the whole domain.
  void concretizeValue(const Value& value, memory::LaneMask lanes) {
    if ((value.variables & liveVariables_) != 0)
      concretizeVariables(getVaryingVariables(value, lanes));
  }

  /// Splits the domain until, in each of `lanes`, the variables decrease `form` by at most
  /// `slackBelow` and increase it by at most `slackAbove`. Both are updated to the slack that
  /// remains.
  void restrictToBounds(const AffineForm& form, WideLanes& slackBelow, WideLanes& slackAbove,
                        memory::LaneMask lanes);

  /// Call this before `restrictToBounds` keeps `base` plus the variable terms of `form` below
  /// 2^`shift`. Where that would avoid many splits, it splits the blocks by residue, or suggests a
  /// period for a loop.
  void choosePeriods(const AffineForm& form, const WideLanes& base, unsigned shift,
                     memory::LaneMask lanes);

  /// Splits the domain until `floor(form / 2^shift)` is affine, and stores the coefficients of the
  /// quotient in `result`.
  void divideByPowerOfTwo(const AffineForm& form, unsigned shift, memory::LaneMask lanes,
                          Value& result);

 private:
  void splitByResidue(unsigned variable, uint32_t period);
  void choosePeriod(const WideLanes& coefficients, const WideLanes& base, unsigned variable,
                    unsigned shift, memory::LaneMask lanes);

  BlockRanges blocks_;
  std::array<uint64_t, kVariableCount> extents_{};
  std::array<uint32_t, kVariableCount> suggestedPeriods_{};
  std::array<uint32_t, kVariableCount> salts_{};
  uint32_t openCount_ = 0;
  VariableSet liveVariables_ = 0;
  bool abandoned_ = false;
  std::vector<BlockRanges> remainingBlocks_;
};

}  // namespace warplint::interpreter
