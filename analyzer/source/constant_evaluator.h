// Evaluates the host constant expressions that launches use: literals, macros, variables that are
// never modified, `dim3`, `sizeof`, and functions that consist of one `return` statement.
#pragma once

#include <map>
#include <variant>

#include "analyzer/source/tokens.h"
#include "passes/ir/kernel.h"

namespace warplint::source {

using Constant = std::variant<int64_t, double, ir::Dim3>;

/// The location of an expression, which determines name lookup.
struct Scope {
  const Tokens* file = nullptr;
  uint32_t tokenIndex = 0;
  /// The known values of template and function parameters, by name.
  std::map<llvm::StringRef, Constant> bindings{};
};

class ConstantEvaluator {
 public:
  /// `files` are the files of one translation unit, and `definitions` its -D flags, such as "N=4".
  /// Both the tokens and the strings must outlive this object.
  ConstantEvaluator(std::vector<const Tokens*> files, llvm::ArrayRef<std::string> definitions);

  /// Returns the value of `expression` in `scope`, or nullopt if it is not provably constant.
  [[nodiscard]] std::optional<Constant> evaluateExpression(TokenRange expression,
                                                           const Scope& scope) const;

  struct Macro {
    std::optional<std::vector<llvm::StringRef>> parameters;
    TokenRange body;
    /// True if the macro has several different definitions. Preprocessor conditionals are not
    /// evaluated, so the active one is unknown.
    bool isAmbiguous = false;
  };

  std::vector<const Tokens*> files;
  std::map<llvm::StringRef, Macro> macros;

 private:
  std::vector<Tokens> flagTokens_;
};

/// Converts an integer or a `dim3` to a launch shape. Returns nullopt if `constant` is absent or
/// out of range.
std::optional<ir::Dim3> convertToShape(const std::optional<Constant>& constant);

}  // namespace warplint::source
