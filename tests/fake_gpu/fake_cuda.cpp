// A fake CUDA driver and CUPTI library that implements what the collector's default plan needs, so
// that the collector can be tested without a GPU. Every kernel takes two pointers and an int,
// executes one instruction per warp, and runs for 1,000 ns, or 77,000 ns when it is patched
// (instrumented for counting).
//
// The environment variable FAKE_CUDA holds settings such as "cuInit=100 major=13". Each one sets
// the return code of a function or the value of a property.
#include <cupti.h>
#include <cupti_pcsampling.h>
#include <cupti_sass_metrics.h>
#include <cupti_target.h>
#include <dlfcn.h>

#include <atomic>
#include <cstring>
#include <fstream>
#include <mutex>
#include <set>
#include <sstream>
#include <utility>
#include <vector>

namespace {

int getSetting(const std::string& name, int defaultValue = 0) {
  const char* settings = std::getenv("FAKE_CUDA");
  std::istringstream stream(settings != nullptr ? settings : "");
  for (std::string token; stream >> token;)
    if (token.starts_with(name + "=")) return std::stoi(token.substr(name.size() + 1));
  return defaultValue;
}

/// One kernel execution. `value` is the instruction count in `countRecords`, and the duration in
/// nanoseconds in `traceRecords`.
struct LaunchRecord {
  const char* name;
  uint32_t correlationId;
  uint64_t value;
  bool inGraph = false;
};

/// A graph with a single kernel. The same type backs graph, node and executable graph handles.
struct Graph {
  CUDA_KERNEL_NODE_PARAMS kernel{};
  /// True if the graph was instantiated while patching was enabled.
  bool patched = false;
};

Graph& getGraph(void* handle) { return *static_cast<Graph*>(handle); }

struct FakeGpuState {
  std::mutex mutex;
  CUpti_CallbackFunc callback = nullptr;
  std::set<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>> enabledCallbacks;
  std::set<CUpti_CallbackDomain> enabledDomains;
  std::atomic<uint32_t> correlationId = 0;
  CUpti_BuffersCallbackRequestFunc requestBuffer = nullptr;
  CUpti_BuffersCallbackCompleteFunc completeBuffer = nullptr;
  bool patching = false;
  bool tracing = false;
  /// Set after a patched launch that was not traced. No later launch is reported.
  bool reportingDisabled = false;
  std::atomic<bool> capturing = false;
  /// True from the launch of the kernel "await" until the launch of the kernel "release".
  std::atomic<bool> blocked = false;
  std::vector<LaunchRecord> countRecords;
  std::vector<LaunchRecord> traceRecords;
};

FakeGpuState& getState() {
  static auto* const instance = new FakeGpuState;
  return *instance;
}

CUcontext getContext() noexcept { return reinterpret_cast<CUcontext>(&getState()); }

thread_local CUcontext currentContext = getContext();
thread_local CUcontext previousContext = nullptr;

void recordLaunch(const char* name, uint32_t correlationId, uint64_t warpCount, bool patched,
                  bool inGraph) {
  const std::lock_guard lock(getState().mutex);
  if (getState().reportingDisabled) return;
  getState().reportingDisabled = patched && !getState().tracing;
  if (patched) getState().countRecords.push_back({name, correlationId, warpCount});
  if (getState().tracing)
    getState().traceRecords.push_back({name, correlationId, patched ? 77'000U : 1000U, inGraph});
}

void invokeCallback(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if (getState().enabledDomains.contains(domain) ||
      getState().enabledCallbacks.contains({domain, id}))
    getState().callback(nullptr, domain, id, data);
}

CUresult callWithCallbacks(CUpti_CallbackId id, const void* parameters, const auto& body) {
  CUresult result = CUDA_SUCCESS;
  uint64_t correlationData = 0;
  CUpti_CallbackData data{
      CUPTI_API_ENTER,           "", parameters, &result, "", currentContext, 1, &correlationData,
      ++getState().correlationId};
  invokeCallback(CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  result = body(data.correlationId);
  data.callbackSite = CUPTI_API_EXIT;
  invokeCallback(CUPTI_CB_DOMAIN_DRIVER_API, id, &data);
  return result;
}

constexpr uint32_t kCrc = 7;

/// Stores `value` in `*output` and returns the success code of `Result`.
template <class Result>
Result storeResult(auto* output, auto value) {
  *output = value;
  return Result{};
}

}  // namespace

#define DRIVER_RESULT static_cast<CUresult>(getSetting(__func__))
#define CUPTI_RESULT static_cast<CUptiResult>(getSetting(__func__))

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
CUresult cuInit(unsigned) {
  if (const CUresult result = DRIVER_RESULT) return result;
  if (const char* path = std::getenv("CUDA_INJECTION64_PATH"))
    reinterpret_cast<int (*)()>(dlsym(dlopen(path, RTLD_NOW), "InitializeInjection"))();
  return CUDA_SUCCESS;
}
CUresult cuGetErrorName(CUresult error, const char** name) {
  return storeResult<CUresult>(name,
                               error == CUDA_ERROR_NO_DEVICE ? "CUDA_ERROR_NO_DEVICE" : nullptr);
}
CUresult cuDriverGetVersion(int* version) {
  return storeResult<CUresult>(version, getSetting("driver", 13000));
}
CUresult cuDeviceGetCount(int* count) { return storeResult<CUresult>(count, 1); }
CUresult cuDeviceGetName(char* name, int size, CUdevice) {
  std::strncpy(name, "Fake GPU", static_cast<size_t>(size));
  return CUDA_SUCCESS;
}
CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice) {
  return storeResult<CUresult>(value, attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
                                          ? getSetting("major", 9)
                                      : attribute == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT ? 132
                                                                                              : 0);
}
CUresult cuDevicePrimaryCtxRetain(CUcontext* output, CUdevice) {
  return storeResult<CUresult>(output, getContext());
}
CUresult cuCtxGetCurrent(CUcontext* output) {
  return storeResult<CUresult>(output, currentContext);
}
CUresult cuCtxPushCurrent(CUcontext context) {
  return storeResult<CUresult>(&previousContext, std::exchange(currentContext, context));
}
CUresult cuCtxPopCurrent(CUcontext* output) {
  return storeResult<CUresult>(output, std::exchange(currentContext, previousContext));
}
CUresult cuStreamGetCtx(CUstream, CUcontext* output) {
  return storeResult<CUresult>(output, getContext());
}
CUresult cuCtxGetDevice(CUdevice* device) { return storeResult<CUresult>(device, 0); }
CUresult cuCtxSetCurrent(CUcontext context) {
  return storeResult<CUresult>(&currentContext, context);
}
CUresult cuCtxSynchronize() { return CUDA_SUCCESS; }
CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode*) { return CUDA_SUCCESS; }
CUresult cuEventCreate(CUevent* event, unsigned) { return storeResult<CUresult>(event, nullptr); }
CUresult cuEventDestroy(CUevent) { return CUDA_SUCCESS; }
CUresult cuEventQuery(CUevent) { return getState().blocked ? CUDA_ERROR_NOT_READY : DRIVER_RESULT; }
CUresult cuCtxRecordEvent(CUcontext, CUevent) {
  // In the real driver, this call invalidates an active stream capture.
  if (getState().capturing) std::abort();
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule* module, const void*) {
  return storeResult<CUresult>(module, nullptr);
}
CUresult cuModuleLoad(CUmodule* module, const char* path) {
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  CUpti_ModuleResourceData moduleData{1, bytes.size(), bytes.data()};
  const CUpti_ResourceData data{getContext(), {}, &moduleData};
  invokeCallback(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED, &data);
  if (const auto error = static_cast<CUptiResult>(getSetting("fatal"))) {
    const CUpti_StateData state{{{error, "a fatal error"}}};
    invokeCallback(CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR, &state);
    getState().enabledCallbacks.clear();
  }
  return storeResult<CUresult>(module, nullptr);
}
/// The function handle is the pointer to the function's name.
CUresult cuModuleGetFunction(CUfunction* function, CUmodule, const char* name) {
  return storeResult<CUresult>(function, reinterpret_cast<CUfunction>(const_cast<char*>(name)));
}
CUresult cuFuncGetName(const char** name, CUfunction function) {
  return storeResult<CUresult>(name, reinterpret_cast<const char*>(function));
}
CUresult cuFuncGetParamInfo(CUfunction, size_t index, size_t* offset, size_t* size) {
  *offset = 8 * index;
  *size = index == 2 ? 4 : 8;
  return index < 3 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
CUresult cuFuncLoad(CUfunction) { return CUDA_SUCCESS; }
CUresult cuFuncGetModule(CUmodule* module, CUfunction) {
  return storeResult<CUresult>(module, nullptr);
}
CUresult cuFuncGetAttribute(int* value, CUfunction_attribute, CUfunction) {
  return storeResult<CUresult>(value, 0);
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                        unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                        CUstream stream, void** parameters, void** extra) {
  const cuLaunchKernel_params params{function, gridX,       gridY,  gridZ,      blockX, blockY,
                                     blockZ,   sharedBytes, stream, parameters, extra};
  return callWithCallbacks(
      CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, &params, [&](uint32_t correlationId) {
        if (sharedBytes > 48 * 1024) return CUDA_ERROR_INVALID_VALUE;
        if (getState().capturing && stream != nullptr) return CUDA_SUCCESS;
        const auto* name = reinterpret_cast<const char*>(function);
        if (name == std::string_view("await") || name == std::string_view("release"))
          getState().blocked = name[0] == 'a';
        recordLaunch(name, correlationId, uint64_t{gridX} * ((blockX + 31) / 32),
                     getState().patching, false);
        return CUDA_SUCCESS;
      });
}

CUresult cuGraphCreate(CUgraph* graph, unsigned) {
  return storeResult<CUresult>(graph, reinterpret_cast<CUgraph>(new Graph));
}
CUresult cuGraphClone(CUgraph* clone, CUgraph graph) {
  return storeResult<CUresult>(clone, reinterpret_cast<CUgraph>(new Graph(getGraph(graph))));
}
CUresult cuGraphDestroy(CUgraph graph) {
  delete &getGraph(graph);
  return CUDA_SUCCESS;
}
CUresult cuGraphAddKernelNode(CUgraphNode*, CUgraph graph, const CUgraphNode*, size_t,
                              const CUDA_KERNEL_NODE_PARAMS* kernel) {
  return storeResult<CUresult>(&getGraph(graph).kernel, *kernel);
}
CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode* nodes, size_t* count) {
  if (nodes != nullptr) *nodes = reinterpret_cast<CUgraphNode>(graph);
  return storeResult<CUresult>(count, 1U);
}
CUresult cuGraphNodeGetType(CUgraphNode, CUgraphNodeType* type) {
  return storeResult<CUresult>(type, CU_GRAPH_NODE_TYPE_KERNEL);
}
CUresult cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS* kernel) {
  return storeResult<CUresult>(kernel, getGraph(node).kernel);
}
CUresult cuGraphKernelNodeGetAttribute(CUgraphNode, CUkernelNodeAttrID attribute,
                                       CUkernelNodeAttrValue* value) {
  if (attribute == CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE)
    value->deviceUpdatableKernelNode.deviceUpdatable = getSetting("updatable");
  return CUDA_SUCCESS;
}
CUresult cuGraphInstantiateWithFlags(CUgraphExec* output, CUgraph graph, unsigned long long flags) {
  const cuGraphInstantiateWithFlags_params params{output, graph, flags};
  return callWithCallbacks(
      CUPTI_DRIVER_TRACE_CBID_cuGraphInstantiateWithFlags, &params, [&](uint32_t) {
        return storeResult<CUresult>(output, reinterpret_cast<CUgraphExec>(new Graph{
                                                 getGraph(graph).kernel, getState().patching}));
      });
}
CUresult cuGraphExecGetFlags(CUgraphExec, cuuint64_t* flags) {
  return storeResult<CUresult>(flags, 0U);
}
CUresult cuGraphExecDestroy(CUgraphExec graph) {
  return cuGraphDestroy(reinterpret_cast<CUgraph>(graph));
}
CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
  cuGraphLaunch_params params{executable, stream};
  return callWithCallbacks(CUPTI_DRIVER_TRACE_CBID_cuGraphLaunch, &params, [&](uint32_t) {
    const auto& [kernel, patched] = getGraph(params.hGraph);
    recordLaunch(reinterpret_cast<const char*>(kernel.func), ~0U,
                 uint64_t{kernel.gridDimX} * ((kernel.blockDimX + 31) / 32), patched, true);
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  const cuStreamBeginCapture_v2_params params{stream, mode};
  return callWithCallbacks(CUPTI_DRIVER_TRACE_CBID_cuStreamBeginCapture_v2, &params, [](uint32_t) {
    return storeResult<CUresult>(&getState().capturing, true);
  });
}
CUresult cuStreamEndCapture(CUstream stream, CUgraph* graph) {
  const cuStreamEndCapture_params params{stream, graph};
  return callWithCallbacks(CUPTI_DRIVER_TRACE_CBID_cuStreamEndCapture, &params, [](uint32_t) {
    return storeResult<CUresult>(&getState().capturing, false);
  });
}
CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus* status) {
  return storeResult<CUresult>(status, getState().capturing && stream != nullptr
                                           ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                           : CU_STREAM_CAPTURE_STATUS_NONE);
}

