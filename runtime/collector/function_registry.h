// Maps the function handles in launch calls to kernel symbols, parameter layouts and cubins. All
// methods are thread-safe.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "runtime/collector/journal.h"
#include "runtime/collector/library.h"

namespace warplint::collector {

struct FunctionInfo {
  struct Parameter {
    size_t offset = 0;
    size_t size = 0;
  };

  CUfunction handle = nullptr;
  std::string symbol;
  /// The CRC of the cubin. Empty if the driver loaded the module implicitly.
  std::string crc;
  CUdevice device = 0;
  std::vector<Parameter> parameters;
  measurement::protocol::FilterResponse filterResponse =
      measurement::protocol::FilterResponse::Skip;
};

struct KernelLaunch {
  std::shared_ptr<const FunctionInfo> function;
  measurement::LaunchConfig config;
  /// The node number, if the launch is part of a CUDA graph.
  uint32_t nodeNumber = 0;
};

/// The arguments of a driver launch call.
struct LaunchCall {
  /// A `CUfunction` or a `CUkernel`.
  CUfunction handle = nullptr;
  measurement::LaunchShape shape;
  void** parameters = nullptr;
  void** extra = nullptr;
};

/// Extracts the shape from any driver struct with the fields `gridDimX`, `blockDimX` and so on.
template <class Fields>
measurement::LaunchShape getLaunchShape(const Fields& fields) {
  return {.grid = {fields.gridDimX, fields.gridDimY, fields.gridDimZ},
          .block = {fields.blockDimX, fields.blockDimY, fields.blockDimZ},
          .dynamicShared = fields.sharedMemBytes};
}

/// The driver uses dimensions of 0 for "no cluster"; they are returned as 1.
inline std::array<uint32_t, 3> getClusterSize(const CUlaunchAttributeValue& value) {
  return {std::max(value.clusterDim.x, 1U), std::max(value.clusterDim.y, 1U),
          std::max(value.clusterDim.z, 1U)};
}

class FunctionRegistry {
 public:
  explicit FunctionRegistry(const Journal& journal) : journal_(journal) {}

  void onCubinLoaded(std::string_view cubin);
  /// Associates `module` with the cubin that the calling thread loaded last.
  void onModuleCreated(CUmodule module);
  // The driver may reuse handles after each of these events, so they invalidate cached entries.
  void onCubinUnloaded();
  void onModuleDestroyed(CUmodule module);
  void onContextDestroyed();

  /// Resolves `call` in the current context. Returns nullopt for a call that the driver will
  /// reject.
  std::optional<KernelLaunch> resolveLaunch(const LaunchCall& call);

 private:
  std::shared_ptr<const FunctionInfo> findOrInspectFunction(CUfunction handle);
  std::optional<FunctionInfo> inspectFunction(CUfunction handle);

  const Journal& journal_;
  /// Never held during a driver call, because the driver may invoke a callback.
  std::mutex mutex_;
  std::map<std::pair<CUcontext, CUfunction>, std::shared_ptr<const FunctionInfo>> functions_;
  std::map<CUmodule, std::string> modules_;
};

}  // namespace warplint::collector
