// Selects kernels by a regular expression that the user gives.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace warplint::project {

/// A predicate on the mangled symbol of a kernel.
using KernelFilter = std::function<bool(const std::string&)>;

/// Returns a filter that searches the mangled, demangled and qualified names for `pattern`, or that
/// accepts all kernels if `pattern` is absent. Throws an `Error` if `pattern` is not a valid
/// regular expression.
KernelFilter makeKernelFilter(const std::optional<std::string>& pattern);

/// Returns the error message for a `pattern` that matches none of `symbols`.
std::string formatNoMatchError(const std::string& pattern, const std::vector<std::string>& symbols);

}  // namespace warplint::project
