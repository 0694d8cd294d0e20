// Locates and runs the CUDA Toolkit and LLVM programs.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "analyzer/support/files.h"

namespace warplint::toolchain {

/// Returns the installation prefix of warplint: the directory that contains its bin and lib
/// directories.
std::string getInstallPrefix();

/// Returns the candidate CUDA Toolkit directories, most likely first. The last ones are those that
/// `make` installs into.
std::vector<std::string> getToolkitDirectories();

/// Each of these functions throws an `Error` with installation instructions if the tool is missing.
std::string findNvcc();
std::string findNvdisasm();
std::string findPtxas();
std::string findClang();
std::string findToolkitForClang();
std::string findLlc();

/// Returns the path of the program `name` on the PATH that child processes get, or `name` itself if
/// it is not found.
std::string findOnPath(const std::string& name);

/// Returns a string that changes whenever the program at `path` does: its real path, size and
/// modification time.
std::string getProgramFingerprint(const std::string& path);

struct ProcessResult {
  int exitCode = 0;
  std::string output;
  std::string errors;
};

/// Runs `command` without a shell and with empty stdin, and captures its output. Its temporary
/// files go in `scratch`. Throws an `Error` if a signal terminates it.
ProcessResult runProgram(const std::vector<std::string>& command,
                         const support::TemporaryDirectory& scratch,
                         std::map<std::string, std::string> environment = {});

}  // namespace warplint::toolchain
