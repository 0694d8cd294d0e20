#include "analyzer/lsp/server.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/LSP/Transport.h>

#include "analyzer/lsp/diagnostics.h"
#include "analyzer/project/include_graph.h"
#include "analyzer/report/findings.h"
#include "passes/ir/error.h"

namespace warplint::lsp {

using diagnostics::Diagnostic;
using measurement::JsonNode;

/// Raw JSON parameters of a message. LLVM's LSP structures lack several fields that the server
/// needs.
struct Message {
  llvm::json::Value value = nullptr;
};

static bool fromJSON(const llvm::json::Value& value, Message& message,
                     llvm::json::Path /*path*/) {  // NOLINT(readability-identifier-naming)
  message.value = value;
  return true;
}

namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;
using namespace std::chrono_literals;

/// The delay can be short, because the next keystroke cancels the compilation that this one starts.
constexpr auto kDebounceDelay = 60ms;
constexpr int kFullTextSync = 1;
constexpr int kWarningMessageType = 2;

class Server {
 public:
  Server(check::CheckRequest settings, llvm::lsp::MessageHandler& handler)
      : settings_(std::move(settings)),
        handler_(handler),
        publishDiagnostics_(handler.outgoingNotification<Value>("textDocument/publishDiagnostics")),
        showMessage_(handler.outgoingNotification<Value>("window/showMessage")) {
    handler.method("initialize", this, &Server::dispatchRequest<&Server::handleInitialize>);
    handler.method("shutdown", this, &Server::dispatchRequest<&Server::handleShutdown>);
    handler.method("textDocument/hover", this, &Server::dispatchRequest<&Server::handleHover>);
    handler.method("textDocument/inlayHint", this,
                   &Server::dispatchRequest<&Server::handleInlayHint>);
    handler.method("textDocument/codeLens", this,
                   &Server::dispatchRequest<&Server::handleCodeLens>);
    handler.method("textDocument/codeAction", this,
                   &Server::dispatchRequest<&Server::handleCodeAction>);
    handler.notification("initialized", this, &Server::dispatchNotification<&Server::watchFiles>);
    handler.notification("textDocument/didOpen", this,
                         &Server::dispatchNotification<&Server::handleDidOpen>);
    handler.notification("textDocument/didChange", this,
                         &Server::dispatchNotification<&Server::handleDidChange>);
    handler.notification("textDocument/didSave", this,
                         &Server::dispatchNotification<&Server::recheckAllDocuments>);
    handler.notification("textDocument/didClose", this,
                         &Server::dispatchNotification<&Server::handleDidClose>);
    handler.notification("workspace/didChangeWatchedFiles", this,
                         &Server::dispatchNotification<&Server::recheckAllDocuments>);
  }

  bool wasShutDown = false;

 private:
  template <Value (Server::*requestHandler)(const JsonNode&)>
  void dispatchRequest(const Message& message, llvm::lsp::Callback<Value> reply) {
    using llvm::lsp::ErrorCode;
    const std::lock_guard lock(mutex_);
    const bool isInitialized = worker_.has_value() || requestHandler == &Server::handleInitialize;
    if (!isInitialized || wasShutDown)
      return reply(llvm::make_error<llvm::lsp::LSPError>(
          "the server is not running",
          isInitialized ? ErrorCode::InvalidRequest : ErrorCode::ServerNotInitialized));
    try {
      reply((this->*requestHandler)(JsonNode(message.value, "params")));
    } catch (const ir::Error& error) {
      reply(llvm::make_error<llvm::lsp::LSPError>(error.what(), ErrorCode::InvalidParams));
    }
  }

  template <void (Server::*notificationHandler)(const JsonNode&)>
  void dispatchNotification(const Message& message) {
    const std::lock_guard lock(mutex_);
    try {
      if (worker_ && !wasShutDown) (this->*notificationHandler)(JsonNode(message.value, "params"));
    } catch (const ir::Error& error) {
      llvm::errs() << "warplint: " << error.what() << '\n';
    }
  }

  /// Returns the value at the slash-separated `path` in `object`, such as "a/b", or JSON null if
  /// there is none.
  static Value findJsonValue(const Object* object, llvm::StringRef path) {
    const auto [key, remainingPath] = path.split('/');
    const Value* value = object != nullptr ? object->get(key) : nullptr;
    return value == nullptr        ? nullptr
           : remainingPath.empty() ? *value
                                   : findJsonValue(value->getAsObject(), remainingPath);
  }

