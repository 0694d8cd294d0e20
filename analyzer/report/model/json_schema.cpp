#include "analyzer/report/model/json_schema.h"

#include <llvm/Support/JSON.h>

#include "analyzer/report/model/doctor.h"
#include "analyzer/report/model/page.h"

namespace warplint::report::model {
namespace {

using llvm::json::Array;
using llvm::json::Object;

/// Collects the properties of one record. The schemas of the records that it refers to are added to
/// the shared `definitions`. The argument of `makeSchema` only selects the overload.
class SchemaBuilder {
 public:
  explicit SchemaBuilder(Object& definitions) : definitions_(definitions) {}

  template <class T>
  void add(const char* key, const T& member, const char* description) {
    addProperty(key, makeSchema(member), description);
    if (optionalDepth_ == 0) requiredKeys_.push_back(key);
  }
  template <class T>
  void add(const char* key, const std::optional<T>& /*member*/, const char* description) {
    addProperty(key, makeSchema(T()), description);
  }
  template <Record T>
  void embed(const T& record) {
    T::declareFields(record, *this);
  }
  template <Record T>
  void embed(const std::optional<T>& /*record*/) {
    ++optionalDepth_;
    embed(T());
    --optionalDepth_;
  }
  template <class T>
  void embed(const Map<T>& /*map*/, std::span<const KeyInfo> keys) {
    for (const auto& [key, description] : keys) addProperty(key, makeSchema(T()), description);
  }

  template <Record T>
  Object makeSchema(const T& record) {
    if (definitions_.get(T::kType.name) == nullptr) {
      SchemaBuilder builder(definitions_);
      builder.embed(record);
      builder.addDefinition(T::kType);
    }
    return makeReference(T::kType);
  }

 private:
  static Object makeType(const char* type) { return Object{{"type", type}}; }
  static Object makeReference(const RecordType& type) {
    return Object{{"$ref", std::string("#/$defs/") + type.name}};
  }
  static Object makeInteger(int minimum) {
    return Object{{"type", "integer"}, {"minimum", minimum}};
  }
  static Object makeArray(Object item, std::optional<size_t> size = std::nullopt) {
    Object schema{{"type", "array"}, {"items", std::move(item)}};
    if (size)
      for (const char* key : {"minItems", "maxItems"}) schema[key] = *size;
    return schema;
  }

  static Object makeSchema(const std::string& /*tag*/) { return makeType("string"); }
  static Object makeSchema(bool /*tag*/) { return makeType("boolean"); }
  static Object makeSchema(double /*tag*/) { return makeType("number"); }
  static Object makeSchema(Rounded /*tag*/) { return makeType("number"); }
  static Object makeSchema(const Number& /*tag*/) { return makeType("number"); }
  static Object makeSchema(int64_t /*tag*/) { return makeType("integer"); }
  static Object makeSchema(uint32_t /*tag*/) { return makeInteger(0); }
  static Object makeSchema(uint64_t /*tag*/) { return makeInteger(0); }
  static Object makeSchema(const ir::Dim3& shape) {
    return makeArray(makeInteger(1), shape.size());
  }
  static Object makeSchema(Version /*tag*/) { return Object{{"const", Version::kNumber}}; }
  template <Enum T>
  static Object makeSchema(T value) {
    Array names;
    for (const llvm::StringRef name : getEnumNames(value)) names.push_back(name);
    return Object{{"enum", std::move(names)}};
  }
  template <class T>
  Object makeSchema(const Nullable<T>& /*tag*/) {
    Object schema = makeSchema(T());
    schema["type"] = Array{schema["type"], "null"};
    return schema;
  }
  template <class T>
  Object makeSchema(const std::vector<T>& /*tag*/) {
    return makeArray(makeSchema(T()));
  }
  template <class T>
  Object makeSchema(const Sequence<T>& /*tag*/) {
    return makeArray(makeSchema(T()));
  }
  template <class T, size_t kSize>
  Object makeSchema(const std::array<T, kSize>& /*tag*/) {
    return makeArray(makeSchema(T()), kSize);
  }
  template <class T>
  Object makeSchema(const Map<T>& /*tag*/) {
    return Object{{"type", "object"}, {"additionalProperties", makeSchema(T())}};
  }

  void addProperty(const char* key, Object schema, const char* description) {
    schema["description"] = description;
    properties_[key] = std::move(schema);
  }

  void addDefinition(const RecordType& type) {
    definitions_[type.name] = Object{{"type", "object"},
                                     {"description", type.description},
                                     {"properties", std::move(properties_)},
                                     {"required", std::move(requiredKeys_)}};
  }

  Object& definitions_;
  Object properties_;
  Array requiredKeys_;
  /// The number of enclosing embedded records that are optional.
  unsigned optionalDepth_ = 0;
};

}  // namespace

std::string generateJsonSchema() {
  Object definitions;
  SchemaBuilder builder(definitions);
  Array reports{builder.makeSchema(AnalyzeReport<>()), builder.makeSchema(CheckReport()),
                builder.makeSchema(CompileReport<>()), builder.makeSchema(DiffReport()),
                builder.makeSchema(ValidateReport()),  builder.makeSchema(DoctorReport())};
  // No report refers to the data of the HTML page, so these calls only add the definitions.
  builder.makeSchema(PageRow());
  builder.makeSchema(PageKernel());
  builder.makeSchema(PageSource());
  builder.makeSchema(PageErrors());

  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::json::OStream(out, 2).value(
      Object{{"$schema", "https://json-schema.org/draft/2020-12/schema"},
             {"title", "warplint report"},
             {"description",
              "The JSON report of one warplint command. Later releases may add keys without "
              "changing the version, so readers should ignore unknown keys."},
             {"anyOf", std::move(reports)},
             {"$defs", std::move(definitions)}});
  return text + "\n";
}

}  // namespace warplint::report::model
