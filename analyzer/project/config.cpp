#include "analyzer/project/config.h"

#include <fnmatch.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <cmath>

#include "analyzer/project/gpu_file.h"
#include "analyzer/support/files.h"
#include "analyzer/support/name_suggestions.h"
#include "analyzer/toolchain/flags.h"
#include "passes/ir/error.h"

// toml++ 3.3 asserts that a table name starts with a valid character before it checks this, and
// under NDEBUG it turns the assertion into an optimizer assumption. These two lines disable both.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

namespace warplint::project {

using ir::Error;

namespace {

using llvm::StringRef;

constexpr size_t kMaxConfigBytes = 1 << 20;

/// An `Error` whose message already starts with the file and line.
struct LocatedError : Error {
  using Error::Error;
};

class ConfigReader {
 public:
  explicit ConfigReader(Config& config) : config_(config) {}

  void readRoot(const toml::table& root) {
    readKeys(
        root,
        {
            {"version",
             [&](const Node& node) {
               if (readCount(node) != 1)
                 throw Error("this warplint reads version 1; use a newer warplint");
             }},
            {"flags",
             [&](const Node& node) {
               config_.flags = toolchain::rebaseFlags(
                   toolchain::expandResponseFiles(readStrings(node), config_.directory),
                   config_.directory);
             }},
            {"architectures",
             [&](const Node& node) {
               for (const std::string& name : config_.architectures = readStrings(node))
                 arch::findArchitecture(name);
             }},
            {"compiler",
             [&](const Node& node) {
               support::validateName("compiler", readString(node), {"nvcc", "clang"});
               config_.compiler = readString(node) == "clang" ? toolchain::Compiler::Clang
                                                              : toolchain::Compiler::Nvcc;
             }},
            {"gpu",
             [&](const Node& node) { config_.gpu = loadGpu(readString(node), config_.directory); }},
            {"build",
             [&](const Node& node) {
               config_.buildDirectory =
                   support::getAbsolutePath(readString(node), config_.directory);
             }},
            {"exclude", [&](const Node& node) { config_.excludePatterns = readStrings(node); }},
            {"rules", [&](const Node& node) { readRules(readTable(node)); }},
            {"thresholds", [&](const Node& node) { readThresholds(readTable(node)); }},
            {"kernel",
             [&](const Node& node) {
               if (!node.is_array_of_tables())
                 throw Error("expected an array of tables; write each kernel under [[kernel]]");
               for (const Node& element : *node.as_array()) readKernel(readTable(element));
             }},
        });
  }

 private:
  using Node = toml::node;
  using KeyHandler = std::pair<StringRef, std::function<void(const Node&)>>;

  /// Calls `action`, and prefixes the message of an `Error` that it throws with the location of
  /// `region`.
  void runWithLocation(const toml::source_region& region, llvm::function_ref<void()> action) const {
    try {
      action();
    } catch (const LocatedError&) {
      throw;
    } catch (const Error& error) {
      throw LocatedError(config_.path + ":" + std::to_string(region.begin.line) + ": " +
                         error.what());
    }
  }

  /// Calls the handler of each key in `table`. Throws an `Error` for a key that is not in
  /// `handlers`.
  void readKeys(const toml::table& table, const std::vector<KeyHandler>& handlers) const {
    for (const auto& entry : table)
      runWithLocation(entry.first.source(), [&] {
        const StringRef name = entry.first.str();
        support::validateName("key", name, llvm::to_vector(llvm::make_first_range(handlers)));
        try {
          std::ranges::find(handlers, name, &KeyHandler::first)->second(entry.second);
        } catch (const LocatedError&) {
          throw;
        } catch (const Error& error) {
          throw Error(name.str() + ": " + error.what());
        }
      });
  }

  static const toml::table& readTable(const Node& node) {
    if (!node.is_table()) throw Error("expected a table");
    return *node.as_table();
  }

  static std::string readString(const Node& node) {
    if (!node.is_string()) throw Error("expected a quoted string");
    return node.as_string()->get();
  }

  static std::vector<std::string> readStrings(const Node& node) {
    if (!node.is_array()) throw Error(R"(expected an array of strings, as in ["a", "b"])");
    std::vector<std::string> values;
    llvm::transform(*node.as_array(), std::back_inserter(values), readString);
    return values;
  }

  static uint32_t readCount(const Node& node) {
    const auto value = node.is_integer() ? node.value<uint32_t>() : std::nullopt;
    if (!value) throw Error("expected a non-negative integer");
    return *value;
  }

  static double readPercentage(const Node& node, double maxValue) {
    const auto value = node.is_number() ? node.value<double>() : std::nullopt;
    if (!value || std::isnan(*value) || *value < 0 || *value > maxValue)
      throw Error(llvm::formatv("expected a percentage from 0 to {0:F0}", maxValue));
    if (*value > 0 && *value < 1)
      throw Error("the value is in percent: write 15 for 15%, not 0.15");
    return *value;
  }

