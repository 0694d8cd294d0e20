#pragma once

#include <cstdint>
#include <random>

namespace warplint::test {

/// A seeded random number generator that yields the same sequence with every standard library.
class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}

  uint32_t nextWord() { return static_cast<uint32_t>(engine_()); }
  uint32_t nextBelow(uint64_t limit) { return static_cast<uint32_t>(nextWord() % limit); }

  /// Returns a value biased toward edge cases: small integers, neighbors of powers of two, and the
  /// limits of the signed and unsigned 32-bit ranges.
  uint32_t nextEdgeCase() {
    const uint32_t delta = nextBelow(5) - 2;
    switch (nextBelow(5)) {
      case 0: return nextBelow(70);
      case 1: return (1U << nextBelow(32)) + delta;
      case 2: return delta;
      case 3: return nextShiftedWord();
      default: return nextWord();
    }
  }

 private:
  uint32_t nextShiftedWord() {
    const auto value = static_cast<int32_t>(nextWord());
    return static_cast<uint32_t>(value >> nextBelow(32));
  }

  std::mt19937 engine_;
};

}  // namespace warplint::test
