#include "runtime/measurement/measurement.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Endian.h>

namespace warplint::measurement {
namespace {

constexpr size_t kTimedLaunchCount = 5;

/// Merges `source` into `target`. Calls `mergeKernel` for each kernel that is in both, and appends
/// the other kernels.
void mergeMeasurements(Measurement& target, Measurement source,
                       llvm::function_ref<void(MeasuredKernel&, MeasuredKernel&)> mergeKernel) {
  target.driverVersion = std::max(target.driverVersion, source.driverVersion);
  target.cuptiVersion = std::max(target.cuptiVersion, source.cuptiVersion);
  for (Device& device : source.devices)
    if (!llvm::is_contained(target.devices, device)) target.devices.push_back(std::move(device));
  llvm::append_range(target.runs, source.runs);
  target.errors.merge(source.errors);
  target.skippedKernels.merge(source.skippedKernels);
  target.cubins.merge(source.cubins);
  const auto getKey = [](const MeasuredKernel& kernel) {
    return std::array{kernel.symbol, kernel.cubin, kernel.device.name};
  };
  std::map<std::array<std::string, 3>, size_t> kernelIndices;
  for (const auto [index, kernel] : llvm::enumerate(target.kernels))
    kernelIndices[getKey(kernel)] = index;
  for (MeasuredKernel& kernel : source.kernels) {
    if (const auto [entry, inserted] = kernelIndices.emplace(getKey(kernel), target.kernels.size());
        inserted)
      target.kernels.push_back(std::move(kernel));
    else
      mergeKernel(target.kernels[entry->second], kernel);
  }
}

}  // namespace

std::optional<double> MeasuredLaunch::getDuration() const {
  if (durations.empty()) {
    const auto counter = counters.find(kDurationMetric);
    return counter == counters.end() ? std::nullopt : std::optional(counter->second);
  }
  std::vector<uint64_t> sorted = durations;
  std::ranges::sort(sorted);
  return static_cast<double>(sorted[(sorted.size() - 1) / 2]);
}

bool MeasuredLaunch::hasResult(Collector collector) const {
  return collector == Collector::Duration ? getDuration().has_value()
                                          : completedCollectors.contains(collector);
}

void MeasuredLaunch::mergeResults(MeasuredLaunch source) {
  if (!hasResult(Collector::Counts)) {
    counts = std::move(source.counts);
    pooledLaunches = std::move(source.pooledLaunches);
  }
  if (!hasResult(Collector::Samples)) samples = std::move(source.samples);
  if (durations.size() < kTimedLaunchCount) llvm::append_range(durations, source.durations);
  counters.merge(source.counters);
  completedCollectors.merge(source.completedCollectors);
  collectorErrors.merge(source.collectorErrors);
  for (const Collector collector : completedCollectors) collectorErrors.erase(collector);
}

bool isEqualIgnoringAddresses(const LaunchConfig& a, const LaunchConfig& b) {
  if (a.shape != b.shape || a.arguments.size() != b.arguments.size()) return false;
  // The driver maps buffers near the top of the lower half of a 48-bit address space.
  const auto isLikelyAddress = [](uint64_t word) { return word >> 44 != 0 && word >> 48 == 0; };
  for (size_t offset = 0; offset < a.arguments.size(); offset += 8) {
    if (a.arguments.compare(offset, 8, b.arguments, offset, 8) == 0) continue;
    if (offset + 8 > a.arguments.size()) return false;
    const uint64_t wordA = llvm::support::endian::read64le(&a.arguments[offset]);
    const uint64_t wordB = llvm::support::endian::read64le(&b.arguments[offset]);
    if (!isLikelyAddress(wordA) || !isLikelyAddress(wordB) || (wordA ^ wordB) % 256 != 0)
      return false;
  }
  return true;
}

void mergeProcess(Measurement& run, Measurement process) {
  mergeMeasurements(run, std::move(process), [](MeasuredKernel& target, MeasuredKernel& source) {
    target.launchCount += source.launchCount;
    for (MeasuredLaunch& launch : source.launches) {
      const auto match = std::ranges::find(target.launches, launch.config, &MeasuredLaunch::config);
      if (match == target.launches.end()) {
        target.launches.push_back(std::move(launch));
      } else {
        match->launchCount += launch.launchCount;
        match->mergeResults(std::move(launch));
      }
    }
  });
}

void mergeRun(Measurement& combined, Measurement run) {
  mergeMeasurements(combined, std::move(run), [](MeasuredKernel& target, MeasuredKernel& source) {
    // A program launches in the same order in every run, so each launch is paired with the first
    // equivalent launch that is still unmatched.
    std::vector<bool> matched(target.launches.size());
    for (MeasuredLaunch& launch : source.launches) {
      size_t i = 0;
      while (i < matched.size() &&
             (matched[i] || !isEqualIgnoringAddresses(target.launches[i].config, launch.config)))
        ++i;
      if (i == matched.size()) {
        target.launchCount += launch.launchCount;
        target.launches.push_back(std::move(launch));
      } else {
        matched[i] = true;
        target.launches[i].mergeResults(std::move(launch));
      }
    }
  });
}

std::vector<Collector> planNextRun(const Measurement& measurement) {
  const bool isFirstRun = measurement.runs.empty();
  const auto hasMissingResult = [&](Collector collector) {
    return isFirstRun || llvm::any_of(measurement.kernels, [&](const MeasuredKernel& kernel) {
             return llvm::any_of(kernel.launches, [&](const MeasuredLaunch& launch) {
               return !launch.hasResult(collector) && !launch.collectorErrors.contains(collector);
             });
           });
  };
  const auto isNeeded = [&](Collector collector) {
    return measurement.requestedCollectors.contains(collector) && hasMissingResult(collector);
  };
  std::vector<Collector> plan;
  if (isFirstRun && isNeeded(Collector::Counts))
    plan.push_back(Collector::Counts);
  else if (isNeeded(Collector::Samples))
    plan.push_back(Collector::Samples);
  if (isNeeded(Collector::Counters)) plan.push_back(Collector::Counters);
  if (!plan.empty() || hasMissingResult(Collector::Duration))
    plan.insert(plan.end(), kTimedLaunchCount, Collector::Duration);
  return plan;
}

}  // namespace warplint::measurement
