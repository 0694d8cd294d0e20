// Formatting helpers shared by the report writers.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include <charconv>

#include "analyzer/report/report.h"

namespace warplint::report {

std::string serializeNumber(const profile::NamedMetric::Number& number) {
  std::array<char, 32> digits{};
  const auto writeDigits = [&](auto value) {
    return std::to_chars(digits.begin(), digits.end(), value).ptr;
  };
  return {digits.begin(), std::visit(writeDigits, number)};
}

std::optional<std::string> serializeMetricValue(const profile::NamedMetric& metric) {
  if (metric.uncertainty.getBasis() == ir::Basis::Unknown) return std::nullopt;
  return serializeNumber(metric.value);
}

std::string sanitizeText(llvm::StringRef text) {
  const std::string validUtf8 = llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  std::string result;
  for (size_t i = 0; i < validUtf8.size(); ++i) {
    const auto byte = static_cast<unsigned char>(validUtf8[i]);
    // The C1 control characters, U+0080 to U+009F, take two bytes in UTF-8.
    const bool isC1Control = byte == 0xc2 && static_cast<unsigned char>(validUtf8[i + 1]) < 0xa0;
    if (isC1Control) ++i;
    if (byte == '\t')
      result += "    ";
    else
      result += isC1Control || byte == 0x7f || (byte < ' ' && byte != '\n') ? '?' : validUtf8[i];
  }
  return result;
}

std::optional<std::string> formatAccessPattern(const profile::AccessShape& shape,
                                               const ir::MemoryAccess& access) {
  if (shape.uncertainty.getBasis() == ir::Basis::Unknown) return std::nullopt;
  return memory::formatLanePattern(shape.pattern, access.bytes) +
         (shape.patternVaries ? " at worst" : "");
}

std::map<uint32_t, profile::InstructionTotals> computePtxLineTotals(
    const driver::AnalyzedKernel& kernel, const std::vector<uint32_t>& instructions) {
  std::map<uint32_t, profile::InstructionTotals> totals;
  for (const uint32_t index : instructions)
    if (const uint32_t line = kernel.getKernel().instructions[index].ptxLine;
        line != 0 && kernel.ptx && kernel.getKernel().level == ir::CodeLevel::Sass)
      kernel.profile.accumulateInstruction(totals[line], kernel.getKernel(), index);
  return totals;
}

std::string getPtxLineText(const driver::AnalyzedKernel& kernel, uint32_t line) {
  llvm::SmallVector<llvm::StringRef> tokens;
  llvm::SplitString(kernel.ptx->getLine(line), tokens);
  return llvm::join(tokens, " ");
}

}  // namespace warplint::report
