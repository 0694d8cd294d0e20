#include "runtime/measurement/measurement_file.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/Compression.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/xxhash.h>

#include "passes/ir/error.h"
#include "runtime/measurement/json_util.h"

namespace warplint::measurement {
namespace {

namespace json = llvm::json;
using llvm::StringRef;

constexpr StringRef kFormat = "warplint-measurement";
constexpr int64_t kVersion = 1;
constexpr uint64_t kMaxCubinBytes = uint64_t{2} << 30;

std::string computeChecksum(StringRef bytes) {
  return llvm::utohexstr(llvm::xxh3_64bits(bytes), true);
}

/// Writes `config` as attributes of the JSON object that is open in `out`.
void writeLaunchConfig(const LaunchConfig& config, json::OStream& out) {
  out.attribute("grid", json::Array(config.shape.grid));
  out.attribute("block", json::Array(config.shape.block));
  out.attribute("cluster", json::Array(config.shape.cluster));
  out.attribute("shared", config.shape.dynamicShared);
  out.attribute("arguments", llvm::toHex(config.arguments, true));
}

class MeasurementWriter {
 public:
  explicit MeasurementWriter(llvm::raw_ostream& out) : json_(out) {}

  void writeRoot(const Measurement& measurement) {
    json_.object([&] {
      json_.attribute("format", kFormat);
      json_.attribute("version", kVersion);
      json_.attribute("program", makeJsonString(measurement.program));
      writeCollectors("requested", measurement.requestedCollectors);
      writeObjectArray("runs", measurement.runs, [&](const ExitStatus& exitStatus) {
        json_.attribute("status", exitStatus.exitCode);
        json_.attribute("signal", exitStatus.signal);
      });
      json_.attribute("driver", measurement.driverVersion);
      json_.attribute("cupti", measurement.cuptiVersion);
      writeObjectArray("devices", measurement.devices,
                       [&](const Device& device) { writeDevice(device); });
      writeObjectArray("problems", measurement.errors,
                       [&](const MeasurementError& error) { writeError(error); });
      writeObjectArray("kernels", measurement.kernels,
                       [&](const MeasuredKernel& kernel) { writeKernel(kernel); });
      json_.attributeArray("skipped", [&] {
        for (const std::string& symbol : measurement.skippedKernels)
          json_.value(makeJsonString(symbol));
      });
      writeObjectArray("cubins", measurement.cubins,
                       [&](const auto& entry) { writeCubin(entry.first, entry.second); });
    });
  }

 private:
  void writeObjectArray(StringRef key, const auto& items, const auto& writeFields) {
    json_.attributeArray(key, [&] {
      for (const auto& item : items) json_.object([&] { writeFields(item); });
    });
  }

  void writeCollectors(StringRef key, const std::set<Collector>& collectors) {
    json_.attributeArray(key, [&] {
      for (const Collector collector : collectors) json_.value(StringRef(getName(collector)));
    });
  }

  void writeDevice(const Device& device) {
    json_.attribute("name", makeJsonString(device.name));
    json_.attribute("architecture", device.architecture);
    json_.attribute("multiprocessors", device.smCount);
  }

  void writeError(const MeasurementError& problem) {
    json_.attribute("cause", makeJsonString(problem.cause));
    json_.attribute("detail", makeJsonString(problem.detail));
  }

  void writeLaunch(const MeasuredLaunch& launch) {
    writeLaunchConfig(launch.config, json_);
    json_.attribute("times", launch.launchCount);
    writeCollectors("collected", launch.completedCollectors);
    writeObjectArray("gaps", launch.collectorErrors, [&](const auto& entry) {
      json_.attribute("collector", StringRef(getName(entry.first)));
      writeError(entry.second);
    });
    json_.attribute("durations", json::Array(launch.durations));
    writeJsonMap(json_, "counters", launch.counters);
    writeObjectArray("pooled", launch.pooledLaunches,
                     [&](const LaunchConfig& config) { writeLaunchConfig(config, json_); });
    writeObjectArray("counts", launch.counts, [&](const auto& entry) {
      json_.attribute("offset", entry.first);
      for (const auto [countName, value] : llvm::zip(kCountNames, entry.second))
        if (value != 0) json_.attribute(countName.reportName, value);
    });
    writeObjectArray("samples", launch.samples, [&](const auto& entry) {
      json_.attribute("offset", entry.first);
      writeJsonMap(json_, "reasons", entry.second);
    });
  }

  void writeKernel(const MeasuredKernel& kernel) {
    json_.attribute("name", makeJsonString(kernel.symbol));
    json_.attribute("cubin", kernel.cubin);
    json_.attributeObject("device", [&] { writeDevice(kernel.device); });
    json_.attribute("times", kernel.launchCount);
    writeObjectArray("launches", kernel.launches,
                     [&](const MeasuredLaunch& launch) { writeLaunch(launch); });
  }

  void writeCubin(const std::string& id, StringRef bytes) {
    llvm::SmallVector<uint8_t, 0> compressed;
    llvm::compression::zstd::compress(llvm::arrayRefFromStringRef(bytes), compressed);
    json_.attribute("id", id);
    json_.attribute("size", bytes.size());
    json_.attribute("xxh3", computeChecksum(bytes));
    json_.attribute("zstd", llvm::encodeBase64(compressed));
  }

