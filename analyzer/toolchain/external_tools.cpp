#include "analyzer/toolchain/external_tools.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <unistd.h>

#include <cstring>

#include "analyzer/support/process.h"
#include "passes/ir/error.h"

namespace warplint::toolchain {
namespace {

using llvm::StringRef;
using llvm::sys::Process;

std::string getSearchPath() {
  return Process::GetEnv("PATH").value_or("/usr/local/bin:/usr/bin:/bin");
}

std::optional<std::string> findInDirectories(const std::string& name,
                                             const std::string& directories) {
  llvm::SmallVector<StringRef> directoryList;
  llvm::SplitString(directories, directoryList, ":");
  if (directoryList.empty()) return std::nullopt;
  const auto match = llvm::sys::findProgramByName(name, directoryList);
  return match ? std::optional(*match) : std::nullopt;
}

std::string getProgramPrefix(const std::string& program) {
  return llvm::sys::path::parent_path(llvm::sys::path::parent_path(support::getRealPath(program)))
      .str();
}

/// Returns the program given by the environment variable `variable` if that is set, and otherwise
/// searches PATH and the toolkit directories for `name`. `installHint` is added to the error
/// message.
std::string findTool(const std::string& name, const std::string& variable,
                     const std::string& installHint) {
  if (const auto overridePath = Process::GetEnv(variable); overridePath && !overridePath->empty()) {
    const auto match = findInDirectories(*overridePath, getSearchPath() + ":.");
    if (!match || !llvm::sys::fs::can_execute(*match))
      throw ir::Error(variable + " is set to '" + *overridePath +
                      "', which is not an executable. " + installHint);
    return *match;
  }
  std::string directories = getSearchPath();
  for (const std::string& toolkit : getToolkitDirectories()) directories += ":" + toolkit + "/bin";
  // Debian appends the major version to the names of LLVM programs.
  for (const std::string& candidate : {name + "-22", name})
    if (const auto match = findInDirectories(candidate, directories)) return *match;
  throw ir::Error("cannot find " + name + ". " + installHint + " Then put it on PATH, or set " +
                  variable + " to it.");
}

}  // namespace

std::string getInstallPrefix() {
  return getProgramPrefix(llvm::sys::fs::getMainExecutable(nullptr, nullptr));
}

std::vector<std::string> getToolkitDirectories() {
  std::vector<std::string> directories;
  for (const char* root : {"CUDA_HOME", "CUDA_PATH"})
    if (const auto directory = Process::GetEnv(root)) directories.push_back(*directory);
  if (const auto nvcc = findInDirectories("nvcc", getSearchPath()))
    directories.push_back(getProgramPrefix(*nvcc));
  directories.insert(directories.end(),
                     {"/usr/local/cuda", "/usr/lib/cuda", getInstallPrefix() + "/tools",
                      getInstallPrefix() + "/tools/cupti"});
  return directories;
}

std::string findNvcc() {
  return findTool("nvcc", "NVCC",
                  "It compiles .cu files, and comes with the CUDA Toolkit "
                  "(https://developer.nvidia.com/cuda-downloads) and conda-forge's cuda-nvcc.");
}

std::string findNvdisasm() {
  return findTool(
      "nvdisasm", "NVDISASM",
      "It comes with the full CUDA Toolkit and conda-forge's cuda-nvdisasm; in warplint's "
      "source directory, 'make' installs it.");
}

std::string findPtxas() {
  return findTool("ptxas", "PTXAS",
                  "It compiles PTX, and comes with nvcc; '--level ptx' does not need it.");
}

std::string findClang() {
  return findTool("clang++", "CLANG",
                  "It is in Debian's clang-22; '--compiler nvcc' does not need it.");
}

std::string findToolkitForClang() {
  std::vector<std::string> directories = getToolkitDirectories();
  // The ptxas on PATH may be a wrapper script outside any toolkit, so the other candidates are
  // still needed.
  directories.insert(directories.begin(), getProgramPrefix(findPtxas()));
  for (const std::string& directory : directories)
    if (llvm::sys::fs::is_directory(directory + "/nvvm/libdevice")) return directory;
  throw ir::Error("cannot find the CUDA Toolkit that clang needs. Set CUDA_HOME to its directory.");
}

std::string findLlc() {
  return findTool("llc", "LLC", "It compiles LLVM's IR, and is in Debian's llvm-22.");
}

std::string findOnPath(const std::string& name) {
  return findInDirectories(name, getSearchPath()).value_or(name);
}

std::string getProgramFingerprint(const std::string& path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status)) return path;
  return support::getRealPath(path) + " " + std::to_string(status.getSize()) + " " +
         std::to_string(status.getLastModificationTime().time_since_epoch().count());
}

ProcessResult runProgram(const std::vector<std::string>& command,
                         const support::TemporaryDirectory& scratch,
                         std::map<std::string, std::string> environment) {
  environment.insert({{"PATH", getSearchPath()}, {"TMPDIR", scratch.getPath()}});
  const std::string output = scratch / "stdout";
  const std::string errors = scratch / "stderr";
  const measurement::ExitStatus exitStatus =
      support::runProcess({command, std::move(environment), {"/dev/null", output, errors}});
  if (exitStatus.signal != 0)
    throw ir::Error(command.front() +
                    " was terminated by a signal: " + strsignal(exitStatus.signal));
  return {exitStatus.exitCode, support::readFile(output), support::readFile(errors)};
}

}  // namespace warplint::toolchain
