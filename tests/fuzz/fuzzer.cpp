// The libFuzzer entry points. The first argument names the target and the second its corpus
// directory, which is created and seeded if it does not exist. The remaining arguments go to
// libFuzzer.
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>

#include "analyzer/support/files.h"
#include "tests/fuzz/targets.h"

namespace {
const warplint::test::FuzzTarget* target;
}

// NOLINTNEXTLINE(readability-identifier-naming, readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const auto targets = warplint::test::getFuzzTargets();
  target = llvm::find_if(targets, [&](const auto& candidate) {
    return *argc > 2 && llvm::StringRef((*argv)[1]) == candidate.name;
  });
  if (target == targets.end()) {
    for (const auto& candidate : targets) llvm::outs() << candidate.name << '\n';
    llvm::outs().flush();
    std::exit(*argc > 1 ? 2 : 0);
  }
  (*argv)[1] = (*argv)[0];
  ++*argv;
  --*argc;
  if (const std::string corpusDirectory = (*argv)[1]; !llvm::sys::fs::exists(corpusDirectory)) {
    std::ignore = llvm::sys::fs::create_directories(corpusDirectory);
    for (const auto& [index, seed] : llvm::enumerate(target->generateSeeds()))
      warplint::support::writeFile(corpusDirectory + "/seed-" + std::to_string(index), seed);
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  std::ignore = target->acceptsInput({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
