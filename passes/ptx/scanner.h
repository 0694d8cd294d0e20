// The PTX lexer, which produces one token at a time. Copy a `Scanner` to look ahead.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>

namespace warplint::ptx {

class Scanner {
 public:
  explicit Scanner(llvm::StringRef text);

  /// Returns the current token, which is empty at the end of the text. A directive token ends at
  /// the next dot; an opcode or a name includes its dots.
  [[nodiscard]] llvm::StringRef peekToken() const { return token_; }
  [[nodiscard]] uint32_t getLine() const { return line_; }
  [[nodiscard]] bool isAtDirective() const { return token_.starts_with("."); }
  [[nodiscard]] bool isAtNumber() const;
  [[nodiscard]] bool isAtName() const;

  /// These three consume the current token. They throw an `Error` at the end of the text, or if the
  /// token is not the expected one.
  llvm::StringRef consumeToken();
  void expectToken(llvm::StringRef token);
  uint32_t consumeNumber();

  /// Consumes the current token if it equals `token`, and returns whether it did.
  bool acceptToken(llvm::StringRef token);
  /// Skips past the next semicolon or the next brace-enclosed block, whichever comes first.
  void skipStatement();
  void skipLine();
  [[noreturn]] void throwSyntaxError(const std::string& message) const;

 private:
  void scanNextToken();

  llvm::StringRef remainingText_;
  llvm::StringRef token_;
  uint32_t line_ = 1;
  /// The line of the most recently consumed token.
  uint32_t consumedTokenLine_ = 1;
};

}  // namespace warplint::ptx
