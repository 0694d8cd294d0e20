#include "analyzer/source/tokens.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace warplint::source {
namespace {

using llvm::StringRef;

bool isIdentifierCharacter(char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); }
bool isLineEnd(char c) { return c == '\n' || c == '\r'; }
bool isOpeningBracket(StringRef text) { return text == "(" || text == "[" || text == "{"; }
bool isClosingBracket(StringRef text) { return text == ")" || text == "]" || text == "}"; }

size_t getNumberLength(StringRef text) {
  size_t length = 1;
  while (length < text.size() &&
         (isIdentifierCharacter(text[length]) || text[length] == '.' || text[length] == '\'' ||
          (StringRef("+-").contains(text[length]) && StringRef("eEpP").contains(text[length - 1]))))
    ++length;
  return length;
}

/// Returns the length of the string or character literal that starts `text`. An unterminated
/// literal ends at the end of its line.
size_t getQuotedLength(StringRef text) {
  size_t length = 1;
  while (length < text.size() && text[length] != text[0] && !isLineEnd(text[length]))
    length += text[length] == '\\' ? 2 : 1;
  return length < text.size() && text[length] == text[0] ? length + 1 : length;
}

size_t getTokenLength(StringRef text) {
  if (text.starts_with("R\"")) {
    const std::string terminator =
        ")" + text.drop_front(2).take_front(16).split('(').first.str() + "\"";
    if (const size_t offset = text.find(terminator); offset != StringRef::npos)
      return offset + terminator.size();
  }
  if (llvm::isDigit(text[0]) || (text[0] == '.' && text.size() > 1 && llvm::isDigit(text[1])))
    return getNumberLength(text);
  if (isIdentifierCharacter(text[0])) return text.take_while(isIdentifierCharacter).size();
  if (text[0] == '"' || text[0] == '\'') return getQuotedLength(text);
  for (const StringRef twoCharacterOperator :
       {"::", "->", "++", "--", "&&", "||",
        "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="})
    if (text.starts_with(twoCharacterOperator)) return 2;
  return 1;
}

void linkBrackets(std::vector<Token>& tokens) {
  uint32_t openIndex = Token::kNone;
  for (uint32_t i = 0; i < tokens.size(); ++i) {
    if (isClosingBracket(tokens[i].text) && openIndex != Token::kNone) {
      tokens[i].matchIndex = openIndex;
      tokens[openIndex].matchIndex = i;
      openIndex = tokens[openIndex].parentIndex;
    }
    tokens[i].parentIndex = openIndex;
    if (isOpeningBracket(tokens[i].text)) openIndex = i;
  }
}

}  // namespace

bool Token::isIdentifier() const {
  return isIdentifierCharacter(text.front()) && !llvm::isDigit(text.front()) && text.back() != '"';
}
bool Token::isNumber() const {
  return llvm::isDigit(text.front()) || (text.front() == '.' && text.size() > 1);
}

Tokens::Tokens(StringRef text, bool isPython) {
  text.consume_front("\xef\xbb\xbf");
  uint32_t line = 1;
  bool inDirective = false;
  const auto consumeBytes = [&](size_t size) {
    const StringRef consumed = text.take_front(size);
    text = text.drop_front(consumed.size());
    for (const char& c : consumed)
      line += c == '\n' || (c == '\r' && (&c + 1 == text.end() || (&c)[1] != '\n')) ? 1 : 0;
    return consumed;
  };
  while (!text.empty()) {
    const uint32_t startLine = line;
    if (isPython ? text.starts_with("#") : text.starts_with("//") || text.starts_with("/*")) {
      const bool isBlockComment = consumeBytes(isPython ? 1 : 2) == "/*";
      comments.push_back({consumeBytes(isBlockComment ? text.find("*/") : text.find_if(isLineEnd)),
                          startLine, static_cast<uint32_t>(code.size())});
      if (isBlockComment) consumeBytes(2);
    } else if (text[0] == '\\' && text.size() > 1 && isLineEnd(text[1])) {
      consumeBytes(text.starts_with("\\\r\n") ? 3 : 2);
    } else if (llvm::isSpace(text[0])) {
      inDirective &= !isLineEnd(consumeBytes(1).front());
    } else if (text[0] == '#' && !inDirective) {
      consumeBytes(1);
      inDirective = true;
      directives.emplace_back();
    } else {
      (inDirective ? directives.back() : code)
          .push_back({consumeBytes(getTokenLength(text)), startLine});
    }
  }
  linkBrackets(code);
}

TokenRange Tokens::getLineTokens(uint32_t line) const {
  const auto range = std::ranges::equal_range(code, line, {}, &Token::line);
  return TokenRange(code).slice(static_cast<size_t>(range.begin() - code.begin()), range.size());
}

TokenRange Tokens::getBracketContents(uint32_t openIndex) const {
  if (openIndex >= code.size() || code[openIndex].matchIndex == Token::kNone ||
      code[openIndex].matchIndex < openIndex)
    return {};
  return TokenRange(code).slice(openIndex + 1, code[openIndex].matchIndex - openIndex - 1);
}

uint32_t Tokens::findStatementStart(uint32_t index) const {
  while (index > 0 && index - 1 != code[index].parentIndex) {
    const Token& previous = code[index - 1];
    // A closing brace ends a statement, unless it ends an initializer in a comma-separated list.
    if (previous.text == ";" || (previous.text == "}" && code[index].text != ",")) break;
    index = isClosingBracket(previous.text) && previous.matchIndex != Token::kNone
                ? previous.matchIndex
                : index - 1;
  }
  return index;
}

bool Tokens::containsToken(StringRef word) const {
  return llvm::any_of(code, [&](const Token& token) { return token.text == word; });
}

std::vector<TokenRange> splitList(TokenRange tokens, bool matchAngles) {
  std::vector<TokenRange> items;
  size_t startIndex = 0;
  int depth = 0;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    depth += isOpeningBracket(token.text) || (matchAngles && token.text == "<")   ? 1
             : isClosingBracket(token.text) || (matchAngles && token.text == ">") ? -1
                                                                                  : 0;
    if (depth != 0 || token.text != ",") continue;
    items.push_back(tokens.slice(startIndex, index - startIndex));
    startIndex = index + 1;
  }
  if (!tokens.empty()) items.push_back(tokens.drop_front(startIndex));
  return items;
}

size_t findClosingBracket(TokenRange tokens, size_t openIndex) {
  int depth = 0;
  for (size_t i = openIndex; i < tokens.size(); ++i) {
    depth += isOpeningBracket(tokens[i].text) ? 1 : isClosingBracket(tokens[i].text) ? -1 : 0;
    if (depth == 0) return i;
  }
  return tokens.size();
}

}  // namespace warplint::source
