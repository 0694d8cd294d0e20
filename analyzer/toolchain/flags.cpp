#include "analyzer/toolchain/flags.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include <optional>

#include "analyzer/support/files.h"
#include "analyzer/toolchain/flag_reader.h"
#include "passes/ir/error.h"

namespace warplint::toolchain {
namespace {

using llvm::StringRef;
using FlagNames = FlagReader::FlagNames;
using ArgumentList = std::vector<std::string>;

constexpr int kMaxResponseFileDepth = 8;

/// Collects the flags that select architectures.
class TargetReader {
 public:
  bool consumeFlag(FlagReader& reader) {
    if (const auto value = reader.consumeValue({"-arch", "--gpu-architecture"}))
      arch_ = *value;
    else if (const auto code = reader.consumeValue({"-code", "--gpu-code"}))
      code_ += "," + code->str();
    else if (const auto targetList = reader.consumeValue(
                 {"-gencode", "--generate-code", "--cuda-gpu-arch", "--offload-arch"}))
      targetLists_.push_back(targetList->str());
    else
      return false;
    return true;
  }

  void storeTargets(CompilerFlags& result) const {
    for (const std::string& list : targetLists_) addTargets(list, result);
    addTargets(arch_ + code_, result);
  }

 private:
  /// Adds the targets in `list`, such as "sm_90", "compute_80,sm_86" or
  /// "arch=compute_90,code=[sm_90,compute_90]", to `result`. The source is compiled for the first
  /// architecture, and that PTX is assembled for the others.
  static void addTargets(StringRef list, CompilerFlags& result) {
    llvm::SmallVector<StringRef> tokens;
    llvm::SplitString(list, tokens, "=,[]\"\\");
    result.isNative |= llvm::is_contained(tokens, "native");
    const auto* firstArchitecture =
        llvm::find_if(tokens, [](StringRef token) { return token.contains('_'); });
    if (firstArchitecture == tokens.end()) return;
    const StringRef sourceArchitecture = firstArchitecture->split('_').second;
    const bool hasCode = llvm::any_of(
        llvm::ArrayRef(firstArchitecture + 1, tokens.end()),
        [](StringRef token) { return token.starts_with("sm_") || token.starts_with("lto_"); });
    for (StringRef token : tokens) {
      if (!token.consume_front("sm_") && !token.consume_front("lto_") &&
          (hasCode || !token.consume_front("compute_")))
        continue;
      const std::string target = "sm_" + token.str();
      if (llvm::is_contained(result.targets, target)) continue;
      result.targets.push_back(target);
      if (token != sourceArchitecture && firstArchitecture->starts_with("compute_"))
        result.virtualTargets[target] = firstArchitecture->str();
    }
  }

