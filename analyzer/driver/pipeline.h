// The stages from a request to predictions, which `analyze`, `check` and `diff` compose. All
// members are thread-safe except `checkArguments` and `getKernelFilterError`.
#pragma once

#include <mutex>

#include "analyzer/driver/loader.h"

namespace warplint::driver {

class Pipeline {
 public:
  /// Throws an `Error` if `request` itself is invalid.
  explicit Pipeline(const AnalysisRequest& request);

  const AnalysisRequest& request;
  const project::Project project;

  /// Runs `task` in parallel with the index of each unit; `stage` labels the progress bar. Returns
  /// one error message per unit, empty on success.
  std::vector<std::string> forEachUnit(const char* stage,
                                       const std::function<void(size_t)>& task) const;
  /// Returns the options for work inside one unit. With several units it has no progress bar, and
  /// it is single-threaded if the units alone occupy all threads.
  [[nodiscard]] const WorkOptions& getUnitOptions() const { return unitRequest_; }

  /// Loads the selected kernels of `unit`. Throws an `Error` that names the unit.
  LoadedInput loadUnit(const project::InputUnit& unit);
  /// Lifts `pending` and returns one copy per launch configuration: one for each recorded launch,
  /// or else at most `maxLaunchCount`.
  std::vector<AnalyzedKernel> instantiateKernel(const PendingKernel& pending,
                                                const LoadedInput& input,
                                                const project::InputUnit& unit,
                                                size_t maxLaunchCount);
  /// Loads the kernel `symbol` from `unit`, a modified copy of a project unit. The result has no
  /// launch configuration.
  [[nodiscard]] AnalyzedKernel reloadKernel(const project::InputUnit& unit,
                                            const std::string& symbol) const;

  /// Sets `result.profile`. Throws an `Error` if the launch configuration is invalid.
  void computeProfile(AnalyzedKernel& result, const project::Config& config,
                      const interpreter::ExecutionOptions& options) const;

  /// Sets `result.timing` and appends its metrics to the profile. Call it after `computeProfile`.
  void estimateTime(AnalyzedKernel& result) const;

  /// Throws an `Error` if an --arg names a parameter that no kernel has. Call it after all kernels
  /// are instantiated.
  void checkArguments() const;
  /// Returns an error message if --kernel matched no kernel.
  [[nodiscard]] std::optional<std::string> getKernelFilterError() const;

 private:
  void addLaunches(AnalyzedKernel kernel, const project::InputUnit& unit,
                   const source::CallSites& callSites, size_t maxLaunchCount,
                   std::vector<AnalyzedKernel>& results);

  AnalysisRequest unitRequest_;
  project::KernelFilter filter_;
  std::optional<measurement::Measurement> measurement_;
  std::mutex mutex_;
  std::set<std::string> symbols_;
  bool anyKernelMatched_ = false;
  /// The --arg settings that matched a parameter of at least one kernel.
  std::set<std::string> appliedArguments_;
  /// The lexicographically first description of a kernel's parameters, quoted in the error for an
  /// unmatched --arg.
  std::optional<std::string> exampleParameters_;
};

}  // namespace warplint::driver
