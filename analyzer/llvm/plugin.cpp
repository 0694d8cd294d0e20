// An LLVM pass plugin for clang that reports lint findings as optimization remarks. It lowers a
// copy of the device module to PTX with the NVPTX backend and checks that, so the original module
// is never modified.
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Target/TargetMachine.h>

#include "analyzer/report/findings.h"
#include "analyzer/report/saved_report.h"
#include "analyzer/support/files.h"
#include "passes/ir/error.h"

namespace warplint::plugin {
namespace {

constexpr const char* kPassName = "warplint";

/// When only remarks are enabled, clang tracks source locations but tells the backend not to emit
/// them. This replaces the compile unit with one that emits line directives.
void enableLineDirectives(llvm::Module& module) {
  llvm::DebugInfoFinder finder;
  finder.processModule(module);
  if (finder.compile_unit_count() == 0) return;
  if (llvm::NamedMDNode* units = module.getNamedMetadata("llvm.dbg.cu")) units->eraseFromParent();
  llvm::DIBuilder builder(module);
  const llvm::DICompileUnit& firstUnit = **finder.compile_units().begin();
  llvm::DICompileUnit* unit =
      builder.createCompileUnit(firstUnit.getSourceLanguage(), firstUnit.getFile(), kPassName, true,
                                "", 0, "", llvm::DICompileUnit::DebugDirectivesOnly);
  builder.finalize();
  for (llvm::DISubprogram* function : finder.subprograms())
    if (function->isDefinition()) function->replaceUnit(unit);
}

std::string lowerModuleToPtx(const llvm::Module& original, const llvm::Function& kernel) {
  llvm::SmallString<0> bitcode;
  llvm::raw_svector_ostream writer(bitcode);
  llvm::WriteBitcodeToFile(original, writer);
  llvm::LLVMContext context;
  auto copy = llvm::parseBitcodeFile({bitcode, ""}, context);
  if (!copy) throw ir::Error(llvm::toString(copy.takeError()));
  enableLineDirectives(**copy);
  std::string errorMessage;
  const llvm::Target* target =
      llvm::TargetRegistry::lookupTarget(original.getTargetTriple(), errorMessage);
  if (target == nullptr) throw ir::Error(errorMessage);
  const std::unique_ptr<llvm::TargetMachine> machine(target->createTargetMachine(
      original.getTargetTriple(), kernel.getFnAttribute("target-cpu").getValueAsString(),
      kernel.getFnAttribute("target-features").getValueAsString(), {}, std::nullopt, std::nullopt,
      llvm::CodeGenOptLevel::Aggressive));
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream out(text);
  llvm::legacy::PassManager passes;
  if (machine->addPassesToEmitFile(passes, out, nullptr, llvm::CodeGenFileType::AssemblyFile))
    throw ir::Error("the NVPTX backend cannot emit PTX");
  passes.run(**copy);
  return text.str().str();
}

/// Returns a location with the line and column of `sourceLocation` and the scope of an instruction
/// from the same file. Falls back to the location of `kernel`.
llvm::DiagnosticLocation findDiagnosticLocation(const diagnostics::SourceLocation& sourceLocation,
                                                const llvm::Function& kernel) {
  const std::string expectedPath = support::getRealPath(sourceLocation.file);
  std::set<const llvm::DIFile*> visitedFiles;
  for (const llvm::Function& function : *kernel.getParent())
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      for (const llvm::DILocation* debugLocation = instruction.getDebugLoc().get();
           debugLocation != nullptr; debugLocation = debugLocation->getInlinedAt())
        if (visitedFiles.insert(debugLocation->getFile()).second &&
            support::getRealPath(support::getAbsolutePath(debugLocation->getFilename().str(),
                                                          debugLocation->getDirectory().str())) ==
                expectedPath)
          return {llvm::DebugLoc(llvm::DILocation::get(kernel.getContext(), sourceLocation.line,
                                                       sourceLocation.column,
                                                       debugLocation->getScope()))};
  return {kernel.getSubprogram()};
}

void emitRemark(const llvm::Function& kernel, const llvm::DiagnosticLocation& location,
                llvm::StringRef name, const std::string& text) {
  kernel.getContext().diagnose(
      llvm::OptimizationRemarkAnalysis(kPassName, name, location, &kernel.getEntryBlock()) << text);
}

void reportFindings(const llvm::Module& module, const llvm::Function& firstKernel) {
  const support::TemporaryDirectory temporaryDirectory;
  check::CheckRequest request;
  request.inputs = {temporaryDirectory / "module.ptx"};
  request.source = module.getSourceFileName();
  request.level = ir::CodeLevel::Ptx;
  request.tryFixes = false;
  // The build system already runs other compilations in parallel.
  request.jobCount = 1;
  support::writeFile(request.inputs.front(), lowerModuleToPtx(module, firstKernel));
  const check::CheckResult result = check::runCheck(request, report::readReport);
  for (const diagnostics::Diagnostic& finding : result.findings) {
    const llvm::Function* findingKernel =
        finding.kernels.empty() ? nullptr : module.getFunction(finding.kernels.front());
    const llvm::Function& kernel = findingKernel != nullptr ? *findingKernel : firstKernel;
    diagnostics::Diagnostic labeledFinding = finding;
    labeledFinding.message = std::string(lint::getName(finding.severity)) + ": " + finding.message +
                             " [" + finding.rule + "]";
    emitRemark(kernel, findDiagnosticLocation(finding.location, kernel), finding.rule,
               report::sanitizeText(report::formatFullMessage(labeledFinding)));
  }
  for (const std::string& text : llvm::concat<const std::string>(result.errors, result.notes))
    emitRemark(firstKernel, {firstKernel.getSubprogram()}, "not-analysed",
               report::sanitizeText(text));
}

struct LintPass : llvm::PassInfoMixin<LintPass> {
  static llvm::PreservedAnalyses run(llvm::Module& module,
                                     llvm::ModuleAnalysisManager& /*analyses*/) {
    llvm::LLVMContext& context = module.getContext();
    const auto kernel = llvm::find_if(module, [](const llvm::Function& function) {
      return function.getCallingConv() == llvm::CallingConv::PTX_Kernel &&
             !function.isDeclaration();
    });
    if (kernel == module.end() ||
        (!context.getDiagHandlerPtr()->isAnalysisRemarkEnabled(kPassName) &&
         context.getLLVMRemarkStreamer() == nullptr))
      return llvm::PreservedAnalyses::all();
    try {
      reportFindings(module, *kernel);
    } catch (const std::exception& error) {
      emitRemark(*kernel, {kernel->getSubprogram()}, "not-analysed",
                 "this file was not analysed: " + report::sanitizeText(error.what()));
    }
    return llvm::PreservedAnalyses::all();
  }

  static bool isRequired() { return true; }
};

}  // namespace
}  // namespace warplint::plugin

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, warplint::plugin::kPassName, WARPLINT_VERSION,
          [](llvm::PassBuilder& builder) {
            builder.registerOptimizerLastEPCallback(
                [](llvm::ModulePassManager& passes, llvm::OptimizationLevel,
                   llvm::ThinOrFullLTOPhase) { passes.addPass(warplint::plugin::LintPass()); });
          }};
}
