#include "analyzer/source/functions.h"

namespace warplint::source {

std::vector<FunctionRange> findFunctions(const Tokens& tokens) {
  std::vector<FunctionRange> functions;
  uint32_t nameIndex = Token::kNone;
  bool isPython = false;
  for (uint32_t index = 0; index < tokens.code.size(); ++index) {
    const Token& token = tokens.code[index];
    // A Python function is assumed to extend to the next `def`.
    if (tokens[index] == "def" && tokens[index + 2] == "(") {
      if (isPython) functions.back().lastLine = token.line - 1;
      functions.push_back({tokens[index + 1].str(), token.line, tokens.code.back().line});
      isPython = true;
    }
    if (isPython || tokens[index] == ";") nameIndex = Token::kNone;
    if (token.matchIndex == Token::kNone || token.matchIndex < index) continue;
    if (tokens[index] == "(") {
      // Skip attributes such as __launch_bounds__, which also have parentheses.
      if (nameIndex == Token::kNone && index > 0 && !tokens[index - 1].ends_with("__"))
        nameIndex = index - 1;
      index = token.matchIndex;
    } else if (tokens[index] == "{" && nameIndex != Token::kNone) {
      functions.push_back(
          {tokens.code[nameIndex].isIdentifier() ? tokens[nameIndex].str() : "operator",
           tokens.code[nameIndex].line, tokens.code[token.matchIndex].line});
      index = token.matchIndex;
      nameIndex = Token::kNone;
    }
  }
  return functions;
}

}  // namespace warplint::source
