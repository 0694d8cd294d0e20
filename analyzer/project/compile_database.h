// Reads compile_commands.json, the compile database that gives the build's flags for each source
// file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analyzer/toolchain/flags.h"

namespace warplint::project {

constexpr const char* kDatabaseFileName = "compile_commands.json";

/// One compiler invocation: its working directory and its command line.
struct CompileCommand {
  std::string directory;
  std::vector<std::string> commandLine;

  [[nodiscard]] toolchain::Compiler getCompiler() const;
  /// Returns the arguments, with response files expanded. Throws an `Error` if a response file is
  /// missing.
  [[nodiscard]] std::vector<std::string> getArguments() const;
  /// Returns the flags for compiling `source` with `targetCompiler`. Paths are made absolute, so
  /// the flags work from any directory.
  [[nodiscard]] std::vector<std::string> getFlags(const std::string& source,
                                                  toolchain::Compiler targetCompiler) const;
};

class CompileDatabase {
 public:
  /// Throws an `Error` if the file at `path` cannot be read or is not a compile database.
  explicit CompileDatabase(const std::string& path);

  /// Returns the flags for compiling `file` with `compiler`, with response files expanded and paths
  /// made absolute. A file that is not listed gets the flags of the nearest listed CUDA file.
  /// Throws an `Error` if a response file is missing.
  [[nodiscard]] std::vector<std::string> getFlags(const std::string& file,
                                                  toolchain::Compiler compiler) const;
  [[nodiscard]] toolchain::Compiler getCompiler(const std::string& file) const;
  /// Returns the real paths of the CUDA sources in the database.
  [[nodiscard]] std::vector<std::string> getSources() const;

 private:
  using Entry = CompileCommand;

  /// Returns the entry of `file`, or else the entry whose path has the longest common prefix with
  /// it. `entries_` must not be empty.
  [[nodiscard]] const std::pair<const std::string, Entry>& findNearestEntry(
      const std::string& file) const;

  std::string path_;
  /// The entries of CUDA files only, keyed by real path.
  std::map<std::string, Entry> entries_;
};

}  // namespace warplint::project
