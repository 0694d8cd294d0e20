#include "analyzer/project/include_graph.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

#include "analyzer/support/files.h"
#include "passes/ir/error.h"
#include "passes/profile/explain.h"

namespace warplint::project {

using toolchain::Overlay;

namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

bool isIgnoredDirectory(const std::string& directory) {
  return path::filename(directory).starts_with(".") ||
         path::filename(directory) == "node_modules" || fs::exists(directory + "/CMakeCache.txt") ||
         fs::exists(directory + "/pyvenv.cfg") || fs::exists(directory + "/conda-meta");
}

std::vector<StringRef> parseIncludes(StringRef text) {
  std::vector<StringRef> names;
  for (size_t offset = 0; (offset = text.find('#', offset)) != StringRef::npos;) {
    StringRef remaining = text.drop_front(++offset).ltrim(" \t");
    if (!remaining.consume_front("include")) continue;
    remaining = remaining.ltrim(" \t");
    if (remaining.consume_front("\"") || remaining.consume_front("<"))
      names.push_back(remaining.take_front(remaining.find_first_of("\">\n")));
  }
  return names;
}

}  // namespace

bool isCudaSource(StringRef path) { return path::extension(path).equals_insensitive(".cu"); }

bool isPtx(StringRef path) { return path::extension(path).equals_insensitive(".ptx"); }

bool isHeader(StringRef path) {
  return llvm::is_contained({".cuh", ".h", ".hpp", ".hh", ".hxx", ".inl", ".inc"},
                            path::extension(path).lower());
}

std::vector<std::string> listFiles(const std::string& directory, StringRef extension,
                                   llvm::function_ref<bool(const std::string&)> shouldSkip) {
  std::vector<std::string> files;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(directory, error, /*follow_symlinks=*/false), end;
       entry != end && !error; entry.increment(error)) {
    const std::string& name = entry->path();
    if (entry->type() == fs::file_type::directory_file) {
      if (isIgnoredDirectory(name) || shouldSkip(name)) entry.no_push();
    } else if ((isCudaSource(name) || isHeader(name) || name.ends_with(extension)) &&
               fs::is_regular_file(name) && !shouldSkip(name)) {
      files.push_back(path::remove_leading_dotslash(name).str());
    }
  }
  if (error) throw ir::Error("cannot list the directory " + directory + ": " + error.message());
  std::ranges::sort(files);
  return files;
}

Overlay buildOverlay(const std::string& source, const Overlay& unsavedFiles,
                     const std::vector<std::string>& includeDirectories) {
  Overlay modifiedFiles = unsavedFiles;
  std::erase_if(modifiedFiles,
                [](const auto& file) { return support::tryReadFile(file.first) == file.second; });
  if (modifiedFiles.empty()) return {};
  // A copied file cannot find the headers in the directory of its original, so those are copied
  // too. The include path is searched only if a header is modified.
  const bool isOnlySourceModified = modifiedFiles.size() == 1 && modifiedFiles.contains(source);
  Overlay overlay;
  bool hasModifiedFile = false;
  for (std::vector<std::string> worklist{source}; !worklist.empty();) {
    const std::string file = std::move(worklist.back());
    worklist.pop_back();
    if (overlay.contains(file)) continue;
    hasModifiedFile |= modifiedFiles.contains(file);
    std::vector<std::string> directories{path::parent_path(file).str()};
    if (!isOnlySourceModified) llvm::append_range(directories, includeDirectories);
    for (const StringRef name :
         parseIncludes(overlay[file] = modifiedFiles.contains(file)
                                           ? modifiedFiles[file]
                                           : support::tryReadFile(file).value_or("")))
      for (const std::string& directory : directories)
        if (std::string resolvedPath = support::getRealPath(
                support::getAbsolutePath(name.str(), support::getRealPath(directory)));
            modifiedFiles.contains(resolvedPath) || fs::is_regular_file(resolvedPath)) {
          if (!profile::isLibraryHeader(resolvedPath)) worklist.push_back(std::move(resolvedPath));
          break;
        }
  }
  return hasModifiedFile ? overlay : Overlay();
}

IncludeGraph::IncludeGraph(const std::vector<std::string>& files) {
  std::multimap<StringRef, StringRef> filesByName;
  for (const std::string& file : files) filesByName.emplace(path::filename(file), file);
  for (const std::string& file : files) {
    const std::string text = support::tryReadFile(file).value_or("");
    for (const StringRef name : parseIncludes(text)) {
      if (const std::string siblingPath =
              support::getAbsolutePath(name.str(), path::parent_path(file).str());
          fs::exists(siblingPath)) {
        includers_.emplace(support::getRealPath(siblingPath), file);
        continue;
      }
      // The include path is unknown, so any file whose path ends with the included name is a
      // candidate.
      const std::string suffix =
          "/" + name.substr(name.contains("../") ? name.rfind("../") + 3 : 0).str();
      for (const auto& [unused, candidate] :
           llvm::make_range(filesByName.equal_range(path::filename(name))))
        if (candidate.ends_with(suffix)) includers_.emplace(candidate, file);
    }
  }
}

std::vector<std::string> IncludeGraph::findIncludingSources(const std::string& header) const {
  std::vector<std::string> reachableFiles{header};
  std::set<std::string> visited{header};
  for (size_t index = 0; index < reachableFiles.size(); ++index)
    for (const auto& [included, includer] :
         llvm::make_range(includers_.equal_range(reachableFiles[index])))
      if (visited.insert(includer).second) reachableFiles.push_back(includer);
  std::erase_if(reachableFiles, isHeader);
  return reachableFiles;
}

}  // namespace warplint::project
