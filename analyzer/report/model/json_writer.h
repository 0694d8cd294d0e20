// Writes any value of the report model as JSON.
#pragma once

#include <llvm/Support/Format.h>
#include <llvm/Support/JSON.h>

#include "analyzer/report/model/enums.h"
#include "analyzer/report/model/fields.h"
#include "analyzer/report/report.h"

namespace warplint::report::model {

class JsonWriter {
 public:
  explicit JsonWriter(llvm::raw_ostream& out) : json_(out) {}

  template <class T>
  void add(llvm::StringRef key, const T& member, const char* /*description*/) {
    json_.attributeBegin(key);
    writeValue(member);
    json_.attributeEnd();
  }
  template <class T>
  void add(llvm::StringRef key, const std::optional<T>& member, const char* description) {
    if (member) add(key, *member, description);
  }
  template <Record T>
  void embed(const T& record) {
    T::declareFields(record, *this);
  }
  template <Record T>
  void embed(const std::optional<T>& record) {
    if (record) embed(*record);
  }
  template <class T>
  void embed(const Map<T>& map, std::span<const KeyInfo> /*keys*/) {
    for (const auto& [key, value] : map) add(key, value, "");
  }

  /// Paths and symbols are arbitrary bytes, so invalid UTF-8 is replaced.
  void writeValue(const std::string& text) {
    if (llvm::json::isUTF8(text))
      json_.value(llvm::StringRef(text));
    else
      json_.value(llvm::json::fixUTF8(text));
  }
  template <class T>
    requires std::is_arithmetic_v<T>
  void writeValue(T number) {
    json_.value(number);
  }
  template <Enum T>
  void writeValue(T value) {
    json_.value(llvm::StringRef(getEnumName(value)));
  }
  void writeValue(Version /*version*/) { json_.value(Version::kNumber); }
  void writeValue(const Number& number) { json_.rawValue(serializeNumber(number)); }
  void writeValue(Rounded number) {
    json_.rawValue([&](llvm::raw_ostream& out) { out << llvm::format("%.4g", number.value); });
  }
  void writeValue(const RawJson& raw) { json_.rawValue(raw.text); }
  template <class T>
  void writeValue(const Nullable<T>& value) {
    if (value)
      writeValue(*value);
    else
      json_.value(nullptr);
  }
  template <std::ranges::range Range>
  void writeValue(const Range& items) {
    json_.arrayBegin();
    for (const auto& item : items) writeValue(item);
    json_.arrayEnd();
  }
  template <class T>
  void writeValue(const Sequence<T>& items) {
    json_.arrayBegin();
    items.forEachItem([&](const T& item) { writeValue(item); });
    json_.arrayEnd();
  }
  template <class T>
  void writeValue(const Map<T>& map) {
    json_.objectBegin();
    embed(map, {});
    json_.objectEnd();
  }
  template <Record T>
  void writeValue(const T& record) {
    json_.objectBegin();
    embed(record);
    json_.objectEnd();
  }

 private:
  llvm::json::OStream json_;
};

/// Writes `report` as one line.
template <Record T>
void writeReport(const T& report, llvm::raw_ostream& out) {
  JsonWriter(out).writeValue(report);
  out << '\n';
}

template <Record T>
std::string serializeRecord(const T& record) {
  std::string text;
  llvm::raw_string_ostream out(text);
  JsonWriter(out).writeValue(record);
  return text;
}

}  // namespace warplint::report::model
