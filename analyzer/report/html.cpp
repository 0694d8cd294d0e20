#include "analyzer/report/html.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/Compression.h>

#include "analyzer/report/analysis_json.h"
#include "analyzer/report/bundle.h"
#include "analyzer/report/findings_json.h"
#include "analyzer/report/model/json_writer.h"
#include "analyzer/report/model/page.h"
#include "analyzer/report/table.h"
#include "analyzer/report/validation.h"
#include "analyzer/source/functions.h"
#include "passes/launch/prediction.h"

namespace warplint::report {

using diagnostics::Diagnostic;
using ir::Launch;

namespace {

/// Returns a <script> element that holds `json`, compressed and base64-encoded. The report's script
/// selects elements by `kind`.
std::string renderDataElement(const char* kind, const std::string& json) {
  llvm::SmallVector<uint8_t, 0> compressed;
  llvm::compression::zlib::compress(llvm::arrayRefFromStringRef(json), compressed,
                                    llvm::compression::zlib::BestSpeedCompression);
  return std::string(R"(<script type="text/plain" data-part=")") + kind + "\">" +
         llvm::encodeBase64(compressed) + "</script>\n";
}

/// The key includes the text because two versions of a file may have the same path.
std::string computeSourceKey(const source::Source& source) {
  return support::computeDigest({source.path, source.text.value_or("")});
}

/// Returns the elements that hold the table row and the data of one kernel.
std::string renderKernelElements(const TableRow& row, const std::string& label,
                                 const model::PageKernel& kernel) {
  const model::PageRow pageRow{
      .name = row.name,
      .label = label,
      .nanoseconds = row.nanoseconds,
      .bound = row.bound,
      .isLaunchInferred = row.launchInferred,
      .sectorRatio = row.sectorRatio,
      .wavefrontRatio = row.wavefrontRatio,
      .registerCount = row.registerCount,
      .occupancyPercent = row.occupancyPercent,
      .warningCount = static_cast<uint64_t>(
          std::ranges::count(kernel.findings, lint::Severity::Warning, &model::Finding::severity))};
  return renderDataElement("row", model::serializeRecord(pageRow)) +
         renderDataElement("kernel", model::serializeRecord(kernel));
}

std::vector<std::array<std::string, 2>> makeKeyPairs(
    const std::map<std::string, std::string>& sourceKeys) {
  std::vector<std::array<std::string, 2>> pairs;
  pairs.reserve(sourceKeys.size());
  for (const auto& [file, key] : sourceKeys) pairs.push_back({file, key});
  return pairs;
}

model::PageCurves computeOccupancyCurves(const driver::AnalyzedKernel& analysis) {
  constexpr uint32_t kSharedPointCount = 64;
  const arch::SmLimits& limits = analysis.getKernel().architecture->limits;
  ir::Kernel kernel;
  kernel.architecture = analysis.getKernel().architecture;
  const auto computeCurve = [&](uint32_t step, uint32_t maxValue,
                                llvm::function_ref<void(Launch&, uint32_t)> applyValue) {
    model::OccupancyCurve curve;
    for (uint32_t value = step; value <= maxValue; value += step) {
      kernel.resources = analysis.getKernel().resources;
      kernel.resources.registerCount = analysis.profile.occupancy.registersPerThread;
      Launch launch = analysis.profile.launch;
      applyValue(launch, value);
      curve.push_back({static_cast<double>(value), arch::computeOccupancy(kernel, launch).percent});
    }
    return curve;
  };
  return {
      .registers =
          computeCurve(8, ir::kMaxRegisters,
                       [&](Launch&, uint32_t value) { kernel.resources.registerCount = value; }),
      .threads = computeCurve(memory::kWarpSize, limits.maxThreadsPerBlock,
                              [](Launch& launch, uint32_t value) { launch.block = {value, 1, 1}; }),
      .shared = computeCurve(limits.sharedBytes / kSharedPointCount,
                             limits.sharedBytes - limits.reservedSharedBytes,
                             [&](Launch& launch, uint32_t value) {
                               kernel.resources.sharedSectionBytes = 0;
                               launch.dynamicSharedBytes = value;
                             })};
}

}  // namespace

void HtmlWriter::writeHeader(llvm::raw_ostream& out) {
  out << R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>warplint</title>
<style>)"
      << kPageStyle << "</style>\n<body>\n<noscript>This report needs JavaScript.</noscript>\n";
}

