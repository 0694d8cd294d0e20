#include "passes/sass/statement.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace warplint::sass {

using ir::RegisterFile;

namespace {

using Kind = Argument::Kind;
using llvm::StringRef;

constexpr uint32_t kMaxRegisterCount = 256;

bool parseRegister(StringRef text, Argument& result) {
  auto [baseText, suffix] = text.split('.');
  const bool isUniform = baseText.consume_front("U");
  const bool isPredicate = baseText.consume_front("P");
  if (!isPredicate && !baseText.consume_front("R")) return false;
  uint32_t number = 0;
  if (baseText == (isPredicate ? "T" : "Z")) {
    result.reg = isPredicate ? ir::kTrue : ir::kZero;
  } else if (!baseText.getAsInteger(10, number) && number < kMaxRegisterCount) {
    const RegisterFile uniformFile =
        isPredicate ? RegisterFile::UniformPredicate : RegisterFile::Uniform;
    const RegisterFile perLaneFile = isPredicate ? RegisterFile::Predicate : RegisterFile::General;
    result.reg = {isUniform ? uniformFile : perLaneFile, number};
  } else {
    return false;
  }
  result.kind = isPredicate ? Kind::Predicate : Kind::Register;
  result.suffix = suffix;
  return true;
}

/// Parses a sum of registers and displacements, such as "R2.64+UR4+-0x10".
void parseAddressSum(StringRef text, Argument& result) {
  bool isFirstRegister = true;
  for (const StringRef term : llvm::split(text, '+')) {
    Argument parsedTerm;
    int64_t number = 0;
    if (!parseRegister(term, parsedTerm)) {
      if (!term.getAsInteger(0, number)) result.value += number;
    } else if (std::exchange(isFirstRegister, false)) {
      result.reg = parsedTerm.reg;
      result.suffix = parsedTerm.suffix;
    } else {
      result.uniformRegister = parsedTerm.reg;
    }
  }
}

void parseMemoryOperand(StringRef text, Argument& result) {
  const auto [prefix, rest] = text.split('[');
  const auto [firstSubscript, tail] = rest.split(']');
  const bool hasTwoSubscripts = tail.starts_with("[");
  parseAddressSum(hasTwoSubscripts ? tail.drop_front().split(']').first : firstSubscript, result);
  Argument firstArgument;
  parseAddressSum(firstSubscript, firstArgument);
  if (prefix == "c") {
    result.kind = Kind::Constant;
    result.bank = static_cast<uint8_t>(firstArgument.value);
    result.suffix = tail.split("].").second;
  } else {
    result.kind = prefix.empty() || hasTwoSubscripts ? Kind::Address : Kind::Descriptor;
    if (hasTwoSubscripts) result.descriptor = firstArgument.reg;
    if (result.kind == Kind::Descriptor) result.suffix = prefix;
  }
}

Argument parseArgument(StringRef text) {
  Argument result;
  if (text.starts_with("0x") || text.starts_with("-0x")) {
    const bool negative = text.consume_front("-");
    uint64_t magnitude = 0;
    if (!text.getAsInteger(0, magnitude)) result.kind = Kind::Integer;
    result.value = static_cast<int64_t>(negative ? 0 - magnitude : magnitude);
    return result;
  }
  double floatValue = 0;
  if (text.ends_with("NAN") || text.ends_with("INF") ||
      (text.find_first_of("0123456789") < 2 && !text.getAsDouble(floatValue))) {
    result.kind = Kind::Float;
    return result;
  }
  result.negated = text.consume_front("-");
  result.inverted = text.consume_front("~") || text.consume_front("!");
  result.absolute = text.consume_front("|");
  const auto [baseText, afterBar] = text.split('|');
  if (baseText.contains('['))
    parseMemoryOperand(baseText, result);
  else if (!parseRegister(baseText, result))
    result.suffix = baseText;
  if (afterBar.starts_with(".")) result.suffix = afterBar.drop_front();
  return result;
}

}  // namespace

bool Statement::hasModifier(StringRef modifier) const {
  return llvm::is_contained(modifiers, modifier);
}

int Statement::findModifier(std::initializer_list<StringRef> choices) const {
  for (const StringRef modifier : modifiers)
    if (const auto* found = std::ranges::find(choices, modifier); found != choices.end())
      return static_cast<int>(found - choices.begin());
  return -1;
}

Statement parseStatement(StringRef text) {
  llvm::SmallVector<StringRef, 10> tokens;
  llvm::SplitString(text, tokens, " ,");
  Statement result;
  for (StringRef token : tokens) {
    if (!result.opcode.empty()) {
      result.arguments.push_back(parseArgument(token));
    } else if (token.consume_front("@")) {
      result.guard = parseArgument(token);
    } else {
      const auto [opcode, modifiers] = token.split('.');
      result.opcode = opcode;
      modifiers.split(result.modifiers, '.', -1, false);
    }
  }
  return result;
}

}  // namespace warplint::sass
