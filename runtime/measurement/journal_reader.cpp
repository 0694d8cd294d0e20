#include "runtime/measurement/journal_reader.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

#include "passes/ir/error.h"

namespace warplint::measurement {

using ir::Error;

namespace {

using llvm::StringRef;

/// Reads the tab-separated fields of one journal line from left to right.
class FieldReader {
 public:
  explicit FieldReader(StringRef line) : remaining_(line) {}

  std::string readString() {
    StringRef field;
    std::tie(field, remaining_) = remaining_.split('\t');
    return field.str();
  }

  template <class Number = uint32_t>
  Number readNumber() {
    Number value{};
    const std::string field = readString();
    if constexpr (std::is_integral_v<Number>) {
      if (llvm::to_integer(field, value, 10)) return value;
    } else if (llvm::to_float(field, value)) {
      return value;
    }
    throw Error("'" + field + "' is not a number");
  }

  template <class Number, size_t kSize>
  void readArray(std::array<Number, kSize>& numbers) {
    for (Number& element : numbers) element = readNumber<Number>();
  }

  Collector readCollector() {
    const std::string field = readString();
    if (const auto collector = parseCollector(field)) return *collector;
    throw Error("'" + field + "' is not a collector name");
  }

  MeasurementError readError() { return {readString(), readString()}; }

  LaunchConfig readLaunchConfig() {
    LaunchConfig config;
    readArray(config.shape.grid);
    readArray(config.shape.block);
    readArray(config.shape.cluster);
    config.shape.dynamicShared = readNumber();
    if (!llvm::tryGetFromHex(readString(), config.arguments))
      throw Error("the launch arguments are not hexadecimal");
    return config;
  }

 private:
  StringRef remaining_;
};

class JournalReader {
 public:
  explicit JournalReader(StringRef launchCounters) : launchCounters_(launchCounters) {}

  void readLine(StringRef line) {
    FieldReader fields(line);
    const std::string keyword = fields.readString();
    if (!readResult(keyword, fields)) readEvent(keyword, fields);
  }

  Measurement buildMeasurement(CubinFinder findCubin) {
    if (getLaunchCount(protocol::kFailedWritesId) != 0)
      measurement_.errors.insert({cause::kCannotWrite, "some journal writes failed"});
    if (getLaunchCount(protocol::kUnrecordedLaunchesId) != 0)
      measurement_.errors.insert({cause::kTooManyLaunches});
    for (auto& [id, launch] : launches_)
      if (launch.launchCount != 0 || !launch.completedCollectors.empty())
        kernels_.at(kernelIdByLaunch_.at(id)).launches.push_back(std::move(launch));
    // A kernel that was loaded several times has several ids; `mergeProcess` combines them.
    Measurement launchedKernels;
    for (auto& [id, kernel] : kernels_) {
      if (kernel.launchCount == 0) continue;
      if (kernel.cubin.empty()) kernel.cubin = findCubin(kernel.symbol, modules_);
      launchedKernels.kernels.push_back(std::move(kernel));
    }
    mergeProcess(measurement_, std::move(launchedKernels));
    return std::move(measurement_);
  }

 private:
  [[nodiscard]] uint64_t getLaunchCount(uint32_t id) const {
    const StringRef bytes = launchCounters_.substr(size_t{id} * 8, 8);
    return bytes.size() == 8 ? llvm::support::endian::read64le(bytes.data()) : 0;
  }

  template <class Value>
  static Value& getById(std::map<uint32_t, Value>& table, uint32_t id) {
    const auto entry = table.find(id);
    if (entry == table.end()) throw Error("no record has the id " + std::to_string(id));
    return entry->second;
  }

