// Tests that saved reports are read completely, and that malformed ones are rejected with a cause.
#include "analyzer/report/model/analysis.h"
#include "tests/support/check_result.h"

namespace warplint::test {
namespace {

class SavedReportTest : public testing::Test, protected Workspace {
 protected:
  static llvm::json::Value loadStoredReport(const std::string& name) {
    return parseJson(support::readFile(getProjectPath("tests/data/saved/" + name)));
  }

  static llvm::json::Object& getFirstItem(llvm::json::Object& parent, llvm::StringRef key) {
    return *parent.getArray(key)->front().getAsObject();
  }

  void saveReport(const std::string& name, const llvm::json::Value& report) const {
    support::writeFile(directory / name, [&](llvm::raw_ostream& out) { out << report; });
  }

  llvm::json::Value checkReport = loadStoredReport("check-1.json");
  llvm::json::Object& checkRoot = *checkReport.getAsObject();
};

TEST_F(SavedReportTest, StoredKernelsRoundTrip) {
  for (const char* name : {"analyze-1.json", "compile-1.json"}) {
    const llvm::json::Value stored = loadStoredReport(name);
    ASSERT_FALSE(getJsonArray(stored, "kernels/0/instructions").empty());
    saveReport(name, stored);
    EXPECT_EQ(getJsonValue(runAnalyze({name}), "kernels"), getJsonValue(stored, "kernels"));
  }
}

TEST_F(SavedReportTest, StoredFindingsAndSummariesRoundTrip) {
  saveReport("saved.json", checkReport);
  const CheckResult result(*this, {"saved.json"});
  ASSERT_EQ(result.getFindings().size(), 2);
  for (const char* key : {"findings", "kernels"})
    EXPECT_EQ(getJsonValue(result.report, key), getJsonValue(checkReport, key));
}

TEST_F(SavedReportTest, MergeSumsSuppressedAndBaselineCounts) {
  checkRoot["ignored"] = 2;
  checkRoot["in_baseline"] = 3;
  saveReport("a.json", checkReport);
  saveReport("b.json", checkReport);
  const CheckResult merged(*this, {"a.json", "b.json"});
  EXPECT_EQ(getJsonValue(merged.report, "ignored"), 4);
  EXPECT_EQ(getJsonValue(merged.report, "in_baseline"), 6);
  // The baseline omits the two findings of the report.
  const CheckResult filtered(*this, {"a.json", "--baseline", "b.json"});
  EXPECT_EQ(getJsonValue(filtered.report, "in_baseline"), 5);
}

TEST_F(SavedReportTest, FixWithoutTrialResultIsDescribedBySuggestion) {
  llvm::json::Object& finding = getFirstItem(checkRoot, "findings");
  finding["tried"] = llvm::json::Array();
  finding["cure"] = "swap the indices";
  finding["fix"] = parseJson(R"({"kind": "safe", "edits": [
      {"file": "reduce.cu", "line": 9, "column": 1, "end_column": 2, "text": "x"}]})");
  saveReport("saved.json", checkReport);
  const toolchain::ProcessResult result = runWarplint({"check", "saved.json", "--format", "sarif"});
  ASSERT_EQ(result.exitCode, 1) << result.errors;
  EXPECT_EQ(getJsonValue(parseJson(result.output), "runs/0/results/0/fixes/0/description/text"),
            "swap the indices");
}

TEST_F(SavedReportTest, UnknownRuleHasNoSarifRuleIndex) {
  getFirstItem(checkRoot, "findings")["rule"] = "future-rule";
  saveReport("saved.json", checkReport);
  const llvm::json::Value sarif =
      parseJson(runWarplint({"check", "saved.json", "--format", "sarif"}).output);
  EXPECT_EQ(getJsonValue(sarif, "runs/0/results/0").getAsObject()->get("ruleIndex"), nullptr);
  EXPECT_NE(getJsonValue(sarif, "runs/0/results/1").getAsObject()->get("ruleIndex"), nullptr);
}