HtmlWriter::Fragment HtmlWriter::renderFragment(const driver::AnalyzedKernel& kernel,
                                                const std::string& label,
                                                std::optional<model::ValidatedLaunch> measured) {
  std::map<std::string, std::string> sourceKeys;
  for (const auto& source : kernel.sources) sourceKeys[source->path] = computeSourceKey(*source);
  model::PageKernel data{.analysis = makeAnalysisModel(kernel),
                         .sourceKeys = makeKeyPairs(sourceKeys),
                         .findings = makeFindingModels(check::collectFindings(kernel)),
                         .measured = std::move(measured)};
  if (kernel.getKernel().level == ir::CodeLevel::Sass) data.curves = computeOccupancyCurves(kernel);
  return {renderKernelElements(makeTableRow(kernel), label, data), kernel.sources};
}

HtmlWriter::Fragment HtmlWriter::renderFragment(model::Analysis savedKernel,
                                                const std::string& path,
                                                const std::vector<Diagnostic>& findings,
                                                const std::vector<std::string>& sourceRoots) {
  std::vector<Diagnostic> kernelFindings;
  llvm::copy_if(findings, std::back_inserter(kernelFindings), [&](const Diagnostic& finding) {
    return llvm::is_contained(finding.kernels, savedKernel.symbol);
  });
  Fragment fragment;
  std::map<std::string, std::string> sourceKeys;
  for (const model::Line& line : savedKernel.lines)
    if (const std::string& file = line.location.file; !sourceKeys.contains(file))
      sourceKeys[file] = computeSourceKey(
          *fragment.sources.emplace_back(source::findSource({file}, path, {}, sourceRoots)));
  const model::PageKernel data{std::move(savedKernel), makeKeyPairs(sourceKeys),
                               makeFindingModels(kernelFindings)};
  fragment.markup = renderKernelElements(makeTableRow(data.analysis), "", data);
  return fragment;
}

void HtmlWriter::writeFragment(const Fragment& fragment, llvm::raw_ostream& out) {
  out << fragment.markup;
  for (const auto& source : fragment.sources) {
    const std::string key = computeSourceKey(*source);
    if (!writtenSourceKeys_.insert(key).second) continue;
    model::PageSource data{key, source->text, source->isStale};
    for (const auto& [name, firstLine, lastLine] : source::findFunctions(source->getTokens()))
      data.functions.push_back({name, firstLine, lastLine});
    out << renderDataElement("source", model::serializeRecord(data));
  }
}

void HtmlWriter::writeFooter(const std::vector<std::string>& errors, llvm::raw_ostream& out) {
  out << renderDataElement("errors", model::serializeRecord(model::PageErrors{errors}))
      << "<script>" << kPageScript << "</script>\n";
}

void writeHtml(const check::DiffResult& diffResult, const std::vector<std::string>& inputs,
               driver::AnalysisRequest request, llvm::raw_ostream& out) {
  HtmlWriter::writeHeader(out);
  out << renderDataElement("difference", model::serializeRecord(makeDiffModel(diffResult)));
  HtmlWriter writer;
  for (const auto [input, label] : llvm::zip(inputs, std::array{"old", "new"})) {
    request.inputs = {input};
    driver::analyzeInputs(
        request, [&, name = label](const driver::AnalyzedKernel& kernel, size_t /*kernelCount*/) {
          return [&, fragment = HtmlWriter::renderFragment(kernel, name)] {
            writer.writeFragment(fragment, out);
          };
        });
  }
  HtmlWriter::writeFooter(diffResult.errors, out);
}

void writeHtml(const driver::Validation& validation, const driver::WorkOptions& options,
               llvm::raw_ostream& out) {
  HtmlWriter::writeHeader(out);
  HtmlWriter writer;
  for (const driver::ValidatedKernel& kernel : validation.kernels)
    for (const driver::ValidatedLaunch& launch : kernel.launches) {
      if (!launch.comparison || !kernel.loaded) continue;
      driver::AnalyzedKernel analysis = kernel.loaded.value();
      analysis.launch =
          measurement::makePartialLaunch(launch.measured->config, analysis.getKernel());
      analysis.launchOrigin = "the measurement";
      analysis.profile =
          launch::predictProfile(analysis.context, analysis.launch,
                                 measurement::makeGpu(kernel.measured->device), options.execution);
      analysis.timing = timing::predictTime(analysis.profile, {.warmL2 = true});
      llvm::append_range(analysis.profile.metrics, timing::getTimingMetrics(analysis.timing));
      const std::string label = "grid " + ir::formatShape(analysis.profile.launch.grid) +
                                ", block " + ir::formatShape(analysis.profile.launch.block);
      writer.writeFragment(
          HtmlWriter::renderFragment(analysis, label,
                                     makeLaunchModel(*validation.measurement, kernel, launch)),
          out);
    }
  HtmlWriter::writeFooter(validation.errors, out);
}

}  // namespace warplint::report
