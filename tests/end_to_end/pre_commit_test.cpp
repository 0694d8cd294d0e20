// Runs the hook with the real pre-commit tool in a temporary Git repository.
#include <llvm/Support/Path.h>

#include "tests/support/check_result.h"

namespace warplint::test {
namespace {

using testing::HasSubstr;

class PreCommitTest : public testing::Test, protected Workspace {
 protected:
  [[nodiscard]] toolchain::ProcessResult runInRepository(
      const std::string& repository, const std::vector<std::string>& program) const {
    std::vector<std::string> command{
        toolchain::findOnPath("env"),
        "--chdir",
        directory / repository,
        "--unset=GIT_DIR",
        "--unset=GIT_INDEX_FILE",
        "HOME=" + directory.getPath(),
        "PRE_COMMIT_HOME=" + (directory / "store"),
        "PATH=" + llvm::sys::path::parent_path(getProgramPath()).str() + ":" + std::getenv("PATH")};
    llvm::append_range(command, environment);
    llvm::append_range(command, program);
    return toolchain::runProgram(command, support::TemporaryDirectory());
  }

  [[nodiscard]] toolchain::ProcessResult commitAllFiles(const std::string& repository) const {
    EXPECT_EQ(runInRepository(repository, {"git", "init"}).exitCode, 0);
    EXPECT_EQ(runInRepository(repository, {"git", "add", "."}).exitCode, 0);
    return runInRepository(repository,
                           {"git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                            "commit", "-m", "Change"});
  }
};

TEST_F(PreCommitTest, RejectsHeaderOnlyCommitThatAddsWarning) {
  writeTextFile("hook/.pre-commit-hooks.yaml",
                support::readFile(getProjectPath(".pre-commit-hooks.yaml")));
  ASSERT_EQ(commitAllFiles("hook").exitCode, 0);
  writeTextFile("user/.pre-commit-config.yaml",
                "repos:\n- repo: " + (directory / "hook") + "\n  rev: '" +
                    runInRepository("hook", {"git", "rev-parse", "HEAD"}).output.substr(0, 40) +
                    "'\n  hooks:\n  - id: warplint\n");
  writeTextFile("user/src/a.cu", std::string("#include \"stride.h\"\n") + kStridedStoreSource);
  writeTextFile("user/src/stride.h", "#define STRIDE 1\n");
  writeTextFile("user/src/host.h", "int f();\n");
  ASSERT_EQ(runInRepository("user", {"git", "init"}).exitCode, 0);
  ASSERT_EQ(runInRepository("user", {"pre-commit", "install"}).exitCode, 0);
  const toolchain::ProcessResult acceptedCommit = commitAllFiles("user");
  EXPECT_EQ(acceptedCommit.exitCode, 0) << acceptedCommit.errors;
  EXPECT_THAT(acceptedCommit.errors, HasSubstr("Passed"));

  writeTextFile("user/src/stride.h", "#define STRIDE 32\n");
  const toolchain::ProcessResult rejectedCommit = commitAllFiles("user");
  EXPECT_EQ(rejectedCommit.exitCode, 1);
  EXPECT_THAT(rejectedCommit.errors, testing::AllOf(HasSubstr("src/a.cu:4:3: warning"),
                                                    HasSubstr("[uncoalesced-global]")));
}

}  // namespace
}  // namespace warplint::test
