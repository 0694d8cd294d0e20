#include "analyzer/toolchain/flag_allowlist.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include "analyzer/toolchain/flags.h"

namespace warplint::toolchain {
namespace {

using llvm::StringRef;

/// Allowed flags that take a value, after `=` or as the next argument.
constexpr std::array kValueFlags{"-I",
                                 "-D",
                                 "-U",
                                 "-isystem",
                                 "-include",
                                 "--include-path",
                                 "--system-include",
                                 "--pre-include",
                                 "--define-macro",
                                 "--undefine-macro",
                                 "-std",
                                 "--std",
                                 "-O",
                                 "--optimize",
                                 "-dopt",
                                 "--dopt",
                                 "-arch",
                                 "--gpu-architecture",
                                 "-code",
                                 "--gpu-code",
                                 "-gencode",
                                 "--generate-code",
                                 "--cuda-gpu-arch",
                                 "--offload-arch",
                                 "-maxrregcount",
                                 "--maxrregcount",
                                 "-rdc",
                                 "--relocatable-device-code",
                                 "-ftz",
                                 "--ftz",
                                 "-fmad",
                                 "--fmad",
                                 "-prec-div",
                                 "--prec-div",
                                 "-prec-sqrt",
                                 "--prec-sqrt",
                                 "-default-stream",
                                 "--default-stream",
                                 "-diag-suppress",
                                 "--diag-suppress",
                                 "-Werror",
                                 "--Werror",
                                 "-compress-mode",
                                 "--compress-mode",
                                 "-t",
                                 "--threads",
                                 "-cudart",
                                 "--cudart"};
/// Flags whose values are lists of flags for other tools.
constexpr std::array kForwardingFlags{"-Xcompiler",      "--compiler-options", "-Xptxas",
                                      "--ptxas-options", "-Xcudafe",           "-Xfatbin"};

bool isAllowedSwitch(StringRef argument) {
  static const llvm::Regex kSwitchPattern(
      "^--?(g|G|w|v|MD|MMD|MP|dc|O[0-3sgz]?|Ofast|m64|maxrregcount=[0-9]+|dlcm=[a-z]+|device-debug|"
      "device-c|use_fast_math|"
      "(expt-)?extended-lambda|expt-relaxed-constexpr|extra-device-vectorization|restrict|forward-"
      "unknown-to-host-compiler|"
      "allow-unsupported-compiler|pthread|pedantic|compress-all|diag_suppress=[a-z_0-9]+|warn-[a-z-"
      "]+|W[a-z][a-z0-9+=-]+|march=[a-z0-9-]+|"
      "f(PIC|PIE|openmp|fast-math|approx-func|visibility[a-z=-]*|no-[a-z-]+|fp-[a-z=-]+|unroll-"
      "loops|gpu-[a-z-]+|cuda-[a-z-]+))$");
  return kSwitchPattern.match(argument);
}

/// Returns true if the shell treats `value` as one argument, whether or not nvcc puts it in double
/// quotes.
bool isShellSafe(StringRef value, bool isPath) {
  return !value.starts_with("-") && !value.starts_with("@") && llvm::all_of(value, [&](char c) {
    return llvm::isAlnum(c) || !llvm::isASCII(c) || StringRef("_./:=+,-[]@%").contains(c) ||
           c == (isPath ? ' ' : '"');
  });
}

}  // namespace

std::vector<std::string> filterAllowedFlags(const std::vector<std::string>& inputFlags,
                                            std::set<std::string>& rejectedFlags) {
  const std::vector<std::string> flags = removeOutputFlags(inputFlags);
  std::vector<std::string> allowedFlags;
  for (size_t i = 0; i < flags.size(); ++i) {
    const StringRef argument = flags[i];
    auto [name, value] = argument.split('=');
    if (argument.size() > 2 && llvm::is_contained({"-I", "-D", "-U"}, argument.take_front(2)))
      std::tie(name, value) = std::pair(argument.take_front(2), argument.drop_front(2));
    const bool isForwarding = llvm::is_contained(kForwardingFlags, name);
    const bool takesValue = isForwarding || llvm::is_contained(kValueFlags, name);
    // Consume the value of an unknown flag too, so that it is not mistaken for an input file.
    const bool hasSeparateValue =
        argument == name && i + 1 < flags.size() &&
        (takesValue || (!isAllowedSwitch(argument) && !flags[i + 1].starts_with("-")));
    if (hasSeparateValue) value = flags[++i];
    llvm::SmallVector<StringRef> nestedFlags;
    llvm::SplitString(value, nestedFlags, ", ");
    const bool isAllowed =
        isForwarding ? llvm::all_of(nestedFlags, isAllowedSwitch)
        : takesValue
            ? isShellSafe(value, name == "-I" || name.contains("include") || name == "-isystem")
            : !hasSeparateValue && isAllowedSwitch(argument);
    if (!isAllowed) {
      rejectedFlags.insert(hasSeparateValue ? (argument + " " + value).str() : argument.str());
      continue;
    }
    allowedFlags.push_back(argument.str());
    if (hasSeparateValue) allowedFlags.push_back(value.str());
  }
  return allowedFlags;
}

}  // namespace warplint::toolchain
