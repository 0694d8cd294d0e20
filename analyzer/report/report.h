// The output formats of `analyze`. docs/reports.md describes each format.
#pragma once

#include <llvm/Support/raw_ostream.h>

#include "analyzer/driver/analyze.h"

namespace warplint::report {

enum class Style : uint8_t { Plain, Bold, Dim, Costly, Uncertain };

struct TextOptions {
  bool useColor = false;
  /// Whether to list the SASS instructions, and the PTX lines, under each source line.
  bool showSass = false;
  bool showPtx = false;
  /// Whether to print the full report of every kernel, even if there are more than
  /// `kMaxKernelPages`.
  bool forcePages = false;

  /// Wraps `text` in the ANSI escape sequences for `style` if `useColor` is set.
  [[nodiscard]] std::string applyStyle(Style style, const std::string& text) const;
};

void writeText(const driver::AnalyzedKernel& kernel, const TextOptions& options,
               llvm::raw_ostream& out);
void writeJson(const driver::AnalyzedKernel& kernel, llvm::raw_ostream& out);
void writeCsvHeader(llvm::raw_ostream& out);
void writeCsv(const driver::AnalyzedKernel& kernel, llvm::raw_ostream& out);

/// Sums the counts of the SASS `instructions` by the PTX line that they were compiled from. The
/// result is empty if `kernel` has no PTX or was itself analyzed as PTX.
std::map<uint32_t, profile::InstructionTotals> computePtxLineTotals(
    const driver::AnalyzedKernel& kernel, const std::vector<uint32_t>& instructions);
/// Returns PTX line number `line` with its whitespace collapsed to single spaces.
std::string getPtxLineText(const driver::AnalyzedKernel& kernel, uint32_t line);

/// Formats `number` for JSON and CSV: the shortest form that round-trips, without separators.
std::string serializeNumber(const profile::NamedMetric::Number& number);
/// Serializes the value of `metric`, or returns nullopt if it is unknown.
std::optional<std::string> serializeMetricValue(const profile::NamedMetric& metric);

/// Makes `text` safe for a terminal: repairs invalid UTF-8, expands tabs to spaces and replaces
/// every other control character except the line feed with '?'.
std::string sanitizeText(llvm::StringRef text);

/// Describes the address pattern across the lanes of `access`. Returns nullopt if the access was
/// never observed or its addresses are data-dependent.
std::optional<std::string> formatAccessPattern(const profile::AccessShape& shape,
                                               const ir::MemoryAccess& access);

}  // namespace warplint::report
