#include "analyzer/toolchain/assembler.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "analyzer/toolchain/external_tools.h"
#include "passes/ir/error.h"

namespace warplint::toolchain {
namespace {

using llvm::StringRef;

/// Runs `command`, a tool that takes `INPUT -o OUTPUT`, on `input` and returns the output file's
/// contents, unless `cache` has them. `inputName` is the name of the temporary input file.
std::string runCachedTool(std::vector<std::string> command, StringRef input, const char* inputName,
                          const support::Cache& cache) {
  std::vector<std::string> keyParts = command;
  keyParts.insert(keyParts.end(), {getProgramFingerprint(command.front()), input.str()});
  const std::string key = support::computeDigest(keyParts);
  if (auto entry = cache.loadEntry(key); entry && entry->size() == 1)
    return std::move(entry->front());
  const support::TemporaryDirectory scratch;
  support::writeFile(scratch / inputName, input);
  command.insert(command.end(), {scratch / inputName, "-o", scratch / "output"});
  const ProcessResult result = runProgram(command, scratch);
  const auto output = support::tryReadFile(scratch / "output");
  if (result.exitCode != 0 || !output)
    throw ir::Error(
        llvm::sys::path::filename(command.front()).str() + " failed to compile it:\n" +
        llvm::join(llvm::split(StringRef(result.errors + result.output).rtrim(), scratch / ""),
                   ""));
  cache.storeEntry(key, {*output});
  return *output;
}

}  // namespace

std::string assemblePtx(StringRef ptx, const std::string& target,
                        const std::vector<std::string>& flags, const support::Cache& cache) {
  ptx.consume_front("\xef\xbb\xbf");
  // ptxas rejects non-ASCII characters, even in a comment.
  std::string text = ptx.rtrim('\0').str();
  std::ranges::replace_if(text, [](char c) { return !llvm::isASCII(c); }, '?');
  std::vector<std::string> command{findPtxas(), "-arch=" + target, "-lineinfo"};
  llvm::append_range(command, flags);
  try {
    return runCachedTool(command, text, "input.ptx", cache);
  } catch (const ir::Error& error) {
    if (!StringRef(error.what()).contains("Unresolved extern")) throw;
  }
  command.emplace_back("--compile-only");
  return runCachedTool(command, text, "input.ptx", cache);
}

std::string lowerToPtx(StringRef llvmIr, const std::string& target, const support::Cache& cache) {
  llvmIr.consume_front("\xef\xbb\xbf");
  return runCachedTool(
      {findLlc(), "-mtriple=nvptx64-nvidia-cuda", "-mcpu=" + target, "-mattr=+ptx88", "-O3"},
      llvmIr, "input.ll", cache);
}

}  // namespace warplint::toolchain
