#include "analyzer/driver/module_reader.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/xxhash.h>

#include "analyzer/source/signature.h"
#include "analyzer/toolchain/disassembler.h"
#include "passes/ir/error.h"
#include "passes/profile/explain.h"
#include "passes/ptx/module.h"

namespace warplint::driver {

using binary::KernelImage;
using source::Source;

namespace {

/// For a cubin of at most this many bytes, the unselected kernels are disassembled too. That is
/// cheap compared with the startup time of nvdisasm, and avoids another nvdisasm run when they are
/// selected later.
constexpr size_t kMaxEagerDisassemblyBytes = 200'000;

/// Source files and build information shared by all kernels of one module.
class ModuleContext {
 public:
  ModuleContext(std::string input, const std::vector<ir::SourceFile>& files,
                std::shared_ptr<const Source> ptx, const toolchain::Overlay& overlay,
                const WorkOptions& options)
      : ptx_(std::move(ptx)), input_(std::move(input)) {
    sources.reserve(files.size());
    for (const ir::SourceFile& file : files)
      sources.push_back(source::findSource(file, input_, overlay, options.sourceRoots));
  }

  std::vector<std::shared_ptr<const Source>> sources;
  bool isDebugBuild = false;

  /// Wraps `lifted` with only the source files that its instructions reference, and renumbers the
  /// file indices of their frames accordingly.
  [[nodiscard]] AnalyzedKernel attachSources(ir::Kernel kernel, uint64_t codeHash) const {
    AnalyzedKernel result;
    result.input = input_;
    result.codeHash = codeHash;
    result.ptx = ptx_;
    // User-supplied PTX without line information serves as its own source file.
    const bool isOwnSource = sources.empty() && ptx_ && ptx_->path == input_;
    std::map<uint32_t, uint32_t> fileIndices;
    for (ir::Instruction& instruction : kernel.instructions) {
      if (isOwnSource && instruction.ptxLine != 0) instruction.frames = {{0, instruction.ptxLine}};
      for (ir::SourceLine& frame : instruction.frames) {
        const auto [entry, inserted] = fileIndices.emplace(frame.file, fileIndices.size());
        if (inserted)
          kernel.files.push_back(
              result.sources.emplace_back(isOwnSource ? ptx_ : sources.at(frame.file))->path);
        frame.file = entry->second;
      }
    }
    if (const auto& frames = kernel.instructions.front().frames; !frames.empty())
      source::annotateParameters(kernel, result.sources[frames.back().file]->getTokens(),
                                 frames.back().line);
    else
      source::annotateParameters(kernel, source::Tokens(""), 0);
    if (kernel.files.empty())
      result.notes.emplace_back(
          "there is no line information: compile with nvcc -lineinfo, or pass the .cu file");
    if (isDebugBuild)
      result.notes.emplace_back("it was built with -G, so the code differs from a release build");
    result.context = flow::KernelContext(std::move(kernel));
    return result;
  }

