#include "analyzer/check/saved_report.h"

#include <llvm/ADT/STLExtras.h>

namespace warplint::check {

using diagnostics::Diagnostic;

std::vector<bool> matchKnownFindings(llvm::ArrayRef<const Diagnostic*> findings,
                                     std::vector<Diagnostic>& knownFindings,
                                     const std::function<std::string(const Diagnostic&)>& getKey) {
  std::multimap<std::string, Diagnostic> unmatched;
  for (const Diagnostic& knownFinding : std::exchange(knownFindings, {}))
    unmatched.emplace(getKey(knownFinding), knownFinding);
  std::vector<bool> matched(findings.size());
  // Two passes: among entries with the same key, one in the same kernel is preferred.
  for (const bool requireSameKernel : {true, false})
    for (size_t i = 0; i < findings.size(); ++i) {
      const Diagnostic& finding = *findings[i];
      const auto [first, last] = unmatched.equal_range(getKey(finding));
      const auto match = std::find_if(first, last, [&](const auto& entry) {
        const Diagnostic& knownFinding = entry.second;
        return knownFinding.severity >= finding.severity &&
               (!requireSameKernel ||
                std::ranges::find_first_of(knownFinding.kernels, finding.kernels) !=
                    knownFinding.kernels.end());
      });
      if (matched[i] || match == last) continue;
      matched[i] = true;
      unmatched.erase(match);
    }
  llvm::append_range(knownFindings, llvm::make_second_range(unmatched));
  return matched;
}

}  // namespace warplint::check
