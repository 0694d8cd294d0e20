#include "tests/support/workspace.h"

#include <llvm/ADT/StringExtras.h>

#include <filesystem>

#include "passes/ir/error.h"

namespace warplint::test {

llvm::json::Value parseJson(llvm::StringRef text) {
  auto value = llvm::json::parse(text);
  if (!value) throw ir::Error("invalid JSON: " + llvm::toString(value.takeError()));
  return std::move(*value);
}

const llvm::json::Value& getJsonValue(const llvm::json::Value& root, llvm::StringRef path) {
  const llvm::json::Value* value = &root;
  for (const llvm::StringRef component : llvm::split(path, '/')) {
    size_t index = 0;
    if (const auto* array = value->getAsArray();
        array != nullptr && !component.getAsInteger(10, index))
      value = index < array->size() ? &(*array)[index] : nullptr;
    else
      value = value->getAsObject() != nullptr ? value->getAsObject()->get(component) : nullptr;
    if (value == nullptr)
      throw ir::Error("missing component " + component.str() + " in JSON path " + path.str());
  }
  return *value;
}

const llvm::json::Array& getJsonArray(const llvm::json::Value& root, llvm::StringRef path) {
  const auto* array = getJsonValue(root, path).getAsArray();
  if (array == nullptr) throw ir::Error(path.str() + " is not a JSON array");
  return *array;
}

Workspace::Workspace() : environment{"WARPLINT_CACHE_DIR=" + getTestCachePath()} {}

void Workspace::writeTextFile(const std::string& name, llvm::StringRef text) const {
  std::filesystem::create_directories(std::filesystem::path(directory / name).parent_path());
  support::writeFile(directory / name, text);
}

void Workspace::writeScript(const std::string& name, const std::string& commands) const {
  writeTextFile(name, "#!/bin/sh\n" + commands);
  std::filesystem::permissions(directory / name, std::filesystem::perms::owner_all);
}

toolchain::ProcessResult Workspace::runWarplint(const std::vector<std::string>& arguments) const {
  std::vector<std::string> command{toolchain::findOnPath("env"), "--chdir", directory.getPath()};
  llvm::append_range(command, environment);
  command.emplace_back(getProgramPath());
  llvm::append_range(command, arguments);
  return toolchain::runProgram(command, support::TemporaryDirectory());
}

llvm::json::Value Workspace::runAnalyze(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), {"analyze", "--format", "json"});
  const toolchain::ProcessResult result = runWarplint(arguments);
  if (result.exitCode != 0) throw ir::Error("warplint failed: " + result.errors);
  return parseJson(result.output);
}

}  // namespace warplint::test

std::ostream& llvm::json::operator<<(std::ostream& out, const Value& value) {
  return out << formatv("{0}", value).str();
}
