// Maps findings from machine instructions to locations in the user's source.
#pragma once

#include "analyzer/diagnostics/diagnostic.h"
#include "analyzer/driver/analyze.h"

namespace warplint::diagnostics {

/// Returns the location that spans those of `tokens` that are on `line`. If there are none, it
/// spans the whole line without leading and trailing whitespace.
SourceLocation makeSourceLocation(const source::Source& source, uint32_t line,
                                  source::TokenRange tokens = {});

/// Returns the location of the kernel's name in its declaration.
SourceLocation getKernelLocation(const driver::AnalyzedKernel& kernel);

Diagnostic makeDiagnostic(const lint::Finding& finding, const driver::AnalyzedKernel& kernel);

}  // namespace warplint::diagnostics
