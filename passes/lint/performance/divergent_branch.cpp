// Rule divergent-branch. When the lanes of a warp take different paths at a branch, the paths
// execute serially. This is avoidable if the condition depends on the thread index and both paths
// do substantial work, or if the active lanes are scattered. Bounds checks, extra work for a single
// thread and data-dependent branches are not reported.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "passes/lint/rules.h"
#include "passes/profile/explain.h"

namespace warplint::lint {
namespace {

/// A path is ignored if it executes less than this fraction of the mean instruction count of the
/// branch's paths.
constexpr double kMinPathFraction = 0.1;

class BranchPaths {
 public:
  explicit BranchPaths(const LintContext& context)
      : context_(context), graph_(context.cfg.graph.size() + 1) {
    const ir::Graph& graph = context.cfg.graph;
    for (uint32_t block = 0; block < graph.size(); ++block) {
      for (const uint32_t successor : graph.successors[block]) graph_.addEdge(block, successor);
      if (graph.successors[block].empty()) graph_.addEdge(block, graph.size());
    }
    postDominators_ = ir::computeDominators(graph_.predecessors, graph_.successors, graph.size());
  }

  /// For each successor of `branch`, returns the executed instructions that only this successor
  /// reaches before the immediate post-dominator. Returns no paths for a loop branch.
  [[nodiscard]] std::vector<InstructionList> findExclusivePaths(uint32_t branch) const {
    const uint32_t block = context_.cfg.instructionToBlock[branch];
    std::map<uint32_t, llvm::SmallVector<uint32_t, 1>> reachedBy;
    for (const uint32_t pathEntry : graph_.successors[block])
      ir::visitReachable(graph_.successors, pathEntry, [&](uint32_t successor) {
        if (successor == postDominators_[block] || successor + 1 == graph_.size() ||
            llvm::is_contained(reachedBy[successor], pathEntry))
          return false;
        reachedBy[successor].push_back(pathEntry);
        return true;
      });
    if (reachedBy.contains(block)) return {};
    std::map<uint32_t, InstructionList> paths;
    for (const auto& [pathBlock, entryBlocks] : reachedBy)
      for (uint32_t i = context_.cfg.blocks[pathBlock].first;
           entryBlocks.size() == 1 && i < context_.cfg.blocks[pathBlock].end; ++i)
        if (context_.countExecutions({i}) > 0) paths[entryBlocks.front()].push_back(i);
    const auto values = llvm::make_second_range(paths);
    return {values.begin(), values.end()};
  }

 private:
  const LintContext& context_;
  /// The CFG with an additional virtual exit node.
  ir::Graph graph_;
  std::vector<uint32_t> postDominators_;
};

/// Whether `lanes` has at least four separate runs of active lanes.
bool isScattered(memory::LaneMask lanes) { return std::popcount(lanes & ~(lanes << 1)) >= 4; }

std::string formatLaneMask(memory::LaneMask lanes) {
  std::string text;
  for (unsigned lane = 0; lane < memory::kWarpSize; ++lane)
    text += (lanes >> lane & 1) != 0 ? '#' : '.';
  return text;
}

void checkDivergentBranch(const LintContext& context, std::vector<Finding>& findings) {
  const InstructionList branches = context.selectInstructions([&](uint32_t index) {
    const profile::Counts& counts = context.profile.instructions[index];
    return counts.divergentBranches.isKnown() &&
           counts.divergentBranches.value > counts.branches.value / 4 &&
           !context.isInLibrary(index);
  });
  if (branches.empty()) return;
  const BranchPaths branchPaths(context);
  std::vector<bool> isAttributed(context.kernel.instructions.size());
  for (const InstructionList& statement : context.groupByStatement(branches)) {
    Finding finding = context.makeFinding(statement);
    finding.cost = 0;
    timing::CostChange& change = finding.costChange.emplace();
    size_t pathCount = 0;
    for (const uint32_t branch : statement) {
      if (isAttributed[branch]) continue;
      std::vector<InstructionList> paths = branchPaths.findExclusivePaths(branch);
      double totalExecutions = 0;
      for (const InstructionList& path : paths) totalExecutions += context.countExecutions(path);
      std::erase_if(paths, [&](const InstructionList& path) {
        return context.countExecutions(path) <
                   kMinPathFraction * totalExecutions / static_cast<double>(paths.size()) ||
               context.samples.getInstructionSamples(path.front()).activeMasks.empty();
      });
      if (paths.empty() ||
          (paths.size() == 1 &&
           !isScattered(
               context.samples.getInstructionSamples(paths[0].front()).activeMasks.front())))
        continue;
      pathCount = std::max(pathCount, paths.size());
      for (const InstructionList& path : paths) {
        if (finding.evidence.size() < std::min<size_t>(pathCount, 4))
          finding.evidence.push_back(
              "lanes " +
              formatLaneMask(
                  context.samples.getInstructionSamples(path.front()).activeMasks.front()) +
              " go to " + warplint::profile::formatSourceLocation(context.kernel, path.front()));
        // The fraction of the path's cost that would remain if its warps had as many active lanes
        // as at the branch.
        const auto getMeanActiveLanes = [&](uint32_t index) {
          return (context.profile.instructions[index].threads /
                  context.profile.instructions[index].executed)
              .value;
        };
        const double remainingFraction =
            std::min(getMeanActiveLanes(path.front()) / getMeanActiveLanes(branch), 1.0);
        for (const uint32_t index : path) isAttributed[index] = true;
        finding.cost += context.countExecutions(path);
        finding.idealCost += remainingFraction * context.countExecutions(path);
        const auto scale = static_cast<float>(remainingFraction);
        change.scaleCosts(path, {.issue = scale, .pipe = scale});
      }
    }
    if (pathCount == 0) continue;
    finding.focus = Focus::Condition;
    finding.message =
        llvm::formatv("warps diverge at this branch: {0} with {1} of 32 lanes active on average",
                      pathCount == 1 ? "its body executes" : "its paths execute serially",
                      formatRounded(memory::kWarpSize * finding.idealCost / finding.cost));
    if (pathCount == 1)
      finding.suggestion =
          "assign the work to consecutive threads, so that whole warps are active or idle";
    findings.push_back(std::move(finding));
  }
}

}  // namespace

constexpr Rule kDivergentBranchRule{
    .name = "divergent-branch",
    .runCheck = checkDivergentBranch,
    .suggestion =
        "branch on the warp index, as in threadIdx.x / 32, so that each warp takes one path",
};

}  // namespace warplint::lint
