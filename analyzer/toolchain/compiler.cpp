// The cache key of a compilation covers the source path, the flags and the tools. The entry lists
// the files that the compiler read, and is valid only while their hash is unchanged.
#include "analyzer/toolchain/compiler.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include <map>
#include <set>

#include "analyzer/toolchain/external_tools.h"
#include "passes/ir/error.h"

namespace warplint::toolchain {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

enum CacheEntryField : uint8_t { kCubin, kFailure, kInputsDigest, kFirstInput };

std::string getEnvironmentVariable(const char* name) {
  return llvm::sys::Process::GetEnv(name).value_or("");
}

std::string computeCacheKey(const std::vector<std::string>& command, const CompilerFlags& flags,
                            const std::string& source, const Overlay& overlay) {
  std::vector<std::string> hashInputs = command;
  for (const auto& [file, bytes] : overlay) hashInputs.insert(hashInputs.end(), {file, bytes});
  hashInputs.insert(hashInputs.end(),
                    {"cubin 2", support::getRealPath("."), source, support::getRealPath(source)});
  const std::string toolDirectory = path::parent_path(support::getRealPath(command.front())).str();
  const std::string clangPtxas =
      llvm::is_contained(command, "--cuda-device-only") ? findPtxas() : "";
  const std::string hostCompiler =
      !flags.hostCompiler.empty() ? flags.hostCompiler : getEnvironmentVariable("NVCC_CCBIN");
  for (const std::string& program :
       {command.front(), toolDirectory + "/ptxas", clangPtxas, toolDirectory + "/../nvvm/bin/cicc",
        findOnPath("gcc"), findOnPath(hostCompiler.empty() ? "g++" : hostCompiler),
        hostCompiler + "/gcc"})
    hashInputs.push_back(getProgramFingerprint(program));
  for (const char* name :
       {"CPATH", "CPLUS_INCLUDE_PATH", "INCLUDES", "PTXAS_FLAGS", "CUDAFE_FLAGS"})
    hashInputs.push_back(getEnvironmentVariable(name));
  return support::computeDigest(hashInputs);
}

/// Returns the prerequisites of `rule`, a Makefile dependency rule written by the preprocessor.
std::vector<std::string> parsePrerequisites(StringRef rule) {
  std::vector<std::string> files(1);
  for (StringRef remaining = rule.split(": ").second; !remaining.empty();
       remaining = remaining.drop_front()) {
    const bool isEscaped =
        remaining.starts_with("\\ ") || remaining.starts_with("\\#") || remaining.starts_with("$$");
    if (isEscaped || remaining.starts_with("\\\n")) remaining = remaining.drop_front();
    if (isEscaped || !llvm::isSpace(remaining.front()))
      files.back() += remaining.front();
    else
      files.emplace_back();
  }
  std::erase(files, "");
  return files;
}

/// Hashes the contents of `inputs` and the paths of the files that could shadow them, because a new
/// header earlier on the include path changes the result just as an edit does. Returns nullopt if
/// an input is missing.
std::optional<std::string> computeInputsDigest(llvm::ArrayRef<std::string> inputs,
                                               const std::string& source,
                                               const CompilerFlags& flags) {
  std::set<std::string> directories(flags.includeDirectories.begin(),
                                    flags.includeDirectories.end());
  directories.insert(path::parent_path(support::getRealPath(source)).str());
  std::map<std::string, std::vector<std::string>> suffixesByComponent;
  std::vector<std::string> hashInputs;
  for (const std::string& input : inputs) {
    const auto contents = support::tryReadFile(input);
    if (!contents) return std::nullopt;
    hashInputs.push_back(support::computeDigest(*contents));
    // The #include directive may have named any suffix of the path.
    for (auto component = path::rbegin(input);
         component != path::rend(input) && *component != ".." && *component != "/"; ++component)
      suffixesByComponent[component->str()].emplace_back(component->data());
  }
  for (const std::string& directory : directories)
    for (const auto& [firstComponent, suffixes] : suffixesByComponent)
      if (fs::exists(llvm::Twine(directory) + "/" + firstComponent))
        for (const std::string& suffix : suffixes)
          if (fs::exists(llvm::Twine(directory) + "/" + suffix))
            hashInputs.push_back((llvm::Twine(directory) + "/" + suffix).str());
  return support::computeDigest(hashInputs);
}

bool isModifiedSince(const std::string& file, llvm::sys::TimePoint<> time) {
  fs::file_status status;
  return fs::status(file, status) || status.getLastModificationTime() > time;
}

/// Returns a path for `source` that is safe to pass to nvcc, which passes file names to a shell and
/// splits them at commas. If the real path has special characters, this is a wrapper file in
/// `scratch` that includes it.
std::string makeShellSafePath(const std::string& source,
                              const support::TemporaryDirectory& scratch) {
  std::string resolvedPath = support::getRealPath(source);
  if (llvm::all_of(resolvedPath,
                   [](char c) { return llvm::isAlnum(c) || StringRef("/._-+").contains(c); }))
    return resolvedPath;
  if (resolvedPath.find_first_of("\"\n\r") != std::string::npos)
    throw ir::Error(
        "ptxas rejects line information for a path with a double quote or a line break in it");
  support::writeFile(scratch / "input.cu", "#include \"" + resolvedPath + "\"\n");
  return scratch / "input.cu";
}

std::vector<std::string> buildCommand(const CompileJob& job) {
  const bool emitPtx = job.level == ir::CodeLevel::Ptx;
  // Unlike nvcc, clang does not optimize by default, so it needs -O3.
  if (job.compiler == Compiler::Clang)
    return {findClang(),
            emitPtx ? "-S" : "-c",
            "-x",
            "cuda",
            "--cuda-device-only",
            "--cuda-gpu-arch=" + job.target,
            "--cuda-path=" + findToolkitForClang(),
            "-Wno-unknown-cuda-version",
            "-O3",
            "-gline-tables-only"};
  const auto virtualTarget = job.flags.virtualTargets.find(job.target);
  const bool hasNoVirtualTarget = virtualTarget == job.flags.virtualTargets.end();
  std::vector<std::string> command{
      findNvcc(), emitPtx ? "-ptx" : "-cubin", "-x", "cu",
      "-arch=" + (hasNoVirtualTarget ? job.target : virtualTarget->second)};
  if (!hasNoVirtualTarget && !emitPtx) command.push_back("-code=" + job.target);
  if (!job.flags.isDeviceDebug) command.emplace_back("-lineinfo");
  return command;
}

/// Returns true if `failure` is caused by the code itself and can be cached, unlike a full disk or
/// a missing header.
bool isDeterministicFailure(StringRef failure) {
  return (failure.contains(" detected in the compilation of ") &&
          !failure.contains_insensitive("catastrophic")) ||
         failure.contains("Unresolved extern function");
}

CompileResult unpackCacheEntry(support::Cache::Entry entry) {
  if (!entry[kFailure].empty()) throw ir::Error(entry[kFailure]);
  return {std::move(entry[kCubin]), {entry.begin() + kFirstInput, entry.end()}};
}

}  // namespace

