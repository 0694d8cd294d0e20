// Reads cubins and PTX modules, and lifts their kernels to the IR together with their source files.
#pragma once

#include "analyzer/binary/cubin.h"
#include "analyzer/driver/analyze.h"

namespace warplint::driver {

/// A kernel that is lifted lazily, because a library can contain thousands.
struct PendingKernel {
  std::string symbol;
  /// Must be called at most once. Throws an `Error` if the code is malformed.
  std::function<AnalyzedKernel()> liftKernel;
};

/// The device code of one translation unit.
struct Module {
  enum class Format : uint8_t { Cubin, Ptx };

  Format format = Format::Cubin;
  std::function<std::string()> readBytes;
  /// The PTX that the module was built from, if the user passed that PTX as an input; otherwise
  /// null.
  std::shared_ptr<const source::Source> userPtx{};
};

struct ModuleContents {
  std::vector<PendingKernel> kernels;
  /// Symbols of the kernels that the filter rejected.
  std::vector<std::string> skippedSymbols;
  /// Source files referenced by the modules that contain selected kernels.
  std::vector<std::shared_ptr<const source::Source>> sources;
  /// One message per module that could not be read.
  std::vector<std::string> errors;
};

/// Returns the kernels of `modules` that pass `filter`. A kernel with the same symbol and code in
/// several modules is returned once. `architecture` is that of the target GPU, which may be newer
/// than a cubin's; null means each cubin's own architecture.
ModuleContents readModules(const std::vector<Module>& modules, const project::InputUnit& unit,
                           const arch::Architecture* architecture,
                           const project::KernelFilter& filter, const WorkOptions& options);

/// Moves the kernels out of `cubin`, lifts them and locates their source files.
std::vector<AnalyzedKernel> liftKernels(binary::Cubin& cubin, const sass::Disassembly& disassembly,
                                        const std::string& input, const WorkOptions& options);

}  // namespace warplint::driver
