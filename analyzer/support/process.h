// Starts child processes, and implements process-wide cancellation, which terminates the children
// and unwinds running work with an exception.
#pragma once

#include <sys/types.h>

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "runtime/measurement/measurement.h"

namespace warplint::support {

struct Invocation {
  std::vector<std::string> command;
  /// Environment variables that override the inherited ones.
  std::map<std::string, std::string> environment{};
  /// The files for stdin, stdout and stderr. If empty, the child inherits this process's streams
  /// and terminal.
  std::vector<std::string> streamPaths{};
  /// True to redirect the child's stdout to its stderr.
  bool redirectStdoutToStderr = false;
};

/// Starts `invocation` without a shell. Throws an `Error` if it cannot be started.
pid_t startProcess(const Invocation& invocation);
/// Starts `invocation` and waits for it to exit. Throws `CancellationError` if cancellation is
/// requested.
measurement::ExitStatus runProcess(const Invocation& invocation);

/// Thrown to unwind cancelled work. It does not derive from `Error`, because it does not indicate a
/// problem with the input.
struct CancellationError : std::runtime_error {
  CancellationError() : std::runtime_error("cancelled") {}
};

/// Sets the cancellation flag and terminates all running children. It is async-signal-safe.
void requestCancellation();
/// Clears the cancellation flag so that new work can start, unless a signal caused the
/// cancellation.
void resetCancellation();
bool isCancelled();
void throwIfCancelled();

/// Returns true if `signal` is ignored, as SIGHUP is under nohup.
bool isSignalIgnored(int signal);

/// Makes SIGINT, SIGTERM and SIGHUP request cancellation, so that no child process or temporary
/// directory is left behind. A second signal of the same kind terminates the process.
void installSignalHandlers();
/// Terminates the process with the signal that caused the cancellation, if there was one.
void reraiseCaughtSignal();

}  // namespace warplint::support
