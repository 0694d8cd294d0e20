// Access to the sections, symbols and relocations of a cubin. All members throw an `Error` if the
// file is malformed.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Object/ELF.h>

#include <map>

namespace warplint::binary {

class CubinFile {
 public:
  using Elf = llvm::object::ELFFile<llvm::object::ELF64LE>;
  using Section = Elf::Elf_Shdr;
  using Symbol = Elf::Elf_Sym;

  struct Relocation {
    uint32_t offset;
    uint32_t type;
    const Symbol* symbol;
    int64_t addend;
  };

  explicit CubinFile(llvm::StringRef bytes);

  Elf::Elf_Sym_Range symbols;
  llvm::StringMap<const Section*> sections;

  static bool isFunction(const Symbol& symbol) {
    return symbol.getType() == llvm::ELF::STT_FUNC && symbol.isDefined();
  }
  static bool isKernel(const Symbol& symbol);

  /// Returns the target name, such as "sm_90" or "sm_90a".
  [[nodiscard]] std::string getTarget() const;
  [[nodiscard]] bool isLinked() const { return elf_.getHeader().e_type != llvm::ELF::ET_REL; }
  [[nodiscard]] llvm::StringRef getName(const Symbol& symbol) const;
  [[nodiscard]] llvm::StringRef getName(const Section& section) const;
  [[nodiscard]] const Section& getSection(const Symbol& symbol) const;
  [[nodiscard]] uint32_t getSectionIndex(const Section& section) const {
    return static_cast<uint32_t>(&section - sectionTable_.data());
  }
  [[nodiscard]] llvm::StringRef getContents(const Section& section) const;
  /// Returns the contents of the section called `name`, or an empty string if it does not exist.
  [[nodiscard]] llvm::StringRef getContents(const std::string& name) const;
  [[nodiscard]] std::vector<Relocation> getRelocations(const Section& section) const;

 private:
  Elf elf_;
  Elf::Elf_Shdr_Range sectionTable_;
  llvm::StringRef sectionNames_;
  llvm::StringRef symbolNames_;
  std::multimap<uint32_t, const Section*> relocationSections_;
};

}  // namespace warplint::binary
