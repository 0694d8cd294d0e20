#include "analyzer/lsp/document.h"

namespace warplint::lsp {
namespace {

uint32_t countLines(const source::Source& source) {
  return static_cast<uint32_t>(llvm::StringRef(source.text.value_or("")).count('\n')) + 1;
}

}  // namespace

llvm::json::Value makePosition(uint32_t line, uint32_t column, llvm::StringRef text) {
  uint32_t codeUnitCount = 0;
  for (uint32_t currentColumn = 1; const char byte : text) {
    if ((byte & 0xc0) == 0x80) continue;
    if (currentColumn++ == column) break;
    // A four-byte UTF-8 sequence is a surrogate pair in UTF-16.
    codeUnitCount += static_cast<uint8_t>(byte) >= 0xf0 ? 2 : 1;
  }
  return llvm::json::Object{{"line", std::max(line, 1U) - 1}, {"character", codeUnitCount}};
}

llvm::json::Value makeLineEndPosition(uint32_t line, llvm::StringRef text) {
  return makePosition(line, 0, text);
}

llvm::json::Value makeRange(const diagnostics::SourceLocation& location, llvm::StringRef text) {
  return llvm::json::Object{{"start", makePosition(location.line, location.column, text)},
                            {"end", makePosition(location.line, location.endColumn, text)}};
}

LineMap::LineMap(const source::Source& oldSource, const source::Source& newSource)
    : suffixStartLine_(countLines(oldSource) + 1),
      lineDelta_(int64_t{countLines(newSource)} - countLines(oldSource)) {
  const uint32_t minLineCount = std::min(countLines(oldSource), countLines(newSource));
  while (prefixLineCount_ < minLineCount &&
         oldSource.getLine(prefixLineCount_ + 1) == newSource.getLine(prefixLineCount_ + 1))
    ++prefixLineCount_;
  for (uint32_t matchedCount = prefixLineCount_;
       matchedCount < minLineCount &&
       oldSource.getLine(suffixStartLine_ - 1) ==
           newSource.getLine(static_cast<uint32_t>(suffixStartLine_ - 1 + lineDelta_));
       ++matchedCount)
    --suffixStartLine_;
}

std::optional<uint32_t> LineMap::mapLine(uint32_t line) const {
  if (line <= prefixLineCount_) return line;
  return line >= suffixStartLine_ ? std::optional(static_cast<uint32_t>(line + lineDelta_))
                                  : std::nullopt;
}

}  // namespace warplint::lsp
