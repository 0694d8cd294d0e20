#include "analyzer/project/kernel_filter.h"

#include <llvm/ADT/ArrayRef.h>

#include <regex>

#include "analyzer/source/signature.h"
#include "passes/ir/error.h"

namespace warplint::project {

KernelFilter makeKernelFilter(const std::optional<std::string>& pattern) {
  if (!pattern) return [](const std::string&) { return true; };
  try {
    return [regex = std::regex(*pattern, std::regex::nosubs)](const std::string& symbol) {
      return llvm::any_of(
          std::array{symbol, source::demangleSymbol(symbol), source::getQualifiedName(symbol)},
          [&](const std::string& name) { return std::regex_search(name, regex); });
    };
  } catch (const std::regex_error& error) {
    throw ir::Error("the kernel pattern '" + *pattern +
                    "' is not a regular expression: " + error.what());
  }
}

std::string formatNoMatchError(const std::string& pattern,
                               const std::vector<std::string>& symbols) {
  constexpr size_t kMaxNames = 12;
  std::string message = "no kernel matches '" + pattern + "'. Available kernels:";
  for (const std::string& symbol : llvm::ArrayRef(symbols).take_front(kMaxNames))
    message += "\n  " + source::demangleSymbol(symbol);
  if (symbols.size() > kMaxNames)
    message += "\n  and " + std::to_string(symbols.size() - kMaxNames) + " more";
  return message;
}

}  // namespace warplint::project
