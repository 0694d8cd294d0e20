// The per-kernel metrics that `diff` compares. No metric depends on line numbers or register
// numbers.
#pragma once

#include "analyzer/driver/analyze.h"

namespace warplint::check {

/// Maps a metric name to its value. A missing entry means zero; nullopt means unknown.
using MetricMap = std::map<std::string, std::optional<double>>;

/// Key of the predicted time. It is missing from a kernel's metrics if no time was predicted.
constexpr const char* kTimeMetric = "estimated_nanoseconds";

struct LineSummary {
  std::string file;
  uint32_t line = 0;
  /// Empty if the source was unavailable.
  std::string source{};
  MetricMap metrics{};
};

struct KernelSummary {
  std::string symbol;
  std::string input;
  std::string architecture;
  /// For example "grid 64, block 256".
  std::string launch;
  MetricMap metrics{};
  /// One entry per line of user code.
  std::vector<LineSummary> lines{};
};

/// What one instruction contributes to a summary. A count is nullopt if it is unknown.
struct InstructionSummary {
  struct Access {
    std::string_view space;
    std::string_view operation;
    /// Bytes per lane; 0 if the instruction accesses no memory.
    uint32_t bytes = 0;
  };

  std::string_view text;
  /// The line of user code, without metrics. Its number is 0 without line information.
  LineSummary line;
  std::optional<double> executed;
  std::optional<double> excessSectors;
  std::optional<double> excessWavefronts;
  Access access{};
};

/// Builds a `KernelSummary` from the instructions of a profile or of a saved report.
class SummaryBuilder {
 public:
  explicit SummaryBuilder(KernelSummary initial) : summary_(std::move(initial)) {}

  void setResources(std::optional<double> registerCount, std::optional<double> spillBytes,
                    double occupancyPercent, const ir::Dim3& grid, const ir::Dim3& block);
  void setTime(double nanoseconds) { summary_.metrics[kTimeMetric] = nanoseconds; }
  /// Skips NOP instructions, which pad the end of a kernel.
  void addInstruction(const InstructionSummary& instruction);
  KernelSummary buildSummary();

 private:
  KernelSummary summary_;
  std::map<std::pair<std::string, uint32_t>, LineSummary> lines_;
};

KernelSummary summarizeKernel(const driver::AnalyzedKernel& kernel);

}  // namespace warplint::check
