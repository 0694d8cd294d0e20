#include "analyzer/driver/validate.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/binary/cubin.h"
#include "analyzer/source/signature.h"
#include "analyzer/support/parallel.h"
#include "runtime/measurement/diagnosis.h"

namespace warplint::driver {

using measurement::Measurement;

namespace {

void compareLaunches(Validation& validation, const WorkOptions& options) {
  std::vector<std::pair<ValidatedKernel*, ValidatedLaunch*>> tasks;
  for (ValidatedKernel& kernel : validation.kernels)
    for (ValidatedLaunch& launch : kernel.launches)
      if (kernel.loaded) tasks.emplace_back(&kernel, &launch);
  const std::vector<std::string> failures =
      support::runParallel(tasks.size(), options.jobCount, [&](size_t i) {
        const auto [kernel, launch] = tasks[i];
        launch->comparison =
            measurement::compareLaunch(kernel->loaded.value().getKernel(), *launch->measured,
                                       kernel->measured->device, options.execution);
      });
  for (const auto [task, failure] : llvm::zip(tasks, failures)) {
    if (const auto& comparison = task.second->comparison)
      validation.totals.addComparison(*comparison);
    if (!failure.empty()) task.first->failure = failure;
  }
}

/// Returns true if any launch has usable data from at least one requested collector. Counts that
/// the comparison rejected are not usable.
bool hasAnyMeasuredLaunch(const Validation& validation) {
  for (const ValidatedKernel& kernel : validation.kernels)
    for (const ValidatedLaunch& launch : kernel.launches)
      for (const measurement::Collector collector : validation.measurement->requestedCollectors)
        if (const auto& comparison = launch.comparison;
            launch.measured->hasResult(collector) && (collector != measurement::Collector::Counts ||
                                                      !comparison || !comparison->rejectionReason))
          return true;
  return false;
}

void addErrors(Validation& validation, const WorkOptions& options) {
  const Measurement& measurement = *validation.measurement;
  std::vector<std::string>& errors = validation.errors;
  for (const measurement::ExitStatus exitStatus : measurement.runs)
    if (const auto failure = measurement::describeFailure(measurement.program, exitStatus))
      errors.push_back(*failure);
  for (const measurement::MeasurementError& problem : measurement.errors)
    errors.push_back(measurement::diagnoseError(problem, measurement).toString());
  for (const ValidatedKernel& kernel : validation.kernels)
    if (!kernel.failure.empty())
      errors.push_back(source::getQualifiedName(kernel.measured->symbol) +
                       " was not predicted: " + kernel.failure);
  if (!measurement.errors.empty()) return;
  if (const std::vector<std::string> symbols = getLaunchedSymbols(measurement); symbols.empty())
    errors.push_back(
        measurement.program + " launched no kernel" +
        (measurement.driverVersion != 0
             ? ""
             : ": it never initialized CUDA, or it cleared the environment that loads the "
               "collector (as sudo and ssh do)"));
  else if (validation.kernels.empty())
    errors.push_back(
        project::formatNoMatchError(options.kernelPattern.value_or("--kernel"), symbols));
  else if (!hasAnyMeasuredLaunch(validation))
    errors.emplace_back("no launch could be measured; the report gives the reason for each");
}

}  // namespace

Validation validateMeasurement(const Measurement& measurement, const std::string& input,
                               const WorkOptions& options) {
  Validation validation;
  validation.measurement = &measurement;
  for (RecordedKernel& recorded : loadRecordedKernels(
           measurement, input, project::makeKernelFilter(options.kernelPattern), options)) {
    ValidatedKernel& kernel =
        validation.kernels.emplace_back(ValidatedKernel{std::move(recorded), {}});
    for (const measurement::MeasuredLaunch& launch : kernel.measured->launches)
      kernel.launches.push_back({&launch});
  }
  compareLaunches(validation, options);
  addErrors(validation, options);
  return validation;
}

std::vector<Measurement> buildReproducers(const Validation& validation) {
  const Measurement& measurement = *validation.measurement;
  std::vector<Measurement> reproducers;
  for (const ValidatedKernel& kernel : validation.kernels) {
    const auto refutedLaunch = llvm::find_if(kernel.launches, [](const ValidatedLaunch& launch) {
      measurement::CheckSummary totals;
      if (launch.comparison) totals.addComparison(*launch.comparison);
      return totals.exactRefutedCount != 0;
    });
    if (refutedLaunch == kernel.launches.end()) continue;
    const measurement::MeasuredKernel& measuredKernel = *kernel.measured;
    Measurement& reproducer = reproducers.emplace_back();
    reproducer.requestedCollectors = measurement.requestedCollectors;
    reproducer.runs = {measurement::ExitStatus{}};
    reproducer.driverVersion = measurement.driverVersion;
    reproducer.cuptiVersion = measurement.cuptiVersion;
    reproducer.devices = {measuredKernel.device};
    reproducer.kernels = {{measuredKernel.symbol,
                           measuredKernel.cubin,
                           measuredKernel.device,
                           refutedLaunch->measured->launchCount,
                           {*refutedLaunch->measured}}};
    reproducer.cubins[measuredKernel.cubin] =
        binary::isolateKernel(measurement.cubins.at(measuredKernel.cubin), measuredKernel.symbol);
  }
  return reproducers;
}

}  // namespace warplint::driver
