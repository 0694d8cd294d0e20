// The report of --format html: a single file that embeds its script, and its data as
// zlib-compressed JSON. The data is base64-encoded, so user-provided text cannot be interpreted as
// markup.
#pragma once

#include "analyzer/check/diff.h"
#include "analyzer/driver/validate.h"
#include "analyzer/report/model/validation.h"
#include "analyzer/report/report.h"

namespace warplint::report {

class HtmlWriter {
 public:
  struct Fragment {
    /// The HTML elements that hold the data of one kernel.
    std::string markup;
    std::vector<std::shared_ptr<const source::Source>> sources;
  };

  static void writeHeader(llvm::raw_ostream& out);
  /// Renders one kernel, either analyzed in this run or read from the saved report at `path`. Both
  /// overloads are thread-safe. `label` distinguishes kernels that have the same name.
  static Fragment renderFragment(const driver::AnalyzedKernel& kernel,
                                 const std::string& label = "",
                                 std::optional<model::ValidatedLaunch> measured = {});
  static Fragment renderFragment(model::Analysis savedKernel, const std::string& path,
                                 const std::vector<diagnostics::Diagnostic>& findings,
                                 const std::vector<std::string>& sourceRoots);
  /// Writes `fragment`, and each of its source files that has not been written yet.
  void writeFragment(const Fragment& fragment, llvm::raw_ostream& out);
  static void writeFooter(const std::vector<std::string>& errors, llvm::raw_ostream& out);

 private:
  std::set<std::string> writtenSourceKeys_;
};

/// Writes the report of `diff`, including the full analysis of each element of `inputs` that is not
/// a saved report.
void writeHtml(const check::DiffResult& diffResult, const std::vector<std::string>& inputs,
               driver::AnalysisRequest request, llvm::raw_ostream& out);
void writeHtml(const driver::Validation& validation, const driver::WorkOptions& options,
               llvm::raw_ostream& out);

}  // namespace warplint::report