  [[nodiscard]] Value getClientCapability(const llvm::Twine& path) const {
    return findJsonValue(capabilities_.getAsObject(), path.str());
  }

  /// Sends a request to the client and ignores the response.
  void sendRequest(llvm::StringLiteral method, const Value& params) {
    handler_.outgoingRequest<Value, Message>(method,
                                             [](const Value&, llvm::Expected<Message> result) {
                                               llvm::consumeError(result.takeError());
                                             })(params, ++lastRequestId_);
  }

  void watchFiles(const JsonNode& /*params*/) {
    if (getClientCapability("workspace/didChangeWatchedFiles/dynamicRegistration") != true) return;
    const Object watcher{{"globPattern", "**/{warplint.toml,compile_commands.json}"}};
    sendRequest(
        "client/registerCapability",
        Object{{"registrations",
                Array{Object{{"id", "settings"},
                             {"method", "workspace/didChangeWatchedFiles"},
                             {"registerOptions", Object{{"watchers", Array{Object(watcher)}}}}}}}});
  }

  Value handleInitialize(const JsonNode& params) {
    if (worker_) throw ir::Error("the server is already initialized");
    settings_.isTrusted |=
        findJsonValue(&params.getObject(), "initializationOptions/trusted") == true;
    capabilities_ = findJsonValue(&params.getObject(), "capabilities");
    worker_.emplace(settings_, [this](const std::string& path,
                                      std::shared_ptr<const DocumentAnalysis> analysis) {
      handleAnalysis(path, std::move(analysis));
    });
    return Object{{"serverInfo", Object{{"name", "warplint"}}},
                  {"capabilities",
                   Object{{"textDocumentSync",
                           Object{{"openClose", true}, {"change", kFullTextSync}, {"save", true}}},
                          {"hoverProvider", true},
                          {"inlayHintProvider", true},
                          {"codeLensProvider", Object()},
                          {"codeActionProvider", Object{{"codeActionKinds", Array{"quickfix"}}}}}}};
  }

  Value handleShutdown(const JsonNode& /*params*/) {
    wasShutDown = true;
    return nullptr;
  }

  /// Returns the real path of the request's document, or an empty string if its URI is not a file
  /// URI.
  static std::string getDocumentPath(const JsonNode& params) {
    const auto uri = llvm::expectedToOptional(
        llvm::lsp::URIForFile::fromURI(params["textDocument"]["uri"].getString()));
    return uri ? support::getRealPath(uri->file().str()) : "";
  }

  void setText(const JsonNode& params, const std::string& text, std::chrono::milliseconds delay) {
    const std::string path = getDocumentPath(params);
    if (!project::isCudaSource(path) && !project::isHeader(path)) return;
    const JsonNode textDocument = params["textDocument"];
    const std::string uri = textDocument["uri"].getString();
    documents_[path] =
        documentsByUri_[path][uri] = {uri, textDocument.getObject().getInteger("version"), text,
                                      std::make_shared<source::Source>(path, text)};
    recheckDependents(path, delay);
  }

  void handleDidOpen(const JsonNode& params) {
    setText(params, params["textDocument"]["text"].getString(), 0ms);
  }

  void handleDidChange(const JsonNode& params) {
    params["contentChanges"].forEachItem([&](const JsonNode& contentChange) {
      setText(params, contentChange["text"].getString(), kDebounceDelay);
    });
  }

  void handleDidClose(const JsonNode& params) {
    const std::string path = getDocumentPath(params);
    if (!documents_.contains(path)) return;
    const std::string uri = params["textDocument"]["uri"].getString();
    DocumentMap& aliases = documentsByUri_[path];
    aliases.erase(uri);
    if (aliases.empty()) {
      worker_.value().cancelChecks(path);
      replaceAnalysis(path, nullptr);
      documents_.erase(path);
      documentsByUri_.erase(path);
    } else {
      publishDiagnostics_(Object{{"uri", uri}, {"diagnostics", Array()}});
      if (documents_[path].uri == uri) documents_[path] = aliases.begin()->second;
    }
    recheckDependents(path, 0ms);
  }

  void recheckAllDocuments(const JsonNode& /*params*/) { recheckDependents("", 0ms); }

  /// Schedules a check of `path` and of the open documents that include it, or of all open
  /// documents if `path` is empty. A document without a successful analysis is assumed to include
  /// every header.
  void recheckDependents(const std::string& path, std::chrono::milliseconds delay) {
    std::vector<std::string> stalePaths;
    toolchain::Overlay buffers;
    for (const auto& [documentPath, document] : documents_) {
      buffers[documentPath] = document.bytes;
      const auto previous = analyses_.find(documentPath);
      if (documentPath == path || path.empty() ||
          (previous == analyses_.end() || !previous->second->result.errors.empty()
               ? project::isHeader(path)
               : previous->second->result.sourcePaths.contains(path)))
        stalePaths.push_back(documentPath);
    }
    worker_.value().scheduleChecks(stalePaths, std::move(buffers), delay);
  }

