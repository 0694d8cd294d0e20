#include "passes/profile/trace_printer.h"

#include <llvm/Support/FormatVariadic.h>

#include "passes/ir/error.h"
#include "passes/ir/printer.h"
#include "passes/profile/explain.h"

namespace warplint::profile {
namespace {

/// Formats the addresses of the active lanes, in lane order. An arithmetic progression is
/// abbreviated to its first address and its stride.
std::string formatAddresses(std::span<const uint64_t> addresses) {
  const auto differsFromFirstStride = [&](uint64_t address, uint64_t nextAddress) {
    return nextAddress - address != addresses[1] - addresses[0];
  };
  if (addresses.size() > 2 &&
      std::ranges::adjacent_find(addresses, differsFromFirstStride) == addresses.end())
    return llvm::formatv("first={0:x} stride={1}", addresses[0],
                         static_cast<int64_t>(addresses[1] - addresses[0]));
  return llvm::formatv("addresses={0:$[,]@[x]}",
                       llvm::make_range(addresses.begin(), addresses.end()));
}

class TracePrinter : public interpreter::Listener, public interpreter::LoopPolicy {
 public:
  TracePrinter(const Profile& profile, uint64_t maxInstructionCount, llvm::raw_ostream& out)
      : profile_(profile),
        kernel_(profile.context.getKernel()),
        maxInstructionCount_(maxInstructionCount),
        out_(out) {}

  void enterBlock(const interpreter::BlockEvent& event) override {
    printInstructions(pending_.end);
    pending_ = event.instructions;
    lanes_ = event.lanes;
  }

  void accessMemory(const interpreter::AccessEvent& event) override {
    if (!printInstructions(event.instructionIndex + 1)) return;
    out_ << llvm::formatv("    access: {0} lanes={1:x-8} {2}", ir::getName(event.space),
                          event.lanes, formatAddresses(event.getAddresses()));
    if (const ir::Uncertainty cause = event.low.getCause(event.lanes))
      out_ << " (" << ir::getName(cause.getBasis()) << ": "
           << explainUncertainty(cause, kernel_, profile_) << ')';
    out_ << '\n';
  }

  [[nodiscard]] bool needsSynchronization() const override { return true; }

  void arriveAtBarrier(const interpreter::BarrierEvent& event) override {
    if (!printInstructions(event.instructionIndex + 1)) return;
    const auto printValue = [&](const char* name, ir::Metric<uint32_t> metric, const char* format) {
      out_ << ' ' << name << '='
           << (metric.isKnown() ? llvm::formatv(format, metric.value).str() : "unknown");
    };
    out_ << llvm::formatv("    barrier: lanes={0:x-8}", event.lanes);
    if (event.scope == ir::Scope::Warp) printValue("mask", event.memberMask, "{0:x-8}");
    if (event.scope == ir::Scope::Block) printValue("id", event.id, "{0}");
    if (event.threadCount) printValue("threads", *event.threadCount, "{0}");
    out_ << '\n';
  }

  void takeDataDependentBranch(uint32_t instructionIndex) override {
    if (printInstructions(instructionIndex + 1)) out_ << "    data-dependent loop condition\n";
  }

  void finishTrace() {
    out_ << (printInstructions(pending_.end) ? "finished" : "stopped at the limit")
         << ": instructions=" << instructionCount_ << '\n';
  }

 private:
  /// Prints the pending instructions of the current basic block that precede `endIndex`. They are
  /// printed lazily so that each event follows its instruction. Returns false if the limit is
  /// exceeded.
  bool printInstructions(uint32_t endIndex) {
    for (; pending_.first < endIndex && instructionCount_ < maxInstructionCount_;
         ++pending_.first, ++instructionCount_)
      out_ << llvm::formatv("  {0:x-8} {1}\n", lanes_,
                            ir::formatInstruction(kernel_, pending_.first));
    if (pending_.first < endIndex) loopMode = LoopMode::Stop;
    return loopMode != LoopMode::Stop;
  }

  const Profile& profile_;
  const ir::Kernel& kernel_;
  uint64_t maxInstructionCount_;
  llvm::raw_ostream& out_;
  flow::Cfg::Block pending_;
  memory::LaneMask lanes_ = 0;
  uint64_t instructionCount_ = 0;
};

void checkWarpInLaunch(const interpreter::WarpId& warpId, const ir::Launch& launch) {
  for (size_t axis = 0; axis < launch.grid.size(); ++axis)
    if (warpId.block[axis] >= launch.grid[axis])
      throw ir::Error(llvm::formatv("block index {0},{1},{2} is outside the grid {3}",
                                    warpId.block[0], warpId.block[1], warpId.block[2],
                                    ir::formatShape(launch.grid))
                          .str());
  if (warpId.warpIndex >= launch.getWarpsPerBlock())
    throw ir::Error(llvm::formatv("warp index {0} is outside the block {1}, whose last warp is {2}",
                                  warpId.warpIndex, ir::formatShape(launch.block),
                                  launch.getWarpsPerBlock() - 1)
                        .str());
}

}  // namespace

void printTrace(const Profile& profile, const interpreter::WarpId& warpId,
                uint64_t maxInstructionCount, llvm::raw_ostream& out) {
  const ir::Launch& launch = profile.launch;
  checkWarpInLaunch(warpId, launch);
  out << "launch: grid=" << ir::formatShape(launch.grid)
      << (launch.gridInferred ? " (inferred)" : "") << " block=" << ir::formatShape(launch.block)
      << (launch.blockInferred ? " (inferred)" : "") << '\n';
  for (const ir::InferredArgument& argument : launch.inferredArguments)
    out << "argument " << getArgumentName(profile.context.getKernel(), argument.offset) << ": "
        << argument.value << " (inferred)\n";
  out << llvm::formatv("trace: block-index={0},{1},{2} warp={3}\n", warpId.block[0],
                       warpId.block[1], warpId.block[2], warpId.warpIndex);
  TracePrinter printer(profile, maxInstructionCount, out);
  interpreter::Tracer(profile.context, launch, {&printer}).traceWarp(warpId, UINT64_MAX, printer);
  printer.finishTrace();
}

}  // namespace warplint::profile
