// A fatbin consists of a header followed by entries, each with its own header. The layouts were
// derived from nvcc's output.
#include "analyzer/binary/container.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/Compression.h>
#include <lz4.h>

#include "analyzer/binary/cubin.h"
#include "analyzer/binary/malformed.h"
#include "passes/arch/architecture.h"

namespace warplint::binary {
namespace {

using llvm::StringRef;
using namespace llvm::support;

constexpr StringRef kElfMagic = "\177ELF";
constexpr StringRef kFatbinMagic = "\x50\xed\x55\xba";
constexpr uint64_t kMaxImageBytes = uint64_t{1} << 30;

struct FatbinHeader {
  ulittle32_t magic;
  ulittle16_t version;
  ulittle16_t headerSize;
  ulittle64_t size;
};

struct EntryHeader {
  enum Kind : uint8_t { kPtx = 1, kCubin = 2, kLto = 8 };
  enum Flag : uint32_t {
    kLegacyCompression = 0x1000,
    kLz4 = 0x2000,
    kZstd = 0x8000,
    kArchitectureSpecific = 0x100000,
    kFamilySpecific = 0x200000
  };

  ulittle16_t kind;
  ulittle16_t version;
  ulittle32_t headerSize;
  ulittle64_t size;
  ulittle32_t compressedSize;
  std::array<ulittle32_t, 2> unused;
  ulittle32_t architecture;
  ulittle64_t name;
  ulittle64_t flags;
  ulittle64_t reserved;
  ulittle64_t uncompressedSize;
};

/// Removes one record from the front of `remaining` and returns its header and body.
template <class Header>
std::pair<Header, StringRef> consumeRecord(StringRef& remaining) {
  Header header{};
  if (remaining.size() < sizeof header) throwMalformed("a fatbin header is incomplete");
  std::memcpy(&header, remaining.bytes_begin(), sizeof header);
  if (header.headerSize < sizeof header || header.headerSize > remaining.size() ||
      header.size > remaining.size() - header.headerSize)
    throwMalformed("a fatbin header has out-of-range sizes");
  const StringRef body = remaining.substr(header.headerSize, header.size);
  remaining = remaining.drop_front(header.headerSize + header.size);
  return {header, body};
}

Fatbin readEntries(StringRef entries) {
  Fatbin fatbin;
  while (!entries.empty()) {
    const auto [header, body] = consumeRecord<EntryHeader>(entries);
    if (header.kind != EntryHeader::kPtx && header.kind != EntryHeader::kCubin &&
        header.kind != EntryHeader::kLto)
      continue;
    const auto hasFlag = [flags = uint64_t{header.flags}](uint64_t flag) {
      return (flags & flag) != 0;
    };
    Image& image = fatbin.emplace_back();
    image.kind = header.kind == EntryHeader::kPtx   ? Image::Kind::Ptx
                 : header.kind == EntryHeader::kLto ? Image::Kind::Lto
                                                    : Image::Kind::Cubin;
    image.target = "sm_" + std::to_string(header.architecture) +
                   (hasFlag(EntryHeader::kArchitectureSpecific) ? "a"
                    : hasFlag(EntryHeader::kFamilySpecific)     ? "f"
                                                                : "");
    image.compression = hasFlag(EntryHeader::kLz4)                 ? Image::Compression::Lz4
                        : hasFlag(EntryHeader::kZstd)              ? Image::Compression::Zstd
                        : hasFlag(EntryHeader::kLegacyCompression) ? Image::Compression::Unknown
                                                                   : Image::Compression::None;
    image.bytes = image.compression == Image::Compression::None
                      ? body
                      : body.take_front(header.compressedSize);
    image.uncompressedSize = header.uncompressedSize;
  }
  return fatbin;
}

/// The linker concatenates fatbins in a section, with zero padding between them.
void addFatbins(StringRef bytes, std::vector<Fatbin>& fatbins) {
  while (!(bytes = bytes.ltrim('\0')).empty()) {
    if (!bytes.starts_with(kFatbinMagic))
      throwMalformed("a fatbin section contains data without the fatbin magic number");
    fatbins.push_back(readEntries(consumeRecord<FatbinHeader>(bytes).second));
  }
}

void addFatbinsFromElf(StringRef bytes, std::vector<Fatbin>& fatbins) {
  const auto elf = unwrapOrThrow(llvm::object::ELFFile<llvm::object::ELF64LE>::create(bytes));
  std::map<StringRef, std::vector<StringRef>> sectionsByName;
  for (const auto& section : unwrapOrThrow(elf.sections()))
    if (const StringRef name = unwrapOrThrow(elf.getSectionName(section));
        name.ends_with("fatbin") && section.sh_type != llvm::ELF::SHT_NOBITS)
      sectionsByName[name].push_back(
          llvm::toStringRef(unwrapOrThrow(elf.getSectionContents(section))));
  // A linked file retains the relocatable code that was already linked into its `.nv_fatbin`
  // section. Skip that copy.
  if (elf.getHeader().e_type != llvm::ELF::ET_REL && sectionsByName.contains(".nv_fatbin"))
    sectionsByName.erase("__nv_relfatbin");
  for (const StringRef name : {".nv_fatbin", "__nv_relfatbin"})
    for (const StringRef section : sectionsByName[name]) addFatbins(section, fatbins);
}

void addFatbinsFromFile(StringRef bytes, std::vector<Fatbin>& fatbins) {
  if (isCubin(bytes))
    fatbins.push_back({{Image::Kind::Cubin, getCubinTarget(bytes), bytes}});
  else if (bytes.starts_with(kFatbinMagic))
    addFatbins(bytes, fatbins);
  else if (bytes.starts_with(kElfMagic))
    addFatbinsFromElf(bytes, fatbins);
}

}  // namespace

std::string Image::decompressBytes() const {
  if (compression == Compression::None) return bytes.str();
  if (compression == Compression::Unknown)
    throw ir::Error("its code uses the unsupported compression format of old toolkits");
  if (uncompressedSize > kMaxImageBytes || bytes.size() > kMaxImageBytes)
    throw ir::Error("a fatbin entry decompresses to more than 1 GiB, which is the limit");
  std::string result(uncompressedSize, '\0');
  size_t length = result.size();
  const bool succeeded =
      compression == Compression::Lz4
          ? LZ4_decompress_safe(bytes.data(), result.data(), static_cast<int>(bytes.size()),
                                static_cast<int>(uncompressedSize)) ==
                static_cast<int>(uncompressedSize)
          : !llvm::errorToBool(llvm::compression::zstd::decompress(
                llvm::arrayRefFromStringRef(bytes), reinterpret_cast<uint8_t*>(result.data()),
                length));
  if (!succeeded || length != uncompressedSize)
    throwMalformed("a fatbin entry cannot be decompressed");
  return result;
}

bool isCubin(StringRef bytes) {
  constexpr size_t kMachineFieldOffset = 18;
  return bytes.starts_with(kElfMagic) &&
         (bytes.size() < kMachineFieldOffset + 2 ||
          endian::read16le(bytes.data() + kMachineFieldOffset) == llvm::ELF::EM_CUDA);
}

bool isContainer(StringRef bytes) {
  return llvm::any_of(std::array<StringRef, 4>{kElfMagic, kFatbinMagic, llvm::object::ArchiveMagic,
                                               llvm::object::ThinArchiveMagic},
                      [&](StringRef magic) { return bytes.starts_with(magic); });
}

std::vector<Fatbin> findFatbins(StringRef bytes) {
  std::vector<Fatbin> fatbins;
  if (bytes.starts_with(llvm::object::ThinArchiveMagic))
    throw ir::Error("it is a thin archive, which contains no code: pass its object files");
  addFatbinsFromFile(bytes, fatbins);
  if (!bytes.starts_with(llvm::object::ArchiveMagic)) return fatbins;
  const auto archive = unwrapOrThrow(llvm::object::Archive::create({bytes, ""}));
  llvm::Error failure = llvm::Error::success();
  std::vector<llvm::object::Archive::Child> members;
  for (const auto& member : archive->children(failure)) members.push_back(member);
  throwIfError(std::move(failure));
  for (const llvm::object::Archive::Child& member : members)
    addFatbinsFromFile(unwrapOrThrow(member.getBuffer()), fatbins);
  return fatbins;
}

const Image* selectImage(const Fatbin& fatbin, unsigned architecture, bool onlyPtx) {
  const auto rankImage = [&](const Image& image) {
    const unsigned imageArchitecture = arch::parseSmVersion(image.target);
    const bool isPortable = llvm::isDigit(image.target.back());
    const bool isCompatible = image.kind == Image::Kind::Ptx
                                  ? (isPortable ? imageArchitecture <= architecture
                                                : arch::canRunOn(image.target, architecture))
                                  : image.kind == Image::Kind::Cubin && !onlyPtx &&
                                        arch::canRunOn(image.target, architecture);
    return std::tuple(isCompatible, image.kind == Image::Kind::Cubin, imageArchitecture,
                      !isPortable);
  };
  const auto best = std::ranges::max_element(fatbin, {}, rankImage);
  return best != fatbin.end() && std::get<0>(rankImage(*best)) ? &*best : nullptr;
}

}  // namespace warplint::binary
