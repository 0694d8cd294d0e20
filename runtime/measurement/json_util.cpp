#include "runtime/measurement/json_util.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

#include "passes/ir/error.h"

namespace warplint::measurement {
namespace {

using llvm::StringRef;

/// warplint's formats have 8 levels. The limit prevents a stack overflow in LLVM's recursive
/// parser.
constexpr size_t kMaxNestingDepth = 64;

void checkNesting(StringRef text, const std::string& description) {
  size_t depth = 0;
  bool inString = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\')
      ++i;
    else if (text[i] == '"')
      inString = !inString;
    else if (!inString && (text[i] == ']' || text[i] == '}') && depth > 0)
      --depth;
    else if (!inString && (text[i] == '[' || text[i] == '{') && ++depth > kMaxNestingDepth)
      throw ir::Error(description + " nests too deeply");
  }
}

StringRef stripByteOrderMark(StringRef bytes) {
  bytes.consume_front("\xef\xbb\xbf");
  return bytes;
}

}  // namespace

void JsonNode::throwError(const std::string& message) const {
  std::string path;
  const JsonNode* node = this;
  for (; node->parent_ != nullptr; node = node->parent_) path.insert(0, "/" + node->name_);
  throw ir::Error(node->name_ + " is malformed: " + (path.empty() ? "it" : path) + " " + message);
}

const llvm::json::Object& JsonNode::getObject() const {
  if (value_.getAsObject() == nullptr) throwError("is not an object");
  return *value_.getAsObject();
}

JsonNode JsonNode::operator[](StringRef key) const {
  const llvm::json::Value* value = getObject().get(key);
  if (value == nullptr) throwError("lacks '" + key.str() + "'");
  return {*value, key.str(), this};
}

void JsonNode::forEachItem(llvm::function_ref<void(const JsonNode&)> visitItem) const {
  if (value_.getAsArray() == nullptr) throwError("is not a list");
  for (const auto [index, item] : llvm::enumerate(*value_.getAsArray()))
    visitItem({item, std::to_string(index), this});
}

std::string JsonNode::getString() const {
  const auto text = value_.getAsString();
  if (!text) throwError("is not a string");
  return text->str();
}

double JsonNode::getDouble() const {
  const auto number = value_.getAsNumber();
  if (!number || !std::isfinite(*number)) throwError("is not a number");
  return *number;
}

int64_t JsonNode::getInteger() const {
  const auto number = value_.getAsInteger();
  if (!number) throwError("is not an integer");
  return *number;
}

bool JsonNode::getBoolean() const {
  const auto flag = value_.getAsBoolean();
  if (!flag) throwError("is not true or false");
  return *flag;
}

std::array<uint32_t, 3> JsonNode::getDim3() const {
  std::vector<uint32_t> dimensions;
  forEachItem([&](const JsonNode& dimension) { dimensions.push_back(dimension.getCount()); });
  if (dimensions.size() != 3 || llvm::is_contained(dimensions, 0))
    throwError("is not a list of three positive sizes");
  return {dimensions[0], dimensions[1], dimensions[2]};
}

bool isLikelyJson(StringRef bytes) { return stripByteOrderMark(bytes).ltrim().starts_with("{"); }

llvm::json::Value parseJsonFile(StringRef bytes, const std::string& description) {
  checkNesting(bytes, description);
  auto parsed = llvm::json::parse(stripByteOrderMark(bytes));
  if (!parsed)
    throw ir::Error(description + " is malformed, truncated or not JSON in UTF-8: " +
                    llvm::toString(parsed.takeError()));
  return std::move(*parsed);
}

}  // namespace warplint::measurement
