// Reads any value of the report model from JSON. Unknown keys are ignored. A missing key or a value
// of the wrong type throws an `Error` that names the file, the JSON path and the cause.
#pragma once

#include <llvm/ADT/STLExtras.h>

#include "analyzer/report/model/enums.h"
#include "analyzer/report/model/fields.h"
#include "runtime/measurement/json_util.h"

namespace warplint::report::model {

class JsonReader {
 public:
  explicit JsonReader(const measurement::JsonNode& node) : node_(node) {}

  template <class T>
  void add(llvm::StringRef key, T& member, const char* /*description*/) const {
    JsonReader(node_[key]).readValue(member);
  }
  template <class T>
  void add(llvm::StringRef key, std::optional<T>& member, const char* description) const {
    if (node_.hasKey(key)) add(key, member.emplace(), description);
  }
  template <Record T>
  void embed(T& record) const {
    T::declareFields(record, *this);
  }
  /// `record` is present if any of its keys is.
  template <Record T>
  void embed(std::optional<T>& record) const {
    T value;
    KeyFinder finder{node_};
    T::declareFields(value, finder);
    if (finder.isFound) embed(record.emplace());
  }
  template <class T>
  void embed(Map<T>& map, std::span<const KeyInfo> keys) const {
    for (const auto& [key, description] : keys)
      if (node_.hasKey(key)) add(key, map.emplace_back(key, T()).second, description);
  }

  void readValue(std::string& text) const { text = node_.getString(); }
  void readValue(bool& flag) const { flag = node_.getBoolean(); }
  void readValue(double& number) const { number = node_.getDouble(); }
  void readValue(int64_t& number) const { number = node_.getInteger(); }
  void readValue(uint32_t& count) const { count = node_.getCount(); }
  void readValue(uint64_t& count) const { count = node_.getCount<uint64_t>(); }
  void readValue(ir::Dim3& shape) const { shape = node_.getDim3(); }
  void readValue(Rounded& number) const { number.value = node_.getDouble(); }
  void readValue(Number& number) const {
    const auto count = node_.getValue().getAsUINT64();
    number = count ? Number(*count) : Number(node_.getDouble());
  }
  void readValue(Version& /*version*/) const {
    if (const int64_t number = node_.getInteger(); number != Version::kNumber)
      node_.throwError("cannot be " + std::to_string(number));
  }
  template <Enum T>
  void readValue(T& value) const {
    const std::string name = node_.getString();
    const auto names = getEnumNames(value);
    const auto index = static_cast<size_t>(llvm::find(names, name) - names.begin());
    if (index == names.size()) node_.throwError("cannot be '" + name + "'");
    value = static_cast<T>(index);
  }
  template <class T>
  void readValue(Nullable<T>& value) const {
    if (!node_.getValue().getAsNull()) readValue(value.emplace());
  }
  template <class T>
  void readValue(std::vector<T>& items) const {
    node_.forEachItem([&](const measurement::JsonNode& item) {
      JsonReader(item).readValue(items.emplace_back());
    });
  }
  template <class T>
  void readValue(Sequence<T>& sequence) const {
    std::vector<T> items;
    readValue(items);
    sequence = Sequence<T>(std::move(items));
  }
  /// The entries are sorted by key, because LLVM's parser does not keep their order.
  template <class T>
  void readValue(Map<T>& map) const {
    for (const llvm::StringRef key : getSortedKeys())
      add(key, map.emplace_back(key.str(), T()).second, "");
  }
  template <Record T>
  void readValue(T& record) const {
    embed(record);
  }

 private:
  struct KeyFinder {
    const measurement::JsonNode& node;
    bool isFound = false;

    void add(llvm::StringRef key, const auto& /*member*/, const char* /*description*/) {
      isFound |= node.hasKey(key);
    }
  };

  [[nodiscard]] std::vector<llvm::StringRef> getSortedKeys() const {
    std::vector<llvm::StringRef> keys;
    for (const auto& entry : node_.getObject()) keys.emplace_back(entry.first);
    llvm::sort(keys);
    return keys;
  }

  const measurement::JsonNode& node_;
};

template <Record T>
T readRecord(const measurement::JsonNode& node) {
  T record;
  JsonReader(node).readValue(record);
  return record;
}

}  // namespace warplint::report::model
