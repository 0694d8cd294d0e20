// Constant folding with C++ operators. All integers are treated as signed 64-bit values, which is
// ample for launch settings. These functions throw `NotConstant` if they cannot compute a result.
#pragma once

#include "analyzer/source/constant_evaluator.h"

namespace warplint::source {

struct NotConstant : std::exception {};

Constant parseNumber(llvm::StringRef text);
double convertToDouble(const Constant& constant);
ir::Dim3 makeShape(const std::vector<Constant>& dimensions);

/// Returns the precedence of the binary operator `symbol` (higher binds tighter), or 0 if it is not
/// a binary operator.
int getPrecedence(llvm::StringRef symbol);
Constant applyOperator(llvm::StringRef symbol, const Constant& lhs, const Constant& rhs);
/// Evaluates a call to `min`, `max`, `ceil` or `floor`. Returns nullopt for any other function.
std::optional<Constant> evaluateStandardFunction(llvm::StringRef name,
                                                 const std::vector<Constant>& arguments);

/// Returns the size of `type` in bytes, or nullopt if it is not a built-in type.
std::optional<int64_t> getTypeSize(TokenRange type);
/// Converts `value` to `type`, which may also contain other declaration specifiers.
Constant convertToType(TokenRange type, const Constant& value);

}  // namespace warplint::source
