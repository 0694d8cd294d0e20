#include "analyzer/fixit/trial.h"

#include <llvm/ADT/STLExtras.h>

#include "passes/ir/error.h"
#include "passes/timing/performance_model.h"

namespace warplint::fixit {

using diagnostics::TextEdit;

toolchain::Overlay readFiles(const std::vector<std::string>& paths) {
  toolchain::Overlay files;
  for (const std::string& path : paths)
    if (auto bytes = support::tryReadFile(path)) files[path] = std::move(*bytes);
  return files;
}

void applyEdits(std::vector<TextEdit> edits, toolchain::Overlay& files) {
  std::ranges::sort(edits, std::greater(), [](const TextEdit& edit) {
    return std::pair(edit.offset, edit.replacement.size());
  });
  std::map<std::string, size_t> lowestEditedOffsets;
  for (const TextEdit& edit : edits) {
    const std::string resolvedPath = support::getRealPath(edit.location.file);
    size_t& lowestOffset =
        lowestEditedOffsets.emplace(resolvedPath, std::string::npos).first->second;
    if (edit.offset + edit.length > lowestOffset || edit.offset == lowestOffset) continue;
    files.at(resolvedPath).replace(edit.offset, edit.length, edit.replacement);
    lowestOffset = edit.offset;
  }
}

lint::InstructionList KernelVariant::findInstructions(
    const diagnostics::SourceLocation& location) const {
  const auto fileIndex = static_cast<uint32_t>(llvm::find(kernel.getKernel().files, location.file) -
                                               kernel.getKernel().files.begin());
  lint::InstructionList instructions;
  for (const auto [index, instruction] : llvm::enumerate(kernel.getKernel().instructions))
    if (llvm::is_contained(instruction.frames, ir::SourceLine{fileIndex, location.line}))
      instructions.push_back(static_cast<uint32_t>(index));
  return instructions;
}

double KernelVariant::sumCounter(const lint::InstructionList& instructions,
                                 memory::MemoryCounter counter) const {
  ir::Count total;
  for (const uint32_t index : instructions)
    total += kernel.profile.instructions[index].memory[counter];
  return static_cast<double>(total.value);
}

FixTrial::FixTrial(const FindingRecord& record, const driver::Pipeline& pipeline,
                   toolchain::Overlay files)
    : record(record),
      diagnostic(record.diagnostic),
      isEditable(record.unit->isSource()),
      pipeline_(pipeline),
      files_(std::move(files)),
      original_(analyzeUnit(*record.unit)) {
  if (original_.kernel.codeHash != record.codeHash)
    throw ir::Error(record.unit->path + " changed while it was being checked");
}

KernelVariant FixTrial::analyzeUnit(const project::InputUnit& unit) const {
  KernelVariant result{pipeline_.reloadKernel(unit, diagnostic.kernels.front())};
  result.kernel.launch = record.launch;
  pipeline_.computeProfile(result.kernel, *unit.config, pipeline_.request.execution);
  return result;
}

const source::Tokens* FixTrial::getTokens(const std::string& file) {
  const auto entry = files_.find(support::getRealPath(file));
  return !isEditable || entry == files_.end()
             ? nullptr
             : &tokens_.try_emplace(entry->first, entry->second).first->second;
}

TextEdit FixTrial::makeEdit(const std::string& file, const source::Token& token,
                            llvm::StringRef oldText, std::string replacement) const {
  const llvm::StringRef bytes = files_.at(support::getRealPath(file));
  const auto offset = static_cast<size_t>(oldText.data() - bytes.data());
  const auto countCodePoints = [](llvm::StringRef text) {
    text.consume_front("\xef\xbb\xbf");
    return static_cast<uint32_t>(llvm::count_if(text, [](char c) { return (c & 0xc0) != 0x80; }));
  };
  const uint32_t column =
      1 + countCodePoints(bytes.slice(bytes.take_front(offset).find_last_of("\r\n") + 1, offset));
  return {{file, token.line, column, column + countCodePoints(oldText)},
          std::move(replacement),
          offset,
          oldText.size()};
}

std::optional<KernelVariant> FixTrial::compileVariant(const std::vector<TextEdit>& edits,
                                                      const std::vector<std::string>& flags) const {
  project::InputUnit unit = *record.unit;
  if (!edits.empty()) applyEdits(edits, unit.overlay = files_);
  llvm::append_range(unit.flags, flags);
  try {
    KernelVariant result = analyzeUnit(unit);
    return result.kernel.profile.status.isAborted() ? std::nullopt
                                                    : std::optional(std::move(result));
  } catch (const ir::Error&) {
    return std::nullopt;
  }
}

bool FixTrial::isSlowerThanOriginal(const KernelVariant& variant) const {
  const lint::LintOptions defaults;
  timing::PerformanceModel originalModel(original_.kernel.profile, defaults.timing);
  timing::PerformanceModel variantModel(variant.kernel.profile, defaults.timing);
  return variantModel.estimateVariantSpeedup(originalModel) >= defaults.noteSpeedup;
}

std::string FixTrial::formatOccupancyChange(const KernelVariant& variant) const {
  const double oldPercent = original_.kernel.profile.occupancy.percent;
  const double newPercent = variant.kernel.profile.occupancy.percent;
  return newPercent == oldPercent ? "occupancy unchanged"
                                  : "occupancy " + lint::formatRounded(newPercent) +
                                        "% instead of " + lint::formatRounded(oldPercent) + "%";
}

}  // namespace warplint::fixit
