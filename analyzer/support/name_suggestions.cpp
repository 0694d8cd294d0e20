#include "analyzer/support/name_suggestions.h"

#include <llvm/ADT/StringExtras.h>

#include "passes/ir/error.h"
#include "passes/lint/finding.h"

namespace warplint::support {

std::vector<llvm::StringRef> getRuleNames() {
  std::vector<llvm::StringRef> names;
  llvm::transform(lint::getAllRules(), std::back_inserter(names),
                  [](const lint::Rule& rule) { return rule.name; });
  names.insert(names.end(), {kBudgetRule, kUnusedSuppressionRule});
  return names;
}

void validateName(llvm::StringRef kind, llvm::StringRef name,
                  llvm::ArrayRef<llvm::StringRef> validNames) {
  if (llvm::is_contained(validNames, name)) return;
  const auto computeDistance = [&](llvm::StringRef candidate) {
    return name.size() > 2 && candidate.contains(name)
               ? 1
               : name.take_front(100).edit_distance_insensitive(candidate);
  };
  const llvm::StringRef closestName = std::ranges::min(validNames, {}, computeDistance);
  throw ir::Error("unknown " + kind.str() + " '" + name.str() + "'; " +
                  (computeDistance(closestName) <= std::max<size_t>(2, closestName.size() / 3)
                       ? "did you mean '" + closestName.str() + "'?"
                       : "expected one of: " + llvm::join(validNames, ", ")));
}

}  // namespace warplint::support
