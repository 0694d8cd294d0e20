#include "analyzer/project/compile_database.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "analyzer/support/files.h"
#include "analyzer/toolchain/flags.h"
#include "passes/ir/error.h"
#include "runtime/measurement/json_util.h"

namespace warplint::project {

using toolchain::Compiler;

namespace {

namespace path = llvm::sys::path;
using llvm::StringRef;
using ArgumentList = std::vector<std::string>;

bool isNvcc(StringRef argument) { return path::filename(argument) == "nvcc"; }

/// Returns true for clang flags that affect device code generation and do not load a plugin or run
/// a program.
bool isClangCodegenFlag(StringRef argument) {
  return llvm::any_of(std::array{"-O", "-ffast-math", "-ffp-", "-fapprox-func", "-fgpu-", "-fcuda-",
                                 "-fno-gpu-", "-fno-cuda-", "-funroll", "-fno-unroll"},
                      [&](StringRef prefix) { return argument.starts_with(prefix); });
}

/// The nvcc flags that affect device code generation. They are listed without dashes, because an
/// nvcc wrapper may receive them with one or two.
constexpr std::array kNvccSwitches{"use_fast_math",
                                   "extended-lambda",
                                   "expt-extended-lambda",
                                   "expt-relaxed-constexpr",
                                   "dc",
                                   "extra-device-vectorization",
                                   "restrict"};
constexpr std::array kNvccValueFlags{"maxrregcount",
                                     "ftz",
                                     "fmad",
                                     "prec-div",
                                     "prec-sqrt",
                                     "rdc",
                                     "relocatable-device-code",
                                     "Xptxas",
                                     "ptxas-options"};

/// Preprocessor flags, each paired with its nvcc spelling.
constexpr std::array<std::pair<StringRef, StringRef>, 7> kPreprocessorFlags{{
    {"-I", "-I"},
    {"-D", "-D"},
    {"-U", "-U"},
    {"-isystem", "-isystem"},
    {"-iquote", "-I"},
    {"--include-directory", "-I"},
    {"-include", "-include"},
}};

/// Extracts from another compiler's `arguments` the flags that `compiler` accepts: the language
/// standard, preprocessor and architecture flags, and its own code generation flags.
ArgumentList extractPortableFlags(ArgumentList arguments, Compiler compiler) {
  std::erase(arguments, "-Xclang");
  ArgumentList flags;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const StringRef argument = arguments[i];
    const StringRef name = argument.split('=').first;
    const auto* preprocessorFlag = llvm::find_if(
        kPreprocessorFlags, [&](const auto& flag) { return argument.starts_with(flag.first); });
    // The value is the text after `prefix`, or the next argument if that text is empty.
    const auto consumeValue = [&](StringRef prefix) {
      StringRef value = argument.drop_front(prefix.size());
      if (value.empty() && i + 1 < arguments.size()) return arguments[++i];
      value.consume_front("=");
      return value.str();
    };
    const auto isNvccFlag = [&](llvm::ArrayRef<const char*> names) {
      return compiler == Compiler::Nvcc && name.starts_with("-") &&
             llvm::is_contained(names, name.ltrim('-'));
    };
    if (argument == "-Xarch_host" || argument == "-include-pch")
      ++i;
    else if (preprocessorFlag != kPreprocessorFlags.end())
      flags.insert(flags.end(),
                   {preprocessorFlag->second.str(), consumeValue(preprocessorFlag->first)});
    else if (name == "-std" || name == "--std")
      flags.push_back("-std=c++" + StringRef(consumeValue(name)).split("++").second.str());
    else if (llvm::is_contained({"--cuda-gpu-arch", "--offload-arch", "-arch", "-gencode"}, name) ||
             isNvccFlag(kNvccValueFlags))
      flags.push_back(name.str() + "=" + consumeValue(name));
    else if (isNvccFlag(kNvccSwitches) ||
             (compiler == Compiler::Clang && isClangCodegenFlag(argument)))
      flags.push_back(argument.str());
  }
  std::erase(flags, "-std=c++");
  return flags;
}

}  // namespace

