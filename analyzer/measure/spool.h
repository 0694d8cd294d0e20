// The spool directory, to which the processes of one run write their results. See
// runtime/protocol.h.
#pragma once

#include "analyzer/binary/cubin.h"
#include "analyzer/support/files.h"
#include "runtime/measurement/measurement.h"

namespace warplint::measure {

class Spool {
 public:
  [[nodiscard]] std::string getPath() const { return support::getRealPath(directory_.getPath()); }

  /// Returns true if a kernel called `symbol` calls printf in any cubin spooled so far.
  bool callsPrintf(const std::string& symbol);

  /// Merges the results of all processes, including the cubins of the kernels that they launched.
  measurement::Measurement readResults();

 private:
  /// Returns the sorted names, without extension, of the files that end in `extension`.
  [[nodiscard]] std::set<std::string> listFileStems(llvm::StringRef extension) const;
  /// Returns null if `cubin` has no kernel called `symbol`.
  const binary::KernelEntry* findKernel(const std::string& cubin, const std::string& symbol);
  std::string findCubin(const std::string& symbol, const std::set<std::string>& loadedCubins);

  support::TemporaryDirectory directory_;
  std::map<std::string, std::map<std::string, binary::KernelEntry>> kernelsByCubin_;
};

}  // namespace warplint::measure
