// A kernel: its instructions, and the metadata that the binary records about it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "passes/ir/instruction.h"

namespace warplint::arch {
struct Architecture;
}  // namespace warplint::arch

namespace warplint::ir {

using Dim3 = std::array<uint32_t, 3>;

constexpr uint64_t getVolume(const Dim3& shape) { return uint64_t{shape[0]} * shape[1] * shape[2]; }

/// Formats `shape` as in "32x8", omitting trailing dimensions of size 1.
std::string formatShape(const Dim3& shape);

constexpr uint32_t kMaxInstructions = 1 << 20;
constexpr uint32_t kMaxParameterBytes = 32764;

/// The maximum number of registers per thread.
constexpr uint32_t kMaxRegisters = 255;
constexpr Operand kStackPointer{RegisterFile::General, 1};

struct SourceFile {
  std::string path;
  /// The size of the file in bytes at compile time. Zero if it is not recorded.
  uint64_t size = 0;
};

struct Parameter {
  /// The kind of type that the parameter is declared with. `Unspecified` if no declaration is
  /// available.
  enum class Kind : uint8_t { Unspecified, Pointer, Integer, Float };

  /// The byte offset from the start of the first parameter.
  uint32_t offset = 0;
  uint32_t size = 0;
  Kind kind = Kind::Unspecified;
  std::string name{};
};

struct ConstantBank {
  std::vector<uint8_t> bytes;
  /// Whether the host may overwrite the bank, so that `bytes` serves only as synthetic input.
  bool writable = false;
  /// Maps each byte offset at which the loader stores an address to the name of its symbol.
  std::map<uint32_t, std::string> addresses;
};

struct Resources {
  uint32_t registerCount = 0;
  /// The size of the shared memory section, including any bytes that the system reserves in it.
  uint32_t sharedSectionBytes = 0;
  uint32_t stackBytes = 0;
  uint32_t barrierCount = 0;
  /// Whether this is relocatable code, whose resource usage the linker may increase.
  bool unlinked = false;
  /// Whether this is relocatable code with shared variables, whose offsets warplint assigned
  /// instead of the linker.
  bool sharedLayoutAssumed = false;
  /// The maximum number of threads per block, from `__launch_bounds__`.
  std::optional<uint32_t> maxThreads{};
  std::optional<Dim3> requiredBlock{};
  std::optional<Dim3> requiredCluster{};
};

/// A function that the kernel calls and that was not inlined.
struct Subroutine {
  std::string name;
  uint32_t offset = 0;
};

/// Whether a kernel is machine code (SASS) or the virtual code (PTX) that ptxas compiles to it.
enum class CodeLevel : uint8_t { Sass, Ptx };

struct Kernel {
  std::string name;
  CodeLevel level = CodeLevel::Sass;
  const arch::Architecture* architecture = nullptr;
  /// The target as the binary spells it, including any suffix: "sm_90a".
  std::string target;
  Resources resources;
  /// The offset of the first parameter in constant bank 0. It is past the end of the bank if there
  /// are no parameters.
  uint32_t parameterBase = 1 << 16;
  std::vector<Parameter> parameters;
  /// The constant banks by bank number. The kernels of one file share most of them.
  std::map<uint8_t, std::shared_ptr<const ConstantBank>> banks;
  std::vector<Subroutine> subroutines;
  /// Code from this byte offset on belongs to functions that the binary stores separately from the
  /// kernel.
  uint32_t linkedCodeOffset = ~0U;
  std::vector<std::string> files;
  std::vector<Instruction> instructions;
  /// The names of the virtual registers of a PTX kernel.
  std::map<Operand, std::string> registerNames;

  [[nodiscard]] std::string getRegisterName(Operand reg) const {
    return level == CodeLevel::Ptx ? registerNames.at(reg) : warplint::ir::getName(reg);
  }

  [[nodiscard]] uint32_t getParameterBytes() const {
    return parameters.empty() ? 0 : parameters.back().offset + parameters.back().size;
  }

  /// Returns the parameter that contains the byte at `offset`, or null if that byte is padding.
  [[nodiscard]] const Parameter* findParameter(uint32_t offset) const {
    for (const Parameter& parameter : parameters)
      if (offset - parameter.offset < parameter.size) return &parameter;
    return nullptr;
  }
};

/// Checks the IR invariants of `kernel` and returns one message per violation. The result is empty
/// if the kernel is well formed.
std::vector<std::string> validateKernel(const Kernel& kernel);

}  // namespace warplint::ir
