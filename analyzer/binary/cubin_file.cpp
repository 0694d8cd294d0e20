#include "analyzer/binary/cubin_file.h"

#include <llvm/ADT/StringExtras.h>

#include "analyzer/binary/attributes.h"
#include "analyzer/binary/malformed.h"

namespace warplint::binary {

using llvm::StringRef;

CubinFile::CubinFile(StringRef bytes) : elf_(unwrapOrThrow(Elf::create(bytes))) {
  if (elf_.getHeader().e_machine != llvm::ELF::EM_CUDA)
    throw ir::Error("it is an ELF file but not a cubin");
  sectionTable_ = unwrapOrThrow(elf_.sections());
  // The program headers are at the end of the file, so reading them detects truncation.
  throwIfError(elf_.program_headers().takeError());
  sectionNames_ = unwrapOrThrow(elf_.getSectionStringTable(sectionTable_));
  for (const Section& section : sectionTable_) {
    sections[getName(section)] = &section;
    if (section.sh_type == llvm::ELF::SHT_RELA || section.sh_type == llvm::ELF::SHT_REL)
      relocationSections_.emplace(section.sh_info, &section);
    if (section.sh_type != llvm::ELF::SHT_SYMTAB) continue;
    symbols = unwrapOrThrow(elf_.symbols(&section));
    symbolNames_ = unwrapOrThrow(elf_.getStringTableForSymtab(section));
  }
}

bool CubinFile::isKernel(const Symbol& symbol) {
  constexpr uint8_t kKernelFlag = 0x10;
  return isFunction(symbol) && (symbol.st_other & kKernelFlag) != 0;
}

/// The two CUDA ELF ABI versions store the architecture number in different bits of `e_flags`.
std::string CubinFile::getTarget() const {
  using namespace llvm::ELF;
  const uint32_t flags = elf_.getHeader().e_flags;
  const bool isAbiV1 = elf_.getHeader().e_ident[EI_ABIVERSION] < ELFABIVERSION_CUDA_V2;
  const uint32_t architectureNumber = (isAbiV1 ? flags : flags >> 8) & 0xff;
  const bool isSpecific =
      (flags & (isAbiV1 ? EF_CUDA_ACCELERATORS_V1 : EF_CUDA_ACCELERATORS)) != 0 ||
      isArchitectureSpecific(readAttributes(getContents(".nv.compat")));
  return "sm_" + std::to_string(architectureNumber) +
         (isSpecific && architectureNumber >= 90 ? "a" : "");
}

StringRef CubinFile::getName(const Symbol& symbol) const {
  return unwrapOrThrow(symbol.getName(symbolNames_));
}

StringRef CubinFile::getName(const Section& section) const {
  return unwrapOrThrow(elf_.getSectionName(section, sectionNames_));
}

const CubinFile::Section& CubinFile::getSection(const Symbol& symbol) const {
  if (symbol.st_shndx >= sectionTable_.size())
    throwMalformed("a symbol's section index is out of range");
  return sectionTable_[symbol.st_shndx];
}

StringRef CubinFile::getContents(const Section& section) const {
  return llvm::toStringRef(unwrapOrThrow(elf_.getSectionContents(section)));
}

StringRef CubinFile::getContents(const std::string& name) const {
  const Section* section = sections.lookup(name);
  return section == nullptr ? StringRef() : getContents(*section);
}

std::vector<CubinFile::Relocation> CubinFile::getRelocations(const Section& section) const {
  std::vector<Relocation> result;
  const auto addRelocation = [&](const auto& entry, int64_t addend) {
    if (entry.getSymbol(false) >= symbols.size())
      throwMalformed("a relocation's symbol index is out of range");
    result.push_back({static_cast<uint32_t>(entry.r_offset), entry.getType(false),
                      &symbols[entry.getSymbol(false)], addend});
  };
  for (const auto& [unused, relocationSection] :
       llvm::make_range(relocationSections_.equal_range(getSectionIndex(section)))) {
    if (relocationSection->sh_type == llvm::ELF::SHT_REL)
      for (const auto& entry : unwrapOrThrow(elf_.rels(*relocationSection)))
        addRelocation(entry, 0);
    else
      for (const auto& entry : unwrapOrThrow(elf_.relas(*relocationSection)))
        addRelocation(entry, entry.r_addend);
  }
  return result;
}

}  // namespace warplint::binary
