// Finds the device code in a cubin, fatbin, object file, archive, shared library or executable.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace warplint::binary {

/// One compiled form of a translation unit: a cubin, PTX or LTO IR. `bytes` points into the
/// containing file.
struct Image {
  enum class Kind : uint8_t { Cubin, Ptx, Lto };
  enum class Compression : uint8_t { None, Lz4, Zstd, Unknown };

  Kind kind = Kind::Cubin;
  /// Target name, such as "sm_90a".
  std::string target;
  llvm::StringRef bytes;
  Compression compression = Compression::None;
  uint64_t uncompressedSize = 0;

  /// Returns the uncompressed contents. Throws an `Error` if the image is corrupt or too large.
  [[nodiscard]] std::string decompressBytes() const;
};

/// All images of one translation unit. The CUDA driver loads the one that best matches the GPU.
using Fatbin = std::vector<Image>;

/// Returns true if `bytes` starts with the magic number of an ELF file, a fatbin or an archive.
bool isContainer(llvm::StringRef bytes);
bool isCubin(llvm::StringRef bytes);

/// Throws an `Error` if the file is malformed.
std::vector<Fatbin> findFatbins(llvm::StringRef bytes);

/// Returns the image that a GPU of `architecture` would load: the newest compatible cubin, or else
/// the newest compatible PTX, or null if there is neither. If `onlyPtx` is true, cubins are
/// ignored.
const Image* selectImage(const Fatbin& fatbin, unsigned architecture, bool onlyPtx);

}  // namespace warplint::binary
