// The `compile` subcommand, a compiler launcher. Its analysis never changes the compiler's output
// or exit status.
#include <llvm/Support/Path.h>

#include "analyzer/cli/command.h"
#include "analyzer/project/compile_database.h"
#include "analyzer/project/include_graph.h"
#include "analyzer/report/findings.h"
#include "analyzer/report/saved_report.h"
#include "analyzer/support/process.h"
#include "analyzer/toolchain/external_tools.h"
#include "analyzer/toolchain/flag_reader.h"
#include "passes/ir/error.h"

namespace warplint::cli {
namespace {

namespace path = llvm::sys::path;
using llvm::StringRef;

struct CompileOptions {
  check::CheckRequest request;
  bool printNotes = false;
};

/// The inputs and output of a compiler command.
struct BuildInfo {
  std::vector<std::string> sources;
  std::string output;
  /// The value of -odir with a trailing slash. Outputs not named by -o are written there.
  std::string outputDirectory;
  /// True if the output contains machine code with line information, so it can be analyzed without
  /// recompiling.
  bool isOutputReusable = false;
};

BuildInfo parseBuildCommand(const project::CompileCommand& command) {
  const std::vector<std::string> arguments = command.getArguments();
  const auto hasAnyFlag = [&](std::initializer_list<StringRef> flags) {
    return std::ranges::find_first_of(arguments, flags) != arguments.end();
  };
  BuildInfo build;
  if (hasAnyFlag({"-E", "--preprocess", "-M", "-MM", "--generate-dependencies", "--dryrun",
                  "-dryrun", "-###", "-fsyntax-only"}))
    return build;
  bool forcesCuda = false;
  for (toolchain::FlagReader reader(arguments); !reader.isAtEnd();) {
    const StringRef argument = arguments[reader.getIndex()];
    if (const auto output = reader.consumeValue({"-o", "--output-file"})) {
      build.output = *output;
    } else if (const auto outputDirectory = reader.consumeValue({"-odir", "--output-directory"})) {
      build.outputDirectory = outputDirectory->str() + "/";
    } else if (const auto language = reader.consumeValue({"-x", "--x"})) {
      forcesCuda |= language->starts_with("cu");
    } else if (!reader.consumeValue({"-MF", "-MT", "-include"})) {
      forcesCuda |= argument.starts_with("-xcu");
      if (!argument.starts_with("-") &&
          (project::isCudaSource(argument) ||
           (forcesCuda &&
            llvm::is_contained({".cpp", ".cc", ".cxx", ".c"}, path::extension(argument)))))
        build.sources.push_back(argument.str());
      reader.skipFlag();
    }
  }
  const bool usesLto =
      hasAnyFlag({"-dlto", "--dlink-time-opt", "-lto", "--lto"}) ||
      llvm::any_of(arguments, [](StringRef argument) { return argument.contains("lto_"); });
  const bool hasLineInfo =
      command.getCompiler() == toolchain::Compiler::Clang
          ? hasAnyFlag({"-gline-tables-only", "-g"})
          : hasAnyFlag({"-lineinfo", "--generate-line-info", "-G", "--device-debug"});
  const char* extension =
      hasAnyFlag({"-cubin", "--cubin"})                                           ? ".cubin"
      : hasAnyFlag({"-ptx", "--ptx"})                                             ? ".ptx"
      : hasAnyFlag({"-fatbin", "--fatbin"})                                       ? ".fatbin"
      : hasAnyFlag({"-c", "--compile", "-dc", "--device-c", "-dw", "--device-w"}) ? ".o"
                                                                                  : nullptr;
  if (build.output.empty() && build.sources.size() == 1)
    build.output = extension != nullptr
                       ? build.outputDirectory + path::stem(build.sources.front()).str() + extension
                       : "a.out";
  build.isOutputReusable = hasLineInfo && !usesLto && build.sources.size() == 1 &&
                           llvm::sys::fs::is_regular_file(build.output);
  return build;
}

void checkBuild(const project::CompileCommand& command, const BuildInfo& build,
                const std::string& source, const std::string& reportPath, CompileOptions options) {
  check::CheckRequest& request = options.request;
  request.inputs = {build.isOutputReusable ? build.output : source};
  request.source = source;
  request.compiler = command.getCompiler();
  request.hasCompleteFlags = true;
  request.inputsAreCuda = !build.isOutputReusable;
  request.compilerFlags = command.getFlags(support::getRealPath(source), command.getCompiler());
  request.predictAllTimes = true;
  std::mutex mutex;
  report::KernelJsonSet kernels;
  request.onKernel = [&](const driver::AnalyzedKernel& kernel) {
    std::string text;
    llvm::raw_string_ostream out(text);
    report::writeJson(kernel, out);
    const std::lock_guard lock(mutex);
    kernels.insert(std::move(text));
  };
  check::CheckResult result = check::runCheck(request, report::readReport);
  // Most files in a build have no kernel, so these messages are dropped.
  const auto isExpected = [](StringRef text) {
    return text.ends_with("it has no kernel") || text.ends_with("it has no CUDA code");
  };
  std::erase_if(result.notes, isExpected);
  std::erase_if(result.errors, isExpected);
  const bool useColor = llvm::errs().has_colors() && OutputOptions().shouldUseColor();
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const diagnostics::Diagnostic& finding : result.findings)
    if (options.printNotes || finding.failsCheck()) report::writeText(finding, {useColor}, out);
  // Print with a single write, because a build runs several compilations in parallel.
  llvm::errs() << text;
  for (const std::string& error : result.errors) printMessage("warning", error);
  support::writeFile(reportPath, [&](llvm::raw_ostream& file) {
    report::writeCompileReport(result, std::move(kernels), file);
  });
}

int runCompile(const CompileOptions& options, const std::vector<std::string>& arguments) {
  if (arguments.empty())
    throw ir::Error("expected a compiler command, as in 'warplint compile -- nvcc -c kernel.cu'");
  const measurement::ExitStatus exitStatus = support::runProcess({arguments});
  const int status = exitStatus.signal != 0 ? 128 + exitStatus.signal : exitStatus.exitCode;
  try {
    const project::CompileCommand command{support::getRealPath("."), arguments};
    const BuildInfo build = parseBuildCommand(command);
    // Analyze with the build's own compiler, because it generates the code that is shipped.
    const bool isClang = command.getCompiler() == toolchain::Compiler::Clang;
    const auto compiler = llvm::find_if(arguments, [&](StringRef argument) {
      return path::filename(argument).starts_with(isClang ? "clang" : "nvcc");
    });
    if (compiler == arguments.end()) return status;
    setenv(isClang ? "CLANG" : "NVCC", compiler->c_str(), 1);
    for (const std::string& source : build.sources) {
      if (build.output == "-" || build.output.starts_with("/dev/")) break;
      const std::string stem = path::stem(source).str();
      const std::string reportPath = (build.sources.size() == 1 ? build.output
                                      : build.output.empty() ? build.outputDirectory + stem + ".o"
                                                             : build.output + "." + stem) +
                                     project::kReportSuffix;
      std::ignore = llvm::sys::fs::remove(reportPath);
      if (status == 0) checkBuild(command, build, source, reportPath, options);
    }
  } catch (const ir::Error& error) {
    if (status == 0) printMessage("warning", std::string("not analysed: ") + error.what());
  }
  return status;
}

}  // namespace

CommandHandler defineCompileCommand(CLI::App& command) {
  const auto options = std::make_shared<CompileOptions>();
  check::CheckRequest& request = options->request;
  request.tryFixes = false;
  command.footer(
      "The compiler and its arguments follow --. A report is written next to the output, with "
      ".warplint.json added to its name.");
  command
      .add_option("--config", request.configPath,
                  "Configuration file (default: the nearest warplint.toml)")
      ->type_name("FILE");
  addGpuOption(command, request);
  command
      .add_option("--baseline", request.baselinePath,
                  "Omit the findings listed in this saved JSON report")
      ->type_name("FILE");
  command.add_flag("--notes", options->printNotes, "Print notes in addition to warnings");
  addWorkOptions(command, request);
  return [options](const std::vector<std::string>& trailingArguments) {
    return runCompile(*options, trailingArguments);
  };
}

}  // namespace warplint::cli
