#include "analyzer/support/cache.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include "analyzer/support/files.h"
#include "passes/ir/error.h"

namespace warplint::support {
namespace {

constexpr uint64_t kDefaultMaxBytes = uint64_t{512} << 20;
constexpr uint64_t kMaxEntries = 8192;
constexpr size_t kDigestBytes = 16;

/// Writes each of `parts` to `sink` with a length prefix, so that different lists have different
/// encodings.
template <class Sink>
void serializeParts(llvm::ArrayRef<std::string> parts, const Sink& sink) {
  for (const std::string& part : parts) {
    sink(std::to_string(part.size()) + ":");
    sink(part);
  }
}

}  // namespace

std::string computeDigest(llvm::ArrayRef<std::string> parts) {
  llvm::BLAKE3 hasher;
  serializeParts(parts, [&](llvm::StringRef bytes) { hasher.update(bytes); });
  return llvm::toHex(hasher.final<kDigestBytes>(), /*LowerCase=*/true);
}

Cache Cache::openDefault() {
  if (const auto directory = llvm::sys::Process::GetEnv("WARPLINT_CACHE_DIR");
      directory && !directory->empty())
    return {*directory, kDefaultMaxBytes};
  llvm::SmallString<128> directory;
  return llvm::sys::path::cache_directory(directory)
             ? Cache((directory + "/warplint").str(), kDefaultMaxBytes)
             : Cache();
}

// LLVM's cache pruner deletes only files with the "llvmcache-" prefix, so it never deletes user
// files.
std::string Cache::getEntryPath(const std::string& key) const {
  return directory_ + "/llvmcache-" + key;
}

std::optional<Cache::Entry> Cache::loadEntry(const std::string& key) const {
  const auto file = directory_.empty() ? std::nullopt : tryReadFile(getEntryPath(key));
  if (!file) return std::nullopt;
  Entry entry;
  for (llvm::StringRef remaining = llvm::StringRef(*file).substr(2 * kDigestBytes);
       !remaining.empty();) {
    size_t size = 0;
    if (remaining.consumeInteger(10, size) || !remaining.consume_front(":") ||
        size > remaining.size())
      return std::nullopt;
    entry.push_back(remaining.take_front(size).str());
    remaining = remaining.drop_front(size);
  }
  return file->starts_with(computeDigest(entry)) ? std::optional(std::move(entry)) : std::nullopt;
}

void Cache::storeEntry(const std::string& key, const Entry& entry) const {
  namespace fs = llvm::sys::fs;
  // The directory is accessible to its owner only, because entries contain the user's code.
  if (directory_.empty() || fs::create_directories(directory_, true, fs::owner_all)) return;
  std::string bytes = computeDigest(entry);
  serializeParts(entry, [&](llvm::StringRef part) { bytes += part; });
  try {
    writeFile(getEntryPath(key), bytes);
  } catch (const ir::Error&) {
    return;
  }
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(0);
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = maxBytes_;
  policy.MaxSizeFiles = kMaxEntries;
  llvm::pruneCache(directory_, policy);
}

}  // namespace warplint::support
