// `warplint dump` prints an intermediate form of each kernel, for debugging and for tests.
#include <llvm/ADT/StringExtras.h>

#include "analyzer/cli/command.h"
#include "analyzer/support/files.h"
#include "passes/flow/printer.h"
#include "passes/ir/error.h"
#include "passes/ir/printer.h"
#include "passes/profile/trace_printer.h"

namespace warplint::cli {
namespace {

struct DumpOptions {
  driver::AnalysisRequest request;
  OutputOptions output;
  std::string stage = "ir";
  interpreter::WarpId warpId;
  uint64_t maxInstructionCount = 100'000;
};

ir::Dim3 parseBlockIndex(const std::string& text) {
  ir::Dim3 blockIndex{};
  llvm::SmallVector<llvm::StringRef> coordinates;
  llvm::StringRef(text).split(coordinates, ',');
  for (const auto [axis, coordinate] : llvm::enumerate(coordinates))
    if (axis >= blockIndex.size() || coordinate.getAsInteger(10, blockIndex[axis]))
      throw ir::Error("--block-index: expected X[,Y[,Z]] with non-negative integers, but got '" +
                      text + "'");
  return blockIndex;
}

std::string dumpKernel(const driver::AnalyzedKernel& analyzed, const DumpOptions& options) {
  const flow::KernelContext& context = analyzed.context;
  const ir::Kernel& kernel = context.getKernel();
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "kernel " << kernel.name << ": target=" << kernel.target
      << " level=" << (kernel.level == ir::CodeLevel::Ptx ? "ptx" : "sass") << '\n';
  if (options.stage == "ir")
    ir::printKernel(kernel, out);
  else if (options.stage == "cfg")
    flow::printCfg(kernel, context.getCfg(), out);
  else if (options.stage == "program")
    flow::printProgram(context.getProgram(), out);
  else
    profile::printTrace(analyzed.profile, options.warpId, options.maxInstructionCount, out);
  return text;
}

int runDump(const DumpOptions& options) {
  checkInputsNotOverwritten(options.output, options.request);
  support::OutputFile output(options.output.path);
  size_t dumpedCount = 0;
  driver::AnalysisResult analysis = driver::analyzeInputs(
      options.request,
      [&](const driver::AnalyzedKernel& kernel, size_t /*kernelCount*/) {
        return [&, text = dumpKernel(kernel, options)] {
          output.getStream() << (dumpedCount++ == 0 ? "" : "\n") << text;
        };
      },
      // The trace needs the launch that the prediction infers.
      /*shouldPredict=*/options.stage == "trace");
  for (const std::string& path : analysis.reportPaths)
    analysis.errors.push_back(path + " is a saved report; pass a source, PTX or binary file");
  if (dumpedCount != 0)
    output.commitFile();
  else if (analysis.errors.empty())
    analysis.errors.emplace_back("there is no kernel to dump");
  for (const std::string& note : llvm::concat<std::string>(analysis.kernelNotes, analysis.notes))
    printMessage("note", note);
  for (const std::string& error : analysis.errors) printMessage("error", error);
  return analysis.errors.empty() ? kExitSuccess : kExitError;
}

}  // namespace

CommandHandler defineDumpCommand(CLI::App& command) {
  const auto options = std::make_shared<DumpOptions>();
  command
      .add_option("input", options->request.inputs,
                  "Sources, headers, directories, PTX, LLVM IR, binaries, or saved measurements")
      ->required()
      ->type_name("PATH");
  addAnalysisOptions(command, options->request);
  command.add_option("--stage", options->stage, "Intermediate form to print")
      ->check(CLI::IsMember({"ir", "cfg", "program", "trace"}))
      ->capture_default_str()
      ->group("Output");
  command.add_option("-o,--output", options->output.path, "Write the dump to a file")
      ->type_name("FILE")
      ->group("Output");
  const std::array traceOptions{
      command
          .add_option_function<std::string>(
              "--block-index",
              [&warpId = options->warpId](const std::string& text) {
                warpId.block = parseBlockIndex(text);
              },
              "Index of the block to trace (default: 0)")
          ->type_name("X[,Y[,Z]]"),
      command
          .add_option("--warp", options->warpId.warpIndex,
                      "Index of the warp to trace, within its block (default: 0)")
          ->type_name("N")
          ->check(CLI::Range(0, 31).description("")),
      command.add_option("--limit", options->maxInstructionCount, "Instructions to trace at most")
          ->type_name("N")
          ->check(CLI::Range(1, 10'000'000).description(""))
          ->capture_default_str()};
  for (CLI::Option* option : traceOptions) option->group("Trace");
  return [options, traceOptions](const std::vector<std::string>& trailingArguments) {
    for (const CLI::Option* option : traceOptions)
      if (option->count() != 0 && options->stage != "trace")
        throw ir::Error(option->get_name() + " requires --stage trace");
    options->request.compilerFlags = trailingArguments;
    return runDump(*options);
  };
}

}  // namespace warplint::cli