CUptiResult cuptiGetVersion(uint32_t* version) {
  return storeResult<CUptiResult>(version, 130001U);
}
CUptiResult cuptiGetResultString(CUptiResult result, const char** name) {
  switch (result) {
    case CUPTI_ERROR_INSUFFICIENT_PRIVILEGES:
      return storeResult<CUptiResult>(name, "CUPTI_ERROR_INSUFFICIENT_PRIVILEGES");
    case CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED:
      return storeResult<CUptiResult>(name, "CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED");
    default: return storeResult<CUptiResult>(name, "CUPTI_ERROR_UNKNOWN");
  }
}
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle*, CUpti_CallbackFunc callback, void*) {
  getState().callback = callback;
  return CUPTI_RESULT;
}
CUptiResult cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain domain,
                                CUpti_CallbackId id) {
  getState().enabledCallbacks.emplace(domain, id);
  return CUPTI_SUCCESS;
}
CUptiResult cuptiEnableDomain(uint32_t, CUpti_SubscriberHandle, CUpti_CallbackDomain domain) {
  getState().enabledDomains.insert(domain);
  return CUPTI_SUCCESS;
}
CUptiResult cuptiGetGraphNodeId(CUgraphNode, uint64_t* id) {
  return storeResult<CUptiResult>(id, 0U);
}
CUptiResult cuptiGetCubinCrc(CUpti_GetCubinCrcParams* params) {
  return storeResult<CUptiResult>(&params->cubinCrc, kCrc);
}
CUptiResult cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params*) { return CUPTI_RESULT; }
CUptiResult cuptiProfilerDeviceSupported(CUpti_Profiler_DeviceSupported_Params*) {
  return CUPTI_SUCCESS;
}
CUptiResult cuptiDeviceGetChipName(CUpti_Device_GetChipName_Params* params) {
  return storeResult<CUptiResult>(&params->pChipName, "GH100");
}

