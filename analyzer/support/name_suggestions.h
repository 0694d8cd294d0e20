// Validates names that users type, and suggests a correction for a misspelled one.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace warplint::support {

// Names of the rules that are implemented outside the lint engine.
constexpr const char* kBudgetRule = "budget";
constexpr const char* kUnusedSuppressionRule = "unused-suppression";

/// Returns the names of the lint engine's rules, followed by `kBudgetRule` and
/// `kUnusedSuppressionRule`.
std::vector<llvm::StringRef> getRuleNames();

/// Throws an `Error` if `name` is not in `validNames`. The message suggests the closest valid name
/// by edit distance, or lists them all. `kind` is the noun for the message, such as "rule".
void validateName(llvm::StringRef kind, llvm::StringRef name,
                  llvm::ArrayRef<llvm::StringRef> validNames);

}  // namespace warplint::support
