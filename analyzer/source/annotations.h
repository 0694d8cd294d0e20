// Parses the `// warplint: …` comments of a source file: launch settings and suppressions.
#pragma once

#include "analyzer/source/arguments.h"
#include "analyzer/source/sources.h"

namespace warplint::source {

/// A comment above a kernel, such as `// warplint: launch grid=64 block=32,8 n=4096`.
struct LaunchComment {
  uint32_t line = 0;
  /// The last line of the declaration that follows the comment.
  uint32_t lastLine = 0;
  LaunchHint hint;

  [[nodiscard]] bool coversLine(uint32_t kernelLine) const {
    return kernelLine >= line && kernelLine <= lastLine;
  }
};

/// A `// warplint: ignore[rule, rule] reason` comment, at the end of a line or above it.
struct Suppression {
  uint32_t line = 0;
  /// The inclusive range of lines in which findings of `rules` are suppressed.
  uint32_t firstLine = 0;
  uint32_t lastLine = 0;
  std::vector<std::string> rules;
};

struct Annotations {
  std::vector<LaunchComment> launches;
  std::vector<Suppression> suppressions;
};

/// Throws an `Error` with the file and line if a `warplint:` comment in `source` is malformed.
Annotations parseAnnotations(const Source& source);

}  // namespace warplint::source
