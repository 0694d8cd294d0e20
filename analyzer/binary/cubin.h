// Reads the kernels of a cubin: an ELF file with one code section per kernel and their attributes
// in `.nv.info` sections.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <functional>

#include "analyzer/binary/line_table.h"
#include "passes/sass/lift.h"

namespace warplint::binary {

/// A kernel's metadata and machine code, before disassembly and lifting.
struct KernelImage {
  ir::Kernel kernel;
  sass::MachineCode code;
  uint64_t codeHash = 0;
};

struct Cubin {
  /// Target name, such as "sm_90" or "sm_90a".
  std::string target;
  std::vector<ir::SourceFile> files;
  /// The selected kernels, sorted by symbol.
  std::vector<KernelImage> kernels;
  /// Symbols of the kernels that the filter rejected.
  std::vector<std::string> skippedSymbols;
  /// The embedded PTX source. It is present only in a cubin with line information.
  std::string ptx;
  /// True if the cubin was built with -G.
  bool isDebugBuild = false;
};

/// Reads the kernels whose symbol passes `filter`, or all kernels if `filter` is empty. Throws an
/// `Error` if `bytes` is malformed or its architecture is unsupported.
Cubin readCubin(llvm::StringRef bytes, const std::function<bool(const std::string&)>& filter = {});

std::string getCubinTarget(llvm::StringRef bytes);

struct KernelEntry {
  uint64_t codeHash = 0;
  bool callsPrintf = false;
};

/// Returns the kernels keyed by symbol. Unlike `readCubin`, it accepts a cubin of any architecture.
std::map<std::string, KernelEntry> listKernels(llvm::StringRef bytes);

/// Returns a copy of the cubin in which the code of all kernels other than `symbol`, the initial
/// values of global variables and any PTX text are zeroed.
std::string isolateKernel(llvm::StringRef bytes, const std::string& symbol);

}  // namespace warplint::binary
