// A cursor over the arguments of a compiler command line.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace warplint::toolchain {

class FlagReader {
 public:
  using FlagNames = std::initializer_list<llvm::StringRef>;

  explicit FlagReader(const std::vector<std::string>& flags) : flags_(flags) {}

  [[nodiscard]] bool isAtEnd() const { return nextIndex_ == flags_.size(); }
  [[nodiscard]] size_t getIndex() const { return nextIndex_; }
  /// Skips one flag, and also its value if that is a list of flags for another tool.
  void skipFlag() {
    if (!consumeValue({"-Xcompiler", "--compiler-options", "-Xptxas", "--ptxas-options"}))
      ++nextIndex_;
  }
  /// Appends the arguments from `startIndex` up to the cursor to `output`.
  void copyConsumedFlags(size_t startIndex, std::vector<std::string>& output) const {
    llvm::append_range(output, llvm::ArrayRef(flags_).slice(startIndex, nextIndex_ - startIndex));
  }

  /// Consumes the next argument and returns true if it is one of `names`.
  bool consumeFlag(FlagNames names) {
    const bool isMatch = llvm::is_contained(names, flags_[nextIndex_]);
    if (isMatch) ++nextIndex_;
    return isMatch;
  }

  /// Consumes the next flag and returns its value if the flag is one of `names`. nvcc accepts
  /// "-name value" and "-name=value", and also "-Ivalue" for -I and -D.
  std::optional<llvm::StringRef> consumeValue(FlagNames names) {
    for (const llvm::StringRef name : names) {
      llvm::StringRef remaining = flags_[nextIndex_];
      if (!remaining.consume_front(name)) continue;
      if (remaining.empty() && nextIndex_ + 1 < flags_.size()) return flags_[(nextIndex_ += 2) - 1];
      if (!remaining.consume_front("=") && ((name != "-I" && name != "-D") || remaining.empty()))
        continue;
      ++nextIndex_;
      return remaining;
    }
    return std::nullopt;
  }

 private:
  const std::vector<std::string>& flags_;
  size_t nextIndex_ = 0;
};

}  // namespace warplint::toolchain
