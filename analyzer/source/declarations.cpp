#include "analyzer/source/declarations.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::source {
namespace {

using llvm::StringRef;

bool isOneOf(StringRef text, std::initializer_list<StringRef> candidates) {
  return llvm::is_contained(candidates, text);
}

/// Returns true if the tokens in [`startIndex`, `nameIndex`) look like a type, such as `const
/// std::size_t` or `float* __restrict__`.
bool isTypeSpecifier(const Tokens& tokens, uint32_t startIndex, uint32_t nameIndex) {
  if (startIndex == nameIndex || tokens[nameIndex - 1] == "::" ||
      isOneOf(tokens[startIndex], {"return", "else", "case", "goto", "delete", "do", "throw"}))
    return false;
  int angleDepth = 0;
  for (uint32_t i = startIndex; i < nameIndex; ++i) {
    const Token& token = tokens.code[i];
    angleDepth += token.text == "<" ? 1 : token.text == ">" ? -1 : 0;
    if (angleDepth < 0) return false;
    if (token.text == "(" && i > startIndex && token.matchIndex < nameIndex &&
        (tokens[i - 1].starts_with("__") || tokens[i - 1] == "alignas"))
      i = token.matchIndex;
    else if (angleDepth == 0 && !token.isIdentifier() &&
             (i == startIndex || !isOneOf(token.text, {"::", "*", "&", ">"})))
      return false;
  }
  return angleDepth == 0 || tokens[startIndex] == "template";
}

/// Returns true if `nameIndex` is a declarator after the first, such as `b` in `int a = 1, b = 2;`.
bool continuesDeclaration(const Tokens& tokens, uint32_t startIndex, uint32_t nameIndex) {
  if (tokens[nameIndex - 1] != ",") return false;
  uint32_t firstNameIndex = startIndex;
  while (firstNameIndex < nameIndex && !isOneOf(tokens[firstNameIndex + 1], {"=", ",", "[", "{"}) &&
         (tokens[firstNameIndex + 1] != "(" || tokens[firstNameIndex].starts_with("__")))
    ++firstNameIndex;
  return firstNameIndex < nameIndex && tokens.code[firstNameIndex].isIdentifier() &&
         isTypeSpecifier(tokens, startIndex, firstNameIndex);
}

/// Returns the token index at which a parameter's scope ends: the end of the braced body after
/// `index`, or else of the single statement.
uint32_t findBodyEnd(const Tokens& tokens, uint32_t index) {
  while (index < tokens.code.size() && !isOneOf(tokens[index], {"{", ";"})) ++index;
  return tokens[index] == "{" ? tokens.code[index].matchIndex : index;
}

}  // namespace

bool Declaration::hasSpecifier(const Tokens& tokens, StringRef word) const {
  for (uint32_t i = startIndex; i < nameIndex && tokens[i] != "="; ++i)
    if (tokens[i] == word) return true;
  return false;
}

std::optional<Declaration> parseDeclaration(const Tokens& tokens, uint32_t index) {
  const uint32_t parentIndex = tokens.code[index].parentIndex;
  if (!tokens.code[index].isIdentifier() ||
      !isOneOf(tokens[index + 1], {"=", "(", "{", "[", ";", ",", ")", ":", ">"}))
    return std::nullopt;
  uint32_t startIndex = tokens.findStatementStart(index);
  if (tokens[parentIndex] == "(") {
    const uint32_t closeIndex = tokens.code[parentIndex].matchIndex;
    uint32_t itemStartIndex = index;
    while (itemStartIndex > startIndex && tokens[itemStartIndex - 1] != ",") --itemStartIndex;
    // A call argument such as `a * b` also looks like a pointer declaration, but no body follows a
    // call.
    if (closeIndex == Token::kNone ||
        !(isTypeSpecifier(tokens, itemStartIndex, index) ||
          continuesDeclaration(tokens, startIndex, index)) ||
        (tokens[parentIndex - 1] != "for" &&
         (isOneOf(tokens[parentIndex - 1], {"if", "while", "switch"}) ||
          tokens[findBodyEnd(tokens, closeIndex)] != "}" ||
          !(tokens[closeIndex + 1] == "{" || tokens.code[closeIndex + 1].isIdentifier() ||
            tokens[closeIndex + 1] == "->"))))
      return std::nullopt;
    return Declaration{itemStartIndex, index, findBodyEnd(tokens, closeIndex), true};
  }
  if (tokens[parentIndex] == "[" || !(isTypeSpecifier(tokens, startIndex, index) ||
                                      continuesDeclaration(tokens, startIndex, index)))
    return std::nullopt;
  if (tokens[startIndex] == "template")
    return Declaration{startIndex, index, findBodyEnd(tokens, index), true};
  return Declaration{
      startIndex, index,
      parentIndex == Token::kNone ? Token::kNone : tokens.code[parentIndex].matchIndex};
}

std::optional<Declaration> findDeclaration(const Tokens& tokens, StringRef name,
                                           uint32_t useIndex) {
  for (auto i = static_cast<uint32_t>(std::min<size_t>(useIndex, tokens.code.size())); i-- > 0;)
    if (tokens[i] == name)
      if (const auto declaration = parseDeclaration(tokens, i);
          declaration && declaration->scopeEndIndex > useIndex)
        return declaration;
  return std::nullopt;
}

bool isPossiblyModified(const Tokens& tokens, const Declaration& declaration) {
  const StringRef name = tokens[declaration.nameIndex];
  for (size_t i = declaration.nameIndex + 1;
       i < std::min<size_t>(declaration.scopeEndIndex, tokens.code.size()); ++i) {
    if (tokens[i] != name || isOneOf(tokens[i - 1], {".", "->"})) continue;
    const size_t nextIndex = tokens[i + 1] == "." ? i + 3 : i + 1;
    const bool isShiftAssignment =
        isOneOf(tokens[nextIndex], {"<", ">"}) && isOneOf(tokens[nextIndex + 1], {"<=", ">="});
    const bool isStreamInput =
        tokens[i - 1] == ">" && tokens[i - 2] == ">" &&
        tokens[tokens.findStatementStart(static_cast<uint32_t>(i))].contains("cin");
    if (isOneOf(tokens[nextIndex],
                {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "++", "--"}) ||
        isShiftAssignment || isStreamInput || isOneOf(tokens[i - 1], {"++", "--"}) ||
        (tokens[i - 1] == "&" && isOneOf(tokens[i - 2], {"(", ",", "=", "{"})))
      return true;
  }
  return false;
}

}  // namespace warplint::source
