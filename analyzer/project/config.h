// Parses warplint.toml, the project configuration. docs/configuration.md describes the format.
#pragma once

#include "analyzer/project/kernel_filter.h"
#include "analyzer/source/arguments.h"
#include "analyzer/toolchain/flags.h"
#include "passes/lint/lint.h"

namespace warplint::project {

constexpr const char* kConfigFileName = "warplint.toml";

/// One `[[kernel]]` entry: launch settings and resource budgets for the kernels that match
/// `pattern`.
struct KernelSettings {
  std::string pattern;
  KernelFilter filter;
  source::LaunchHint launch{};
  std::optional<uint32_t> maxRegisters{};
  std::optional<uint32_t> maxSpillBytes{};
  /// The minimum occupancy, in percent.
  std::optional<double> minOccupancy{};
};

struct Config {
  /// The path of the configuration file and its directory. Both are empty if there is no file.
  std::string path;
  std::string directory;
  /// Compiler flags, with their paths made absolute.
  std::vector<std::string> flags;
  std::vector<std::string> architectures;
  std::optional<toolchain::Compiler> compiler;
  std::optional<arch::Gpu> gpu;
  std::optional<std::string> buildDirectory;
  std::vector<std::string> excludePatterns;
  /// Maps a rule name to the severity that all of its findings get.
  std::map<std::string, lint::Severity, std::less<>> severityOverrides;
  lint::LintOptions lint;
  std::vector<KernelSettings> kernels;

  /// Returns true if an exclude pattern matches the path of `file` relative to `directory`, or the
  /// path of one of its parent directories.
  [[nodiscard]] bool isExcluded(const std::string& file) const;
};

/// Parses `text`, the contents of the file at `path`. Throws an `Error` with the file and line of
/// an invalid setting.
Config parseConfig(llvm::StringRef text, const std::string& path);

}  // namespace warplint::project
