#include "analyzer/driver/note_groups.h"

#include <llvm/ADT/StringExtras.h>

namespace warplint::driver {

void NoteGroups::addNote(const std::string& kernelName, const std::string& text) {
  std::string groupKey = text;
  std::erase_if(groupKey, llvm::isHexDigit);
  const auto [entry, inserted] = groupIndices_.emplace(groupKey, groups_.size());
  (inserted ? groups_.emplace_back() : groups_[entry->second]).push_back(kernelName + ": " + text);
}

std::vector<std::string> NoteGroups::formatLines() const {
  constexpr size_t kMaxListedPerGroup = 8;
  std::vector<std::string> result;
  for (const std::vector<std::string>& group : groups_) {
    if (group.size() <= kMaxListedPerGroup)
      llvm::append_range(result, group);
    else
      result.push_back(group.front() + " (likewise for " + std::to_string(group.size() - 1) +
                       " more kernels)");
  }
  return result;
}

}  // namespace warplint::driver