TEST_F(SavedReportTest, PrintsManyFindingsWithoutLineOrKernel) {
  llvm::json::Object finding = getFirstItem(checkRoot, "findings");
  finding["line"] = 0;
  finding["kernels"] = llvm::json::Array();
  llvm::json::Array findings;
  for (int i = 0; i < 40; ++i) {
    finding["file"] = std::to_string(i) + ".cubin";
    findings.push_back(llvm::json::Object(finding));
  }
  checkRoot["findings"] = std::move(findings);
  saveReport("saved.json", checkReport);
  const toolchain::ProcessResult result = runWarplint({"check", "saved.json"});
  EXPECT_EQ(result.exitCode, 1) << result.errors;
  EXPECT_EQ(llvm::StringRef(result.output).count(".cubin: warning:"), 40);
}

TEST_F(SavedReportTest, WarningWithoutSpeedupFailsCheck) {
  getFirstItem(checkRoot, "findings")["gain"] = 0;
  saveReport("saved.json", checkReport);
  const toolchain::ProcessResult result = runWarplint({"check", "saved.json"});
  EXPECT_EQ(result.exitCode, 1);
  EXPECT_THAT(result.output, testing::StartsWith("reduce.cu:9:38: warning:"));
  EXPECT_THAT(result.output, testing::Not(testing::HasSubstr("speedup")));
}

TEST_F(SavedReportTest, PrintsCostShareOnlyIfItExplainsSpeedup) {
  const auto runWithShare = [&](double share) {
    llvm::json::Object& finding = getFirstItem(checkRoot, "findings");
    finding["gain"] = 1;
    (*finding.getObject("cost"))["share"] = share;
    saveReport("saved.json", checkReport);
    return runWarplint({"check", "saved.json"}).output;
  };
  EXPECT_THAT(runWithShare(0.6), testing::HasSubstr("2,097,152, 60% of the kernel total (exact)"));
  EXPECT_THAT(runWithShare(0.4), testing::HasSubstr("2,097,152 (exact)"));
}

TEST_F(SavedReportTest, ErrorNamesFilePathAndCause) {
  const std::string text = support::readFile(getProjectPath("tests/data/saved/compile-1.json"));
  for (const auto& [pattern, replacement, expectedError] :
       {std::tuple(R"("pipe":)", R"("other":)",
                   "bad.json is malformed: /kernels/0/instructions/0 lacks 'pipe'"),
        {R"("stack_bytes":)", R"("stack_bytes":-1,"other":)",
         "bad.json is malformed: /kernels/0/resources/stack_bytes is not a count"},
        {R"("level":"sass")", R"("level":"c")",
         "bad.json is malformed: /kernels/0/level cannot be 'c'"},
        {R"("schema":1)", R"("schema":2)", "bad.json has schema 2"},
        {R"("schema":1)", R"("schema":1,"regression":false)", "bad.json is not a report of"}}) {
    writeTextFile("bad.json", replaceAll(text, pattern, replacement));
    const toolchain::ProcessResult result = runWarplint({"check", "bad.json"});
    EXPECT_EQ(result.exitCode, 2);
    EXPECT_THAT(result.errors, testing::HasSubstr(expectedError));
  }
}

TEST(ReportModel, DeclaresEveryNamedMetric) {
  const auto expectSameNames = [](std::span<const report::model::KeyInfo> keys,
                                  const std::vector<profile::NamedMetric>& metrics) {
    ASSERT_EQ(keys.size(), metrics.size());
    for (size_t i = 0; i < keys.size(); ++i) EXPECT_EQ(keys[i].key, metrics[i].name);
  };
  expectSameNames(report::model::kCountKeys, profile::getNamedMetrics({}));
  expectSameNames(report::model::kRequestCostKeys, profile::getCostsPerRequest({}));
}

}  // namespace
}  // namespace warplint::test
