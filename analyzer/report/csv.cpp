// The CSV report of `analyze`: a single table. The `level` column says whether a row is a kernel, a
// kernel metric, a source line, a PTX line or an instruction. Each metric column is followed by a
// column with its basis.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "analyzer/report/model/analysis.h"
#include "analyzer/report/report.h"

namespace warplint::report {
namespace {

enum Column : uint8_t {
  kLevel,
  kKernel,
  kFile,
  kLine,
  kOffset,
  kText,
  kValue,
  kBasis,
  kPipe,
  kClass,
  kSpace,
  kOperation,
  kBytes,
  kPattern,
  kFirstLiveCount,
  kFirstMetric = kFirstLiveCount + flow::kRegisterFileCount,
};

using Row = std::vector<std::string>;

Row makeHeaderRow() {
  Row row{"level", "kernel", "file",  "line",  "offset",    "text",  "value",
          "basis", "pipe",   "class", "space", "operation", "bytes", "pattern"};
  for (const model::KeyInfo& info :
       std::span(model::kLiveCountKeys).first(flow::kRegisterFileCount))
    row.emplace_back(info.key);
  for (const profile::NamedMetric& metric : profile::getNamedMetrics({}))
    row.insert(row.end(), {metric.name, metric.name + "_basis"});
  return row;
}

/// Writes `row` as one CSV record. A spreadsheet evaluates a cell that starts with `=`, `+`, `-` or
/// `@` (such as "@P0 BRA") as a formula, so such cells are prefixed with an apostrophe.
void writeRow(const Row& row, llvm::raw_ostream& out) {
  llvm::ListSeparator separator(",");
  for (const std::string& cell : row) {
    std::string text = sanitizeText(cell);
    if (llvm::StringRef(text).ltrim().find_first_of("=+-@") == 0) text.insert(0, "'");
    out << separator;
    if (text.find_first_of("\",;\n") == std::string::npos)
      out << text;
    else
      out << '"' << llvm::join(llvm::split(text, '"'), "\"\"") << '"';
  }
  out << "\r\n";
}

class CsvKernelWriter {
 public:
  CsvKernelWriter(const driver::AnalyzedKernel& analysis, size_t columnCount,
                  llvm::raw_ostream& out)
      : analysis_(analysis),
        kernel_(analysis.getKernel()),
        profile_(analysis.profile),
        columnCount_(columnCount),
        out_(out) {}

  void writeRows() {
    writeRow(makeCountsRow("kernel", profile_.total.counts, profile_.total.maxLiveRegisters), out_);
    for (const profile::NamedMetric& metric : profile_.metrics) {
      Row row = makeEmptyRow("metric");
      row[kText] = metric.name;
      setMetricCells(metric, row, kValue);
      writeRow(row, out_);
    }
    for (const auto& [sourceLine, line] : profile_.lines) {
      Row row = makeCountsRow("line", line.exclusive.counts, line.exclusive.maxLiveRegisters);
      setLocationCells(sourceLine, row);
      writeRow(row, out_);
    }
    for (const auto& [line, total] :
         computePtxLineTotals(analysis_, profile_.total.instructionIndices)) {
      Row row = makeCountsRow("ptx", total.counts, total.maxLiveRegisters);
      row[kLine] = std::to_string(line);
      row[kText] = getPtxLineText(analysis_, line);
      writeRow(row, out_);
    }
    for (uint32_t i = 0; i < kernel_.instructions.size(); ++i)
      writeRow(makeInstructionRow(i), out_);
  }

 private:
  [[nodiscard]] Row makeEmptyRow(const char* level) const {
    Row row(columnCount_);
    row[kLevel] = level;
    row[kKernel] = kernel_.name;
    return row;
  }

  static void setMetricCells(const profile::NamedMetric& metric, Row& row, size_t column) {
    row[column] = serializeMetricValue(metric).value_or("");
    row[column + 1] = ir::getName(metric.uncertainty.getBasis());
  }

  void setLocationCells(ir::SourceLine sourceLine, Row& row) const {
    row[kFile] = kernel_.files[sourceLine.file];
    row[kLine] = std::to_string(sourceLine.line);
  }

  [[nodiscard]] Row makeCountsRow(const char* level, const profile::Counts& counts,
                                  const flow::LiveCounts& liveCounts) const {
    Row row = makeEmptyRow(level);
    for (size_t registerFile = 0;
         registerFile < flow::kRegisterFileCount && kernel_.level == ir::CodeLevel::Sass;
         ++registerFile)
      row[kFirstLiveCount + registerFile] = std::to_string(liveCounts[registerFile]);
    for (const auto [index, metric] : llvm::enumerate(profile::getNamedMetrics(counts)))
      setMetricCells(metric, row, kFirstMetric + 2 * index);
    return row;
  }

  [[nodiscard]] Row makeInstructionRow(uint32_t index) const {
    const ir::Instruction& instruction = kernel_.instructions[index];
    const profile::InstructionCounts& counts = profile_.instructions[index];
    Row row = makeCountsRow("instruction", counts, profile_.context.getLiveRegisterCounts()[index]);
    if (!instruction.frames.empty()) setLocationCells(instruction.frames.front(), row);
    row[kOffset] = std::to_string(instruction.offset);
    row[kText] = instruction.text;
    row[kPipe] = ir::getName(instruction.pipe);
    row[kClass] = ir::getName(instruction.category);
    if (!instruction.access) return row;
    row[kSpace] = ir::getName(instruction.access->space);
    row[kOperation] = ir::getName(instruction.access->kind);
    if (instruction.access->bytes != 0) row[kBytes] = std::to_string(instruction.access->bytes);
    if (!counts.shapes.empty())
      row[kPattern] = formatAccessPattern(counts.shapes.front(), *instruction.access).value_or("");
    return row;
  }

  const driver::AnalyzedKernel& analysis_;
  const ir::Kernel& kernel_;
  const profile::Profile& profile_;
  size_t columnCount_;
  llvm::raw_ostream& out_;
};

}  // namespace

void writeCsvHeader(llvm::raw_ostream& out) { writeRow(makeHeaderRow(), out); }

void writeCsv(const driver::AnalyzedKernel& kernel, llvm::raw_ostream& out) {
  CsvKernelWriter(kernel, makeHeaderRow().size(), out).writeRows();
}

}  // namespace warplint::report
