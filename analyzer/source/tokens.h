// A lexer for CUDA source, without preprocessing. Tokens are sufficient to find launches, comments
// and columns; the heuristics built on them return no result when the code is ambiguous.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <vector>

namespace warplint::source {

struct Token {
  static constexpr uint32_t kNone = ~0U;

  /// An identifier or keyword, a number, a quoted literal, or an operator. `<<` and `>>` are split
  /// into single characters.
  llvm::StringRef text;
  uint32_t line = 0;
  /// Token indices of the innermost enclosing opening bracket and, if this token is a bracket, of
  /// the matching bracket.
  uint32_t parentIndex = kNone;
  uint32_t matchIndex = kNone;

  /// Returns true for an identifier or a keyword.
  [[nodiscard]] bool isIdentifier() const;
  [[nodiscard]] bool isNumber() const;
  /// Returns true if `next` follows this token with no whitespace in between.
  [[nodiscard]] bool isAdjacentTo(const Token& next) const {
    return text.end() == next.text.begin();
  }
};

struct Comment {
  /// The comment text without its delimiters.
  llvm::StringRef text;
  uint32_t line = 0;
  /// The index of the first token after the comment.
  uint32_t nextTokenIndex = 0;
};

using TokenRange = llvm::ArrayRef<Token>;

/// The tokens of one file. They point into the text, which must outlive them. LF, CR and CRLF each
/// count as one line terminator.
struct Tokens {
  /// `isPython` selects `#` comments. In other respects the C++ rules are close enough for Python.
  explicit Tokens(llvm::StringRef text, bool isPython = false);

  std::vector<Token> code;
  /// The tokens of each preprocessor directive, after its `#`.
  std::vector<std::vector<Token>> directives;
  std::vector<Comment> comments;

  /// Returns the text of token `index`, or an empty string if it is out of range, so that lookahead
  /// and lookbehind need no bounds check.
  [[nodiscard]] llvm::StringRef operator[](size_t index) const {
    return index < code.size() ? code[index].text : "";
  }
  [[nodiscard]] TokenRange getLineTokens(uint32_t line) const;
  [[nodiscard]] uint32_t getIndex(const Token& token) const {
    return static_cast<uint32_t>(&token - code.data());
  }
  /// Returns the tokens between the bracket at `openIndex` and its matching bracket.
  [[nodiscard]] TokenRange getBracketContents(uint32_t openIndex) const;
  /// Returns the index of the first token of the statement or declaration that contains token
  /// `index`.
  [[nodiscard]] uint32_t findStatementStart(uint32_t index) const;
  [[nodiscard]] bool containsToken(llvm::StringRef word) const;
};

/// Splits `tokens` at top-level commas. If `matchAngles` is true, `<` and `>` also count as
/// brackets.
std::vector<TokenRange> splitList(TokenRange tokens, bool matchAngles = false);

/// Returns the index of the bracket that closes the one at `openIndex`, or `tokens.size()` if there
/// is none.
size_t findClosingBracket(TokenRange tokens, size_t openIndex);

/// Whether `word` is one of the space-separated `words`.
inline bool isInWordList(llvm::StringRef word, llvm::StringRef words) {
  return llvm::is_contained(llvm::split(words, ' '), word);
}

}  // namespace warplint::source
