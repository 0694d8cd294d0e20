// Directed graphs, dominators and natural loops.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/SmallVector.h>

#include <cstdint>
#include <vector>

namespace warplint::ir {

constexpr uint32_t kNone = ~0U;

struct Graph {
  using AdjacencyList = std::vector<llvm::SmallVector<uint32_t, 2>>;

  AdjacencyList successors;
  AdjacencyList predecessors;

  explicit Graph(size_t nodeCount = 0) : successors(nodeCount), predecessors(nodeCount) {}
  [[nodiscard]] uint32_t size() const { return static_cast<uint32_t>(successors.size()); }
  void addEdge(uint32_t from, uint32_t to);
};

/// Traverses `edges` depth-first from `startNodes`. `visitor` is called for each node reached, and
/// returns false to skip its successors. It must do so for a node that it has already visited.
template <class Visitor>
void visitReachable(const Graph::AdjacencyList& edges, llvm::ArrayRef<uint32_t> startNodes,
                    const Visitor& visitor) {
  llvm::SmallVector<uint32_t, 32> worklist(startNodes);
  while (!worklist.empty())
    if (const uint32_t node = worklist.pop_back_val(); visitor(node)) worklist.append(edges[node]);
}

/// Iterates a data-flow problem to a fixed point. `transfer` recomputes one node and returns
/// whether its result changed, in which case its neighbors in `edges` are recomputed. Each sweep
/// visits the nodes in index order, or in reverse if `backward` is set.
template <class Transfer>
void solveDataflow(const Graph::AdjacencyList& edges, bool backward, const Transfer& transfer) {
  std::vector<bool> dirty(edges.size(), true);
  for (bool changed = true; changed;) {
    changed = false;
    for (size_t i = 0; i < edges.size(); ++i) {
      const auto node = static_cast<uint32_t>(backward ? edges.size() - 1 - i : i);
      if (!dirty[node]) continue;
      dirty[node] = false;
      if (!transfer(node)) continue;
      for (const uint32_t dependent : edges[node]) dirty[dependent] = true;
      changed = true;
    }
  }
}

/// Returns the nodes reachable from `root` in reverse postorder: each node precedes its successors,
/// except along back edges.
std::vector<uint32_t> computeReversePostorder(const Graph::AdjacencyList& edges, uint32_t root);

/// Returns the immediate dominator of each node, or `kNone` for `root` and for unreachable nodes.
/// Swapping `forward` and `backward` gives the immediate post-dominators.
std::vector<uint32_t> computeDominators(const Graph::AdjacencyList& forward,
                                        const Graph::AdjacencyList& backward, uint32_t root);

struct Loops {
  struct Loop {
    uint32_t header = 0;
    uint32_t parent = kNone;
    /// The nesting depth, which is 1 for an outermost loop.
    uint32_t depth = 1;
  };

  /// An inner loop precedes the loops that enclose it.
  std::vector<Loop> loops;
  /// For each node, the index of the innermost loop that contains it, or `kNone`.
  std::vector<uint32_t> innermostLoop;

  [[nodiscard]] bool contains(uint32_t loop, uint32_t node) const {
    uint32_t enclosingLoop = innermostLoop[node];
    while (enclosingLoop < loop) enclosingLoop = loops[enclosingLoop].parent;
    return enclosingLoop == loop;
  }
  [[nodiscard]] uint32_t getLoopDepth(uint32_t node) const {
    return innermostLoop[node] == kNone ? 0 : loops[innermostLoop[node]].depth;
  }
};

/// Finds the natural loops (single-entry cycles) that are reachable from node 0.
Loops findLoops(const Graph& graph);

/// Returns the rank of each node in a reverse postorder in which the nodes of every loop are
/// contiguous. The nodes must already be numbered in reverse postorder.
std::vector<uint32_t> computeLoopOrder(const Loops& loops);

}  // namespace warplint::ir
