#include "analyzer/source/annotations.h"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/support/name_suggestions.h"
#include "passes/ir/error.h"

namespace warplint::source {

using ir::Error;

namespace {

using llvm::StringRef;

/// Parses the settings in `text`, written either as command-line options or as `grid=64`.
LaunchHint parseLaunchComment(StringRef text) {
  std::string normalized;
  for (const StringRef fragment : llvm::split(text, ','))
    normalized += (normalized.empty() ? "" : ",") + fragment.trim().str();
  llvm::SmallVector<StringRef> arguments;
  llvm::SplitString(normalized, arguments);
  if (arguments.empty())
    throw Error("expected launch settings, as in 'launch grid=64 block=32,8 n=4096'");
  LaunchHint hint;
  for (size_t i = 0; i < arguments.size(); ++i) {
    StringRef argument = arguments[i];
    const bool isOption = argument.consume_front("--");
    auto [key, value] = argument.split('=');
    if (isOption && !argument.contains('=') && i + 1 < arguments.size()) value = arguments[++i];
    value = value.rtrim(',');
    if (key == "grid" || key == "block" || key == "cluster")
      (key == "grid"    ? hint.grid
       : key == "block" ? hint.block
                        : hint.cluster) = parseShape(value.trim("()"), key);
    else if (uint32_t sharedBytes = 0; key == "shared" && !value.getAsInteger(10, sharedBytes))
      hint.dynamicShared = sharedBytes;
    else if (key == "shared" || value.empty())
      throw Error("'" + arguments[i].str() +
                  "' is not grid=, block=, cluster=, shared= or NAME=VALUE");
    else
      hint.arguments.push_back(parseArgument(key == "arg" ? value : argument.rtrim(',')));
  }
  return hint;
}

std::vector<std::string> parseRuleList(StringRef text) {
  if (!text.consume_front("[") || !text.contains(']'))
    throw Error("expected a rule name, as in 'ignore[bank-conflict] the reason'");
  std::vector<std::string> rules;
  for (const StringRef rule : llvm::split(text.split(']').first, ',')) {
    support::validateName("rule", rule.trim(), support::getRuleNames());
    rules.push_back(rule.trim().str());
  }
  return rules;
}

/// Returns the last line of the statement or declaration head that starts at token `index`, or 0 if
/// `index` is out of range.
uint32_t findStatementEndLine(const Tokens& tokens, uint32_t index) {
  if (index >= tokens.code.size()) return 0;
  const uint32_t parent = tokens.code[index].parentIndex;
  while (index + 1 < tokens.code.size() && (tokens.code[index].parentIndex != parent ||
                                            (tokens[index] != ";" && tokens[index] != "{")))
    ++index;
  return tokens.code[index].line;
}

Suppression makeSuppression(const Source& source, const Comment& comment,
                            std::vector<std::string> rules) {
  const Tokens& tokens = source.getTokens();
  if (!tokens.getLineTokens(comment.line).empty())
    return {comment.line, comment.line, comment.line, std::move(rules)};
  // In Python the comment applies to the next line of code, and to one more line if that is a
  // decorator.
  if (source.path.ends_with(".py") && comment.nextTokenIndex < tokens.code.size())
    return {
        comment.line, comment.line,
        tokens.code[comment.nextTokenIndex].line + (tokens[comment.nextTokenIndex] == "@" ? 1 : 0),
        std::move(rules)};
  return {comment.line, comment.line, findStatementEndLine(tokens, comment.nextTokenIndex),
          std::move(rules)};
}

}  // namespace

Annotations parseAnnotations(const Source& source) {
  Annotations result;
  if (!source.text || source.text->find("warplint:") == std::string::npos) return result;
  const Tokens& tokens = source.getTokens();
  for (const Comment& comment : tokens.comments) {
    StringRef text = comment.text.ltrim("/*! \t");
    if (!text.consume_front("warplint:")) continue;
    const StringRef directive = text.ltrim().take_while(llvm::isAlpha);
    text = text.ltrim().drop_front(directive.size()).trim();
    try {
      support::validateName("directive", directive, {"ignore", "launch"});
      if (directive == "ignore")
        result.suppressions.push_back(makeSuppression(source, comment, parseRuleList(text)));
      else
        result.launches.push_back({comment.line, makeSuppression(source, comment, {}).lastLine,
                                   parseLaunchComment(text)});
    } catch (const Error& error) {
      throw Error(source.path + ":" + std::to_string(comment.line) + ": " + error.what());
    }
  }
  return result;
}

}  // namespace warplint::source
