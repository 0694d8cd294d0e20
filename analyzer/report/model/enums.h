// The JSON spelling of each enum in the report model. `getEnumNames` returns the names indexed by
// enumerator value; its argument only selects the overload.
#pragma once

#include "analyzer/check/diff.h"
#include "analyzer/measure/doctor.h"
#include "runtime/measurement/compare.h"

namespace warplint::report::model {

template <class... Enum>
constexpr auto makeEnumNames(Enum... values) {
  std::array<std::string_view, sizeof...(Enum)> names;
  ((names.at(static_cast<size_t>(values)) = getName(values)), ...);
  return names;
}

constexpr auto getEnumNames(ir::Basis /*tag*/) {
  using enum ir::Basis;
  return makeEnumNames(Exact, Measured, Assumed, Estimated, Unknown);
}

constexpr auto getEnumNames(lint::Severity /*tag*/) {
  return makeEnumNames(lint::Severity::Note, lint::Severity::Warning);
}

constexpr auto getEnumNames(ir::CodeLevel /*tag*/) { return std::array{"sass", "ptx"}; }
constexpr auto getEnumNames(timing::Bound /*tag*/) { return timing::kBoundNames; }
constexpr auto getEnumNames(diagnostics::Fix::Kind /*tag*/) {
  return std::array{"safe", "changes-precision", "unchecked"};
}
constexpr auto getEnumNames(check::KernelChange::Kind /*tag*/) {
  return std::array{"changed", "added", "removed"};
}
constexpr auto getEnumNames(measurement::CheckStatus /*tag*/) {
  return measurement::kCheckStatusNames;
}
constexpr auto getEnumNames(measure::HealthCheck::State /*tag*/) {
  return std::array{"ok", "problem", "unchecked"};
}

template <class T>
concept Enum = std::is_enum_v<T>;

template <Enum T>
constexpr std::string_view getEnumName(T value) {
  return getEnumNames(value).at(static_cast<size_t>(value));
}

}  // namespace warplint::report::model
