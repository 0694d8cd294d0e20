// The lower layer of the IR: what an instruction computes, as a few operations on 32-bit words.
//
// A predicate is a word of all ones or all zeros, so logic on predicates is ordinary bitwise logic.
// A 64-bit value is a pair of words, connected by `Carry`, `MulHighUnsigned` and `MulHighSigned`.
// For example, `IMAD.WIDE R4, R2, 0x10, R8` is lifted to:
//
//   t0 = Mul R2, 16      t1 = MulHighSigned R2, 16     t2 = Carry t0, R8
//   R4 = Add t0, R8      t3 = Add t1, R9               R5 = Sub t3, t2
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <string>

namespace warplint::ir {

/// The storage class of an operand. A temporary is valid only within one instruction.
enum class RegisterFile : uint8_t {
  General,
  Predicate,
  Uniform,
  UniformPredicate,
  Temporary,
  Immediate
};

struct Operand {
  RegisterFile file = RegisterFile::Immediate;
  /// The register number, or the bits of an immediate.
  uint32_t index = 0;

  auto operator<=>(const Operand&) const = default;
  [[nodiscard]] constexpr bool isImmediate() const { return file == RegisterFile::Immediate; }
  [[nodiscard]] constexpr bool isRegister() const { return file < RegisterFile::Temporary; }
};

constexpr Operand makeImmediate(uint32_t bits) { return {RegisterFile::Immediate, bits}; }
constexpr Operand kZero = makeImmediate(0);
constexpr Operand kTrue = makeImmediate(~0U);

/// Returns the name of `reg`, such as "R4" or "UP0".
std::string getName(Operand reg);

enum class Op : uint8_t {
  // Integer operations. `evaluateIntegerOp` defines their semantics.
  Move,
  Add,
  Sub,
  Mul,
  MulHighUnsigned,
  MulHighSigned,
  Carry,
  NoBorrow,
  Logic,
  ShiftRight,
  ShiftRightSigned,
  Compare,
  Select,
  PowerOfTwo,
  Permute,
  PopCount,
  HighestBit,
  ReverseBits,
  // Floating-point operations, which the interpreter evaluates. Each source is a pair of words if
  // `Mode::from` is 64 bits wide.
  FloatAdd,
  FloatMul,
  FloatFma,
  FloatMinimum,
  FloatMaximum,
  FloatCompare,
  Convert,
  RoundToIntegral,
  Reciprocal,
  Approximate,
  DivisionCheck,
  // Collective operations across the active lanes.
  Shuffle,    ///< The value of source 0 in the lane whose index is source 1.
  Broadcast,  ///< The value of source 0 in the first active lane.
  Ballot,     ///< The mask of the lanes whose source is true.
  Match,      ///< The mask of the lanes whose source equals this lane's.
  Reduce,     ///< `Mode::detail` is a `Reduction`.
  // Operations on state outside the registers. An address is sources 0 and 1 (low word, high word)
  // plus `displacement`.
  SpecialRegister,  ///< Reads the `SpecialRegister` in `Mode::detail`.
  Constant,         ///< Reads the word at offset source 0 in the constant bank `Mode::detail`.
  /// Loads one word from the memory space `Mode::detail`. `Mode::from` is its type in memory.
  Load,
  Store,   ///< Stores source 2, with the same `Mode` as `Load`. It has no result.
  Access,  ///< The memory request of the lanes whose source 2 is true. It has no result.
  Opaque,  ///< Produces a result whose value is not modeled.
};

enum class Type : uint8_t { U8, S8, U16, S16, U32, S32, U64, S64, F16, BF16, F32, F64 };

constexpr unsigned getBitWidth(Type type) {
  constexpr std::array<unsigned, 12> kWidths{8, 8, 16, 16, 32, 32, 64, 64, 16, 16, 32, 64};
  return kWidths[static_cast<unsigned>(type)];
}
constexpr bool isFloat(Type type) { return type >= Type::F16; }
constexpr bool isSigned(Type type) {
  return type == Type::S8 || type == Type::S16 || type == Type::S32 || type == Type::S64;
}

/// The possible outcomes of a comparison. A comparison operator is a mask of the outcomes for which
/// it is true: `<=` is `kLess | kEqual`.
enum Outcome : uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

/// The truth tables (lookup tables) of the three sources of `Op::Logic`. Combine them with the
/// bitwise operators: `kLutA & ~kLutB` is the table of `a & ~b`.
constexpr uint8_t kLutA = 0xf0, kLutB = 0xcc, kLutC = 0xaa;

enum class Rounding : uint8_t { Nearest, Down, Up, Zero };
enum class MathFunction : uint8_t {
  Sqrt,
  Rsqrt,
  Exp2,
  Log2,
  Sin,
  Cos,
  Tanh,
  Rcp64High,
  Rsqrt64High
};
enum class Reduction : uint8_t { Sum, Minimum, Maximum, And, Or, Xor };
enum class MemorySpace : uint8_t { Global, Shared, Local, Generic, Constant, Texture };

enum class SpecialRegister : uint8_t {
  ThreadX,
  ThreadY,
  ThreadZ,
  BlockX,
  BlockY,
  BlockZ,
  Lane,
  LiveLanes,  ///< The lanes of the warp that have not exited.
  RankInCluster,
  SharedWindowHigh,
  Unpredictable,  ///< A clock, or an ID that depends on where the warp is scheduled.
};

/// The modifiers of an operation. Its size is eight bytes, so that it is passed with one move
/// instruction.
struct alignas(8) Mode {
  /// Depending on the `Op`: a truth table, a mask of `Outcome` bits, a constant bank number, or a
  /// `MathFunction`, `Reduction`, `MemorySpace` or `SpecialRegister`.
  uint8_t detail = 0;
  Type from = Type::U32;
  Type to = Type::U32;
  Rounding rounding = Rounding::Nearest;
  bool flushDenormals = false;
  bool saturate = false;
  /// For a floating-point operation, selects the high word of the result. For an integer operation,
  /// marks the sources as high words of 64-bit values.
  bool high = false;
};

struct Operation {
  static constexpr unsigned kMaxSources = 6;

  Op op = Op::Move;
  Mode mode{};
  uint8_t sourceCount = 0;
  int32_t displacement = 0;
  Operand result{};
  std::array<Operand, kMaxSources> source{};

  [[nodiscard]] std::span<const Operand> getSources() const { return {source.data(), sourceCount}; }
};

constexpr bool hasResult(Op op) { return op != Op::Store && op != Op::Access; }
constexpr bool isIntegerOp(Op op) { return op <= Op::ReverseBits; }
constexpr bool isFloatOp(Op op) { return op >= Op::FloatAdd && op <= Op::DivisionCheck; }
constexpr bool isCollectiveOp(Op op) { return op >= Op::Shuffle && op <= Op::Reduce; }

}  // namespace warplint::ir
