// The collector's entry point, which the driver calls from `cuInit`, and its CUPTI callbacks for
// driver API calls. The CUDA runtime, cuBLAS, PyTorch and Triton all launch through these calls.
#include <cupti.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <utility>

#include "runtime/collector/graph_registry.h"
#include "runtime/collector/session.h"

namespace warplint::collector {
namespace {

std::string getEnvironmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Planner createPlanner() {
  std::vector<measurement::Collector> plan;
  std::istringstream planStream(getEnvironmentVariable(measurement::protocol::kPlanVariable));
  for (std::string collectorName; planStream >> collectorName;)
    plan.push_back(measurement::parseCollector(collectorName).value());
  return {plan,
          std::stoul(getEnvironmentVariable(measurement::protocol::kLaunchesPerShapeVariable))};
}

/// Never destroyed, because the program's threads may launch kernels while it exits.
struct CollectorState {
  Journal journal{getEnvironmentVariable(measurement::protocol::kSpoolVariable)};
  FunctionRegistry functions{journal};
  GraphRegistry graphs{functions, journal};
  Session session{journal, createPlanner(),
                  std::chrono::seconds(std::stoul(
                      getEnvironmentVariable(measurement::protocol::kTimeoutSecondsVariable)))};
  pid_t processId = getpid();
};

CollectorState* state = nullptr;
thread_local std::optional<Session::CallState> currentCall;

/// The entry or exit callback of one driver API call.
struct DriverCallback {
  const CUpti_CallbackData& data;

  template <class Parameters>
  [[nodiscard]] const Parameters& getParameters() const {
    return *static_cast<const Parameters*>(data.functionParams);
  }
  [[nodiscard]] bool isEntry() const { return data.callbackSite == CUPTI_API_ENTER; }
  [[nodiscard]] bool hasSucceeded() const {
    return !isEntry() && *static_cast<const CUresult*>(data.functionReturnValue) == CUDA_SUCCESS;
  }

  [[nodiscard]] bool isCapturing(CUstream stream) const {
    if (!state->session.isCapturing()) return false;
    if (stream == nullptr && std::string_view(data.functionName).ends_with("_ptsz"))
      stream = CU_STREAM_PER_THREAD;
    auto status = CU_STREAM_CAPTURE_STATUS_NONE;
    DRIVER(cuStreamIsCapturing).unchecked(stream, &status);
    return status != CU_STREAM_CAPTURE_STATUS_NONE;
  }

  /// Calls `action` with the context of `stream` made current. A launch runs in its stream's
  /// context, which may differ from the thread's.
  void runInStreamContext(CUstream stream, const auto& action) const {
    CUcontext context = nullptr;
    if (stream == nullptr || DRIVER(cuStreamGetCtx).unchecked(stream, &context) != CUDA_SUCCESS ||
        context == data.context || DRIVER(cuCtxPushCurrent).unchecked(context) != CUDA_SUCCESS)
      return action(data.context);
    const ScopeGuard pop([&] { DRIVER(cuCtxPopCurrent)(&context); });
    action(context);
  }

  /// Begins or ends a tracked launch. A launch into a capturing stream does not execute, so it is
  /// ignored.
  void handleLaunch(CUstream stream, bool isGraph,
                    const std::function<std::vector<KernelLaunch>()>& getLaunches) const {
    if (!isEntry()) {
      if (auto call = std::exchange(currentCall, std::nullopt))
        runInStreamContext(
            stream, [&](CUcontext) { state->session.endCall(std::move(*call), hasSucceeded()); });
    } else if (!isCapturing(stream)) {
      runInStreamContext(stream, [&](CUcontext context) {
        currentCall = state->session.beginCall(context, data.correlationId, getLaunches(), isGraph);
      });
    }
  }

