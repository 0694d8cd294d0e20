#include "analyzer/binary/line_table.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Support/DataExtractor.h>
#include <llvm/Support/JSON.h>

#include "analyzer/binary/malformed.h"
#include "passes/ptx/module.h"

namespace warplint::binary {
namespace {

using namespace llvm::dwarf;
using llvm::DataExtractor;
using ptx::unescapeString;

/// NVIDIA's extended opcode for inlining. Its first operand is the 1-based row of the call site
/// within the sequence, or 0 for code that is not inlined.
constexpr uint8_t kInlinedAtOpcode = 0x90;
constexpr size_t kMaxInlineDepth = 256;

/// Joins and unescapes a path. ptxas keeps PTX's backslash escapes and splits the directory from
/// the file name at the last slash or backslash, even inside an escaped character.
std::string joinPath(llvm::StringRef directory, llvm::StringRef name) {
  if (directory.empty() || name.starts_with("/")) return unescapeString(name);
  const bool splitInsideEscape =
      directory.ends_with("\\") ||
      (directory.contains('\\') && !llvm::json::isUTF8(unescapeString(directory)));
  return unescapeString((directory + (splitInsideEscape ? "\\" : "/") + name).str());
}

/// Reads one unit of the line table: a header followed by a line-number program.
class UnitReader {
 public:
  UnitReader(const DataExtractor& data, DataExtractor::Cursor& cursor,
             const std::map<uint64_t, CodeAddress>& relocations, LineTable& table)
      : data_(data), cursor_(cursor), relocations_(relocations), table_(table) {}

  /// Returns an error message, or null. Out-of-bounds reads are reported through the cursor
  /// instead.
  const char* readUnit() {
    const uint64_t length = data_.getU32(cursor_);
    const uint64_t endOffset = cursor_.tell() + length;
    if (length == 0) return nullptr;
    const uint16_t version = data_.getU16(cursor_);
    if (version < 2 || version > 4) return "the line table version is not between 2 and 4";
    readHeader(version);
    if (lineRange_ == 0) return "the line table has a line_range of 0";
    while (cursor_ && cursor_.tell() < endOffset) {
      const uint8_t opcode = data_.getU8(cursor_);
      if (opcode >= opcodeBase_) {
        const unsigned adjustedOpcode = opcode - opcodeBase_;
        state_.address += uint64_t{adjustedOpcode / lineRange_} * minInstructionLength_;
        state_.line += lineBase_ + static_cast<int>(adjustedOpcode % lineRange_);
        addRow();
      } else if (opcode == 0) {
        executeExtendedOpcode();
      } else {
        executeStandardOpcode(opcode);
      }
    }
    return nullptr;
  }

 private:
  struct State {
    std::optional<uint32_t> section;
    uint64_t address = 0;
    uint64_t file = 1;
    int64_t line = 1;
    uint64_t callSiteRow = 0;
  };

  void readHeader(uint16_t version) {
    const uint64_t length = data_.getU32(cursor_);
    const uint64_t programOffset = cursor_.tell() + length;
    minInstructionLength_ = data_.getU8(cursor_);
    data_.skip(cursor_, version >= 4 ? 2 : 1);
    lineBase_ = static_cast<int>(data_.getU8(cursor_) ^ 0x80U) - 0x80;
    lineRange_ = data_.getU8(cursor_);
    opcodeBase_ = data_.getU8(cursor_);
    operandCounts_ = data_.getBytes(cursor_, opcodeBase_ - 1U);
    std::vector<llvm::StringRef> directories{""};
    for (llvm::StringRef name; !(name = data_.getCStrRef(cursor_)).empty();)
      directories.push_back(name);
    for (llvm::StringRef name; !(name = data_.getCStrRef(cursor_)).empty();) {
      const uint64_t directoryIndex = data_.getULEB128(cursor_);
      data_.getULEB128(cursor_);
      addFile(
          {joinPath(directoryIndex < directories.size() ? directories[directoryIndex] : "", name),
           data_.getULEB128(cursor_)});
    }
    cursor_.seek(programOffset);
  }

