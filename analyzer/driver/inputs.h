// Extracts the device-code modules from each kind of input file and selects the target
// architecture.
#pragma once

#include "analyzer/driver/module_reader.h"

namespace warplint::driver {

struct OpenedInput {
  std::vector<Module> modules;
  /// The selected architecture, or null to use each cubin's own.
  const arch::Architecture* architecture = nullptr;
  /// How `architecture` was selected if the user did not specify it.
  std::string architectureOrigin;
  /// For a source input, the paths of all files that the compiler read.
  std::vector<std::string> includedFiles;
  std::vector<std::string> notes;
  /// Messages about device code that is present in the file but cannot be analyzed.
  std::vector<std::string> errors;
};

/// Opens `unit`, compiling it if it is a source file. `bytes` is the file's contents and must
/// outlive the returned modules. Throws an `Error` that states the cause on failure.
OpenedInput openInput(const project::InputUnit& unit, llvm::StringRef bytes,
                      const AnalysisRequest& request);

}  // namespace warplint::driver