  bool readResult(const std::string& keyword, FieldReader& fields) {
    if (keyword == protocol::kCounts) {
      fields.readArray(pendingResults_.counts[fields.readNumber()]);
    } else if (keyword == protocol::kPooled) {
      pendingResults_.pooledLaunches.push_back(fields.readLaunchConfig());
    } else if (keyword == protocol::kCounter) {
      double& value = pendingResults_.counters[fields.readString()];
      value = fields.readNumber<double>();
    } else if (keyword == protocol::kSamples) {
      auto& reasons = pendingResults_.samples[fields.readNumber()];
      uint64_t& sampleCount = reasons[fields.readString()];
      sampleCount += fields.readNumber<uint64_t>();
    } else if (keyword == protocol::kDuration) {
      pendingResults_.durations.push_back(fields.readNumber<uint64_t>());
    } else if (keyword == protocol::kCommit) {
      const uint32_t id = fields.readNumber();
      MeasuredLaunch& launch = getById(launches_, id);
      pendingResults_.completedCollectors = {fields.readCollector()};
      launch.mergeResults(std::exchange(pendingResults_, {}));
      if (std::string crc = fields.readString(); !crc.empty())
        kernels_.at(kernelIdByLaunch_.at(id)).cubin = std::move(crc);
    } else {
      return false;
    }
    return true;
  }

  void readEvent(const std::string& keyword, FieldReader& fields) {
    pendingResults_ = {};
    if (keyword == protocol::kVersion) {
      uint32_t& version =
          fields.readString() == "driver" ? measurement_.driverVersion : measurement_.cuptiVersion;
      version = fields.readNumber();
    } else if (keyword == protocol::kError) {
      measurement_.errors.insert(fields.readError());
    } else if (keyword == protocol::kDevice) {
      Device& device = devices_[fields.readNumber()];
      device = {fields.readString(), fields.readNumber(), fields.readNumber()};
      measurement_.devices.push_back(device);
    } else if (keyword == protocol::kModule) {
      modules_.insert(fields.readString());
    } else if (keyword == protocol::kSkipped) {
      measurement_.skippedKernels.insert(fields.readString());
    } else if (keyword == protocol::kKernel) {
      const uint32_t id = fields.readNumber();
      kernels_[id] = {fields.readString(), fields.readString(),
                      getById(devices_, fields.readNumber()), getLaunchCount(id)};
    } else if (keyword == protocol::kLaunch) {
      const uint32_t id = fields.readNumber();
      const uint32_t kernelId = fields.readNumber();
      getById(kernels_, kernelId);
      kernelIdByLaunch_[id] = kernelId;
      launches_[id] = {fields.readLaunchConfig(), getLaunchCount(id)};
    } else if (keyword == protocol::kCollectorError) {
      MeasuredLaunch& launch = getById(launches_, fields.readNumber());
      const Collector collector = fields.readCollector();
      if (!launch.completedCollectors.contains(collector))
        launch.collectorErrors[collector] = fields.readError();
    } else {
      throw Error("'" + keyword + "' is not a record type");
    }
  }

  StringRef launchCounters_;
  Measurement measurement_;
  std::set<std::string> modules_;
  std::map<uint32_t, Device> devices_;
  std::map<uint32_t, MeasuredKernel> kernels_;
  std::map<uint32_t, MeasuredLaunch> launches_;
  std::map<uint32_t, uint32_t> kernelIdByLaunch_;
  MeasuredLaunch pendingResults_;
};

}  // namespace

Measurement readJournal(StringRef journal, StringRef launchCounters, CubinFinder findCubin) {
  JournalReader reader(launchCounters);
  std::optional<MeasurementError> parseError;
  try {
    for (size_t lineEnd = 0; (lineEnd = journal.find('\n')) != StringRef::npos;
         journal = journal.drop_front(lineEnd + 1))
      reader.readLine(journal.take_front(lineEnd));
  } catch (const Error& error) {
    // Records after a failed write are unreliable, but the records before it are valid.
    parseError = {cause::kCannotWrite,
                  std::string("the collector's journal is corrupt: ") + error.what()};
  }
  Measurement measurement = reader.buildMeasurement(findCubin);
  if (parseError) measurement.errors.insert(*parseError);
  return measurement;
}

}  // namespace warplint::measurement
