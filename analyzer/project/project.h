// Project discovery: expands the files and directories that the user named into the units to
// compile, each with its configuration and compiler flags.
#pragma once

#include "analyzer/project/config.h"
#include "analyzer/source/sources.h"

namespace warplint::project {

/// The suffix that the `compile` command appends to an object file's name to name its report.
constexpr const char* kReportSuffix = ".warplint.json";

/// One input file to compile or read, for one architecture.
struct InputUnit {
  std::string path;
  std::shared_ptr<const Config> config;
  /// Compiler flags, in this order: from the compile database, the configuration and the command
  /// line.
  std::vector<std::string> flags{};
  std::optional<std::string> architecture{};
  /// The real paths of the requested headers, if this unit is compiled only because it includes
  /// them.
  std::vector<std::string> targetHeaders{};
  /// True if the user named this file directly.
  bool isExplicit = false;
  toolchain::Overlay overlay{};
  toolchain::Compiler compiler = toolchain::Compiler::Nvcc;
  /// Launch settings from metadata stored with the code, such as Triton's.
  std::optional<source::LaunchHint> launch{};

  /// True if the file is CUDA source regardless of its extension.
  bool isCuda = false;

  [[nodiscard]] bool isSource() const;
};

struct ProjectRequest {
  /// Paths of files and directories.
  std::vector<std::string> inputs;
  std::vector<std::string> compilerFlags;
  std::optional<std::string> architecture;
  std::optional<toolchain::Compiler> compiler;
  ir::CodeLevel level = ir::CodeLevel::Sass;
  /// The source file from which the inputs were compiled. If set, the search for the configuration
  /// starts in its directory.
  std::optional<std::string> source;
  /// The directory of compile_commands.json, and the path of warplint.toml. Each is searched for if
  /// absent.
  std::optional<std::string> buildDirectory;
  std::optional<std::string> configPath;
  /// True if `compilerFlags` is complete, so that no compile database is searched for.
  bool hasCompleteFlags = false;
  /// True to treat the inputs as CUDA source regardless of their extensions.
  bool inputsAreCuda = false;
  /// True if flags from the project's own files are allowed to run programs.
  bool isTrusted = true;
  /// The contents of unsaved editor buffers, which replace the files on disk.
  toolchain::Overlay unsavedFiles;
  /// The maximum number of sources to add per header, so that a commit to a widely included header
  /// does not compile the whole project.
  size_t maxIncluders = 8;
};

struct Project {
  std::vector<InputUnit> units;
  /// The requested headers that the units cover, with paths as the user would write them.
  std::vector<std::string> headers;
  /// Paths of saved reports to merge.
  std::vector<std::string> reports;
  /// The flags that were dropped because the project is not trusted.
  std::set<std::string> rejectedFlags;
  std::vector<std::string> notes;
  std::vector<std::string> errors;
};

/// Returns the directory of `config`, or else the root of the git repository that contains `file`.
std::optional<std::string> findProjectRoot(const std::string& file, const Config& config);

bool isSavedReport(const std::string& path);

/// Throws an `Error` if a configuration file or a compile database is invalid.
Project discoverProject(const ProjectRequest& request);

}  // namespace warplint::project
