// A minimal linker and loader for one kernel. In relocatable and debug code, each function has its
// own section, and references to functions and variables are unresolved relocations.
#pragma once

#include "analyzer/binary/cubin.h"
#include "analyzer/binary/cubin_file.h"

namespace warplint::binary {

class Linker {
 public:
  explicit Linker(const CubinFile& file);

  std::vector<ir::SourceFile> files;

  /// Fills `image` with the code of `kernel`, followed by the code of all functions in the file
  /// that it calls, directly or indirectly.
  void linkKernel(const CubinFile::Symbol& kernel, KernelImage& image) const;

 private:
  class LinkJob;

  const CubinFile& file_;
  LineTable sourceLineTable_;
  LineTable ptxLineTable_;
  /// Functions embedded in another function's section, keyed by that section's index.
  std::map<uint32_t, std::vector<ir::Subroutine>> subroutines_;
};

/// Returns the PTX that the cubin was built from, without its comments, or an empty string if none
/// is embedded.
std::string getEmbeddedPtx(const CubinFile& file);

}  // namespace warplint::binary