Compiler CompileCommand::getCompiler() const {
  const auto isClang = [](StringRef argument) {
    return path::filename(argument).starts_with("clang");
  };
  return llvm::none_of(commandLine, isNvcc) &&
                 llvm::any_of(llvm::ArrayRef(commandLine).take_front(2), isClang)
             ? Compiler::Clang
             : Compiler::Nvcc;
}

std::vector<std::string> CompileCommand::getArguments() const {
  // A launcher such as ccache may come before the compiler.
  const auto nvcc = llvm::find_if(commandLine, isNvcc);
  return toolchain::expandResponseFiles(
      nvcc == commandLine.end() ? commandLine : ArgumentList(nvcc + 1, commandLine.end()),
      directory);
}

std::vector<std::string> CompileCommand::getFlags(const std::string& source,
                                                  Compiler targetCompiler) const {
  ArgumentList flags = getArguments();
  std::erase_if(flags, [&](const std::string& argument) {
    return !argument.starts_with("-") &&
           (support::getRealPath(support::getAbsolutePath(argument, directory)) == source ||
            argument.ends_with(".cu"));
  });
  return toolchain::rebaseFlags(
      llvm::any_of(commandLine, isNvcc) && targetCompiler == Compiler::Nvcc
          ? flags
          : extractPortableFlags(flags, targetCompiler),
      directory);
}

CompileDatabase::CompileDatabase(const std::string& path) : path_(path) {
  const llvm::json::Value document = measurement::parseJsonFile(support::readFile(path), path);
  const auto makeMalformedError = [&] {
    return ir::Error(path +
                     " is not a compile database: expected an array of objects with directory, "
                     "file and command");
  };
  if (document.getAsArray() == nullptr) throw makeMalformedError();
  for (const llvm::json::Value& value : *document.getAsArray()) {
    const llvm::json::Object* object = value.getAsObject();
    const auto file = object != nullptr ? object->getString("file") : std::nullopt;
    if (!file) throw makeMalformedError();
    Entry entry{support::getAbsolutePath(object->getString("directory").value_or(".").str(),
                                         path::parent_path(support::getAbsolutePath(path)).str()),
                {}};
    if (const llvm::json::Array* arguments = object->getArray("arguments"))
      for (const llvm::json::Value& argument : *arguments)
        entry.commandLine.push_back(argument.getAsString().value_or("").str());
    else if (const StringRef command = object->getString("command").value_or("");
             file->ends_with(".cu") || command.contains("nvcc"))
      entry.commandLine = toolchain::splitCommandLine(command);
    if (file->ends_with(".cu") || llvm::any_of(entry.commandLine, isNvcc))
      entries_.emplace(support::getRealPath(support::getAbsolutePath(file->str(), entry.directory)),
                       std::move(entry));
  }
}

const std::pair<const std::string, CompileDatabase::Entry>& CompileDatabase::findNearestEntry(
    const std::string& file) const {
  const std::string resolvedPath = support::getRealPath(file);
  return *std::ranges::max_element(entries_, {}, [&](const auto& entry) {
    return std::pair(entry.first == resolvedPath,
                     std::ranges::mismatch(resolvedPath, entry.first).in1 - resolvedPath.begin());
  });
}

Compiler CompileDatabase::getCompiler(const std::string& file) const {
  return entries_.empty() ? Compiler::Nvcc : findNearestEntry(file).second.getCompiler();
}

std::vector<std::string> CompileDatabase::getFlags(const std::string& file,
                                                   Compiler compiler) const {
  if (entries_.empty()) return {};
  const auto& [entryPath, entry] = findNearestEntry(file);
  try {
    return entry.getFlags(entryPath, compiler);
  } catch (const ir::Error& error) {
    throw ir::Error("its command in " + support::getDisplayPath(path_) + ": " + error.what() +
                    "; reconfigure the build");
  }
}

std::vector<std::string> CompileDatabase::getSources() const {
  const auto files = llvm::make_first_range(entries_);
  return {files.begin(), files.end()};
}

}  // namespace warplint::project
