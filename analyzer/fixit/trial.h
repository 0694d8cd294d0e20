// Compiles and analyzes the kernel of one finding, both unmodified and with candidate fixes.
#pragma once

#include "analyzer/fixit/fixes.h"

namespace warplint::fixit {

/// Reads the files at `paths` byte for byte, since edit offsets refer to the contents on disk.
/// Unreadable files are skipped.
toolchain::Overlay readFiles(const std::vector<std::string>& paths);

/// Applies `edits` to `files`. Of overlapping edits, only one is applied.
void applyEdits(std::vector<diagnostics::TextEdit> edits, toolchain::Overlay& files);

/// One compiled and analyzed version of a kernel.
struct KernelVariant {
  driver::AnalyzedKernel kernel;

  /// Returns the instructions that come from the line of `location` or were inlined into it.
  [[nodiscard]] lint::InstructionList findInstructions(
      const diagnostics::SourceLocation& location) const;
  [[nodiscard]] double sumCounter(const lint::InstructionList& instructions,
                                  memory::MemoryCounter counter) const;
};

class FixTrial {
 public:
  /// Analyzes the unmodified kernel. Throws an `Error` if its code changed after the finding was
  /// produced.
  FixTrial(const FindingRecord& record, const driver::Pipeline& pipeline, toolchain::Overlay files);

  const FindingRecord& record;
  const diagnostics::Diagnostic& diagnostic;
  /// Whether the unit is a source file that can be edited and recompiled.
  const bool isEditable;

  [[nodiscard]] const KernelVariant& getOriginal() const { return original_; }

  /// Returns the tokens of `file` as it is on disk, or null if `file` is not part of the unit or
  /// the unit is not editable.
  const source::Tokens* getTokens(const std::string& file);
  /// Returns the edit that replaces `oldText` with `replacement`. `oldText` must point into the
  /// text behind `getTokens(file)`, on the line of `token`.
  [[nodiscard]] diagnostics::TextEdit makeEdit(const std::string& file, const source::Token& token,
                                               llvm::StringRef oldText,
                                               std::string replacement) const;

  /// Compiles and analyzes the kernel with `edits` and the additional compiler `flags`. Returns
  /// nullopt if it does not compile or cannot be launched.
  [[nodiscard]] std::optional<KernelVariant> compileVariant(
      const std::vector<diagnostics::TextEdit>& edits,
      const std::vector<std::string>& flags = {}) const;

  /// Whether the performance model predicts that `variant` is slower than the unmodified kernel, by
  /// at least the ratio that would make a speedup worth a note.
  [[nodiscard]] bool isSlowerThanOriginal(const KernelVariant& variant) const;

  /// Returns "occupancy unchanged" or, for example, "occupancy 50% instead of 100%".
  [[nodiscard]] std::string formatOccupancyChange(const KernelVariant& variant) const;

 private:
  [[nodiscard]] KernelVariant analyzeUnit(const project::InputUnit& unit) const;

  const driver::Pipeline& pipeline_;
  toolchain::Overlay files_;
  std::map<std::string, source::Tokens> tokens_;
  KernelVariant original_;
};

/// The messages that describe the tried fixes, and the fix to suggest, if any.
struct TrialResult {
  std::vector<std::string> trialResults;
  std::optional<diagnostics::Fix> fix{};
};

TrialResult fixBankConflict(FixTrial& trial);
TrialResult fixFp64Promotion(FixTrial& trial);
TrialResult tryRegisterLimits(FixTrial& trial);

}  // namespace warplint::fixit
