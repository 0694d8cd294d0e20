// The rule documentation in docs/rules, which the build embeds through rule_pages.inc.
#include <llvm/ADT/StringExtras.h>

#include "analyzer/report/findings.h"
#include "analyzer/support/name_suggestions.h"

namespace warplint::report {

llvm::StringRef getRulePage(llvm::StringRef rule) {
  static constexpr std::array kPages =
      std::to_array<std::pair<std::string_view, std::string_view>>({
#include "rule_pages.inc"
      });
  support::validateName("rule", rule, support::getRuleNames());
  const auto* page = llvm::find_if(
      kPages, [&](const auto& entry) { return entry.first == std::string_view(rule); });
  return page == kPages.end() ? "" : page->second;
}

std::string getRuleSummary(llvm::StringRef rule) {
  return llvm::join(
      llvm::split(getRulePage(rule).split("\n\n").second.split("\n\n").first.trim(), '\n'), " ");
}

}  // namespace warplint::report
