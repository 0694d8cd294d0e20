// Locates and loads the source files named in a cubin's line table.
#pragma once

#include <memory>
#include <mutex>

#include "analyzer/binary/line_table.h"
#include "analyzer/source/tokens.h"
#include "analyzer/toolchain/overlay.h"

namespace warplint::source {

/// The text of one source file. Its tokens and lines are computed on first use, thread-safely.
class Source {
 public:
  explicit Source(std::string path, bool isStale = false)
      : path(std::move(path)), isStale(isStale) {}
  Source(std::string path, llvm::StringRef bytes);

  /// The path shown in reports: as the user typed it, or relative to the working directory if the
  /// file is inside it.
  std::string path;
  /// The contents as valid UTF-8 with LF line endings. Absent if the file is missing or has changed
  /// since it was compiled.
  std::optional<std::string> text;
  /// True if the file has changed since it was compiled.
  bool isStale = false;

  [[nodiscard]] const Tokens& getTokens() const;
  /// Returns the line with the 1-based `lineNumber`, without its terminator, or an empty string if
  /// it is out of range.
  [[nodiscard]] llvm::StringRef getLine(uint32_t lineNumber) const;

 private:
  mutable std::once_flag tokenizeOnce_;
  mutable std::optional<Tokens> tokens_;
  mutable std::once_flag splitLinesOnce_;
  mutable llvm::SmallVector<llvm::StringRef, 0> lines_;
};

/// Searches for `file` at the path where it was compiled, then for each suffix of that path under
/// each of `roots`, and then in the directory of `input`, the file that the user named. Contents in
/// `overlay` take precedence over the disk.
std::shared_ptr<const Source> findSource(const ir::SourceFile& file, const std::string& input,
                                         const toolchain::Overlay& overlay,
                                         llvm::ArrayRef<std::string> roots);

}  // namespace warplint::source
