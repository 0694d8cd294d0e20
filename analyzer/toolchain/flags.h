// Adapts the user's nvcc flags for compiling the device code of one file for one architecture.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace warplint::toolchain {

enum class Compiler : uint8_t { Nvcc, Clang };

struct CompilerFlags {
  /// The flags to pass to the compiler: all but those that select the output file, the output kind
  /// or the architecture.
  std::vector<std::string> forwardedFlags;
  /// The architectures that the flags name, such as "sm_90". "native" and "all" add no entry.
  std::vector<std::string> targets;
  /// Maps a target that is built from an older architecture's PTX to that virtual architecture,
  /// such as "compute_80", which determines __CUDA_ARCH__.
  std::map<std::string, std::string> virtualTargets;
  /// True if the flags request the architecture of the local GPU.
  bool isNative = false;
  std::vector<std::string> includeDirectories;
  /// The values of the -D flags, such as "N=4".
  std::vector<std::string> definitions;
  std::string hostCompiler;
  /// True if -G is given, which already generates line information.
  bool isDeviceDebug = false;
};

/// Classifies `flags`. Throws an `Error` for a flag that the shell invoked by nvcc would expand.
CompilerFlags parseCompilerFlags(const std::vector<std::string>& flags);

/// Returns `flags` without those that select output files or apply only to the linker.
std::vector<std::string> removeOutputFlags(const std::vector<std::string>& flags);

/// Appends `overrides` to `flags`. If `overrides` names architectures, the architecture flags
/// already in `flags` are removed.
void appendOverridingFlags(std::vector<std::string>& flags,
                           const std::vector<std::string>& overrides);

/// Splits `command` into arguments with shell quoting rules.
std::vector<std::string> splitCommandLine(llvm::StringRef command);

/// Replaces each response file in `flags` with its arguments, recursively. Paths are relative to
/// `directory`. Throws an `Error` if a file is missing.
std::vector<std::string> expandResponseFiles(const std::vector<std::string>& flags,
                                             const std::string& directory, int depth = 0);

/// Environment variables whose contents nvcc adds to its flags. warplint adds them itself and
/// clears the variables when it runs nvcc.
constexpr const char* kPrependFlagsVariable = "NVCC_PREPEND_FLAGS";
constexpr const char* kAppendFlagsVariable = "NVCC_APPEND_FLAGS";

/// Makes the paths in `flags`, which are relative to `directory`, absolute.
std::vector<std::string> rebaseFlags(const std::vector<std::string>& flags,
                                     const std::string& directory);

}  // namespace warplint::toolchain
