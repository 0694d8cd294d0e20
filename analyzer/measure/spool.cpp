#include "analyzer/measure/spool.h"

#include <filesystem>

#include "passes/ir/error.h"
#include "runtime/measurement/journal_reader.h"

namespace warplint::measure {

std::set<std::string> Spool::listFileStems(llvm::StringRef extension) const {
  std::set<std::string> stems;
  for (const auto& entry : std::filesystem::directory_iterator(directory_.getPath()))
    if (entry.path().extension() == extension.str()) stems.insert(entry.path().stem());
  return stems;
}

const binary::KernelEntry* Spool::findKernel(const std::string& cubin, const std::string& symbol) {
  const auto [entry, inserted] = kernelsByCubin_.try_emplace(cubin);
  try {
    if (inserted)
      entry->second = binary::listKernels(support::readFile(directory_ / (cubin + ".cubin")));
  } catch (const ir::Error&) {
    return nullptr;
  }
  const auto kernel = entry->second.find(symbol);
  return kernel == entry->second.end() ? nullptr : &kernel->second;
}

bool Spool::callsPrintf(const std::string& symbol) {
  return std::ranges::any_of(listFileStems(".cubin"), [&](const std::string& cubin) {
    const binary::KernelEntry* kernel = findKernel(cubin, symbol);
    return kernel != nullptr && kernel->callsPrintf;
  });
}

/// A template instantiation often appears in several cubins. Returns any one of them if their code
/// is identical, and otherwise an empty string.
std::string Spool::findCubin(const std::string& symbol, const std::set<std::string>& loadedCubins) {
  std::map<uint64_t, std::string> cubinsByCodeHash;
  for (const std::string& cubin : loadedCubins)
    if (const binary::KernelEntry* kernel = findKernel(cubin, symbol))
      cubinsByCodeHash.emplace(kernel->codeHash, cubin);
  return cubinsByCodeHash.size() == 1 ? cubinsByCodeHash.begin()->second : "";
}

measurement::Measurement Spool::readResults() {
  measurement::Measurement run;
  for (const std::string& process : listFileStems(".journal"))
    measurement::mergeProcess(
        run, measurement::readJournal(
                 support::readFile(directory_ / (process + ".journal")),
                 support::tryReadFile(directory_ / (process + ".tally")).value_or(""),
                 [&](const auto& symbol, const auto& loadedCubins) {
                   return findCubin(symbol, loadedCubins);
                 }));
  for (measurement::MeasuredKernel& kernel : run.kernels) {
    if (run.cubins.contains(kernel.cubin)) continue;
    if (auto bytes = support::tryReadFile(directory_ / (kernel.cubin + ".cubin")))
      run.cubins[kernel.cubin] = std::move(*bytes);
    else
      kernel.cubin.clear();
  }
  return run;
}

}  // namespace warplint::measure
