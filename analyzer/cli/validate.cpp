#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include "analyzer/cli/command.h"
#include "analyzer/measure/collect.h"
#include "analyzer/report/html.h"
#include "analyzer/report/validation.h"
#include "analyzer/support/files.h"
#include "analyzer/toolchain/external_tools.h"
#include "passes/ir/error.h"
#include "runtime/measurement/measurement_file.h"

namespace warplint::cli {

using measurement::Measurement;

namespace {

constexpr size_t kMaxReproducers = 5;

struct ValidateOptions {
  driver::WorkOptions work;
  measure::CollectionRequest collection;
  OutputOptions output;
  std::vector<std::string> collectors{"counts"};
  std::optional<std::string> measurementPath;
  std::optional<std::string> savePath;
  bool listAllCounts = false;
};

/// Runs `command` under the collector. A run can take long, so the output paths are validated
/// first.
Measurement measureProgram(ValidateOptions options, const std::vector<std::string>& command) {
  if (command.empty())
    throw ir::Error(
        "expected a program, as in 'warplint validate -- ./app 1024', or --measured FILE");
  options.output.checkNoOverwrite(toolchain::findOnPath(command.front()));
  support::checkWritable(options.output.path);
  if (options.savePath) {
    if (*options.savePath == "-")
      throw ir::Error("--save needs a file: the program uses standard output");
    OutputOptions{.path = *options.savePath}.checkNoOverwrite(
        toolchain::findOnPath(command.front()));
    options.output.checkNoOverwrite(*options.savePath);
    support::checkWritable(*options.savePath);
  }
  measure::CollectionRequest& request = options.collection;
  request.command = command;
  request.kernelPattern = options.work.kernelPattern;
  request.redirectOutput = options.output.format != "text" && options.output.path == "-";
  request.collectors.clear();
  for (const std::string& name : options.collectors)
    request.collectors.insert(measurement::parseCollector(name).value());
  return measure::collectMeasurement(request);
}

/// Runs `action` and appends any `Error` to `errors`, so that a failed file write does not prevent
/// the report.
void runAndRecordError(std::vector<std::string>& errors, llvm::function_ref<void()> action) {
  try {
    action();
  } catch (const ir::Error& error) {
    errors.emplace_back(error.what());
  }
}

/// The file name contains a hash of the contents, so that it never overwrites a different file.
void writeReproducer(const Measurement& reproducer) {
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  measurement::writeMeasurement(reproducer, out);
  const std::string path =
      "warplint-refuted-" + llvm::utohexstr(llvm::xxh3_64bits(bytes), true, 16) + ".json";
  support::writeFile(path, bytes);
  printMessage("note",
               "a refuted exact prediction is a bug in warplint. Please send us " + path +
                   ", which contains that kernel's code and one launch's arguments and counts");
}

int runValidate(const ValidateOptions& options, const std::vector<std::string>& command) {
  if (options.measurementPath && !command.empty())
    throw ir::Error("pass a program or --measured, not both");
  if (options.measurementPath) options.output.checkNoOverwrite(*options.measurementPath);
  const Measurement measurement = options.measurementPath
                                      ? driver::loadMeasurement(*options.measurementPath)
                                      : measureProgram(options, command);
  std::vector<std::string> errors;
  if (options.savePath && !measurement.kernels.empty())
    runAndRecordError(errors, [&] {
      support::writeFile(*options.savePath, [&](llvm::raw_ostream& out) {
        measurement::writeMeasurement(measurement, out);
      });
    });
  const driver::Validation validation = driver::validateMeasurement(
      measurement, options.measurementPath ? *options.measurementPath : command.front(),
      options.work);
  if (!validation.kernels.empty() || options.output.format == "json")
    support::writeFile(options.output.path, [&](llvm::raw_ostream& out) {
      if (options.output.format == "json")
        report::writeJson(validation, out);
      else if (options.output.format == "html")
        report::writeHtml(validation, options.work, out);
      else
        report::writeText(validation, {options.output.shouldUseColor(), options.listAllCounts},
                          out);
    });
  const std::vector<Measurement> reproducers = driver::buildReproducers(validation);
  for (const Measurement& reproducer : llvm::ArrayRef(reproducers).take_front(kMaxReproducers))
    runAndRecordError(errors, [&] { writeReproducer(reproducer); });
  llvm::append_range(errors, validation.errors);
  for (const std::string& error : errors) printMessage("error", error);
  return validation.totals.exactRefutedCount != 0 ? kExitFindings
         : errors.empty()                         ? kExitSuccess
                                                  : kExitError;
}

}  // namespace

CommandHandler defineValidateCommand(CLI::App& command) {
  const auto options = std::make_shared<ValidateOptions>();
  measure::CollectionRequest& collection = options->collection;
  command.footer("The program and its arguments follow --.");
  CLI::Option* measuredOption = command
                                    .add_option("--measured", options->measurementPath,
                                                "Use a saved measurement; needs no GPU")
                                    ->type_name("FILE");
  const auto configureMeasurementOption = [&](CLI::Option* option, const char* typeName) {
    return option->type_name(typeName)
        ->excludes(measuredOption)
        ->capture_default_str()
        ->group("Measuring");
  };
  const auto makeRangeValidator = [](unsigned maxValue) {
    return CLI::Range(1U, maxValue).description("");
  };
  configureMeasurementOption(command.add_option("--collect", options->collectors,
                                                "Data to collect in addition to durations"),
                             "LIST")
      ->delimiter(',')
      ->check(CLI::IsMember({"counts", "counters", "samples"}));
  configureMeasurementOption(
      command.add_option("--runs", collection.maxRunCount,
                         "Maximum number of program runs, if one run cannot collect all data"),
      "N")
      ->check(makeRangeValidator(10));
  configureMeasurementOption(
      command.add_option("--launches", collection.launchesPerShape,
                         "Distinct argument sets to measure per kernel and launch shape"),
      "N")
      ->check(makeRangeValidator(10'000));
  configureMeasurementOption(
      command.add_option("--wait", collection.timeoutSeconds,
                         "Timeout for a launch that waits for the GPU to become free"),
      "SECONDS")
      ->check(makeRangeValidator(86'400));
  configureMeasurementOption(
      command.add_option("--save", options->savePath, "Save the measurement, with its cubins"),
      "FILE");
  addWorkOptions(command, options->work);
  addOutputOptions(command, options->output, {"text", "json", "html"});
  command.add_flag("--all", options->listAllCounts, "List every count of every line")
      ->group("Output");
  return [options](const std::vector<std::string>& trailingArguments) {
    return runValidate(*options, trailingArguments);
  };
}

}  // namespace warplint::cli
