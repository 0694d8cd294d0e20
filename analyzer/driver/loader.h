// Loads the kernels of one input file.
#pragma once

#include "analyzer/driver/module_reader.h"
#include "analyzer/source/call_sites.h"

namespace warplint::driver {

struct LoadedInput {
  /// The selected kernels. Their profiles are not computed yet.
  std::vector<PendingKernel> kernels;
  /// Symbols of all kernels in the input, including those that the filter rejected.
  std::vector<std::string> symbols;
  /// Messages about code that is missing from `kernels`.
  std::vector<std::string> errors;
  std::vector<std::string> notes;
  /// The user's source files (not library headers) that the input was built from, as far as they
  /// are known.
  std::vector<std::shared_ptr<const source::Source>> files;
  std::shared_ptr<const source::CallSites> callSites;
};

/// Loads the kernels of `unit` that pass `filter`. Throws an `Error` that names the input and the
/// cause.
LoadedInput loadInput(const project::InputUnit& unit, const AnalysisRequest& request,
                      const project::KernelFilter& filter);

}  // namespace warplint::driver
