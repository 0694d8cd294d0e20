// Parses the launch settings that users write: "32,8" for a grid, block or cluster shape, and
// "n=4096" or "0+16:f32=0.5" for a kernel argument.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "passes/ir/launch.h"

namespace warplint::source {

/// Parses `text` as "X[,Y[,Z]]"; omitted dimensions are 1. Throws an `Error` that names
/// `optionName` if `text` is malformed.
ir::Dim3 parseShape(llvm::StringRef text, llvm::StringRef optionName);

/// One kernel argument assignment, written `PARAMETER[+OFFSET][:TYPE]=VALUE`.
struct ArgumentSetting {
  /// The original text, for error messages.
  std::string text;
  /// The index or the name of the kernel parameter.
  std::string parameter;
  uint32_t offset = 0;
  /// The type of the field at byte `offset` of the parameter. If absent, the whole parameter is
  /// set.
  std::optional<ir::Type> type;
  std::string value;
};

/// Launch settings given by the user in command-line options, a source comment or warplint.toml.
struct LaunchHint {
  std::optional<ir::Dim3> grid;
  std::optional<ir::Dim3> block;
  std::optional<ir::Dim3> cluster;
  std::optional<uint32_t> dynamicShared;
  std::vector<ArgumentSetting> arguments;
};

/// Lists the parameters of `kernel` for an error message, as in "scale has 0 (x), 1 (n)".
std::string formatParameters(const ir::Kernel& kernel);

/// Parses `text` as an `ArgumentSetting`. Throws an `Error` if it is malformed.
ArgumentSetting parseArgument(llvm::StringRef text);

/// Encodes the value of `setting` into `bytes`, the argument buffer of `kernel`. Returns false if
/// the kernel has no such parameter. Throws an `Error` if the value does not fit the parameter.
bool applyArgument(const ArgumentSetting& setting, const ir::Kernel& kernel,
                   std::vector<ir::ArgumentByte>& bytes);

}  // namespace warplint::source
