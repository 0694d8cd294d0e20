#include <gmock/gmock.h>

#include <filesystem>
#include <thread>

#include "analyzer/project/compile_database.h"
#include "analyzer/support/cache.h"
#include "analyzer/support/files.h"
#include "analyzer/toolchain/flags.h"
#include "passes/ir/error.h"

namespace warplint::test {

using support::Cache;

namespace {

using testing::ElementsAre;

TEST(Flags, RemovesOutputAndArchitectureFlags) {
  const toolchain::CompilerFlags flags = toolchain::parseCompilerFlags(
      {"-O3", "-c", "-o", "a.o", "-gencode", "arch=compute_90a,code=sm_90a", "-arch=native",
       "-Iinc", "-I", "a,b", "-Xcompiler", "-c", "-dc", "-G", "-keep", "--keep-dir", "sub", "-lto",
       "-Xlinker=-rpath,$ORIGIN"});
  EXPECT_THAT(flags.forwardedFlags,
              ElementsAre("-O3", "-Iinc", "-I", "a,b", "-Xcompiler", "-c", "-rdc=true", "-G"));
  EXPECT_THAT(flags.targets, testing::AllOf(testing::Contains("sm_90a"), testing::Each("sm_90a")));
  EXPECT_THAT(flags.includeDirectories, ElementsAre("inc", "a", "b"));
  EXPECT_TRUE(flags.isDeviceDebug);
}

TEST(Flags, ParsesTargetsLikeNvcc) {
  EXPECT_THAT(toolchain::parseCompilerFlags({"-arch=sm_75", "-arch", "sm_80"}).targets,
              ElementsAre("sm_80"));
  EXPECT_THAT(toolchain::parseCompilerFlags({"-gencode=arch=compute_80,code=compute_80"}).targets,
              ElementsAre("sm_80"));
  const toolchain::CompilerFlags virtualArchFlags = toolchain::parseCompilerFlags(
      {"-code=sm_86", "-arch=compute_80", "-gencode", "arch=compute_90,code=[compute_90,sm_90]"});
  EXPECT_THAT(virtualArchFlags.targets, ElementsAre("sm_90", "sm_86"));
  EXPECT_THAT(virtualArchFlags.virtualTargets, ElementsAre(testing::Pair("sm_86", "compute_80")));
}

TEST(Flags, LaterArchitectureFlagReplacesTargets) {
  std::vector<std::string> flags{"-gencode", "arch=compute_90,code=sm_90", "-O3"};
  toolchain::appendOverridingFlags(flags, {"-DA"});
  EXPECT_THAT(toolchain::parseCompilerFlags(flags).targets, ElementsAre("sm_90"));
  toolchain::appendOverridingFlags(flags, {"-arch=sm_80"});
  EXPECT_THAT(flags, ElementsAre("-O3", "-DA", "-arch=sm_80"));
}

TEST(Flags, RebasesHostCompilerPaths) {
  EXPECT_THAT(
      toolchain::rebaseFlags({"-ccbin", "tc/g++", "-ccbin=g++", "-Xcompiler=-Wall,-Iinc"}, "/b"),
      ElementsAre("-ccbin", "/b/tc/g++", "-ccbin", "g++", "-Xcompiler", "-Wall,-I/b/inc"));
}

TEST(Flags, TranslatesClangAndWrapperFlags) {
  const auto translateFlags = [](const char* text, toolchain::Compiler compiler) {
    return project::CompileCommand{"/b", toolchain::splitCommandLine(text)}.getFlags("/b/k.cu",
                                                                                     compiler);
  };
  EXPECT_THAT(translateFlags(
                  "clang++ -O3 -Xarch_host -O0 --std=gnu++20 -Xclang -include-pch -Xclang s.pch "
                  "-Xclang -include -Xclang s.h -isystemone -iquote two --include-directory=3 k.cu",
                  toolchain::Compiler::Clang),
              ElementsAre("-O3", "-std=c++20", "-include", "s.h", "-isystem", "/b/one", "-I",
                          "/b/two", "-I", "/b/3"));
  EXPECT_THAT(
      translateFlags("nvcc_wrapper -Wall --use_fast_math -maxrregcount 32 -arch=sm_80 -DA=1 k.cu",
                     toolchain::Compiler::Nvcc),
      ElementsAre("--use_fast_math", "-maxrregcount=32", "-arch=sm_80", "-D", "A=1"));
  EXPECT_THAT(translateFlags("nvcc_wrapper -rdc true --ftz=true k.cu", toolchain::Compiler::Nvcc),
              ElementsAre("-rdc=true", "--ftz=true"));
}

TEST(Flags, RejectsShellCommandSubstitution) {
  EXPECT_THROW(toolchain::parseCompilerFlags({"-DA=$(id)"}), ir::Error);
  EXPECT_THROW(toolchain::parseCompilerFlags({"-I`id`"}), ir::Error);
  EXPECT_THAT(toolchain::parseCompilerFlags({"-Ia$b"}).forwardedFlags, ElementsAre("-Ia$b"));
}

TEST(Cache, LoadsStoredEntryUnlessCorrupt) {
  const support::TemporaryDirectory directory;
  const Cache cache(directory.getPath(), 1 << 20);
  const Cache::Entry entry{"", std::string("a\0:7", 4), "last"};
  EXPECT_EQ(cache.loadEntry("key"), std::nullopt);
  cache.storeEntry("key", entry);
  EXPECT_EQ(cache.loadEntry("key"), entry);
  const std::string original = support::readFile(directory / "llvmcache-key");
  for (const std::string& corrupt :
       {original.substr(0, original.size() - 1), original.substr(0, original.size() - 1) + "T",
        std::string()}) {
    support::writeFile(directory / "llvmcache-key", corrupt);
    EXPECT_EQ(cache.loadEntry("key"), std::nullopt);
  }
}

TEST(Cache, EnforcesSizeLimitAndPreservesUnrelatedFiles) {
  const support::TemporaryDirectory directory;
  support::writeFile(directory / "notes.txt", "mine");
  const Cache cache(directory.getPath(), 50'000);
  for (int i = 0; i < 30; ++i) cache.storeEntry(std::to_string(i), {std::string(10'000, 'x')});
  uintmax_t totalBytes = 0;
  for (const auto& file : std::filesystem::directory_iterator(directory.getPath()))
    totalBytes += file.file_size();
  EXPECT_THAT(totalBytes, testing::AllOf(testing::Gt(10'000U), testing::Le(50'000U)));
  EXPECT_EQ(support::readFile(directory / "notes.txt"), "mine");
}

TEST(Cache, ConcurrentStoresAreAtomic) {
  const support::TemporaryDirectory directory;
  const Cache cache(directory.getPath(), 1 << 24);
  const Cache::Entry entry{std::string(100'000, 'x')};
  std::array<std::jthread, 4> threads;
  for (std::jthread& thread : threads)
    thread = std::jthread([&] {
      for (int i = 0; i < 20; ++i) {
        cache.storeEntry("key", entry);
        EXPECT_TRUE(cache.loadEntry("key") == entry);
      }
    });
}

TEST(Cache, UnwritableDirectoryActsAsEmptyCache) {
  const Cache cache("/dev/null/cache", 1 << 20);
  cache.storeEntry("key", {"value"});
  EXPECT_EQ(cache.loadEntry("key"), std::nullopt);
}

}  // namespace
}  // namespace warplint::test
