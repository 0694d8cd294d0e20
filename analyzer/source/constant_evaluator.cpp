#include "analyzer/source/constant_evaluator.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <cmath>

#include "analyzer/source/constant_folding.h"
#include "analyzer/source/declarations.h"

namespace warplint::source {

using ir::Dim3;

namespace {

using llvm::StringRef;

/// Limits on the number of tokens parsed or expanded in one evaluation, and on the recursion depth.
constexpr int kMaxSteps = 4000;
constexpr int kMaxDepth = 100;

std::vector<StringRef> getTokenTexts(TokenRange tokens) {
  std::vector<StringRef> texts(tokens.size());
  std::ranges::transform(tokens, texts.begin(), &Token::text);
  return texts;
}

/// A recursive descent parser that evaluates as it parses. It throws `NotConstant` for unsupported
/// input.
class ExpressionParser {
 public:
  explicit ExpressionParser(const ConstantEvaluator& evaluator) : evaluator_(evaluator) {}

  Constant evaluateExpression(TokenRange expression, const Scope& scope) {
    std::vector<Token> expanded;
    expandMacros(expression, expanded);
    TokenRange remaining = expanded;
    const Constant value = parseConditional(remaining, scope);
    if (!remaining.empty()) throw NotConstant();
    return value;
  }

 private:
  /// Counts one step, and holds one level of recursion depth for its lifetime. Throws `NotConstant`
  /// if a limit is exceeded.
  class RecursionGuard {
   public:
    explicit RecursionGuard(ExpressionParser& parser) : depth_(parser.depth_) {
      if (++parser.stepCount_ > kMaxSteps || depth_ >= kMaxDepth) throw NotConstant();
      ++depth_;
    }
    RecursionGuard(const RecursionGuard&) = delete;
    RecursionGuard& operator=(const RecursionGuard&) = delete;
    ~RecursionGuard() { --depth_; }

   private:
    int& depth_;
  };

  static bool consumeToken(TokenRange& remaining, StringRef text) {
    if (remaining.empty() || remaining.front().text != text) return false;
    remaining = remaining.drop_front();
    return true;
  }

  static TokenRange consumeBracketed(TokenRange& remaining) {
    const size_t closeIndex = findClosingBracket(remaining, 0);
    if (closeIndex == 0 || closeIndex == remaining.size()) throw NotConstant();
    return std::exchange(remaining, remaining.drop_front(closeIndex + 1)).slice(1, closeIndex - 1);
  }

  void expandMacros(TokenRange remaining, std::vector<Token>& output) {
    while (!remaining.empty()) {
      const RecursionGuard guard(*this);
      const Token& token = remaining.consume_front();
      const auto match = evaluator_.macros.find(token.text);
      if (match == evaluator_.macros.end()) {
        output.push_back(token);
        continue;
      }
      const ConstantEvaluator::Macro& macro = match->second;
      const std::vector<StringRef> parameterNames =
          macro.parameters.value_or(std::vector<StringRef>());
      const std::vector<TokenRange> arguments =
          splitList(macro.parameters ? consumeBracketed(remaining) : TokenRange());
      if (macro.isAmbiguous || arguments.size() != parameterNames.size()) throw NotConstant();
      std::vector<Token> body;
      for (const Token& bodyToken : macro.body)
        if (const auto name = llvm::find(parameterNames, bodyToken.text);
            name != parameterNames.end())
          llvm::append_range(body, arguments[static_cast<size_t>(name - parameterNames.begin())]);
        else
          body.push_back(bodyToken);
      expandMacros(body, output);
    }
  }

  Constant parseConditional(TokenRange& remaining, const Scope& scope) {
    const Constant condition = parseBinary(remaining, scope, 1);
    if (!consumeToken(remaining, "?")) return condition;
    const Constant trueValue = parseConditional(remaining, scope);
    if (!consumeToken(remaining, ":")) throw NotConstant();
    const Constant falseValue = parseConditional(remaining, scope);
    return convertToDouble(condition) != 0 ? trueValue : falseValue;
  }

  Constant parseBinary(TokenRange& remaining, const Scope& scope, int minPrecedence) {
    Constant lhs = parseUnary(remaining, scope);
    while (!remaining.empty()) {
      const bool isShift = remaining.size() > 1 &&
                           (remaining[0].text == "<" || remaining[0].text == ">") &&
                           remaining[1].text == remaining[0].text;
      const std::string symbol = remaining[0].text.str() + (isShift ? remaining[1].text.str() : "");
      const int precedence = getPrecedence(symbol);
      if (precedence < minPrecedence) break;
      remaining = remaining.drop_front(isShift ? 2 : 1);
      lhs = applyOperator(symbol, lhs, parseBinary(remaining, scope, precedence + 1));
    }
    return lhs;
  }

