// Tests that warplint analyzes the same code that nvcc would build from the same flags.
#include "tests/support/check_result.h"

namespace warplint::test {
namespace {

using testing::HasSubstr;
using StringList = std::vector<std::string>;

class CompilerFlagsTest : public testing::Test, protected Workspace {
 protected:
  CompilerFlagsTest() { writeTextFile("k.cu", kStridedStoreSource); }

  [[nodiscard]] llvm::json::Value getSelectedArchitecture(StringList flags) const {
    flags.insert(flags.begin(), {"k.cu", "--", "-DSTRIDE=1"});
    return getJsonValue(runAnalyze(flags), "kernels/0/arch");
  }
  [[nodiscard]] bool reportsWarning(StringList flags) const {
    flags.insert(flags.begin(), {"check", "k.cu", "--"});
    const toolchain::ProcessResult result = runWarplint(flags);
    EXPECT_LT(result.exitCode, 2) << result.errors;
    return result.exitCode == 1;
  }
};

TEST_F(CompilerFlagsTest, SelectsNewestArchitectureUnlessOverridden) {
  writeTextFile("warplint.toml", R"(flags = ["-gencode=arch=compute_75,code=sm_75",
                                     "-gencode=arch=compute_86,code=sm_86"])");
  EXPECT_EQ(getSelectedArchitecture({}), "sm_86");
  EXPECT_EQ(getSelectedArchitecture({"-arch=sm_80"}), "sm_80");
}

TEST_F(CompilerFlagsTest, VirtualArchitectureDefinesCudaArchMacro) {
  writeTextFile("k.cu", "#define STRIDE (__CUDA_ARCH__ == 800 ? 32 : 1)\n" +
                            std::string(kStridedStoreSource));
  EXPECT_TRUE(reportsWarning({"-gencode", "arch=compute_80,code=sm_90"}));
  EXPECT_FALSE(reportsWarning({"-arch=sm_90"}));
}

TEST_F(CompilerFlagsTest, RereadsNvccEnvironmentAndNestedOptionsFiles) {
  environment.emplace_back("NVCC_APPEND_FLAGS=-optf outer");
  writeTextFile("outer", "-gencode arch=compute_80,code=sm_80 -optf inner");
  writeTextFile("inner", "");
  EXPECT_EQ(getJsonValue(runAnalyze({"k.cu", "--", "-DSTRIDE=1"}), "kernels/0/gpu"), "A100");
  writeTextFile("inner", "-DSTRIDE=1");
  EXPECT_FALSE(reportsWarning({}));
  writeTextFile("inner", "-DSTRIDE=32");
  EXPECT_TRUE(reportsWarning({}));
}

TEST_F(CompilerFlagsTest, DetectsSystemHeaderChangeDespiteMmdFlag) {
  writeTextFile("k.cu", "#include <stride.h>\n" + std::string(kStridedStoreSource));
  const StringList flags{"-isystem", "system", "-Xcompiler", "-MMD"};
  writeTextFile("system/stride.h", "#define STRIDE 1\n");
  EXPECT_FALSE(reportsWarning(flags));
  writeTextFile("system/stride.h", "#define STRIDE 32\n");
  EXPECT_TRUE(reportsWarning(flags));
}

TEST_F(CompilerFlagsTest, CachesCompileErrorUntilSourceChanges) {
  writeScript("nvcc", "echo >> \"$0.runs\"\nexec '" + toolchain::findNvcc() + "' \"$@\"\n");
  environment.push_back("NVCC=" + (directory / "nvcc"));
  const toolchain::ProcessResult firstResult = runWarplint({"check", "k.cu"});
  EXPECT_THAT(firstResult.errors, HasSubstr("STRIDE"));
  const std::string invocationLog = support::readFile(directory / "nvcc.runs");
  EXPECT_EQ(runWarplint({"check", "k.cu"}).errors, firstResult.errors);
  EXPECT_EQ(support::readFile(directory / "nvcc.runs"), invocationLog);
  writeTextFile("k.cu", replaceAll(kStridedStoreSource, "STRIDE", "32"));
  EXPECT_TRUE(reportsWarning({}));
}

TEST_F(CompilerFlagsTest, GithubAnnotationPathsAreRelativeToRepositoryRoot) {
  writeTextFile(".git/HEAD", "");
  writeTextFile("src/k.cu", replaceAll(kStridedStoreSource, "STRIDE", "32"));
  environment.insert(environment.begin(), "--chdir=" + (directory / "src"));
  EXPECT_THAT(runWarplint({"check", "k.cu", "--format", "github"}).output,
              HasSubstr("file=src/k.cu,"));
}

}  // namespace
}  // namespace warplint::test
