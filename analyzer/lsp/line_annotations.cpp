#include "analyzer/lsp/line_annotations.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "analyzer/diagnostics/location_mapping.h"
#include "analyzer/report/access_groups.h"
#include "analyzer/report/kernel_page.h"
#include "analyzer/source/signature.h"
#include "passes/lint/shared_banks.h"
#include "passes/profile/explain.h"

namespace warplint::lsp {

using driver::AnalyzedKernel;
using report::AccessGroup;

namespace {

constexpr size_t kMaxHoverInstructions = 24;
constexpr size_t kMaxInlayHints = 3;
constexpr size_t kMaxDrawnSectors = 4;

/// Draws which lanes access the same shared-memory bank or the same global-memory sector.
std::vector<std::string> drawLaneDiagram(const profile::AccessShape& shape,
                                         const ir::MemoryAccess& access) {
  if (shape.uncertainty.getBasis() == ir::Basis::Unknown || shape.space == ir::MemorySpace::Local)
    return {};
  lint::SampledRequest request{.space = shape.space, .lanes = shape.pattern.lanes, .addresses = {}};
  std::map<int64_t, std::string> lanesBySector;
  for (const unsigned lane : interpreter::SetBits(shape.pattern.lanes)) {
    const int64_t offset = shape.pattern.offsets[lane];
    request.addresses.push_back(static_cast<uint32_t>(offset));
    lanesBySector[offset & -int64_t{memory::kSectorBytes}] += " " + std::to_string(lane);
  }
  if (shape.space == ir::MemorySpace::Shared) return lint::formatBankDiagram(request, access);
  std::vector<std::string> lines;
  for (const auto& [offset, lanes] : lanesBySector)
    if (lines.size() < kMaxDrawnSectors)
      lines.push_back(llvm::formatv("sector at {0,7:N} B: lanes{1}", offset, lanes));
  if (lanesBySector.size() > kMaxDrawnSectors)
    lines.push_back("and " + report::formatInteger(lanesBySector.size() - kMaxDrawnSectors) +
                    " more");
  return lines;
}

std::string formatBasis(ir::Uncertainty uncertainty, const AnalyzedKernel& kernel) {
  return std::string(ir::getName(uncertainty.getBasis())) +
         (uncertainty
              ? ": " + profile::explainUncertainty(uncertainty, kernel.getKernel(), kernel.profile)
              : "");
}

/// The whole hover is a fenced code block, so that user identifiers are not interpreted as
/// Markdown.
std::string formatHover(const AnalyzedKernel& kernel, const profile::InstructionTotals& total,
                        const std::vector<AccessGroup>& groups) {
  std::vector<std::string> lines{source::demangleSymbol(kernel.getKernel().name)};
  const auto addRow = [&](const char* label, const std::string& text) {
    lines.push_back(llvm::formatv("{0,-10}{1}", label, text));
  };
  const profile::Counts& counts = total.counts;
  const ir::Ratio activeLanes = counts.threadsPredicatedOn / counts.executed;
  addRow("executed", report::KernelPage::formatCount(counts.executed) +
                         (activeLanes.isKnown() && activeLanes.value > 0
                              ? ", with " + report::formatDecimal(activeLanes.value) + " lanes"
                              : "") +
                         " (" + formatBasis(counts.executed.uncertainty, kernel) + ")");
  if (kernel.getKernel().level == ir::CodeLevel::Sass)
    addRow("live", std::to_string(total.maxLiveRegisters[0]) + " of " +
                       std::to_string(kernel.profile.occupancy.registersPerThread) + " registers");
  if (const timing::StallCycles stalls =
          timing::sumInstructionTimings(kernel.timing, total.instructionIndices).stalls;
      stalls.getTotal() >= 0.005)
    addRow("time", report::formatPercent(stalls.getTotal()) +
                       " (estimated): " + report::formatStalls(stalls));
  for (const AccessGroup& group : groups) {
    lines.insert(lines.end(), {"", group.description,
                               "  " + group.cost + " (" +
                                   std::string(ir::getName(group.uncertainty.getBasis())) + ")"});
    for (const profile::AccessShape& shape :
         kernel.profile.instructions[group.firstInstruction].shapes)
      if (shape.space == group.space)
        for (const std::string& line : drawLaneDiagram(
                 shape, kernel.getKernel().instructions[group.firstInstruction].access.value()))
          lines.push_back("  " + line);
  }
  lines.emplace_back();
  for (const uint32_t index :
       llvm::ArrayRef(total.instructionIndices).take_front(kMaxHoverInstructions))
    lines.push_back(llvm::formatv("{0:x-4}  {1}", kernel.getKernel().instructions[index].offset,
                                  kernel.getKernel().instructions[index].text));
  if (total.instructionIndices.size() > kMaxHoverInstructions)
    lines.push_back("and " +
                    report::formatInteger(total.instructionIndices.size() - kMaxHoverInstructions) +
                    " more");
  std::string text = report::sanitizeText(llvm::join(lines, "\n"));
  std::ranges::replace(text, '`', '\'');
  return "```text\n" + text + "\n```";
}

std::string formatInlayHint(const AnalyzedKernel& kernel, const std::vector<AccessGroup>& groups) {
  std::vector<std::string> parts;
  for (const AccessGroup& group : groups) {
    const ir::MemoryAccess& access =
        kernel.getKernel().instructions[group.firstInstruction].access.value();
    const std::string part =
        std::string(ir::getName(group.space)) +
        (access.bytes == 0 ? "" : " " + std::to_string(access.bytes) + " B") +
        (group.costRatio >= 1.05 ? " " + report::formatDecimal(group.costRatio.value()) + "×"
         : group.costRatio || group.space == ir::MemorySpace::Local ? ""
                                                                    : " ?");
    if (parts.size() < kMaxInlayHints && !llvm::is_contained(parts, part)) parts.push_back(part);
  }
  return llvm::join(parts, ", ");
}

std::string formatCodeLens(const AnalyzedKernel& kernel) {
  const profile::Profile& profile = kernel.profile;
  const ir::Launch& launch = profile.launch;
  std::vector<std::string> parts;
  if (kernel.getKernel().level == ir::CodeLevel::Sass)
    parts.push_back(std::to_string(profile.occupancy.registersPerThread) + " registers");
  parts.push_back(report::formatPercent(profile.occupancy.percent / 100) + " occupancy");
  if (kernel.timing.isKnown())
    parts.push_back("about " + report::formatDuration(kernel.timing.nanoseconds) + ", bound by " +
                    report::formatBottleneck(kernel.timing));
  parts.push_back((launch.gridInferred ? "assumed grid " : "grid ") + ir::formatShape(launch.grid) +
                  (launch.blockInferred && !launch.gridInferred ? ", assumed block " : ", block ") +
                  ir::formatShape(launch.block));
  for (const ir::InferredArgument& argument : profile.launch.inferredArguments)
    parts.back() += ", assumed " + profile::getArgumentName(kernel.getKernel(), argument.offset) +
                    "=" + argument.value;
  return report::sanitizeText(llvm::join(parts, " · "));
}

}  // namespace

AnnotationMap computeAnnotations(const AnalyzedKernel& kernel) {
  // A line's totals include the code that was inlined into it.
  std::map<ir::SourceLine, profile::InstructionTotals> totals;
  for (uint32_t i = 0; i < kernel.getKernel().instructions.size(); ++i) {
    const std::vector<ir::SourceLine>& frames = kernel.getKernel().instructions[i].frames;
    for (const ir::SourceLine line : std::set(frames.begin(), frames.end()))
      kernel.profile.accumulateInstruction(totals[line], kernel.getKernel(), i);
  }
  AnnotationMap annotations;
  std::vector<FileAnnotations*> files;
  files.reserve(kernel.sources.size());
  for (const auto& source : kernel.sources)
    files.push_back(profile::isLibraryHeader(source->path) || !source->text
                        ? nullptr
                        : &(annotations[support::getRealPath(source->path)] = {source, {}}));
  for (const auto& [sourceLine, total] : totals) {
    if (files[sourceLine.file] == nullptr) continue;
    const std::vector<AccessGroup> groups = report::groupAccesses(kernel, total.instructionIndices);
    files[sourceLine.file]->lines[sourceLine.line] = {formatHover(kernel, total, groups),
                                                      formatInlayHint(kernel, groups), "", 1,
                                                      kernel.getKernel().name};
  }
  if (const diagnostics::SourceLocation declaration = diagnostics::getKernelLocation(kernel);
      annotations.contains(support::getRealPath(declaration.file))) {
    LineAnnotation& line =
        annotations[support::getRealPath(declaration.file)].lines[declaration.line];
    line = {line.hover, line.inlayHint, formatCodeLens(kernel), 1, kernel.getKernel().name};
  }
  return annotations;
}

void mergeAnnotations(AnnotationMap added, AnnotationMap& merged) {
  for (auto& [path, file] : added) {
    FileAnnotations& mergedFile = merged[path];
    mergedFile.source = file.source;
    for (auto& [lineNumber, line] : file.lines) {
      LineAnnotation& existing = mergedFile.lines[lineNumber];
      const size_t kernelCount = existing.kernelCount + line.kernelCount;
      if (existing.kernelCount == 0 || line.symbol < existing.symbol) existing = std::move(line);
      existing.kernelCount = kernelCount;
    }
  }
}

}  // namespace warplint::lsp
