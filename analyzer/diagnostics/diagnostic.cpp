#include "analyzer/diagnostics/diagnostic.h"

#include <llvm/Support/Path.h>

#include "analyzer/source/signature.h"
#include "analyzer/support/cache.h"

namespace warplint::diagnostics {

std::string stripSpacesAndComments(const std::string& line) {
  std::string text;
  for (const source::Token& token : source::Tokens(line).code) text += token.text;
  return text;
}

std::string Diagnostic::getIdentity() const {
  const std::string code = stripSpacesAndComments(location.source);
  return !code.empty()     ? code
         : kernels.empty() ? message
                           : source::getQualifiedName(kernels.front());
}

std::string Diagnostic::computeFingerprint() const {
  return support::computeDigest(
      {rule, llvm::sys::path::filename(location.file).str(), getIdentity()});
}

bool hasHigherPriority(const Diagnostic& a, const Diagnostic& b) {
  const double speedupA = a.relativeSpeedup.value_or(0);
  const double speedupB = b.relativeSpeedup.value_or(0);
  return std::tie(b.severity, speedupB, a.location.file, a.location.line, a.rule, a.kernels,
                  a.message) < std::tie(a.severity, speedupA, b.location.file, b.location.line,
                                        b.rule, b.kernels, b.message);
}

}  // namespace warplint::diagnostics
