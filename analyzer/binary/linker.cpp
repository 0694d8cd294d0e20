#include "analyzer/binary/linker.h"

#include "analyzer/binary/attributes.h"
#include "analyzer/binary/malformed.h"
#include "passes/arch/architecture.h"

namespace warplint::binary {
namespace {

using llvm::StringRef;
using Symbol = CubinFile::Symbol;
using Kind = sass::Relocation::Kind;

// Relocation types, as shown by `cuobjdump -elf`.
constexpr uint32_t kAddressLowRelocation = 0x38;
constexpr uint32_t kAddressHighRelocation = 0x39;
constexpr std::array kCallRelocations{0x3aU, 0x4bU};
// Before linking, these bits of a variable's `st_other` encode its address space.
constexpr uint8_t kAddressSpaceMask = 0xe0;
constexpr uint8_t kSharedAddressSpace = 0x40;
/// Offset of the first synthesized address slot. It lies beyond the offsets used in the compiler's
/// own address bank.
constexpr uint32_t kFirstAddressSlot = 0x8000;
constexpr uint64_t kOpcodeMask = 0xfff;
constexpr uint64_t kNopOpcode = 0x918;

LineTable readLineTableSection(const CubinFile& file, const std::string& name) {
  const CubinFile::Section* section = file.sections.lookup(name);
  if (section == nullptr) return {};
  std::map<uint64_t, CodeAddress> addresses;
  for (const CubinFile::Relocation& relocation : file.getRelocations(*section))
    addresses[relocation.offset] = {
        relocation.symbol->st_shndx,
        relocation.symbol->st_value + static_cast<uint64_t>(relocation.addend)};
  return readLineTable(file.getContents(*section), addresses);
}

/// Returns the section with the embedded PTX, or null unless there is exactly one. A cubin linked
/// from several modules has one per module, and PTX lines are then not tracked.
const CubinFile::Section* findPtxSection(const CubinFile& file) {
  const auto isPtxSection = [](const auto& entry) {
    return entry.first().starts_with(".nv_debug_ptx_txt");
  };
  return llvm::count_if(file.sections, isPtxSection) == 1
             ? llvm::find_if(file.sections, isPtxSection)->second
             : nullptr;
}

}  // namespace

class Linker::LinkJob {
 public:
  LinkJob(const Linker& linker, const Symbol& kernel, KernelImage& image)
      : linker_(linker), file_(linker.file_), kernel_(image.kernel), code_(image.code) {
    sharedEnd_ = kernel_.architecture->getSharedBase();
    appendFunction(kernel);
    // `functions_` is a worklist: resolving a call appends the callee to it.
    for (size_t functionIndex = 0; functionIndex < functions_.size();) {
      const auto [symbol, startOffset] = functions_[functionIndex++];
      for (const CubinFile::Relocation& relocation :
           file_.getRelocations(file_.getSection(*symbol)))
        if (relocation.offset < file_.getSection(*symbol).sh_size)
          code_.relocations[startOffset + relocation.offset] =
              resolveRelocation(relocation, startOffset + relocation.offset);
    }
    for (const uint32_t codeOffset : dynamicSharedRelocations_)
      code_.relocations[codeOffset].value += static_cast<uint32_t>(llvm::alignTo(sharedEnd_, 16));
    if (kernel_.resources.sharedLayoutAssumed)
      kernel_.resources.sharedSectionBytes =
          std::max(kernel_.resources.sharedSectionBytes,
                   static_cast<uint32_t>(sharedEnd_) - kernel_.architecture->getSharedBase());
    if (!addressBank_.addresses.empty())
      kernel_.banks[sass::kSymbolBank] =
          std::make_shared<ir::ConstantBank>(std::move(addressBank_));
    std::ranges::sort(kernel_.subroutines, {}, &ir::Subroutine::offset);
  }

 private:
  uint32_t appendFunction(const Symbol& function) {
    const std::string name = file_.getName(function).str();
    const StringRef bytes = file_.getContents(file_.getSection(function));
    if (bytes.empty() || bytes.size() % sass::kWordBytes != 0)
      throwMalformed("the code of " + name + " is empty or not a multiple of the instruction size");
    std::vector<sass::InstructionWord>& words = code_.words;
    while (words.size() > 1 && (words.back().low & kOpcodeMask) == kNopOpcode) words.pop_back();
    const size_t firstWordIndex = words.size();
    if (firstWordIndex + bytes.size() / sass::kWordBytes > ir::kMaxInstructions)
      throw ir::Error(kernel_.name + " has more than a million instructions, which is the limit");
    words.resize(firstWordIndex + bytes.size() / sass::kWordBytes);
    std::memcpy(static_cast<void*>(&words[firstWordIndex]), bytes.data(), bytes.size());
    const auto startOffset = static_cast<uint32_t>(firstWordIndex * sass::kWordBytes);
    functions_.emplace_back(&function, startOffset);
    if (startOffset != 0) kernel_.subroutines.push_back({name, startOffset});
    if (startOffset != 0)
      kernel_.linkedCodeOffset = std::min(kernel_.linkedCodeOffset, startOffset);
    if (const auto embeddedFunctions = linker_.subroutines_.find(function.st_shndx);
        embeddedFunctions != linker_.subroutines_.end())
      for (const ir::Subroutine& subroutine : embeddedFunctions->second)
        kernel_.subroutines.push_back({subroutine.name, startOffset + subroutine.offset});
    for (const Attribute& attribute : readAttributes(file_.getContents(".nv.info." + name)))
      applyCodeAttribute(attribute, startOffset, code_);
    for (const auto& [table, lines] : {std::pair(&linker_.sourceLineTable_, &code_.lines),
                                       std::pair(&linker_.ptxLineTable_, &code_.ptxLines)}) {
      if (startOffset != 0) (*lines)[startOffset] = {};
      if (const auto sectionRows = table->sections.find(function.st_shndx);
          sectionRows != table->sections.end())
        for (const auto& [offset, inlineStack] : sectionRows->second)
          (*lines)[startOffset + offset] = inlineStack;
    }
    return startOffset;
  }