  json::OStream json_;
};

Collector readCollector(const JsonNode& node) {
  const auto collector = parseCollector(node.getString());
  if (!collector) node.throwError("is not a collector name");
  return *collector;
}

Device readDevice(const JsonNode& node) {
  return {node["name"].getString(), node["architecture"].getCount(),
          node["multiprocessors"].getCount()};
}

MeasurementError readError(const JsonNode& node) {
  return {node["cause"].getString(), node["detail"].getString()};
}

LaunchConfig readLaunchConfig(const JsonNode& node) {
  LaunchConfig config{{node["grid"].getDim3(), node["block"].getDim3(), node["cluster"].getDim3(),
                       node["shared"].getCount()},
                      {}};
  if (!llvm::tryGetFromHex(node["arguments"].getString(), config.arguments))
    node["arguments"].throwError("is not hexadecimal");
  return config;
}

MeasuredLaunch readLaunch(const JsonNode& node) {
  MeasuredLaunch launch{readLaunchConfig(node), node["times"].getCount<uint64_t>()};
  node["collected"].forEachItem(
      [&](const JsonNode& item) { launch.completedCollectors.insert(readCollector(item)); });
  node["gaps"].forEachItem([&](const JsonNode& item) {
    launch.collectorErrors[readCollector(item["collector"])] = readError(item);
  });
  node["durations"].forEachItem(
      [&](const JsonNode& item) { launch.durations.push_back(item.getCount<uint64_t>()); });
  const JsonNode counters = node["counters"];
  for (const auto& entry : counters.getObject())
    launch.counters[entry.first.str()] = counters[entry.first].getDouble();
  node["pooled"].forEachItem(
      [&](const JsonNode& item) { launch.pooledLaunches.push_back(readLaunchConfig(item)); });
  node["counts"].forEachItem([&](const JsonNode& item) {
    for (auto [countName, value] : llvm::zip(kCountNames, launch.counts[item["offset"].getCount()]))
      if (item.hasKey(countName.reportName))
        value = item[countName.reportName].getCount<uint64_t>();
  });
  node["samples"].forEachItem([&](const JsonNode& item) {
    const JsonNode reasons = item["reasons"];
    for (const auto& entry : reasons.getObject())
      launch.samples[item["offset"].getCount()][entry.first.str()] =
          reasons[entry.first].getCount<uint64_t>();
  });
  return launch;
}

std::string readCubin(const JsonNode& node, uint64_t& remainingBytes) {
  const auto size = node["size"].getCount<uint64_t>();
  if (size > remainingBytes)
    throw ir::Error("the total size of its cubins exceeds the limit of 2 GiB");
  remainingBytes -= size;
  std::vector<char> compressed;
  llvm::SmallVector<uint8_t, 0> bytes;
  if (llvm::errorToBool(llvm::decodeBase64(node["zstd"].getString(), compressed)) ||
      llvm::errorToBool(llvm::compression::zstd::decompress(
          llvm::arrayRefFromStringRef({compressed.data(), compressed.size()}), bytes, size)) ||
      computeChecksum(llvm::toStringRef(bytes)) != node["xxh3"].getString())
    node.throwError("does not decompress to the cubin that was saved");
  return llvm::toStringRef(bytes).str();
}

void checkFormat(const json::Value& value) {
  const json::Object* root = value.getAsObject();
  if (root == nullptr || root->getString("format") != kFormat)
    throw ir::Error("it is not a measurement: 'warplint validate --save' writes measurement files");
  if (const int64_t version = root->getInteger("version").value_or(0); version != kVersion)
    throw ir::Error("it is a measurement of version " + std::to_string(version) +
                    ", and this warplint reads version 1: use a newer warplint");
}

}  // namespace

void writeMeasurement(const Measurement& measurement, llvm::raw_ostream& out) {
  MeasurementWriter(out).writeRoot(measurement);
  out << '\n';
}

Measurement readMeasurement(StringRef bytes) {
  if (!isLikelyJson(bytes))
    throw ir::Error(
        "it is not a measurement, which is JSON in UTF-8: 'warplint validate --save' writes one");
  const json::Value parsed = parseJsonFile(bytes, "the measurement");
  checkFormat(parsed);
  const JsonNode root(parsed, "the measurement");
  Measurement result;
  result.program = root["program"].getString();
  root["requested"].forEachItem(
      [&](const JsonNode& item) { result.requestedCollectors.insert(readCollector(item)); });
  root["runs"].forEachItem([&](const JsonNode& run) {
    result.runs.push_back({run["status"].getCount<int>(), run["signal"].getCount<int>()});
  });
  result.driverVersion = root["driver"].getCount();
  result.cuptiVersion = root["cupti"].getCount();
  root["devices"].forEachItem(
      [&](const JsonNode& item) { result.devices.push_back(readDevice(item)); });
  root["problems"].forEachItem(
      [&](const JsonNode& item) { result.errors.insert(readError(item)); });
  root["skipped"].forEachItem(
      [&](const JsonNode& item) { result.skippedKernels.insert(item.getString()); });
  uint64_t remainingBytes = kMaxCubinBytes;
  root["cubins"].forEachItem([&](const JsonNode& item) {
    result.cubins[item["id"].getString()] = readCubin(item, remainingBytes);
  });
  root["kernels"].forEachItem([&](const JsonNode& node) {
    MeasuredKernel& kernel = result.kernels.emplace_back(
        MeasuredKernel{node["name"].getString(), node["cubin"].getString(),
                       readDevice(node["device"]), node["times"].getCount<uint64_t>()});
    if (!kernel.cubin.empty() && !result.cubins.contains(kernel.cubin))
      node["cubin"].throwError("is not the id of a cubin in the file");
    node["launches"].forEachItem(
        [&](const JsonNode& item) { kernel.launches.push_back(readLaunch(item)); });
  });
  return result;
}

}  // namespace warplint::measurement
