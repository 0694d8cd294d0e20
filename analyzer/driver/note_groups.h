// Groups similar per-kernel notes, because a library can produce thousands of nearly identical
// ones.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace warplint::driver {

class NoteGroups {
 public:
  void addNote(const std::string& kernelName, const std::string& text);
  /// Returns the notes, with groups in insertion order. Notes that differ only in hexadecimal
  /// digits form a group, and a large group is collapsed to its first note and a count.
  [[nodiscard]] std::vector<std::string> formatLines() const;

 private:
  std::map<std::string, size_t> groupIndices_;
  std::vector<std::vector<std::string>> groups_;
};

}  // namespace warplint::driver
