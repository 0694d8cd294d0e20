#include "analyzer/support/process.h"

#include <fcntl.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Signals.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <functional>

#include "passes/ir/error.h"

namespace warplint::support {
namespace {

std::atomic<bool> cancellationRequested;
std::atomic<int> caughtSignal;
/// The `kill` argument for each running child: its PID, or its negated process group ID. Zero marks
/// a free slot. There is one slot for each thread that -j allows.
std::array<std::atomic<pid_t>, 4096> killTargets;

std::vector<char*> makePointerArray(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  for (size_t i = 0; i < strings.size(); ++i) pointers[i] = strings[i].data();
  return pointers;
}

/// Sends SIGKILL to a process group (negative `target`). A child that shares the terminal gets
/// SIGTERM instead, so that it can clean up.
void terminateProcess(pid_t target) { kill(target, target < 0 ? SIGKILL : SIGTERM); }

/// The signal that interrupts the main thread. SIGURG is ignored by default, and nothing else sends
/// it to this process.
constexpr int kWakeSignal = SIGURG;

void handleSignal(int signal) {
  caughtSignal = signal;
  requestCancellation();
  // Unblock the main thread if it is reading stdin, whichever thread received the signal: its read
  // restarts on /dev/null and returns end of file.
  const int savedErrno = errno;
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  tgkill(getpid(), getpid(), kWakeSignal);
  errno = savedErrno;
}

}  // namespace

pid_t startProcess(const Invocation& invocation) {
  std::vector<std::string> command = invocation.command;
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry)
    if (!invocation.environment.contains(llvm::StringRef(*entry).split('=').first.str()))
      environment.emplace_back(*entry);
  for (const auto& [name, value] : invocation.environment)
    environment.emplace_back(name).append("=").append(value);

  sigset_t emptyMask;
  sigemptyset(&emptyMask);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &emptyMask);
  // A child in its own process group can be killed together with its descendants.
  posix_spawnattr_setflags(
      &attributes,
      POSIX_SPAWN_SETSIGMASK | (invocation.streamPaths.empty() ? 0 : POSIX_SPAWN_SETPGROUP));
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int descriptor = 0; const std::string& file : invocation.streamPaths) {
    posix_spawn_file_actions_addopen(&actions, descriptor, file.c_str(),
                                     descriptor == 0 ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC,
                                     S_IRUSR | S_IWUSR);
    ++descriptor;
  }
  if (invocation.redirectStdoutToStderr)
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, command.front().c_str(), &actions, &attributes,
                   makePointerArray(command).data(), makePointerArray(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw ir::Error("cannot run " + command.front() + ": " + std::strerror(error));
  return child;
}

measurement::ExitStatus runProcess(const Invocation& invocation) {
  throwIfCancelled();
  const pid_t child = startProcess(invocation);
  const pid_t target = invocation.streamPaths.empty() ? child : -child;
  auto* slot = std::ranges::find_if(killTargets, [&](std::atomic<pid_t>& candidate) {
    pid_t expected = 0;
    return candidate.compare_exchange_strong(expected, target);
  });
  if (isCancelled()) terminateProcess(target);
  // Wait without reaping the child, so that its PID cannot be reused while `requestCancellation`
  // may still signal it.
  for (siginfo_t info{};
       waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOWAIT) != 0 && errno == EINTR;)
    continue;
  if (slot != killTargets.end()) *slot = 0;
  int status = 0;
  waitpid(child, &status, 0);
  throwIfCancelled();
  return WIFSIGNALED(status) ? measurement::ExitStatus{0, WTERMSIG(status)}
                             : measurement::ExitStatus{WEXITSTATUS(status), 0};
}

void requestCancellation() {
  cancellationRequested = true;
  for (const std::atomic<pid_t>& child : killTargets)
    if (const pid_t target = child) terminateProcess(target);
}

void resetCancellation() { cancellationRequested = caughtSignal != 0; }

bool isCancelled() { return cancellationRequested; }

void throwIfCancelled() {
  if (isCancelled()) throw CancellationError();
}

bool isSignalIgnored(int signal) {
  struct sigaction currentAction{};
  sigaction(signal, nullptr, &currentAction);
  return currentAction.sa_handler == SIG_IGN;
}

void installSignalHandlers() {
  // If SIGCHLD were inherited as ignored, children would be reaped automatically and their exit
  // status lost.
  std::signal(SIGCHLD, SIG_DFL);
  std::signal(kWakeSignal, [](int) {});
  std::vector ignoredSignals{SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  std::erase_if(ignoredSignals, std::not_fn(isSignalIgnored));
  struct sigaction action{};
  action.sa_handler = handleSignal;
  action.sa_flags = static_cast<int>(SA_RESETHAND);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaction(signal, &action, nullptr);
  // Signals that were ignored, as under nohup, must stay ignored. LLVM would install its handlers
  // on them when the first temporary file is created, so make it install them now, before SIG_IGN
  // is restored.
  llvm::sys::SetInterruptFunction(nullptr);
  for (const int signal : ignoredSignals) std::signal(signal, SIG_IGN);
}

void reraiseCaughtSignal() {
  if (caughtSignal == 0) return;
  std::signal(caughtSignal, SIG_DFL);
  std::raise(caughtSignal);
}

}  // namespace warplint::support
