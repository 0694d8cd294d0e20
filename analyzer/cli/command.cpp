#include "analyzer/cli/command.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Process.h>

#include "analyzer/project/gpu_file.h"
#include "analyzer/project/include_graph.h"
#include "analyzer/report/report.h"
#include "passes/ir/error.h"

namespace warplint::cli {
namespace {

void addLaunchOptions(CLI::App& command, driver::AnalysisRequest& request) {
  const auto addShapeOption = [&](const std::string& name, std::optional<ir::Dim3>& target,
                                  const std::string& help) {
    command
        .add_option_function<std::string>(
            name,
            [&target, name](const std::string& text) { target = source::parseShape(text, name); },
            help)
        ->type_name("X[,Y[,Z]]")
        ->group("Launch");
  };
  addShapeOption("--grid", request.launch.grid, "Grid dimensions, in blocks");
  addShapeOption("--block", request.launch.block, "Block dimensions, in threads");
  addShapeOption("--cluster", request.launch.cluster, "Cluster dimensions, in blocks");
  command.add_option("--shared", request.launch.dynamicShared, "Dynamic shared memory per block")
      ->type_name("BYTES")
      ->group("Launch");
  command
      .add_option_function<std::vector<std::string>>(
          "--arg",
          [&](const std::vector<std::string>& settings) {
            for (const std::string& setting : settings)
              request.launch.arguments.push_back(source::parseArgument(setting));
          },
          "Kernel argument: 2=4096, n=4096, or 0+16:i32=5 for a struct field")
      ->type_name("INDEX|NAME=VALUE")
      ->allow_extra_args(false)
      ->group("Launch");
  command
      .add_option("--measured", request.measurementPath,
                  "Use the launches and counts from validate --save")
      ->type_name("FILE")
      ->group("Launch");
}

/// Redraws the progress bar. The line is left blank once the stage is complete.
void showProgress(const char* stage, size_t completedCount, size_t totalCount) {
  constexpr size_t kBarWidth = 30;
  llvm::errs() << "\r\033[K";
  if (completedCount < totalCount)
    llvm::errs() << llvm::formatv("{0} [{1,-30}] {2}/{3}", stage,
                                  std::string(kBarWidth * completedCount / totalCount, '#'),
                                  completedCount, totalCount);
}

}  // namespace

support::ProgressCallback makeProgressBar() {
  return llvm::sys::Process::StandardErrHasColors() ? showProgress : nullptr;
}

bool OutputOptions::shouldUseColor() const {
  using llvm::sys::Process;
  if (color != "auto") return color == "always";
  return path == "-" && Process::StandardOutHasColors() &&
         Process::GetEnv("NO_COLOR").value_or("").empty();
}

void OutputOptions::checkNoOverwrite(const std::string& input) const {
  if (path == input || llvm::sys::fs::equivalent(input, path))
    throw ir::Error("the report would overwrite the input " + input);
}

void addOutputOptions(CLI::App& command, OutputOptions& options,
                      const std::vector<std::string>& formats) {
  command.add_option("--format", options.format, "Report format")
      ->check(CLI::IsMember(formats))
      ->group("Output");
  command.add_option("-o,--output", options.path, "Write the report to a file")
      ->type_name("FILE")
      ->group("Output");
  command.add_option("--color", options.color, "When to use color in the text report")
      ->check(CLI::IsMember({"auto", "always", "never"}))
      ->group("Output");
}

void addWorkOptions(CLI::App& command, driver::WorkOptions& options) {
  command
      .add_option("--kernel", options.kernelPattern,
                  "Select kernels whose mangled or demangled name matches")
      ->type_name("REGEX");
  command
      .add_option("--budget", options.execution.stepBudget,
                  "Interpreter steps per kernel before blocks are sampled")
      ->type_name("STEPS")
      ->check(CLI::Range(int64_t{1}, INT64_MAX).description(""))
      ->capture_default_str();
  command
      .add_option("--source-root", options.sourceRoots,
                  "Directory to search for sources that moved after compilation")
      ->type_name("DIR")
      ->check(CLI::Validator(CLI::ExistingDirectory).description(""))
      ->allow_extra_args(false);
  command.add_flag_callback(
      "--no-cache", [&options] { options.useCache = false; }, "Do not read or write the cache");
  command
      .add_option("-j,--jobs", options.jobCount, "Number of threads (default: one per processor)")
      ->type_name("N")
      ->check(CLI::Range(1, 4096).description(""));
}

void addGpuOption(CLI::App& command, driver::AnalysisRequest& request) {
  command
      .add_option_function<std::string>(
          "--gpu", [&request](const std::string& text) { request.gpu = project::loadGpu(text); },
          "Target GPU: a name such as H200, or a file written by calibrate")
      ->type_name("NAME|FILE");
}

void addAnalysisOptions(CLI::App& command, driver::AnalysisRequest& request) {
  command.footer(
      "Flags after -- are passed to the compiler. Unspecified launch parameters are inferred, and "
      "the report "
      "marks "
      "them as such.");
  command.add_option("-p", request.buildDirectory, "Directory that contains compile_commands.json")
      ->type_name("BUILD_DIR");
  command
      .add_option("--config", request.configPath,
                  "Configuration file (default: the nearest warplint.toml)")
      ->type_name("FILE");
  command.add_option("--arch", request.architecture, "Target architecture, such as sm_90")
      ->type_name("SM");
  addGpuOption(command, request);
  command
      .add_option_function<std::string>(
          "--level",
          [&](const std::string& level) {
            request.level = level == "ptx" ? ir::CodeLevel::Ptx : ir::CodeLevel::Sass;
          },
          "Instruction set to analyse")
      ->check(CLI::IsMember({"sass", "ptx"}));
  command
      .add_option_function<std::string>(
          "--compiler",
          [&](const std::string& name) {
            request.compiler =
                name == "clang" ? toolchain::Compiler::Clang : toolchain::Compiler::Nvcc;
          },
          "Compiler for source inputs")
      ->check(CLI::IsMember({"nvcc", "clang"}));
  command.add_flag("--warm-l2", request.timing.warmL2,
                   "Predict times assuming that data that fits in L2 is already cached");
  addWorkOptions(command, request);
  addLaunchOptions(command, request);
}

void checkInputsNotOverwritten(const OutputOptions& output,
                               const driver::AnalysisRequest& request) {
  for (const std::string& input : request.inputs) output.checkNoOverwrite(input);
  for (const auto& file : {request.measurementPath, request.configPath})
    if (file) output.checkNoOverwrite(*file);
  if (project::isCudaSource(output.path) || project::isHeader(output.path))
    throw ir::Error("the report would be written to the source file " + output.path);
}

void printMessage(const char* severity, const std::string& message) {
  llvm::errs() << "warplint: " << severity << ": " << report::sanitizeText(message) << '\n';
}

}  // namespace warplint::cli
