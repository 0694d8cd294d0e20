#include "analyzer/source/sources.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include "analyzer/support/files.h"

namespace warplint::source {

namespace path = llvm::sys::path;

Source::Source(std::string path, llvm::StringRef bytes) : path(std::move(path)) {
  bytes.consume_front("\xef\xbb\xbf");
  // The compiler also treats a lone carriage return as a line terminator.
  std::string normalized = llvm::join(llvm::split(bytes, "\r\n"), "\n");
  std::ranges::replace(normalized, '\r', '\n');
  text = llvm::json::isUTF8(normalized) ? std::move(normalized) : llvm::json::fixUTF8(normalized);
}

const Tokens& Source::getTokens() const {
  std::call_once(tokenizeOnce_, [&] {
    tokens_.emplace(text ? llvm::StringRef(*text) : "", path.ends_with(".py"));
  });
  return tokens_.value();
}

llvm::StringRef Source::getLine(uint32_t lineNumber) const {
  std::call_once(splitLinesOnce_, [&] {
    if (text) llvm::StringRef(*text).split(lines_, '\n');
  });
  return lineNumber - 1 < lines_.size() ? lines_[lineNumber - 1] : "";
}

std::shared_ptr<const Source> findSource(const ir::SourceFile& file, const std::string& input,
                                         const toolchain::Overlay& overlay,
                                         llvm::ArrayRef<std::string> roots) {
  const auto makeSiblingPath = [&](llvm::StringRef name) {
    llvm::SmallString<256> result = path::parent_path(input);
    path::append(result, name);
    return result.str().str();
  };
  const std::string compiledPath = toolchain::stripOverlayPrefix(file.path);
  bool isStale = false;
  std::vector<std::string> candidates{
      path::is_absolute(compiledPath) ? compiledPath : makeSiblingPath(compiledPath), compiledPath};
  for (const std::string& root : roots)
    for (llvm::StringRef suffix = llvm::StringRef(compiledPath).ltrim('/'); !suffix.empty();
         suffix = suffix.split('/').second)
      candidates.push_back(support::getAbsolutePath((root + "/" + suffix).str()));
  candidates.push_back(makeSiblingPath(path::filename(compiledPath)));
  for (const std::string& candidate : candidates) {
    const std::string resolvedPath = support::getRealPath(candidate);
    const auto bytes =
        overlay.contains(resolvedPath) ? overlay.at(resolvedPath) : support::tryReadFile(candidate);
    if (!bytes) continue;
    isStale = file.size != 0 && file.size != bytes->size();
    if (!isStale)
      return std::make_shared<Source>(resolvedPath == support::getRealPath(input) ? input
                                      : path::is_absolute(candidate)
                                          ? support::getDisplayPath(candidate)
                                          : candidate,
                                      *bytes);
  }
  return std::make_shared<Source>(compiledPath, isStale);
}

}  // namespace warplint::source
