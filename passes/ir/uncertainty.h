// Metrics that carry their basis (exact, measured, assumed, estimated or unknown) and the reason
// why they are not exact.
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <string_view>

namespace warplint::ir {

/// How reliable a metric is, from the most to the least reliable.
enum class Basis : uint8_t { Exact, Measured, Assumed, Estimated, Unknown };

/// Why a metric is not exact, in order of increasing severity.
/// It is as wide as `Uncertainty::site`, so that an `Uncertainty` has no padding and is copied with
/// one move instruction.
enum class Reason : uint32_t {  // NOLINT(performance-enum-size)
  None,
  Measured,
  // Reasons with `Basis::Assumed`.
  LargestCarveOut,
  Unlinked,
  UnmeasuredArchitecture,
  PointerValue,
  VariableAddress,
  PointerSum,
  GenericIsGlobal,
  SlowPath,
  FloatGuard,
  IndexCheck,
  InferredArgument,
  InferredShape,
  // Reasons with `Basis::Estimated`.
  VirtualCode,
  PipeTable,
  HardwareCounter,
  Approximation,
  UnverifiedCost,
  NondeterministicConvergence,
  SyntheticInput,
  Sampled,
  TimeModel,
  UncheckedTimeModel,
  // Reasons with `Basis::Unknown`.
  Uninitialized,
  VirtualRegisters,
  UnmodeledTiming,
  DataDependentLoop,
  OpaqueResult,
  SpecialRegister,
  MissingArgument,
  ConstantData,
  LoadedData,
  OpaqueCall,
  Unmodeled,
  Trap,
  Overflow,
  StepBudget,
  NotPredicted,
};

/// The reason why a value is not exact, and where it originates. The default value means exact.
struct Uncertainty {
  Reason reason = Reason::None;
  /// The index of the originating instruction. For `InferredArgument` and `MissingArgument`, the
  /// byte offset of the kernel parameter.
  uint32_t site = 0;

  auto operator<=>(const Uncertainty&) const = default;
  explicit operator bool() const { return reason != Reason::None; }

  /// Joins two uncertainties by keeping the more severe one.
  Uncertainty& operator|=(Uncertainty other) { return *this = std::max(*this, other); }
  friend Uncertainty operator|(Uncertainty a, Uncertainty b) { return a |= b; }

  [[nodiscard]] Basis getBasis() const {
    if (reason >= Reason::Uninitialized) return Basis::Unknown;
    if (reason >= Reason::VirtualCode) return Basis::Estimated;
    if (reason >= Reason::LargestCarveOut) return Basis::Assumed;
    return reason == Reason::None ? Basis::Exact : Basis::Measured;
  }
};

/// A value with its uncertainty. If the basis is `Unknown`, `value` was computed from synthetic
/// input: models may use it, but it must never be reported.
template <class T>
struct Metric {
  T value{};
  Uncertainty uncertainty{};

  bool operator==(const Metric&) const = default;
  [[nodiscard]] bool isKnown() const { return uncertainty.getBasis() != Basis::Unknown; }
  [[nodiscard]] bool isExactlyZero() const { return value == 0 && !uncertainty; }
};

using Count = Metric<uint64_t>;
using Ratio = Metric<double>;

inline double toDouble(Count count) { return static_cast<double>(count.value); }

inline Count& operator+=(Count& sum, const Count& term) {
  if (__builtin_add_overflow(sum.value, term.value, &sum.value))
    sum.uncertainty |= {Reason::Overflow};
  sum.uncertainty |= term.uncertainty;
  return sum;
}

/// Computes `a - b`, clamped at zero: the excess of the cost `a` over its lower bound `b`.
inline Count operator-(const Count& a, const Count& b) {
  return {a.value - std::min(a.value, b.value), a.uncertainty | b.uncertainty};
}

/// Computes `a / b`. The result is zero if `b.value` is zero.
inline Ratio operator/(const Count& a, const Count& b) {
  return {b.value == 0 ? 0.0 : static_cast<double>(a.value) / static_cast<double>(b.value),
          a.uncertainty | b.uncertainty};
}

constexpr std::string_view getName(Basis basis) {
  switch (basis) {
    case Basis::Exact: return "exact";
    case Basis::Measured: return "measured";
    case Basis::Assumed: return "assumed";
    case Basis::Estimated: return "estimated";
    case Basis::Unknown: break;
  }
  return "unknown";
}

}  // namespace warplint::ir
