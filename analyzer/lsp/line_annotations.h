// Hovers, inlay hints and code lenses for a kernel's source lines. They are precomputed, so that an
// LSP request is only a lookup.
#pragma once

#include "analyzer/driver/analyze.h"

namespace warplint::lsp {

struct LineAnnotation {
  /// Hover text in Markdown.
  std::string hover;
  /// `inlayHint` is shown at the end of the line, and `codeLens` above it.
  std::string inlayHint;
  std::string codeLens;
  /// Number of kernels with code on this line. The texts describe `symbol`, the lexicographically
  /// first of them.
  size_t kernelCount = 0;
  std::string symbol;
};

struct FileAnnotations {
  /// The file's text at the time of the analysis.
  std::shared_ptr<const source::Source> source;
  std::map<uint32_t, LineAnnotation> lines;
};

/// Annotations keyed by the file's real path.
using AnnotationMap = std::map<std::string, FileAnnotations>;

AnnotationMap computeAnnotations(const driver::AnalyzedKernel& kernel);
void mergeAnnotations(AnnotationMap added, AnnotationMap& merged);

}  // namespace warplint::lsp
