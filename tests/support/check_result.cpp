#include "tests/support/check_result.h"

#include <llvm/ADT/StringExtras.h>

#include "passes/ir/error.h"

namespace warplint::test {
namespace {

toolchain::ProcessResult runCheck(const Workspace& workspace, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"check", "--format", "json"});
  return workspace.runWarplint(arguments);
}

}  // namespace

std::string replaceAll(const std::string& text, llvm::StringRef pattern,
                       llvm::StringRef replacement) {
  if (!llvm::StringRef(text).contains(pattern))
    throw ir::Error("the text does not contain the pattern " + pattern.str());
  return llvm::join(llvm::split(text, pattern), replacement);
}

CheckResult::CheckResult(const Workspace& workspace, std::vector<std::string> arguments)
    : toolchain::ProcessResult(runCheck(workspace, std::move(arguments))),
      report(output.empty() ? nullptr : parseJson(output)) {}

std::vector<std::string> CheckResult::getFindings() const {
  if (output.empty()) throw ir::Error("warplint check printed no report; stderr: " + errors);
  std::vector<std::string> descriptions;
  for (const llvm::json::Value& finding : getJsonArray(report, "findings")) {
    const auto getField = [&](const char* key) {
      return getJsonValue(finding, key).getAsString().value().str();
    };
    descriptions.push_back(getField("file") + ":" +
                           std::to_string(getJsonValue(finding, "line").getAsInteger().value()) +
                           ": " + getField("severity") + " " + getField("rule"));
  }
  return descriptions;
}

std::string CheckResult::getText(llvm::StringRef path) const {
  if (const auto scalar = getJsonValue(report, path).getAsString()) return scalar->str();
  return llvm::join(llvm::map_range(getJsonArray(report, path),
                                    [](const llvm::json::Value& element) {
                                      return element.getAsString().value();
                                    }),
                    "\n");
}

}  // namespace warplint::test
