// Helpers for reading and writing JSON, built on LLVM's JSON library.
#pragma once

#include <llvm/Support/JSON.h>

#include <array>
#include <utility>

namespace warplint::measurement {

/// Returns true if `bytes` starts like a JSON object.
bool isLikelyJson(llvm::StringRef bytes);

/// Parses `bytes`. On failure, throws an `Error` that refers to the input as `description`.
llvm::json::Value parseJsonFile(llvm::StringRef bytes, const std::string& description);

/// A JSON value in a file that warplint wrote, together with its path from the root. If the value
/// is not of the expected type, accessors throw an `Error` with that path. A node must not outlive
/// its parent.
class JsonNode {
 public:
  /// `name` describes the file for the root node, and is the key or index for a child node.
  JsonNode(const llvm::json::Value& value, std::string name, const JsonNode* parent = nullptr)
      : value_(value), parent_(parent), name_(std::move(name)) {}

  [[noreturn]] void throwError(const std::string& message) const;

  [[nodiscard]] const llvm::json::Value& getValue() const { return value_; }
  [[nodiscard]] const llvm::json::Object& getObject() const;
  [[nodiscard]] bool hasKey(llvm::StringRef key) const { return getObject().get(key) != nullptr; }
  JsonNode operator[](llvm::StringRef key) const;
  void forEachItem(llvm::function_ref<void(const JsonNode&)> visitItem) const;

  [[nodiscard]] std::string getString() const;
  [[nodiscard]] double getDouble() const;
  [[nodiscard]] int64_t getInteger() const;
  [[nodiscard]] bool getBoolean() const;
  /// Returns the three nonzero dimensions of a grid or a block.
  [[nodiscard]] std::array<uint32_t, 3> getDim3() const;

  template <class Number = uint32_t>
  [[nodiscard]] Number getCount() const {
    const auto number = value_.getAsUINT64();
    if (!number || !std::in_range<Number>(*number)) throwError("is not a count");
    return static_cast<Number>(*number);
  }

 private:
  const llvm::json::Value& value_;
  const JsonNode* parent_;
  std::string name_;
};

/// Paths and symbols are arbitrary bytes but JSON strings must be UTF-8, so invalid sequences are
/// replaced.
inline llvm::json::Value makeJsonString(llvm::StringRef bytes) {
  if (llvm::json::isUTF8(bytes)) return bytes.str();
  return llvm::json::fixUTF8(bytes);
}

/// Writes `map` as the object attribute `key`, preserving the order of its entries.
void writeJsonMap(llvm::json::OStream& out, llvm::StringRef key, const auto& map) {
  out.attributeObject(key, [&] {
    for (const auto& [name, value] : map) out.attribute(name, value);
  });
}

}  // namespace warplint::measurement
