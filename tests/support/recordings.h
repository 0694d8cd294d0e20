// Loads kernel launches that were measured on an H200. See docs/testing.md.
#pragma once

#include <llvm/Support/JSON.h>

#include "analyzer/driver/analyze.h"
#include "passes/launch/inference.h"

namespace warplint::test {

/// Returns the sorted names of the recordings in tests/data/`directory`, such as
/// "reference/reduce".
std::vector<std::string> listRecordings(const std::string& directory);

/// One launch of a recording. `spec` is its entry in NAME.json, and `measured` its entry in
/// NAME.measured.json.
struct RecordedLaunch {
  ir::Kernel kernel;
  launch::PartialLaunch launch;
  llvm::json::Value measured;
  llvm::json::Value spec;
};

/// Loads and lifts the kernels in the file `path`, keyed by symbol.
std::map<std::string, ir::Kernel> loadKernels(const std::string& path,
                                              const std::optional<std::string>& target = {},
                                              ir::CodeLevel level = ir::CodeLevel::Sass);

/// Loads the launches of the recording `name`, with every argument specified except buffer
/// addresses. If `target` is set, the source is recompiled for that target instead of using the
/// stored cubin.
std::vector<RecordedLaunch> loadRecording(const std::string& name,
                                          const std::optional<std::string>& target = {},
                                          ir::CodeLevel level = ir::CodeLevel::Sass);

}  // namespace warplint::test
