// Lifts a kernel's machine code and its disassembly to the IR.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "passes/ir/kernel.h"

namespace warplint::sass {

constexpr uint32_t kWordBytes = 16;

/// The 128-bit encoding of one instruction.
struct InstructionWord {
  uint64_t low = 0;
  uint64_t high = 0;

  auto operator<=>(const InstructionWord&) const = default;
  /// Returns the encoding without bits 105-125, which hold only scheduling information. Words with
  /// equal keys have the same disassembly.
  [[nodiscard]] InstructionWord getKey() const { return {low, high & ~(uint64_t{0x1fffff} << 41)}; }
};

/// The disassembly of an instruction word, as printed when the word was at `address`.
struct DisassembledLine {
  std::string text;
  uint32_t address = 0;
};

struct InstructionWordHash {
  size_t operator()(InstructionWord word) const {
    return (word.low * 0x9e3779b97f4a7c15 >> 17) ^ word.high * 0xc2b2ae3d27d4eb4f;
  }
};

/// Maps `InstructionWord::getKey()` to the disassembly of that word.
using Disassembly = std::unordered_map<InstructionWord, DisassembledLine, InstructionWordHash>;

/// A synthetic constant bank that holds the symbol addresses that relocations refer to.
constexpr uint8_t kSymbolBank = 30;

/// An instruction field that the linker or the loader has not filled in yet.
struct Relocation {
  enum class Kind : uint8_t {
    Unknown,
    /// `value` is the byte offset of the function in `MachineCode::words`.
    Function,
    /// For this kind and the next, `value` is the offset of a variable in shared or constant
    /// memory.
    SharedOffset,
    ConstantOffset,
    /// `value` is the offset in `kSymbolBank` of one word of a variable's address.
    AddressWord,
  };

  std::string symbol;
  Kind kind = Kind::Unknown;
  uint32_t value = 0;
};

/// A kernel's machine code and the cubin's metadata about it. The maps and sets are keyed by byte
/// offset.
struct MachineCode {
  std::vector<InstructionWord> words;
  std::map<uint32_t, std::vector<uint32_t>> jumpTables;
  std::set<uint32_t> spillOffsets;
  std::map<uint32_t, Relocation> relocations;
  /// The inline call stacks. Each entry applies up to the offset of the next entry.
  std::map<uint32_t, std::vector<ir::SourceLine>> lines;
  /// Like `lines`, for PTX line numbers. Each stack has one frame.
  std::map<uint32_t, std::vector<ir::SourceLine>> ptxLines;
};

/// Fills in `kernel.instructions`, omitting the padding at the end. Throws an `Error` if a branch
/// target is outside the code.
void liftKernel(const MachineCode& code, const Disassembly& disassembly, ir::Kernel& kernel);

}  // namespace warplint::sass
