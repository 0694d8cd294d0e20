#include "analyzer/lsp/diagnostics.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/LSP/Protocol.h>
#include <llvm/Support/Path.h>

#include "analyzer/diagnostics/location_mapping.h"
#include "analyzer/report/findings.h"
#include "analyzer/source/host_errors.h"
#include "analyzer/toolchain/external_tools.h"
#include "runtime/measurement/json_util.h"

namespace warplint::lsp {

using diagnostics::SourceLocation;

namespace {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

constexpr int kWarningSeverity = 2;
constexpr int kInformationSeverity = 3;

Value makeRelatedInformation(const SourceLocation& location, const char* message,
                             const DocumentMap& documents) {
  return Object{{"location", Object{{"uri", getUri(location.file, documents)},
                                    {"range", makeRange(location, location.source)}}},
                {"message", message}};
}

/// Summarizes the compiler output `text` as its first error. Returns that error's line if it is in
/// `path`, and otherwise line 1.
std::pair<uint32_t, std::string> extractFirstError(StringRef text, StringRef path) {
  const std::vector<source::CompilerError> errors = source::parseCompilerErrors(text);
  if (errors.empty()) return {1, text.str()};
  const auto& [file, line, message] = errors.front();
  const std::string summary = "not analysed, since it does not compile: " + message;
  if (file == path) return {line, summary};
  return {
      1, summary + " (" + llvm::sys::path::filename(file).str() + ":" + std::to_string(line) + ")"};
}

/// Returns the text of `path` that `analysis` was computed from, or nullopt if the editor's buffer
/// has changed since. A file that had no buffer is read from disk.
std::optional<std::string> getTextIfUnchanged(const std::string& path,
                                              const DocumentAnalysis& analysis,
                                              const DocumentMap& documents) {
  const auto openDocument = documents.find(path);
  const auto analyzedBuffer = analysis.buffers.find(path);
  std::optional<std::string> analyzedText = analyzedBuffer != analysis.buffers.end()
                                                ? analyzedBuffer->second
                                                : support::tryReadFile(path);
  return openDocument == documents.end() || openDocument->second.bytes == analyzedText
             ? analyzedText
             : std::nullopt;
}

}  // namespace

std::string getUri(const std::string& file, const DocumentMap& documents) {
  const std::string path = support::getRealPath(support::getAbsolutePath(file));
  if (const auto openDocument = documents.find(path); openDocument != documents.end())
    return openDocument->second.uri;
  return llvm::cantFail(llvm::lsp::URIForFile::fromFile(path)).uri().str();
}

Value makeLspDiagnostic(const diagnostics::Diagnostic& finding, const DocumentMap& documents) {
  Array relatedInformation;
  for (const SourceLocation& location : finding.addressLocations)
    relatedInformation.push_back(
        makeRelatedInformation(location, "the address is computed here", documents));
  for (const SourceLocation& location : finding.sameCauseLocations)
    relatedInformation.push_back(
        makeRelatedInformation(location, "this has the same cause", documents));
  for (const SourceLocation& location : finding.frames)
    if (location.line != finding.location.line || location.file != finding.location.file)
      relatedInformation.push_back(
          makeRelatedInformation(location, "inlined through here", documents));
  return Object{{"range", makeRange(finding.location, finding.location.source)},
                {"severity", finding.severity == lint::Severity::Warning ? kWarningSeverity
                                                                         : kInformationSeverity},
                {"source", "warplint"},
                {"code", finding.rule},
                {"codeDescription",
                 Object{{"href", getUri(toolchain::getInstallPrefix() +
                                            "/share/doc/warplint/rules/" + finding.rule + ".md",
                                        {})}}},
                {"message", report::sanitizeText(report::formatFullMessage(finding))},
                {"relatedInformation", std::move(relatedInformation)}};
}

Array makeCoverageDiagnostics(const DocumentAnalysis& analysis, const std::string& path,
                              const source::Source& source) {
  std::set<std::pair<uint32_t, std::string>> coverageMessages;
  for (const std::string& error : analysis.result.errors)
    coverageMessages.insert(extractFirstError(error, path));
  for (const StringRef note : analysis.result.notes)
    if (note.contains("not analysed") || note.contains("inferred arguments") ||
        note.contains("not modelled"))
      coverageMessages.emplace(1, note);
  Array lspDiagnostics;
  for (const auto& [line, message] : coverageMessages)
    lspDiagnostics.push_back(Object{
        {"range", makeRange(diagnostics::makeSourceLocation(source, line), source.getLine(line))},
        {"severity", kInformationSeverity},
        {"source", "warplint"},
        {"code", "not-analysed"},
        {"message", report::sanitizeText(message)}});
  return lspDiagnostics;
}

Array makeCodeActions(const diagnostics::Diagnostic& finding, const DocumentAnalysis& analysis,
                      const DocumentMap& documents) {
  Array actions;
  const auto addAction = [&](const std::string& title, bool isPreferred,
                             const std::vector<diagnostics::TextEdit>& edits) {
    Object changes;
    for (const diagnostics::TextEdit& edit : edits) {
      const auto text =
          getTextIfUnchanged(support::getRealPath(edit.location.file), analysis, documents);
      if (!text) return;
      Value& fileEdits =
          changes.try_emplace(getUri(edit.location.file, documents), Array()).first->second;
      fileEdits.getAsArray()->push_back(
          Object{{"range",
                  makeRange(edit.location, source::Source("", *text).getLine(edit.location.line))},
                 {"newText", measurement::makeJsonString(edit.replacement)}});
    }
    actions.push_back(Object{{"title", report::sanitizeText(title)},
                             {"kind", "quickfix"},
                             {"isPreferred", isPreferred},
                             {"diagnostics", Array{makeLspDiagnostic(finding, documents)}},
                             {"edit", Object{{"changes", std::move(changes)}}}});
  };
  if (const auto& fix = finding.fix)
    addAction((fix->kind == diagnostics::Fix::Kind::Safe               ? "Fix: "
               : fix->kind == diagnostics::Fix::Kind::ChangesPrecision ? "Fix (reduces precision): "
                                                                       : "Fix (needs review): ") +
                  finding.getFixDescription(),
              fix->kind == diagnostics::Fix::Kind::Safe, fix->edits);
  const SourceLocation& location = finding.location;
  // A line comment cannot be inserted inside a multi-line macro definition.
  if (location.line != 0 && finding.rule != "unused-suppression" &&
      !StringRef(location.source).rtrim().ends_with("\\"))
    addAction("Ignore " + finding.rule + " here", false,
              {{{location.file, location.line},
                StringRef(location.source).take_while(llvm::isSpace).str() +
                    "// warplint: ignore[" + finding.rule + "]\n"}});
  return actions;
}

}  // namespace warplint::lsp
