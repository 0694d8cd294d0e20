// File I/O, path utilities and temporary directories. Failures throw an `Error` with the path and
// the system's error message.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <optional>
#include <string>

namespace warplint::support {

/// Returns the contents of the file at `path`, which may be up to 1 GiB.
std::string readFile(const std::string& path);
/// Memory-maps a file of up to 16 GiB. This is meant for libraries, which are large and are only
/// partly read.
std::unique_ptr<llvm::MemoryBuffer> mapFile(const std::string& path);
/// Returns the contents of the file at `path`, or nullopt if it is not a readable regular file.
std::optional<std::string> tryReadFile(const std::string& path);

/// An output file that is written atomically: it appears complete on `commitFile`, or not at all.
/// The path "-" means standard output.
class OutputFile {
 public:
  /// A failure to open `path` is reported by `commitFile`.
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  llvm::raw_ostream& getStream() { return stream_ ? *stream_ : llvm::nulls(); }
  void commitFile();

 private:
  /// Flushes and closes the stream, and returns its error code.
  std::error_code closeStream();

  std::string path_;
  std::error_code error_;
  std::optional<llvm::sys::fs::TempFile> temporaryFile_;
  std::optional<llvm::raw_fd_ostream> stream_;
};

/// Writes and commits an `OutputFile` at `path` in one call.
void writeFile(const std::string& path, llvm::function_ref<void(llvm::raw_ostream&)> writer);
void writeFile(const std::string& path, llvm::StringRef bytes);

/// Throws the `Error` that `writeFile` would throw for `path`, as far as that can be determined
/// without writing the file.
void checkWritable(const std::string& path);

/// Returns `path` with symbolic links resolved, or unchanged if the file does not exist.
std::string getRealPath(const std::string& path);

/// Resolves `path` against `directory`, or against the working directory if `directory` is empty.
std::string getAbsolutePath(const std::string& path, const std::string& directory = "");
/// Returns `path` relative to the working directory if the file is inside it, and otherwise
/// unchanged.
std::string getDisplayPath(const std::string& path);

/// A temporary directory that only its owner can access. The destructor removes it with its
/// contents.
class TemporaryDirectory {
 public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory&) = delete;
  TemporaryDirectory& operator=(const TemporaryDirectory&) = delete;
  ~TemporaryDirectory();

  [[nodiscard]] const std::string& getPath() const { return path_; }
  [[nodiscard]] std::string operator/(llvm::StringRef name) const {
    return path_ + "/" + name.str();
  }

 private:
  std::string path_;
};

}  // namespace warplint::support