  Constant parseUnary(TokenRange& remaining, const Scope& scope) {
    const RecursionGuard guard(*this);
    if (remaining.empty()) throw NotConstant();
    if (consumeToken(remaining, "+")) return parseUnary(remaining, scope);
    if (consumeToken(remaining, "-"))
      return applyOperator("-", int64_t{0}, parseUnary(remaining, scope));
    if (consumeToken(remaining, "~"))
      return applyOperator("^", int64_t{-1}, parseUnary(remaining, scope));
    if (consumeToken(remaining, "!"))
      return applyOperator("==", int64_t{0}, parseUnary(remaining, scope));
    if (remaining.front().isNumber()) return parseNumber(remaining.consume_front().text);
    Constant value;
    if (remaining.front().text == "(" || remaining.front().text == "{") {
      const bool isInitializerList = remaining.front().text == "{";
      const TokenRange innerTokens = consumeBracketed(remaining);
      if (getTypeSize(innerTokens)) return convertToType(innerTokens, parseUnary(remaining, scope));
      value = isInitializerList ? evaluateConstructor(innerTokens, scope)
                                : evaluateExpression(innerTokens, scope);
    } else {
      value = parseIdentifier(remaining, scope);
    }
    if (!consumeToken(remaining, ".")) return value;
    const size_t axis = remaining.empty() || remaining.front().text.size() != 1
                            ? StringRef::npos
                            : StringRef("xyz").find(remaining.consume_front().text);
    if (axis == StringRef::npos || !std::holds_alternative<Dim3>(value)) throw NotConstant();
    return int64_t{std::get<Dim3>(value)[axis]};
  }

  std::vector<Constant> evaluateList(TokenRange list, const Scope& scope) {
    std::vector<Constant> values;
    llvm::transform(splitList(list), std::back_inserter(values),
                    [&](TokenRange item) { return evaluateExpression(item, scope); });
    return values;
  }

  /// Evaluates the constructor arguments in `list`: one argument gives its own value, several give
  /// a `dim3`.
  Constant evaluateConstructor(TokenRange list, const Scope& scope) {
    const std::vector<Constant> values = evaluateList(list, scope);
    return values.size() == 1 ? values.front() : makeShape(values);
  }

  Constant parseIdentifier(TokenRange& remaining, const Scope& scope) {
    bool isQualified = consumeToken(remaining, "::");
    while (remaining.size() > 2 && remaining[1].text == "::") {
      isQualified = true;
      remaining = remaining.drop_front(2);
    }
    if (remaining.empty() || !remaining.front().isIdentifier()) throw NotConstant();
    const TokenRange nameToken = std::exchange(remaining, remaining.drop_front()).take_front();
    const StringRef name = nameToken.front().text;
    if (name == "true" || name == "false") return int64_t{name == "true"};
    if (name == "static_cast" && consumeToken(remaining, "<")) {
      const TokenRange type =
          remaining.take_until([](const Token& token) { return token.text == ">"; });
      remaining = remaining.drop_front(std::min(type.size() + 1, remaining.size()));
      return convertToType(type, evaluateExpression(consumeBracketed(remaining), scope));
    }
    if (remaining.empty() || (remaining.front().text != "(" && remaining.front().text != "{"))
      return evaluateVariable(name, isQualified, scope);
    const TokenRange arguments = consumeBracketed(remaining);
    if (name == "sizeof") {
      if (const auto size = getTypeSize(arguments)) return *size;
      throw NotConstant();
    }
    if (name == "dim3" || getTypeSize(nameToken))
      return convertToType(nameToken, evaluateConstructor(arguments, scope));
    return evaluateCall(name, evaluateList(arguments, scope));
  }

  Constant evaluateCall(StringRef name, const std::vector<Constant>& arguments) {
    if (const auto result = evaluateStandardFunction(name, arguments)) return *result;
    for (const Tokens* file : evaluator_.files)
      for (uint32_t i = 1; i + 1 < file->code.size(); ++i) {
        const uint32_t closeIndex = file->code[i + 1].matchIndex;
        if ((*file)[i] != name || (*file)[i + 1] != "(" || closeIndex == Token::kNone ||
            (*file)[closeIndex + 1] != "{")
          continue;
        const std::vector<TokenRange> parameters = splitList(file->getBracketContents(i + 1));
        TokenRange body = file->getBracketContents(closeIndex + 1);
        if (parameters.size() != arguments.size() || !consumeToken(body, "return") || body.empty())
          throw NotConstant();
        Scope calleeScope{file, closeIndex + 2};
        for (const auto [parameter, argument] : llvm::zip(parameters, arguments))
          if (!parameter.empty()) calleeScope.bindings[parameter.back().text] = argument;
        return evaluateExpression(body.drop_back(), calleeScope);
      }
    throw NotConstant();
  }

