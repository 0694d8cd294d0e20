#include "analyzer/report/kernel_page.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

#include "passes/profile/explain.h"

namespace warplint::report {

std::string formatInteger(uint64_t number) { return llvm::formatv("{0:N}", number); }

std::string formatDecimal(double number) { return llvm::formatv("{0:F1}", number); }

std::string formatPercent(double share) { return std::to_string(std::lround(100 * share)) + "%"; }

std::string formatDuration(double nanoseconds) {
  return nanoseconds < 1e6   ? formatDecimal(nanoseconds / 1e3) + " µs"
         : nanoseconds < 1e9 ? formatDecimal(nanoseconds / 1e6) + " ms"
                             : formatDecimal(nanoseconds / 1e9) + " s";
}

std::string formatBottleneck(const timing::Timing& timing) {
  return std::string(timing::getName(timing.bound)) + " (" + timing.bottleneck + ")";
}

std::string formatStalls(const timing::StallCycles& stalls) {
  constexpr size_t kMaxReasons = 4;
  std::vector<std::pair<double, std::string_view>> parts;
  for (const auto [reason, amount] : llvm::zip(timing::kStallNames, stalls))
    if (amount >= 0.05 * stalls.getTotal()) parts.emplace_back(amount / stalls.getTotal(), reason);
  std::ranges::sort(parts, std::greater());
  return llvm::join(llvm::map_range(llvm::ArrayRef(parts).take_front(kMaxReasons),
                                    [](const auto& part) {
                                      return std::string(part.second) + " " +
                                             formatPercent(part.first);
                                    }),
                    ", ");
}

std::string formatScalarArguments(const ir::Kernel& kernel,
                                  llvm::ArrayRef<ir::ArgumentByte> arguments) {
  std::string text;
  for (const ir::Parameter& parameter : kernel.parameters) {
    const auto bytes = arguments.slice(parameter.offset, parameter.size);
    const bool isFloat = parameter.kind == ir::Parameter::Kind::Float;
    if ((!isFloat && parameter.kind != ir::Parameter::Kind::Integer) || bytes.size() > 8 ||
        bytes.size() < (isFloat ? 4 : 1) ||
        bytes.front().origin != ir::ArgumentByte::Origin::Specified)
      continue;
    uint64_t bits = 0;
    for (const ir::ArgumentByte byte : llvm::reverse(bytes)) bits = bits << 8 | byte.value;
    text += (parameter.name.empty() ? ", argument " : ", ") +
            profile::getArgumentName(kernel, parameter.offset) + "=";
    llvm::raw_string_ostream out(text);
    if (isFloat)
      out << llvm::format("%g", bytes.size() == 8
                                    ? std::bit_cast<double>(bits)
                                    : std::bit_cast<float>(static_cast<uint32_t>(bits)));
    else
      out << llvm::SignExtend64(bits, static_cast<unsigned>(8 * bytes.size()));
  }
  return text;
}

std::string TextOptions::applyStyle(Style style, const std::string& text) const {
  constexpr std::array kAnsiCodes{"0", "1", "2", "1;31", "33"};
  if (!useColor || style == Style::Plain) return text;
  return std::string("\033[") + kAnsiCodes.at(static_cast<size_t>(style)) + "m" + text + "\033[0m";
}

std::string KernelPage::formatBasis(ir::Uncertainty uncertainty, size_t width) {
  std::string text(ir::getName(uncertainty.getBasis()));
  if (uncertainty) {
    const std::string footnote =
        text + ": " + sanitizeText(profile::explainUncertainty(uncertainty, kernel, profile));
    const auto existing = std::ranges::find(footnotes_, footnote);
    text += "[" + std::to_string(existing - footnotes_.begin() + 1) + "]";
    if (existing == footnotes_.end()) footnotes_.push_back(footnote);
  }
  text.resize(std::max(text.size(), width), ' ');
  return applyStyle(uncertainty ? Style::Uncertain : Style::Dim, text);
}

std::string KernelPage::formatCostAndIdeal(ir::Count cost, ir::Count ideal, const char* unit) {
  std::string text =
      formatCount(cost) + " " + unit + (cost.isKnown() && cost.value == 1 ? "" : "s");
  if (!cost.isKnown() || !ideal.isKnown() || cost.value == 0) return text;
  if (cost.value == ideal.value) return text + ", the ideal";
  return text + ", ideal " + formatCount(ideal) + " (" + formatDecimal((cost / ideal).value) + "x)";
}

void KernelPage::writeFootnotes() {
  if (!footnotes_.empty() || !analysis.notes.empty()) out << '\n';
  for (const auto [index, footnote] : llvm::enumerate(footnotes_))
    out << "  " << applyStyle(Style::Uncertain, "[" + std::to_string(index + 1) + "]") << ' '
        << footnote << '\n';
  for (const std::string& note : analysis.notes)
    if (llvm::none_of(footnotes_,
                      [&](const std::string& footnote) { return footnote.ends_with(note); }))
      out << "  " << applyStyle(Style::Bold, "note: ") << sanitizeText(note) << '\n';
}

void writeText(const driver::AnalyzedKernel& kernel, const TextOptions& options,
               llvm::raw_ostream& out) {
  KernelPage page(kernel, options, out);
  writeSummary(page);
  writeListing(page);
  page.writeFootnotes();
}

}  // namespace warplint::report
