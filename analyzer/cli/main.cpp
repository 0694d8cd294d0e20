#include "analyzer/cli/command.h"
#include "analyzer/cli/describe.h"
#include "analyzer/report/model/json_schema.h"
#include "analyzer/support/process.h"
#include "passes/ir/error.h"

namespace warplint::cli {
namespace {

int runCommandLine(std::vector<std::string> arguments) {
  CLI::App app("Predicts what Nsight Compute would measure for CUDA kernels, with no GPU.",
               "warplint");
  app.set_version_flag("--version", "warplint " WARPLINT_VERSION);
  app.require_subcommand(0, 1);
  std::map<const CLI::App*, CommandHandler> handlers;
  const auto addSubcommand = [&](const char* name, CommandHandler (*defineCommand)(CLI::App&),
                                 const char* help) {
    CLI::App* command = app.add_subcommand(name, help);
    handlers[command] = defineCommand(*command);
  };
  addSubcommand("analyze", defineAnalyzeCommand,
                "Predict profiler metrics per kernel, source line and instruction");
  addSubcommand("check", defineCheckCommand, "Report significant, avoidable performance issues");
  addSubcommand("diff", defineDiffCommand,
                "Show what changed between two versions, per kernel and line");
  addSubcommand("explain", defineExplainCommand, "Show a rule's documentation");
  addSubcommand("validate", defineValidateCommand,
                "Measure a program on a GPU, and confirm or refute each prediction");
  addSubcommand("compile", defineCompileCommand,
                "Run a compiler, and check the kernels that it compiles");
  addSubcommand("lsp", defineLspCommand, "Run the language server on standard input and output");
  addSubcommand("doctor", defineDoctorCommand,
                "Check the toolkit, the driver and the GPU, and suggest fixes");
  addSubcommand("calibrate", defineCalibrateCommand,
                "Measure this machine's GPU for the timing model");
  addSubcommand("dump", defineDumpCommand,
                "Print a kernel's IR, control-flow graph, sliced program or execution trace");

  std::string describeFormat;
  app.add_option("--describe", describeFormat,
                 "Print the man page, the bash completion script or the JSON Schema of the reports")
      ->check(CLI::IsMember({"man", "bash", "schema"}));

  std::vector<std::string> trailingArguments;
  if (const auto separator = std::ranges::find(arguments, "--"); separator != arguments.end()) {
    trailingArguments.assign(separator + 1, arguments.end());
    arguments.erase(separator, arguments.end());
  }
  std::ranges::reverse(arguments);
  try {
    app.parse(arguments);
  } catch (const CLI::Success& success) {
    return app.exit(success);
  } catch (const CLI::ParseError& error) {
    throw ir::Error(error.what() + std::string("; see --help"));
  }
  if (!app.get_subcommands().empty())
    return handlers.at(app.get_subcommands().front())(trailingArguments);
  if (!describeFormat.empty()) {
    support::writeFile("-", describeFormat == "man"    ? generateManPage(app)
                            : describeFormat == "bash" ? generateBashCompletion(app)
                                                       : report::model::generateJsonSchema());
    return kExitSuccess;
  }
  llvm::errs() << app.help();
  return kExitError;
}

}  // namespace
}  // namespace warplint::cli

int main(int argc, char** argv) {
  warplint::support::installSignalHandlers();
  int status = warplint::cli::kExitError;
  try {
    status = warplint::cli::runCommandLine({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    if (!warplint::support::isCancelled()) warplint::cli::printMessage("error", error.what());
  }
  warplint::support::reraiseCaughtSignal();
  return status;
}
