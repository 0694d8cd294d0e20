// Helpers for end-to-end tests that create files and run the warplint executable.
#pragma once

#include <llvm/Support/JSON.h>

#include "analyzer/toolchain/external_tools.h"
#include "tests/support/paths.h"

namespace warplint::test {

/// Parses `text`. Throws if it is not valid JSON.
llvm::json::Value parseJson(llvm::StringRef text);

/// Returns the value at `path`, a sequence of keys and indices such as "kernels/0/name". Throws if
/// a component is missing.
const llvm::json::Value& getJsonValue(const llvm::json::Value& root, llvm::StringRef path);
const llvm::json::Array& getJsonArray(const llvm::json::Value& root, llvm::StringRef path);

/// A temporary working directory for warplint. All runs share the test suite's cache unless
/// `environment` overrides WARPLINT_CACHE_DIR.
class Workspace {
 public:
  Workspace();

  support::TemporaryDirectory directory;
  /// Arguments for env(1).
  std::vector<std::string> environment;

  /// Writes `text` to the file `name`, creating its parent directories.
  void writeTextFile(const std::string& name, llvm::StringRef text) const;
  /// Writes an executable shell script `name` that runs `commands`.
  void writeScript(const std::string& name, const std::string& commands) const;
  [[nodiscard]] toolchain::ProcessResult runWarplint(
      const std::vector<std::string>& arguments) const;
  /// Runs `warplint analyze --format json` with `arguments` and returns the report. Throws on a
  /// nonzero exit status.
  [[nodiscard]] llvm::json::Value runAnalyze(std::vector<std::string> arguments) const;
};

}  // namespace warplint::test

namespace llvm::json {

/// Prints `value` in GoogleTest failure messages.
std::ostream& operator<<(std::ostream& out, const Value& value);

}  // namespace llvm::json
