// The annotated source listing of a kernel's text report. Code inlined from CUDA toolkit headers is
// attributed to the line of user code that calls it.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

#include "analyzer/report/access_groups.h"
#include "analyzer/report/kernel_page.h"
#include "passes/profile/explain.h"

namespace warplint::report {

using profile::InstructionTotals;

namespace {

/// A gap of up to this many lines without instructions is printed as context; a longer gap is
/// elided.
constexpr uint32_t kMaxContextLines = 3;
constexpr size_t kMaxListingLineLength = 160;
constexpr size_t kBasisWidth = 13;
/// A line is highlighted if it has at least this share of the kernel's executed instructions. Its
/// stalls are listed if it has at least this share of the warp time.
constexpr double kMinHotShare = 0.2;

class ListingWriter {
 public:
  explicit ListingWriter(KernelPage& page)
      : page_(page),
        kernel_(page.kernel),
        profile_(page.profile),
        countWidth_(
            std::max<size_t>(formatInteger(profile_.total.counts.executed.value).size(), 8)) {}

  void writeAllFiles() {
    std::map<uint32_t, std::map<uint32_t, InstructionTotals>> files;
    InstructionTotals unlocated;
    for (uint32_t i = 0; i < kernel_.instructions.size(); ++i) {
      const auto line = profile::findUserSourceLine(kernel_, kernel_.instructions[i]);
      profile_.accumulateInstruction(line ? files[line->file][line->line] : unlocated, kernel_, i);
    }
    for (const auto& [file, lines] : files) writeFile(*page_.analysis.sources[file], lines);
    if (unlocated.instructionIndices.empty()) return;
    writeHeading("code without a source line");
    if (page_.options.showPtx && page_.analysis.ptx) return writeCode(unlocated.instructionIndices);
    for (const uint32_t index : unlocated.instructionIndices) {
      writeInstruction(index);
      writeAccesses({index});
    }
  }

 private:
  static std::string alignRight(const std::string& text, size_t width) {
    return std::string(width - std::min(width, text.size()), ' ') + text;
  }

  [[nodiscard]] std::string formatColumns(const std::string& executed, const std::string& share,
                                          const std::string& lanes,
                                          const std::string& liveRegisters) const {
    return alignRight(executed, countWidth_) + alignRight(share, 6) + alignRight(lanes, 6) +
           alignRight(liveRegisters, 5) + "  ";
  }

  [[nodiscard]] std::string formatMargin() const {
    return "  " + formatColumns("", "", "", "") + std::string(kBasisWidth, ' ');
  }

  void writeHeading(const std::string& title) {
    page_.out << "\n  "
              << page_.applyStyle(Style::Dim, formatColumns("executed", "share", "lanes", "live") +
                                                  "basis" + std::string(kBasisWidth - 5 + 6, ' '))
              << "  " << page_.applyStyle(Style::Bold, sanitizeText(title)) << '\n';
  }

  void writeCounts(const profile::Counts& counts, uint32_t liveRegisters, Style style,
                   bool highlighted) {
    const ir::Ratio share = counts.executed / profile_.total.counts.executed;
    const ir::Ratio lanes = counts.threadsPredicatedOn / counts.executed;
    const bool wasExecuted = counts.executed.value != 0;
    page_.out << (highlighted ? page_.applyStyle(Style::Costly, "> ") : "  ")
              << page_.applyStyle(
                     style,
                     formatColumns(
                         KernelPage::formatCount(counts.executed),
                         share.isKnown() && wasExecuted
                             ? std::to_string(std::lround(100 * share.value)) + "%"
                             : "",
                         !lanes.isKnown() ? "?"
                         : wasExecuted    ? formatDecimal(lanes.value)
                                          : "",
                         kernel_.level == ir::CodeLevel::Ptx ? "" : std::to_string(liveRegisters)))
              << page_.formatBasis(lanes.uncertainty, kBasisWidth);
  }

  void writeSource(uint32_t line, llvm::ArrayRef<llvm::StringRef> sourceLines, Style style) {
    const llvm::StringRef source = line <= sourceLines.size() ? sourceLines[line - 1].rtrim() : "";
    page_.out << page_.applyStyle(Style::Dim, alignRight(std::to_string(line), 5) + " |");
    if (!source.empty())
      page_.out << ' '
                << page_.applyStyle(style,
                                    sanitizeText(source.take_front(kMaxListingLineLength)) +
                                        (source.size() > kMaxListingLineLength ? "..." : ""));
    page_.out << '\n';
  }

  void writeFile(const source::Source& source, const std::map<uint32_t, InstructionTotals>& lines) {
    llvm::SmallVector<llvm::StringRef, 0> sourceLines;
    if (source.text) llvm::StringRef(*source.text).split(sourceLines, '\n');
    writeHeading(source.path + (source.text      ? ""
                                : source.isStale ? " (changed since it was compiled)"
                                                 : " (not found)"));
    uint32_t previousLine = 0;
    for (const auto& [line, total] : lines) {
      if (previousLine != 0 && source.text && line - previousLine > kMaxContextLines + 1) {
        page_.out << formatMargin() << page_.applyStyle(Style::Dim, "  ... |") << '\n';
      } else if (previousLine != 0 && source.text) {
        for (uint32_t contextLine = previousLine + 1; contextLine < line; ++contextLine) {
          page_.out << formatMargin();
          writeSource(contextLine, sourceLines, Style::Dim);
        }
      }
      previousLine = line;
      writeLine(line, sourceLines, total);
    }
  }

