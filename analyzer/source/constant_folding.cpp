#include "analyzer/source/constant_folding.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CheckedArithmetic.h>

#include <cmath>

namespace warplint::source {
namespace {

using llvm::StringRef;

int64_t getValueOrThrow(std::optional<int64_t> value) {
  if (!value) throw NotConstant();
  return *value;
}

int64_t convertToInteger(const Constant& constant) {
  if (const auto* integer = std::get_if<int64_t>(&constant)) return *integer;
  if (!(std::abs(convertToDouble(constant)) < 1e18)) throw NotConstant();
  return static_cast<int64_t>(convertToDouble(constant));
}

int64_t applyIntegerOperator(StringRef symbol, int64_t a, int64_t b) {
  if (symbol == "+") return getValueOrThrow(llvm::checkedAdd(a, b));
  if (symbol == "-") return getValueOrThrow(llvm::checkedSub(a, b));
  if (symbol == "*") return getValueOrThrow(llvm::checkedMul(a, b));
  if (symbol == "&") return a & b;
  if (symbol == "|") return a | b;
  if (symbol == "^") return a ^ b;
  if ((symbol == "/" || symbol == "%") && b > 0) return symbol == "/" ? a / b : a % b;
  if (b < 0 || b > 62 || symbol.size() != 2) throw NotConstant();
  return symbol == ">>" ? a >> b : getValueOrThrow(llvm::checkedMul(a, int64_t{1} << b));
}

std::optional<bool> evaluateComparison(StringRef symbol, double a, double b) {
  const std::array<std::pair<StringRef, bool>, 8> results{{{"<", a < b},
                                                           {">", a > b},
                                                           {"<=", a <= b},
                                                           {">=", a >= b},
                                                           {"==", a == b},
                                                           {"!=", a != b},
                                                           {"&&", a != 0 && b != 0},
                                                           {"||", a != 0 || b != 0}}};
  for (const auto& [name, result] : results)
    if (name == symbol) return result;
  return std::nullopt;
}

}  // namespace

Constant parseNumber(StringRef text) {
  const std::string digits = llvm::join(llvm::split(text, '\''), "");
  if (int64_t integer = 0; !StringRef(digits).rtrim("uUlL").getAsInteger(0, integer))
    return integer;
  double floatValue = 0;
  if (!llvm::to_float(StringRef(digits).rtrim("fFlL"), floatValue)) throw NotConstant();
  return floatValue;
}

double convertToDouble(const Constant& constant) {
  if (std::holds_alternative<ir::Dim3>(constant)) throw NotConstant();
  return constant.index() == 0 ? static_cast<double>(std::get<int64_t>(constant))
                               : std::get<double>(constant);
}

ir::Dim3 makeShape(const std::vector<Constant>& dimensions) {
  ir::Dim3 shape{1, 1, 1};
  if (dimensions.empty() || dimensions.size() > shape.size()) throw NotConstant();
  for (auto [dimension, value] : llvm::zip(shape, dimensions)) {
    if (convertToInteger(value) < 1 || convertToInteger(value) > INT32_MAX) throw NotConstant();
    dimension = static_cast<uint32_t>(convertToInteger(value));
  }
  return shape;
}

int getPrecedence(StringRef symbol) {
  constexpr std::array kPrecedenceLevels{"||",    "&&",        "|",     "^",   "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
  for (const auto [level, symbols] : llvm::enumerate(kPrecedenceLevels))
    if (isInWordList(symbol, symbols)) return static_cast<int>(level) + 1;
  return 0;
}

Constant applyOperator(StringRef symbol, const Constant& lhs, const Constant& rhs) {
  const double a = convertToDouble(lhs);
  const double b = convertToDouble(rhs);
  if (const auto result = evaluateComparison(symbol, a, b)) return int64_t{*result};
  if (lhs.index() == 0 && rhs.index() == 0)
    return applyIntegerOperator(symbol, convertToInteger(lhs), convertToInteger(rhs));
  if (!isInWordList(symbol, "+ - * /")) throw NotConstant();
  return symbol == "+" ? a + b : symbol == "-" ? a - b : symbol == "*" ? a * b : a / b;
}

std::optional<Constant> evaluateStandardFunction(StringRef name,
                                                 const std::vector<Constant>& arguments) {
  if (arguments.size() == 2 && isInWordList(name, "min max"))
    return (convertToDouble(arguments[0]) < convertToDouble(arguments[1])) == (name == "min")
               ? arguments[0]
               : arguments[1];
  if (arguments.size() == 1 && isInWordList(name, "ceil ceilf floor floorf"))
    return name.starts_with("ceil") ? std::ceil(convertToDouble(arguments[0]))
                                    : std::floor(convertToDouble(arguments[0]));
  return std::nullopt;
}

std::optional<int64_t> getTypeSize(TokenRange type) {
  constexpr std::array<std::pair<int64_t, const char*>, 5> kTypeSizes{{
      {1, "char bool int8_t uint8_t"},
      {2, "short int16_t uint16_t half __half __nv_bfloat16 nv_bfloat16"},
      {8, "long double size_t int64_t uint64_t float2 int2 uint2"},
      {16, "float4 int4 uint4 double2"},
      {4, "int unsigned signed uint float int32_t uint32_t half2 __half2"},
  }};
  const auto isKnownTypeToken = [&](const Token& token) {
    return isInWordList(token.text, "const std ::") ||
           llvm::any_of(kTypeSizes,
                        [&](const auto& row) { return isInWordList(token.text, row.second); });
  };
  if (!llvm::all_of(type, isKnownTypeToken)) return std::nullopt;
  for (const auto& row : kTypeSizes)
    if (llvm::any_of(type,
                     [&](const Token& token) { return isInWordList(token.text, row.second); }))
      return row.first;
  return std::nullopt;
}

Constant convertToType(TokenRange type, const Constant& value) {
  const auto containsAny = [&](StringRef words) {
    return llvm::any_of(type, [&](const Token& token) { return isInWordList(token.text, words); });
  };
  if (containsAny("dim3"))
    return std::holds_alternative<ir::Dim3>(value) ? value : makeShape({value});
  if (containsAny("float double")) return convertToDouble(value);
  if (llvm::none_of(type, [](const Token& token) { return getTypeSize(token).has_value(); }))
    throw NotConstant();
  return convertToInteger(value);
}

}  // namespace warplint::source
