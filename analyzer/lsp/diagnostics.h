// Converts findings and their fixes to LSP diagnostics and code actions.
#pragma once

#include "analyzer/lsp/document.h"
#include "analyzer/lsp/worker.h"

namespace warplint::lsp {

/// The open documents, keyed by real path.
using DocumentMap = std::map<std::string, Document>;

/// Returns the URI of `file`. If it is open, this is the editor's URI, which may go through a
/// symbolic link.
std::string getUri(const std::string& file, const DocumentMap& documents);

llvm::json::Value makeLspDiagnostic(const diagnostics::Diagnostic& finding,
                                    const DocumentMap& documents);
/// Returns one diagnostic for each reason why part of the document at `path` was not analyzed.
llvm::json::Array makeCoverageDiagnostics(const DocumentAnalysis& analysis, const std::string& path,
                                          const source::Source& source);

/// Returns the quick fixes for `finding`: its tried fix, if any, and the insertion of a suppression
/// comment.
llvm::json::Array makeCodeActions(const diagnostics::Diagnostic& finding,
                                  const DocumentAnalysis& analysis, const DocumentMap& documents);

}  // namespace warplint::lsp
