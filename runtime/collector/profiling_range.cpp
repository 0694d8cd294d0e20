#include "runtime/collector/profiling_range.h"

#include <thread>

namespace warplint::collector {

Fence::Fence(CUcontext context) {
  // Kernel faults are sticky: after one, every call in the context returns that error.
  CUresult result = DRIVER(cuEventCreate).unchecked(&event_, CU_EVENT_DISABLE_TIMING);
  if (result == CUDA_SUCCESS) result = DRIVER(cuCtxRecordEvent).unchecked(context, event_);
  if (result == CUDA_SUCCESS) return;
  if (event_ != nullptr) DRIVER(cuEventDestroy).unchecked(event_);
  const bool isKernelFault =
      result >= CUDA_ERROR_ILLEGAL_ADDRESS && result <= CUDA_ERROR_LAUNCH_FAILED;
  if (isKernelFault)
    throw CollectorException(measurement::cause::kKernelFailed, getErrorName(result));
  throw CollectorException(getErrorName(result), "cuCtxRecordEvent");
}

Fence::~Fence() {
  const ScopeGuard destroyEvent([&] { DRIVER(cuEventDestroy)(event_); });
}

bool Fence::waitForCompletion(std::chrono::milliseconds timeout) const {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  for (CUresult result{}; (result = DRIVER(cuEventQuery).unchecked(event_)) != CUDA_SUCCESS;) {
    if (result != CUDA_ERROR_NOT_READY)
      throw CollectorException(measurement::cause::kKernelFailed, getErrorName(result));
    if (std::chrono::steady_clock::now() >= deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(20));
  }
  return true;
}

RecordBuffer ProfilingRange::makeErrorRecords(const measurement::MeasurementError& error) const {
  RecordBuffer records;
  for (const Entry& entry : entries)
    records.addRecord(measurement::protocol::kCollectorError, entry.launchId,
                      measurement::getName(collector), error);
  return records;
}

RecordBuffer ProfilingRange::stopProfiler(
    const std::optional<measurement::MeasurementError>& error) const {
  std::vector<ProfilerResult> results;
  try {
    results = profiler->stopProfiling(context, kernels);
  } catch (const CollectorException& exception) {
    return makeErrorRecords(error.value_or(exception.getError()));
  }
  if (error) return makeErrorRecords(*error);
  RecordBuffer records;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (results[i].records.getText().empty())
      records.addRecord(measurement::protocol::kCollectorError, entries[i].launchId,
                        measurement::getName(collector),
                        measurement::MeasurementError{measurement::cause::kNoData});
    else
      records.appendRecords(results[i].records)
          .appendRecords(entries[i].pooledRecords)
          .addRecord(measurement::protocol::kCommit, entries[i].launchId,
                     measurement::getName(collector), results[i].crc);
  }
  return records;
}

}  // namespace warplint::collector
