// Formats uncertainties, source locations and argument names for messages.
#pragma once

#include "passes/profile/profile.h"

namespace warplint::profile {

/// Returns true if `path` is a header of the CUDA Toolkit or of the system.
bool isLibraryHeader(llvm::StringRef path);

/// Returns the source line to show for `instruction`: its innermost inline frame that is not in a
/// library header, or the outermost frame if all are.
std::optional<ir::SourceLine> findUserSourceLine(const ir::Kernel& kernel,
                                                 const ir::Instruction& instruction);

/// Returns "line 12", or "tile.cuh:12" outside the kernel's own file, or "offset 0x1a0" without
/// line information.
std::string formatSourceLocation(const ir::Kernel& kernel, uint32_t instructionIndex);

/// Returns the `--arg` name of the parameter or field at byte `offset`: "n", "2" or "0+16".
std::string getArgumentName(const ir::Kernel& kernel, uint32_t offset);

/// Returns the assumption behind an assumed value, the model behind an estimated value, or the
/// cause of an unknown value.
std::string explainUncertainty(ir::Uncertainty uncertainty, const ir::Kernel& kernel,
                               const Profile& profile);

}  // namespace warplint::profile
