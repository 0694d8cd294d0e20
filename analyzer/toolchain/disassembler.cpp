#include "analyzer/toolchain/disassembler.h"

#include <llvm/ADT/StringExtras.h>

#include <mutex>

#include "analyzer/toolchain/external_tools.h"
#include "passes/arch/architecture.h"
#include "passes/ir/error.h"

namespace warplint::toolchain {

using support::Cache;

namespace {

using llvm::StringRef;

/// Bounds on the batch size. Starting nvdisasm takes as long as disassembling `kMinWordsPerBatch`
/// words, and it holds its whole input in memory.
constexpr size_t kMinWordsPerBatch = 16'000;
constexpr size_t kMaxWordsPerBatch = 150'000;

/// Removes redundant spaces and the `.reuse` operand hints, which come from bits outside the word's
/// key.
std::string normalizeInstructionText(StringRef text) {
  std::string result;
  for (const StringRef fragment : llvm::split(text.trim(), ".reuse")) result += fragment;
  for (size_t offset = 0; (offset = result.find(" ,", offset)) != std::string::npos;)
    result.erase(offset, 1);
  for (size_t offset = 0; (offset = result.find("] [", offset)) != std::string::npos;)
    result.erase(offset + 1, 1);
  return result;
}

/// Returns the instruction texts in `listing`, whose lines have the form `/*0010*/  S2R R7,
/// SR_TID.X ;`.
Cache::Entry parseListing(StringRef listing) {
  Cache::Entry texts;
  for (StringRef line : llvm::split(listing, '\n')) {
    line = line.ltrim();
    uint64_t address = 0;
    if (line.consume_front("/*") && !line.consumeInteger(16, address) && line.consume_front("*/") &&
        address == texts.size() * sass::kWordBytes)
      texts.push_back(normalizeInstructionText(line.split(';').first));
  }
  return texts;
}

Cache::Entry runNvdisasm(const std::string& program, const std::string& mode,
                         const std::string& bytes) {
  const support::TemporaryDirectory scratch;
  support::writeFile(scratch / "words", bytes);
  const ProcessResult result =
      runProgram({program, "--binary", mode, "--no-dataflow", scratch / "words"}, scratch);
  Cache::Entry texts = parseListing(result.output);
  if (result.exitCode != 0 || texts.size() * sass::kWordBytes != bytes.size())
    throw ir::Error("nvdisasm cannot read the code, which is corrupt or newer than " + program +
                    ": " + StringRef(result.errors).trim().take_front(500).str());
  return texts;
}

}  // namespace

std::vector<sass::InstructionWord> deduplicateWords(std::vector<sass::InstructionWord> words) {
  std::ranges::sort(words, {},
                    [](sass::InstructionWord word) { return std::pair(word.getKey(), word); });
  words.erase(std::ranges::unique(words, {}, &sass::InstructionWord::getKey).begin(), words.end());
  return words;
}

sass::Disassembly disassembleWords(const std::vector<sass::InstructionWord>& words,
                                   const std::string& target, const Cache& cache, unsigned jobCount,
                                   const support::ProgressCallback& progress) {
  const std::string program = findNvdisasm();
  // The architecture-specific mode (suffix "a") also covers all instructions of the architecture's
  // family.
  const std::string mode = "SM" + std::to_string(arch::parseSmVersion(target)) +
                           (arch::parseSmVersion(target) >= 90 ? "a" : "");
  const size_t threadCount =
      std::clamp<size_t>(words.size() / kMinWordsPerBatch, 1, support::getThreadCount(jobCount));
  const size_t batchCount =
      llvm::alignTo(llvm::divideCeil(words.size(), kMaxWordsPerBatch), threadCount);
  sass::Disassembly disassembly(words.size());
  std::mutex mutex;
  const auto disassembleBatch = [&](size_t batchIndex) {
    const size_t firstIndex = words.size() * batchIndex / batchCount;
    const size_t wordCount = words.size() * (batchIndex + 1) / batchCount - firstIndex;
    const std::string bytes(reinterpret_cast<const char*>(&words[firstIndex]),
                            wordCount * sass::kWordBytes);
    const std::string key =
        support::computeDigest({"disassembly 2", getProgramFingerprint(program), mode, bytes});
    std::optional<Cache::Entry> texts = cache.loadEntry(key);
    if (!texts || texts->size() != wordCount) {
      texts = runNvdisasm(program, mode, bytes);
      cache.storeEntry(key, *texts);
    }
    const std::lock_guard lock(mutex);
    for (uint32_t i = 0; i < wordCount; ++i)
      disassembly.emplace(words[firstIndex + i].getKey(),
                          sass::DisassembledLine{std::move((*texts)[i]), i * sass::kWordBytes});
  };
  for (const std::string& failure :
       support::runParallel(batchCount, jobCount, disassembleBatch, progress, "disassembling"))
    if (!failure.empty()) throw ir::Error(failure);
  return disassembly;
}

}  // namespace warplint::toolchain
