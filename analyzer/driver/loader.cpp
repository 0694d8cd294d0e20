#include "analyzer/driver/loader.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/driver/inputs.h"
#include "analyzer/driver/recorded_kernels.h"
#include "analyzer/source/annotations.h"
#include "analyzer/source/signature.h"
#include "analyzer/support/files.h"
#include "passes/ir/error.h"
#include "passes/profile/explain.h"
#include "runtime/measurement/json_util.h"
#include "runtime/measurement/measurement_file.h"

namespace warplint::driver {

using project::InputUnit;

namespace {

std::vector<PendingKernel> wrapLiftedKernels(std::vector<AnalyzedKernel> kernels) {
  std::vector<PendingKernel> result;
  result.reserve(kernels.size());
  for (AnalyzedKernel& kernel : kernels) {
    const auto sharedKernel = std::make_shared<AnalyzedKernel>(std::move(kernel));
    result.push_back(
        {sharedKernel->getKernel().name, [sharedKernel] { return std::move(*sharedKernel); }});
  }
  return result;
}

void addUserFiles(const InputUnit& unit, const ModuleContents& contents, const OpenedInput& input,
                  LoadedInput& loaded) {
  std::set<std::string> seenPaths;
  const auto isNewUserFile = [&](const std::string& path) {
    return !profile::isLibraryHeader(path) && !path.starts_with("/usr/lib") &&
           seenPaths.insert(support::getRealPath(path)).second;
  };
  for (const auto& source : contents.sources)
    if (isNewUserFile(source->path)) loaded.files.push_back(source);
  for (const std::string& path : input.includedFiles)
    if (isNewUserFile(path))
      loaded.files.push_back(
          source::findSource({support::getAbsolutePath(path)}, unit.path, unit.overlay, {}));
}

/// For a unit that is compiled only to analyze the headers that it includes, keeps the kernels with
/// code from those headers. A header that contributes no code holds only constants and types and
/// may affect any kernel, so in that case all kernels are kept.
void filterKernelsByHeaders(const InputUnit& unit, std::vector<AnalyzedKernel>& kernels) {
  std::set<std::string> usedHeaders;
  const auto isUnrelated = [&](const AnalyzedKernel& kernel) {
    bool unrelated = true;
    for (const std::string& file : kernel.getKernel().files)
      if (const std::string resolvedPath = support::getRealPath(file);
          llvm::is_contained(unit.targetHeaders, resolvedPath)) {
        usedHeaders.insert(resolvedPath);
        unrelated = false;
      }
    return unrelated;
  };
  llvm::for_each(kernels, isUnrelated);
  if (usedHeaders.size() == std::set(unit.targetHeaders.begin(), unit.targetHeaders.end()).size())
    std::erase_if(kernels, isUnrelated);
}

void reportUnusedLaunchComments(const source::Source& source,
                                const std::vector<AnalyzedKernel>& kernels,
                                std::vector<std::string>& notes) {
  for (const source::LaunchComment& comment : source::parseAnnotations(source).launches)
    if (llvm::none_of(kernels, [&](const AnalyzedKernel& kernel) {
          return kernel.getDeclaringSource() == &source &&
                 comment.coversLine(kernel.getKernel().instructions.front().frames.back().line);
        }))
      notes.push_back(source.path + ":" + std::to_string(comment.line) +
                      ": this launch comment is unused: it must directly precede a kernel");
}

/// Lifts all kernels of a source file eagerly. It has few, and both the header filter and the check
/// for unused launch comments need their line information.
void postprocessSourceKernels(const InputUnit& unit, LoadedInput& loaded) {
  std::vector<AnalyzedKernel> kernels;
  kernels.reserve(loaded.kernels.size());
  for (const PendingKernel& pending : loaded.kernels) kernels.push_back(pending.liftKernel());
  if (!unit.targetHeaders.empty())
    filterKernelsByHeaders(unit, kernels);
  else if (kernels.size() == loaded.symbols.size())
    for (const auto& source : loaded.files)
      if (support::getRealPath(source->path) == support::getRealPath(unit.path))
        reportUnusedLaunchComments(*source, kernels, loaded.notes);
  loaded.kernels = wrapLiftedKernels(std::move(kernels));
}

LoadedInput loadLaunches(const measurement::Measurement& measurement, const std::string& input,
                         const AnalysisRequest& request, const project::KernelFilter& filter) {
  LoadedInput loaded;
  if (measurement.kernels.empty()) throw ir::Error("the measurement has no launch");
  if (request.level == ir::CodeLevel::Ptx)
    throw ir::Error("a measurement contains only machine code; omit --level ptx");
  std::vector<AnalyzedKernel> kernels;
  for (const RecordedKernel& kernel : loadRecordedKernels(measurement, input, filter, request)) {
    if (kernel.loaded)
      addRecordedLaunches(*kernel.loaded, *kernel.measured, true, kernels);
    else
      loaded.errors.push_back(input + ": " + source::getQualifiedName(kernel.measured->symbol) +
                              ": " + kernel.failure);
  }
  loaded.kernels = wrapLiftedKernels(std::move(kernels));
  for (const measurement::MeasuredKernel& kernel : measurement.kernels)
    loaded.symbols.push_back(kernel.symbol);
  return loaded;
}

LoadedInput loadCode(const InputUnit& unit, llvm::StringRef bytes, const AnalysisRequest& request,
                     const project::KernelFilter& filter) {
  OpenedInput input = openInput(unit, bytes, request);
  ModuleContents contents = readModules(input.modules, unit, input.architecture, filter, request);
  LoadedInput loaded;
  loaded.notes = std::move(input.notes);
  for (const std::string& error : llvm::concat<std::string>(input.errors, contents.errors))
    loaded.errors.push_back(unit.path + ": " + error);
  loaded.symbols = std::move(contents.skippedSymbols);
  for (PendingKernel& pending : contents.kernels) {
    loaded.symbols.push_back(pending.symbol);
    loaded.kernels.push_back({pending.symbol, [liftKernel = std::move(pending.liftKernel),
                                               origin = input.architectureOrigin] {
                                AnalyzedKernel kernel = liftKernel();
                                kernel.architectureOrigin = origin;
                                return kernel;
                              }});
  }
  if (request.source) input.includedFiles.push_back(*request.source);
  addUserFiles(unit, contents, input, loaded);
  if (unit.isSource()) postprocessSourceKernels(unit, loaded);
  return loaded;
}

}  // namespace

LoadedInput loadInput(const InputUnit& unit, const AnalysisRequest& request,
                      const project::KernelFilter& filter) {
  const auto overlayEntry = unit.overlay.find(support::getRealPath(unit.path));
  const auto file = overlayEntry != unit.overlay.end()
                        ? llvm::MemoryBuffer::getMemBuffer(overlayEntry->second)
                        : support::mapFile(unit.path);
  const llvm::StringRef bytes = file->getBuffer();
  try {
    LoadedInput loaded =
        !unit.isSource() && measurement::isLikelyJson(bytes)
            ? loadLaunches(measurement::readMeasurement(bytes), unit.path, request, filter)
            : loadCode(unit, bytes, request, filter);
    loaded.callSites = std::make_shared<source::CallSites>(
        loaded.kernels.empty() ? decltype(loaded.files)() : loaded.files,
        toolchain::parseCompilerFlags(unit.flags).definitions);
    return loaded;
  } catch (const ir::Error& error) {
    throw ir::Error(unit.path + ": " + error.what());
  }
}

}  // namespace warplint::driver
