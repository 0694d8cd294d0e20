// Finds the `<<<…>>>` kernel launches of a translation unit, and evaluates the launch settings and
// arguments that are compile-time constants.
#pragma once

#include "analyzer/source/constant_evaluator.h"
#include "analyzer/source/sources.h"
#include "passes/launch/inference.h"

namespace warplint::source {

struct ResolvedLaunch {
  launch::PartialLaunch launch;
  /// Where the settings came from, such as "reduce.cu:51" or "warplint.toml".
  std::string origin;
};

class CallSites {
 public:
  CallSites(std::vector<std::shared_ptr<const Source>> sources,
            std::vector<std::string> definitions);
  CallSites(const CallSites&) = delete;
  CallSites& operator=(const CallSites&) = delete;

  /// Returns the launches of `kernel` in source order. Call sites of a different template
  /// instantiation are skipped.
  [[nodiscard]] std::vector<ResolvedLaunch> getLaunches(const ir::Kernel& kernel) const;

 private:
  struct CallSite {
    const Source* source;
    uint32_t nameIndex;
    std::vector<TokenRange> templateArguments;
    std::vector<TokenRange> configuration;
    std::vector<TokenRange> arguments;
  };

  void collectSites(const Source& source);
  /// Matches the template arguments of `site` against those of `instantiation`. An argument that is
  /// a single identifier with no known value, such as a template parameter of the host function, is
  /// bound in `scope`. Returns false if a value or a type size differs.
  bool matchInstantiation(const CallSite& site, const std::vector<TokenRange>& instantiation,
                          Scope& scope) const;

  std::vector<std::shared_ptr<const Source>> sources_;
  std::vector<std::string> definitions_;
  std::multimap<llvm::StringRef, CallSite> sites_;
  std::optional<ConstantEvaluator> evaluator_;
};

}  // namespace warplint::source
