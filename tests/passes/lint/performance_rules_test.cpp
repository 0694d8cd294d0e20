// For each performance rule: a kernel that it reports, and a similar kernel without findings.
#include <llvm/ADT/STLExtras.h>

#include "tests/passes/lint/ptx_kernel.h"

namespace warplint::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Expects that `findings` is exactly `expectedFinding`, with `expectedText` in its message.
void expectOneFinding(const std::vector<lint::Finding>& findings,
                      const std::string& expectedFinding, const std::string& expectedText) {
  ASSERT_THAT(formatFindings(findings), ElementsAre(expectedFinding));
  EXPECT_THAT(findings.front().message, HasSubstr(expectedText));
  EXPECT_THAT(findings.front().suggestion, testing::Not(IsEmpty()));
}

std::vector<lint::Finding> lintBody(const std::string& body) {
  return lintLaunch(liftPtxBody(body));
}

void expectNoFinding(const std::string& body) {
  EXPECT_THAT(formatFindings(lintBody(body)), IsEmpty()) << body;
}

/// Puts the address of word `lane * stride` of `tile` in %r2.
std::string makeTileAddress(unsigned stride) {
  return "and.b32 %r2, %thread, 31; mov.u32 %r3, tile; mad.lo.u32 %r2, %r2, " +
         std::to_string(4 * stride) + ", %r3;\n";
}

TEST(LintRule, UncoalescedGlobal) {
  expectOneFinding(lintBody(makeLoad(32) + makeStore()), "warning uncoalesced-global",
                   "32 sectors per request, where 4 would suffice");
  expectNoFinding(makeLoad(1) + makeStore());
  // The addresses of a gather come from the data.
  expectNoFinding(makeLoad() + R"(ld.global.u32 %r2, [%rd0]; mul.wide.u32 %rd1, %r2, 128;
    add.s64 %rd1, %rd1, %in; ld.global.f32 %f0, [%rd1];)" +
                  makeStore());
}

TEST(LintRule, MisalignedGlobal) {
  expectOneFinding(lintBody(makeLoad(1, 1) + makeStore()), "note misaligned-global",
                   "5 sectors per request where 4 would suffice");
  expectNoFinding(makeLoad(1, 8) + makeStore());
  // A stencil cannot align all of its loads.
  expectNoFinding(makeLoad(1, 1) + "ld.global.f32 %f1, [%rd0+4]; add.f32 %f0, %f0, %f1;" +
                  makeStore());
}

TEST(LintRule, BankConflict) {
  const auto makeBody = [](unsigned stride) {
    return makeTileAddress(stride) + repeatText("ld.shared.f32 %f0, [%r2];", 4) + makeStore();
  };
  expectOneFinding(lintBody(makeBody(32)), "warning bank-conflict",
                   "32 wavefronts per request, where 1 would suffice");
  expectNoFinding(makeBody(33));
  expectNoFinding(makeBody(0));
}

TEST(LintRule, NarrowAccess) {
  expectOneFinding(lintBody(R"(cvt.u64.u32 %rd0, %index; add.s64 %rd1, %rd0, %in;
    ld.global.u8 %r2, [%rd1]; add.s64 %rd1, %rd0, %out; st.global.u8 [%rd1], %r2;)"),
                   "warning narrow-access", "only 1 B per thread");
  expectNoFinding(R"(mul.wide.u32 %rd0, %index, 4; add.s64 %rd1, %rd0, %in;
    ld.global.u32 %r2, [%rd1]; add.s64 %rd1, %rd0, %out; st.global.u32 [%rd1], %r2;)");
}

TEST(LintRule, RegisterSpill) {
  ir::Kernel kernel = liftPtxBody(
      makeLoad() + repeatText("st.local.f32 [stack], %f0; ld.local.f32 %f0, [stack];", 16) +
      makeStore());
  // Without the compiler's annotation, the same accesses belong to an array.
  EXPECT_THAT(formatFindings(lintLaunch(kernel)), ElementsAre("warning local-array"));
  for (ir::Instruction& instruction : kernel.instructions)
    if (instruction.access && instruction.access->space == ir::MemorySpace::Local)
      instruction.access->spill = true;
  expectOneFinding(lintLaunch(kernel), "warning register-spill", "32 stores and loads");
}

TEST(LintRule, LocalArray) {
  const auto makeBody = [](const std::string& guard) {
    return makeLoad() + "mov.u64 %rd1, stack; setp.lt.u32 %p, %n, 10;" +
           repeatText(guard + " st.local.f32 [%rd1], %f0; " + guard + " ld.local.f32 %f0, [%rd1];",
                      16) +
           makeStore();
  };
  expectOneFinding(lintBody(makeBody("@!%p")), "warning local-array", "32 accesses");
  expectNoFinding(makeBody("@%p"));
}

TEST(LintRule, Fp64Promotion) {
  const std::string arithmetic = repeatText("mul.f64 %fd0, %fd0, 0d3FE0000000000000;", 64);
  expectOneFinding(lintBody(makeLoad() + "cvt.f64.f32 %fd0, %f0;" + arithmetic +
                            "cvt.rn.f32.f64 %f0, %fd0;" + makeStore()),
                   "warning fp64-promotion", "66 FP64 instructions");
  // A result that is stored as a double is intentional.
  expectNoFinding(
      makeLoad() + "cvt.f64.f32 %fd0, %f0;" + arithmetic +
      "mul.wide.u32 %rd0, %index, 8; add.s64 %rd0, %rd0, %out; st.global.f64 [%rd0], %fd0;");
}

