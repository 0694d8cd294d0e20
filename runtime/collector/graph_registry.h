// Tracks the kernel launches in each executable CUDA graph. The driver cannot list them, and a
// program may destroy the source graph after instantiation, so the nodes are read at instantiation
// and synchronized on each update. All methods are thread-safe.
#pragma once

#include <set>

#include "runtime/collector/function_registry.h"

namespace warplint::collector {

/// An executable graph that the collector owns.
using GraphExecPtr = std::shared_ptr<CUgraphExec_st>;

class GraphRegistry {
 public:
  GraphRegistry(FunctionRegistry& functions, const Journal& journal)
      : functions_(functions), journal_(journal) {}

  /// Call after `executable` was instantiated from `graph` or updated to match it.
  void registerGraph(CUgraphExec executable, CUgraph graph);
  void setKernelNode(CUgraphExec executable, CUgraphNode node, const LaunchCall& call);
  void setChildGraphNode(CUgraphExec executable, CUgraphNode node, CUgraph child);
  void setNodeEnabled(CUgraphExec executable, CUgraphNode node, bool enabled);
  /// Call after a node of `executable` was modified in place, which makes its clone stale.
  void invalidateClone(CUgraphExec executable);
  void eraseGraph(CUgraphExec executable);

  std::vector<KernelLaunch> getLaunches(CUgraphExec executable);
  /// Returns a new executable graph equivalent to `executable`, or null if none can be created.
  /// CUPTI instruments the kernels of a graph only at instantiation, so instruction counts are
  /// collected by launching this copy instead of the original.
  GraphExecPtr instantiateClone(CUgraphExec executable);

 private:
  /// Keyed by node number. The entry of a child graph node contains all launches of that graph.
  using LaunchesByNode = std::map<uint32_t, std::vector<KernelLaunch>>;

  struct GraphState {
    LaunchesByNode nodes;
    std::set<uint32_t> disabledNodes;
    /// A clone of the source graph, or null if it cannot be cloned.
    std::shared_ptr<CUgraph_st> clone;
  };

  LaunchesByNode readGraph(CUgraph graph);
  std::vector<KernelLaunch> readKernelNode(CUgraphNode node, LaunchCall call);
  std::vector<KernelLaunch> readChildGraph(CUgraph child);
  void setNodeLaunches(CUgraphExec executable, CUgraphNode node,
                       std::vector<KernelLaunch> launches);

  FunctionRegistry& functions_;
  const Journal& journal_;
  std::mutex mutex_;
  std::map<CUgraphExec, GraphState> graphs_;
};

/// Accepts every version of the driver's kernel node parameter struct.
template <class Parameters>
LaunchCall makeLaunchCall(const Parameters& node) {
  LaunchCall call{node.func, getLaunchShape(node), node.kernelParams, node.extra};
  if constexpr (requires { node.kern; })
    if (call.handle == nullptr) call.handle = reinterpret_cast<CUfunction>(node.kern);
  return call;
}

}  // namespace warplint::collector
