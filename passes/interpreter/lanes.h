// `Lanes` holds one 32-bit word for each lane (thread) of a warp. The loops over lanes in this file
// are written so that the compiler can vectorize them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

#include "passes/ir/arithmetic.h"
#include "passes/memory/request.h"

// Without this pragma, compilers fully unroll the 32-iteration loops and then fail to vectorize
// them.
#ifdef __clang__
#define WARPLINT_VECTORIZE_LANES _Pragma("clang loop unroll(disable) vectorize_width(32)")
#else
#define WARPLINT_VECTORIZE_LANES _Pragma("GCC unroll 1")
#endif

namespace warplint::interpreter {

struct alignas(64) Lanes : std::array<uint32_t, memory::kWarpSize> {};

constexpr memory::LaneMask kAllLanes = ~memory::LaneMask{0};

/// Returns the vector whose element `i` is `computeLane(i)`.
template <class LaneFunction>
[[gnu::always_inline]] constexpr Lanes mapLanes(const LaneFunction& computeLane) {
  Lanes result;
  WARPLINT_VECTORIZE_LANES
  for (unsigned lane = 0; lane < memory::kWarpSize; ++lane) result[lane] = computeLane(lane);
  return result;
}

/// Returns the vector that has `word` in every lane.
constexpr Lanes splatWord(uint32_t word) {
  return mapLanes([word](unsigned) { return word; });
}

inline constexpr Lanes kZeroLanes{};
inline constexpr Lanes kLaneBits = mapLanes([](unsigned lane) { return 1U << lane; });

/// Returns the mask of the lanes for which `predicate(lane)` is true.
template <class Predicate>
[[gnu::always_inline]] inline memory::LaneMask filterLanes(const Predicate& predicate) {
  memory::LaneMask result = 0;
  WARPLINT_VECTORIZE_LANES
  for (unsigned lane = 0; lane < memory::kWarpSize; ++lane)
    result |= kLaneBits[lane] & ir::makePredicateMask(predicate(lane));
  return result;
}

inline memory::LaneMask getNonzeroLanes(const Lanes& words) {
  return filterLanes([&](unsigned lane) { return words[lane] != 0; });
}

inline memory::LaneMask getDifferingLanes(const Lanes& a, const Lanes& b) {
  return filterLanes([&](unsigned lane) { return a[lane] != b[lane]; });
}

/// Returns all ones if `lane` is set in `lanes`, and zero otherwise.
inline uint32_t expandLaneBit(memory::LaneMask lanes, unsigned lane) {
  return ir::makePredicateMask((lanes & kLaneBits[lane]) != 0);
}

/// Takes the lanes in `lanes` from `ifSet` and the other lanes from `ifClear`.
inline Lanes selectLanes(memory::LaneMask lanes, const Lanes& ifSet, const Lanes& ifClear) {
  return mapLanes(
      [&](unsigned i) { return ifClear[i] ^ (expandLaneBit(lanes, i) & (ifSet[i] ^ ifClear[i])); });
}

/// Returns the bitwise OR of `words` over `lanes`.
inline uint32_t reduceOr(const Lanes& words, memory::LaneMask lanes) {
  uint32_t result = 0;
  WARPLINT_VECTORIZE_LANES
  for (unsigned lane = 0; lane < memory::kWarpSize; ++lane)
    result |= words[lane] & expandLaneBit(lanes, lane);
  return result;
}

inline unsigned getFirstLane(memory::LaneMask lanes) {
  return static_cast<unsigned>(std::countr_zero(lanes));
}

/// Returns true if `words` has the same value in all of `lanes`, which must not be empty.
inline bool isUniform(const Lanes& words, memory::LaneMask lanes) {
  const uint32_t firstWord = words[getFirstLane(lanes)];
  return (filterLanes([&](unsigned lane) { return words[lane] != firstWord; }) & lanes) == 0;
}

/// A range over the indices of the set bits of a word, in ascending order.
class SetBits {
 public:
  explicit SetBits(uint32_t bits) : bits_(bits) {}
  [[nodiscard]] SetBits begin() const { return *this; }
  [[nodiscard]] static SetBits end() { return SetBits(0); }
  unsigned operator*() const { return getFirstLane(bits_); }
  void operator++() { bits_ &= bits_ - 1; }
  bool operator==(const SetBits&) const = default;

 private:
  uint32_t bits_;
};

/// Returns a mask of the lowest set bit of `word` and every bit above it.
constexpr uint32_t smearBitsUp(uint32_t word) { return word | (0U - word); }

/// Returns a mask of the highest set bit of `word` and every bit below it.
constexpr uint32_t smearBitsDown(uint32_t word) {
  word |= word >> 1;
  word |= word >> 2;
  word |= word >> 4;
  word |= word >> 8;
  return word | word >> 16;
}

/// Returns a hash of `a` and `b`.
constexpr uint32_t combineHash(uint32_t a, uint32_t b) {
  uint32_t hash = (a ^ 0x2c9277b5U) * 0x9e3779b1U;
  hash = ((hash ^ hash >> 15) + b) * 0x85ebca6bU;
  return hash ^ hash >> 13;
}

}  // namespace warplint::interpreter
