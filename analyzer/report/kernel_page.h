// Number formatting, and the state shared by the sections of one kernel's text report (its "page").
#pragma once

#include <llvm/Support/raw_ostream.h>

#include "analyzer/report/report.h"

namespace warplint::report {

/// Formats `number` with thousands separators: "16,777,216".
std::string formatInteger(uint64_t number);
/// Formats `number` with one decimal place.
std::string formatDecimal(double number);
/// Formats the fraction `share` as a rounded percentage: "50%" for 0.5.
std::string formatPercent(double share);
/// Formats `nanoseconds` in µs, ms or s: "12.3 µs".
std::string formatDuration(double nanoseconds);
/// Formats what limits the kernel's time, and the cause: "memory (dram)".
std::string formatBottleneck(const timing::Timing& timing);
/// Formats the largest stall reasons as shares of the sum of `stalls`: "long_scoreboard 62%,
/// barrier 11%".
std::string formatStalls(const timing::StallCycles& stalls);
/// Formats the specified values of integer and floating-point parameters, each preceded by a comma:
/// ", n=4096, scale=0.5".
std::string formatScalarArguments(const ir::Kernel& kernel,
                                  llvm::ArrayRef<ir::ArgumentByte> arguments);

/// The text report of one kernel. Collects a footnote for each distinct uncertainty that is
/// printed.
class KernelPage {
 public:
  KernelPage(const driver::AnalyzedKernel& analysis, const TextOptions& options,
             llvm::raw_ostream& out)
      : analysis(analysis),
        kernel(analysis.getKernel()),
        profile(analysis.profile),
        options(options),
        out(out) {}

  const driver::AnalyzedKernel& analysis;
  const ir::Kernel& kernel;
  const profile::Profile& profile;
  const TextOptions& options;
  llvm::raw_ostream& out;

  [[nodiscard]] std::string applyStyle(Style style, const std::string& text) const {
    return options.applyStyle(style, text);
  }
  /// Formats `count` with thousands separators, or as "?" if it is unknown.
  static std::string formatCount(ir::Count count) {
    return count.isKnown() ? formatInteger(count.value) : "?";
  }
  /// Returns "exact", or a weaker basis with a footnote reference, padded to `width`. Registers the
  /// footnote if it is new.
  std::string formatBasis(ir::Uncertainty uncertainty, size_t width = 0);
  /// For example "16,777,216 sectors, ideal 2,097,152 (8.0x)".
  static std::string formatCostAndIdeal(ir::Count cost, ir::Count ideal, const char* unit);

  void writeFootnotes();

 private:
  std::vector<std::string> footnotes_;
};

void writeSummary(KernelPage& page);
void writeListing(KernelPage& page);

}  // namespace warplint::report
