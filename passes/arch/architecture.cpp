#include "passes/arch/architecture.h"

#include <llvm/ADT/StringExtras.h>

#include "passes/arch/tables.h"
#include "passes/ir/error.h"

namespace warplint::arch {
namespace {

using tables::kArchitectures;

const Architecture* lookUpArchitecture(std::string_view target) {
  const auto* match =
      std::ranges::find(kArchitectures, parseSmVersion(target), &Architecture::smVersion);
  return match == kArchitectures.end() ? nullptr : match;
}

}  // namespace

unsigned parseSmVersion(std::string_view target) {
  llvm::StringRef text = target;
  unsigned smVersion = 0;
  if (!text.consume_front("sm_") || text.consumeInteger(10, smVersion)) return 0;
  return text.empty() || (text == "a" && smVersion >= 90) || (text == "f" && smVersion >= 100)
             ? smVersion
             : 0;
}

bool canRunOn(std::string_view target, unsigned architecture) {
  const unsigned targetVersion = parseSmVersion(target);
  // Code for the discrete GPUs of a generation does not run on its Tegra part (sm_87).
  const bool needsExactMatch = target.ends_with("a") || targetVersion == 87 || architecture == 87;
  return needsExactMatch ? targetVersion == architecture
                         : targetVersion / 10 == architecture / 10 && targetVersion <= architecture;
}

std::span<const Architecture> getArchitectures() { return kArchitectures; }

bool isKnownTarget(std::string_view target) { return lookUpArchitecture(target) != nullptr; }

const Architecture& findArchitecture(std::string_view target) {
  if (const Architecture* match = lookUpArchitecture(target)) return *match;
  throw ir::Error(
      "cannot analyse the architecture '" + std::string(target) +
      "': supported architectures are " +
      llvm::join(llvm::map_range(kArchitectures, std::mem_fn(&Architecture::getName)), ", "));
}

}  // namespace warplint::arch
