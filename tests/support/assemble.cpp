#include "tests/support/assemble.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "passes/ir/error.h"
#include "passes/launch/prediction.h"
#include "passes/sass/lift.h"

namespace warplint::test {

using llvm::StringRef;

ir::Kernel assembleKernel(StringRef listing) {
  ir::Kernel kernel;
  kernel.name = "test";
  kernel.architecture = &arch::findArchitecture(arch::kDefaultTarget);
  kernel.resources = {.registerCount = 16, .stackBytes = 64};
  kernel.parameterBase = 0x210;
  kernel.parameters = {{0, 8}, {8, 8}, {16, 8}, {24, 8}};

  std::vector<StringRef> lines;
  std::map<StringRef, uint32_t> labels;
  for (StringRef line : llvm::split(listing, '\n')) {
    const auto offset = static_cast<uint32_t>(lines.size()) * sass::kWordBytes;
    if (const auto [label, rest] = line.trim().split(':'); !rest.empty()) {
      labels[label] = offset;
      if (label.starts_with("fn")) kernel.subroutines.push_back({label.str(), offset});
      line = rest;
    }
    if (!line.trim().empty()) lines.push_back(line.trim());
  }
  sass::MachineCode code;
  sass::Disassembly disassembly;
  for (const auto [index, line] : llvm::enumerate(lines)) {
    const auto [prefix, label] = line.split('$');
    code.words.push_back({index, 0});
    disassembly[code.words.back()] = {
        prefix.str() + (label.empty() ? "" : "0x" + llvm::utohexstr(labels.at(label))),
        static_cast<uint32_t>(index) * sass::kWordBytes};
  }
  sass::liftKernel(code, disassembly, kernel);
  EXPECT_THAT(ir::validateKernel(kernel), testing::IsEmpty());
  return kernel;
}

launch::PartialLaunch makeLaunch(uint32_t blockCount, uint32_t threadCount,
                                 uint64_t thirdArgument) {
  launch::PartialLaunch launch{ir::Dim3{blockCount, 1, 1}, ir::Dim3{threadCount, 1, 1},
                               std::nullopt, 0, std::vector<ir::ArgumentByte>(32)};
  ir::setArgument(launch.arguments, 16, 8, thirdArgument, ir::ArgumentByte::Origin::Specified);
  return launch;
}

PredictedKernel::PredictedKernel(StringRef listing, const launch::PartialLaunch& launch,
                                 const interpreter::ExecutionOptions& options)
    : kernel(assembleKernel(listing)),
      profile(launch::predictProfile(flow::KernelContext(kernel), launch, arch::findGpu("H200"),
                                     options)) {}

uint32_t PredictedKernel::findInstructionIndex(StringRef text) const {
  for (uint32_t i = 0; i < kernel.instructions.size(); ++i)
    if (StringRef(kernel.instructions[i].text).contains(text)) return i;
  throw ir::Error("no instruction contains the text " + text.str());
}

const profile::InstructionCounts& PredictedKernel::getCounts(StringRef text) const {
  return profile.instructions[findInstructionIndex(text)];
}

}  // namespace warplint::test

namespace warplint::test {

std::ostream& operator<<(std::ostream& out, const ir::Count& count) {
  return out << count.value << ' ' << ir::getName(count.uncertainty.getBasis()) << " (reason "
             << static_cast<int>(count.uncertainty.reason) << ')';
}

}  // namespace warplint::test
