#include "runtime/collector/function_registry.h"

#include <cupti_pcsampling.h>

#include <cstring>
#include <utility>

#include "runtime/collector/profiler.h"

namespace warplint::collector {
namespace {

thread_local std::optional<uint64_t> lastLoadedCrc;

std::vector<FunctionInfo::Parameter> queryParameters(CUfunction function) {
  std::vector<FunctionInfo::Parameter> parameters;
  for (FunctionInfo::Parameter parameter;
       DRIVER(cuFuncGetParamInfo)
           .unchecked(function, parameters.size(), &parameter.offset, &parameter.size) ==
       CUDA_SUCCESS;)
    parameters.push_back(parameter);
  return parameters;
}

/// Returns the buffer that the `extra` launch option passes instead of per-argument pointers. It is
/// already in the kernel's parameter layout.
std::string_view findArgumentBuffer(void** extra) {
  const char* bytes = nullptr;
  size_t size = 0;
  for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    const auto key = reinterpret_cast<uintptr_t>(extra[0]);
    if (key == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT) bytes = static_cast<const char*>(extra[1]);
    if (key == CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT) size = *static_cast<const size_t*>(extra[1]);
  }
  return bytes == nullptr ? std::string_view() : std::string_view(bytes, size);
}

std::string packArguments(const FunctionInfo& function, const LaunchCall& call) {
  if (function.parameters.empty()) return {};
  std::string bytes(function.parameters.back().offset + function.parameters.back().size, '\0');
  const std::string_view buffer = call.parameters == nullptr ? findArgumentBuffer(call.extra) : "";
  for (size_t i = 0; i < function.parameters.size(); ++i) {
    const auto [offset, size] = function.parameters[i];
    if (call.parameters != nullptr && call.parameters[i] != nullptr)
      std::memcpy(&bytes[offset], call.parameters[i], size);
    else if (offset < buffer.size())
      buffer.copy(&bytes[offset], size, offset);
  }
  return bytes;
}

/// A program can set the cluster size as a function attribute instead of passing it at each launch.
void applyRequiredCluster(CUfunction function, measurement::LaunchShape& shape) {
  constexpr std::array kDimensionAttributes{CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH,
                                            CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT,
                                            CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH};
  for (size_t axis = 0; axis < kDimensionAttributes.size(); ++axis) {
    int dimension = 0;
    DRIVER(cuFuncGetAttribute).unchecked(&dimension, kDimensionAttributes[axis], function);
    if (dimension <= 0) return;
    shape.cluster[axis] = static_cast<uint32_t>(dimension);
  }
}

}  // namespace

void FunctionRegistry::onCubinLoaded(std::string_view cubin) {
  CUpti_GetCubinCrcParams parameters{CUpti_GetCubinCrcParamsSize, cubin.size(), cubin.data(), 0};
  CUPTI(cuptiGetCubinCrc)(&parameters);
  lastLoadedCrc = parameters.cubinCrc;
  // `cubin` is valid only during this callback, and a large program loads too many cubins to keep
  // in memory.
  journal_.saveCubin(formatCrc(parameters.cubinCrc), cubin);
  journal_.writeRecord(measurement::protocol::kModule, formatCrc(parameters.cubinCrc));
}

void FunctionRegistry::onModuleCreated(CUmodule module) {
  const std::lock_guard lock(mutex_);
  if (const auto crc = std::exchange(lastLoadedCrc, std::nullopt); crc && module != nullptr)
    modules_[module] = formatCrc(*crc);
  else
    modules_.erase(module);
}

void FunctionRegistry::onCubinUnloaded() {
  const std::lock_guard lock(mutex_);
  functions_.clear();
}

void FunctionRegistry::onModuleDestroyed(CUmodule module) {
  const std::lock_guard lock(mutex_);
  modules_.erase(module);
}

void FunctionRegistry::onContextDestroyed() {
  const std::lock_guard lock(mutex_);
  functions_.clear();
  modules_.clear();
}

std::optional<FunctionInfo> FunctionRegistry::inspectFunction(CUfunction handle) {
  FunctionInfo function;
  function.handle = handle;
  function.parameters = queryParameters(handle);
  // The CUDA runtime launches with a `CUkernel`, which maps to one `CUfunction` per context.
  if (CUfunction contextFunction = nullptr;
      function.parameters.empty() &&
      DRIVER(cuKernelGetFunction).unchecked(&contextFunction, reinterpret_cast<CUkernel>(handle)) ==
          CUDA_SUCCESS) {
    function.handle = contextFunction;
    function.parameters = queryParameters(contextFunction);
  }
  const char* symbol = nullptr;
  if (DRIVER(cuFuncGetName).unchecked(&symbol, function.handle) != CUDA_SUCCESS)
    return std::nullopt;
  function.symbol = symbol;
  DRIVER(cuCtxGetDevice)(&function.device);
  // With lazy loading, the function must be loaded before warplint is queried about its cubin.
  DRIVER(cuFuncLoad).unchecked(function.handle);
  function.filterResponse = journal_.queryKernelFilter(function.symbol);
  if (function.filterResponse == measurement::protocol::FilterResponse::Skip)
    journal_.writeRecord(measurement::protocol::kSkipped, function.symbol);
  CUmodule module = nullptr;
  DRIVER(cuFuncGetModule).unchecked(&module, function.handle);
  const std::lock_guard lock(mutex_);
  if (const auto entry = modules_.find(module); entry != modules_.end())
    function.crc = entry->second;
  return function;
}

std::shared_ptr<const FunctionInfo> FunctionRegistry::findOrInspectFunction(CUfunction handle) {
  CUcontext context = nullptr;
  DRIVER(cuCtxGetCurrent)(&context);
  if (context == nullptr || handle == nullptr) return nullptr;
  {
    const std::lock_guard lock(mutex_);
    if (const auto entry = functions_.find({context, handle}); entry != functions_.end())
      return entry->second;
  }
  std::optional<FunctionInfo> function = inspectFunction(handle);
  if (!function) return nullptr;
  const std::lock_guard lock(mutex_);
  return functions_
      .try_emplace({context, handle}, std::make_shared<const FunctionInfo>(std::move(*function)))
      .first->second;
}

std::optional<KernelLaunch> FunctionRegistry::resolveLaunch(const LaunchCall& call) {
  KernelLaunch launch{findOrInspectFunction(call.handle), {call.shape, {}}};
  if (!launch.function) return std::nullopt;
  if (launch.function->filterResponse == measurement::protocol::FilterResponse::Skip) return launch;
  launch.config.arguments = packArguments(*launch.function, call);
  applyRequiredCluster(launch.function->handle, launch.config.shape);
  return launch;
}

}  // namespace warplint::collector
