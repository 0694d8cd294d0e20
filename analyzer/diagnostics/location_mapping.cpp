#include "analyzer/diagnostics/location_mapping.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/source/focus.h"
#include "analyzer/source/signature.h"
#include "passes/profile/explain.h"

namespace warplint::diagnostics {

using ir::SourceLine;
using lint::Focus;

namespace {

constexpr size_t kMaxLocations = 32;
constexpr size_t kMaxAddressLines = 4;

/// Returns the source location of instruction `index`. An access in an inlined helper that only
/// receives the address is attributed to the calling line.
SourceLocation getInstructionLocation(const driver::AnalyzedKernel& analysis, uint32_t index,
                                      Focus focus) {
  const ir::Instruction& instruction = analysis.getKernel().instructions[index];
  const auto line = profile::findUserSourceLine(analysis.getKernel(), instruction);
  if (!line) return {analysis.input};
  const bool isShared =
      analysis.profile.instructions[index].memory[memory::MemoryCounter::SharedRequests].value != 0;
  // An implicit struct copy has no token to highlight in its own frame, so the search continues in
  // the calling frames. `fallback` is used if no frame has one.
  std::optional<SourceLocation> fallback;
  const bool isAccess = focus == Focus::Load || focus == Focus::Store;
  for (const SourceLine frame :
       llvm::ArrayRef(instruction.frames).drop_until([&](SourceLine candidate) {
         return candidate == *line;
       })) {
    const source::Source& source = *analysis.sources[frame.file];
    const source::TokenRange focusTokens =
        source::findFocusRange(source.getTokens(), frame.line, focus, isShared);
    if (isAccess && frame != instruction.frames.back() &&
        source::isForwardingAccess(source.getTokens(), frame.line, focusTokens))
      continue;
    if (!isAccess || !focusTokens.empty())
      return makeSourceLocation(source, frame.line, focusTokens);
    if (!fallback) fallback = makeSourceLocation(source, frame.line);
  }
  return fallback.value();
}

/// Appends `location` unless it has no line, `locations` is full, or its line is that of `excluded`
/// or already listed.
void addUniqueLocation(std::vector<SourceLocation>& locations, SourceLocation location,
                       const SourceLocation& excluded) {
  const auto isSameLine = [&](const SourceLocation& other) {
    return other.line == location.line && other.file == location.file;
  };
  if (location.line != 0 && locations.size() < kMaxLocations && !isSameLine(excluded) &&
      llvm::none_of(locations, isSameLine))
    locations.push_back(std::move(location));
}

void sortByLine(std::vector<SourceLocation>& locations) {
  std::ranges::sort(locations, {}, [](const SourceLocation& location) {
    return std::tie(location.file, location.line);
  });
}

void addAddressLines(Diagnostic& diagnostic, const driver::AnalyzedKernel& analysis,
                     uint32_t accessIndex) {
  const SourceLocation kernelLocation = getKernelLocation(analysis);
  for (const uint32_t index :
       lint::findAddressSources(analysis.getKernel(), analysis.profile, accessIndex)) {
    // Moves are skipped: the compiler attributes a read of the thread index to whichever line first
    // needs it.
    const ir::Instruction& instruction = analysis.getKernel().instructions[index];
    if (SourceLocation location = getInstructionLocation(analysis, index, Focus::Statement);
        instruction.category != ir::Category::Move &&
        (location.line != kernelLocation.line || location.file != kernelLocation.file) &&
        diagnostic.addressLocations.size() < kMaxAddressLines)
      addUniqueLocation(diagnostic.addressLocations, std::move(location), diagnostic.location);
  }
  sortByLine(diagnostic.addressLocations);
}

}  // namespace

SourceLocation makeSourceLocation(const source::Source& source, uint32_t line,
                                  source::TokenRange tokens) {
  const llvm::StringRef text = source.getLine(line);
  SourceLocation location{source.path, line, 1, 1, text.str()};
  tokens = tokens.drop_until([&](const source::Token& token) { return token.line == line; })
               .take_while([&](const source::Token& token) { return token.line == line; });
  const llvm::StringRef spanText =
      tokens.empty() ? text.trim()
                     : llvm::StringRef(tokens.front().text.begin(),
                                       tokens.back().text.end() - tokens.front().text.begin());
  const auto getColumn = [&](const char* position) {
    return 1 + static_cast<uint32_t>(std::count_if(text.begin(), std::min(position, text.end()),
                                                   [](char c) { return (c & 0xc0) != 0x80; }));
  };
  if (!text.empty())
    std::tie(location.column, location.endColumn) =
        std::pair(getColumn(spanText.begin()), getColumn(spanText.end()));
  return location;
}

SourceLocation getKernelLocation(const driver::AnalyzedKernel& kernel) {
  const source::Source* source = kernel.getDeclaringSource();
  if (source == nullptr) return {kernel.input};
  const uint32_t line = kernel.getKernel().instructions.front().frames.back().line;
  const std::string name = source::getBaseName(kernel.getKernel().name);
  return makeSourceLocation(
      *source, line,
      source->getTokens()
          .getLineTokens(line)
          .drop_until([&](const source::Token& token) { return token.text == name; })
          .take_front());
}

Diagnostic makeDiagnostic(const lint::Finding& finding, const driver::AnalyzedKernel& kernel) {
  const uint32_t firstIndex = finding.instructions.front();
  Diagnostic diagnostic{std::string(finding.rule), finding.severity,
                        finding.focus == Focus::Kernel
                            ? getKernelLocation(kernel)
                            : getInstructionLocation(kernel, firstIndex, finding.focus),
                        finding.message};
  const ir::Instruction& instruction = kernel.getKernel().instructions[firstIndex];
  for (const SourceLine frame : instruction.frames)
    diagnostic.frames.push_back({kernel.sources[frame.file]->path, frame.line});
  std::set<std::vector<SourceLine>> seenFrames;
  for (const uint32_t index : finding.instructions)
    if (seenFrames.insert(kernel.getKernel().instructions[index].frames).second &&
        finding.focus != Focus::Kernel)
      addUniqueLocation(diagnostic.sameCauseLocations,
                        getInstructionLocation(kernel, index, finding.focus), diagnostic.location);
  if (!finding.lines.empty()) diagnostic.sameCauseLocations.clear();
  for (const SourceLine& line : finding.lines) {
    const source::Source& source = *kernel.sources[line.file];
    (&line == &finding.lines.front() ? diagnostic.location
                                     : diagnostic.sameCauseLocations.emplace_back()) =
        makeSourceLocation(
            source, line.line,
            source::findFocusRange(source.getTokens(), line.line, finding.focus, false));
  }
  sortByLine(diagnostic.sameCauseLocations);
  if (instruction.access && !instruction.access->spill)
    addAddressLines(diagnostic, kernel, firstIndex);
  diagnostic.kernels = {kernel.getKernel().name};
  diagnostic.evidence = finding.evidence;
  if (instruction.frames.empty() && finding.focus != Focus::Kernel)
    diagnostic.evidence.push_back("at " +
                                  profile::formatSourceLocation(kernel.getKernel(), firstIndex) +
                                  ": " + instruction.text);
  diagnostic.cost = finding.cost;
  diagnostic.ideal = finding.idealCost;
  diagnostic.share = finding.getCostFraction();
  diagnostic.unit = finding.cost > 0 ? finding.unit : "";
  if (finding.speedup) diagnostic.relativeSpeedup = *finding.speedup - 1;
  diagnostic.basis = finding.uncertainty.getBasis();
  diagnostic.assumption = finding.assumption;
  diagnostic.downgradeReason = finding.downgradeReason;
  diagnostic.suggestion = finding.suggestion;
  return diagnostic;
}

}  // namespace warplint::diagnostics