  std::string arch_;
  std::string code_;
  ArgumentList targetLists_;
};

void appendListItems(StringRef list, std::vector<std::string>& output) {
  for (const StringRef item : llvm::split(list, ',')) output.push_back(item.str());
}

/// Consumes one flag that is forwarded to the compiler, and records in `result` any include
/// directories, macros, host compiler or debug mode that it sets.
void parseForwardedFlag(FlagReader& reader, CompilerFlags& result) {
  if (const auto directories =
          reader.consumeValue({"-I", "--include-path", "-isystem", "--system-include"}))
    appendListItems(*directories, result.includeDirectories);
  else if (const auto macros = reader.consumeValue({"-D", "--define-macro"}))
    appendListItems(*macros, result.definitions);
  else if (const auto compiler = reader.consumeValue({"-ccbin", "--compiler-bindir"}))
    result.hostCompiler = *compiler;
  else if (reader.consumeFlag({"-G", "--device-debug"}))
    result.isDeviceDebug = true;
  else
    reader.skipFlag();
}

/// Returns `flags` without those that `consumeFlag` consumes.
ArgumentList removeFlags(const ArgumentList& flags,
                         llvm::function_ref<bool(FlagReader&)> consumeFlag) {
  ArgumentList result;
  for (FlagReader reader(flags); !reader.isAtEnd();) {
    const size_t startIndex = reader.getIndex();
    if (consumeFlag(reader)) continue;
    reader.skipFlag();
    reader.copyConsumedFlags(startIndex, result);
  }
  return result;
}

/// Makes the -I paths absolute in `list`, a list of host compiler flags such as "-Iinc,-Wall".
std::string rebaseIncludeList(StringRef list, const std::string& directory) {
  ArgumentList items;
  for (StringRef item : llvm::split(list, ','))
    items.push_back(item.size() > 2 && item.consume_front("-I")
                        ? "-I" + support::getAbsolutePath(item.str(), directory)
                        : item.str());
  return llvm::join(items, ",");
}

}  // namespace

ArgumentList removeOutputFlags(const ArgumentList& flags) {
  return removeFlags(flags, [](FlagReader& reader) {
    // clang-format off
    return reader.consumeFlag({
               "-c", "--compile", "-dw", "--device-w", "-cubin", "--cubin", "-ptx", "--ptx",
               "-fatbin", "--fatbin", "-ltoir", "--ltoir", "-optix-ir", "--optix-ir",
               "-lineinfo", "--generate-line-info", "-dlto", "--dlink-time-opt", "-lto", "--lto",
               "-keep", "--keep", "-save-temps", "--save-temps", "-MD", "-MMD", "-MP",
               "--generate-dependencies-with-compile", "--generate-dependency-targets",
               "--generate-nonsystem-dependencies-with-compile"}) ||
           reader.consumeValue({
               "-o", "--output-file", "-odir", "--output-directory", "-keep-dir", "--keep-dir",
               "-MF", "--dependency-output", "-MT", "--dependency-target-name", "-x", "--x",
               "-Xlinker", "--linker-options"});
    // clang-format on
  });
}

void appendOverridingFlags(ArgumentList& flags, const ArgumentList& overrides) {
  const auto consumeTargetFlag = [](FlagReader& reader) {
    return TargetReader().consumeFlag(reader);
  };
  if (removeFlags(overrides, consumeTargetFlag) != overrides)
    flags = removeFlags(flags, consumeTargetFlag);
  llvm::append_range(flags, overrides);
}

ArgumentList splitCommandLine(StringRef command) {
  command.consume_front("\xef\xbb\xbf");
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> tokens;
  llvm::cl::TokenizeGNUCommandLine(command, saver, tokens);
  return {tokens.begin(), tokens.end()};
}

ArgumentList expandResponseFiles(const ArgumentList& flags, const std::string& directory,
                                 int depth) {
  if (depth > kMaxResponseFileDepth)
    throw ir::Error("response files are nested more than 8 levels deep");
  ArgumentList result;
  for (size_t i = 0; i < flags.size(); ++i) {
    StringRef files = flags[i];
    if ((files == "--options-file" || files == "-optf") && i + 1 < flags.size()) {
      files = flags[++i];
    } else if (!files.consume_front("--options-file=") && !files.consume_front("-optf=") &&
               !files.consume_front("@")) {
      result.push_back(flags[i]);
      continue;
    }
    for (const StringRef file : llvm::split(files, ','))
      llvm::append_range(
          result,
          expandResponseFiles(
              splitCommandLine(support::readFile(support::getAbsolutePath(file.str(), directory))),
              directory, depth + 1));
  }
  return result;
}

CompilerFlags parseCompilerFlags(const ArgumentList& flags) {
  CompilerFlags result;
  TargetReader targets;
  const ArgumentList inputs = removeOutputFlags(flags);
  for (FlagReader reader(inputs); !reader.isAtEnd();) {
    const size_t startIndex = reader.getIndex();
    if (reader.consumeFlag({"-dc", "--device-c"})) {
      result.forwardedFlags.emplace_back("-rdc=true");
    } else if (!targets.consumeFlag(reader)) {
      parseForwardedFlag(reader, result);
      reader.copyConsumedFlags(startIndex, result.forwardedFlags);
    }
  }
  targets.storeTargets(result);
  // Change the host compiler's -MMD to -MD, because -MMD would omit system headers from the
  // dependency list.
  for (std::string& flag : result.forwardedFlags)
    if (const size_t offset = flag.find("-MMD");
        offset != std::string::npos && !flag.starts_with("-D") &&
        (offset == 0 || StringRef(",= ").contains(flag[offset - 1])))
      flag.erase(offset + 1, 1);
  // nvcc escapes a dollar sign only in an include directory.
  for (size_t i = 0; i < result.forwardedFlags.size(); ++i) {
    const StringRef flag = result.forwardedFlags[i];
    const bool isIncludeDirectory =
        flag.starts_with("-I") || (i > 0 && result.forwardedFlags[i - 1] == "-I");
    if (flag.contains('`') || (flag.contains('$') && !isIncludeDirectory))
      throw ir::Error("nvcc would pass the flag '" + flag.str() +
                      "' to a shell, which expands $ and `");
  }
  return result;
}

std::vector<std::string> rebaseFlags(const std::vector<std::string>& flags,
                                     const std::string& directory) {
  std::vector<std::string> result;
  for (FlagReader reader(flags); !reader.isAtEnd();) {
    const size_t startIndex = reader.getIndex();
    for (const FlagNames names :
         {FlagNames{"-I", "--include-path"}, FlagNames{"-isystem", "--system-include"},
          FlagNames{"-include", "--pre-include"}})
      if (const auto paths =
              reader.getIndex() == startIndex ? reader.consumeValue(names) : std::nullopt)
        for (const StringRef path : llvm::split(*paths, ',')) {
          // A header given to -include may also be found on the include path, so its path is kept
          // unless it exists relative to `directory`.
          const std::string absolutePath = support::getAbsolutePath(path.str(), directory);
          result.insert(
              result.end(),
              {names.begin()->str(),
               *names.begin() != "-include" || support::tryReadFile(absolutePath) ? absolutePath
                                                                                  : path.str()});
        }
    if (reader.getIndex() != startIndex) continue;
    if (const auto list = reader.consumeValue({"-Xcompiler", "--compiler-options"})) {
      result.insert(result.end(), {"-Xcompiler", rebaseIncludeList(*list, directory)});
    } else if (const auto hostCompiler = reader.consumeValue({"-ccbin", "--compiler-bindir"})) {
      result.insert(result.end(),
                    {"-ccbin", hostCompiler->contains('/')
                                   ? support::getAbsolutePath(hostCompiler->str(), directory)
                                   : hostCompiler->str()});
    } else {
      reader.skipFlag();
      reader.copyConsumedFlags(startIndex, result);
    }
  }
  return result;
}

}  // namespace warplint::toolchain
