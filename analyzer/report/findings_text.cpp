// The text and concise reports of `check`.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Unicode.h>

#include <cmath>

#include "analyzer/report/findings.h"
#include "analyzer/report/kernel_page.h"
#include "analyzer/report/table.h"
#include "analyzer/source/signature.h"

namespace warplint::report {

using diagnostics::Diagnostic;
using lint::Severity;

namespace {

constexpr size_t kMaxLineLength = 200;
constexpr size_t kMaxListedLines = 8;

/// Formats `locations` as "lines 7 and 8". A location outside `file` is prefixed with its file
/// name.
std::string formatLineList(const std::vector<diagnostics::SourceLocation>& locations,
                           const std::string& file) {
  std::vector<std::string> items;
  for (const diagnostics::SourceLocation& location :
       llvm::ArrayRef(locations).take_front(kMaxListedLines))
    items.push_back(
        (location.file == file ? "" : llvm::sys::path::filename(location.file).str() + ":") +
        std::to_string(location.line));
  if (locations.size() > kMaxListedLines)
    items.push_back(std::to_string(locations.size() - kMaxListedLines) + " more");
  if (items.size() == 1) return "line " + items.front();
  return "lines " + llvm::join(llvm::drop_end(items), ", ") + " and " + items.back();
}

std::string formatCost(const Diagnostic& finding) {
  const double speedup = finding.relativeSpeedup.value_or(0);
  std::string text;
  if (!finding.unit.empty()) {
    text = lint::formatRounded(finding.cost) + " " + finding.unit;
    if (finding.ideal > 0 && finding.ideal < finding.cost)
      text += " vs. ideal " + lint::formatRounded(finding.ideal);
    // A share below the fraction of the time that the fix saves cannot explain the speedup, so it
    // would read as a contradiction.
    if (finding.share >= speedup / (1 + speedup))
      text += ", " + formatPercent(finding.share) + " of the kernel total";
    text += " (" + std::string(ir::getName(finding.basis)) + ")";
  }
  if (speedup < 0.01) return text;
  return text + (text.empty() ? "" : "; ") + "estimated speedup if fixed: " +
         (speedup >= 1 ? lint::formatRounded(std::round(2 * (1 + speedup)) / 2) + "×"
                       : formatPercent(speedup));
}

/// Returns the width in terminal columns of the first `characterCount` code points of the UTF-8
/// string `line`.
size_t getDisplayWidth(llvm::StringRef line, uint32_t characterCount) {
  size_t endOffset = 0;
  for (uint32_t charactersSeen = 0;
       endOffset < line.size() &&
       (charactersSeen += (line[endOffset] & 0xc0) != 0x80 ? 1 : 0) <= characterCount;)
    ++endOffset;
  const std::string sanitized = sanitizeText(line.take_front(endOffset));
  const int width = llvm::sys::unicode::columnWidthUTF8(sanitized);
  return width < 0 ? sanitized.size() : static_cast<size_t>(width);
}

void writeSummaryLine(const check::CheckResult& result, const TextOptions& options,
                      llvm::raw_ostream& out) {
  for (const Diagnostic& finding : result.fixed)
    out << sanitizeText(finding.fix.value().edits.front().location.file) << ':'
        << finding.fix.value().edits.front().location.line << ": "
        << options.applyStyle(Style::Bold, "fixed") << ": "
        << sanitizeText(finding.getFixDescription()) << " [" << finding.rule << "]\n";
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::Warning, Severity::Note})
    if (const size_t count = result.countFindings(severity); count != 0)
      parts.push_back(formatCountedNoun(count, std::string(lint::getName(severity))));
  std::string text = (parts.empty() ? "No findings" : llvm::join(parts, " and ")) + " in " +
                     formatCountedNoun(result.kernelCount, "kernel") + " of " +
                     formatCountedNoun(result.fileCount, "file");
  if (result.kernelCount == 0) text = "No kernel was checked";
  if (result.suppressedCount != 0)
    text += "; " + formatInteger(result.suppressedCount) + " ignored";
  if (result.baselineCount != 0)
    text += "; " + formatInteger(result.baselineCount) + " in the baseline";
  if (!result.errors.empty())
    text +=
        "; " + formatCountedNoun(result.errors.size(), "error") + ", so the check is incomplete";
  const auto fixableCount =
      static_cast<size_t>(llvm::count_if(result.findings, [](const Diagnostic& finding) {
        return finding.fix && finding.fix->kind == diagnostics::Fix::Kind::Safe;
      }));
  out << options.applyStyle(Style::Bold, text + ".")
      << (fixableCount != 0 ? " --fix resolves " + formatInteger(fixableCount) + "." : "") << '\n';
}

}  // namespace

std::string formatCountedNoun(size_t count, const std::string& noun) {
  return formatInteger(count) + " " + noun + (count == 1 ? "" : "s");
}

