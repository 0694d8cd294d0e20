// The states of a warp in a cycle (stall reasons), named as in Nsight Compute.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace warplint::timing {

enum class Stall : uint8_t {
  Barrier,
  BranchResolving,
  Dispatch,
  Drain,
  Gmma,
  LgThrottle,
  LongScoreboard,
  MathPipeThrottle,
  Membar,
  MioThrottle,
  NoInstruction,
  NotSelected,
  Selected,
  ShortScoreboard,
  Wait,
};

constexpr std::array<std::string_view, static_cast<size_t>(Stall::Wait) + 1> kStallNames{
    "barrier",
    "branch_resolving",
    "dispatch_stall",
    "drain",
    "gmma",
    "lg_throttle",
    "long_scoreboard",
    "math_pipe_throttle",
    "membar",
    "mio_throttle",
    "no_instruction",
    "not_selected",
    "selected",
    "short_scoreboard",
    "wait"};

constexpr std::string_view getName(Stall stall) { return kStallNames[static_cast<size_t>(stall)]; }

/// Warp cycles, or fractions of them, indexed by stall reason.
struct StallCycles : std::array<double, kStallNames.size()> {
  using array::operator[];
  double& operator[](Stall stall) { return (*this)[static_cast<size_t>(stall)]; }
  double operator[](Stall stall) const { return (*this)[static_cast<size_t>(stall)]; }

  void addScaled(const StallCycles& other, double factor = 1) {
    for (size_t i = 0; i < size(); ++i) (*this)[i] += factor * other[i];
  }
  [[nodiscard]] double getTotal() const {
    double total = 0;
    for (const double cycles : *this) total += cycles;
    return total;
  }
  /// Returns the largest stall reason, excluding `Selected` and `NotSelected`, in which the warp
  /// was eligible to issue.
  [[nodiscard]] Stall getTopStall() const {
    auto topStall = Stall::Wait;
    for (size_t i = 0; i < size(); ++i)
      if (const auto stall = static_cast<Stall>(i);
          stall != Stall::Selected && stall != Stall::NotSelected && (*this)[i] > (*this)[topStall])
        topStall = stall;
    return topStall;
  }
};

}  // namespace warplint::timing
