#include "analyzer/project/missing_header.h"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/project/include_graph.h"
#include "analyzer/source/host_errors.h"
#include "analyzer/support/files.h"
#include "passes/profile/explain.h"

namespace warplint::project {
namespace {

using llvm::StringRef;

constexpr size_t kMaxDirectories = 3;

/// Returns the header name from a GCC or clang "not found" error in `compilerOutput`, or an empty
/// string.
std::string parseMissingHeader(StringRef compilerOutput) {
  for (const source::CompilerError& error : source::parseCompilerErrors(compilerOutput)) {
    StringRef headerName = error.message;
    if (headerName.consume_back(": No such file or directory") ||
        (headerName.consume_back("' file not found") && headerName.consume_front("'")))
      return headerName.str();
  }
  return "";
}

}  // namespace

std::string formatMissingHeaderHint(StringRef compilerOutput, const InputUnit& unit) {
  const std::string headerName = parseMissingHeader(compilerOutput);
  if (headerName.empty()) return "";
  std::vector<std::string> flags;
  if (const auto root = findProjectRoot(unit.path, *unit.config))
    for (const std::string& file :
         listFiles(*root, "/" + headerName, [](const std::string&) { return false; }))
      if (StringRef directory = file;
          directory.consume_back("/" + headerName) && flags.size() < kMaxDirectories)
        flags.push_back("-I" + support::getDisplayPath(directory.str()));
  return "\nPass " +
         (flags.empty() ? "the directory of " + headerName + " with -I"
                        : llvm::join(flags, " or ")) +
         " after `--` or in the `flags` of warplint.toml, or pass your build directory with -p.";
}

}  // namespace warplint::project
