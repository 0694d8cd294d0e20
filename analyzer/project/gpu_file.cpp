#include "analyzer/project/gpu_file.h"

#include <llvm/Support/FormatVariadic.h>

#include "analyzer/support/files.h"
#include "passes/arch/architecture.h"
#include "passes/ir/error.h"

namespace warplint::project {

using arch::Gpu;
using measurement::JsonNode;

namespace {

constexpr llvm::StringRef kFormat = "warplint-gpu";
constexpr unsigned kVersion = 1;

double readPositiveNumber(const JsonNode& node) {
  const double value = node.getDouble();
  if (value < 1e-3 || value > 1e6) node.throwError("is not between 0.001 and 1,000,000");
  return value;
}

}  // namespace

arch::GpuConstant findGpuConstant(llvm::StringRef name, const JsonNode& node) {
  for (const auto& [constantName, constant] : arch::kGpuConstants)
    if (name.str() == constantName) return constant;
  node.throwError("is not a constant known to this version of warplint");
}

Gpu readDataSheet(const JsonNode& root) {
  readPositiveNumber(root["multiprocessors"]);
  return {root["name"].getString(),
          arch::findArchitecture(root["arch"].getString()).smVersion,
          root["multiprocessors"].getCount(),
          readPositiveNumber(root["gigahertz"]),
          readPositiveNumber(root["dram_gigabytes_per_second"]),
          readPositiveNumber(root["l2_mebibytes"])};
}

Gpu loadGpu(const std::string& nameOrPath, const std::string& directory) {
  return llvm::StringRef(nameOrPath).ends_with_insensitive(".json")
             ? parseGpu(support::readFile(support::getAbsolutePath(nameOrPath, directory)),
                        nameOrPath)
             : arch::findGpu(nameOrPath);
}

Gpu parseGpu(llvm::StringRef bytes, const std::string& path) {
  const llvm::json::Value document = measurement::parseJsonFile(bytes, path);
  const JsonNode root(document, path);
  if (root.getObject().getString("format") != kFormat)
    throw ir::Error(path + " does not describe a GPU: 'warplint calibrate' writes such a file");
  if (root["version"].getCount() != kVersion)
    throw ir::Error(path + " has an unsupported version (expected 1): use a newer warplint");
  Gpu gpu = readDataSheet(root);
  gpu.calibrated = true;
  const JsonNode constants = root["constants"];
  for (const auto& entry : constants.getObject()) {
    const JsonNode value = constants[entry.first];
    gpu.constants.*findGpuConstant(entry.first, value) = readPositiveNumber(value);
  }
  return gpu;
}

std::string serializeGpu(const Gpu& gpu) {
  std::string text;
  llvm::raw_string_ostream out(text);
  llvm::json::OStream json(out, 2);
  const auto writeNumber = [&](llvm::StringRef key, double value) {
    json.attributeBegin(key);
    json.rawValue(llvm::formatv("{0:F3}", value).str());
    json.attributeEnd();
  };
  json.object([&] {
    json.attribute("format", kFormat);
    json.attribute("version", kVersion);
    json.attribute("name", measurement::makeJsonString(gpu.name));
    json.attribute("arch", "sm_" + std::to_string(gpu.architecture));
    json.attribute("multiprocessors", gpu.smCount);
    writeNumber("gigahertz", gpu.clockGigahertz);
    writeNumber("dram_gigabytes_per_second", gpu.dramGigabytesPerSecond);
    writeNumber("l2_mebibytes", gpu.l2Mebibytes);
    json.attributeObject("constants", [&] {
      for (const auto& [name, constant] : arch::kGpuConstants)
        writeNumber(name, gpu.constants.*constant);
    });
  });
  return text + "\n";
}

}  // namespace warplint::project
