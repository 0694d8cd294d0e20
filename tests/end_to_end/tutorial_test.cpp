// Applies the edits in docs/tutorial.md in order and checks the findings that the page shows.
#include <llvm/ADT/StringExtras.h>

#include "tests/support/check_result.h"

namespace warplint::test {
namespace {

using llvm::StringRef;

TEST(Tutorial, EachFindingAppearsAndEachEditFixesIt) {
  const Workspace workspace;
  workspace.writeTextFile("host.h", support::readFile(getProjectPath("kernels/host.h")));
  std::string source = support::readFile(getProjectPath("kernels/reduce.cu"));
  const auto runCheck = [&] {
    workspace.writeTextFile("reduce.cu", source);
    return workspace.runWarplint({"check", "reduce.cu", "--kernel", "ill", "--no-cures"}).output;
  };
  const std::string page = support::readFile(getProjectPath("docs/tutorial.md"));
  unsigned findingCount = 0;
  std::string removedText;
  std::string addedText;
  for (const StringRef line : llvm::split(page, '\n')) {
    if (line.starts_with("reduce.cu:")) {
      EXPECT_THAT(runCheck(), testing::StartsWith(line.str()));
      ++findingCount;
    } else if (line.starts_with("-  ") || line.starts_with("+  ")) {
      (line.front() == '-' ? removedText : addedText) += line.drop_front().str() + "\n";
    } else if (!removedText.empty()) {
      source = replaceAll(source, std::exchange(removedText, ""), std::exchange(addedText, ""));
    }
  }
  EXPECT_EQ(findingCount, 3);
  EXPECT_THAT(runCheck(), testing::StartsWith("No findings"));
}

TEST(Tutorial, EstimatedCoalescingSpeedupMatchesFixedSource) {
  const Workspace workspace;
  workspace.writeTextFile("host.h", support::readFile(getProjectPath("kernels/host.h")));
  const std::string source = support::readFile(getProjectPath("kernels/reduce.cu"));
  workspace.writeTextFile("slow.cu", source);
  workspace.writeTextFile("fast.cu", replaceAll(source, "gridDim.x * smem_idx + blockIdx.x",
                                                "blockIdx.x * blockDim.x * kPerThread + smem_idx"));
  const auto getNumber = [](const llvm::json::Value& report, StringRef path) {
    return getJsonValue(report, path).getAsNumber().value_or(0);
  };
  const auto predictDuration = [&](const char* file) {
    return getNumber(workspace.runAnalyze({file, "--kernel", "ill"}),
                     "kernels/0/metrics/gpu__time_duration.sum/value");
  };
  const double speedup =
      getNumber(CheckResult(workspace, {"slow.cu", "--no-cures"}).report, "findings/0/gain");
  EXPECT_NEAR((1 + speedup) * predictDuration("fast.cu") / predictDuration("slow.cu"), 1, 0.3);
}

}  // namespace
}  // namespace warplint::test
