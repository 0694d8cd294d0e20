#include "passes/ptx/scanner.h"

#include <llvm/ADT/StringExtras.h>

#include "passes/ir/error.h"

namespace warplint::ptx {
namespace {

using llvm::StringRef;

bool isIdentifierChar(char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; }

size_t getTokenLength(StringRef text) {
  size_t length = 1;
  const char firstChar = text.front();
  if (firstChar == '"') {
    while (length < text.size() && text[length] != '"' && text[length] != '\n')
      length += text[length] == '\\' ? 2 : 1;
    return length + 1;
  }
  if (!isIdentifierChar(firstChar) && firstChar != '%' && firstChar != '.') return length;
  while (length < text.size()) {
    const char c = text[length];
    const bool isExponentSign = llvm::isDigit(firstChar) && (c == '-' || c == '+') &&
                                llvm::toLower(text[length - 1]) == 'e' &&
                                text.take_front(length).contains('.');
    if (text.substr(length).starts_with("::"))
      length += 2;
    else if (isIdentifierChar(c) || (c == '.' && firstChar != '.') || isExponentSign)
      ++length;
    else
      break;
  }
  return length;
}

}  // namespace

Scanner::Scanner(StringRef text) : remainingText_(text) {
  remainingText_.consume_front("\xef\xbb\xbf");
  scanNextToken();
}

void Scanner::scanNextToken() {
  consumedTokenLine_ = line_;
  for (size_t skippedLength = 1; skippedLength != 0;
       remainingText_ = remainingText_.substr(skippedLength)) {
    if (remainingText_.starts_with("//"))
      skippedLength = remainingText_.find('\n');
    else if (remainingText_.starts_with("/*"))
      skippedLength = std::min(remainingText_.find("*/", 2), remainingText_.size()) + 2;
    else
      skippedLength =
          remainingText_.take_while([](char c) { return llvm::isSpace(c) || c == '\0'; }).size();
    line_ += static_cast<uint32_t>(remainingText_.take_front(skippedLength).count('\n'));
  }
  token_ = remainingText_.take_front(remainingText_.empty() ? 0 : getTokenLength(remainingText_));
  remainingText_ = remainingText_.drop_front(token_.size());
}

bool Scanner::isAtNumber() const { return !token_.empty() && llvm::isDigit(token_.front()); }

bool Scanner::isAtName() const {
  return !token_.empty() && !isAtNumber() &&
         (isIdentifierChar(token_.front()) || token_.front() == '%');
}

StringRef Scanner::consumeToken() {
  if (token_.empty()) throwSyntaxError("unexpected end of file");
  const StringRef token = token_;
  scanNextToken();
  return token;
}

bool Scanner::acceptToken(StringRef token) {
  if (token_ != token) return false;
  scanNextToken();
  return true;
}

void Scanner::expectToken(StringRef token) {
  if (!acceptToken(token))
    throwSyntaxError("expected '" + token.str() + "', not '" + consumeToken().take_front(40).str() +
                     "'");
}

uint32_t Scanner::consumeNumber() {
  uint32_t value = 0;
  if (token_.getAsInteger(0, value))
    throwSyntaxError("expected a number, not '" + consumeToken().take_front(40).str() + "'");
  scanNextToken();
  return value;
}

void Scanner::skipStatement() {
  for (unsigned depth = 0;;) {
    const StringRef token = consumeToken();
    if (token == "{") ++depth;
    if (token == "}" ? depth <= 1 : token == ";" && depth == 0) return;
    if (token == "}") --depth;
  }
}

void Scanner::skipLine() {
  for (const uint32_t line = line_; line_ == line && !token_.empty();) scanNextToken();
}

void Scanner::throwSyntaxError(const std::string& message) const {
  throw ir::Error("line " + std::to_string(consumedTokenLine_) + " is not valid PTX: " + message);
}

}  // namespace warplint::ptx
