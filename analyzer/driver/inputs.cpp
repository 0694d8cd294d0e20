#include "analyzer/driver/inputs.h"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/binary/container.h"
#include "analyzer/project/error_recovery.h"
#include "analyzer/project/include_graph.h"
#include "analyzer/toolchain/assembler.h"
#include "passes/ir/error.h"
#include "passes/ptx/module.h"

namespace warplint::driver {

using binary::Fatbin;
using binary::Image;
using ir::CodeLevel;
using ir::Error;

namespace {

using llvm::StringRef;
using TargetList = std::vector<std::string>;

/// Sorts `targets` with the default target first, followed by the others from newest to oldest.
TargetList sortByPreference(TargetList targets) {
  std::ranges::sort(targets, std::greater(), [](const std::string& target) {
    return std::tuple(arch::parseSmVersion(target) == arch::parseSmVersion(arch::kDefaultTarget),
                      arch::parseSmVersion(target), target);
  });
  return targets;
}

class InputOpener {
 public:
  InputOpener(const project::InputUnit& unit, const AnalysisRequest& request)
      : unit_(unit), request_(request), gpu_(request.gpu ? request.gpu : unit.config->gpu) {}

  OpenedInput input;

  void openSource() {
    const toolchain::CompilerFlags flags = toolchain::parseCompilerFlags(unit_.flags);
    // An unsupported target on the command line is an error, which `findArchitecture` throws.
    // Targets from the build's flags are only preferences.
    const TargetList commandLineTargets =
        toolchain::parseCompilerFlags(request_.compilerFlags).targets;
    if (!unit_.architecture && !gpu_ && llvm::none_of(commandLineTargets, arch::isKnownTarget))
      for (const std::string& target : commandLineTargets) arch::findArchitecture(target);
    const std::string target = selectTarget(sortByPreference(flags.targets), "from the flags");
    if (input.architectureOrigin == kDefaultOrigin && (flags.isNative || !flags.targets.empty()))
      input.notes.push_back((flags.isNative ? "-arch=native" : flags.targets.front()) +
                            " is replaced by " + target + "; select another with --arch");
    toolchain::CompileResult compiled = project::compileWithRecovery(
        {unit_.path, flags, target, unit_.compiler, request_.level, unit_.overlay}, unit_,
        request_.getCache(), input.notes);
    input.includedFiles = std::move(compiled.inputs);
    input.modules = {
        {request_.level == CodeLevel::Ptx ? Module::Format::Ptx : Module::Format::Cubin,
         [code = std::move(compiled.code)] { return code; }}};
  }

  void openPtx(StringRef text) {
    const std::string declaredTarget = ptx::parseTarget(text);
    if (declaredTarget.empty())
      throw Error("it is not PTX, which starts with .version and .target");
    // PTX for an architecture older than all supported ones is still valid. Any other unknown
    // target is an error.
    if (!unit_.architecture && !gpu_ &&
        arch::parseSmVersion(declaredTarget) >= arch::getArchitectures().front().smVersion)
      arch::findArchitecture(declaredTarget);
    input.modules = {
        makePtxModule([text] { return text.str(); }, selectTarget({declaredTarget}, ""))};
    input.modules.front().userPtx = std::make_shared<source::Source>(unit_.path, text);
  }

  void openIr(StringRef bytes) {
    // Textual IR names its target in each function's attributes. Bitcode is bit-packed, so this
    // substring search does not apply to it.
    const StringRef declaredTarget = bytes.split("\"target-cpu\"=\"").second.split('"').first;
    const std::string target = selectTarget({declaredTarget.str()}, "");
    input.modules = {makePtxModule(
        [text = toolchain::lowerToPtx(bytes, target, request_.getCache())] { return text; },
        target)};
  }