std::vector<std::pair<std::string, std::string>> getDetails(const Diagnostic& finding) {
  std::vector<std::pair<std::string, std::string>> details;
  const auto addDetail = [&](const char* label, const std::string& text) {
    if (!text.empty()) details.emplace_back(label, text);
  };
  for (const std::string& line : finding.evidence) addDetail("", line);
  if (!finding.addressLocations.empty())
    addDetail("", "the address is computed on " +
                      formatLineList(finding.addressLocations, finding.location.file));
  if (!finding.sameCauseLocations.empty())
    addDetail("also", formatLineList(finding.sameCauseLocations, finding.location.file));
  if (!finding.kernels.empty())
    addDetail("kernel", source::getQualifiedName(finding.kernels.front()) +
                            (source::getTemplateArguments(finding.kernels.front()).empty()
                                 ? ""
                                 : "<" +
                                       source::getTemplateArguments(finding.kernels.front())
                                           .substr(0, kMaxLineLength) +
                                       ">") +
                            (finding.kernels.size() > 1
                                 ? ", and " + formatInteger(finding.kernels.size() - 1) + " more"
                                 : ""));
  addDetail("cost", formatCost(finding));
  addDetail("assumes", finding.assumption);
  if (finding.severity == Severity::Note) addDetail("downgrade", finding.downgradeReason);
  addDetail("fix", finding.suggestion);
  for (const std::string& line : finding.trialResults) addDetail("tried", line);
  return details;
}

std::string formatFullMessage(const Diagnostic& finding) {
  std::string text = finding.message;
  for (const auto& [label, line] : getDetails(finding))
    text.append("\n").append(label).append(label.empty() ? "" : ": ").append(line);
  return text;
}

void writeHeadline(const Diagnostic& finding, const TextOptions& options, llvm::raw_ostream& out) {
  const diagnostics::SourceLocation& location = finding.location;
  std::string file = sanitizeText(location.file);
  std::ranges::replace(file, '\n', '?');
  out << options.applyStyle(
             Style::Bold,
             file +
                 (location.line == 0
                      ? ""
                      : llvm::formatv(":{0}:{1}", location.line, location.column).str()) +
                 ":")
      << ' '
      << options.applyStyle(finding.failsCheck() ? Style::Costly : Style::Uncertain,
                            std::string(lint::getName(finding.severity)) + ":")
      << ' ' << sanitizeText(finding.message)
      << options.applyStyle(Style::Dim, " [" + sanitizeText(finding.rule) + "]") << '\n';
}

void writeText(const Diagnostic& finding, const TextOptions& options, llvm::raw_ostream& out) {
  writeHeadline(finding, options, out);
  const diagnostics::SourceLocation& location = finding.location;
  const llvm::StringRef source =
      llvm::StringRef(location.source).take_front(kMaxLineLength).rtrim();
  if (!source.empty()) {
    const size_t startColumn = getDisplayWidth(source, location.column - 1);
    out << options.applyStyle(Style::Dim, llvm::formatv("{0,8} |", location.line)) << ' '
        << sanitizeText(source) << '\n'
        << options.applyStyle(Style::Dim, "         |") << ' ' << std::string(startColumn, ' ')
        << options.applyStyle(
               Style::Costly,
               "^" + std::string(std::max(getDisplayWidth(source, location.endColumn - 1),
                                          startColumn + 1) -
                                     startColumn - 1,
                                 '~'))
        << '\n';
  }
  for (const auto& [label, text] : getDetails(finding))
    out << options.applyStyle(Style::Dim, llvm::formatv("{0,10}", label.empty() ? "" : label + ":"))
        << ' ' << sanitizeText(text) << '\n';
  out << '\n';
}

void writeText(const check::CheckResult& result, const TextOptions& options,
               llvm::raw_ostream& out) {
  const auto hasOnlyKernelLocation = [](const Diagnostic& finding) {
    return finding.location.line == 0 && !finding.kernels.empty();
  };
  const auto unlocatedCount =
      static_cast<size_t>(llvm::count_if(result.findings, hasOnlyKernelLocation));
  const auto isInTable = [&](const Diagnostic& finding) {
    return unlocatedCount > kMaxKernelPages && hasOnlyKernelLocation(finding);
  };
  for (const Diagnostic& finding : result.findings)
    if (!isInTable(finding)) writeText(finding, options, out);
  if (unlocatedCount > kMaxKernelPages) {
    constexpr const char* kRowFormat = "{0,-8} {1,7}  {2,-18} {3}";
    out << options.applyStyle(Style::Dim,
                              llvm::formatv(kRowFormat, "severity", "speedup", "rule", "kernel"))
        << '\n';
    for (const Diagnostic& finding : llvm::make_filter_range(result.findings, isInTable))
      out << llvm::formatv(
                 kRowFormat, lint::getName(finding.severity),
                 finding.relativeSpeedup ? formatPercent(*finding.relativeSpeedup) : "",
                 finding.rule,
                 sanitizeText(
                     source::demangleSymbol(finding.kernels.front()).substr(0, kMaxLineLength)))
          << '\n';
    out << "\n--kernel shows a kernel's findings in full.\n";
  }
  writeSummaryLine(result, options, out);
}

void writeConcise(const check::CheckResult& result, const TextOptions& options,
                  llvm::raw_ostream& out) {
  for (const Diagnostic& finding : result.findings) writeHeadline(finding, options, out);
  writeSummaryLine(result, options, out);
}

}  // namespace warplint::report
