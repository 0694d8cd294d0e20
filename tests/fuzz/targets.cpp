#include "tests/fuzz/targets.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include "analyzer/binary/attributes.h"
#include "analyzer/binary/container.h"
#include "analyzer/binary/cubin_file.h"
#include "analyzer/project/config.h"
#include "analyzer/project/gpu_file.h"
#include "analyzer/report/saved_report.h"
#include "analyzer/source/annotations.h"
#include "analyzer/source/call_sites.h"
#include "analyzer/source/focus.h"
#include "analyzer/source/signature.h"
#include "analyzer/support/files.h"
#include "analyzer/support/process.h"
#include "analyzer/toolchain/disassembler.h"
#include "analyzer/toolchain/external_tools.h"
#include "passes/ir/error.h"
#include "passes/launch/prediction.h"
#include "passes/lint/lint.h"
#include "passes/ptx/module.h"
#include "runtime/measurement/measurement_file.h"
#include "tests/support/paths.h"

namespace warplint::test {
namespace {

using llvm::StringRef;
using Seeds = std::vector<std::string>;

/// Larger seeds only slow down the fuzzer.
constexpr size_t kMaxSeedBytes = 60'000;
constexpr uint64_t kStepBudget = 20'000;

Seeds readSeedFiles(const std::string& directory, StringRef suffix) {
  Seeds seeds;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator entry(getProjectPath(directory), error), end;
       entry != end && !error; entry.increment(error))
    if (StringRef(entry->path()).ends_with(suffix))
      seeds.push_back(support::readFile(entry->path()));
  std::erase_if(seeds, [](const std::string& bytes) { return bytes.size() > kMaxSeedBytes; });
  std::ranges::sort(seeds);
  return seeds;
}

Seeds readCubinSeeds() { return readSeedFiles("tests/data", ".cubin"); }

/// Returns the contents of every section of the test cubins whose name starts with `prefix`.
Seeds extractSections(StringRef prefix) {
  Seeds seeds;
  for (const std::string& bytes : readCubinSeeds()) {
    const binary::CubinFile file(bytes);
    for (const auto& entry : file.sections)
      if (entry.first().starts_with(prefix)) seeds.push_back(file.getContents(*entry.second).str());
  }
  return seeds;
}

Seeds compileSeeds(const char* source, std::initializer_list<std::vector<std::string>> variants) {
  Seeds seeds;
  for (std::vector<std::string> command : variants) {
    const support::TemporaryDirectory scratch;
    command.insert(command.begin(), {toolchain::findNvcc(), getProjectPath(std::string(source)),
                                     "-o", scratch / "seed"});
    if (const toolchain::ProcessResult result = toolchain::runProgram(command, scratch);
        result.exitCode != 0)
      throw ir::Error(result.errors);
    seeds.push_back(support::readFile(scratch / "seed"));
  }
  return seeds;
}

/// Profiles and lints `kernel`, as the commands do after loading it.
void exerciseKernel(const ir::Kernel& kernel) {
  if (kernel.instructions.empty()) return;
  launch::PartialLaunch launch{ir::Dim3{64, 1, 1},
                               kernel.resources.requiredBlock.value_or(ir::Dim3{32, 1, 1}),
                               std::nullopt,
                               0,
                               {}};
  launch.arguments.resize(kernel.getParameterBytes());
  lint::LintOptions options;
  options.execution.stepBudget = options.timing.instructionBudget = kStepBudget;
  const profile::Profile profile =
      launch::predictProfile(flow::KernelContext(kernel), launch,
                             arch::findGpu(kernel.architecture->defaultGpu), options.execution);
  lint::lintKernel(kernel, launch, profile, source::makeSourceQueries({}), options);
}

void fuzzPtx(StringRef text) {
  const ptx::Module module = ptx::parseModule(text);
  for (const ptx::Function& function : module.functions)
    if (function.isKernel && !function.body.empty())
      exerciseKernel(
          ptx::liftKernel(module, function, arch::findArchitecture(arch::kDefaultTarget)));
}

Seeds generatePtxSeeds() {
  Seeds seeds = compileSeeds("tests/data/features.cu", {{"-ptx", "-arch=sm_90a"}});
  for (const std::string& bytes : readCubinSeeds())
    if (std::string text = binary::readCubin(bytes).ptx; !text.empty())
      seeds.push_back(std::move(text));
  return seeds;
}

/// Lifts and analyzes `listing`, which has one SASS instruction per line.
void fuzzSass(StringRef listing) {
  ir::Kernel kernel;
  kernel.architecture = &arch::findArchitecture(arch::kDefaultTarget);
  kernel.resources = {.registerCount = 64, .stackBytes = 64};
  kernel.parameterBase = 0x210;
  kernel.parameters = {{0, 8}, {8, 8}, {16, 8}, {24, 8}};
  sass::MachineCode code;
  sass::Disassembly disassembly;
  for (const StringRef line : llvm::split(listing, '\n')) {
    const auto index = static_cast<uint32_t>(code.words.size());
    code.words.push_back({index, 0});
    disassembly[code.words.back()] = {line.str(), index * sass::kWordBytes};
  }
  sass::liftKernel(code, disassembly, kernel);
  exerciseKernel(kernel);
}

Seeds generateSassSeeds() {
  Seeds seeds;
  for (const std::string& bytes : readSeedFiles("tests/data/reference", ".cubin"))
    for (binary::Cubin cubin = binary::readCubin(bytes);
         binary::KernelImage& image : cubin.kernels) {
      if (seeds.size() > 40 || image.code.words.size() > 200) continue;
      sass::liftKernel(image.code,
                       toolchain::disassembleWords(toolchain::deduplicateWords(image.code.words),
                                                   cubin.target, support::Cache::openDefault()),
                       image.kernel);
      std::string listing;
      for (const ir::Instruction& instruction : image.kernel.instructions)
        listing += instruction.text + "\n";
      seeds.push_back(StringRef(listing).rtrim().str());
    }
  return seeds;
}

void fuzzFatbins(StringRef bytes) {
  if (!binary::isContainer(bytes)) throw ir::Error("the input is not a binary container");
  for (const binary::Fatbin& fatbin : binary::findFatbins(bytes))
    for (const bool onlyPtx : {false, true})
      if (const binary::Image* image = binary::selectImage(fatbin, 90, onlyPtx))
        std::ignore = image->decompressBytes();
}

Seeds generateFatbinSeeds() {
  return compileSeeds("kernels/data_dependent.cu",
                      {{"-fatbin", "-arch=sm_90", "-compress-mode=none"},
                       {"-fatbin", "-arch=sm_90", "-compress-mode=speed", "-Xfatbin=-compress-all"},
                       {"-fatbin", "-arch=sm_80", "-compress-mode=size"},
                       {"-lib", "-arch=sm_90"}});
}

void fuzzCubin(StringRef bytes) {
  for (const auto& [symbol, entry] : binary::listKernels(bytes))
    binary::isolateKernel(bytes, symbol);
  binary::readCubin(bytes);
}

Seeds generateCubinSeeds() {
  Seeds seeds = compileSeeds(
      "kernels/rules/device-printf.cu",
      {{"-cubin", "-arch=sm_90", "-rdc=true", "-lineinfo"}, {"-cubin", "-arch=sm_120", "-G"}});
  llvm::append_range(seeds, readCubinSeeds());
  return seeds;
}

void fuzzAttributes(StringRef bytes) {
  const std::vector<binary::Attribute> attributes = binary::readAttributes(bytes);
  ir::Kernel kernel;
  sass::MachineCode code;
  binary::getExternalSymbols(attributes);
  binary::isArchitectureSpecific(attributes);
  for (const binary::Attribute& attribute : attributes) {
    binary::applyKernelAttribute(attribute, kernel);
    binary::applyCodeAttribute(attribute, 0, code);
    binary::applySymbolAttribute(attribute, kernel.resources);
  }
}

void fuzzLineTable(StringRef bytes) {
  // Add a relocation for the operand of every DW_LNE_set_address opcode (bytes 00 09 02).
  std::map<uint64_t, binary::CodeAddress> relocations;
  for (size_t offset = bytes.find({"\0\x09\x02", 3}); offset != StringRef::npos;
       offset = bytes.find({"\0\x09\x02", 3}, offset + 1))
    relocations[offset + 3] = {static_cast<uint32_t>(relocations.size()), 0};
  binary::readLineTable(bytes, relocations);
}

void fuzzSavedFile(StringRef bytes) {
  if (bytes.contains("warplint-measurement"))
    measurement::readMeasurement(bytes);
  else if (bytes.contains("warplint-gpu"))
    project::parseGpu(bytes, "gpu.json");
  else
    report::parseReport(bytes, "report.json", project::makeKernelFilter(std::nullopt));
}

void fuzzSource(StringRef bytes) {
  const auto source = std::make_shared<const source::Source>("kernel.cu", bytes);
  const source::Tokens& tokens = source->getTokens();
  const source::CallSites sites({source}, {"N=4"});
  for (const source::KernelDefinition& definition : source::findKernelDefinitions(tokens)) {
    ir::Kernel kernel;
    kernel.name = definition.name->text.str();
    kernel.parameters = {{0, 8}, {8, 8}, {16, 4}};
    source::annotateParameters(kernel, tokens, definition.name->line);
    std::ignore = sites.getLaunches(kernel);
  }
  for (uint32_t line = 1; !tokens.code.empty() && line <= tokens.code.back().line; ++line)
    for (unsigned focus = 0; focus <= static_cast<unsigned>(lint::Focus::Kernel); ++focus)
      source::isForwardingAccess(
          tokens, line,
          source::findFocusRange(tokens, line, static_cast<lint::Focus>(focus), line % 2 == 0));
  source::parseAnnotations(*source);
}

Seeds generateConfigSeeds() {
  const std::string manual = support::readFile(getProjectPath("docs/configuration.md"));
  return {StringRef(manual).split("```toml").second.split("```").first.str()};
}

}  // namespace

bool FuzzTarget::acceptsInput(StringRef bytes) const {
  try {
    parseInput(bytes);
    return true;
  } catch (const ir::Error&) {
    return false;
  }
}

llvm::ArrayRef<FuzzTarget> getFuzzTargets() {
  static constexpr std::array kTargets{
      FuzzTarget{"ptx", fuzzPtx, generatePtxSeeds},
      FuzzTarget{"sass", fuzzSass, generateSassSeeds},
      FuzzTarget{"fatbin", fuzzFatbins, generateFatbinSeeds},
      FuzzTarget{"cubin", fuzzCubin, generateCubinSeeds},
      FuzzTarget{"attributes", fuzzAttributes, [] { return extractSections(".nv.info"); }},
      FuzzTarget{"lines", fuzzLineTable, [] { return extractSections(".debug_line"); }},
      FuzzTarget{"saved", fuzzSavedFile, [] { return readSeedFiles("tests/data/saved", ".json"); }},
      FuzzTarget{"source", fuzzSource, [] { return readSeedFiles("kernels", ".cu"); }},
      FuzzTarget{"config",
                 [](StringRef text) { project::parseConfig(text, project::kConfigFileName); },
                 generateConfigSeeds}};
  return kTargets;
}

}  // namespace warplint::test
