#include "analyzer/driver/analyze.h"

#include <llvm/ADT/ScopeExit.h>

#include "analyzer/driver/note_groups.h"
#include "analyzer/driver/pipeline.h"

namespace warplint::driver {
namespace {

/// With at most this many kernels, all are lifted before any is predicted, so that an invalid --arg
/// stops the run before any output.
constexpr size_t kMaxEagerKernels = 64;

/// Reorder buffer: runs each task's actions in `taskIndex` order, as soon as all earlier tasks have
/// submitted theirs.
class OrderedActionQueue {
 public:
  void submitActions(size_t taskIndex, std::vector<std::function<void()>> actions) {
    const std::lock_guard lock(mutex_);
    pendingActions_[taskIndex] = std::move(actions);
    for (; pendingActions_.contains(nextIndex_); ++nextIndex_)
      for (const auto node = pendingActions_.extract(nextIndex_);
           const auto& action : node.mapped())
        action();
  }

 private:
  std::mutex mutex_;
  std::map<size_t, std::vector<std::function<void()>>> pendingActions_;
  size_t nextIndex_ = 0;
};

struct KernelTask {
  const project::InputUnit* unit;
  const LoadedInput* input;
  const PendingKernel* kernel;
  std::vector<AnalyzedKernel> liftedKernels{};
};

}  // namespace

AnalysisResult analyzeInputs(const AnalysisRequest& request, const KernelConsumer& consumer,
                             bool shouldPredict) {
  Pipeline pipeline(request);
  const std::vector<project::InputUnit>& units = pipeline.project.units;
  AnalysisResult analysis{
      pipeline.project.errors, pipeline.project.notes, {}, pipeline.project.reports};
  std::vector<LoadedInput> inputs(units.size());
  const std::vector<std::string> failures =
      pipeline.forEachUnit("compiling", [&](size_t i) { inputs[i] = pipeline.loadUnit(units[i]); });
  llvm::append_range(analysis.errors, failures);
  std::vector<KernelTask> tasks;
  std::vector<std::string> noKernelMessages;
  for (const auto [unit, input, failure] : llvm::zip(units, inputs, failures)) {
    for (const PendingKernel& kernel : input.kernels) tasks.push_back({&unit, &input, &kernel});
    llvm::append_range(analysis.errors, input.errors);
    llvm::append_range(analysis.notes, input.notes);
    if (failure.empty() && input.errors.empty() && input.symbols.empty())
      (unit.isExplicit ? analysis.errors : noKernelMessages)
          .push_back(
              unit.path +
              ": it has no kernel. A template emits no code until it is instantiated: pass a "
              "file that launches it");
  }
  const auto liftKernel = [&](size_t i) {
    tasks[i].liftedKernels =
        pipeline.instantiateKernel(*tasks[i].kernel, *tasks[i].input, *tasks[i].unit, 1);
  };
  const bool liftEagerly = tasks.size() <= kMaxEagerKernels;
  if (liftEagerly) {
    llvm::append_range(analysis.errors,
                       support::runParallel(tasks.size(), request.jobCount, liftKernel));
    pipeline.checkArguments();
  }

  OrderedActionQueue actionQueue;
  NoteGroups noteGroups;
  const auto analyzeKernel = [&](size_t i) {
    std::vector<std::function<void()>> actions;
    const llvm::scope_exit submitOnExit([&] { actionQueue.submitActions(i, std::move(actions)); });
    if (!liftEagerly) liftKernel(i);
    for (AnalyzedKernel& kernel : std::exchange(tasks[i].liftedKernels, {})) {
      if (shouldPredict) {
        pipeline.computeProfile(kernel, *tasks[i].unit->config, request.execution);
        pipeline.estimateTime(kernel);
      }
      actions.push_back(consumer(kernel, tasks.size()));
      actions.emplace_back([&noteGroups, name = kernel.getKernel().name, notes = kernel.notes] {
        for (const std::string& note : notes) noteGroups.addNote(name, note);
      });
    }
  };
  llvm::append_range(analysis.errors,
                     support::runParallel(tasks.size(), request.jobCount, analyzeKernel,
                                          request.progress, "analysing"));
  pipeline.checkArguments();
  analysis.kernelNotes = noteGroups.formatLines();
  if (const auto filterError = pipeline.getKernelFilterError())
    analysis.errors.push_back(*filterError);
  llvm::append_range(
      tasks.empty() && analysis.reportPaths.empty() ? analysis.errors : analysis.notes,
      noKernelMessages);
  std::erase(analysis.errors, "");

  return analysis;
}

}  // namespace warplint::driver
