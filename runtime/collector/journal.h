// Writes the files of one process in the spool directory; protocol.h describes them. All methods of
// `Journal` are thread-safe.
#pragma once

#include <atomic>
#include <concepts>
#include <span>
#include <string>

#include "runtime/measurement/protocol.h"

namespace warplint::collector {

/// Formatted records that have not been written to the journal yet.
class RecordBuffer {
 public:
  template <class... Fields>
  RecordBuffer& addRecord(std::string_view keyword, const Fields&... fields) {
    text_ += keyword;
    (appendField(fields), ...);
    text_ += '\n';
    return *this;
  }

  RecordBuffer& appendRecords(const RecordBuffer& other) {
    text_ += other.text_;
    return *this;
  }

  [[nodiscard]] const std::string& getText() const { return text_; }

 private:
  void appendField(std::string_view text);
  void appendField(double number);
  void appendField(const measurement::MeasurementError& error);
  void appendField(const measurement::LaunchConfig& config);
  void appendField(std::integral auto number) { appendField(std::to_string(number)); }
  template <class Number, size_t kSize>
  void appendField(const std::array<Number, kSize>& numbers) {
    for (const Number number : numbers) appendField(number);
  }

  std::string text_;
};

class Journal {
 public:
  /// Throws a `CollectorException` if the files cannot be created in `spoolDirectory`.
  explicit Journal(std::string spoolDirectory);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  void writeRecords(const RecordBuffer& records) const;
  template <class... Fields>
  void writeRecord(std::string_view keyword, const Fields&... fields) const {
    writeRecords(RecordBuffer().addRecord(keyword, fields...));
  }

  void incrementCounter(uint32_t id) const { ++std::atomic_ref(launchCounters_[id]); }
  /// Throws a `CollectorException` if the file cannot be written, for example on a full disk.
  void saveCubin(const std::string& crc, std::string_view bytes) const;
  /// Asks warplint over the socket whether to measure the kernel `symbol`.
  [[nodiscard]] measurement::protocol::FilterResponse queryKernelFilter(
      std::string_view symbol) const;

 private:
  std::string spoolDirectory_;
  int descriptor_ = -1;
  std::span<uint64_t> launchCounters_;
};

}  // namespace warplint::collector
