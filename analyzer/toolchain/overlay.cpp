#include "analyzer/toolchain/overlay.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace warplint::toolchain {
namespace {

constexpr llvm::StringRef kOverlayRoot = "/warplint-overlay";

}  // namespace

std::string writeOverlay(const Overlay& overlay, const support::TemporaryDirectory& scratch) {
  std::string root = support::getRealPath(scratch.getPath()) + kOverlayRoot.str();
  for (const auto& [path, bytes] : overlay) {
    // If this fails, `writeFile` also fails and reports the cause.
    std::ignore = llvm::sys::fs::create_directories(root + llvm::sys::path::parent_path(path));
    support::writeFile(root + path, bytes);
  }
  return root;
}

std::string stripOverlayPrefix(const std::string& path) {
  const size_t offset = path.find(kOverlayRoot.str() + "/");
  return offset == std::string::npos ? path : path.substr(offset + kOverlayRoot.size());
}

}  // namespace warplint::toolchain
