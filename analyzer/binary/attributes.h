// Parses the attribute records of a cubin's `.nv.info` sections. The IDs and layouts are those
// shown by `cuobjdump -elf`.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <vector>

#include "analyzer/binary/cubin.h"

namespace warplint::binary {

struct Attribute {
  uint8_t id = 0;
  /// The value as 32-bit words. A one- or two-byte value occupies one word.
  std::vector<uint32_t> words;
};

std::vector<Attribute> readAttributes(llvm::StringRef section);

/// Applies a record from the kernel's `.nv.info.<name>` section to `kernel`.
void applyKernelAttribute(const Attribute& attribute, ir::Kernel& kernel);

/// Applies a record from the `.nv.info.<name>` section of a function whose code starts at byte
/// `codeOffset` of `code`.
void applyCodeAttribute(const Attribute& attribute, uint32_t codeOffset, sass::MachineCode& code);

/// Applies a record from the file-wide `.nv.info` section. The record's first word is the kernel's
/// symbol index.
void applySymbolAttribute(const Attribute& attribute, ir::Resources& resources);

/// Returns the indices of the external symbols that a kernel calls. `attributes` are the records of
/// that kernel's section.
std::vector<uint32_t> getExternalSymbols(const std::vector<Attribute>& attributes);

/// Returns true if the `.nv.compat` records mark the code as specific to one architecture, like
/// sm_90a.
bool isArchitectureSpecific(const std::vector<Attribute>& compatibilityAttributes);

}  // namespace warplint::binary