  void handleAnalysis(const std::string& path, std::shared_ptr<const DocumentAnalysis> analysis) {
    const std::lock_guard lock(mutex_);
    const auto openDocument = documents_.find(path);
    if (wasShutDown || openDocument == documents_.end() ||
        openDocument->second.bytes != analysis->buffers.at(path))
      return;
    std::vector<std::string> rejectedFlags;
    for (const std::string& flag : analysis->result.rejectedFlags)
      if (reportedFlags_.insert(flag).second) rejectedFlags.push_back(flag);
    if (!rejectedFlags.empty())
      showMessage_(Object{
          {"type", kWarningMessageType},
          {"message", report::sanitizeText(
                          "warplint ignores workspace compiler flags that can execute programs: " +
                          llvm::join(rejectedFlags, ", ") +
                          ". To use them, trust the workspace, or start the server as 'warplint "
                          "lsp --trust'.")}});
    replaceAnalysis(path, std::move(analysis));
    if (getClientCapability("workspace/codeLens/refreshSupport") == true)
      sendRequest("workspace/codeLens/refresh", nullptr);
    if (getClientCapability("workspace/inlayHint/refreshSupport") == true)
      sendRequest("workspace/inlayHint/refresh", nullptr);
  }

  /// Replaces the analysis of `path`, or removes it if `analysis` is null, and republishes the
  /// diagnostics of every file with findings in the old or the new analysis.
  void replaceAnalysis(const std::string& path, std::shared_ptr<const DocumentAnalysis> analysis) {
    std::set<std::string> files{path};
    for (const auto& candidate : {analyses_[path], analysis})
      for (const Diagnostic& finding :
           candidate ? llvm::ArrayRef(candidate->result.findings) : llvm::ArrayRef<Diagnostic>())
        files.insert(support::getRealPath(finding.location.file));
    if (analysis)
      analyses_[path] = std::move(analysis);
    else
      analyses_.erase(path);
    for (const std::string& file : files) {
      const auto openDocument = documents_.find(file);
      Array lspDiagnostics =
          analyses_.contains(file)
              ? makeCoverageDiagnostics(*analyses_.at(file), file, *openDocument->second.source)
              : Array();
      forEachFinding(file, [&](const Diagnostic& finding, const DocumentAnalysis&) {
        lspDiagnostics.push_back(makeLspDiagnostic(finding, documents_));
      });
      Object params{{"uri", getUri(file, documents_)}, {"diagnostics", std::move(lspDiagnostics)}};
      if (file == path && openDocument->second.version)
        params["version"] = openDocument->second.version;
      publishDiagnostics_(std::move(params));
    }
  }

  /// Returns all analyses, with that of `file` first, because the analysis of a file that includes
  /// it may be older.
  [[nodiscard]] std::vector<const DocumentAnalysis*> getOrderedAnalyses(
      const std::string& file) const {
    std::vector<const DocumentAnalysis*> analyses;
    for (const auto& [path, analysis] : analyses_)
      analyses.insert(path == file ? analyses.begin() : analyses.end(), analysis.get());
    return analyses;
  }

  void forEachFinding(
      const std::string& file,
      llvm::function_ref<void(const Diagnostic&, const DocumentAnalysis&)> visitor) const {
    std::set<std::pair<std::string, uint32_t>> seenFindings;
    for (const DocumentAnalysis* analysis : getOrderedAnalyses(file))
      for (const Diagnostic& finding : analysis->result.findings)
        if (support::getRealPath(finding.location.file) == file &&
            seenFindings.emplace(finding.rule, finding.location.line).second)
          visitor(finding, *analysis);
  }

  /// Calls `visitor` for each annotation of the request's document, with the line's number and text
  /// in the current buffer.
  void forEachAnnotation(
      const JsonNode& params,
      llvm::function_ref<void(uint32_t, llvm::StringRef, const LineAnnotation&)> visitor) const {
    const std::string path = getDocumentPath(params);
    const auto openDocument = documents_.find(path);
    for (const DocumentAnalysis* analysis : getOrderedAnalyses(path)) {
      const auto file = analysis->annotations.find(path);
      if (openDocument == documents_.end() || file == analysis->annotations.end()) continue;
      const source::Source& currentSource = *openDocument->second.source;
      const LineMap lineMap(*file->second.source, currentSource);
      for (const auto& [analyzedLine, annotation] : file->second.lines)
        if (const auto line = lineMap.mapLine(analyzedLine))
          visitor(*line, currentSource.getLine(*line), annotation);
      return;
    }
  }