  void addFile(ir::SourceFile file) {
    const auto existing = std::ranges::find(table_.files, file.path, &ir::SourceFile::path);
    fileIndices_.push_back(static_cast<uint32_t>(existing - table_.files.begin()));
    if (existing == table_.files.end()) table_.files.push_back(std::move(file));
  }

  void executeStandardOpcode(uint8_t opcode) {
    switch (opcode) {
      case DW_LNS_copy: addRow(); break;
      case DW_LNS_advance_pc:
        state_.address += data_.getULEB128(cursor_) * minInstructionLength_;
        break;
      case DW_LNS_advance_line:
        state_.line += static_cast<int32_t>(data_.getSLEB128(cursor_));
        break;
      case DW_LNS_set_file: state_.file = data_.getULEB128(cursor_); break;
      case DW_LNS_const_add_pc:
        state_.address += uint64_t{(255U - opcodeBase_) / lineRange_} * minInstructionLength_;
        break;
      case DW_LNS_fixed_advance_pc: state_.address += data_.getU16(cursor_); break;
      default:
        for (uint8_t i = 0; i < operandCounts_.bytes_begin()[opcode - 1]; ++i)
          data_.getULEB128(cursor_);
    }
  }

  void executeExtendedOpcode() {
    const llvm::StringRef record = data_.getBytes(cursor_, data_.getULEB128(cursor_));
    if (record.empty()) return;
    const DataExtractor operands(record, /*IsLittleEndian=*/true, 8);
    uint64_t offset = 0;
    const uint8_t opcode = operands.getU8(&offset);
    if (opcode == DW_LNE_end_sequence) {
      state_ = {};
      rows_.clear();
    } else if (opcode == kInlinedAtOpcode) {
      state_.callSiteRow = operands.getULEB128(&offset);
    } else if (const auto target = relocations_.find(cursor_.tell() - record.size() + 1);
               opcode == DW_LNE_set_address && target != relocations_.end()) {
      state_.section = target->second.section;
      state_.address = target->second.offset + operands.getU64(&offset);
    }
  }

  void addRow() {
    std::vector<ir::SourceLine> inlineStack;
    // The line table that maps SASS to PTX lines has no file entries.
    if ((state_.file - 1 < fileIndices_.size() || fileIndices_.empty()) && state_.line > 0)
      inlineStack.push_back({fileIndices_.empty() ? kNoFile : fileIndices_[state_.file - 1],
                             static_cast<uint32_t>(state_.line)});
    if (state_.callSiteRow - 1 < rows_.size() &&
        rows_[state_.callSiteRow - 1].size() < kMaxInlineDepth)
      inlineStack.insert(inlineStack.end(), rows_[state_.callSiteRow - 1].begin(),
                         rows_[state_.callSiteRow - 1].end());
    if (state_.section)
      table_.sections[*state_.section][static_cast<uint32_t>(state_.address)] = inlineStack;
    rows_.push_back(std::move(inlineStack));
  }

  DataExtractor data_;
  DataExtractor::Cursor& cursor_;
  const std::map<uint64_t, CodeAddress>& relocations_;
  LineTable& table_;
  uint8_t minInstructionLength_ = 1;
  int lineBase_ = 0;
  uint8_t lineRange_ = 0;
  uint8_t opcodeBase_ = 0;
  llvm::StringRef operandCounts_;
  /// Index into `table_.files` for each file of this unit.
  std::vector<uint32_t> fileIndices_;
  State state_;
  std::vector<std::vector<ir::SourceLine>> rows_;
};

}  // namespace

LineTable readLineTable(llvm::StringRef table, const std::map<uint64_t, CodeAddress>& relocations) {
  const DataExtractor data(table, /*IsLittleEndian=*/true, 8);
  DataExtractor::Cursor cursor(0);
  LineTable result;
  const char* errorMessage = nullptr;
  while (cursor && errorMessage == nullptr && cursor.tell() < table.size())
    errorMessage = UnitReader(data, cursor, relocations, result).readUnit();
  throwIfError(cursor.takeError());
  if (errorMessage != nullptr) throwMalformed(errorMessage);
  return result;
}

}  // namespace warplint::binary