  void writeLine(uint32_t line, llvm::ArrayRef<llvm::StringRef> sourceLines,
                 const InstructionTotals& total) {
    const ir::Ratio share = total.counts.executed / profile_.total.counts.executed;
    const bool isCostly = llvm::any_of(groupAccesses(page_.analysis, total.instructionIndices),
                                       std::mem_fn(&AccessGroup::isCostly));
    const bool isHot = share.isKnown() && share.value >= kMinHotShare;
    const Style style = isCostly ? Style::Costly : isHot ? Style::Bold : Style::Plain;
    writeCounts(total.counts, total.maxLiveRegisters[0], style, isCostly || isHot);
    writeSource(line, sourceLines, style);
    writeAccesses(total.instructionIndices);
    if (const ir::Count divergentBranches = total.counts.divergentBranches;
        divergentBranches.value != 0 && divergentBranches.isKnown())
      writeAnnotation(Style::Plain,
                      KernelPage::formatCount(divergentBranches) + " of " +
                          KernelPage::formatCount(total.counts.branches) + " branches diverge",
                      divergentBranches.uncertainty);
    writeStalls(total.instructionIndices);
    writeCode(total.instructionIndices);
  }

  void writeStalls(const std::vector<uint32_t>& instructions) {
    const timing::Timing& timing = page_.analysis.timing;
    const timing::InstructionTiming totalTiming =
        timing::sumInstructionTimings(timing, instructions);
    if (totalTiming.stalls.getTotal() < kMinHotShare) return;
    const timing::Stall topStall = totalTiming.stalls.getTopStall();
    const bool waitsForResult =
        totalTiming.stallSource != ir::kNone &&
        (topStall == timing::Stall::LongScoreboard || topStall == timing::Stall::ShortScoreboard ||
         topStall == timing::Stall::Gmma);
    writeAnnotation(
        Style::Plain,
        formatPercent(totalTiming.stalls.getTotal()) + " of warp time, mostly in " +
            std::string(timing::getName(topStall)) +
            (waitsForResult
                 ? ", waiting for the " + kernel_.instructions[totalTiming.stallSource].opcode +
                       " of " +
                       sanitizeText(profile::formatSourceLocation(kernel_, totalTiming.stallSource))
                 : ""),
        timing.uncertainty);
  }

  /// Writes the PTX and SASS of `instructions`, as selected by the options. With both, each PTX
  /// line is followed by the SASS instructions that it compiled to.
  void writeCode(const std::vector<uint32_t>& instructions) {
    const TextOptions& options = page_.options;
    const auto lines = options.showPtx ? computePtxLineTotals(page_.analysis, instructions)
                                       : std::map<uint32_t, InstructionTotals>();
    for (const auto& [line, total] : lines) {
      writeCounts(total.counts, total.maxLiveRegisters[0], Style::Dim, false);
      page_.out << page_.applyStyle(
                       Style::Dim,
                       llvm::formatv("      | ptx {0}: {1}", line,
                                     sanitizeText(getPtxLineText(page_.analysis, line))))
                << '\n';
      for (const uint32_t index : total.instructionIndices)
        if (options.showSass) writeInstruction(index, "    ");
    }
    for (const uint32_t index : instructions)
      if (!lines.contains(kernel_.instructions[index].ptxLine) &&
          (options.showSass || (options.showPtx && kernel_.level == ir::CodeLevel::Ptx)))
        writeInstruction(index);
  }

  void writeInstruction(uint32_t index, const char* indent = "") {
    const ir::Instruction& instruction = kernel_.instructions[index];
    writeCounts(profile_.instructions[index], profile_.context.getLiveRegisterCounts()[index][0],
                Style::Dim, false);
    page_.out << page_.applyStyle(
                     Style::Dim,
                     llvm::formatv("      | {0}{1} {2}", indent,
                                   kernel_.level == ir::CodeLevel::Ptx
                                       ? "ptx " + std::to_string(instruction.ptxLine) + ":"
                                       : llvm::formatv("{0:x-4} ", instruction.offset).str(),
                                   sanitizeText(instruction.text)))
              << '\n';
  }

  void writeAnnotation(Style style, const std::string& text, ir::Uncertainty uncertainty) {
    page_.out << "  " << formatColumns("", "", "", "")
              << page_.formatBasis(uncertainty, kBasisWidth)
              << page_.applyStyle(Style::Dim, "      |") << "   "
              << page_.applyStyle(style, "^ " + text) << '\n';
  }

  void writeAccesses(const std::vector<uint32_t>& instructions) {
    for (const AccessGroup& group : groupAccesses(page_.analysis, instructions))
      writeAnnotation(group.isCostly ? Style::Costly : Style::Plain,
                      group.description + ": " + group.cost, group.uncertainty);
  }

  KernelPage& page_;
  const ir::Kernel& kernel_;
  const profile::Profile& profile_;
  /// Width of the "executed" column, in characters.
  size_t countWidth_;
};

}  // namespace

void writeListing(KernelPage& page) { ListingWriter(page).writeAllFiles(); }

}  // namespace warplint::report
