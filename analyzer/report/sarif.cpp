// The SARIF 2.1.0 and GitHub Actions (workflow command) reports of `check`.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "analyzer/report/findings.h"
#include "analyzer/support/files.h"
#include "analyzer/support/name_suggestions.h"
#include "runtime/measurement/json_util.h"

namespace warplint::report {

using diagnostics::Diagnostic;

namespace {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

constexpr const char* kRootUriBaseId = "SRCROOT";

std::string percentEncode(StringRef text, llvm::function_ref<bool(char)> needsEscape) {
  std::string encoded;
  for (const char c : text)
    encoded += needsEscape(c) ? "%" + llvm::toHex(StringRef(&c, 1)) : std::string(1, c);
  return encoded;
}

std::string encodeUriPath(StringRef path) {
  return percentEncode(path,
                       [](char c) { return !llvm::isAlnum(c) && !StringRef("/-._~").contains(c); });
}

/// Returns the project's root directory with a trailing slash. GitHub resolves paths against the
/// repository root, regardless of the tool's working directory.
std::string getRootDirectory() {
  return StringRef(
             project::findProjectRoot(".", project::Config()).value_or(support::getRealPath(".")))
             .rtrim('/')
             .str() +
         "/";
}

std::string makeRootRelativePath(const std::string& file) {
  static const std::string kRootDirectory = getRootDirectory();
  const std::string resolvedPath = support::getRealPath(support::getAbsolutePath(file));
  return resolvedPath.starts_with(kRootDirectory) ? resolvedPath.substr(kRootDirectory.size())
                                                  : resolvedPath;
}

Object makeArtifactLocation(const std::string& file) {
  const std::string path = makeRootRelativePath(file);
  if (path.starts_with("/")) return Object{{"uri", "file://" + encodeUriPath(path)}};
  return Object{{"uri", encodeUriPath(path)}, {"uriBaseId", kRootUriBaseId}};
}

Object makeRegion(const diagnostics::SourceLocation& location) {
  return Object{{"startLine", location.line},
                {"endLine", location.line},
                {"startColumn", location.column},
                {"endColumn", location.endColumn}};
}

/// Builds a SARIF message from `text` and the Markdown `links`. SARIF parses "[a](b)" as a link and
/// braces as a placeholder, so both are escaped in `text`.
Object makeMessage(StringRef text, const std::string& links = "") {
  std::string escaped;
  for (const auto [index, c] : llvm::enumerate(text))
    escaped += c == '{' || c == '}'                              ? std::string(2, c)
               : c == '(' && index > 0 && text[index - 1] == ']' ? " ("
                                                                 : std::string(1, c);
  return Object{{"text", measurement::makeJsonString(escaped + links)}};
}

Object makeLocation(const diagnostics::SourceLocation& location) {
  Object physicalLocation{{"artifactLocation", makeArtifactLocation(location.file)}};
  if (location.line != 0) physicalLocation["region"] = makeRegion(location);
  return Object{{"physicalLocation", std::move(physicalLocation)}};
}

Array makeFixes(const Diagnostic& finding, const diagnostics::Fix& fix) {
  std::map<std::string, Array> files;
  for (const diagnostics::TextEdit& edit : fix.edits)
    files[edit.location.file].push_back(Object{
        {"deletedRegion", makeRegion(edit.location)},
        {"insertedContent", Object{{"text", measurement::makeJsonString(edit.replacement)}}}});
  Array changes;
  for (auto& [file, replacements] : files)
    changes.push_back(Object{{"artifactLocation", makeArtifactLocation(file)},
                             {"replacements", std::move(replacements)}});
  return Array{Object{{"description", makeMessage(finding.getFixDescription())},
                      {"artifactChanges", std::move(changes)}}};
}

Object makeResult(const Diagnostic& finding, size_t occurrence) {
  const std::vector<StringRef> rules = support::getRuleNames();
  Array relatedLocations;
  // GitHub shows only the related locations that the message links to.
  std::string links;
  for (const auto& [locations, description] :
       {std::pair(&finding.sameCauseLocations, "It has the same cause."),
        std::pair(&finding.addressLocations, "The address is computed here.")})
    for (const diagnostics::SourceLocation& location : *locations) {
      Object entry = makeLocation(location);
      entry["id"] = relatedLocations.size();
      links += llvm::formatv("{0}[line {1}]({2})", links.empty() ? "\nsee: " : ", ", location.line,
                             relatedLocations.size());
      entry["message"] = makeMessage(description);
      relatedLocations.push_back(std::move(entry));
    }
  Object result{{"ruleId", finding.rule},
                {"level", StringRef(lint::getName(finding.severity))},
                {"message", makeMessage(formatFullMessage(finding), links)},
                {"locations", Array{makeLocation(finding.location)}},
                {"relatedLocations", std::move(relatedLocations)},
                {"partialFingerprints", Object{{"warplint/v1", finding.computeFingerprint() + ":" +
                                                                   std::to_string(occurrence)}}}};
  // A saved report may name a rule that this version does not have.
  if (const auto rule = llvm::find(rules, finding.rule); rule != rules.end())
    result["ruleIndex"] = rule - rules.begin();
  if (finding.fix) result["fixes"] = makeFixes(finding, *finding.fix);
  return result;
}

Object makeToolDriver(StringRef version) {
  Array rules;
  for (const StringRef rule : support::getRuleNames())
    rules.push_back(
        Object{{"id", rule},
               {"shortDescription", makeMessage(getRuleSummary(rule))},
               {"fullDescription", makeMessage(getRuleSummary(rule))},
               {"help", Object{{"text", getRuleSummary(rule)}, {"markdown", getRulePage(rule)}}},
               {"properties", Object{{"tags", Array{"performance"}}}}});
  return Object{{"name", "warplint"}, {"version", version}, {"rules", std::move(rules)}};
}

}  // namespace

void writeSarif(const check::CheckResult& result, StringRef version, llvm::raw_ostream& out) {
  Array results;
  for (const Diagnostic& finding : result.findings) {
    // Findings on identical lines of one file have the same fingerprint, so their occurrence number
    // is appended.
    const auto earlierCount = llvm::count_if(result.findings, [&](const Diagnostic& other) {
      return other.rule == finding.rule && other.location.line < finding.location.line &&
             other.location.file == finding.location.file &&
             other.getIdentity() == finding.getIdentity();
    });
    results.push_back(makeResult(finding, 1 + static_cast<size_t>(earlierCount)));
  }
  Array notifications;
  for (const auto& [messages, level] :
       {std::pair(&result.errors, "error"), std::pair(&result.notes, "note")})
    for (const std::string& text : *messages)
      notifications.push_back(Object{{"level", level}, {"message", makeMessage(text)}});
  Object run{
      {"tool", Object{{"driver", makeToolDriver(version)}}},
      {"columnKind", "unicodeCodePoints"},
      {"originalUriBaseIds",
       Object{{kRootUriBaseId, Object{{"uri", "file://" + encodeUriPath(getRootDirectory())}}}}},
      {"invocations", Array{Object{{"executionSuccessful", result.errors.empty()},
                                   {"toolExecutionNotifications", std::move(notifications)}}}},
      {"results", std::move(results)}};
  out << llvm::json::Value(Object{{"$schema",
                                   "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                                   "schemas/sarif-schema-2.1.0.json"},
                                  {"version", "2.1.0"},
                                  {"runs", Array{std::move(run)}}})
      << '\n';
}

void writeGithubAnnotations(const std::vector<Diagnostic>& findings,
                            const std::vector<std::string>& errors, llvm::raw_ostream& out) {
  const auto escapeValue = [](StringRef text, StringRef extraCharacters = "") {
    return percentEncode(sanitizeText(text), [&](char c) {
      return c == '%' || c == '\n' || extraCharacters.contains(c);
    });
  };
  for (const Diagnostic& finding : findings) {
    const diagnostics::SourceLocation& location = finding.location;
    out << (finding.severity == lint::Severity::Warning ? "::warning" : "::notice")
        << " file=" << escapeValue(makeRootRelativePath(location.file), ":,");
    if (location.line != 0)
      out << ",line=" << location.line << ",col=" << location.column
          << ",endColumn=" << location.endColumn;
    out << ",title=warplint (" << escapeValue(finding.rule, ":,")
        << ")::" << escapeValue(formatFullMessage(finding)) << '\n';
  }
  for (const std::string& error : errors)
    out << "::error title=warplint::" << escapeValue(error) << '\n';
}

}  // namespace warplint::report
