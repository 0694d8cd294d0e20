#include "analyzer/binary/attributes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/DataExtractor.h>

#include "analyzer/binary/malformed.h"

namespace warplint::binary {
namespace {

enum AttributeId : uint8_t {
  kMaxThreads = 0x05,
  kAcceleratorTarget = 0x09,
  kParameterBank = 0x0a,
  kExternals = 0x0f,
  kRequiredThreads = 0x10,
  kFrameSize = 0x11,
  kMinimumStackSize = 0x12,
  kParameter = 0x17,
  kRegisterCount = 0x2f,
  kIndirectBranchTargets = 0x34,
  kBlocksPerCluster = 0x3d,
  kLargeParameter = 0x45,
  kBarrierCount = 0x4c,
  kAnnotations = 0x55,
};

/// The record format in which the two-byte field is the length of the payload instead of the value
/// itself.
constexpr uint8_t kSizedFormat = 4;
constexpr uint32_t kSpillAnnotation = 1;
constexpr uint32_t kUnboundedStack = ~0U;

uint32_t getWord(const Attribute& attribute, size_t index) {
  if (index >= attribute.words.size())
    throwMalformed("attribute " + std::to_string(attribute.id) + " is too short");
  return attribute.words[index];
}

ir::Dim3 getShape(const Attribute& attribute) {
  return {getWord(attribute, 0), getWord(attribute, 1), getWord(attribute, 2)};
}

void addParameter(const Attribute& attribute, ir::Kernel& kernel) {
  const uint32_t ordinal = getWord(attribute, 1) & 0xffff;
  const ir::Parameter parameter{.offset = getWord(attribute, 1) >> 16,
                                .size = attribute.id == kParameter
                                            ? getWord(attribute, 2) >> 18
                                            : getWord(attribute, 2) & 0xffff};
  if (parameter.offset + parameter.size > ir::kMaxParameterBytes)
    throwMalformed("a kernel parameter exceeds the parameter space");
  if (ordinal >= kernel.parameters.size()) kernel.parameters.resize(ordinal + 1);
  kernel.parameters[ordinal] = parameter;
}

/// The record holds, for each indirect branch, its offset, a reserved word, the target count and
/// the target offsets.
void addJumpTables(const Attribute& attribute, uint32_t codeOffset, sass::MachineCode& code) {
  for (size_t wordIndex = 0; wordIndex < attribute.words.size();) {
    std::vector<uint32_t>& targets = code.jumpTables[codeOffset + getWord(attribute, wordIndex)];
    const size_t endIndex = wordIndex + 3 + getWord(attribute, wordIndex + 2);
    for (wordIndex += 3; wordIndex < endIndex; ++wordIndex)
      targets.push_back(codeOffset + getWord(attribute, wordIndex));
  }
}

}  // namespace

std::vector<Attribute> readAttributes(llvm::StringRef section) {
  const llvm::DataExtractor data(section, /*IsLittleEndian=*/true, 8);
  llvm::DataExtractor::Cursor cursor(0);
  std::vector<Attribute> attributes;
  while (cursor && !data.eof(cursor)) {
    const uint8_t format = data.getU8(cursor);
    Attribute& attribute = attributes.emplace_back(Attribute{data.getU8(cursor), {}});
    const uint16_t field = data.getU16(cursor);
    if (format != kSizedFormat) {
      attribute.words = {field};
      continue;
    }
    attribute.words.resize(field / 4U);
    for (uint32_t& word : attribute.words) word = data.getU32(cursor);
    data.skip(cursor, field % 4U);
  }
  throwIfError(cursor.takeError());
  return attributes;
}

void applyKernelAttribute(const Attribute& attribute, ir::Kernel& kernel) {
  ir::Resources& resources = kernel.resources;
  switch (attribute.id) {
    case kParameterBank: kernel.parameterBase = getWord(attribute, 1) & 0xffff; break;
    case kParameter:
    case kLargeParameter: addParameter(attribute, kernel); break;
    case kMaxThreads:
      resources.maxThreads = static_cast<uint32_t>(ir::getVolume(getShape(attribute)));
      break;
    case kRequiredThreads: resources.requiredBlock = getShape(attribute); break;
    case kBlocksPerCluster: resources.requiredCluster = getShape(attribute); break;
    case kBarrierCount: resources.barrierCount = getWord(attribute, 0); break;
    default: break;
  }
}

void applyCodeAttribute(const Attribute& attribute, uint32_t codeOffset, sass::MachineCode& code) {
  if (attribute.id == kIndirectBranchTargets) addJumpTables(attribute, codeOffset, code);
  if (attribute.id != kAnnotations) return;
  for (size_t wordIndex = 0;
       wordIndex + 1 < attribute.words.size() && attribute.words[wordIndex] == kSpillAnnotation;
       wordIndex += 2)
    code.spillOffsets.insert(codeOffset + attribute.words[wordIndex + 1]);
}

void applySymbolAttribute(const Attribute& attribute, ir::Resources& resources) {
  if (attribute.id == kRegisterCount) resources.registerCount = getWord(attribute, 1);
  if (resources.registerCount > ir::kMaxRegisters)
    throwMalformed("a kernel has too many registers");
  if ((attribute.id == kFrameSize || attribute.id == kMinimumStackSize) &&
      getWord(attribute, 1) != kUnboundedStack)
    resources.stackBytes = std::max(resources.stackBytes, getWord(attribute, 1));
}

std::vector<uint32_t> getExternalSymbols(const std::vector<Attribute>& attributes) {
  const auto found = std::ranges::find(attributes, kExternals, &Attribute::id);
  return found == attributes.end() ? std::vector<uint32_t>() : found->words;
}

bool isArchitectureSpecific(const std::vector<Attribute>& compatibilityAttributes) {
  return llvm::any_of(compatibilityAttributes, [](const Attribute& attribute) {
    return attribute.id == kAcceleratorTarget && getWord(attribute, 0) != 0;
  });
}

}  // namespace warplint::binary
