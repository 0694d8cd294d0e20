// Classifies and lists a project's CUDA files, and finds the sources that include a header.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <string>
#include <vector>

#include "analyzer/toolchain/overlay.h"

namespace warplint::project {

bool isCudaSource(llvm::StringRef path);
bool isPtx(llvm::StringRef path);
bool isHeader(llvm::StringRef path);

/// Returns the sorted paths of the CUDA sources, the headers and the files ending in `extension`
/// under `directory`. Skips hidden directories, node_modules, CMake build directories, Python
/// environments, symbolic links to directories, and paths for which `shouldSkip` returns true.
std::vector<std::string> listFiles(const std::string& directory, llvm::StringRef extension,
                                   llvm::function_ref<bool(const std::string&)> shouldSkip);

/// Returns the overlay that makes a compilation of `source` see `unsavedFiles`: `source` and the
/// user files that it includes transitively. The result is empty if none of these differs from the
/// file on disk.
toolchain::Overlay buildOverlay(const std::string& source, const toolchain::Overlay& unsavedFiles,
                                const std::vector<std::string>& includeDirectories);

/// The reverse include graph. It is built from `#include` lines without preprocessing, so it may
/// contain an include that conditional compilation removes.
class IncludeGraph {
 public:
  /// `files` must be real paths.
  explicit IncludeGraph(const std::vector<std::string>& files);

  /// Returns the non-header files that include `header` directly or transitively, in breadth-first
  /// order.
  [[nodiscard]] std::vector<std::string> findIncludingSources(const std::string& header) const;

 private:
  /// Maps an included file to each file that includes it.
  std::multimap<std::string, std::string> includers_;
};

}  // namespace warplint::project
