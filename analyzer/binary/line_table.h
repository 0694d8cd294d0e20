// Reader for the DWARF `.debug_line` section, including NVIDIA's inlining extension, which LLVM's
// reader skips.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <map>
#include <string>
#include <vector>

#include "passes/ir/kernel.h"

namespace warplint::binary {

constexpr uint32_t kNoFile = ~0U;

struct LineTable {
  std::vector<ir::SourceFile> files;
  /// Maps a code section index and a byte offset to the inline stack, innermost frame first. An
  /// entry applies up to the next offset.
  std::map<uint32_t, std::map<uint32_t, std::vector<ir::SourceLine>>> sections;
};

struct CodeAddress {
  uint32_t section = 0;
  uint64_t offset = 0;
};

/// `relocations` maps the offset of each address field in `table` to the code address that it
/// refers to.
LineTable readLineTable(llvm::StringRef table, const std::map<uint64_t, CodeAddress>& relocations);

}  // namespace warplint::binary
