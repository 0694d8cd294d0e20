// An on-disk cache of compiler and disassembler output.
//
// Each entry is one file, named after the hash of all its inputs. Entries are written by atomic
// rename and carry a checksum, so concurrent runs need no lock and a corrupt entry is a cache miss.
// Write failures are ignored. The least recently used entries are evicted when the cache exceeds
// its size limit.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace warplint::support {

/// Returns the BLAKE3 hash of `parts`, in hexadecimal.
std::string computeDigest(llvm::ArrayRef<std::string> parts);

class Cache {
 public:
  using Entry = std::vector<std::string>;

  /// Creates a disabled cache, which stores nothing.
  Cache() = default;
  Cache(std::string directory, uint64_t maxBytes)
      : directory_(std::move(directory)), maxBytes_(maxBytes) {}
  /// Returns the cache in `WARPLINT_CACHE_DIR`, or else in the user's cache directory.
  static Cache openDefault();

  [[nodiscard]] std::optional<Entry> loadEntry(const std::string& key) const;
  void storeEntry(const std::string& key, const Entry& entry) const;

 private:
  [[nodiscard]] std::string getEntryPath(const std::string& key) const;

  std::string directory_;
  uint64_t maxBytes_ = 0;
};

}  // namespace warplint::support
