#include "tests/support/recordings.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <filesystem>

#include "analyzer/driver/loader.h"
#include "tests/support/workspace.h"

namespace warplint::test {
namespace {

using llvm::json::Value;

uint32_t getJsonUint32(const Value& root, llvm::StringRef path) {
  return static_cast<uint32_t>(getJsonValue(root, path).getAsInteger().value());
}

ir::Dim3 getJsonDim3(const Value& spec, const std::string& key) {
  return {getJsonUint32(spec, key + "/0"), getJsonUint32(spec, key + "/1"),
          getJsonUint32(spec, key + "/2")};
}

/// Sets kernel argument `index`, a scalar or each field of a struct, as `--arg` would, and advances
/// `offset` past it. Fields are naturally aligned.
void applyRecordedArgument(const Value& argument, size_t index, uint64_t& offset,
                           RecordedLaunch& result) {
  const llvm::json::Object& object = *argument.getAsObject();
  if (const auto* fields = object.getArray("struct")) {
    for (const Value& field : *fields) applyRecordedArgument(field, index, offset, result);
    return;
  }
  const bool isBuffer = object.get("buf") != nullptr;
  const llvm::StringRef type = isBuffer ? "u64" : llvm::StringRef(object.begin()->first);
  const uint64_t size = std::stoul(type.drop_front().str()) / 8;
  offset = llvm::alignTo(offset, size);
  if (!isBuffer)
    source::applyArgument(
        source::parseArgument(
            llvm::formatv("{0}+{1}:{2}={3}", index, offset, type, object.begin()->second).str()),
        result.kernel, result.launch.arguments);
  offset += size;
}

}  // namespace

std::vector<std::string> listRecordings(const std::string& directory) {
  std::vector<std::string> names;
  for (const auto& entry :
       std::filesystem::directory_iterator(getProjectPath("tests/data/" + directory)))
    if (entry.path().extension() == ".cubin")
      names.push_back(directory + "/" + entry.path().stem().string());
  std::ranges::sort(names);
  return names;
}

std::map<std::string, ir::Kernel> loadKernels(const std::string& path,
                                              const std::optional<std::string>& target,
                                              ir::CodeLevel level) {
  setenv("WARPLINT_CACHE_DIR", getTestCachePath().c_str(), 1);
  driver::AnalysisRequest request;
  request.level = level;
  const driver::LoadedInput input =
      driver::loadInput({path, std::make_shared<project::Config>(), {}, target}, request,
                        project::makeKernelFilter(std::nullopt));
  std::map<std::string, ir::Kernel> kernels;
  for (const driver::PendingKernel& pending : input.kernels)
    kernels[pending.symbol] = pending.liftKernel().getKernel();
  return kernels;
}

std::vector<RecordedLaunch> loadRecording(const std::string& name,
                                          const std::optional<std::string>& target,
                                          ir::CodeLevel level) {
  const std::string stem = getProjectPath("tests/data/" + name);
  const auto kernels = loadKernels(stem + (target ? ".cu" : ".cubin"), target, level);
  const Value specs = parseJson(support::readFile(stem + ".json"));
  const Value measurements = parseJson(support::readFile(stem + ".measured.json"));
  std::vector<RecordedLaunch> launches;
  for (const auto [spec, measured] :
       llvm::zip_equal(getJsonArray(specs, "launches"), getJsonArray(measurements, "launches"))) {
    const ir::Kernel& kernel = kernels.at(getJsonValue(spec, "kernel").getAsString().value().str());
    RecordedLaunch& result = launches.emplace_back(RecordedLaunch{
        kernel,
        {getJsonDim3(spec, "grid"), getJsonDim3(spec, "block"), std::nullopt,
         getJsonUint32(spec, "smem"), std::vector<ir::ArgumentByte>(kernel.getParameterBytes())},
        measured,
        spec});
    for (const auto [index, argument] : llvm::enumerate(getJsonArray(spec, "args"))) {
      uint64_t offset = 0;
      applyRecordedArgument(argument, index, offset, result);
    }
  }
  return launches;
}

}  // namespace warplint::test
