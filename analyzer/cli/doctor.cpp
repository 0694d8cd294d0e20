#include "analyzer/measure/doctor.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "analyzer/cli/command.h"
#include "analyzer/report/model/doctor.h"
#include "analyzer/report/model/json_writer.h"
#include "analyzer/report/report.h"
#include "analyzer/support/files.h"
#include "passes/ir/error.h"

namespace warplint::cli {

using measure::HealthCheck;

namespace {

using State = HealthCheck::State;

bool isReady(const std::vector<HealthCheck>& results, bool isForMeasurement) {
  return llvm::all_of(results, [&](const HealthCheck& healthCheck) {
    return healthCheck.isForMeasurement != isForMeasurement || healthCheck.state == State::Passed;
  });
}

void writeText(const std::vector<HealthCheck>& results, const report::TextOptions& options,
               llvm::raw_ostream& out) {
  const std::string lineBreak = "\n" + std::string(26, ' ');
  for (const HealthCheck& healthCheck : results) {
    const report::Style style = healthCheck.state == State::Failed   ? report::Style::Costly
                                : healthCheck.state == State::Passed ? report::Style::Plain
                                                                     : report::Style::Dim;
    const std::string message = report::sanitizeText(
        healthCheck.diagnosis.cause + (healthCheck.diagnosis.suggestion.empty()
                                           ? ""
                                           : "\nfix: " + healthCheck.diagnosis.suggestion));
    out << options.applyStyle(
               style, llvm::formatv("{0,-11}{1,-15}", report::model::getEnumName(healthCheck.state),
                                    healthCheck.component))
        << llvm::join(llvm::split(message, '\n'), lineBreak) << '\n';
  }
  out << "\nPredicting is " << (isReady(results, false) ? "ready" : "not ready")
      << ". Measuring on a GPU is " << (isReady(results, true) ? "ready" : "not ready") << ".\n";
}

void writeJson(const std::vector<HealthCheck>& results, llvm::raw_ostream& out) {
  report::model::DoctorReport doctorReport{.canPredict = isReady(results, false),
                                           .canMeasure = isReady(results, true)};
  for (const HealthCheck& healthCheck : results)
    doctorReport.checks.push_back({healthCheck.component, healthCheck.state,
                                   healthCheck.diagnosis.cause, healthCheck.diagnosis.suggestion});
  report::model::writeReport(doctorReport, out);
}

}  // namespace

CommandHandler defineDoctorCommand(CLI::App& command) {
  const auto output = std::make_shared<OutputOptions>();
  addOutputOptions(command, *output, {"text", "json"});
  return [output](const std::vector<std::string>& trailingArguments) {
    if (!trailingArguments.empty()) throw ir::Error("doctor takes no arguments after --");
    const std::vector<HealthCheck> results = measure::runHealthChecks();
    support::writeFile(output->path, [&](llvm::raw_ostream& out) {
      if (output->format == "json")
        writeJson(results, out);
      else
        writeText(results, {output->shouldUseColor()}, out);
    });
    // warplint is meant to work without a GPU, so only the checks for prediction affect the exit
    // status.
    return isReady(results, false) ? kExitSuccess : kExitError;
  };
}

}  // namespace warplint::cli
