#include "analyzer/project/project.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include "analyzer/project/compile_database.h"
#include "analyzer/project/include_graph.h"
#include "analyzer/project/triton.h"
#include "analyzer/support/files.h"
#include "analyzer/toolchain/flag_allowlist.h"
#include "passes/ir/error.h"
#include "runtime/measurement/json_util.h"

namespace warplint::project {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

std::string getDirectory(const std::string& input) {
  return fs::is_directory(input)
             ? support::getRealPath(input)
             : support::getRealPath(path::parent_path(support::getAbsolutePath(input)).str());
}

/// Returns the path of the first of `names` that exists in `directory` or one of its ancestors, up
/// to the repository root.
std::optional<std::string> findInAncestors(llvm::StringRef directory,
                                           std::initializer_list<std::string> names) {
  for (; !directory.empty(); directory = path::parent_path(directory)) {
    for (const std::string& name : names)
      if (std::string candidate = support::getAbsolutePath(name, directory.str());
          fs::exists(candidate))
        return candidate;
    if (fs::exists(directory + "/.git")) break;
  }
  return std::nullopt;
}

bool definesKernels(const std::string& file) {
  return support::tryReadFile(file).value_or("").find("__global__") != std::string::npos;
}

class ProjectBuilder {
 public:
  explicit ProjectBuilder(const ProjectRequest& request) : request_(request) {
    std::vector<std::string> headers;
    for (const std::string& input : request.inputs) {
      if (fs::is_directory(input))
        addDirectory(input, headers);
      else if (isSavedReport(input))
        project.reports.push_back(input);
      else if (getConfig(input)->isExcluded(input))
        project.notes.push_back(input + ": it is excluded by " + getConfig(input)->path);
      else if (isHeader(input) && fs::is_regular_file(input))
        headers.push_back(input);
      else
        addUnit(input, true, "");
    }
    for (const std::string& header : headers) addHeader(header);
  }

  Project project;

 private:
  std::shared_ptr<const Config> getConfig(const std::string& input) {
    const auto file =
        request_.configPath
            ? request_.configPath
            : findInAncestors(getDirectory(request_.source.value_or(input)), {kConfigFileName});
    std::shared_ptr<const Config>& config = configs_[file.value_or("")];
    if (!config)
      config =
          std::make_shared<Config>(file ? parseConfig(support::readFile(*file), *file) : Config());
    return config;
  }

  const CompileDatabase* getDatabase(const std::string& input) {
    std::optional<std::string> file =
        request_.buildDirectory ? request_.buildDirectory : getConfig(input)->buildDirectory;
    if (!file)
      file = findInAncestors(getDirectory(input),
                             {kDatabaseFileName, std::string("build/") + kDatabaseFileName});
    else if (!fs::is_regular_file(*file))
      *file += std::string("/") + kDatabaseFileName;
    return file ? &databases_.try_emplace(*file, *file).first->second : nullptr;
  }

  std::vector<std::string> collectFlags(const InputUnit& unit, const CompileDatabase* database) {
    std::vector<std::string> flags;
    if (database != nullptr) flags = database->getFlags(unit.path, unit.compiler);
    toolchain::appendOverridingFlags(flags, unit.config->flags);
    if (!request_.isTrusted) flags = toolchain::filterAllowedFlags(flags, project.rejectedFlags);
    toolchain::appendOverridingFlags(flags,
                                     toolchain::expandResponseFiles(request_.compilerFlags, ""));
    if (unit.compiler != toolchain::Compiler::Nvcc) return flags;
    const auto readEnvironmentFlags = [](const char* variable) {
      return toolchain::expandResponseFiles(
          toolchain::splitCommandLine(llvm::sys::Process::GetEnv(variable).value_or("")), "");
    };
    std::vector<std::string> allFlags = readEnvironmentFlags(toolchain::kPrependFlagsVariable);
    llvm::append_range(allFlags, flags);
    llvm::append_range(allFlags, readEnvironmentFlags(toolchain::kAppendFlagsVariable));
    return allFlags;
  }

  void addUnit(const std::string& file, bool isExplicit, const std::string& targetHeader) {
    const std::string resolvedPath = support::getRealPath(file);
    const auto [first, last] = unitIndices_.equal_range(resolvedPath);
    for (const auto& [unused, unitIndex] : llvm::make_range(first, last)) {
      InputUnit& unit = project.units[unitIndex];
      if (!targetHeader.empty() && !unit.targetHeaders.empty())
        unit.targetHeaders.push_back(targetHeader);
    }
    if (first != last) return;
    InputUnit unit{file, getConfig(file)};
    unit.isExplicit = isExplicit;
    unit.isCuda = request_.inputsAreCuda;
    if (!targetHeader.empty()) unit.targetHeaders = {targetHeader};
    const bool needsCompilation = unit.isSource();
    const std::optional<toolchain::Compiler> selectedCompiler =
        request_.compiler ? request_.compiler : unit.config->compiler;
    unit.compiler = selectedCompiler.value_or(toolchain::Compiler::Nvcc);
    unit.launch = readTritonLaunch(file);
    const CompileDatabase* database =
        needsCompilation && !request_.hasCompleteFlags ? getDatabase(file) : nullptr;
    if (database != nullptr) unit.compiler = selectedCompiler.value_or(database->getCompiler(file));
    try {
      unit.flags = collectFlags(unit, database);
    } catch (const ir::Error& error) {
      return project.errors.push_back(file + ": " + error.what());
    }
    if (needsCompilation && !request_.unsavedFiles.empty())
      unit.overlay = buildOverlay(resolvedPath, request_.unsavedFiles,
                                  toolchain::parseCompilerFlags(unit.flags).includeDirectories);
    std::vector<std::optional<std::string>> architectures{request_.architecture};
    if (needsCompilation && !request_.architecture && !unit.config->architectures.empty())
      architectures.assign(unit.config->architectures.begin(), unit.config->architectures.end());
    for (const auto& architecture : architectures) {
      unitIndices_.emplace(resolvedPath, project.units.size());
      project.units.emplace_back(unit).architecture = architecture;
    }
  }