  static bool isLineInRange(const JsonNode& params, uint32_t line) {
    return params["range"]["start"]["line"].getCount() < line &&
           line <= params["range"]["end"]["line"].getCount<uint64_t>() + 1;
  }

  static std::string formatKernelCount(const LineAnnotation& annotation) {
    return annotation.kernelCount > 1
               ? "one of " + report::formatCountedNoun(annotation.kernelCount, "kernel")
               : "";
  }

  Value handleHover(const JsonNode& params) {
    const Value formats = getClientCapability("textDocument/hover/contentFormat");
    const bool supportsMarkdown =
        formats.getAsArray() != nullptr && llvm::is_contained(*formats.getAsArray(), "markdown");
    Value result = nullptr;
    forEachAnnotation(params, [&, requestedLine = params["position"]["line"].getCount() + 1](
                                  uint32_t line, llvm::StringRef,
                                  const LineAnnotation& annotation) {
      if (line == requestedLine && !annotation.hover.empty())
        result =
            Object{{"contents",
                    Object{{"kind", supportsMarkdown ? "markdown" : "plaintext"},
                           {"value", annotation.hover + "\n" + formatKernelCount(annotation)}}}};
    });
    return result;
  }

  Value handleInlayHint(const JsonNode& params) {
    Array inlayHints;
    forEachAnnotation(params,
                      [&](uint32_t line, llvm::StringRef text, const LineAnnotation& annotation) {
                        if (!annotation.inlayHint.empty() && isLineInRange(params, line))
                          inlayHints.push_back(Object{{"position", makeLineEndPosition(line, text)},
                                                      {"label", annotation.inlayHint},
                                                      {"paddingLeft", true}});
                      });
    return inlayHints;
  }

  Value handleCodeLens(const JsonNode& params) {
    Array codeLenses;
    forEachAnnotation(
        params, [&](uint32_t line, llvm::StringRef text, const LineAnnotation& annotation) {
          if (!annotation.codeLens.empty())
            codeLenses.push_back(Object{
                {"range", makeRange({"", line}, text)},
                {"command",
                 Object{{"title", annotation.codeLens + (annotation.kernelCount > 1
                                                             ? " · " + formatKernelCount(annotation)
                                                             : "")},
                        {"command", ""}}}});
        });
    return codeLenses;
  }

  Value handleCodeAction(const JsonNode& params) {
    Array codeActions;
    // Clients without this capability accept only commands, which cannot carry an edit.
    if (getClientCapability("textDocument/codeAction/codeActionLiteralSupport") == nullptr)
      return codeActions;
    forEachFinding(getDocumentPath(params),
                   [&](const Diagnostic& finding, const DocumentAnalysis& analysis) {
                     if (!isLineInRange(params, finding.location.line)) return;
                     for (Value& action : makeCodeActions(finding, analysis, documents_))
                       codeActions.push_back(std::move(action));
                   });
    return codeActions;
  }

  check::CheckRequest settings_;
  llvm::lsp::MessageHandler& handler_;
  llvm::lsp::OutgoingNotification<Value> publishDiagnostics_;
  llvm::lsp::OutgoingNotification<Value> showMessage_;
  Value capabilities_ = nullptr;
  int64_t lastRequestId_ = 0;
  std::mutex mutex_;
  DocumentMap documents_;
  /// Documents by real path, then by URI: symbolic links allow a file to be open under several
  /// URIs. `documents_` holds the most recently edited one.
  std::map<std::string, DocumentMap> documentsByUri_;
  std::map<std::string, std::shared_ptr<const DocumentAnalysis>> analyses_;
  /// Rejected compiler flags that have already been reported to the user.
  std::set<std::string> reportedFlags_;
  /// Declared last, so that its thread is joined before the other members are destroyed.
  std::optional<Worker> worker_;
};

}  // namespace

bool runServer(const check::CheckRequest& settings) {
  llvm::lsp::JSONTransport transport(stdin, llvm::outs());
  llvm::lsp::MessageHandler handler(transport);
  Server server(settings, handler);
  llvm::consumeError(transport.run(handler));
  return server.wasShutDown;
}

}  // namespace warplint::lsp
