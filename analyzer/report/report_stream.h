// Writes the report of `analyze` incrementally, one kernel at a time.
#pragma once

#include "analyzer/report/html.h"
#include "analyzer/report/table.h"
#include "analyzer/support/files.h"

namespace warplint::report {

class ReportStream {
 public:
  /// `format` is "text", "json", "csv" or "html". Nothing is written to `path` until the first
  /// kernel is added.
  ReportStream(std::string path, std::string format, TextOptions options,
               std::vector<std::string> sourceRoots)
      : path_(std::move(path)),
        format_(std::move(format)),
        options_(options),
        sourceRoots_(std::move(sourceRoots)) {}

  /// Implements `KernelConsumer`: renders `kernel` and returns the callback that appends it to the
  /// report. `kernelCount` decides between a full text report and a table row.
  std::function<void()> addKernel(const driver::AnalyzedKernel& kernel, size_t kernelCount);
  /// Adds a kernel from the saved report at `path`. In text format it becomes a table row. Throws
  /// an `Error` if the format is CSV.
  void addSavedKernel(model::Analysis kernel, const std::string& path,
                      const std::vector<diagnostics::Diagnostic>& findings);
  /// Writes the end of the report and commits the output. Throws an `Error` if writing failed.
  void finishReport(const std::vector<std::string>& errors);
  [[nodiscard]] bool empty() const { return !output_ && rows_.empty(); }
  /// Whether each kernel is printed as a full text report, which includes the kernel's notes.
  [[nodiscard]] bool hasPages() const { return format_ == "text" && rows_.empty(); }

 private:
  llvm::raw_ostream& beginEntry();

  std::string path_;
  std::string format_;
  TextOptions options_;
  std::vector<std::string> sourceRoots_;
  std::optional<support::OutputFile> output_;
  std::vector<TableRow> rows_;
  HtmlWriter htmlWriter_;
};

}  // namespace warplint::report
