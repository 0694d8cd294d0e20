// Tests how `lintKernel` derives the severity of a finding, with rules that the tests define.
#include <cmath>

#include "tests/passes/lint/ptx_kernel.h"

namespace warplint::test {
namespace {

using lint::Finding;
using lint::LintContext;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Returns a finding whose fix scales the cost of all instructions of `pipe` by `scale`.
Finding makePipeFinding(const LintContext& context, ir::Pipe pipe, float scale) {
  Finding finding = context.makeFinding(context.selectInstructions(
      [&](uint32_t index) { return context.getInstruction(index).pipe == pipe; }));
  finding.costChange.emplace().scaleCosts(finding.instructions, {.pipe = scale});
  return finding;
}

void halveFp64Cost(const LintContext& context, std::vector<Finding>& findings) {
  findings.push_back(makePipeFinding(context, ir::Pipe::Fp64, 0.5));
}

/// Lints a kernel with `fp64Count` FP64 instructions and `xuCount` XU instructions with one rule.
std::vector<Finding> lintWithRule(decltype(lint::Rule::runCheck) runCheck,
                                  lint::LintOptions options = {}, unsigned fp64Count = 64,
                                  unsigned xuCount = 0,
                                  const launch::PartialLaunch& launch = makeFullLaunch()) {
  const lint::Rule rule{"test", runCheck, "the default suggestion"};
  options.rules = {&rule, 1};
  return lintLaunch(liftPtxBody(repeatText("mul.f64 %fd0, %fd0, %fd0;", fp64Count) +
                                repeatText("ex2.approx.f32 %f0, %f0;", xuCount)),
                    launch, options);
}

TEST(Severity, ReportedSpeedupDecidesSeverity) {
  const std::vector<Finding> findings = lintWithRule(halveFp64Cost);
  ASSERT_THAT(formatFindings(findings), ElementsAre("warning test"));
  EXPECT_EQ(findings.front().suggestion, "the default suggestion");
  const double speedup = findings.front().speedup.value();
  EXPECT_GT(speedup, 1.3);
  EXPECT_LT(speedup, 2);
  const double justAbove = std::nextafter(speedup, 2.0);
  const auto lintWithThresholds = [](double warningSpeedup, double noteSpeedup) {
    lint::LintOptions options;
    options.warningSpeedup = warningSpeedup;
    options.noteSpeedup = noteSpeedup;
    return formatFindings(lintWithRule(halveFp64Cost, options));
  };
  EXPECT_THAT(lintWithThresholds(speedup, speedup), ElementsAre("warning test"));
  EXPECT_THAT(lintWithThresholds(justAbove, speedup), ElementsAre("note test"));
  EXPECT_THAT(lintWithThresholds(justAbove, justAbove), IsEmpty());
}

TEST(Severity, AnotherBottleneckHidesFinding) {
  EXPECT_THAT(formatFindings(lintWithRule(halveFp64Cost, {}, 16, 128)), IsEmpty());
}

TEST(Severity, RuleCanStateSeverityWithoutSpeedup) {
  const std::vector<Finding> findings =
      lintWithRule([](const LintContext& context, std::vector<Finding>& result) {
        result.assign(3, context.makeFinding({0}));
        result[0].minSeverity = lint::Severity::Note;
        result[1].minSeverity = lint::Severity::Warning;
      });
  ASSERT_THAT(formatFindings(findings), ElementsAre("warning test", "note test"));
  EXPECT_EQ(findings.front().speedup, std::nullopt);
}

TEST(Severity, DowngradeReasonLimitsSeverityButKeepsSpeedup) {
  const std::vector<Finding> findings =
      lintWithRule([](const LintContext& context, std::vector<Finding>& result) {
        halveFp64Cost(context, result);
        result.back().downgradeReason = "a reason";
      });
  ASSERT_THAT(formatFindings(findings), ElementsAre("note test"));
  EXPECT_EQ(findings.front().speedup, lintWithRule(halveFp64Cost).at(0).speedup);
}

TEST(Severity, WastedTrafficIsNoteWithoutSpeedup) {
  const std::vector<Finding> findings =
      lintWithRule([](const LintContext& context, std::vector<Finding>& result) {
        for (const double idealCost : {39.0, 41.0}) {
          Finding& finding = result.emplace_back(context.makeFinding({0}));
          finding.unit = "global sectors";
          finding.kernelCost = 100;
          finding.cost = 50;
          finding.idealCost = idealCost;
        }
      });
  ASSERT_THAT(formatFindings(findings), ElementsAre("note test"));
  EXPECT_EQ(findings.front().idealCost, 39);
}

TEST(Severity, MaskedFindingUsesSpeedupAfterOtherFixes) {
  const std::vector<Finding> findings = lintWithRule(
      [](const LintContext& context, std::vector<Finding>& result) {
        result = {makePipeFinding(context, ir::Pipe::Xu, 0),
                  makePipeFinding(context, ir::Pipe::Fp64, 0.5)};
      },
      {}, 256, 256);
  ASSERT_THAT(formatFindings(findings), ElementsAre("warning test", "warning test"));
  EXPECT_THAT(findings[0].evidence, IsEmpty());
  EXPECT_THAT(findings[1].evidence, ElementsAre(HasSubstr("other findings of this rule")));
  EXPECT_GE(findings[1].speedup, lint::LintOptions().warningSpeedup);
}

TEST(Severity, WarningMustHoldInEveryPlausibleLaunch) {
  launch::PartialLaunch launch = makeFullLaunch();
  launch.block.reset();
  EXPECT_THAT(formatFindings(lintWithRule(halveFp64Cost, {}, 64, 0, launch)),
              ElementsAre("warning test"));
  static unsigned launchCount;
  launchCount = 0;
  const std::vector<Finding> findings = lintWithRule(
      [](const LintContext& context, std::vector<Finding>& result) {
        if (++launchCount == 1) halveFp64Cost(context, result);
      },
      {}, 64, 0, launch);
  ASSERT_THAT(formatFindings(findings), ElementsAre("note test"));
  EXPECT_THAT(findings.front().downgradeReason, HasSubstr("its cost is low with block"));
}

TEST(Severity, DisabledRuleDoesNotRun) {
  lint::LintOptions options;
  options.disabledRules = {"test"};
  EXPECT_THAT(formatFindings(lintWithRule(halveFp64Cost, options)), IsEmpty());
}

}  // namespace
}  // namespace warplint::test