 private:
  std::shared_ptr<const Source> ptx_;
  std::string input_;
};

std::shared_ptr<const ModuleContext> makeModuleContext(const binary::Cubin& cubin,
                                                       const std::string& input,
                                                       std::shared_ptr<const Source> ptx,
                                                       const toolchain::Overlay& overlay,
                                                       const WorkOptions& options) {
  if (!ptx && !cubin.ptx.empty()) ptx = std::make_shared<Source>("", cubin.ptx);
  const auto context =
      std::make_shared<ModuleContext>(input, cubin.files, std::move(ptx), overlay, options);
  context->isDebugBuild = cubin.isDebugBuild;
  return context;
}

AnalyzedKernel liftImage(KernelImage image, const sass::Disassembly& disassembly,
                         const ModuleContext& context) {
  sass::liftKernel(image.code, disassembly, image.kernel);
  return context.attachSources(std::move(image.kernel), image.codeHash);
}

/// Result of reading one module, before disassembly.
struct ParsedModule {
  binary::Cubin cubin;
  std::shared_ptr<const ModuleContext> context;
  /// Pairs of code hash and kernel. `readPtx` fills this in for PTX; a cubin's kernels are added
  /// after disassembly.
  std::vector<std::pair<uint64_t, PendingKernel>> kernels;
  std::vector<sass::InstructionWord> words;
};

void readMachineCode(const Module& module, const project::InputUnit& unit,
                     const project::KernelFilter& filter, bool isOnlyModule,
                     const WorkOptions& options, ParsedModule& parsedModule) {
  const std::string bytes = module.readBytes();
  const bool disassembleAllKernels = isOnlyModule && bytes.size() <= kMaxEagerDisassemblyBytes;
  binary::Cubin& cubin = parsedModule.cubin =
      binary::readCubin(bytes, disassembleAllKernels ? nullptr : filter);
  for (const KernelImage& image : cubin.kernels)
    llvm::append_range(parsedModule.words, image.code.words);
  parsedModule.words = toolchain::deduplicateWords(std::move(parsedModule.words));
  std::erase_if(cubin.kernels, [&](const KernelImage& image) {
    const bool skipped = disassembleAllKernels && !filter(image.kernel.name);
    if (skipped) cubin.skippedSymbols.push_back(image.kernel.name);
    return skipped;
  });
  if (cubin.kernels.empty()) return parsedModule.words.clear();
  parsedModule.context = makeModuleContext(cubin, unit.path, module.userPtx, unit.overlay, options);
}

void readPtx(const Module& module, const project::InputUnit& unit,
             const arch::Architecture& architecture, const project::KernelFilter& filter,
             const WorkOptions& options, ParsedModule& parsedModule) {
  const std::shared_ptr<const Source> source =
      module.userPtx ? module.userPtx : std::make_shared<Source>("", module.readBytes());
  const auto ptxModule =
      std::make_shared<const ptx::Module>(ptx::parseModule(source->text.value()));
  parsedModule.context =
      std::make_shared<ModuleContext>(unit.path, ptxModule->files, source, unit.overlay, options);
  for (const ptx::Function& function : ptxModule->functions) {
    if (!function.isKernel || function.body.empty()) continue;
    if (!filter(function.name.str())) {
      parsedModule.cubin.skippedSymbols.push_back(function.name.str());
      continue;
    }
    std::string text;
    for (const ptx::Statement& statement : function.body) text += statement.text;
    const uint64_t hash = llvm::xxh3_64bits(text);
    parsedModule.kernels.emplace_back(
        hash, PendingKernel{function.name.str(), [ptxModule, context = parsedModule.context,
                                                  &function, &architecture, hash] {
                              return context->attachSources(
                                  ptx::liftKernel(*ptxModule, function, architecture), hash);
                            }});
  }
  std::ranges::sort(parsedModule.kernels, {},
                    [](const auto& entry) -> const std::string& { return entry.second.symbol; });
}

/// Disassemblies keyed by architecture number, such as 90 for sm_90.
using DisassemblyMap = std::map<unsigned, std::shared_ptr<const sass::Disassembly>>;

DisassemblyMap disassembleModules(std::vector<ParsedModule>& parsedModules,
                                  const WorkOptions& options) {
  std::map<unsigned, std::vector<sass::InstructionWord>> words;
  for (ParsedModule& parsedModule : parsedModules)
    if (!parsedModule.words.empty())
      llvm::append_range(words[arch::parseSmVersion(parsedModule.cubin.target)],
                         std::exchange(parsedModule.words, {}));
  DisassemblyMap result;
  for (auto& [architectureNumber, architectureWords] : words)
    result[architectureNumber] = std::make_shared<sass::Disassembly>(
        toolchain::disassembleWords(toolchain::deduplicateWords(std::move(architectureWords)),
                                    "sm_" + std::to_string(architectureNumber), options.getCache(),
                                    options.jobCount, options.progress));
  return result;
}

}  // namespace

ModuleContents readModules(const std::vector<Module>& modules, const project::InputUnit& unit,
                           const arch::Architecture* architecture,
                           const project::KernelFilter& filter, const WorkOptions& options) {
  ModuleContents contents;
  std::vector<ParsedModule> parsedModules(modules.size());
  const auto readModule = [&](size_t i) {
    if (modules[i].format == Module::Format::Ptx)
      readPtx(modules[i], unit, *architecture, filter, options, parsedModules[i]);
    else
      readMachineCode(modules[i], unit, filter, modules.size() == 1, options, parsedModules[i]);
  };
  contents.errors = support::runParallel(modules.size(), options.jobCount, readModule,
                                         options.progress, "reading");
  if (modules.size() == 1 && !contents.errors.front().empty())
    throw ir::Error(contents.errors.front());
  std::erase(contents.errors, "");
  const DisassemblyMap disassemblies = disassembleModules(parsedModules, options);

  // An archive may contain both the relocatable and the linked version of a kernel. The linked one
  // takes precedence.
  std::set<std::string> linkedSymbols;
  for (const ParsedModule& parsedModule : parsedModules)
    for (const KernelImage& image : parsedModule.cubin.kernels)
      if (!image.kernel.resources.unlinked) linkedSymbols.insert(image.kernel.name);
  std::set<std::pair<std::string, uint64_t>> seenKernels;
  for (ParsedModule& parsedModule : parsedModules) {
    for (KernelImage& image : parsedModule.cubin.kernels) {
      if (image.kernel.resources.unlinked && linkedSymbols.contains(image.kernel.name)) continue;
      if (architecture != nullptr) image.kernel.architecture = architecture;
      const auto sharedImage = std::make_shared<KernelImage>(std::move(image));
      parsedModule.kernels.emplace_back(
          sharedImage->codeHash,
          PendingKernel{
              sharedImage->kernel.name,
              [sharedImage, context = parsedModule.context,
               disassembly = disassemblies.at(arch::parseSmVersion(parsedModule.cubin.target))] {
                return liftImage(std::move(*sharedImage), *disassembly, *context);
              }});
    }
    for (auto& [hash, kernel] : parsedModule.kernels)
      if (seenKernels.emplace(kernel.symbol, hash).second)
        contents.kernels.push_back(std::move(kernel));
    llvm::append_range(contents.skippedSymbols, parsedModule.cubin.skippedSymbols);
    if (!parsedModule.kernels.empty())
      llvm::append_range(contents.sources, parsedModule.context->sources);
  }
  return contents;
}

std::vector<AnalyzedKernel> liftKernels(binary::Cubin& cubin, const sass::Disassembly& disassembly,
                                        const std::string& input, const WorkOptions& options) {
  const auto context = makeModuleContext(cubin, input, nullptr, {}, options);
  std::vector<AnalyzedKernel> kernels;
  kernels.reserve(cubin.kernels.size());
  for (KernelImage& image : cubin.kernels)
    kernels.push_back(liftImage(std::move(image), disassembly, *context));
  return kernels;
}

}  // namespace warplint::driver
