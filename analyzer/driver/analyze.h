// Entry point shared by all front ends: turns input files and options into per-kernel predictions.
#pragma once

#include "analyzer/project/project.h"
#include "analyzer/support/cache.h"
#include "analyzer/support/parallel.h"
#include "passes/launch/inference.h"
#include "passes/timing/timing.h"
#include "runtime/measurement/measurement.h"

namespace warplint::driver {

/// Options common to all commands that compute predictions.
struct WorkOptions {
  /// Selects kernels: a regular expression searched for in each kernel's mangled and demangled
  /// name.
  std::optional<std::string> kernelPattern;
  interpreter::ExecutionOptions execution;
  /// Directories to search for source files that have moved since they were compiled.
  std::vector<std::string> sourceRoots;
  bool useCache = true;
  /// Number of worker threads; 0 means one per processor.
  unsigned jobCount = 0;
  support::ProgressCallback progress;

  [[nodiscard]] support::Cache getCache() const {
    return useCache ? support::Cache::openDefault() : support::Cache();
  }
};

struct AnalysisRequest : WorkOptions, project::ProjectRequest {
  std::optional<arch::Gpu> gpu;
  source::LaunchHint launch;
  timing::TimingOptions timing;
  /// Path of a saved measurement. Its launches and counts are used for the kernels that it
  /// contains.
  std::optional<std::string> measurementPath;
};

/// A kernel launch that was measured on a GPU.
struct LaunchRecord {
  measurement::MeasuredLaunch launch;
  measurement::Device device;
  /// True if the measured machine code is identical to the code being analyzed.
  bool codeMatches = false;
};

/// One kernel with one launch configuration, its source files and its predictions.
struct AnalyzedKernel {
  std::string input;
  std::shared_ptr<const project::Config> config = std::make_shared<project::Config>();
  /// How the architecture was selected if the user did not specify it, such as "the default" or
  /// "from the flags".
  std::string architectureOrigin;
  /// The kernel and its analyses, shared by all its launches.
  flow::KernelContext context;
  /// The known part of the launch configuration. `launchOrigin` names its source, unless that is
  /// the command-line options.
  launch::PartialLaunch launch;
  std::string launchOrigin;
  profile::Profile profile;
  /// Predicted run time. Set by `Pipeline::estimateTime`.
  timing::Timing timing;
  /// Source texts, parallel to `Kernel::files`.
  std::vector<std::shared_ptr<const source::Source>> sources;
  /// The PTX text that `Instruction::ptxLine` refers to, or null if it is unavailable.
  std::shared_ptr<const source::Source> ptx;
  /// Caveats that the user needs in order to interpret the predictions.
  std::vector<std::string> notes;
  uint64_t codeHash = 0;
  std::optional<LaunchRecord> launchRecord;

  [[nodiscard]] const ir::Kernel& getKernel() const { return context.getKernel(); }

  /// Returns the source file that defines the kernel, or null if there is no line information.
  [[nodiscard]] const source::Source* getDeclaringSource() const {
    const std::vector<ir::SourceLine>& frames = getKernel().instructions.front().frames;
    return frames.empty() ? nullptr : sources[frames.back().file].get();
  }
};

struct AnalysisResult {
  /// One message per input or kernel that could not be analyzed. A failure does not suppress the
  /// other results.
  std::vector<std::string> errors;
  /// `notes` are about the inputs. `kernelNotes` are the per-kernel notes, with similar ones
  /// collapsed.
  std::vector<std::string> notes;
  std::vector<std::string> kernelNotes;
  /// Paths of the inputs that are saved reports. The caller is responsible for reading them.
  std::vector<std::string> reportPaths;
};

/// Called from any thread with each kernel and the approximate total `kernelCount`. The kernel
/// reference is invalid after the call. The returned callbacks are invoked serially in kernel order
/// and must not throw.
using KernelConsumer =
    std::function<std::function<void()>(const AnalyzedKernel&, size_t kernelCount)>;

/// Loads and predicts every selected kernel of `request` and passes it to `consumer`. Throws an
/// `Error` if the request itself is invalid. Without `shouldPredict`, the kernels are only lifted:
/// they have no profile and no timing.
AnalysisResult analyzeInputs(const AnalysisRequest& request, const KernelConsumer& consumer,
                             bool shouldPredict = true);

}  // namespace warplint::driver
