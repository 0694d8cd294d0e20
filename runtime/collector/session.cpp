#include "runtime/collector/session.h"

#include <algorithm>
#include <cstdio>
#include <thread>
#include <utility>

#include "runtime/collector/device.h"

namespace warplint::collector {

using measurement::Collector;
using measurement::MeasurementError;

namespace {

using namespace std::chrono_literals;

/// A launch call returns after this time even if its kernel is still running, because the kernel
/// may be waiting for the host.
constexpr auto kMaxBlockingTime = 1000ms;

std::unique_ptr<Profiler> makeInstrument(Collector collector, CUdevice device) {
  switch (collector) {
    case Collector::Counts: return makeSassMetricsProfiler(device);
    case Collector::Counters: return makeRangeProfiler(device);
    case Collector::Samples: return makeSamplingProfiler(device);
    case Collector::Duration: break;
  }
  return makeDurationProfiler(device);
}

}  // namespace

std::optional<uint32_t> Session::getOrCreateKernelId(const FunctionInfo& function) {
  const auto key = std::tie(function.symbol, function.device, function.handle, function.crc);
  if (const auto entry = kernelIds_.find(key); entry != kernelIds_.end()) return entry->second;
  const auto id = planner_.allocateId();
  if (!id) return std::nullopt;
  if (devices_.insert(function.device).second)
    journal_.writeRecords(makeDeviceRecord(function.device));
  journal_.writeRecord(measurement::protocol::kKernel, *id, function.symbol, function.crc,
                       function.device);
  return kernelIds_[key] = *id;
}

std::vector<Session::Candidate> Session::registerLaunches(const std::vector<KernelLaunch>& launches,
                                                          CallState& call) {
  std::vector<Candidate> candidates;
  for (const KernelLaunch& launch : launches) {
    if (launch.function->filterResponse == measurement::protocol::FilterResponse::Skip) continue;
    const auto kernelId = getOrCreateKernelId(*launch.function);
    if (!kernelId) {
      journal_.incrementCounter(measurement::protocol::kUnrecordedLaunchesId);
      continue;
    }
    bool inserted = false;
    Planner::LaunchState* launchState =
        planner_.findOrInsertLaunch(*kernelId, launch.config, inserted);
    if (inserted)
      journal_.writeRecord(measurement::protocol::kLaunch, launchState->id, *kernelId,
                           launch.config);
    call.counterIds.push_back(*kernelId);
    if (launchState != nullptr) call.counterIds.push_back(launchState->id);
    candidates.push_back({&launch, *kernelId, launchState});
  }
  return candidates;
}

std::optional<MeasurementError> Session::checkMeasurable(const Candidate& candidate,
                                                         Collector collector, bool isGraph) {
  const FunctionInfo& function = *candidate.launch->function;
  if (const auto& error = profilers_[{function.device, collector}].error) return error;
  if (isGraph && (collector == Collector::Counters || collector == Collector::Samples))
    return MeasurementError{measurement::cause::kInGraph};
  if (collector == Collector::Counters &&
      function.filterResponse == measurement::protocol::FilterResponse::MeasureWithoutReplay)
    return MeasurementError{measurement::cause::kCallsPrintf};
  if (timedOutKernels_.contains(candidate.kernelId))
    return MeasurementError{measurement::cause::kBusy};
  if (isCapturing()) return MeasurementError{measurement::cause::kCapturing};
  return std::nullopt;
}

/// Skips the plan steps that cannot run now and records the reason. A later launch may still run
/// them.
std::optional<size_t> Session::findNextStep(const Candidate& candidate, bool isGraph,
                                            bool lockBusy) {
  if (candidate.launchState == nullptr) return std::nullopt;
  const uint32_t id = candidate.launchState->id;
  return planner_.findNextStep(*candidate.launchState, [&](Collector collector) {
    const auto error = lockBusy ? MeasurementError{measurement::cause::kBusy}
                                : checkMeasurable(candidate, collector, isGraph);
    if (error && reportedErrors_.emplace(id, collector).second)
      journal_.writeRecord(measurement::protocol::kCollectorError, id,
                           measurement::getName(collector), *error);
    return !error;
  });
}

void Session::populateRange(const std::vector<Candidate>& candidates,
                            const std::vector<bool>& selected, uint32_t correlationId,
                            CallState& call, ProfilingRange& range) {
  std::set<uint32_t> seenLaunchIds;
  // CUPTI reports counts per kernel, so all launches of a kernel in one graph are pooled under the
  // first.
  std::map<uint32_t, size_t> firstIndexByKernel;
  for (size_t i = 0; i < candidates.size(); ++i) {
    const auto& [launch, kernelId, launchState] = candidates[i];
    if (!selected[i] || !seenLaunchIds.insert(launchState->id).second) continue;
    call.previousStepMasks.emplace_back(launchState, launchState->completedStepMask);
    call.kernelIds.push_back(kernelId);
    planner_.completeStep(*launchState, range.collector);
    if (range.collector == Collector::Counts && !firstIndexByKernel.emplace(kernelId, i).second) {
      journal_.writeRecord(measurement::protocol::kCollectorError, launchState->id,
                           measurement::getName(range.collector),
                           MeasurementError{measurement::cause::kPooled});
      continue;
    }
    ProfilingRange::Entry& entry =
        range.entries.emplace_back(ProfilingRange::Entry{launchState->id});
    range.kernels.push_back({launch->function->symbol, correlationId, launch->nodeNumber});
    for (size_t otherIndex = 0;
         range.collector == Collector::Counts && otherIndex < candidates.size(); ++otherIndex)
      if (otherIndex != i && candidates[otherIndex].kernelId == kernelId)
        entry.pooledRecords.addRecord(measurement::protocol::kPooled,
                                      candidates[otherIndex].launch->config);
  }
}

Session::CallState Session::beginCall(CUcontext context, uint32_t correlationId,
                                      const std::vector<KernelLaunch>& launches, bool isGraph) {
  CallState call;
  LaunchLock::MutexLock lock = launchLock_.waitForAccess();
  const std::vector<Candidate> candidates = registerLaunches(launches, call);
  // If a collector fails to start, retry the same launch with the next one.
  while (true) {
    std::vector<std::optional<size_t>> steps(candidates.size());
    std::optional<size_t> firstIndex;
    for (size_t i = 0; i < steps.size(); ++i) {
      steps[i] = findNextStep(candidates[i], isGraph, launchLock_.isExclusive(lock));
      if (steps[i] && (!firstIndex || steps[i] < steps[*firstIndex])) firstIndex = i;
    }
    if (!firstIndex) break;
    ProfilingRange range{context, planner_.getCollector(steps[*firstIndex].value())};
    std::vector<bool> selected(steps.size());
    for (size_t i = 0; i < steps.size(); ++i)
      selected[i] = steps[i] && planner_.getCollector(steps[i].value()) == range.collector;
    populateRange(candidates, selected, correlationId, call, range);
    if (startMeasurement(lock, range, call, candidates[*firstIndex].launch->function->device,
                         isGraph)) {
      call.range = std::move(range);
      return call;
    }
    call.previousStepMasks.clear();
    call.kernelIds.clear();
  }
  launchLock_.acquireShared(lock);
  return call;
}

bool Session::startMeasurement(LaunchLock::MutexLock& lock, ProfilingRange& range,
                               const CallState& call, CUdevice device, bool isGraph) {
  ProfilerSlot& slot = profilers_[{device, range.collector}];
  MeasurementError error{measurement::cause::kBusy};
  bool idle = false;
  if (launchLock_.acquireExclusive(lock)) {
    lock.unlock();
    try {
      idle = Fence(range.context).waitForCompletion(launchLock_.getTimeout());
      if (idle) {
        if (!slot.profiler) slot.profiler = makeInstrument(range.collector, device);
        slot.profiler->startProfiling(range.context, isGraph);
        range.profiler = slot.profiler.get();
        return true;
      }
    } catch (const CollectorException& exception) {
      error = exception.getError();
    }
    lock.lock();
    launchLock_.releaseExclusive(lock);
  }
  journal_.writeRecords(range.makeErrorRecords(error));
  if (idle) {
    slot.error = error;
    journal_.writeRecord(measurement::protocol::kError, error);
  } else if (error.cause == measurement::cause::kBusy) {
    timedOutKernels_.insert(call.kernelIds.begin(), call.kernelIds.end());
  }
  return false;
}

void Session::finishMeasurement(const CallState& call, std::optional<MeasurementError> error) {
  const ProfilingRange& range = call.range.value();
  // Instruction counts are per kernel, so concurrent kernels do not invalidate them.
  if (!error && range.collector != Collector::Counts &&
      launchLock_.hasTimedOut(launchLock_.lockMutex()))
    error = MeasurementError{measurement::cause::kBusy};
  journal_.writeRecords(range.stopProfiler(error));
  const LaunchLock::MutexLock lock = launchLock_.lockMutex();
  if (launchLock_.hasTimedOut(lock))
    timedOutKernels_.insert(call.kernelIds.begin(), call.kernelIds.end());
  launchLock_.releaseExclusive(lock);
}

void Session::finishMeasurementAsync(CallState call, std::unique_ptr<Fence> fence) {
  std::thread([this, call = std::move(call), fence = std::move(fence),
               epoch = epoch_.load()]() mutable {
    const ProfilingRange& range = call.range.value();
    insideCollector = true;
    bool warned = false;
    for (bool running = true; running; std::this_thread::sleep_for(1ms)) {
      const std::lock_guard lock(pollMutex_);
      if (epoch != epoch_) {
        // The context was destroyed together with the event and the graph, so leak their handles.
        std::ignore = fence.release();
        std::ignore = std::make_unique<GraphExecPtr>(call.replacementGraph).release();
        journal_.writeRecords(range.makeErrorRecords({measurement::cause::kBusy}));
        return launchLock_.releaseExclusive(launchLock_.lockMutex());
      }
      std::optional<MeasurementError> kernelError;
      try {
        auto mode = CU_STREAM_CAPTURE_MODE_RELAXED;
        DRIVER(cuThreadExchangeStreamCaptureMode)(&mode);
        DRIVER(cuCtxSetCurrent)(range.context);
        running = !fence->waitForCompletion(0ms);
      } catch (const CollectorException& exception) {
        kernelError = exception.getError();
        running = false;
      }
      // CUPTI blocks other kernels until this one finishes, so the program may now hang.
      if (running && launchLock_.hasTimedOut(launchLock_.lockMutex()) &&
          !std::exchange(warned, true))
        std::fprintf(stderr,
                     "warplint: %s is still running. If it waits for another kernel, it cannot be "
                     "measured: exclude it with --kernel\n",
                     range.kernels.front().symbol.c_str());
      if (running) continue;
      fence.reset();
      finishMeasurement(call, kernelError);
    }
  }).detach();
}

void Session::endCall(CallState call, bool launched) {
  if (launched)
    for (const uint32_t id : call.counterIds) journal_.incrementCounter(id);
  if (!call.range) return launchLock_.releaseShared();
  if (!launched) {
    std::ignore = call.range->stopProfiler(std::nullopt);
    const LaunchLock::MutexLock lock = launchLock_.lockMutex();
    for (const auto& [launchState, stepMask] : call.previousStepMasks)
      launchState->completedStepMask = stepMask;
    return launchLock_.releaseExclusive(lock);
  }
  std::optional<MeasurementError> kernelError;
  try {
    if (auto fence = std::make_unique<Fence>(call.range->context);
        !fence->waitForCompletion(kMaxBlockingTime))
      return finishMeasurementAsync(std::move(call), std::move(fence));
  } catch (const CollectorException& exception) {
    kernelError = exception.getError();
  }
  finishMeasurement(call,
                    kernelError);  // NOLINT(bugprone-use-after-move): the moving branch returns.
}

void Session::beginCapture() {
  const LaunchLock::MutexLock lock = launchLock_.waitForAccess();
  ++captureCount_;
}

void Session::drainMeasurement() {
  if (!launchLock_.isExclusive(launchLock_.waitForAccess())) return;
  const std::lock_guard lock(pollMutex_);
  ++epoch_;
}

}  // namespace warplint::collector