CUptiResult cuptiSassMetricsGetProperties(CUpti_SassMetrics_GetProperties_Params* params) {
  return storeResult<CUptiResult>(
      &params->metric.metricId,
      params->pMetricName == std::string_view("smsp__sass_inst_executed") ? 1U : 2U);
}
CUptiResult cuptiSassMetricsSetConfig(CUpti_SassMetricsSetConfig_Params*) { return CUPTI_SUCCESS; }
CUptiResult cuptiSassMetricsEnable(CUpti_SassMetricsEnable_Params*) {
  return storeResult<CUptiResult>(&getState().patching, true);
}
CUptiResult cuptiSassMetricsDisable(CUpti_SassMetricsDisable_Params*) {
  getState().countRecords.clear();
  return storeResult<CUptiResult>(&getState().patching, false);
}
CUptiResult cuptiSassMetricsGetDataProperties(CUpti_SassMetricsGetDataProperties_Params* params) {
  params->numOfInstances = 1;
  return storeResult<CUptiResult>(&params->numOfPatchedInstructionRecords,
                                  getState().countRecords.size());
}
CUptiResult cuptiSassMetricsFlushData(CUpti_SassMetricsFlushData_Params* params) {
  for (size_t i = 0; i < params->numOfPatchedInstructionRecords; ++i) {
    CUpti_SassMetrics_Data& record = params->pMetricsData[i];
    record.cubinCrc = kCrc;
    record.functionName = getState().countRecords[i].name;
    *record.pInstanceValues = {1, getState().countRecords[i].value};
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc requestBuffer,
                                           CUpti_BuffersCallbackCompleteFunc completeBuffer) {
  getState().requestBuffer = requestBuffer;
  return storeResult<CUptiResult>(&getState().completeBuffer, completeBuffer);
}
CUptiResult cuptiActivityEnable(CUpti_ActivityKind) {
  return storeResult<CUptiResult>(&getState().tracing, true);
}
CUptiResult cuptiActivityDisable(CUpti_ActivityKind) {
  return storeResult<CUptiResult>(&getState().tracing, false);
}
/// Delivers one activity record per buffer.
CUptiResult cuptiActivityFlushAll(uint32_t) {
  for (const LaunchRecord& launch : getState().traceRecords) {
    uint8_t* buffer = nullptr;
    size_t size = 0;
    size_t maxRecordCount = 0;
    getState().requestBuffer(&buffer, &size, &maxRecordCount);
    auto& record = *new (buffer) CUpti_ActivityKernel10{};
    record.kind = CUPTI_ACTIVITY_KIND_KERNEL;
    record.name = launch.name;
    record.correlationId = launch.correlationId;
    record.graphId = launch.inGraph ? 1 : 0;
    record.registersPerThread = 32;
    record.start = 1;
    record.end = 1 + launch.value;
    getState().completeBuffer(nullptr, 0, buffer, size, sizeof record);
  }
  getState().traceRecords.clear();
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t, CUpti_Activity** record) {
  if (*record != nullptr) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  return storeResult<CUptiResult>(record, reinterpret_cast<CUpti_Activity*>(buffer));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-identifier-naming)
