// The text report of `diff`.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "analyzer/report/findings.h"
#include "analyzer/report/kernel_page.h"
#include "analyzer/report/model/enums.h"
#include "analyzer/source/signature.h"

namespace warplint::report {

using check::KernelChange;
using check::MetricChange;

namespace {

constexpr size_t kMaxChangedLines = 12;

std::string formatLabel(const MetricChange& change) {
  return llvm::join(llvm::split(change.name, '_'), " ");
}

std::string formatValue(std::optional<double> value) {
  return value ? lint::formatRounded(*value) : "?";
}

std::string formatChange(const MetricChange& change) {
  std::string text = formatValue(change.before) + " -> " + formatValue(change.after);
  if (!change.before || !change.after || *change.before == 0 || *change.after == 0) return text;
  return text + " (" + (*change.after > *change.before ? "+" : "") +
         formatPercent(*change.after / *change.before - 1) + ")";
}

/// Returns false if only the instruction counts of `line` changed and its static count changed by
/// at most 2. The compiler often moves a few instructions between adjacent lines.
bool isSignificant(const check::LineChange& line) {
  return llvm::any_of(line.changes, [](const MetricChange& change) {
    return !change.name.starts_with("instructions") ||
           (change.name == "instructions" &&
            std::abs(change.after.value_or(0) - change.before.value_or(0)) > 2);
  });
}

void writeKernel(const KernelChange& kernel, const TextOptions& options, llvm::raw_ostream& out) {
  out << options.applyStyle(Style::Bold, sanitizeText(source::demangleSymbol(kernel.symbol)))
      << (kernel.kind == KernelChange::Kind::Changed
              ? ""
              : ": " + std::string(model::getEnumName(kernel.kind)))
      << '\n';
  const auto writeRow = [&](const std::string& name, const std::string& text) {
    out << "  " << options.applyStyle(Style::Dim, llvm::formatv("{0,-26}", sanitizeText(name)))
        << sanitizeText(text) << '\n';
  };
  if (kernel.launchBefore != kernel.launchAfter)
    writeRow("launch", kernel.launchBefore + " -> " + kernel.launchAfter);
  for (const MetricChange& change : kernel.changes)
    writeRow(formatLabel(change), formatChange(change));
  size_t lineCount = 0;
  for (const check::LineChange& line : llvm::make_filter_range(kernel.lines, isSignificant)) {
    if (++lineCount > kMaxChangedLines) continue;
    out << "  "
        << options.applyStyle(Style::Bold,
                              sanitizeText(line.file) + ":" + std::to_string(line.line))
        << (line.removed ? " (removed)" : "") << "  "
        << options.applyStyle(Style::Dim, sanitizeText(line.source)) << '\n';
    for (const MetricChange& change : line.changes)
      writeRow("  " + formatLabel(change), formatChange(change));
  }
  if (lineCount > kMaxChangedLines)
    out << "  and " << formatCountedNoun(lineCount - kMaxChangedLines, "more line")
        << ", which --format json lists\n";
  out << '\n';
}

}  // namespace

void writeText(const check::DiffResult& diffResult, const TextOptions& options,
               llvm::raw_ostream& out) {
  for (const KernelChange& kernel : diffResult.kernels) writeKernel(kernel, options, out);
  if (!diffResult.newFindings.empty())
    out << options.applyStyle(Style::Bold, "New findings") << '\n';
  for (const diagnostics::Diagnostic& finding : diffResult.newFindings)
    writeText(finding, options, out);
  if (!diffResult.fixedFindings.empty())
    out << options.applyStyle(Style::Bold, "Fixed findings") << '\n';
  for (const diagnostics::Diagnostic& finding : diffResult.fixedFindings)
    out << "  " << sanitizeText(finding.location.file) << ':' << finding.location.line << ": "
        << sanitizeText(finding.message + " [" + finding.rule + "]") << '\n';
  out << (diffResult.fixedFindings.empty() ? "" : "\n")
      << options.applyStyle(
             Style::Bold,
             llvm::formatv("{0} changed and {1} did not; {2}, and {3} fixed.{4}",
                           formatCountedNoun(diffResult.kernels.size(), "kernel"),
                           formatInteger(diffResult.unchangedCount),
                           formatCountedNoun(diffResult.newFindings.size(), "new finding"),
                           formatInteger(diffResult.fixedFindings.size()),
                           diffResult.errors.empty() ? "" : " The comparison is incomplete."))
      << '\n';
}

}  // namespace warplint::report
