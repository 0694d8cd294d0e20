// Runs the user's program to completion while answering the injected collector's queries.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "runtime/measurement/measurement.h"

namespace warplint::measure {

struct SupervisorOptions {
  std::vector<std::string> command;
  /// Variables that are added to, or override, warplint's own environment.
  std::map<std::string, std::string> environment;
  /// Redirects the program's standard output to warplint's standard error.
  bool redirectOutput = false;
  std::string spoolPath;
};

/// Runs the program and returns its exit status. A signal that would terminate warplint is
/// delivered to the program instead, so that the results measured so far are kept. Throws an
/// `Error` if the program cannot be started.
measurement::ExitStatus superviseProgram(
    const SupervisorOptions& options,
    llvm::function_ref<measurement::protocol::FilterResponse(const std::string& symbol)>
        answerQuery);

}  // namespace warplint::measure
