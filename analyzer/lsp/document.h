// An editor buffer, and conversion of source locations to LSP positions.
#pragma once

#include <llvm/Support/JSON.h>

#include "analyzer/diagnostics/diagnostic.h"
#include "analyzer/source/sources.h"

namespace warplint::lsp {

struct Document {
  std::string uri;
  std::optional<int64_t> version;
  /// `bytes` is the text as the client sent it; `source` provides access by line.
  std::string bytes;
  std::shared_ptr<const source::Source> source;
};

/// Converts a 1-based `line` and character `column` to an LSP position, which is 0-based and counts
/// UTF-16 code units. `text` is the text of that line.
llvm::json::Value makePosition(uint32_t line, uint32_t column, llvm::StringRef text);
llvm::json::Value makeLineEndPosition(uint32_t line, llvm::StringRef text);
/// `text` is the text of the line that `location` is on.
llvm::json::Value makeRange(const diagnostics::SourceLocation& location, llvm::StringRef text);

/// Maps line numbers across an edit by matching the common prefix and suffix of the two texts.
/// Lines between the first and the last change have no mapping.
class LineMap {
 public:
  LineMap(const source::Source& oldSource, const source::Source& newSource);

  [[nodiscard]] std::optional<uint32_t> mapLine(uint32_t line) const;

 private:
  /// In the old text: the number of unchanged leading lines, and the first line of the unchanged
  /// suffix.
  uint32_t prefixLineCount_ = 0;
  uint32_t suffixStartLine_ = 0;
  int64_t lineDelta_ = 0;
};

}  // namespace warplint::lsp
