#include "analyzer/measure/supervise.h"

#include <fcntl.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringRef.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "analyzer/support/process.h"
#include "passes/ir/error.h"
#include "runtime/measurement/file_descriptor.h"

namespace warplint::measure {
namespace {

int checkSystemCall(int result, const char* operation) {
  if (result < 0) throw ir::Error(std::string("cannot ") + operation + ": " + std::strerror(errno));
  return result;
}

void listenOnSpoolSocket(const std::string& spoolPath, int listener) {
  const measurement::FileDescriptor directory(
      checkSystemCall(open(spoolPath.c_str(), O_PATH | O_CLOEXEC), "open the spool"));
  const sockaddr_un address = measurement::protocol::getSocketAddress(directory);
  checkSystemCall(bind(listener, reinterpret_cast<const sockaddr*>(&address), sizeof address),
                  "bind a socket");
  checkSystemCall(listen(listener, SOMAXCONN), "listen to the collector");
}

void serveQuery(
    int listener,
    llvm::function_ref<measurement::protocol::FilterResponse(const std::string&)> answerQuery) {
  const measurement::FileDescriptor connection(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC));
  std::string symbol;
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0; (size = read(connection, buffer.data(), buffer.size())) > 0;)
    symbol.append(buffer.data(), static_cast<size_t>(size));
  const measurement::protocol::FilterResponse reply = answerQuery(symbol);
  send(connection, &reply, 1, MSG_NOSIGNAL);
}

}  // namespace

measurement::ExitStatus superviseProgram(
    const SupervisorOptions& options,
    llvm::function_ref<measurement::protocol::FilterResponse(const std::string& symbol)>
        answerQuery) {
  sigset_t watchedSignals;
  sigset_t previousMask;
  sigemptyset(&watchedSignals);
  sigaddset(&watchedSignals, SIGCHLD);
  // Skip ignored signals, such as SIGHUP under nohup: blocking one would cause it to be queued.
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP})
    if (!support::isSignalIgnored(signal)) sigaddset(&watchedSignals, signal);

  pthread_sigmask(SIG_BLOCK, &watchedSignals, &previousMask);
  const llvm::scope_exit maskRestorer(
      [&] { pthread_sigmask(SIG_SETMASK, &previousMask, nullptr); });
  const measurement::FileDescriptor signals(
      checkSystemCall(signalfd(-1, &watchedSignals, SFD_CLOEXEC | SFD_NONBLOCK), "watch signals"));
  const measurement::FileDescriptor listener(
      checkSystemCall(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "create a socket"));
  listenOnSpoolSocket(options.spoolPath, listener);

  const pid_t child =
      support::startProcess({options.command, options.environment, {}, options.redirectOutput});
  int receivedSignal = 0;
  int status = 0;
  for (bool running = true; running;) {
    std::array<pollfd, 2> events{{{signals, POLLIN, 0}, {listener, POLLIN, 0}}};
    poll(events.data(), events.size(), -1);
    if (events[1].revents != 0) serveQuery(listener, answerQuery);
    for (signalfd_siginfo info{}; read(signals, &info, sizeof info) > 0;) {
      if (info.ssi_signo == SIGCHLD) continue;
      receivedSignal = static_cast<int>(info.ssi_signo);
      // A signal from the terminal (SI_KERNEL) has already been delivered to the program.
      if (info.ssi_code != SI_KERNEL) kill(child, receivedSignal);
    }
    running = waitpid(child, &status, WNOHANG) == 0;
  }
  if (WIFSIGNALED(status)) return {0, WTERMSIG(status)};
  return {WEXITSTATUS(status), receivedSignal};
}

}  // namespace warplint::measure
