#include "analyzer/source/host_errors.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "analyzer/source/tokens.h"

namespace warplint::source {

using llvm::StringRef;

std::vector<CompilerError> parseCompilerErrors(StringRef output) {
  static const llvm::Regex kErrorPattern(
      R"(^(.*)(\(([0-9]+)\)|:([0-9]+):[0-9]+): (fatal |catastrophic )?error[^:]*: (.*)$)");
  std::vector<CompilerError> errors;
  for (const StringRef line : llvm::split(output, '\n'))
    if (llvm::SmallVector<StringRef> groups; kErrorPattern.match(line, &groups))
      errors.push_back(
          {support::getRealPath(toolchain::stripOverlayPrefix(groups[1].str())),
           static_cast<uint32_t>(std::strtoul((groups[3] + groups[4]).str().c_str(), nullptr, 10)),
           groups[6].str()});
  return errors;
}

bool replaceStatement(const CompilerError& error, toolchain::Overlay& files) {
  constexpr StringRef kHostOnlyStatement = "abort();";
  std::string& text =
      files.try_emplace(error.file, support::tryReadFile(error.file).value_or("")).first->second;
  const Tokens tokens(text);
  if (tokens.getLineTokens(error.line).empty()) return false;
  uint32_t index = tokens.getIndex(tokens.getLineTokens(error.line).front());
  while (tokens.code[index].parentIndex != Token::kNone &&
         tokens[tokens.code[index].parentIndex] != "{")
    index = tokens.code[index].parentIndex;
  const uint32_t firstIndex = tokens.findStatementStart(index);
  uint32_t lastIndex = firstIndex;
  for (; tokens[lastIndex] != ";"; ++lastIndex)
    if (tokens[lastIndex].empty() || tokens[lastIndex] == "{" || tokens[lastIndex] == "}")
      return false;
  const StringRef statement(
      tokens[firstIndex].begin(),
      static_cast<size_t>(tokens[lastIndex].end() - tokens[firstIndex].begin()));
  if (statement.starts_with(kHostOnlyStatement)) return true;
  if (statement.contains("<<<") || statement.contains('#') ||
      statement.take_until([](char c) { return c == '\n' || c == '\r'; }).size() <
          kHostOnlyStatement.size())
    return false;
  const auto start = text.begin() + (statement.begin() - text.data());
  std::replace_if(
      start, start + static_cast<ptrdiff_t>(statement.size()),
      [](char c) { return c != '\n' && c != '\r'; }, ' ');
  std::ranges::copy(kHostOnlyStatement, start);
  return true;
}

}  // namespace warplint::source