  static ir::Dim3 readShape(const Node& node) {
    if (node.is_string()) return source::parseShape(readString(node), "the value");
    if (!node.is_array()) return {readCount(node), 1, 1};
    ir::Dim3 dimensions{1, 1, 1};
    if (node.as_array()->empty() || node.as_array()->size() > dimensions.size())
      throw Error("expected one to three dimensions");
    llvm::transform(*node.as_array(), dimensions.begin(), readCount);
    return dimensions;
  }

  static source::ArgumentSetting readArgument(StringRef name, const Node& node) {
    if (!node.is_number() && !node.is_boolean() && !node.is_string())
      throw Error(name.str() + " must be a number");
    return source::parseArgument(name.str() + "=" +
                                 (node.is_string() ? readString(node)
                                  : node.is_floating_point()
                                      ? llvm::formatv("{0:e17}", node.value_or(0.0)).str()
                                      : std::to_string(node.value_or(int64_t{0}))));
  }

  void readRules(const toml::table& settings) {
    for (const auto& entry : settings)
      runWithLocation(entry.first.source(), [&] {
        const std::string rule(entry.first.str());
        support::validateName("rule", rule, support::getRuleNames());
        const std::string severity = readString(entry.second);
        support::validateName("severity", severity, {"off", "note", "warning", "auto"});
        if (severity == "off") config_.lint.disabledRules.insert(rule);
        if (severity == "note" || severity == "warning")
          config_.severityOverrides[rule] =
              severity == "note" ? lint::Severity::Note : lint::Severity::Warning;
      });
  }

  void readThresholds(const toml::table& settings) {
    constexpr double kMaxSpeedupPercent = 10'000;
    readKeys(settings, {{"warning",
                         [&](const Node& node) {
                           config_.lint.warningSpeedup =
                               (100 + readPercentage(node, kMaxSpeedupPercent)) / 100;
                         }},
                        {"note", [&](const Node& node) {
                           config_.lint.noteSpeedup =
                               (100 + readPercentage(node, kMaxSpeedupPercent)) / 100;
                         }}});
  }

  void readKernel(const toml::table& settings) {
    KernelSettings& kernel =
        config_.kernels.emplace_back(KernelSettings{"", makeKernelFilter(std::nullopt)});
    source::LaunchHint& launch = kernel.launch;
    readKeys(
        settings,
        {
            {"name",
             [&](const Node& node) {
               kernel.filter = makeKernelFilter(kernel.pattern = readString(node));
             }},
            {"grid", [&](const Node& node) { launch.grid = readShape(node); }},
            {"block", [&](const Node& node) { launch.block = readShape(node); }},
            {"cluster", [&](const Node& node) { launch.cluster = readShape(node); }},
            {"shared", [&](const Node& node) { launch.dynamicShared = readCount(node); }},
            {"args",
             [&](const Node& node) {
               for (const auto& [name, value] : readTable(node))
                 launch.arguments.push_back(readArgument(name.str(), value));
             }},
            {"max-registers", [&](const Node& node) { kernel.maxRegisters = readCount(node); }},
            {"max-spill-bytes", [&](const Node& node) { kernel.maxSpillBytes = readCount(node); }},
            {"min-occupancy",
             [&](const Node& node) { kernel.minOccupancy = readPercentage(node, 100); }},
        });
  }

  Config& config_;
};

}  // namespace

bool Config::isExcluded(const std::string& file) const {
  const std::string resolvedPath = support::getRealPath(file);
  StringRef relativePath = resolvedPath;
  if (excludePatterns.empty() || !relativePath.consume_front(directory + "/")) return false;
  for (; !relativePath.empty(); relativePath = llvm::sys::path::parent_path(relativePath))
    for (StringRef pattern : excludePatterns) {
      pattern.consume_front("./");
      const bool matchesAnyDepth =
          pattern.consume_front("**/") || !pattern.rtrim('/').contains('/');
      for (const std::string& glob :
           {pattern.trim('/').str(), (matchesAnyDepth ? "*/" : "") + pattern.trim('/').str()})
        if (fnmatch(glob.c_str(), relativePath.str().c_str(), 0) == 0) return true;
    }
  return false;
}

Config parseConfig(StringRef text, const std::string& path) {
  if (text.size() > kMaxConfigBytes) throw Error(path + " exceeds the size limit of 1 MiB");
  Config config;
  config.path = support::getDisplayPath(path);
  config.directory =
      support::getRealPath(llvm::sys::path::parent_path(support::getAbsolutePath(path)).str());
  try {
    ConfigReader(config).readRoot(toml::parse(std::string_view(text)));
  } catch (const toml::parse_error& error) {
    throw Error(config.path + ":" + std::to_string(error.source().begin.line) + ": " +
                std::string(error.description()));
  }
  return config;
}

}  // namespace warplint::project
