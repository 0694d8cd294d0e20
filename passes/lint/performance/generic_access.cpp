// Rule generic-access. When the compiler cannot infer the address space of a pointer, it emits
// generic memory instructions, which need 64-bit addresses and take a slower path through the
// load/store unit. Generic accesses to global memory have no extra cost and are not reported.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "passes/lint/rules.h"

namespace warplint::lint {

using memory::MemoryCounter;

namespace {

void checkGenericAccess(const LintContext& context, std::vector<Finding>& findings) {
  const InstructionList accesses =
      context.selectAccesses([&](uint32_t index, const ir::MemoryAccess& access) {
        return access.space == ir::MemorySpace::Generic &&
               context.sumCounter({index}, MemoryCounter::SharedRequests) > 0 &&
               context.sumCounter({index}, MemoryCounter::GlobalRequests) +
                       context.sumCounter({index}, MemoryCounter::LocalRequests) ==
                   0 &&
               context.profile.instructions[index]
                       .memory[MemoryCounter::SharedRequests]
                       .uncertainty.reason != ir::Reason::UnverifiedCost;
      });
  if (accesses.empty()) return;
  Finding& finding =
      findings.emplace_back(context.makeFinding(accesses, MemoryCounter::HardwareWavefronts));
  finding.idealCost = finding.cost;
  // The performance model gives a generic access the cost of a shared one, so it cannot predict a
  // speedup.
  finding.minSeverity = Severity::Note;
  finding.message =
      llvm::formatv("this {0} reaches shared memory through a generic pointer",
                    formatAccessKind(context.getAccess(finding.instructions.front())));
  finding.evidence = {llvm::formatv("{0} generic accesses in the code always reach shared memory",
                                    accesses.size())};
}

}  // namespace

constexpr Rule kGenericAccessRule{
    .name = "generic-access",
    .runCheck = checkGenericAccess,
    .suggestion =
        "keep the pointer derived from the __shared__ array: add offsets to it, instead of casting "
        "it to an integer or storing it",
};

}  // namespace warplint::lint
