#include "runtime/collector/journal.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstring>

#include "runtime/collector/library.h"
#include "runtime/measurement/file_descriptor.h"

namespace warplint::collector {

using measurement::FileDescriptor;

namespace {

[[noreturn]] void throwWriteError(const std::string& path, int errorCode = errno) {
  throw CollectorException(measurement::cause::kCannotWrite,
                           path + ": " + std::strerror(errorCode));
}

int createFile(const std::string& path, int flags) {
  const int descriptor = open(path.c_str(), flags | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor < 0) throwWriteError(path);
  return descriptor;
}

bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t bytesWritten =
        TEMP_FAILURE_RETRY(::write(descriptor, bytes.data(), bytes.size()));
    if (bytesWritten <= 0) return false;
    bytes.remove_prefix(static_cast<size_t>(bytesWritten));
  }
  return true;
}

/// Returns a file name that sorts by creation time and is unique across threads and processes.
std::string makeUniqueName() {
  return std::to_string(std::chrono::system_clock::now().time_since_epoch().count()) + "-" +
         std::to_string(gettid());
}

}  // namespace

void RecordBuffer::appendField(std::string_view text) {
  text_ += '\t';
  std::ranges::replace_copy_if(
      text, std::back_inserter(text_), [](char c) { return c == '\t' || c == '\n'; }, ' ');
}

void RecordBuffer::appendField(double number) {
  // Unlike printf, `std::to_chars` ignores the program's locale.
  std::array<char, 32> digits{};
  appendField(
      std::string_view(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr));
}

void RecordBuffer::appendField(const measurement::MeasurementError& error) {
  appendField(error.cause);
  appendField(error.detail);
}

void RecordBuffer::appendField(const measurement::LaunchConfig& config) {
  appendField(config.shape.grid);
  appendField(config.shape.block);
  appendField(config.shape.cluster);
  appendField(config.shape.dynamicShared);
  text_ += '\t';
  constexpr std::string_view kDigits = "0123456789abcdef";
  for (const unsigned char byte : config.arguments)
    text_ += {kDigits[byte / 16], kDigits[byte % 16]};
}

Journal::Journal(std::string spoolDirectory) : spoolDirectory_(std::move(spoolDirectory)) {
  const std::string basePath = spoolDirectory_ + "/" + makeUniqueName();
  FileDescriptor journalFile(createFile(basePath + ".journal", O_WRONLY | O_APPEND));
  const FileDescriptor counterFile(createFile(basePath + ".tally", O_RDWR));
  constexpr size_t kCounterFileBytes = measurement::protocol::kMaxIds * sizeof(uint64_t);
  // Preallocate the file: with a sparse file, a full disk would kill the program with SIGBUS.
  if (const int errorCode = posix_fallocate(counterFile, 0, kCounterFileBytes))
    throwWriteError(basePath + ".tally", errorCode);
  void* memory =
      mmap(nullptr, kCounterFileBytes, PROT_READ | PROT_WRITE, MAP_SHARED, counterFile, 0);
  if (memory == MAP_FAILED) throwWriteError(basePath + ".tally");
  launchCounters_ = {static_cast<uint64_t*>(memory), measurement::protocol::kMaxIds};
  descriptor_ = journalFile.release();
}

Journal::~Journal() {
  munmap(launchCounters_.data(), launchCounters_.size_bytes());
  close(descriptor_);
}

void Journal::writeRecords(const RecordBuffer& records) const {
  // The counter file is preallocated, so it can count failed writes even if the disk is full.
  if (!writeAll(descriptor_, records.getText()))
    incrementCounter(measurement::protocol::kFailedWritesId);
}

void Journal::saveCubin(const std::string& crc, std::string_view bytes) const {
  const std::string path = spoolDirectory_ + "/" + crc + ".cubin";
  if (access(path.c_str(), F_OK) == 0) return;
  const std::string temporaryPath = spoolDirectory_ + "/" + makeUniqueName();
  if (!writeAll(FileDescriptor(createFile(temporaryPath, O_WRONLY)), bytes) ||
      rename(temporaryPath.c_str(), path.c_str()) != 0)
    throwWriteError(path);
}

measurement::protocol::FilterResponse Journal::queryKernelFilter(std::string_view symbol) const {
  const FileDescriptor directory(open(spoolDirectory_.c_str(), O_PATH | O_CLOEXEC));
  const FileDescriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_un address = measurement::protocol::getSocketAddress(directory);
  // If warplint has exited, the results would never be read, so the default is to skip.
  auto response = measurement::protocol::FilterResponse::Skip;
  if (TEMP_FAILURE_RETRY(
          connect(connection, reinterpret_cast<const sockaddr*>(&address), sizeof address)) == 0) {
    TEMP_FAILURE_RETRY(send(connection, symbol.data(), symbol.size(), MSG_NOSIGNAL));
    shutdown(connection, SHUT_WR);
    TEMP_FAILURE_RETRY(read(connection, &response, 1));
  }
  return response;
}

}  // namespace warplint::collector
