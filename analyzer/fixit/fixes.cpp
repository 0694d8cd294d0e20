#include "analyzer/fixit/fixes.h"

#include <llvm/Support/FileSystem.h>

#include "analyzer/fixit/trial.h"
#include "analyzer/project/gpu_file.h"
#include "analyzer/toolchain/external_tools.h"

namespace warplint::fixit {

using diagnostics::Fix;
using support::Cache;

namespace {

using FixStrategy = TrialResult (*)(FixTrial&);

FixStrategy getFixStrategy(const std::string& rule) {
  if (rule == "bank-conflict") return fixBankConflict;
  if (rule == "fp64-promotion") return fixFp64Promotion;
  return rule == "register-spill" || rule == "low-occupancy" ? tryRegisterLimits : nullptr;
}

/// Hashes every input that the result of a fix trial depends on. The kernel's code hash substitutes
/// for the compiler version.
std::string computeCacheKey(const FindingRecord& record, const toolchain::Overlay& files,
                            const driver::Pipeline& pipeline) {
  const diagnostics::Diagnostic& diagnostic = record.diagnostic;
  const launch::PartialLaunch& launch = record.launch;
  std::vector<std::string> parts{
      "cure",
      toolchain::getProgramFingerprint(llvm::sys::fs::getMainExecutable(nullptr, nullptr)),
      support::getRealPath("."),
      record.unit->path,
      diagnostic.rule,
      diagnostic.location.file,
      diagnostic.kernels.front(),
      project::serializeGpu(
          pipeline.request.gpu.value_or(record.unit->config->gpu.value_or(arch::Gpu{}))),
      record.unit->architecture.value_or("")};
  for (const uint64_t number : {record.codeHash, uint64_t{record.instructions.front()},
                                uint64_t{launch.dynamicShared.value_or(0)}})
    parts.push_back(std::to_string(number));
  for (const auto& shape : {launch.grid, launch.block, launch.cluster})
    parts.push_back(ir::formatShape(shape.value_or(ir::Dim3{})));
  parts.emplace_back(reinterpret_cast<const char*>(launch.arguments.data()),
                     launch.arguments.size() * sizeof(ir::ArgumentByte));
  llvm::append_range(parts, record.unit->flags);
  for (const auto& [path, bytes] : files) parts.insert(parts.end(), {path, bytes});
  return support::computeDigest(parts);
}

/// The entry holds the fix kind, the edit count, seven fields per edit, and then the `trialResults`
/// messages.
Cache::Entry serializeResult(const TrialResult& result) {
  const Fix fix = result.fix.value_or(Fix{});
  Cache::Entry entry{std::to_string(static_cast<int>(fix.kind)), std::to_string(fix.edits.size())};
  for (const diagnostics::TextEdit& edit : fix.edits)
    entry.insert(entry.end(),
                 {edit.location.file, std::to_string(edit.location.line),
                  std::to_string(edit.location.column), std::to_string(edit.location.endColumn),
                  edit.replacement, std::to_string(edit.offset), std::to_string(edit.length)});
  llvm::append_range(entry, result.trialResults);
  return entry;
}

TrialResult deserializeResult(const Cache::Entry& entry) {
  size_t nextIndex = 0;
  const auto readString = [&] { return entry.at(nextIndex++); };
  const auto readNumber = [&] { return static_cast<uint32_t>(std::stoul(readString())); };
  Fix fix{static_cast<Fix::Kind>(readNumber()), std::vector<diagnostics::TextEdit>(readNumber())};
  for (diagnostics::TextEdit& edit : fix.edits)
    edit = {{readString(), readNumber(), readNumber(), readNumber()},
            readString(),
            readNumber(),
            readNumber()};
  return {{entry.begin() + static_cast<ptrdiff_t>(nextIndex), entry.end()},
          fix.edits.empty() ? std::nullopt : std::optional(fix)};
}

}  // namespace

launch::PartialLaunch makeExplicitLaunch(const ir::Launch& launch) {
  return {launch.grid, launch.block, launch.cluster, launch.dynamicSharedBytes, launch.arguments};
}

bool hasFixStrategy(const diagnostics::Diagnostic& finding) {
  // A finding without a source line has no code to edit. A precompiled library can have thousands
  // of such findings.
  return getFixStrategy(finding.rule) != nullptr && finding.location.line != 0;
}

void tryFix(FindingRecord& record, const driver::Pipeline& pipeline) {
  toolchain::Overlay files = record.unit->overlay;
  std::vector<std::string> diskPaths = *record.files;
  std::erase_if(diskPaths, [&](const std::string& path) { return files.contains(path); });
  files.merge(readFiles(diskPaths));
  const Cache cache = pipeline.request.getCache();
  const std::string key = computeCacheKey(record, files, pipeline);
  std::optional<Cache::Entry> entry = cache.loadEntry(key);
  if (!entry) {
    FixTrial trial(record, pipeline, files);
    cache.storeEntry(key,
                     entry.emplace(serializeResult(getFixStrategy(record.diagnostic.rule)(trial))));
  }
  TrialResult result = deserializeResult(*entry);
  if (result.fix)
    for (const diagnostics::TextEdit& edit : result.fix->edits)
      record.fileDigests[support::getRealPath(edit.location.file)] =
          support::computeDigest(files.at(support::getRealPath(edit.location.file)));
  record.diagnostic.trialResults = std::move(result.trialResults);
  record.diagnostic.fix = std::move(result.fix);
}

void mergeByFix(std::vector<FindingRecord>& records) {
  std::vector<FindingRecord> merged;
  for (FindingRecord& record : records) {
    const std::optional<Fix>& fix = record.diagnostic.fix;
    const auto existing =
        !fix ? merged.end() : llvm::find_if(merged, [&](const FindingRecord& other) {
          return other.diagnostic.fix && other.diagnostic.fix->edits == fix->edits;
        });
    if (existing == merged.end())
      merged.push_back(std::move(record));
    else
      existing->diagnostic.sameCauseLocations.push_back(record.diagnostic.location);
  }
  records = std::move(merged);
}

}  // namespace warplint::fixit