TEST(LintRule, SlowDivision) {
  const auto makeBody = [](const std::string& divisor) {
    return "add.u32 %r3, %thread, 1; mov.u32 %r2, %ctaid.x;" +
           repeatText("div.u32 %r2, %r2, " + divisor + ";", 4) + "mov.b32 %f0, %r2;" + makeStore();
  };
  expectOneFinding(lintBody(makeBody("%n")), "warning slow-division", "division by a variable");
  expectNoFinding(makeBody("1000"));
  // The host cannot precompute a divisor that differs between threads.
  expectNoFinding(makeBody("%r3"));
}

TEST(LintRule, DivergentConstant) {
  const auto makeBody = [](const std::string& index) {
    return "and.b32 %r2, " + index + R"(, 31; mul.wide.u32 %rd1, %r2, 4; mov.u64 %rd2, table;
      add.s64 %rd1, %rd1, %rd2; ld.const.f32 %f0, [%rd1];)" +
           makeStore();
  };
  expectOneFinding(lintBody(makeBody("%thread")), "warning divergent-constant",
                   "32 different addresses");
  expectNoFinding(makeBody("%n"));
}

TEST(LintRule, AtomicContention) {
  const auto makeGlobalBody = [](const std::string& index) {
    return makeLoad() + "mov.u32 %r2, " + index +
           "; mul.wide.u32 %rd0, %r2, 4; add.s64 %rd0, %rd0, %out; red.global.add.f32 [%rd0], %f0;";
  };
  expectOneFinding(lintBody(makeGlobalBody("0")), "warning atomic-contention", "32 lanes");
  expectNoFinding(makeGlobalBody("%index"));
  const auto makeSharedBody = [](unsigned stride) {
    return makeTileAddress(stride) + "atom.shared.max.u32 %r4, [%r2], %thread;" + makeStore();
  };
  expectOneFinding(lintBody(makeSharedBody(0)), "warning atomic-contention", "shared atomic");
  expectNoFinding(makeSharedBody(1));
}

TEST(LintRule, LowOccupancy) {
  const ir::Kernel kernel = liftPtxBody(makeLoad() + makeStore());
  launch::PartialLaunch launch = makeFullLaunch();
  launch.dynamicShared = 150'000;
  expectOneFinding(lintLaunch(kernel, launch), "warning low-occupancy", "only 8 of an SM's 64");
  // With at most one block per SM, the shared memory limits nothing.
  launch.grid = {132, 1, 1};
  EXPECT_THAT(formatFindings(lintLaunch(kernel, launch)), IsEmpty());
}

TEST(LintRule, DivergentBranch) {
  const auto makeBody = [](const std::string& threadMask) {
    return makeLoad() + "and.b32 %r2, %thread, " + threadMask +
           "; setp.eq.u32 %p, %r2, 0; @%p bra other;" +
           repeatText("fma.rn.f32 %f0, %f0, %f0, %f0;", 100) +
           "bra done;\nother:" + repeatText("mul.f32 %f0, %f0, %f0;", 100) +
           "\ndone:" + makeStore();
  };
  expectOneFinding(lintBody(makeBody("1")), "warning divergent-branch", "16 of 32 lanes");
  expectNoFinding(makeBody("32"));
}

TEST(LintRule, GenericAccess) {
  const std::vector<lint::Finding> findings = lintBody(
      makeTileAddress(1) +
      "cvt.u64.u32 %rd1, %r2; cvta.shared.u64 %rd1, %rd1; ld.f32 %f0, [%rd1];" + makeStore());
  expectOneFinding(findings, "note generic-access", "through a generic pointer");
  expectNoFinding(makeLoad() + "ld.f32 %f0, [%rd0];" + makeStore());
}

TEST(LintRule, DevicePrintf) {
  const auto makeBody = [](const std::string& callee, const std::string& condition) {
    return "setp." + condition + R"(.u32 %p, %n, 10; @%p bra done;
      { .param .b64 format; .param .b64 arguments; .param .b32 status;
        st.param.b64 [format], %in; st.param.b64 [arguments], %in;
        call.uni (status), )" +
           callee + ", (format, arguments); }\ndone:" + makeStore();
  };
  expectOneFinding(lintBody(makeBody("vprintf", "lt")), "warning device-printf", "131,072 times");
  expectOneFinding(lintBody(makeBody("vprintf", "gt")), "note device-printf", "never runs");
  expectNoFinding(makeBody("__assertfail", "gt"));
}

TEST(LintRule, EveryRuleHasUniqueNameAndSuggestion) {
  std::set<std::string_view> names;
  for (const lint::Rule& rule : lint::getAllRules()) {
    EXPECT_TRUE(names.insert(rule.name).second) << rule.name;
    EXPECT_FALSE(rule.suggestion.empty()) << rule.name;
  }
  EXPECT_GE(names.size(), 14);
}

}  // namespace
}  // namespace warplint::test
