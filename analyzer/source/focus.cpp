#include "analyzer/source/focus.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "analyzer/source/declarations.h"

namespace warplint::source {

using lint::Focus;

namespace {

using llvm::StringRef;

/// Returns the whole subscript expression whose first `[` is at `openIndex`: from the array name or
/// parenthesized base through the last `]`.
TokenRange getSubscriptRange(const Tokens& tokens, uint32_t openIndex) {
  uint32_t firstIndex = openIndex - 1;
  if (tokens[firstIndex] == ")" && tokens.code[firstIndex].matchIndex != Token::kNone)
    firstIndex = tokens.code[firstIndex].matchIndex;
  uint32_t lastIndex = openIndex;
  for (uint32_t nextIndex = openIndex;
       tokens[nextIndex] == "[" && tokens.code[nextIndex].matchIndex != Token::kNone;
       nextIndex = lastIndex + 1)
    lastIndex = tokens.code[nextIndex].matchIndex;
  return TokenRange(tokens.code).slice(firstIndex, lastIndex + 1 - firstIndex);
}

bool isAssigned(const Tokens& tokens, const Token& lastToken) {
  uint32_t followingIndex = tokens.getIndex(lastToken) + 1;
  while (tokens[followingIndex] == ")" || tokens[followingIndex] == ".")
    followingIndex += tokens[followingIndex] == "." ? 2 : 1;
  return isInWordList(tokens[followingIndex], "= += -= *= /= |= &= ^= ++ --");
}

/// Returns the subscript or dereference in `line` that best matches `isStore` and `preferShared`.
/// The first one wins a tie.
TokenRange findAccess(const Tokens& tokens, TokenRange line, bool isStore, bool preferShared) {
  TokenRange bestAccess;
  int bestScore = 0;
  for (const Token& token : line) {
    const uint32_t index = tokens.getIndex(token);
    const Token* previous = index == 0 ? nullptr : &tokens.code[index - 1];
    const bool followsOperand =
        previous != nullptr && (previous->isIdentifier() || previous->isNumber() ||
                                previous->text == ")" || previous->text == "]");
    TokenRange access;
    if (token.text == "[" && followsOperand && previous->text != "]" &&
        !parseDeclaration(tokens, index - 1))
      access = getSubscriptRange(tokens, index);
    else if (token.text == "*" && (!followsOperand || previous->text == "return") &&
             &token != &line.back() && tokens[index - 1] != ">")
      access = TokenRange(&token, 2);
    if (access.empty()) continue;
    const auto declaration = findDeclaration(tokens, access.front().text, index);
    const bool isShared = declaration && declaration->hasSpecifier(tokens, "__shared__");
    const bool isLocal = declaration && !declaration->isParameter && !isShared &&
                         tokens[declaration->nameIndex + 1] == "[";
    const int score = 1 + (isShared == preferShared ? 4 : 0) +
                      (isAssigned(tokens, access.back()) == isStore ? 2 : 0) + (isLocal ? 0 : 1);
    if (score > bestScore) std::tie(bestAccess, bestScore) = std::pair(access, score);
  }
  return bestAccess;
}

TokenRange findFirstToken(TokenRange line, llvm::function_ref<bool(const Token&)> predicate) {
  return line.drop_until(predicate).take_front();
}

bool isDivision(const Token& token) { return isInWordList(token.text, "/ % /= %="); }

bool refersToDouble(const Tokens& tokens, const Token& token) {
  if (token.text.starts_with("double")) return true;
  const auto declaration = token.isIdentifier()
                               ? findDeclaration(tokens, token.text, tokens.getIndex(token) + 1)
                               : std::nullopt;
  return declaration && declaration->hasSpecifier(tokens, "double");
}

}  // namespace

bool isDoubleConstant(const Token& token) {
  const StringRef text = token.text;
  if (!token.isNumber())
    return isInWordList(
        text,
        "M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI M_2_SQRTPI M_E M_LN2 M_LN10 M_LOG2E M_LOG10E "
        "M_SQRT2 M_SQRT1_2");
  return !text.starts_with_insensitive("0x") && text.find_first_of(".eE") != StringRef::npos &&
         !llvm::isAlpha(text.back());
}

bool isDoubleFunction(const Tokens& tokens, const Token& token) {
  const uint32_t index = tokens.getIndex(token);
  return tokens[index + 1] == "(" && !isInWordList(tokens[index - 1], ":: . ->") &&
         isInWordList(
             token.text,
             "pow exp exp2 exp10 expm1 log log2 log10 log1p sqrt rsqrt cbrt sin cos tan asin "
             "acos atan atan2 "
             "sinh cosh tanh erf erfc fmod fmin fmax fma hypot floor ceil round fabs");
}

TokenRange findFocusRange(const Tokens& tokens, uint32_t line, Focus focus, bool preferShared) {
  const TokenRange code = tokens.getLineTokens(line);
  const auto isCall = [&](const Token& token) {
    return token.isIdentifier() && tokens[tokens.getIndex(token) + 1] == "(" &&
           !isInWordList(token.text, "if for while switch sizeof") &&
           !isInWordList(token.text,
                         "__launch_bounds__ __cluster_dims__ __maxnreg__ __attribute__");
  };
  switch (focus) {
    case Focus::Load:
    case Focus::Store: return findAccess(tokens, code, focus == Focus::Store, preferShared);
    case Focus::Call:
      if (const TokenRange builtinCall = findFirstToken(code,
                                                        [](const Token& token) {
                                                          return token.text.starts_with("atomic") ||
                                                                 token.text == "printf";
                                                        });
          !builtinCall.empty())
        return builtinCall;
      return findFirstToken(code, isCall);
    case Focus::Kernel: return findFirstToken(code, isCall);
    case Focus::Division: return findFirstToken(code, isDivision);
    case Focus::Double:
      if (const TokenRange constant = findFirstToken(code, isDoubleConstant); !constant.empty())
        return constant;
      return findFirstToken(code,
                            [&](const Token& token) { return isDoubleFunction(tokens, token); });
    case Focus::Condition:
      return findFirstToken(
          code, [](const Token& token) { return isInWordList(token.text, "if switch ?"); });
    case Focus::Statement: break;
  }
  return code;
}

bool isForwardingAccess(const Tokens& tokens, uint32_t line, TokenRange access) {
  const TokenRange code = tokens.getLineTokens(line);
  if (code.empty()) return false;
  const uint32_t parentIndex = code.front().parentIndex;
  if (isInWordList(tokens[tokens.findStatementStart(
                       tokens[parentIndex] == "(" ? parentIndex : tokens.getIndex(code.front()))],
                   "asm __asm__") ||
      llvm::any_of(code,
                   [](const Token& token) { return isInWordList(token.text, "asm __asm__"); }))
    return true;
  // A forwarding access such as `*(float4*)p` or `__ldg(p)` has no index arithmetic, and `p` is a
  // parameter.
  const TokenRange remaining = access.empty() ? code : code.drop_until([&](const Token& token) {
    return &token == access.begin();
  });
  const TokenRange operand = remaining.take_until(
      [&](const Token& token) { return !access.empty() && isInWordList(token.text, "= ; ,"); });
  return llvm::none_of(operand,
                       [](const Token& token) { return isInWordList(token.text, "[ + -"); }) &&
         llvm::any_of(operand, [&](const Token& token) {
           const auto declaration =
               token.isIdentifier() ? findDeclaration(tokens, token.text, tokens.getIndex(token))
                                    : std::nullopt;
           return declaration && declaration->isParameter;
         });
}

lint::SourceQueries makeSourceQueries(const std::vector<std::shared_ptr<const Source>>& sources) {
  const auto makeQuery = [sources](bool (*predicate)(const Tokens&, const Token&)) {
    return [sources, predicate](ir::SourceLine location) -> std::optional<bool> {
      const Source& source = *sources.at(location.file);
      if (!source.text || source.path.ends_with(".ptx")) return std::nullopt;
      return llvm::any_of(source.getTokens().getLineTokens(location.line),
                          [&](const Token& token) { return predicate(source.getTokens(), token); });
    };
  };
  // A call to an upper-case name counts as a division, because it may be a macro that expands to
  // one.
  return {makeQuery([](const Tokens& tokens, const Token& token) {
            return isDivision(token) || (token.isIdentifier() && token.text.upper() == token.text &&
                                         tokens[tokens.getIndex(token) + 1] == "(");
          }),
          makeQuery(refersToDouble)};
}

std::vector<KernelDefinition> findKernelDefinitions(const Tokens& tokens) {
  std::vector<KernelDefinition> definitions;
  for (uint32_t i = 0; i < tokens.code.size(); ++i) {
    if (tokens[i] != "__global__") continue;
    uint32_t nameIndex = Token::kNone;
    uint32_t index = i;
    for (; index < tokens.code.size() && tokens[index] != "{" && tokens[index] != ";"; ++index)
      if (tokens[index] == "(" && tokens.code[index].matchIndex != Token::kNone) {
        if (tokens.code[index - 1].isIdentifier() && !tokens[index - 1].ends_with("__"))
          nameIndex = index - 1;
        index = tokens.code[index].matchIndex;
      }
    if (tokens[index] == "{" && nameIndex != Token::kNone)
      definitions.push_back(
          {&tokens.code[nameIndex], tokens[tokens.findStatementStart(i)] == "template"});
  }
  return definitions;
}

}  // namespace warplint::source
