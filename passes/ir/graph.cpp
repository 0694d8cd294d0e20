#include "passes/ir/graph.h"

#include <algorithm>

#include <llvm/ADT/STLExtras.h>

namespace warplint::ir {
namespace {

std::vector<uint32_t> computeRanks(const std::vector<uint32_t>& order, size_t nodeCount) {
  std::vector<uint32_t> rank(nodeCount, kNone);
  for (uint32_t i = 0; i < order.size(); ++i) rank[order[i]] = i;
  return rank;
}

}  // namespace

void Graph::addEdge(uint32_t from, uint32_t to) {
  if (llvm::is_contained(successors[from], to)) return;
  successors[from].push_back(to);
  predecessors[to].push_back(from);
}

std::vector<uint32_t> computeReversePostorder(const Graph::AdjacencyList& edges, uint32_t root) {
  std::vector<uint32_t> order;
  std::vector<bool> visited(edges.size());
  std::vector<std::pair<uint32_t, size_t>> stack{{root, 0}};
  visited[root] = true;
  while (!stack.empty()) {
    auto& [node, nextEdgeIndex] = stack.back();
    if (nextEdgeIndex == edges[node].size()) {
      order.push_back(node);
      stack.pop_back();
    } else if (const uint32_t successor = edges[node][nextEdgeIndex++]; !visited[successor]) {
      visited[successor] = true;
      stack.emplace_back(successor, 0);
    }
  }
  std::ranges::reverse(order);
  return order;
}

// The iterative algorithm of Cooper, Harvey and Kennedy.
std::vector<uint32_t> computeDominators(const Graph::AdjacencyList& forward,
                                        const Graph::AdjacencyList& backward, uint32_t root) {
  const std::vector<uint32_t> order = computeReversePostorder(forward, root);
  const std::vector<uint32_t> rank = computeRanks(order, forward.size());
  std::vector<uint32_t> immediateDominator(forward.size(), kNone);
  const auto findCommonDominator = [&](uint32_t a, uint32_t b) {
    while (a != b) (rank[a] > rank[b] ? a : b) = immediateDominator[rank[a] > rank[b] ? a : b];
    return a;
  };
  immediateDominator[root] = root;
  for (bool changed = true; changed;) {
    changed = false;
    for (const uint32_t node : llvm::drop_begin(order)) {
      uint32_t commonDominator = kNone;
      for (const uint32_t predecessor : backward[node])
        if (immediateDominator[predecessor] != kNone)
          commonDominator = commonDominator == kNone
                                ? predecessor
                                : findCommonDominator(commonDominator, predecessor);
      changed |= std::exchange(immediateDominator[node], commonDominator) != commonDominator;
    }
  }
  immediateDominator[root] = kNone;
  return immediateDominator;
}

Loops findLoops(const Graph& graph) {
  const std::vector<uint32_t> order = computeReversePostorder(graph.successors, 0);
  const std::vector<uint32_t> rank = computeRanks(order, graph.size());
  const std::vector<uint32_t> dominator =
      computeDominators(graph.successors, graph.predecessors, 0);
  const auto isDominator = [&](uint32_t header, uint32_t node) {
    while (node != kNone && rank[node] > rank[header]) node = dominator[node];
    return node == header;
  };

  Loops result{.loops = {}, .innermostLoop = std::vector<uint32_t>(graph.size(), kNone)};
  for (const uint32_t header : llvm::reverse(order)) {
    llvm::SmallVector<uint32_t, 32> worklist;
    for (const uint32_t latch : graph.predecessors[header])
      if (isDominator(header, latch)) worklist.push_back(latch);
    if (worklist.empty()) continue;
    const auto loop = static_cast<uint32_t>(result.loops.size());
    result.loops.push_back({.header = header});
    result.innermostLoop[header] = loop;
    while (!worklist.empty()) {
      uint32_t node = worklist.pop_back_val();
      if (rank[node] == kNone) continue;
      if (uint32_t innerLoop = result.innermostLoop[node]; innerLoop == kNone) {
        result.innermostLoop[node] = loop;
      } else {
        while (result.loops[innerLoop].parent != kNone) innerLoop = result.loops[innerLoop].parent;
        if (innerLoop == loop) continue;
        result.loops[innerLoop].parent = loop;
        node = result.loops[innerLoop].header;
      }
      worklist.append(graph.predecessors[node]);
    }
  }
  for (Loops::Loop& loop : llvm::reverse(result.loops))
    if (loop.parent != kNone) loop.depth = result.loops[loop.parent].depth + 1;
  return result;
}

std::vector<uint32_t> computeLoopOrder(const Loops& loops) {
  // A node's key is the headers of its loops, from the outermost, and then itself.
  std::vector<llvm::SmallVector<uint32_t, 4>> keys(loops.innermostLoop.size());
  for (uint32_t node = 0; node < keys.size(); ++node) {
    keys[node] = {node};
    for (uint32_t loop = loops.innermostLoop[node]; loop != kNone; loop = loops.loops[loop].parent)
      keys[node].push_back(loops.loops[loop].header);
    std::ranges::reverse(keys[node]);
  }
  std::ranges::sort(keys, std::less());
  std::vector<uint32_t> ranks(keys.size());
  for (uint32_t rank = 0; rank < keys.size(); ++rank) ranks[keys[rank].back()] = rank;
  return ranks;
}

}  // namespace warplint::ir
