// Compiles with modified file contents without changing the user's files. The compiler is given
// copies in a directory tree that mirrors the originals, so that relative includes still resolve.
#pragma once

#include <map>
#include <string>

#include "analyzer/support/files.h"

namespace warplint::toolchain {

/// File contents keyed by real path. It must also contain every user file through which a modified
/// file is included.
using Overlay = std::map<std::string, std::string>;

/// Writes the files of `overlay` under `scratch`, and returns the directory that corresponds to the
/// file system root.
std::string writeOverlay(const Overlay& overlay, const support::TemporaryDirectory& scratch);

/// Maps the `path` of an overlay copy to the path of its original. Other paths are returned
/// unchanged.
std::string stripOverlayPrefix(const std::string& path);

}  // namespace warplint::toolchain
