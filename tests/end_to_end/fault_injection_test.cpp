// Tests that concurrent runs, cache corruption, signals and write failures never change a result,
// and that input exceeding a limit is rejected.
#include <filesystem>
#include <future>

#include "tests/support/check_result.h"

namespace warplint::test {

using toolchain::ProcessResult;

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class FaultInjectionTest : public testing::Test, protected Workspace {
 protected:
  FaultInjectionTest() {
    writeTextFile("tile.cu", kBankConflictSource);
    writeTextFile("temporary/keep", "");
    expectedOutput_ = runCheck().output;
    environment = {"WARPLINT_CACHE_DIR=" + (directory / "cache"),
                   "TMPDIR=" + (directory / "temporary")};
  }

  [[nodiscard]] ProcessResult runCheck() const {
    return runWarplint({"check", "tile.cu", "--no-cures"});
  }
  void expectReferenceOutput(const ProcessResult& result) const {
    EXPECT_EQ(result.exitCode, 1) << result.errors;
    EXPECT_THAT(result.output, HasSubstr("bank-conflict"));
    EXPECT_EQ(result.output, expectedOutput_);
  }

 private:
  std::string expectedOutput_;
};

TEST_F(FaultInjectionTest, ConcurrentRunsShareEmptyCache) {
  std::array<std::future<ProcessResult>, 16> futures;
  for (auto& future : futures)
    future = std::async(std::launch::async, [this] { return runCheck(); });
  for (auto& future : futures) expectReferenceOutput(future.get());
  expectReferenceOutput(runCheck());
}

TEST_F(FaultInjectionTest, CorruptOrUnusableCacheDoesNotChangeOutput) {
  expectReferenceOutput(runCheck());
  for (const bool shouldTruncate : {false, true}) {
    size_t corruptedCount = 0;
    for (const fs::directory_entry& entry : fs::directory_iterator(directory / "cache")) {
      std::string bytes = support::readFile(entry.path());
      if (bytes.empty()) continue;
      bytes[bytes.size() / 2] ^= 1;
      support::writeFile(entry.path(), bytes.substr(0, bytes.size() / (shouldTruncate ? 2 : 1)));
      ++corruptedCount;
    }
    EXPECT_GT(corruptedCount, 0);
    expectReferenceOutput(runCheck());
  }
  environment.push_back("WARPLINT_CACHE_DIR=" + (directory / "tile.cu/cache"));
  expectReferenceOutput(runCheck());
}

TEST_F(FaultInjectionTest, KilledRunPreservesReportAndCache) {
  writeTextFile("report", "old");
  writeScript("killer", "kill -KILL $PPID\n");
  environment.push_back("NVDISASM=" + (directory / "killer"));
  EXPECT_THAT([&] { std::ignore = runWarplint({"analyze", "tile.cu", "-o", "report"}); },
              testing::ThrowsMessage<std::exception>(HasSubstr("Killed")));
  EXPECT_EQ(support::readFile(directory / "report"), "old");
  environment.pop_back();
  expectReferenceOutput(runCheck());
}

// A file size limit makes writes fail as on a full disk. Each limit triggers the failure at a
// different stage.
TEST_F(FaultInjectionTest, FullDiskFailsWithoutDataLoss) {
  const std::string cubin = getProjectPath("tests/data/reference/reduce.cubin");
  const std::vector<std::string> originalEnvironment = environment;
  writeTextFile("report", "old");
  for (const std::string sizeLimit : {"1000", "8000", "100000"})
    for (const std::string& input : {cubin, directory / "tile.cu"}) {
      environment.insert(environment.begin(), "--ignore-signal=XFSZ");
      environment.insert(environment.end(), {"prlimit", "--fsize=" + sizeLimit});
      const ProcessResult result =
          runWarplint({"analyze", input, "--format", "html", "-o", "report"});
      EXPECT_EQ(result.exitCode, 2) << sizeLimit << input;
      EXPECT_EQ(support::readFile(directory / "report"), "old");
      environment = originalEnvironment;
    }
  EXPECT_THAT(runWarplint({"analyze", cubin, "-o", "/dev/full"}).errors,
              HasSubstr("No space left"));
  EXPECT_EQ(std::distance(fs::directory_iterator(directory / "temporary"), {}), 1);
  expectReferenceOutput(runCheck());
}

TEST(InputLimits, RejectsOversizedInputAndNamesLimit) {
  const Workspace workspace;
  const std::string ptxHeader = ".version 8.0\n.target sm_90\n.address_size 64\n.entry k() {\n";
  std::string statements;
  for (int i = 0; i <= 1 << 20; ++i) statements += "ret;";
  workspace.writeTextFile("long.ptx", ptxHeader + statements + "}");
  workspace.writeTextFile("braces.ptx", ptxHeader + std::string(100'000, '{'));
  workspace.writeTextFile("brackets.ptx", ptxHeader + "ld.u32 %r1, " + std::string(100'000, '['));
  workspace.writeTextFile("deep.json", R"({"schema": )" + std::string(100'000, '['));
  workspace.writeTextFile("big/warplint.toml", std::string(2 << 20, '#'));
  workspace.writeTextFile("big/k.cu", kStridedStoreSource);
  workspace.writeTextFile("huge.so", "");
  fs::resize_file(workspace.directory / "huge.so", uint64_t{17} << 30);
  for (const auto& [name, expectedError] : {std::pair("long.ptx", "limit of 1048576 instructions"),
                                            {"braces.ptx", "nesting depth limit of 256"},
                                            {"brackets.ptx", "nesting depth limit of 256"},
                                            {"deep.json", "nests too deeply"},
                                            {"big/k.cu", "size limit of 1 MiB"},
                                            {"huge.so", "size limit of 16 GiB"}}) {
    const ProcessResult result = workspace.runWarplint({"check", "--level", "ptx", name});
    EXPECT_EQ(result.exitCode, 2) << name;
    EXPECT_THAT(result.errors, HasSubstr(expectedError));
  }
}

}  // namespace
}  // namespace warplint::test
