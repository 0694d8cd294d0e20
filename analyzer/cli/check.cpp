// The `check`, `diff` and `explain` subcommands.
#include <llvm/Support/FormatVariadic.h>

#include "analyzer/cli/command.h"
#include "analyzer/report/findings.h"
#include "analyzer/report/html.h"
#include "analyzer/report/saved_report.h"
#include "analyzer/support/files.h"
#include "analyzer/support/name_suggestions.h"
#include "passes/ir/error.h"

namespace warplint::cli {
namespace {

struct CheckOptions {
  check::CheckRequest request;
  OutputOptions output;
  bool hideNotes = false;
};

int finishCommand(const std::vector<std::string>& notes, const std::vector<std::string>& errors,
                  bool hasFindings) {
  for (const std::string& note : notes) printMessage("note", note);
  for (const std::string& error : errors) printMessage("error", error);
  return !errors.empty() ? kExitError : hasFindings ? kExitFindings : kExitSuccess;
}

int runCheck(CheckOptions options) {
  const OutputOptions& output = options.output;
  check::CheckRequest& request = options.request;
  checkInputsNotOverwritten(output, request);
  if (request.baselinePath) output.checkNoOverwrite(*request.baselinePath);
  support::checkWritable(output.path);
  request.applyFixes |= request.fixPrecision;
  request.collectSummaries = output.format == "json";
  request.progress = makeProgressBar();
  check::CheckResult result = check::runCheck(request, report::readReport);
  if (options.hideNotes)
    std::erase_if(result.findings, [](const diagnostics::Diagnostic& finding) {
      return finding.severity == lint::Severity::Note;
    });
  support::writeFile(output.path, [&](llvm::raw_ostream& out) {
    if (output.format == "json")
      report::writeJson(result, out);
    else if (output.format == "sarif")
      report::writeSarif(result, WARPLINT_VERSION, out);
    else if (output.format == "github")
      report::writeGithubAnnotations(result.findings, result.errors, out);
    else if (output.format == "concise")
      report::writeConcise(result, {output.shouldUseColor()}, out);
    else
      report::writeText(result, {output.shouldUseColor()}, out);
  });
  return finishCommand(result.notes, result.errors, result.hasFailingFindings());
}

int runDiff(CheckOptions options) {
  const OutputOptions& output = options.output;
  checkInputsNotOverwritten(output, options.request);
  const std::vector<std::string> comparedPaths = std::exchange(options.request.inputs, {});
  const check::DiffResult difference = check::computeDiff(comparedPaths.at(0), comparedPaths.at(1),
                                                          options.request, report::readReport);
  support::writeFile(output.path, [&](llvm::raw_ostream& out) {
    if (output.format == "json")
      report::writeJson(difference, out);
    else if (output.format == "html")
      report::writeHtml(difference, comparedPaths, options.request, out);
    else if (output.format == "github")
      report::writeGithubAnnotations(difference.newFindings, difference.errors, out);
    else
      report::writeText(difference, {output.shouldUseColor()}, out);
  });
  return finishCommand(difference.notes, difference.errors, difference.hasRegression());
}

CommandHandler makeHandler(const std::shared_ptr<CheckOptions>& options,
                           int (*runCommand)(CheckOptions)) {
  return [options, runCommand](const std::vector<std::string>& trailingArguments) {
    options->request.compilerFlags = trailingArguments;
    return runCommand(*options);
  };
}

}  // namespace

CommandHandler defineCheckCommand(CLI::App& command) {
  const auto options = std::make_shared<CheckOptions>();
  check::CheckRequest& request = options->request;
  request.inputs = {"."};
  command
      .add_option("input", request.inputs,
                  "The same inputs as for analyze (default: the current directory)")
      ->type_name("PATH");
  addAnalysisOptions(command, request);
  command
      .add_option("--baseline", request.baselinePath,
                  "Omit the findings listed in this saved JSON report")
      ->type_name("FILE");
  command.add_flag("--fix", request.applyFixes,
                   "Apply the verified fixes that preserve the program's semantics");
  command.add_flag("--fix-precision", request.fixPrecision,
                   "Also apply fixes that change double to float");
  command.add_flag_callback(
      "--no-cures", [&request] { request.tryFixes = false; },
      "Do not try fixes, which need one compilation each");
  addOutputOptions(command, options->output, {"text", "concise", "json", "sarif", "github"});
  command.add_flag("--no-notes", options->hideNotes, "Report warnings only")->group("Output");
  return makeHandler(options, runCheck);
}

CommandHandler defineDiffCommand(CLI::App& command) {
  const auto options = std::make_shared<CheckOptions>();
  command
      .add_option("sides", options->request.inputs,
                  "The two versions: each an input of check or a saved JSON report")
      ->required()
      ->expected(2)
      ->type_name("OLD NEW");
  addAnalysisOptions(command, options->request);
  addOutputOptions(command, options->output, {"text", "json", "github", "html"});
  return makeHandler(options, runDiff);
}

CommandHandler defineExplainCommand(CLI::App& command) {
  const auto rule = std::make_shared<std::string>();
  command.add_option("rule", *rule, "Rule name; if omitted, all rules are listed")
      ->type_name("RULE");
  return [rule](const std::vector<std::string>& /*rest*/) {
    std::string text = rule->empty() ? "" : report::getRulePage(*rule).str();
    for (const llvm::StringRef name :
         rule->empty() ? support::getRuleNames() : std::vector<llvm::StringRef>())
      text += llvm::formatv("{0,-20}{1}\n", name, report::getRuleSummary(name));
    support::writeFile("-", text);
    return kExitSuccess;
  };
}

}  // namespace warplint::cli