CompileResult compileSource(const CompileJob& job, const support::Cache& cache) {
  const std::string& source = job.source;
  const CompilerFlags& flags = job.flags;
  const Overlay& overlay = job.overlay;
  const bool useClang = job.compiler == Compiler::Clang;
  std::vector<std::string> command = buildCommand(job);
  command.insert(command.end(), flags.forwardedFlags.begin(), flags.forwardedFlags.end());
  const std::string key = computeCacheKey(command, flags, source, overlay);
  if (auto entry = cache.loadEntry(key);
      entry && entry->size() > kFirstInput &&
      computeInputsDigest(llvm::ArrayRef(*entry).drop_front(kFirstInput), source, flags) ==
          (*entry)[kInputsDigest])
    return unpackCacheEntry(std::move(*entry));

  const support::TemporaryDirectory scratch;
  const std::string overlayRoot = overlay.empty() ? "" : writeOverlay(overlay, scratch);
  const std::string safePath =
      makeShellSafePath(overlayRoot + support::getRealPath(source), scratch);
  // The overlay copies precede the original files on the include path.
  for (const std::string& directory : llvm::reverse(flags.includeDirectories))
    if (!overlayRoot.empty())
      command.insert(command.begin() + 1, "-I" + overlayRoot + support::getRealPath(directory));
  // nvcc's own -MD would preprocess the file a second time, for the host.
  if (useClang)
    command.insert(command.end(), {"-MD", "-MT", "cubin", "-MF", scratch / "inputs"});
  else
    command.insert(command.end(), {"-Xcompiler", "-MD,-MT,cubin,-MF," + (scratch / "inputs")});
  command.insert(command.end(), {"-o", scratch / "cubin", safePath});
  const auto startTime = std::chrono::system_clock::now();
  const ProcessResult result =
      runProgram(command, scratch, {{kPrependFlagsVariable, ""}, {kAppendFlagsVariable, ""}});
  const std::optional<std::string> cubin = support::tryReadFile(scratch / "cubin");
  const std::string failure = result.exitCode == 0 && cubin
                                  ? ""
                                  : std::string(useClang ? "clang" : "nvcc") +
                                        " failed to compile it:\n" +
                                        StringRef(result.errors + result.output).rtrim().str();
  if (!failure.empty() && !isDeterministicFailure(failure)) throw ir::Error(failure);

  std::vector<std::string> inputs =
      parsePrerequisites(support::tryReadFile(scratch / "inputs").value_or(""));
  std::erase(inputs, safePath);
  for (std::string& input : inputs) input = stripOverlayPrefix(input);
  inputs.push_back(support::getRealPath(source));
  const auto digest = computeInputsDigest(inputs, source, flags);
  support::Cache::Entry entry{cubin.value_or(""), failure, digest.value_or("")};
  llvm::append_range(entry, inputs);
  // Do not cache the result if an input was modified during the compilation, since the digest may
  // not describe what was compiled.
  if (digest && inputs.size() > 1 && llvm::none_of(inputs, [&](const std::string& file) {
        return isModifiedSince(file, startTime);
      }))
    cache.storeEntry(key, entry);
  return unpackCacheEntry(std::move(entry));
}

}  // namespace warplint::toolchain