  void handleKernelLaunch(CUstream stream, const LaunchCall& call) const {
    handleLaunch(stream, false, [&] {
      std::vector<KernelLaunch> launches;
      if (auto launch = state->functions.resolveLaunch(call))
        launches.push_back(std::move(*launch));
      return launches;
    });
  }
};

// The "_ptsz" (per-thread default stream) variant of a call has the same parameter layout, and
// later versions of a call start with the same parameters, so they share a handler.

void onLaunch(const DriverCallback& call) {
  const auto& parameters = call.getParameters<cuLaunchKernel_params>();
  call.handleKernelLaunch(parameters.hStream, {parameters.f, getLaunchShape(parameters),
                                               parameters.kernelParams, parameters.extra});
}

void onCooperativeLaunch(const DriverCallback& call) {
  const auto& parameters = call.getParameters<cuLaunchCooperativeKernel_params>();
  call.handleKernelLaunch(parameters.hStream,
                          {parameters.f, getLaunchShape(parameters), parameters.kernelParams});
}

void onLaunchEx(const DriverCallback& call) {
  const auto& parameters = call.getParameters<cuLaunchKernelEx_params>();
  if (parameters.config == nullptr) return;
  measurement::LaunchShape shape = getLaunchShape(*parameters.config);
  if (parameters.config->attrs != nullptr)
    for (const CUlaunchAttribute& attribute :
         std::span(parameters.config->attrs, parameters.config->numAttrs))
      if (attribute.id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION)
        shape.cluster = getClusterSize(attribute.value);
  call.handleKernelLaunch(parameters.config->hStream,
                          {parameters.f, shape, parameters.kernelParams, parameters.extra});
}

void onGraphLaunch(const DriverCallback& call) {
  const auto& parameters = call.getParameters<cuGraphLaunch_params>();
  call.handleLaunch(parameters.hStream, true,
                    [&] { return state->graphs.getLaunches(parameters.hGraph); });
  if (!currentCall || !currentCall->range ||
      currentCall->range->collector != measurement::Collector::Counts)
    return;
  currentCall->replacementGraph = state->graphs.instantiateClone(parameters.hGraph);
  // The driver reads the parameters after the entry callback, so this replaces the launched graph.
  if (currentCall->replacementGraph)
    const_cast<cuGraphLaunch_params&>(parameters).hGraph = currentCall->replacementGraph.get();
}

void onGraphInstantiate(const DriverCallback& call) {
  const auto& parameters = call.getParameters<cuGraphInstantiateWithFlags_params>();
  if (call.hasSucceeded()) state->graphs.registerGraph(*parameters.phGraphExec, parameters.hGraph);
}

void onGraphUpdate(const DriverCallback& call) {
  const auto& parameters = call.getParameters<cuGraphExecUpdate_v2_params>();
  if (call.hasSucceeded()) state->graphs.registerGraph(parameters.hGraphExec, parameters.hGraph);
}

/// Every call with this handler takes the executable graph as its first parameter.
void onSetAnyNode(const DriverCallback& call) {
  if (call.hasSucceeded()) state->graphs.invalidateClone(call.getParameters<CUgraphExec>());
}

template <class Parameters>
void onSetKernelNode(const DriverCallback& call) {
  onSetAnyNode(call);
  const auto& parameters = call.getParameters<Parameters>();
  if (call.hasSucceeded())
    state->graphs.setKernelNode(parameters.hGraphExec, parameters.hNode,
                                makeLaunchCall(*parameters.nodeParams));
}

void onSetChildNode(const DriverCallback& call) {
  onSetAnyNode(call);
  const auto& parameters = call.getParameters<cuGraphExecChildGraphNodeSetParams_params>();
  if (call.hasSucceeded())
    state->graphs.setChildGraphNode(parameters.hGraphExec, parameters.hNode, parameters.childGraph);
}

void onSetNode(const DriverCallback& call) {
  onSetAnyNode(call);
  const auto& parameters = call.getParameters<cuGraphExecNodeSetParams_params>();
  if (!call.hasSucceeded()) return;
  if (parameters.nodeParams->type == CU_GRAPH_NODE_TYPE_KERNEL)
    state->graphs.setKernelNode(parameters.hGraphExec, parameters.hNode,
                                makeLaunchCall(parameters.nodeParams->kernel));
  if (parameters.nodeParams->type == CU_GRAPH_NODE_TYPE_GRAPH)
    state->graphs.setChildGraphNode(parameters.hGraphExec, parameters.hNode,
                                    parameters.nodeParams->graph.graph);
}

void onEnableNode(const DriverCallback& call) {
  const auto& parameters = call.getParameters<cuGraphNodeSetEnabled_params>();
  if (call.hasSucceeded())
    state->graphs.setNodeEnabled(parameters.hGraphExec, parameters.hNode,
                                 parameters.isEnabled != 0);
}

void onDestroyGraph(const DriverCallback& call) {
  if (call.isEntry())
    state->graphs.eraseGraph(call.getParameters<cuGraphExecDestroy_params>().hGraphExec);
}

void onBeginCapture(const DriverCallback& call) {
  if (call.isEntry())
    state->session.beginCapture();
  else if (!call.hasSucceeded())
    state->session.endCapture();
}

/// A failed `cuStreamEndCapture` may or may not end the capture, so compare the capture status
/// before and after the call.
void onEndCapture(const DriverCallback& call) {
  const bool capturing = call.isCapturing(call.getParameters<cuStreamEndCapture_params>().hStream);
  if (call.isEntry())
    *call.data.correlationData = capturing ? 1 : 0;
  else if (*call.data.correlationData != 0 && !capturing)
    state->session.endCapture();
}

void onLoadModule(const DriverCallback& call) {
  state->functions.onModuleCreated(
      call.hasSucceeded() ? *call.getParameters<cuModuleLoadData_params>().module : nullptr);
}

void onUnloadModule(const DriverCallback& call) {
  if (call.isEntry())
    state->functions.onModuleDestroyed(call.getParameters<cuModuleUnload_params>().hmod);
}

void onResourceEvent(CUpti_CallbackId id, const CUpti_ResourceData& data) {
  if (id == CUPTI_CBID_RESOURCE_MODULE_LOADED) {
    const auto& module = *static_cast<const CUpti_ModuleResourceData*>(data.resourceDescriptor);
    return state->functions.onCubinLoaded({module.pCubin, module.cubinSize});
  }
  if (id == CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING) state->functions.onCubinUnloaded();
  if (id != CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING) return;
  state->session.drainMeasurement();
  state->functions.onContextDestroyed();
}

/// After a fatal error CUPTI shuts down, and later launches are not reported.
void onStateEvent(CUpti_CallbackId id, const CUpti_StateData& data) {
  const auto& [result, message] = data.notification;
  if (id == CUPTI_CBID_STATE_FATAL_ERROR)
    throw CollectorException(getErrorName(result), message != nullptr ? message : "a fatal error");
}

struct Hook {
  CUpti_CallbackId id;
  void (*handler)(const DriverCallback&);
};

#define HOOK(function, handler) \
  Hook { CUPTI_DRIVER_TRACE_CBID_##function, handler }
#define HOOK_WITH_PTSZ(function, handler)                   \
  Hook{CUPTI_DRIVER_TRACE_CBID_##function, handler}, Hook { \
    CUPTI_DRIVER_TRACE_CBID_##function##_ptsz, handler      \
  }

constexpr std::array kHooks{
    HOOK_WITH_PTSZ(cuLaunchKernel, onLaunch),
    HOOK_WITH_PTSZ(cuLaunchKernelEx, onLaunchEx),
    HOOK_WITH_PTSZ(cuLaunchCooperativeKernel, onCooperativeLaunch),
    HOOK_WITH_PTSZ(cuGraphLaunch, onGraphLaunch),
    HOOK(cuGraphInstantiate, onGraphInstantiate),
    HOOK(cuGraphInstantiate_v2, onGraphInstantiate),
    HOOK(cuGraphInstantiateWithFlags, onGraphInstantiate),
    HOOK_WITH_PTSZ(cuGraphInstantiateWithParams, onGraphInstantiate),
    HOOK(cuGraphExecUpdate, onGraphUpdate),
    HOOK(cuGraphExecUpdate_v2, onGraphUpdate),
    HOOK(cuGraphExecKernelNodeSetParams, onSetKernelNode<cuGraphExecKernelNodeSetParams_params>),
    HOOK(cuGraphExecKernelNodeSetParams_v2,
         onSetKernelNode<cuGraphExecKernelNodeSetParams_v2_params>),
    HOOK(cuGraphExecChildGraphNodeSetParams, onSetChildNode),
    HOOK(cuGraphExecNodeSetParams, onSetNode),
    HOOK(cuGraphExecMemcpyNodeSetParams, onSetAnyNode),
    HOOK(cuGraphExecMemsetNodeSetParams, onSetAnyNode),
    HOOK(cuGraphExecHostNodeSetParams, onSetAnyNode),
    HOOK(cuGraphExecEventRecordNodeSetEvent, onSetAnyNode),
    HOOK(cuGraphExecEventWaitNodeSetEvent, onSetAnyNode),
    HOOK(cuGraphExecExternalSemaphoresSignalNodeSetParams, onSetAnyNode),
    HOOK(cuGraphExecExternalSemaphoresWaitNodeSetParams, onSetAnyNode),
    HOOK(cuGraphExecBatchMemOpNodeSetParams, onSetAnyNode),
    HOOK(cuGraphNodeSetEnabled, onEnableNode),
    HOOK(cuGraphExecDestroy, onDestroyGraph),
    HOOK_WITH_PTSZ(cuStreamBeginCapture, onBeginCapture),
    HOOK_WITH_PTSZ(cuStreamBeginCapture_v2, onBeginCapture),
    HOOK_WITH_PTSZ(cuStreamBeginCaptureToGraph, onBeginCapture),
    HOOK_WITH_PTSZ(cuStreamEndCapture, onEndCapture),
    HOOK(cuModuleLoad, onLoadModule),
    HOOK(cuModuleLoadData, onLoadModule),
    HOOK(cuModuleLoadDataEx, onLoadModule),
    HOOK(cuModuleLoadFatBinary, onLoadModule),
    HOOK(cuModuleUnload, onUnloadModule),
};

/// Runs `action` and writes any exception to the journal, because exceptions must not propagate
/// into the driver.
void runGuarded(const std::function<void()>& action) {
  try {
    action();
  } catch (const CollectorException& exception) {
    state->journal.writeRecord(measurement::protocol::kError, exception.getError());
  } catch (const std::exception& error) {
    state->journal.writeRecord(
        measurement::protocol::kError,
        measurement::MeasurementError{measurement::cause::kInternal, error.what()});
  }
}

void onCallback(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                const void* data) {
  if (domain == CUPTI_CB_DOMAIN_RESOURCE)
    return runGuarded([&] { onResourceEvent(id, *static_cast<const CUpti_ResourceData*>(data)); });
  if (domain == CUPTI_CB_DOMAIN_STATE)
    return runGuarded([&] { onStateEvent(id, *static_cast<const CUpti_StateData*>(data)); });
  if (std::exchange(insideCollector, true)) return;
  if (const auto* hook = std::ranges::find(kHooks, id, &Hook::id); hook != kHooks.end())
    runGuarded([&] { hook->handler({*static_cast<const CUpti_CallbackData*>(data)}); });
  insideCollector = false;
}

void subscribeCallbacks() {
  int driverVersion = 0;
  DRIVER(cuDriverGetVersion)(&driverVersion);
  state->journal.writeRecord(measurement::protocol::kVersion, "driver", driverVersion);
  uint32_t cuptiVersion = 0;
  CUPTI(cuptiGetVersion)(&cuptiVersion);
  state->journal.writeRecord(measurement::protocol::kVersion, "cupti", cuptiVersion);
  CUpti_SubscriberHandle subscriber = nullptr;
  CUPTI(cuptiSubscribe)(&subscriber, onCallback, nullptr);
  for (const Hook& hook : kHooks)
    CUPTI(cuptiEnableCallback)(1U, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, hook.id);
  CUPTI(cuptiEnableDomain)(1U, subscriber, CUPTI_CB_DOMAIN_RESOURCE);
  CUPTI(cuptiEnableDomain).unchecked(1U, subscriber, CUPTI_CB_DOMAIN_STATE);
  registerActivityCallbacks();
  // A forked child has none of the collector's threads, so only the original process waits.
  std::atexit([] {
    if (getpid() == state->processId) state->session.drainMeasurement();
  });
}

}  // namespace
}  // namespace warplint::collector

/// Always returns success, because the program must run even if it cannot be measured.
extern "C" int InitializeInjection() {  // NOLINT(readability-identifier-naming)
  using namespace warplint::collector;
  if (state != nullptr) return 1;
  try {
    state = new CollectorState;
    runGuarded(subscribeCallbacks);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "warplint: this process is not measured: %s\n", error.what());
  }
  return 1;
}
