#include "analyzer/cli/command.h"
#include "analyzer/lsp/server.h"

namespace warplint::cli {

CommandHandler defineLspCommand(CLI::App& command) {
  const auto request = std::make_shared<check::CheckRequest>();
  request->isTrusted = false;
  request->maxIncluders = 2;
  addAnalysisOptions(command, *request);
  command.add_flag("--trust", request->isTrusted,
                   "Use the workspace's compiler flags even if they can execute programs");
  command.add_flag("--stdio")->description(
      "Accepted for client compatibility; stdio is the only transport");
  return [request](const std::vector<std::string>& trailingArguments) {
    request->compilerFlags = trailingArguments;
    return lsp::runServer(*request) ? 0 : 1;
  };
}

}  // namespace warplint::cli
