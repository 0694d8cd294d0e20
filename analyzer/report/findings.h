// The output formats of `check` and `diff`. docs/check.md describes each format.
#pragma once

#include "analyzer/check/diff.h"
#include "analyzer/report/report.h"

namespace warplint::report {

void writeText(const check::CheckResult& result, const TextOptions& options,
               llvm::raw_ostream& out);
/// Writes one line per finding, then the summary line.
void writeConcise(const check::CheckResult& result, const TextOptions& options,
                  llvm::raw_ostream& out);
void writeJson(const check::CheckResult& result, llvm::raw_ostream& out);
/// Serialized kernels, each in the JSON format of `analyze`.
using KernelJsonSet = std::multiset<std::string>;
void writeCompileReport(const check::CheckResult& result, KernelJsonSet kernels,
                        llvm::raw_ostream& out);
void writeSarif(const check::CheckResult& result, llvm::StringRef version, llvm::raw_ostream& out);
/// Writes the workflow commands that GitHub Actions displays as annotations.
void writeGithubAnnotations(const std::vector<diagnostics::Diagnostic>& findings,
                            const std::vector<std::string>& errors, llvm::raw_ostream& out);

void writeText(const check::DiffResult& diffResult, const TextOptions& options,
               llvm::raw_ostream& out);
void writeJson(const check::DiffResult& diffResult, llvm::raw_ostream& out);

// Building blocks shared by the formats above.
void writeText(const diagnostics::Diagnostic& finding, const TextOptions& options,
               llvm::raw_ostream& out);
void writeHeadline(const diagnostics::Diagnostic& finding, const TextOptions& options,
                   llvm::raw_ostream& out);

/// Returns the (label, text) pairs that are printed under the message of `finding`. A label may be
/// empty.
std::vector<std::pair<std::string, std::string>> getDetails(const diagnostics::Diagnostic& finding);
/// Returns the message of `finding` followed by its details, one per line.
std::string formatFullMessage(const diagnostics::Diagnostic& finding);
/// Formats `count` and `noun`, pluralized if needed: "1 warning", "3 notes".
std::string formatCountedNoun(size_t count, const std::string& noun);

/// Returns the Markdown page of `rule` from docs/rules. Throws an `Error` if `rule` is unknown.
llvm::StringRef getRulePage(llvm::StringRef rule);
/// Returns the first paragraph of the page of `rule`, joined into one line.
std::string getRuleSummary(llvm::StringRef rule);

}  // namespace warplint::report
