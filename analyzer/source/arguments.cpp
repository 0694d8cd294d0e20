#include "analyzer/source/arguments.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MathExtras.h>

#include "passes/ir/error.h"

namespace warplint::source {

using ir::Parameter;

namespace {

using llvm::APFloat;
using llvm::StringRef;

[[noreturn]] void throwArgumentError(StringRef setting, const std::string& reason) {
  throw ir::Error("--arg " + setting.str() + ": " + reason);
}

/// Parses an unsigned decimal or hexadecimal integer into `value`, and returns true on success. A
/// leading zero does not select octal.
bool parseMagnitude(StringRef text, uint64_t& value) {
  const unsigned radix = text.consume_front_insensitive("0x") ? 16 : 10;
  return !text.getAsInteger(radix, value);
}

bool isFloatLiteral(StringRef value) {
  return !value.contains_insensitive("0x") &&
         (value.find_first_of(".eE") != StringRef::npos || value.ends_with_insensitive("inf") ||
          value.equals_insensitive("nan"));
}

/// Returns the bit pattern of `setting.value` as a floating-point number of `size` bytes.
uint64_t encodeFloat(const ArgumentSetting& setting, uint32_t size) {
  if (size != 2 && size != 4 && size != 8)
    throwArgumentError(setting.text,
                       "no floating-point type has a size of " + std::to_string(size) + " bytes");
  APFloat floatValue(setting.type == ir::Type::BF16 ? APFloat::BFloat()
                     : size == 2                    ? APFloat::IEEEhalf()
                     : size == 4                    ? APFloat::IEEEsingle()
                                                    : APFloat::IEEEdouble());
  StringRef text = setting.value;
  if (!text.ends_with_insensitive("inf")) text.consume_back_insensitive("f");
  const auto status =
      llvm::expectedToOptional(floatValue.convertFromString(text, APFloat::rmNearestTiesToEven));
  if (!status) throwArgumentError(setting.text, "'" + setting.value + "' is not a number");
  if ((*status & APFloat::opOverflow) != 0)
    throwArgumentError(setting.text, "the value is too large for a float of its size");
  return floatValue.bitcastToAPInt().getZExtValue();
}

/// Returns the two's complement bit pattern of `setting.value`, which must fit in `size` bytes.
uint64_t encodeInteger(const ArgumentSetting& setting, uint32_t size) {
  StringRef text = setting.value;
  const bool isNegative = text.consume_front("-");
  if (!isNegative) text.consume_front("+");
  uint64_t magnitude = 0;
  if (!parseMagnitude(text, magnitude))
    throwArgumentError(setting.text,
                       "'" + setting.value + "' is not an integer of at most 64 bits");
  const unsigned bitCount = 8 * size;
  if (isNegative ? magnitude > uint64_t{1} << (bitCount - 1) : !llvm::isUIntN(bitCount, magnitude))
    throwArgumentError(setting.text, "the value does not fit in " + std::to_string(size) +
                                         (size == 1 ? " byte" : " bytes"));
  return isNegative ? 0 - magnitude : magnitude;
}

const Parameter* findParameter(StringRef name, const ir::Kernel& kernel) {
  if (size_t index = 0; !name.getAsInteger(10, index))
    return index < kernel.parameters.size() ? &kernel.parameters[index] : nullptr;
  const auto match = std::ranges::find(kernel.parameters, name.str(), &Parameter::name);
  return match == kernel.parameters.end() ? nullptr : &*match;
}

}  // namespace

ir::Dim3 parseShape(StringRef text, StringRef optionName) {
  ir::Dim3 shape{1, 1, 1};
  const auto components = llvm::to_vector(llvm::split(text, ','));
  for (const auto [axis, component] : llvm::enumerate(components))
    // Reject leading zeros to catch thousands separators: "1,024" cannot mean two dimensions.
    // "8,192" is valid and is parsed as two.
    if (axis == shape.size() || component.trim().getAsInteger(10, shape[axis]) ||
        (component.trim().size() > 1 && component.trim().front() == '0'))
      throw ir::Error(optionName.str() +
                      " takes X[,Y[,Z]], integers without thousands separators, not '" +
                      text.str() + "'");
  return shape;
}

std::string formatParameters(const ir::Kernel& kernel) {
  std::vector<std::string> descriptions;
  for (const auto [index, parameter] : llvm::enumerate(kernel.parameters))
    descriptions.push_back(std::to_string(index) +
                           (parameter.name.empty() ? "" : " (" + parameter.name + ")"));
  return kernel.name +
         (descriptions.empty() ? " has none" : " has " + llvm::join(descriptions, ", "));
}

ArgumentSetting parseArgument(StringRef text) {
  const auto [lhs, value] = text.split('=');
  const auto [target, type] = lhs.split(':');
  const auto [parameter, offset] = target.split('+');
  ArgumentSetting setting{text.str(), parameter.trim().str(), 0, std::nullopt, value.trim().str()};
  uint64_t byteOffset = 0;
  if (setting.parameter.empty() || setting.value.empty() ||
      (target.contains('+') &&
       (!parseMagnitude(offset.trim(), byteOffset) || byteOffset > 0xffff || type.empty())))
    throwArgumentError(text,
                       "expected INDEX=VALUE, NAME=VALUE, or INDEX+OFFSET:TYPE=VALUE for a field");
  setting.offset = static_cast<uint32_t>(byteOffset);
  if (setting.value == "true" || setting.value == "false")
    setting.value = setting.value == "true" ? "1" : "0";
  if (!lhs.contains(':')) return setting;
  // The order must match the enumerators of `Type`.
  constexpr std::array<StringRef, 12> kTypeNames{"u8",  "i8",  "u16", "i16",  "u32", "i32",
                                                 "u64", "i64", "f16", "bf16", "f32", "f64"};
  const auto* match = llvm::find(kTypeNames, type.trim());
  if (match == kTypeNames.end())
    throwArgumentError(text, "the type must be one of " + llvm::join(kTypeNames, ", "));
  setting.type = static_cast<ir::Type>(match - kTypeNames.begin());
  return setting;
}

bool applyArgument(const ArgumentSetting& setting, const ir::Kernel& kernel,
                   std::vector<ir::ArgumentByte>& bytes) {
  const Parameter* parameter = findParameter(setting.parameter, kernel);
  if (parameter == nullptr) return false;
  const uint32_t size = setting.type ? ir::getBitWidth(*setting.type) / 8 : parameter->size;
  const std::string parameterLabel = "that parameter of " + kernel.name;
  if (size > 8 || size == 0)
    throwArgumentError(setting.text, parameterLabel + " is a struct of " + std::to_string(size) +
                                         " bytes; set a field, as in " + setting.parameter +
                                         "+8:i32=5");
  if (setting.offset + size > parameter->size)
    throwArgumentError(setting.text,
                       parameterLabel + " has only " + std::to_string(parameter->size) + " bytes");
  const bool isDeclaredInteger =
      parameter->kind == Parameter::Kind::Integer || parameter->kind == Parameter::Kind::Pointer;
  if (!setting.type && isDeclaredInteger && isFloatLiteral(setting.value))
    throwArgumentError(setting.text,
                       parameterLabel + " is not a float; write the value as an integer");
  const bool isFloatValue =
      setting.type ? ir::isFloat(*setting.type)
                   : isFloatLiteral(setting.value) || parameter->kind == Parameter::Kind::Float;
  ir::setArgument(bytes, parameter->offset + setting.offset, size,
                  isFloatValue ? encodeFloat(setting, size) : encodeInteger(setting, size),
                  ir::ArgumentByte::Origin::Specified);
  return true;
}

}  // namespace warplint::source
