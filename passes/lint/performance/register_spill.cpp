// Rule register-spill. Values that do not fit in registers are spilled to the stack and reloaded,
// through L1 and on to L2. The root cause is the register pressure of the whole kernel, so there is
// one finding, on the line that spills most.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "passes/lint/rules.h"
#include "passes/profile/explain.h"

namespace warplint::lint {
namespace {

void checkRegisterSpill(const LintContext& context, std::vector<Finding>& findings) {
  const InstructionList spills =
      context.selectAccesses([](uint32_t, const ir::MemoryAccess& access) { return access.spill; });
  if (spills.empty()) return;
  const profile::Profile& profile = context.profile;
  Finding& finding = findings.emplace_back(context.makeFinding(spills));
  finding.focus = Focus::Statement;
  finding.costChange = makeRemovalChange(spills);
  finding.minSeverity = Severity::Note;
  finding.message =
      llvm::formatv("registers spill here: a warp makes {0} stores and loads to its stack",
                    formatRounded(finding.cost / context.countExecutions({0})));
  finding.evidence = {
      llvm::formatv("{0} registers per thread; {1} B are spilled and {2} B refilled in the code",
                    profile.occupancy.registersPerThread, profile.spills.storeBytes,
                    profile.spills.loadBytes),
      "register pressure is highest at " +
          warplint::profile::formatSourceLocation(context.kernel, profile.peakLiveIndices[0])};
  if (context.kernel.resources.registerCount < ir::kMaxRegisters - 1)
    finding.suggestion =
        "allow more registers, with a lower second argument of __launch_bounds__ or a higher "
        "-maxrregcount, or keep fewer values live";
}

}  // namespace

constexpr Rule kRegisterSpillRule{
    .name = "register-spill",
    .runCheck = checkRegisterSpill,
    .suggestion = "keep fewer values live: use a smaller tile per thread, or unroll less",
};

}  // namespace warplint::lint
