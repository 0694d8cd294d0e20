#include "analyzer/binary/cubin.h"

#include <llvm/Support/xxhash.h>

#include "analyzer/binary/attributes.h"
#include "analyzer/binary/linker.h"
#include "analyzer/binary/malformed.h"
#include "passes/arch/architecture.h"

namespace warplint::binary {
namespace {

using llvm::StringRef;
using Section = CubinFile::Section;
using Symbol = CubinFile::Symbol;

/// The constant bank that holds `__constant__` variables.
constexpr uint8_t kUserConstantBank = 3;

uint64_t computeCodeHash(const CubinFile& file, const Symbol& kernel) {
  return llvm::xxh3_64bits(file.getContents(file.getSection(kernel)));
}

class KernelReader {
 public:
  KernelReader(const CubinFile& file, const std::string& target)
      : linker(file), file_(file), target_(target), architecture_(arch::findArchitecture(target)) {
    for (Attribute& attribute : readAttributes(file.getContents(".nv.info")))
      if (!attribute.words.empty())
        attributesBySymbol_.emplace(attribute.words.front(), std::move(attribute));
  }

  Linker linker;

  KernelImage readKernel(const Symbol& symbol) {
    KernelImage image;
    ir::Kernel& kernel = image.kernel;
    kernel.name = file_.getName(symbol);
    kernel.architecture = &architecture_;
    kernel.target = target_;
    image.codeHash = computeCodeHash(file_, symbol);
    for (const Attribute& attribute : readAttributes(file_.getContents(".nv.info." + kernel.name)))
      applyKernelAttribute(attribute, kernel);
    for (const auto& entry : llvm::make_range(attributesBySymbol_.equal_range(
             static_cast<uint32_t>(&symbol - file_.symbols.data()))))
      applySymbolAttribute(entry.second, kernel.resources);
    if (!std::ranges::is_sorted(kernel.parameters, {}, [](const ir::Parameter& parameter) {
          return parameter.offset + parameter.size;
        }))
      throwMalformed("the parameters of " + kernel.name + " overlap");
    if (const Section* sharedSection = file_.sections.lookup(".nv.shared." + kernel.name))
      kernel.resources.sharedSectionBytes = static_cast<uint32_t>(sharedSection->sh_size);
    kernel.resources.unlinked = !file_.isLinked();
    readConstantBanks(kernel);
    linker.linkKernel(symbol, image);
    return image;
  }

 private:
  /// Reads constant banks 1 to 4, each from the kernel's own section or else from the file-wide
  /// one. Bank 0 is filled at launch time.
  void readConstantBanks(ir::Kernel& kernel) {
    for (uint8_t bankIndex = 1; bankIndex <= 4; ++bankIndex) {
      const std::string name = ".nv.constant" + std::to_string(bankIndex);
      const Section* section = file_.sections.lookup(name + "." + kernel.name);
      if (section == nullptr) section = file_.sections.lookup(name);
      if (section == nullptr) continue;
      std::shared_ptr<ir::ConstantBank>& bank = banks_[section];
      if (!bank) {
        const StringRef bytes = file_.getContents(*section);
        bank = std::make_shared<ir::ConstantBank>(ir::ConstantBank{
            {bytes.bytes_begin(), bytes.bytes_end()}, bankIndex == kUserConstantBank, {}});
        for (const CubinFile::Relocation& relocation : file_.getRelocations(*section))
          bank->addresses[relocation.offset] = file_.getName(*relocation.symbol);
      }
      kernel.banks[bankIndex] = bank;
    }
  }

  const CubinFile& file_;
  const std::string& target_;
  const arch::Architecture& architecture_;
  std::multimap<uint32_t, Attribute> attributesBySymbol_;
  std::map<const Section*, std::shared_ptr<ir::ConstantBank>> banks_;
};

}  // namespace

std::string getCubinTarget(StringRef bytes) { return CubinFile(bytes).getTarget(); }

Cubin readCubin(StringRef bytes, const std::function<bool(const std::string&)>& filter) {
  const CubinFile file(bytes);
  Cubin cubin;
  cubin.target = file.getTarget();
  arch::findArchitecture(cubin.target);
  std::vector<const Symbol*> selectedSymbols;
  for (const Symbol& symbol : llvm::make_filter_range(file.symbols, CubinFile::isKernel)) {
    std::string name = file.getName(symbol).str();
    if (!filter || filter(name))
      selectedSymbols.push_back(&symbol);
    else
      cubin.skippedSymbols.push_back(std::move(name));
  }
  if (selectedSymbols.empty()) return cubin;
  std::ranges::sort(selectedSymbols, {},
                    [&](const Symbol* symbol) { return file.getName(*symbol); });
  KernelReader reader(file, cubin.target);
  for (const Symbol* symbol : selectedSymbols) cubin.kernels.push_back(reader.readKernel(*symbol));
  cubin.files = std::move(reader.linker.files);
  cubin.ptx = getEmbeddedPtx(file);
  cubin.isDebugBuild = file.sections.contains(".nv_debug_info_reg_sass");
  return cubin;
}

std::map<std::string, KernelEntry> listKernels(StringRef bytes) {
  const CubinFile file(bytes);
  std::map<std::string, KernelEntry> kernels;
  for (const Symbol& symbol : llvm::make_filter_range(file.symbols, CubinFile::isKernel)) {
    const std::string name = file.getName(symbol).str();
    kernels[name] = {
        computeCodeHash(file, symbol),
        llvm::any_of(getExternalSymbols(readAttributes(file.getContents(".nv.info." + name))),
                     [&](uint32_t index) {
                       return index < file.symbols.size() &&
                              file.getName(file.symbols[index]) == "vprintf";
                     })};
  }
  return kernels;
}

std::string isolateKernel(StringRef bytes, const std::string& symbol) {
  const CubinFile file(bytes);
  std::string result = bytes.str();
  const auto zeroSection = [&](const Section& section) {
    const StringRef sectionBytes = file.getContents(section);
    std::fill_n(result.begin() + (sectionBytes.data() - bytes.data()), sectionBytes.size(), '\0');
  };
  for (const Symbol& otherKernel : llvm::make_filter_range(file.symbols, CubinFile::isKernel))
    if (file.getName(otherKernel) != symbol) zeroSection(file.getSection(otherKernel));
  for (const auto& [name, section] : file.sections)
    if (name == ".nv.global.init") {
      zeroSection(*section);
    } else if (name.starts_with(".nv_debug_")) {
      zeroSection(*section);
      std::fill_n(
          result.begin() + (reinterpret_cast<const char*>(&section->sh_size) - bytes.data()),
          sizeof section->sh_size, '\0');
    }
  return result;
}

}  // namespace warplint::binary
