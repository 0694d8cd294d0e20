// Parses the journal and the launch counters that one process wrote to the spool directory.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include "runtime/measurement/measurement.h"

namespace warplint::measurement {

/// Returns the cubin among `loadedCubins` that contains the kernel `symbol`, or an empty string.
using CubinFinder = llvm::function_ref<std::string(const std::string& symbol,
                                                   const std::set<std::string>& loadedCubins)>;

/// The result refers to cubins by id but does not contain their bytes. A truncated last line of
/// `journal` is ignored.
Measurement readJournal(llvm::StringRef journal, llvm::StringRef launchCounters,
                        CubinFinder findCubin);

}  // namespace warplint::measurement