  Constant evaluateInitializer(const Tokens& file, const Declaration& declaration, Scope scope) {
    if (declaration.isParameter ||
        (!declaration.isConstant(file) && isPossiblyModified(file, declaration)))
      throw NotConstant();
    scope.file = &file;

    scope.tokenIndex = declaration.nameIndex;
    TokenRange remaining = TokenRange(file.code).drop_front(declaration.nameIndex + 1);
    const uint32_t parent = file.code[declaration.nameIndex].parentIndex;
    remaining = remaining.take_until([&](const Token& token) {
      return token.parentIndex == parent && (token.text == ";" || token.text == ",");
    });
    const Constant value = consumeToken(remaining, "=")
                               ? evaluateExpression(remaining, scope)
                               : evaluateConstructor(consumeBracketed(remaining), scope);
    if (declaration.hasSpecifier(file, "auto")) return value;
    const TokenRange type = TokenRange(file.code).slice(
        declaration.startIndex, declaration.nameIndex - declaration.startIndex);
    return convertToType(type.take_while([](const Token& token) {
      return token.isIdentifier() || token.text == "::";
    }),
                         value);
  }

  Constant evaluateVariable(StringRef name, bool isQualified, const Scope& scope) {
    const RecursionGuard guard(*this);
    if (const auto binding = scope.bindings.find(name);
        binding != scope.bindings.end() && !isQualified)
      return binding->second;
    if (const auto declaration =
            isQualified ? std::nullopt : findDeclaration(*scope.file, name, scope.tokenIndex))
      return evaluateInitializer(*scope.file, *declaration, scope);
    // Fall back to constants in headers, namespaces and classes. All declarations of `name` must
    // have the same value.
    std::optional<Constant> commonValue;
    for (const Tokens* file : evaluator_.files)
      for (uint32_t i = 0; i < file->code.size(); ++i)
        if (const auto declaration = (*file)[i] == name ? parseDeclaration(*file, i) : std::nullopt;
            declaration && !declaration->isParameter &&
            (*file)[file->code[i].parentIndex - 1] != ")") {
          const Constant value = evaluateInitializer(*file, *declaration, {});
          if (!declaration->isConstant(*file) || (commonValue && *commonValue != value))
            throw NotConstant();
          commonValue = value;
        }
    if (!commonValue) throw NotConstant();
    return *commonValue;
  }

  const ConstantEvaluator& evaluator_;
  int stepCount_ = 0;
  int depth_ = 0;
};

}  // namespace

ConstantEvaluator::ConstantEvaluator(std::vector<const Tokens*> files,
                                     llvm::ArrayRef<std::string> definitions)
    : files(std::move(files)) {
  for (const Tokens* file : this->files)
    for (const TokenRange line : file->directives) {
      if (line.size() < 2 || line[0].text != "define") continue;
      Macro macro{std::nullopt, line.drop_front(2)};
      if (const size_t closeIndex = findClosingBracket(line, 2);
          line.size() > 2 && line[2].text == "(" && line[1].isAdjacentTo(line[2]) &&
          closeIndex < line.size()) {
        std::vector<StringRef> parameterNames = getTokenTexts(line.slice(3, closeIndex - 3));
        std::erase(parameterNames, ",");
        macro = {parameterNames, line.drop_front(closeIndex + 1)};
      }
      Macro& existingMacro = macros.emplace(line[1].text, macro).first->second;
      existingMacro.isAmbiguous |= getTokenTexts(existingMacro.body) != getTokenTexts(macro.body);
    }
  // A -D flag overrides a definition in the source, which is assumed to be under #ifndef.
  flagTokens_.reserve(definitions.size());
  for (const StringRef definition : definitions)
    macros[definition.split('=').first] = {
        std::nullopt,
        flagTokens_.emplace_back(definition.contains('=') ? definition.split('=').second : "1")
            .code};
}

std::optional<Constant> ConstantEvaluator::evaluateExpression(TokenRange expression,
                                                              const Scope& scope) const {
  try {
    return ExpressionParser(*this).evaluateExpression(expression, scope);
  } catch (const NotConstant&) {
    return std::nullopt;
  }
}

std::optional<Dim3> convertToShape(const std::optional<Constant>& constant) {
  try {
    if (constant)
      return std::holds_alternative<Dim3>(*constant) ? std::get<Dim3>(*constant)
                                                     : makeShape({*constant});
  } catch (const NotConstant&) {
    return std::nullopt;
  }
  return std::nullopt;
}

}  // namespace warplint::source
