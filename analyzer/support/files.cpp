#include "analyzer/support/files.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "analyzer/support/process.h"
#include "passes/ir/error.h"

namespace warplint::support {

using ir::Error;

namespace {

namespace fs = llvm::sys::fs;

llvm::Expected<fs::TempFile> createTemporaryFile(const std::string& path) {
  return fs::TempFile::create(path + ".%%%%%%%%.tmp");
}

std::unique_ptr<llvm::MemoryBuffer> openFile(const std::string& path, uint64_t maxGibibytes) {
  const auto makeReadError = [&](const std::string& reason) {
    return Error("cannot read " + path + ": " + reason);
  };
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status)) throw makeReadError(error.message());
  if (!fs::is_regular_file(status))
    throw makeReadError(fs::is_directory(status) ? "it is a directory"
                                                 : "it is not a regular file");
  if (status.getSize() > maxGibibytes << 30)
    throw makeReadError("it exceeds the size limit of " + std::to_string(maxGibibytes) + " GiB");
  auto buffer = llvm::MemoryBuffer::getFile(path, false, false);
  if (!buffer) throw makeReadError(buffer.getError().message());
  return std::move(*buffer);
}

}  // namespace

std::string readFile(const std::string& path) { return openFile(path, 1)->getBuffer().str(); }

std::unique_ptr<llvm::MemoryBuffer> mapFile(const std::string& path) { return openFile(path, 16); }

std::optional<std::string> tryReadFile(const std::string& path) {
  if (!fs::is_regular_file(path)) return std::nullopt;
  try {
    return readFile(path);
  } catch (const Error&) {
    return std::nullopt;
  }
}

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  // A device or a pipe must be written directly, not replaced by a rename.
  if (path_ == "-" || (fs::exists(path_) && !fs::is_regular_file(path_))) {
    stream_.emplace(path_, error_);
    if (error_) stream_.reset();
  } else if (auto temporaryFile = createTemporaryFile(getRealPath(path_))) {
    const int descriptor = temporaryFile_.emplace(std::move(*temporaryFile)).FD;
    if (const auto permissions = fs::getPermissions(path_))
      std::ignore = fs::setPermissions(descriptor, *permissions);
    stream_.emplace(descriptor, /*shouldClose=*/false);
  } else {
    error_ = llvm::errorToErrorCode(temporaryFile.takeError());
  }
}

OutputFile::~OutputFile() {
  std::ignore = closeStream();
  if (temporaryFile_) llvm::consumeError(temporaryFile_->discard());
}

/// The stream's error must be cleared, because destroying a `raw_fd_ostream` with an error set
/// terminates the program.
std::error_code OutputFile::closeStream() {
  if (!stream_) return error_;
  stream_->flush();
  error_ = stream_->error();
  stream_->clear_error();
  stream_.reset();
  return error_;
}

void OutputFile::commitFile() {
  throwIfCancelled();
  std::error_code error = closeStream();
  if (!error && temporaryFile_) {
    error = llvm::errorToErrorCode(temporaryFile_->keep(getRealPath(path_)));
    temporaryFile_.reset();
  }
  if (error)
    throw Error("cannot write " + (path_ == "-" ? "the output" : path_) + ": " + error.message());
}

void writeFile(const std::string& path, llvm::function_ref<void(llvm::raw_ostream&)> writer) {
  OutputFile output(path);
  writer(output.getStream());
  output.commitFile();
}

void writeFile(const std::string& path, llvm::StringRef bytes) {
  writeFile(path, [bytes](llvm::raw_ostream& out) { out << bytes; });
}

void checkWritable(const std::string& path) {
  if (fs::is_directory(path)) throw Error("cannot write " + path + ": it is a directory");
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path))) return;
  auto temporaryFile = createTemporaryFile(getRealPath(path));
  if (const std::error_code error = llvm::errorToErrorCode(
          temporaryFile ? temporaryFile->discard() : temporaryFile.takeError()))
    throw Error("cannot write " + path + ": " + error.message());
}

std::string getRealPath(const std::string& path) {
  llvm::SmallString<256> resolvedPath;
  return fs::real_path(path, resolvedPath) ? path : resolvedPath.str().str();
}

std::string getAbsolutePath(const std::string& path, const std::string& directory) {
  llvm::SmallString<256> result(path);
  llvm::sys::path::make_absolute(directory.empty() ? getRealPath(".") : directory, result);
  llvm::sys::path::remove_dots(result);
  return result.str().str();
}

std::string getDisplayPath(const std::string& path) {
  const std::string resolvedPath = getRealPath(path);
  llvm::StringRef relativePath = resolvedPath;
  return relativePath.consume_front(getRealPath(".") + "/") ? relativePath.str() : path;
}

TemporaryDirectory::TemporaryDirectory() {
  llvm::SmallString<128> path;
  if (const std::error_code error = fs::createUniqueDirectory("warplint", path))
    throw Error("cannot create the temporary directory " + path.str().str() + ": " +
                error.message());
  path_ = path.str();
  std::ignore = fs::setPermissions(path_, fs::owner_all);
}

TemporaryDirectory::~TemporaryDirectory() { std::ignore = fs::remove_directories(path_); }

}  // namespace warplint::support
