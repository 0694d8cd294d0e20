#include "analyzer/driver/recorded_kernels.h"

#include <llvm/ADT/STLExtras.h>

#include "analyzer/binary/cubin.h"
#include "analyzer/support/files.h"
#include "analyzer/support/parallel.h"
#include "analyzer/toolchain/disassembler.h"
#include "passes/ir/error.h"
#include "runtime/measurement/measurement_file.h"

namespace warplint::driver {

using measurement::MeasuredKernel;

namespace {

/// A cubin of the measurement and its selected kernels, keyed by symbol.
struct RecordedModule {
  std::string id;
  std::multimap<std::string, RecordedKernel*> selectedKernels;
  binary::Cubin cubin;
};

std::vector<RecordedModule> groupByModule(std::vector<RecordedKernel>& kernels) {
  std::map<std::string, RecordedModule> modules;
  for (RecordedKernel& kernel : kernels) {
    const std::string& id = kernel.measured->cubin;
    kernel.failure = id.empty()
                         ? "its code is unknown: several modules have a kernel of this name, "
                           "and only counts or samples identify which one ran"
                         : "its cubin has no such kernel";
    if (id.empty()) continue;
    modules[id].id = id;
    modules[id].selectedKernels.emplace(kernel.measured->symbol, &kernel);
  }
  auto values = llvm::make_second_range(modules);
  return {values.begin(), values.end()};
}

void recordFailures(const std::vector<std::string>& failures,
                    std::vector<RecordedModule>& modules) {
  for (auto [failure, module] : llvm::zip(failures, modules)) {
    if (failure.empty()) continue;
    for (const auto& [symbol, kernel] : module.selectedKernels) kernel->failure = failure;
    module.cubin.kernels.clear();
  }
}

}  // namespace

measurement::Measurement loadMeasurement(const std::string& path) {
  const std::string bytes = support::readFile(path);
  try {
    return measurement::readMeasurement(bytes);
  } catch (const ir::Error& error) {
    throw ir::Error(path + ": " + error.what());
  }
}

std::vector<RecordedKernel> loadRecordedKernels(const measurement::Measurement& measurement,
                                                const std::string& input,
                                                const project::KernelFilter& filter,
                                                const WorkOptions& options) {
  const support::Cache cache = options.getCache();
  const unsigned jobCount = options.jobCount;
  std::vector<RecordedKernel> kernels;
  for (const MeasuredKernel& kernel : measurement.kernels)
    if (filter(kernel.symbol)) kernels.push_back({&kernel});
  std::vector<RecordedModule> modules = groupByModule(kernels);
  const auto readModule = [&](size_t i) {
    RecordedModule& module = modules[i];
    module.cubin = binary::readCubin(
        measurement.cubins.at(module.id),
        [&](const std::string& symbol) { return module.selectedKernels.contains(symbol); });
  };
  recordFailures(support::runParallel(modules.size(), jobCount, readModule), modules);

  std::map<std::string, std::vector<sass::InstructionWord>> words;
  for (const RecordedModule& module : modules)
    for (const binary::KernelImage& image : module.cubin.kernels)
      llvm::append_range(words[module.cubin.target], image.code.words);
  const auto targets = llvm::to_vector(llvm::make_first_range(words));
  std::vector<sass::Disassembly> disassemblies(targets.size());
  const std::vector<std::string> disassemblyErrors =
      support::runParallel(targets.size(), jobCount, [&](size_t i) {
        disassemblies[i] = toolchain::disassembleWords(
            toolchain::deduplicateWords(words.at(targets[i])), targets[i], cache);
      });

  const auto liftModule = [&](size_t i) {
    RecordedModule& module = modules[i];
    if (module.cubin.kernels.empty()) return;
    const auto targetIndex =
        static_cast<size_t>(llvm::find(targets, module.cubin.target) - targets.begin());
    if (!disassemblyErrors[targetIndex].empty()) throw ir::Error(disassemblyErrors[targetIndex]);
    for (const AnalyzedKernel& loaded :
         liftKernels(module.cubin, disassemblies[targetIndex], input, options))
      for (const auto& [symbol, kernel] :
           llvm::make_range(module.selectedKernels.equal_range(loaded.getKernel().name))) {
        *kernel = {kernel->measured, loaded};
        // A GPU also runs code built for earlier architectures of its generation, so predict for
        // the device's architecture.
        if (const std::string deviceTarget =
                "sm_" + std::to_string(kernel->measured->device.architecture);
            arch::isKnownTarget(deviceTarget) &&
            arch::canRunOn(loaded.getKernel().target, arch::parseSmVersion(deviceTarget))) {
          ir::Kernel retargeted = loaded.getKernel();
          retargeted.architecture = &arch::findArchitecture(deviceTarget);
          kernel->loaded.value().context = flow::KernelContext(std::move(retargeted));
        }
      }
  };
  recordFailures(support::runParallel(modules.size(), jobCount, liftModule), modules);
  return kernels;
}

std::vector<std::string> getLaunchedSymbols(const measurement::Measurement& measurement) {
  std::set<std::string> symbols = measurement.skippedKernels;
  for (const MeasuredKernel& kernel : measurement.kernels) symbols.insert(kernel.symbol);
  return {symbols.begin(), symbols.end()};
}

void addRecordedLaunches(const AnalyzedKernel& kernel, const MeasuredKernel& measured,
                         bool codeMatches, std::vector<AnalyzedKernel>& results) {
  const llvm::ArrayRef launches = measured.launches;
  for (const auto [index, launch] : llvm::enumerate(launches)) {
    const measurement::LaunchConfig& setting = launch.config;
    if (llvm::none_of(launches.take_front(index), [&](const measurement::MeasuredLaunch& earlier) {
          return measurement::isEqualIgnoringAddresses(earlier.config, setting);
        }))
      results.emplace_back(kernel).launchRecord = {launch, measured.device, codeMatches};
  }
}

void applyRecordedLaunches(const measurement::Measurement& measurement,
                           std::vector<AnalyzedKernel>& kernels) {
  std::map<std::string, std::map<std::string, binary::KernelEntry>> kernelsByCubin;
  const auto hasSameCode = [&](const AnalyzedKernel& kernel, const MeasuredKernel& measured) {
    if (measured.cubin.empty()) return false;
    const auto [entry, inserted] = kernelsByCubin.try_emplace(measured.cubin);
    if (inserted) entry->second = binary::listKernels(measurement.cubins.at(measured.cubin));
    return entry->second[measured.symbol].codeHash == kernel.codeHash;
  };
  for (AnalyzedKernel& kernel : std::exchange(kernels, {})) {
    const size_t previousSize = kernels.size();
    for (const MeasuredKernel& measured : measurement.kernels)
      if (!kernel.launchRecord && measured.symbol == kernel.getKernel().name &&
          !measured.launches.empty() &&
          measured.launches.front().config.arguments.size() ==
              kernel.getKernel().getParameterBytes())
        addRecordedLaunches(kernel, measured, hasSameCode(kernel, measured), kernels);
    if (kernels.size() != previousSize) continue;
    if (!kernel.launchRecord)
      kernel.notes.emplace_back(
          "the measurement has no launch of this kernel with these parameters");
    kernels.push_back(std::move(kernel));
  }
}

}  // namespace warplint::driver
