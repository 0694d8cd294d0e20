#include <llvm/Support/Process.h>

#include "analyzer/cli/command.h"
#include "analyzer/report/report_stream.h"
#include "analyzer/report/saved_report.h"
#include "passes/ir/error.h"

namespace warplint::cli {
namespace {

struct AnalyzeOptions {
  driver::AnalysisRequest request;
  OutputOptions output;
  report::TextOptions text;
};

int runAnalyze(AnalyzeOptions options) {
  const OutputOptions& output = options.output;
  checkInputsNotOverwritten(output, options.request);
  options.text.useColor = output.shouldUseColor();
  const bool writesToTerminal = output.path == "-" && llvm::sys::Process::StandardOutIsDisplayed();
  // Hide the progress bar while a report streams to the same terminal, because the two would
  // interleave.
  options.request.progress = [progressBar = makeProgressBar(), writesToTerminal,
                              isTextReport = output.format == "text" && !options.text.forcePages](
                                 const char* stage, size_t completedCount, size_t totalCount) {
    if (progressBar && (!writesToTerminal || stage != std::string_view("analysing") ||
                        (isTextReport && totalCount > report::kMaxKernelPages)))
      progressBar(stage, completedCount, totalCount);
  };
  report::ReportStream report(output.path, output.format, options.text,
                              options.request.sourceRoots);
  driver::AnalysisResult analysis = driver::analyzeInputs(
      options.request, [&](const driver::AnalyzedKernel& kernel, size_t kernelCount) {
        return report.addKernel(kernel, kernelCount);
      });
  for (const std::string& path : analysis.reportPaths) {
    try {
      report::LoadedReport savedReport =
          report::readReport(path, project::makeKernelFilter(options.request.kernelPattern));
      if (savedReport.analyses.size() < savedReport.kernels.size())
        throw ir::Error(
            path +
            " is a report of check, which has no counts; pass a report of analyze or compile");
      const auto findings = savedReport.findings.value_or(std::vector<diagnostics::Diagnostic>());
      for (report::model::Analysis& kernel : savedReport.analyses)
        report.addSavedKernel(std::move(kernel), path, findings);
      llvm::append_range(analysis.errors, savedReport.errors);
    } catch (const ir::Error& error) {
      analysis.errors.emplace_back(error.what());
    }
  }
  if (report.empty() && analysis.errors.empty())
    analysis.errors.emplace_back("there is no kernel to analyse");
  report.finishReport(analysis.errors);
  if (!writesToTerminal || !report.hasPages())
    for (const std::string& note : analysis.kernelNotes) printMessage("note", note);
  for (const std::string& note : analysis.notes) printMessage("note", note);
  for (const std::string& error : analysis.errors) printMessage("error", error);
  return analysis.errors.empty() ? kExitSuccess : kExitError;
}

}  // namespace

CommandHandler defineAnalyzeCommand(CLI::App& command) {
  const auto options = std::make_shared<AnalyzeOptions>();
  driver::AnalysisRequest& request = options->request;
  command
      .add_option("input", request.inputs,
                  "Sources, headers, directories, PTX, LLVM IR, binaries, or saved measurements "
                  "and reports")
      ->required()
      ->type_name("PATH");
  addAnalysisOptions(command, request);
  addOutputOptions(command, options->output, {"text", "json", "csv", "html"});
  command.add_flag("--sass", options->text.showSass, "List the instructions under each line")
      ->group("Output");
  command.add_flag("--ptx", options->text.showPtx, "List the PTX under each line")->group("Output");
  command
      .add_flag("--pages", options->text.forcePages,
                "Print a full page per kernel, regardless of the kernel count")
      ->group("Output");
  return [options](const std::vector<std::string>& trailingArguments) {
    options->request.compilerFlags = trailingArguments;
    return runAnalyze(*options);
  };
}

}  // namespace warplint::cli
