#include "analyzer/report/report_stream.h"

#include "analyzer/report/model/json_writer.h"
#include "passes/ir/error.h"

namespace warplint::report {
namespace {

/// Returns the text of the JSON report before its first kernel and after its last.
std::pair<std::string, std::string> serializeEnvelope(const std::vector<std::string>& errors) {
  // JSON escapes control characters, so the placeholder occurs nowhere else.
  constexpr char kPlaceholder = '\1';
  const std::string text = model::serializeRecord(model::AnalyzeReport<model::RawJson>{
      .kernels = {model::RawJson{std::string(1, kPlaceholder)}}, .errors = errors});
  const size_t position = text.find(kPlaceholder);
  return {text.substr(0, position), text.substr(position + 1)};
}

}  // namespace

/// Writes the report header before the first kernel, or the separator before a later one, and
/// returns the output stream.
llvm::raw_ostream& ReportStream::beginEntry() {
  const bool isFirst = !output_;
  llvm::raw_ostream& out = (isFirst ? output_.emplace(path_) : *output_).getStream();
  if (format_ == "json") out << (isFirst ? serializeEnvelope({}).first : ",");
  if (format_ == "html" && isFirst) HtmlWriter::writeHeader(out);
  if (format_ == "csv" && isFirst) writeCsvHeader(out);
  if (format_ == "text" && !isFirst) out << "\n\n";
  return out;
}

std::function<void()> ReportStream::addKernel(const driver::AnalyzedKernel& kernel,
                                              size_t kernelCount) {
  if (format_ == "text" && kernelCount > kMaxKernelPages && !options_.forcePages)
    return [this, row = makeTableRow(kernel)] { rows_.push_back(row); };
  if (format_ == "html")
    return [this, fragment = HtmlWriter::renderFragment(kernel)] {
      htmlWriter_.writeFragment(fragment, beginEntry());
    };
  std::string text;
  llvm::raw_string_ostream out(text);
  if (format_ == "json")
    writeJson(kernel, out);
  else if (format_ == "csv")
    writeCsv(kernel, out);
  else
    writeText(kernel, options_, out);
  return [this, text = std::move(text)] { beginEntry() << text; };
}

void ReportStream::addSavedKernel(model::Analysis kernel, const std::string& path,
                                  const std::vector<diagnostics::Diagnostic>& findings) {
  if (format_ == "csv")
    throw ir::Error(
        path + " is a saved report, which can be merged into text, json or html but not into csv");
  if (format_ == "text")
    rows_.push_back(makeTableRow(kernel));
  else if (format_ == "json")
    model::JsonWriter(beginEntry()).writeValue(kernel);
  else
    htmlWriter_.writeFragment(
        HtmlWriter::renderFragment(std::move(kernel), path, findings, sourceRoots_), beginEntry());
}

void ReportStream::finishReport(const std::vector<std::string>& errors) {
  if (!rows_.empty()) writeTable(rows_, options_, beginEntry());
  if (!output_) return;
  if (format_ == "json") output_->getStream() << serializeEnvelope(errors).second << '\n';
  if (format_ == "html") HtmlWriter::writeFooter(errors, output_->getStream());
  output_->commitFile();
}

}  // namespace warplint::report
