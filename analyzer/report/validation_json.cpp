// Converts the result of `validate` to the report model.
#include <llvm/ADT/StringExtras.h>

#include "analyzer/report/analysis_json.h"
#include "analyzer/report/model/json_writer.h"
#include "analyzer/report/validation.h"
#include "analyzer/source/signature.h"

namespace warplint::report {
namespace {

class ComparisonConverter {
 public:
  ComparisonConverter(const measurement::Measurement& measurement, const ir::Kernel& kernel,
                      const driver::ValidatedLaunch& launch)
      : measurement_(measurement),
        kernel_(kernel),
        launch_(launch),
        metrics_(kernel, emptyProfile_) {}

  model::Map<model::MetricCheck> makeChecks(const std::vector<measurement::MetricCheck>& checks) {
    model::Map<model::MetricCheck> result;
    for (const measurement::MetricCheck& check : checks)
      result.emplace_back(check.predicted.name, makeCheck(check));
    return result;
  }

  model::CountChecks makeCountChecks(const measurement::CountChecks& checks) {
    model::CountChecks result{makeChecks(checks.counts)};
    if (!checks.samples.empty())
      result.samples.emplace(checks.samples.begin(), checks.samples.end());
    return result;
  }

  model::InstructionChecks makeInstructionChecks(size_t index,
                                                 const measurement::CountChecks& checks) {
    const ir::Instruction& instruction = kernel_.instructions[index];
    return {instruction.offset, instruction.text, findUserLocation(kernel_, instruction),
            makeCountChecks(checks)};
  }

 private:
  model::MetricCheck makeCheck(const measurement::MetricCheck& check) {
    model::Metric predicted = metrics_.makeMetric(check.predicted);
    model::MetricCheck result{predicted.value, std::move(predicted.reliability), check.measured,
                              check.status};
    if (check.measured) return result;
    const measurement::Collector collector = check.predicted.name == measurement::kDurationMetric
                                                 ? measurement::Collector::Duration
                                                 : measurement::Collector::Counts;
    result.missingReason = getMissingReason(launch_, collector, measurement_).value_or("");
    return result;
  }

  const measurement::Measurement& measurement_;
  const ir::Kernel& kernel_;
  const driver::ValidatedLaunch& launch_;
  /// Explanations use a profile only to name inferred values, and a measured launch has none.
  const profile::Profile emptyProfile_{};
  MetricConverter metrics_;
};

model::ValidatedKernel makeKernelModel(const measurement::Measurement& measurement,
                                       const driver::ValidatedKernel& kernel) {
  const measurement::MeasuredKernel& measured = *kernel.measured;
  model::ValidatedKernel result{.symbol = measured.symbol,
                                .demangledName = source::demangleSymbol(measured.symbol),
                                .gpu = measured.device.name,
                                .launchCount = measured.launchCount,
                                .error = omitIfEmpty(kernel.failure)};
  if (kernel.loaded) result.architecture = kernel.loaded->getKernel().target;
  result.launches = {kernel.launches.size(), [&measurement, &kernel](size_t index) {
                       return makeLaunchModel(measurement, kernel, kernel.launches[index]);
                     }};
  return result;
}

}  // namespace

model::ValidatedLaunch makeLaunchModel(const measurement::Measurement& measurement,
                                       const driver::ValidatedKernel& kernel,
                                       const driver::ValidatedLaunch& launch) {
  const measurement::MeasuredLaunch& measured = *launch.measured;
  const measurement::LaunchShape& shape = measured.config.shape;
  model::ValidatedLaunch result{
      .shape = {shape.grid, shape.block, shape.cluster, shape.dynamicShared},
      .arguments = llvm::toHex(measured.config.arguments, /*LowerCase=*/true),
      .launchCount = measured.launchCount,
      .nanoseconds = measured.getDuration(),
      .pooledLaunchCount = measured.pooledLaunches.size()};
  for (const measurement::Collector collector : getCollectors(measurement))
    if (const auto reason = getMissingReason(launch, collector, measurement))
      result.missingReasons.emplace_back(measurement::getName(collector), *reason);
  if (!launch.comparison || !kernel.loaded) return result;

  const measurement::Comparison& comparison = *launch.comparison;
  const ir::Kernel& code = kernel.loaded->getKernel();
  const auto converter = std::make_shared<ComparisonConverter>(measurement, code, launch);
  model::Comparison& checks = result.comparison.emplace();
  checks.metrics = converter->makeChecks(comparison.metrics);
  checks.totals = converter->makeCountChecks(comparison.totals);
  for (const auto& [line, lineChecks] : comparison.lines)
    checks.lines.push_back({makeLocationModel(code, line), converter->makeCountChecks(lineChecks)});
  checks.instructions = {code.instructions.size(), [converter, &comparison](size_t index) {
                           return converter->makeInstructionChecks(index,
                                                                   comparison.instructions[index]);
                         }};
  return result;
}

void writeJson(const driver::Validation& validation, llvm::raw_ostream& out) {
  using enum measurement::CheckStatus;
  const measurement::CheckSummary& totals = validation.totals;
  model::ValidateReport report{
      .summary = {totals[Confirmed], totals[Refuted], totals[Filled], totals[Unmeasured],
                  totals.exactConfirmedCount, totals.exactRefutedCount},
      .errors = validation.errors};
  for (const driver::ValidatedKernel& kernel : validation.kernels)
    report.kernels.push_back(makeKernelModel(*validation.measurement, kernel));
  model::writeReport(report, out);
}

}  // namespace warplint::report
