#include "passes/ptx/kernel_layout.h"

#include <llvm/Support/MathExtras.h>

#include "passes/arch/architecture.h"
#include "passes/ir/error.h"

namespace warplint::ptx {
namespace {

/// The offset of the kernel parameters in constant bank 0, past all of the driver's constants.
constexpr uint32_t kParameterBase = 0x400;
/// The maximum number of words of a variable that are kept in registers. Further words are read as
/// opaque data.
constexpr unsigned kMaxVariableWords = 256;
constexpr uint64_t kMaxSpaceBytes = 1 << 20;

}  // namespace

KernelLayout::KernelLayout(const Module& module, llvm::ArrayRef<const Function*> functions,
                           ir::Kernel& kernel)
    : module(module), kernel(kernel) {
  kernel.parameterBase = kParameterBase;
  for (const uint32_t variableIndex : functions.front()->parameters) {
    const Variable& variable = module.variables[variableIndex];
    const uint64_t offset = llvm::alignTo(kernel.getParameterBytes(), variable.alignment);
    if (offset + variable.bytes > ir::kMaxParameterBytes)
      throw ir::Error("the parameters of " + kernel.name + " exceed CUDA's limit of 32764 bytes");
    kernel.parameters.push_back({static_cast<uint32_t>(offset), variable.bytes, variable.kind});
    offsets_[variableIndex] = kParameterBase + static_cast<uint32_t>(offset);
  }
  uint64_t& sharedBytes = allocatedBytes_[static_cast<size_t>(StateSpace::Shared)];
  sharedBytes = kernel.architecture->getSharedBase();
  for (const Function* function : functions)
    for (const Statement& statement : function->body)
      for (const Argument& argument : statement.arguments) allocateVariables(argument);
  if (std::ranges::max(allocatedBytes_) > kMaxSpaceBytes)
    throw ir::Error(kernel.name +
                    " exceeds the limit of 1 MiB of shared, local or constant memory");
  for (const uint32_t variableIndex : dynamicSharedVariables_)
    offsets_[variableIndex] = static_cast<uint32_t>(
        llvm::alignTo(sharedBytes, std::max(module.variables[variableIndex].alignment, 16U)));
  kernel.resources.sharedSectionBytes = static_cast<uint32_t>(sharedBytes);
  kernel.resources.stackBytes = static_cast<uint32_t>(
      llvm::alignTo(allocatedBytes_[static_cast<size_t>(StateSpace::Local)], 16));
  kernel.banks[kUserBank] = std::make_shared<ir::ConstantBank>(ir::ConstantBank{{}, true, {}});
  kernel.banks[kAddressBank] = std::make_shared<ir::ConstantBank>(std::move(addressBank_));
  kernel.registerNames[kCarryFlag] = "CC.CF";
}

void KernelLayout::allocateVariables(const Argument& argument) {
  for (const Argument& part : argument.parts) allocateVariables(part);
  if (argument.kind != Argument::Kind::Variable) return;
  const Variable& variable = module.variables[argument.variable];
  if (variable.space <= StateSpace::Parameter || !offsets_.try_emplace(argument.variable).second)
    return;
  uint32_t& offset = offsets_[argument.variable];
  if (variable.space == StateSpace::Global) {
    offset = static_cast<uint32_t>(addressBank_.bytes.size());
    addressBank_.addresses[offset] = variable.name;
    addressBank_.bytes.resize(offset + 8);
  } else if (variable.space == StateSpace::Shared && variable.bytes == 0) {
    dynamicSharedVariables_.push_back(argument.variable);
  } else {
    uint64_t& spaceBytes = allocatedBytes_[static_cast<size_t>(variable.space)];
    offset = static_cast<uint32_t>(llvm::alignTo(spaceBytes, variable.alignment));
    spaceBytes = llvm::alignTo(spaceBytes, variable.alignment) + variable.bytes;
  }
}

unsigned KernelLayout::getWordCount(uint32_t variable) const {
  return std::clamp<unsigned>((module.variables[variable].bytes + 3) / 4, 1, kMaxVariableWords);
}

ir::Operand KernelLayout::getRegister(uint32_t variable, unsigned wordIndex) {
  variable = aliases_.lookup_or(variable, variable);
  if (wordIndex >= getWordCount(variable)) return ir::kZero;
  const auto [entry, inserted] = registers_.try_emplace({variable, wordIndex});
  if (!inserted) return entry->second;
  const Variable& declaration = module.variables[variable];
  entry->second = declaration.bytes == 0
                      ? ir::Operand{ir::RegisterFile::Predicate, nextPredicateIndex_++}
                      : ir::Operand{ir::RegisterFile::General, nextGeneralIndex_++};
  kernel.registerNames[entry->second] =
      declaration.name.str() +
      (getWordCount(variable) == 1 ? "" : "[" + std::to_string(wordIndex) + "]");
  return entry->second;
}

void KernelLayout::addAlias(uint32_t variable, uint32_t target) { aliases_[variable] = target; }

}  // namespace warplint::ptx
