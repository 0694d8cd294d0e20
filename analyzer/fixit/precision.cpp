// Fixes FP64 promotion by converting the double literals and math functions on a line to float.
// This changes the low-order bits of the results, so the fix is applied only on request.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cfloat>
#include <cmath>

#include "analyzer/fixit/trial.h"
#include "analyzer/source/focus.h"

namespace warplint::fixit {
namespace {

double countFp64InstructionsPerWarp(const KernelVariant& variant) {
  const profile::Profile& profile = variant.kernel.profile;
  const auto pipe = profile.total.pipes.find(ir::Pipe::Fp64);
  return pipe == profile.total.pipes.end()
             ? 0
             : (pipe->second.executed / profile.instructions.front().executed).value;
}

bool fitsInFloat(const source::Token& literal) {
  double value = 1;
  return !literal.isNumber() || (llvm::to_float(literal.text, value) &&
                                 (value == 0 || (value >= FLT_MIN && value <= FLT_MAX)));
}

}  // namespace

TrialResult fixFp64Promotion(FixTrial& trial) {
  const diagnostics::SourceLocation& location = trial.diagnostic.location;
  const source::Tokens* tokens = trial.getTokens(location.file);
  if (tokens == nullptr) return {};
  diagnostics::Fix fix{diagnostics::Fix::Kind::ChangesPrecision, {}};
  std::vector<std::string> replacements;
  for (const source::Token& token : tokens->getLineTokens(location.line)) {
    if (!source::isDoubleConstant(token) && !source::isDoubleFunction(*tokens, token)) continue;
    if (!fitsInFloat(token)) return {};
    const std::string text =
        token.text.starts_with("M_") ? "float(" + token.text.str() + ")" : token.text.str() + "f";
    fix.edits.push_back(trial.makeEdit(location.file, token, token.text, text));
    if (!llvm::is_contained(replacements, text)) replacements.push_back(text);
  }
  const auto edited = fix.edits.empty() ? std::nullopt : trial.compileVariant(fix.edits);
  if (!edited ||
      countFp64InstructionsPerWarp(*edited) >= countFp64InstructionsPerWarp(trial.getOriginal()) ||
      trial.isSlowerThanOriginal(*edited))
    return {};
  return {{llvm::formatv("with {0}, the kernel's {1} FP64 instructions per warp become {2}; {3}. "
                         "The low-order digits of the results change",
                         llvm::join(replacements, ", "),
                         lint::formatRounded(countFp64InstructionsPerWarp(trial.getOriginal())),
                         lint::formatRounded(countFp64InstructionsPerWarp(*edited)),
                         trial.formatOccupancyChange(*edited))},
          std::move(fix)};
}

}  // namespace warplint::fixit
