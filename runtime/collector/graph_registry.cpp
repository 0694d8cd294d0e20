#include "runtime/collector/graph_registry.h"

#include <cupti_activity.h>

#include <algorithm>

#include "runtime/collector/profiler.h"

namespace warplint::collector {
namespace {

uint32_t queryNodeNumber(CUgraphNode node) {
  uint64_t id = 0;
  CUPTI(cuptiGetGraphNodeId)(node, &id);
  return getNodeNumber(id);
}

std::vector<CUgraphNode> queryNodes(CUgraph graph) {
  size_t nodeCount = 0;
  DRIVER(cuGraphGetNodes)(graph, nullptr, &nodeCount);
  std::vector<CUgraphNode> nodes(nodeCount);
  if (nodeCount != 0) DRIVER(cuGraphGetNodes)(graph, nodes.data(), &nodeCount);
  return nodes;
}

bool isDeviceUpdatable(CUgraphNode node) {
  CUkernelNodeAttrValue value{};
  DRIVER(cuGraphKernelNodeGetAttribute)
      .unchecked(node, CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE, &value);
  return value.deviceUpdatableKernelNode.deviceUpdatable != 0;
}

std::shared_ptr<CUgraph_st> cloneGraph(CUgraph graph) {
  // Device-side node updates would not be applied to a clone.
  if (std::ranges::any_of(queryNodes(graph), isDeviceUpdatable)) return nullptr;
  CUgraph clone = nullptr;
  if (DRIVER(cuGraphClone).unchecked(&clone, graph) != CUDA_SUCCESS) return nullptr;
  return {clone, DRIVER(cuGraphDestroy).unchecked};
}

}  // namespace

std::vector<KernelLaunch> GraphRegistry::readKernelNode(CUgraphNode node, LaunchCall call) {
  CUkernelNodeAttrValue cluster{};
  DRIVER(cuGraphKernelNodeGetAttribute)
      .unchecked(node, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, &cluster);
  call.shape.cluster = getClusterSize(cluster);
  std::optional<KernelLaunch> launch = functions_.resolveLaunch(call);
  if (!launch) {
    journal_.writeRecord(measurement::protocol::kError,
                         measurement::MeasurementError{measurement::cause::kOpaqueGraph,
                                                       "a node's kernel is unknown"});
    return {};
  }
  launch->nodeNumber = queryNodeNumber(node);
  return {std::move(*launch)};
}

std::vector<KernelLaunch> GraphRegistry::readChildGraph(CUgraph child) {
  std::vector<KernelLaunch> launches;
  for (const auto& [nodeNumber, nodeLaunches] : readGraph(child))
    launches.insert(launches.end(), nodeLaunches.begin(), nodeLaunches.end());
  // Instantiation renumbers the nodes of a child graph.
  for (KernelLaunch& launch : launches) launch.nodeNumber = kUnknownNodeNumber;
  return launches;
}

GraphRegistry::LaunchesByNode GraphRegistry::readGraph(CUgraph graph) {
  LaunchesByNode nodes;
  for (CUgraphNode node : queryNodes(graph)) {
    CUgraphNodeType type{};
    DRIVER(cuGraphNodeGetType)(node, &type);
    if (type == CU_GRAPH_NODE_TYPE_KERNEL) {
      CUDA_KERNEL_NODE_PARAMS parameters{};
      DRIVER(cuGraphKernelNodeGetParams)(node, &parameters);
      nodes[queryNodeNumber(node)] = readKernelNode(node, makeLaunchCall(parameters));
    } else if (type == CU_GRAPH_NODE_TYPE_GRAPH) {
      CUgraph child = nullptr;
      DRIVER(cuGraphChildGraphNodeGetGraph)(node, &child);
      nodes[queryNodeNumber(node)] = readChildGraph(child);
    } else if (type == CU_GRAPH_NODE_TYPE_CONDITIONAL) {
      journal_.writeRecord(
          measurement::protocol::kError,
          measurement::MeasurementError{measurement::cause::kOpaqueGraph,
                                        "the kernels in a conditional node are skipped"});
    }
  }
  return nodes;
}

void GraphRegistry::registerGraph(CUgraphExec executable, CUgraph graph) {
  // If reading the graph fails, the stale launches must be removed.
  ScopeGuard eraseOnFailure([&] { eraseGraph(executable); });
  LaunchesByNode nodes = readGraph(graph);
  auto clone = cloneGraph(graph);
  eraseOnFailure.dismiss();
  const std::lock_guard lock(mutex_);
  graphs_[executable].nodes = std::move(nodes);
  graphs_[executable].clone.swap(clone);
}

void GraphRegistry::setNodeLaunches(CUgraphExec executable, CUgraphNode node,
                                    std::vector<KernelLaunch> launches) {
  const uint32_t nodeNumber = queryNodeNumber(node);
  const std::lock_guard lock(mutex_);
  graphs_[executable].nodes[nodeNumber] = std::move(launches);
}

void GraphRegistry::setKernelNode(CUgraphExec executable, CUgraphNode node,
                                  const LaunchCall& call) {
  setNodeLaunches(executable, node, readKernelNode(node, call));
}

void GraphRegistry::setChildGraphNode(CUgraphExec executable, CUgraphNode node, CUgraph child) {
  setNodeLaunches(executable, node, readChildGraph(child));
}

void GraphRegistry::setNodeEnabled(CUgraphExec executable, CUgraphNode node, bool enabled) {
  const uint32_t nodeNumber = queryNodeNumber(node);
  const std::lock_guard lock(mutex_);
  if (enabled)
    graphs_[executable].disabledNodes.erase(nodeNumber);
  else
    graphs_[executable].disabledNodes.insert(nodeNumber);
}

void GraphRegistry::invalidateClone(CUgraphExec executable) {
  const std::lock_guard lock(mutex_);
  graphs_[executable].clone.reset();
}

void GraphRegistry::eraseGraph(CUgraphExec executable) {
  const std::lock_guard lock(mutex_);
  graphs_.erase(executable);
}

GraphExecPtr GraphRegistry::instantiateClone(CUgraphExec executable) {
  cuuint64_t flags = 0;
  DRIVER(cuGraphExecGetFlags).unchecked(executable, &flags);
  const std::lock_guard lock(mutex_);
  const GraphState& graph = graphs_[executable];
  // A kernel that launches graphs from the device may refer to the graph in which it runs.
  if (!graph.clone || !graph.disabledNodes.empty() ||
      (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH) != 0)
    return nullptr;
  CUgraphExec instance = nullptr;
  flags &= CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY;
  if (DRIVER(cuGraphInstantiateWithFlags).unchecked(&instance, graph.clone.get(), flags) !=
      CUDA_SUCCESS)
    return nullptr;
  return {instance, DRIVER(cuGraphExecDestroy).unchecked};
}

std::vector<KernelLaunch> GraphRegistry::getLaunches(CUgraphExec executable) {
  const std::lock_guard lock(mutex_);
  std::vector<KernelLaunch> launches;
  const GraphState& graph = graphs_[executable];
  for (const auto& [nodeNumber, nodeLaunches] : graph.nodes)
    if (!graph.disabledNodes.contains(nodeNumber))
      launches.insert(launches.end(), nodeLaunches.begin(), nodeLaunches.end());
  return launches;
}

}  // namespace warplint::collector