  std::vector<std::string> listInputFiles(const std::string& directory) {
    return listFiles(directory, request_.level == ir::CodeLevel::Ptx ? ".ptx" : ".cubin",
                     [&](const std::string& file) { return getConfig(file)->isExcluded(file); });
  }

  void addDirectory(const std::string& directory, std::vector<std::string>& headers) {
    // A build tree contains no user sources, but may contain reports written by the `compile`
    // command.
    if (fs::exists(directory + "/CMakeCache.txt")) {
      std::vector<std::string> reports =
          listFiles(directory, kReportSuffix, [](const std::string&) { return false; });
      std::erase_if(reports, std::not_fn(isSavedReport));
      if (!reports.empty()) return llvm::append_range(project.reports, reports);
    }
    const size_t initialCount = project.units.size() + headers.size();
    for (const std::string& file : listInputFiles(directory)) {
      if (isCudaSource(file) || readTritonLaunch(file))
        addUnit(file, false, "");
      else if (isHeader(file) && definesKernels(file))
        headers.push_back(file);
    }
    if (project.units.size() + headers.size() == initialCount)
      project.notes.push_back(directory + ": the directory contains no CUDA file");
  }

  /// Returns the directory to search for files that include `header`: its project root, or else the
  /// working directory if that contains it, or else its own directory.
  std::string findSearchRoot(const std::string& header) {
    if (const auto root = findProjectRoot(header, *getConfig(header))) return *root;
    return support::getRealPath(header).starts_with(support::getRealPath(".") + "/")
               ? support::getRealPath(".")
               : getDirectory(header);
  }

  const IncludeGraph& getIncludeGraph(const std::string& header) {
    const std::string root = findSearchRoot(header);
    if (const auto cached = includeGraphs_.find(root); cached != includeGraphs_.end())
      return cached->second;
    std::set<std::string> files;
    for (const std::string& file : listInputFiles(root))
      if (isCudaSource(file) || isHeader(file)) files.insert(support::getRealPath(file));
    if (const CompileDatabase* database = getDatabase(header))
      for (const std::string& file : database->getSources()) files.insert(file);
    return includeGraphs_.try_emplace(root, std::vector(files.begin(), files.end())).first->second;
  }

  void addHeader(const std::string& header) {
    const std::string resolvedPath = support::getRealPath(header);
    std::vector<std::string> sources = getIncludeGraph(header).findIncludingSources(resolvedPath);
    const bool hasKernels = definesKernels(header);
    if (sources.empty() && !hasKernels && path::extension(header) != ".cuh")
      return project.notes.push_back(header + ": it has no kernel, and no CUDA file includes it");
    project.headers.push_back(header);
    if (sources.empty()) return addUnit(header, false, "");
    size_t addedCount = 0;
    size_t skippedCount = 0;
    for (const std::string& source : sources) {
      if (unitIndices_.contains(source) || addedCount++ < request_.maxIncluders)
        addUnit(support::getDisplayPath(source), false, resolvedPath);
      else
        ++skippedCount;
    }
    if (skippedCount != 0)
      project.notes.push_back(
          header + ": " + std::to_string(skippedCount) +
          " more files include it, and were skipped; pass them or their directory as inputs");
  }

  const ProjectRequest& request_;
  std::map<std::string, std::shared_ptr<const Config>> configs_;
  std::map<std::string, CompileDatabase> databases_;
  std::map<std::string, IncludeGraph> includeGraphs_;
  /// Indices into `project.units`, keyed by real path.
  std::multimap<std::string, size_t> unitIndices_;
};

}  // namespace

bool InputUnit::isSource() const {
  return isCuda || isCudaSource(path) || isHeader(path) || !targetHeaders.empty();
}

std::optional<std::string> findProjectRoot(const std::string& file, const Config& config) {
  if (!config.directory.empty()) return config.directory;
  if (const auto gitPath = findInAncestors(getDirectory(file), {".git"}))
    return path::parent_path(*gitPath).str();
  return std::nullopt;
}

bool isSavedReport(const std::string& path) {
  if (isCudaSource(path) || isHeader(path) || !fs::is_regular_file(path)) return false;
  const auto file =
      llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  return file && measurement::isLikelyJson((*file)->getBuffer()) &&
         !(*file)->getBuffer().take_front(100).contains("warplint-measurement");
}

Project discoverProject(const ProjectRequest& request) { return ProjectBuilder(request).project; }

}  // namespace warplint::project
