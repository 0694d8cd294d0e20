// Finds variable declarations heuristically, from tokens alone.
#pragma once

#include <optional>

#include "analyzer/source/tokens.h"

namespace warplint::source {

struct Declaration {
  /// Token indices of the start of the statement, the declared name, and the end of its scope
  /// (exclusive).
  uint32_t startIndex = 0;
  uint32_t nameIndex = 0;
  uint32_t scopeEndIndex = 0;
  /// True for a function parameter, a template parameter or a loop variable.
  bool isParameter = false;

  /// Returns true if `word`, such as `const`, precedes the name in the declaration.
  [[nodiscard]] bool hasSpecifier(const Tokens& tokens, llvm::StringRef word) const;
  [[nodiscard]] bool isConstant(const Tokens& tokens) const {
    return hasSpecifier(tokens, "const") || hasSpecifier(tokens, "constexpr");
  }
};

/// Returns the declaration of the identifier at token `index`, or nullopt if that token is not
/// being declared.
std::optional<Declaration> parseDeclaration(const Tokens& tokens, uint32_t index);

/// Returns the nearest declaration of `name` before token `useIndex` whose scope contains that
/// token.
std::optional<Declaration> findDeclaration(const Tokens& tokens, llvm::StringRef name,
                                           uint32_t useIndex);

/// Returns true if code in the scope of `declaration` assigns to the variable or takes its address.
bool isPossiblyModified(const Tokens& tokens, const Declaration& declaration);

}  // namespace warplint::source
