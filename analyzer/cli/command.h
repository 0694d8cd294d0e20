// Exit statuses, options and helpers shared by the subcommands.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include <CLI/CLI.hpp>

#include "analyzer/driver/analyze.h"

namespace warplint::cli {

constexpr int kExitSuccess = 0;
constexpr int kExitFindings = 1;
constexpr int kExitError = 2;

/// Runs a subcommand after option parsing. `trailingArguments` are the arguments after "--".
/// Returns the exit status.
using CommandHandler = std::function<int(const std::vector<std::string>& trailingArguments)>;

// Each function adds a subcommand's options to `command` and returns its handler.
CommandHandler defineAnalyzeCommand(CLI::App& command);
CommandHandler defineCheckCommand(CLI::App& command);
CommandHandler defineDiffCommand(CLI::App& command);
CommandHandler defineExplainCommand(CLI::App& command);
CommandHandler defineValidateCommand(CLI::App& command);
CommandHandler defineCompileCommand(CLI::App& command);
CommandHandler defineLspCommand(CLI::App& command);
CommandHandler defineDoctorCommand(CLI::App& command);
CommandHandler defineCalibrateCommand(CLI::App& command);
CommandHandler defineDumpCommand(CLI::App& command);

struct OutputOptions {
  std::string format = "text";
  std::string path = "-";
  std::string color = "auto";

  [[nodiscard]] bool shouldUseColor() const;
  /// Throws an `Error` if writing the report to `path` would overwrite `input`.
  void checkNoOverwrite(const std::string& input) const;
};

void addOutputOptions(CLI::App& command, OutputOptions& options,
                      const std::vector<std::string>& formats);
void addWorkOptions(CLI::App& command, driver::WorkOptions& options);
void addGpuOption(CLI::App& command, driver::AnalysisRequest& request);
/// Adds the work and GPU options, and all options that control compilation and the launch
/// configuration.
void addAnalysisOptions(CLI::App& command, driver::AnalysisRequest& request);

/// Throws an `Error` if the report would overwrite a file that `request` reads, or a source file.
void checkInputsNotOverwritten(const OutputOptions& output, const driver::AnalysisRequest& request);

/// Returns a progress callback, or null if standard error is not a color terminal.
support::ProgressCallback makeProgressBar();

/// Prints "warplint: <severity>: <message>" to standard error.
void printMessage(const char* severity, const std::string& message);

}  // namespace warplint::cli