  /// Returns the start offset of `function`, appending its code if necessary. Returns nullopt for a
  /// function with its own constant bank, which would have to be relocated.
  std::optional<uint32_t> findOrAppendFunction(const Symbol& function) {
    for (const auto& [linkedFunction, startOffset] : functions_)
      if (linkedFunction->st_shndx == function.st_shndx) return startOffset;
    if (function.st_value != 0 ||
        file_.sections.contains(".nv.constant2." + file_.getName(function).str()))
      return std::nullopt;
    return appendFunction(function);
  }

  [[nodiscard]] StringRef getSectionName(const Symbol& symbol) const {
    return symbol.st_shndx < llvm::ELF::SHN_LORESERVE ? file_.getName(file_.getSection(symbol))
                                                      : "";
  }

  /// Returns the shared-memory offset of `variable`, allocating it on first use. Before linking, a
  /// shared variable's `st_value` is its alignment, and a dynamic shared array has size 0.
  uint64_t assignSharedOffset(const Symbol& variable, uint32_t codeOffset) {
    if (file_.isLinked()) return variable.st_value;
    kernel_.resources.sharedLayoutAssumed = true;
    if (variable.st_size == 0) {
      dynamicSharedRelocations_.push_back(codeOffset);
      return 0;
    }
    const auto [entry, inserted] = symbolOffsets_.try_emplace(
        &variable, llvm::alignTo(sharedEnd_, std::clamp<uint64_t>(variable.st_value, 1, 1024)));
    if (inserted) sharedEnd_ = entry->second + static_cast<uint32_t>(variable.st_size);
    return entry->second;
  }

  sass::Relocation resolveRelocation(const CubinFile::Relocation& relocation, uint32_t codeOffset) {
    const Symbol& symbol = *relocation.symbol;
    const std::string name = file_.getName(symbol).str();
    const auto makeRelocation = [&](Kind kind, uint64_t base) {
      return sass::Relocation{
          name, kind, static_cast<uint32_t>(base + static_cast<uint64_t>(relocation.addend))};
    };
    if (symbol.getType() == llvm::ELF::STT_FUNC) {
      const auto startOffset =
          CubinFile::isFunction(symbol) && llvm::is_contained(kCallRelocations, relocation.type)
              ? findOrAppendFunction(symbol)
              : std::nullopt;
      return startOffset ? makeRelocation(Kind::Function, *startOffset + symbol.st_value)
                         : sass::Relocation{name};
    }
    if (relocation.type == kAddressLowRelocation || relocation.type == kAddressHighRelocation) {
      if (relocation.addend != 0) return {name};
      const auto [entry, inserted] = symbolOffsets_.try_emplace(
          &symbol, kFirstAddressSlot + 8 * addressBank_.addresses.size());
      addressBank_.addresses[static_cast<uint32_t>(entry->second)] = name;
      addressBank_.bytes.resize(kFirstAddressSlot + 8 * addressBank_.addresses.size());
      return makeRelocation(Kind::AddressWord,
                            entry->second + (relocation.type == kAddressHighRelocation ? 4 : 0));
    }
    if ((symbol.st_other & kAddressSpaceMask) == kSharedAddressSpace ||
        getSectionName(symbol).contains(".shared"))
      return makeRelocation(Kind::SharedOffset, assignSharedOffset(symbol, codeOffset));
    return getSectionName(symbol) == ".nv.constant3"
               ? makeRelocation(Kind::ConstantOffset, symbol.st_value)
               : sass::Relocation{name};
  }

  const Linker& linker_;
  const CubinFile& file_;
  ir::Kernel& kernel_;
  sass::MachineCode& code_;
  std::vector<std::pair<const Symbol*, uint32_t>> functions_;
  std::map<const Symbol*, uint64_t> symbolOffsets_;
  /// `sharedEnd_` is the end of the static shared variables allocated so far.
  /// `dynamicSharedRelocations_` holds the code offsets of relocations against the dynamic shared
  /// memory that follows them.
  uint64_t sharedEnd_ = 0;
  std::vector<uint32_t> dynamicSharedRelocations_;
  ir::ConstantBank addressBank_;
};

Linker::Linker(const CubinFile& file)
    : file_(file), sourceLineTable_(readLineTableSection(file, ".debug_line")) {
  files = std::move(sourceLineTable_.files);
  if (files.empty()) sourceLineTable_ = {};
  for (auto& [section, rows] : sourceLineTable_.sections)
    for (auto& [offset, inlineStack] : rows)
      std::erase_if(inlineStack, [](ir::SourceLine frame) { return frame.file == kNoFile; });
  if (findPtxSection(file) != nullptr)
    ptxLineTable_ = readLineTableSection(file, ".nv_debug_line_sass");
  for (const Symbol& symbol : file.symbols)
    if (CubinFile::isFunction(symbol) && symbol.st_value != 0)
      subroutines_[symbol.st_shndx].push_back(
          {file.getName(symbol).str(), static_cast<uint32_t>(symbol.st_value)});
}

void Linker::linkKernel(const Symbol& kernel, KernelImage& image) const {
  const LinkJob job(*this, kernel, image);
}

std::string getEmbeddedPtx(const CubinFile& file) {
  const CubinFile::Section* section = findPtxSection(file);
  std::string text = section == nullptr ? "" : file.getContents(*section).str();
  std::ranges::replace(text, '\0', '\n');
  return text;
}

}  // namespace warplint::binary
