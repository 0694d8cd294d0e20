// Replays the fuzzer's seeds and the regression inputs in tests/data/fuzz.
#include <gtest/gtest.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "tests/fuzz/targets.h"
#include "tests/support/workspace.h"

namespace warplint::test {
namespace {

class FuzzTargetTest : public testing::TestWithParam<size_t> {
 protected:
  const FuzzTarget& target_ = getFuzzTargets()[GetParam()];
};

TEST_P(FuzzTargetTest, AcceptsSeeds) {
  const std::vector<std::string> seeds = target_.generateSeeds();
  ASSERT_FALSE(seeds.empty());
  for (const std::string& seed : seeds)
    EXPECT_NO_THROW(target_.parseInput(seed)) << seed.substr(0, 200);
}

INSTANTIATE_TEST_SUITE_P(, FuzzTargetTest, testing::Range(size_t{0}, getFuzzTargets().size()),
                         [](const auto& info) { return getFuzzTargets()[info.param].name; });

// Each file is named TARGET-DESCRIPTION. The suffix .refused marks an input that the target must
// reject.
TEST(FuzzRegression, InputsAreAcceptedOrRejectedAsNamed) {
  std::error_code error;
  unsigned fileCount = 0;
  for (llvm::sys::fs::directory_iterator entry(getProjectPath("tests/data/fuzz"), error), end;
       entry != end && !error; entry.increment(error), ++fileCount) {
    const llvm::StringRef name = llvm::sys::path::filename(entry->path());
    const auto* target = llvm::find_if(getFuzzTargets(), [&](const FuzzTarget& candidate) {
      return name.split('-').first == candidate.name;
    });
    ASSERT_NE(target, getFuzzTargets().end()) << name.str();
    EXPECT_EQ(target->acceptsInput(support::readFile(entry->path())), !name.ends_with(".refused"))
        << name.str();
  }
  EXPECT_GT(fileCount, 0U);
}

}  // namespace
}  // namespace warplint::test
