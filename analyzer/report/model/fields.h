// The building blocks of the report model, which is the single definition of every JSON report.
//
// A record is a plain struct that declares the key and the description of each member once:
//
//   struct Location {
//     std::string file;
//     static constexpr RecordType kType{"SourceLocation", "A line of a source file."};
//     static void declareFields(auto& self, auto& fields) {
//       fields.add("file", self.file, "The path of the file.");
//     }
//   };
//
// json_writer.h, json_reader.h and json_schema.cpp each pass their own `fields` visitor:
//
//   fields.add(key, member, description)  One key. It is absent if `member` is an empty optional.
//   fields.embed(record)                  The keys of `record`, which may be optional, in this
//   object. fields.embed(map, keys)               The entries of `map`, each of which is one of
//   `keys`.
//
// An enum needs an overload of `getEnumNames`. A key that is added to a released report must be
// optional, so that stored reports stay readable. Run `make golden` after any change.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace warplint::report::model {

/// The name and the description of a record in the JSON Schema.
struct RecordType {
  const char* name;
  const char* description;
};

template <class T>
concept Record = requires { T::kType; };

struct KeyInfo {
  const char* key;
  const char* description;
};

/// The version of the report formats. It changes only if a key is removed or changes its meaning.
struct Version {
  static constexpr int kNumber = 1;

  static void declareField(auto& version, auto& fields) {
    fields.add("schema", version, "The version of the report format.");
  }
};

/// A value that is written as `null` if it is empty, whereas an empty `std::optional` is omitted.
template <class T>
struct Nullable : std::optional<T> {
  Nullable() = default;
  Nullable(std::optional<T> value) : std::optional<T>(std::move(value)) {}
  Nullable(T value) : std::optional<T>(std::move(value)) {}
};

/// An integer with all 64 bits, or a floating-point number.
using Number = std::variant<uint64_t, double>;

/// An estimate, which is written with four significant digits.
struct Rounded {
  double value = 0;
};

/// A value that is already serialized, and is written verbatim.
struct RawJson {
  std::string text;
};

/// A JSON object whose keys are data. It is written in insertion order.
template <class T>
struct Map : std::vector<std::pair<std::string, T>> {
  using std::vector<std::pair<std::string, T>>::vector;

  /// Returns the value of `key`, or null if there is none.
  [[nodiscard]] const T* findValue(std::string_view key) const {
    for (const auto& entry : *this)
      if (entry.first == key) return &entry.second;
    return nullptr;
  }
};

/// A JSON array that either stores its items or computes each one on demand. The latter keeps only
/// one item in memory while a long array is written.
template <class T>
class Sequence {
 public:
  Sequence() = default;
  explicit Sequence(std::vector<T> items) : items_(std::move(items)) {}
  Sequence(size_t computedCount, std::function<T(size_t index)> computeItem)
      : computedCount_(computedCount), computeItem_(std::move(computeItem)) {}

  void forEachItem(llvm::function_ref<void(const T&)> visitItem) const {
    for (const T& item : items_) visitItem(item);
    for (size_t i = 0; i < computedCount_; ++i) visitItem(computeItem_(i));
  }

 private:
  std::vector<T> items_;
  size_t computedCount_ = 0;
  std::function<T(size_t)> computeItem_;
};

using StringList = std::vector<std::string>;

}  // namespace warplint::report::model