  void openContainer(StringRef bytes) {
    const std::vector<Fatbin> fatbins = binary::findFatbins(bytes);
    if (llvm::all_of(fatbins, std::mem_fn(&Fatbin::empty))) throw Error("it has no CUDA code");
    const TargetList targets = collectTargets(fatbins);
    const std::string targetNames = llvm::join(targets, ", ");
    if (!targets.empty() && !unit_.architecture && !gpu_ &&
        llvm::none_of(targets, arch::isKnownTarget) && binary::isCubin(bytes))
      arch::findArchitecture(targets.front());
    const std::string target =
        selectTarget(targets, targets.size() > 1 ? "one of " + targetNames : "");
    size_t incompatibleCount = 0;
    size_t ltoOnlyCount = 0;
    for (const Fatbin& fatbin : fatbins) {
      const Image* selectedImage = binary::selectImage(fatbin, arch::parseSmVersion(target),
                                                       request_.level == CodeLevel::Ptx);
      if (selectedImage == nullptr) {
        if (!fatbin.empty())
          ++(llvm::is_contained(llvm::map_range(fatbin, std::mem_fn(&Image::kind)),
                                Image::Kind::Lto)
                 ? ltoOnlyCount
                 : incompatibleCount);
        continue;
      }
      const auto decompressImage = [image = *selectedImage] { return image.decompressBytes(); };
      input.modules.push_back(
          selectedImage->kind == Image::Kind::Cubin
              ? Module{Module::Format::Cubin, decompressImage}
              : makePtxModule(decompressImage,
                              llvm::isDigit(selectedImage->target.back())
                                  ? target
                                  : "sm_" + std::to_string(arch::parseSmVersion(target)) + "a"));
    }
    const auto formatModuleCount = [&](size_t moduleCount) {
      return moduleCount == fatbins.size() ? std::string("it")
                                           : std::to_string(moduleCount) + " of its " +
                                                 std::to_string(fatbins.size()) + " modules";
    };
    if (ltoOnlyCount != 0)
      input.errors.push_back("not analysed: " + formatModuleCount(ltoOnlyCount) +
                             " contains only LTO IR; pass the linked binary instead");
    if (incompatibleCount == 0) return;
    const std::string missingCodeMessage =
        (request_.level == CodeLevel::Ptx ? "no PTX for " : "no code for ") + target + " in " +
        formatModuleCount(incompatibleCount);
    if (input.modules.empty())
      throw Error("not analysed: there is " + missingCodeMessage + ", only for " + targetNames);
    input.notes.push_back(unit_.path + ": there is " + missingCodeMessage +
                          ", which are not analysed");
  }

 private:
  static constexpr const char* kDefaultOrigin = "the default";

  /// Returns the targets of the cubins in `fatbins`, or those of the PTX if there is no cubin or
  /// the request is for PTX level.
  [[nodiscard]] TargetList collectTargets(const std::vector<Fatbin>& fatbins) const {
    std::map<Image::Kind, std::set<std::string>> targetsByKind;
    for (const Fatbin& fatbin : fatbins)
      for (const Image& image : fatbin)
        targetsByKind[image.kind].insert("sm_" +
                                         std::to_string(arch::parseSmVersion(image.target)));
    if (request_.level == CodeLevel::Ptx && targetsByKind.contains(Image::Kind::Ptx))
      targetsByKind.erase(Image::Kind::Cubin);
    const std::set<std::string>& names = targetsByKind.begin()->second;
    return sortByPreference({names.begin(), names.end()});
  }

  /// Selects the target and sets `input.architecture`. In order of precedence: the target requested
  /// by the user, the first supported one in `inputTargets`, the default. `origin` describes where
  /// `inputTargets` came from.
  std::string selectTarget(const TargetList& inputTargets, const std::string& origin) {
    const unsigned requestedNumber = unit_.architecture ? arch::parseSmVersion(*unit_.architecture)
                                     : gpu_             ? gpu_->architecture
                                                        : 0;
    const auto match = llvm::find_if(inputTargets, [&](const std::string& candidate) {
      return arch::isKnownTarget(candidate) &&
             (requestedNumber == 0 || arch::parseSmVersion(candidate) == requestedNumber);
    });
    const bool hasSuffix = unit_.architecture && !llvm::isDigit(unit_.architecture->back());
    const std::string target = hasSuffix                     ? *unit_.architecture
                               : match != inputTargets.end() ? *match
                               : requestedNumber != 0 ? "sm_" + std::to_string(requestedNumber)
                                                      : std::string(arch::kDefaultTarget);
    if (requestedNumber == 0)
      input.architectureOrigin = match != inputTargets.end() ? origin : kDefaultOrigin;
    input.architecture = &arch::findArchitecture(target);
    return target;
  }

  [[nodiscard]] Module makePtxModule(const std::function<std::string()>& readText,
                                     const std::string& target) const {
    if (request_.level == CodeLevel::Ptx) return {Module::Format::Ptx, readText};
    return {Module::Format::Cubin, [readText, target,
                                    flags = project::isPtx(unit_.path) && !request_.hasCompleteFlags
                                                ? request_.compilerFlags
                                                : TargetList(),
                                    cache = request_.getCache()] {
              return toolchain::assemblePtx(readText(), target, flags, cache);
            }};
  }

  const project::InputUnit& unit_;
  const AnalysisRequest& request_;
  const std::optional<arch::Gpu>& gpu_;
};

}  // namespace

OpenedInput openInput(const project::InputUnit& unit, StringRef bytes,
                      const AnalysisRequest& request) {
  InputOpener opener(unit, request);
  const StringRef path = unit.path;
  if (binary::isContainer(bytes))
    opener.openContainer(bytes);
  else if (unit.isSource())
    opener.openSource();
  else if (bytes.empty())
    throw Error("the file is empty");
  else if (project::isPtx(path))
    opener.openPtx(bytes);
  else if (path.ends_with_insensitive(".ll") || path.ends_with_insensitive(".bc"))
    opener.openIr(bytes);
  else if (path.ends_with(".cubin"))
    throw Error("it is not a cubin: the ELF magic number is missing");
  else
    throw Error(
        "unsupported file type: expected CUDA source, PTX, LLVM IR, a binary or a "
        "measurement");
  return std::move(opener.input);
}

}  // namespace warplint::driver
