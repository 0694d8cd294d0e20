// Tests each lint rule on its example, on patterns that it must not report, and on the recorded
// launches.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "analyzer/support/name_suggestions.h"
#include "passes/launch/prediction.h"
#include "passes/lint/lint.h"
#include "tests/support/check_result.h"
#include "tests/support/recordings.h"

namespace warplint::test {
namespace {

using llvm::StringRef;
using testing::HasSubstr;

/// Checks `file` against its annotations. `// expect: RULE` marks a line that must have a warning,
/// and `// expect note: RULE` a line that must have a note. Any other warning fails the test.
void expectAnnotatedFindings(const std::string& file) {
  const std::string path = getProjectPath(file);
  const std::string source = support::readFile(path);
  std::vector<std::string> expectedWarnings;
  std::vector<std::string> expectedNotes;
  for (const auto [index, line] : llvm::enumerate(llvm::to_vector(llvm::split(source, '\n')))) {
    llvm::SmallVector<StringRef> matches;
    if (llvm::Regex("// expect( note)?: ([a-z0-9-]+)").match(line, &matches))
      (matches[1].empty() ? expectedWarnings : expectedNotes)
          .push_back(path + ":" + std::to_string(index + 1) +
                     (matches[1].empty() ? ": warning " : ": note ") + matches[2].str());
  }
  const CheckResult result(Workspace(), {path, "--no-cures"});
  std::vector<std::string> actual = result.getFindings();
  EXPECT_THAT(actual, testing::IsSupersetOf(expectedNotes));
  std::erase_if(actual,
                [](const std::string& finding) { return StringRef(finding).contains(": note "); });
  EXPECT_THAT(actual, testing::UnorderedElementsAreArray(expectedWarnings));
  EXPECT_EQ(result.exitCode, expectedWarnings.empty() ? 0 : 1) << result.errors;
}

class RuleTest : public testing::TestWithParam<lint::Rule> {
 protected:
  const std::string rule{GetParam().name};
  const std::string examplePath = "kernels/rules/" + rule + ".cu";
};

TEST_P(RuleTest, ReportsExampleButNotFixedVersion) {
  EXPECT_THAT(support::readFile(getProjectPath(examplePath)), HasSubstr(": " + rule + "\n"));
  expectAnnotatedFindings(examplePath);
}

TEST_P(RuleTest, ExplainPrintsPageThatMatchesExample) {
  const std::string page = support::readFile(getProjectPath("docs/rules/" + rule + ".md"));
  EXPECT_EQ(Workspace().runWarplint({"explain", rule}).output, page);
  const auto blocks = llvm::to_vector(llvm::drop_begin(llvm::split(page, "```cuda\n")));
  ASSERT_EQ(blocks.size(), 2);
  for (const StringRef block : blocks)
    EXPECT_THAT(support::readFile(getProjectPath(examplePath)),
                HasSubstr(block.split("```").first.str()));
}

INSTANTIATE_TEST_SUITE_P(Rules, RuleTest,
                         testing::ValuesIn(lint::getAllRules().begin(), lint::getAllRules().end()),
                         [](const auto& info) {
                           return replaceAll(std::string(info.param.name), "-", "_");
                         });

TEST(Rules, DoNotWarnOnBenignPatterns) { expectAnnotatedFindings("tests/data/lint/allowed.cu"); }

TEST(Rules, DetectIssueVariants) { expectAnnotatedFindings("tests/data/lint/variants.cu"); }

TEST(UncoalescedGlobal, SuggestionMatchesAccessPattern) {
  const auto getSuggestion = [](const std::string& file, const std::string& kernel) {
    return CheckResult(Workspace(), {getProjectPath(file), "--no-cures", "--kernel", kernel})
        .getText("findings/0/cure");
  };
  EXPECT_THAT(getSuggestion("tests/data/lint/variants.cu", "rows_by_lane"),
              HasSubstr("swap the two"));
  EXPECT_THAT(getSuggestion("tests/data/lint/variants.cu", "entry_by_bytes"),
              HasSubstr("one wider access"));
  EXPECT_THAT(getSuggestion("kernels/rules/uncoalesced-global.cu", "before"),
              HasSubstr("its own contiguous range"));
}

TEST(Rules, InferredStrideGivesDowngradeReason) {
  const CheckResult result(
      Workspace(), {getProjectPath("tests/data/lint/allowed.cu"), "--kernel", "any_layout"});
  EXPECT_THAT(result.getText("findings/0/reservation"), HasSubstr("really 1"));
}

TEST(NarrowAccess, SpeedupIncludesHiddenLatency) {
  const CheckResult result(
      Workspace(), {getProjectPath("tests/data/lint/variants.cu"), "--kernel", "thin_and_busy"});
  EXPECT_GT(getJsonValue(result.report, "findings/0/gain").getAsNumber(), 0.5);
}

TEST(Explain, ListsRulesAndSuggestsClosestName) {
  const std::string ruleList = Workspace().runWarplint({"explain"}).output;
  for (const StringRef rule : support::getRuleNames())
    EXPECT_THAT(ruleList, testing::ContainsRegex(rule.str() + " +[A-Z]"));
  const toolchain::ProcessResult misspelledResult =
      Workspace().runWarplint({"explain", "bank-conflicts"});
  EXPECT_EQ(misspelledResult.exitCode, 2);
  EXPECT_THAT(misspelledResult.errors, HasSubstr("'bank-conflict'"));
}

class LabeledLaunchTest : public testing::TestWithParam<std::string> {};

/// Returns the rules that must warn about a launch without a `faults` label. This list is
/// model-labelled: it records the current warnings, so that a change of them is reviewed.
std::set<std::string> getUnlabeledWarnings(const std::string& recording,
                                           const std::string& kernel) {
  static const std::multimap<std::string, std::string> kWarnings{
      {"control_flow:dispatch", "divergent-branch"},
      {"control_flow:ragged_polynomials", "narrow-access"},
      {"index_math:butterflies", "bank-conflict"},
      {"index_math:permute_nchw_nhwc", "slow-division"},
      {"index_math_clang:butterflies", "bank-conflict"},
      {"index_math_clang:permute_nchw_nhwc", "slow-division"},
      {"reduce_clang:reduce_ill", "uncoalesced-global"},
      {"sgemm_ladder:sgemm_blocked", "bank-conflict"},
      {"sgemm_ladder_clang:sgemm_blocked", "bank-conflict"},
  };
  const auto [first, last] =
      kWarnings.equal_range(StringRef(recording).split('/').second.str() + ":" + kernel);
  const auto rules = llvm::make_second_range(llvm::make_range(first, last));
  return {rules.begin(), rules.end()};
}

TEST_P(LabeledLaunchTest, ReportsLabeledIssuesAndNoOtherWarning) {
  const std::vector<RecordedLaunch> launches = loadRecording(GetParam());
  ASSERT_FALSE(launches.empty());
  for (const RecordedLaunch& recorded : launches) {
    std::set<std::string> expectedRules = getUnlabeledWarnings(GetParam(), recorded.kernel.name);
    // A note is enough for an issue that is labeled as minor.
    std::set<std::string> minorRules;
    if (const llvm::json::Array* issues = recorded.spec.getAsObject()->getArray("faults"))
      for (const llvm::json::Value& issue : *issues) {
        const StringRef rule = getJsonValue(issue, "kind").getAsString().value();
        expectedRules.emplace(rule);
        if (issue.getAsObject()->getBoolean("minor").value_or(false)) minorRules.emplace(rule);
      }
    std::set<std::string> reportedRules;
    const profile::Profile profile = launch::predictProfile(flow::KernelContext(recorded.kernel),
                                                            recorded.launch, arch::findGpu("H200"));
    for (const lint::Finding& finding :
         lint::lintKernel(recorded.kernel, recorded.launch, profile, {}, {}))
      if (finding.severity == lint::Severity::Warning ||
          minorRules.contains(std::string(finding.rule)))
        reportedRules.emplace(finding.rule);
    EXPECT_EQ(reportedRules, expectedRules) << recorded.kernel.name;
  }
}

INSTANTIATE_TEST_SUITE_P(Reference, LabeledLaunchTest,
                         testing::ValuesIn(listRecordings("reference")), [](const auto& info) {
                           return StringRef(info.param).split('/').second.str();
                         });

}  // namespace
}  // namespace warplint::test
