// The parsed form of a PTX file. Its `StringRef` members point into the parsed text.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include "passes/ir/kernel.h"

namespace warplint::ptx {

enum class StateSpace : uint8_t { Register, Parameter, Global, Constant, Shared, Local };

/// A register or a variable in memory.
struct Variable {
  llvm::StringRef name;
  StateSpace space = StateSpace::Register;
  /// The size in bytes. Zero for a predicate and for an array of unspecified length.
  uint32_t bytes = 0;
  uint32_t alignment = 1;
  ir::Parameter::Kind kind = ir::Parameter::Kind::Unspecified;
};

struct Argument {
  enum class Kind : uint8_t {
    Variable,  ///< %r4, table+16
    Integer,
    Float,    ///< 0f3F800000
    Double,   ///< 0d3FF0000000000000, 1.5
    Name,     ///< %tid.x, a label, a function, _
    List,     ///< {%f1, %f2}, (param0, param1), %r1|%p1
    Address,  ///< [%rd1+16]: `parts` starts with the base
  };

  Kind kind = Kind::Name;
  /// Whether a predicate has the prefix `!`.
  bool inverted = false;
  /// An index into `Module::variables`.
  uint32_t variable = 0;
  /// The bits of a number, or the constant offset added to a variable or an address.
  int64_t value = 0;
  llvm::StringRef name{};
  std::vector<Argument> parts{};
};

struct Statement {
  /// The text of the statement, without its semicolon.
  llvm::StringRef text;
  uint32_t line = 0;
  std::optional<Argument> guard{};
  llvm::StringRef opcode{};
  llvm::SmallVector<llvm::StringRef, 4> modifiers{};
  std::vector<Argument> arguments{};
  /// The branch targets, as indices into the body of the enclosing function.
  std::vector<uint32_t> targets{};
  /// The inline call stack, innermost frame first. `SourceLine::file` is an index into
  /// `Module::files`.
  std::vector<ir::SourceLine> frames{};
};

struct Function {
  llvm::StringRef name;
  bool isKernel = false;
  std::vector<uint32_t> results{};
  std::vector<uint32_t> parameters{};
  /// The launch bounds.
  ir::Resources resources{};
  /// Empty if the function is only declared. Control never falls off the end: the parser appends a
  /// `ret` if necessary.
  std::vector<Statement> body{};
};

struct Module {
  /// The `.target` architecture, such as "sm_90a".
  std::string target;
  std::vector<ir::SourceFile> files;
  std::vector<Variable> variables;
  std::vector<Function> functions;
  /// Maps the name of each function that has a body to its index in `functions`.
  llvm::StringMap<uint32_t> definitionIndices;
};

/// Parses the PTX in `text`. Throws an `Error` with the line number if it is invalid.
Module parseModule(llvm::StringRef text);

/// Returns the architecture in the `.target` directive of `text`, or an empty string if there is
/// none.
std::string parseTarget(llvm::StringRef text);

/// Decodes the escapes in a PTX string: a backslash is doubled, and a non-ASCII byte is a backslash
/// followed by three octal digits.
std::string unescapeString(llvm::StringRef text);

/// Returns the bit width of a `type` such as "f32", "b128", "bf16x2" or "e4m3x2", or zero if it is
/// not a type name.
unsigned getTypeBits(llvm::StringRef type);

/// Lifts the kernel `entry` and the functions that it calls. `Instruction::offset` is the index of
/// the instruction.
ir::Kernel liftKernel(const Module& module, const Function& entry,
                      const arch::Architecture& architecture);

}  // namespace warplint::ptx
