// Lifts SASS loads, stores, atomics, copies and texture accesses.
#include <bit>

#include "passes/sass/opcodes.h"

namespace warplint::sass {

using ir::AccessKind;
using ir::Category;
using ir::MemorySpace;

namespace {

using Kind = Argument::Kind;

/// Returns the access size from a modifier such as "U8", "128", "F64" or "BF16x2". The default is 4
/// bytes.
unsigned getBytesPerLane(const InstructionLifter& lifter) {
  for (llvm::StringRef modifier : lifter.statement.modifiers) {
    modifier.consume_front("B");
    if (modifier.starts_with("F") || modifier.starts_with("S") || modifier.starts_with("U"))
      modifier = modifier.drop_front();
    const auto [bitsText, countText] = modifier.split('x');
    unsigned elementBits = 0;
    unsigned elementCount = 1;
    if (bitsText.getAsInteger(10, elementBits) ||
        (!countText.empty() && countText.getAsInteger(10, elementCount)))
      continue;
    if (const unsigned bytes = elementBits * elementCount / 8;
        std::has_single_bit(bytes) && bytes <= 32)
      return bytes;
  }
  return 4;
}

/// An access of this size has two data operands of four registers each.
constexpr unsigned kMaxAccessBytes = 32;

unsigned getWordCount(unsigned bytes) { return (bytes + 3) / 4; }

struct Address {
  ir::WordPair base;
  int32_t displacement = 0;
  ir::Mode mode;
};

/// Computes the address in source `index`. A global or generic address is a register pair, unless
/// it is a 32-bit register added to a uniform register pair.
Address emitAddress(InstructionLifter& lifter, size_t index, MemorySpace space) {
  const Argument& argument = lifter.getSource(index);
  ir::Builder& b = lifter.builder;
  Address address{.base = {argument.reg},
                  .displacement = static_cast<int32_t>(argument.value),
                  .mode = {.detail = static_cast<uint8_t>(space)}};
  if (space != MemorySpace::Global && space != MemorySpace::Generic) {
    // Before Hopper, ".X4" scales the register.
    uint32_t scale = 1;
    if (argument.suffix.starts_with("X")) argument.suffix.drop_front().getAsInteger(10, scale);
    address.base.low =
        b.emitAdd(b.emitMul(argument.reg, ir::makeImmediate(scale)), argument.uniformRegister);
    return address;
  }
  if (argument.suffix != "U32") {
    lifter.setSourceWidth(index, 2);
    address.base.high = offsetRegister(argument.reg, 1);
  }
  lifter.addImplicitRead(argument.uniformRegister, 2);
  address.base = b.emitAdd(address.base, ir::WordPair{argument.uniformRegister,
                                                      offsetRegister(argument.uniformRegister, 1)});
  return address;
}

void emitRequest(InstructionLifter& lifter, const Address& address,
                 ir::Operand enabled = ir::kTrue) {
  lifter.builder.emitOp(ir::Op::Access, {address.base.low, address.base.high, enabled},
                        address.mode, address.displacement);
}

Address liftAccess(InstructionLifter& lifter, MemorySpace space, AccessKind kind, unsigned bytes) {
  lifter.instruction.access = {
      .space = space,
      .kind = kind,
      .bytes = static_cast<uint8_t>(bytes),
      .coherent =
          lifter.hasModifier("STRONG") && (lifter.hasModifier("GPU") || lifter.hasModifier("SYS"))};
  Address address = emitAddress(lifter, lifter.findSource(Kind::Address), space);
  if (bytes < 4) address.mode.from = bytes == 1 ? ir::Type::U8 : ir::Type::U16;
  emitRequest(lifter, address);
  return address;
}

template <MemorySpace space>
void liftLoad(InstructionLifter& lifter) {
  const unsigned bytes = getBytesPerLane(lifter);
  const Address address = liftAccess(lifter, space, AccessKind::Load, bytes);
  if (bytes == kMaxAccessBytes) {
    for (const size_t resultIndex : {0, 1})
      lifter.setResultWidth(getWordCount(bytes) / 2, resultIndex);
    return;
  }
  lifter.setResultWidth(getWordCount(bytes));
  // A load with a predicate source leaves its destination unchanged in the lanes where that
  // predicate is false, so its results stay opaque.
  if (lifter.findSource(Kind::Predicate) < lifter.getSourceCount()) return;
  for (unsigned wordIndex = 0; wordIndex < getWordCount(bytes); ++wordIndex) {
    const ir::Operand value =
        lifter.builder.emitOp(ir::Op::Load, {address.base.low, address.base.high}, address.mode,
                              address.displacement + static_cast<int32_t>(4 * wordIndex));
    lifter.setRegisterResult(
        bytes < 4 ? lifter.builder.emitExtend(value, ir::makeImmediate(8 * bytes),
                                              lifter.hasModifier("S8") || lifter.hasModifier("S16"))
                  : value,
        wordIndex);
  }
}

template <MemorySpace space>
void liftStore(InstructionLifter& lifter) {
  const unsigned bytes = getBytesPerLane(lifter);
  const Address address = liftAccess(lifter, space, AccessKind::Store, bytes);
  for (size_t i = 1; i <= (bytes == kMaxAccessBytes ? 2 : 1); ++i)
    lifter.setSourceWidth(i, std::min(getWordCount(bytes), 4U));
  // Stored values are tracked only for the thread's own stack.
  if (space != MemorySpace::Local && space != MemorySpace::Generic) return;
  for (unsigned wordIndex = 0; wordIndex < getWordCount(bytes); ++wordIndex)
    lifter.builder.emitOp(ir::Op::Store,
                          {address.base.low, address.base.high, lifter.readRawWord(1, wordIndex)},
                          address.mode, address.displacement + static_cast<int32_t>(4 * wordIndex));
}

template <MemorySpace space, AccessKind kind>
void liftAtomic(InstructionLifter& lifter) {
  const unsigned bytes = getBytesPerLane(lifter);
  constexpr std::array kVariantKinds{AccessKind::CompareAndSwap, AccessKind::CompareAndStore,
                                     AccessKind::Increment};
  const int variantIndex = lifter.statement.findModifier({"CAS", "CAST", "POPC"});
  liftAccess(lifter, space,
             variantIndex < 0 ? kind : kVariantKinds[static_cast<size_t>(variantIndex)], bytes);
  if (auto& memoryAccess = lifter.instruction.access)
    memoryAccess->floatingPoint =
        std::ranges::any_of(lifter.statement.modifiers, [](llvm::StringRef modifier) {
          return modifier.starts_with("F") || modifier.starts_with("BF");
        });
  lifter.setResultWidth(lifter.hasModifier("CAST") ? 1 : getWordCount(bytes));
  for (size_t i = 1; i < lifter.getSourceCount(); ++i)
    lifter.setSourceWidth(i, getWordCount(bytes));
}

void liftConstantLoad(InstructionLifter& lifter) {
  const unsigned bytes = getBytesPerLane(lifter);
  const Argument& argument = lifter.getSource(0);
  ir::Builder& b = lifter.builder;
  lifter.instruction.access = {.space = MemorySpace::Constant,
                               .bytes = static_cast<uint8_t>(bytes)};
  if (argument.reg.file == ir::RegisterFile::General)
    emitRequest(lifter, {.base = {argument.reg},
                         .displacement = static_cast<int32_t>(argument.value),
                         .mode = {.detail = static_cast<uint8_t>(MemorySpace::Constant)}});
  lifter.setResultWidth(getWordCount(bytes));
  if (bytes >= 4) {
    for (unsigned wordIndex = 0; wordIndex < getWordCount(bytes); ++wordIndex)
      lifter.setRegisterResult(lifter.readRawWord(0, wordIndex), wordIndex);
    return;
  }
  const ir::Operand offset =
      b.emitAdd(argument.reg, ir::makeImmediate(static_cast<uint32_t>(argument.value)));
  lifter.setRegisterResult(ir::emitConstantLoad(
      b, argument.bank, offset, bytes, lifter.hasModifier("S8") || lifter.hasModifier("S16")));
}

template <AccessKind kind>
void liftMatrixAccess(InstructionLifter& lifter) {
  const unsigned matrixCount = lifter.hasModifier("4") ? 4 : lifter.hasModifier("2") ? 2 : 1;
  lifter.instruction.access = {.space = MemorySpace::Shared,
                               .kind = kind,
                               .bytes = 16,
                               .unitCount = static_cast<uint8_t>(matrixCount)};
  emitRequest(lifter, emitAddress(lifter, 0, MemorySpace::Shared));
  lifter.setResultWidth(matrixCount);
  lifter.setSourceWidth(1, matrixCount);
}

/// Lifts `LDGSTS [shared], [global], P`. A lane in which P is false reads nothing and writes zeros.
void liftAsyncCopy(InstructionLifter& lifter) {
  lifter.instruction.access = {
      .space = MemorySpace::Global,
      .kind = lifter.hasModifier("BYPASS") ? AccessKind::CopyBypassL1 : AccessKind::Copy,
      .bytes = static_cast<uint8_t>(getBytesPerLane(lifter))};
  emitRequest(lifter, emitAddress(lifter, 1, MemorySpace::Global),
              lifter.getSourceCount() > 2 ? lifter.readPredicate(2) : ir::kTrue);
  emitRequest(lifter, emitAddress(lifter, 0, MemorySpace::Shared));
}

/// The operands are ranges of uniform registers: first the shared address, the mbarrier and the
/// coordinates, then a pair for the global memory side.
void liftBulkCopy(InstructionLifter& lifter) {
  lifter.instruction.access = {.space = MemorySpace::Global, .kind = AccessKind::BulkCopy};
  const auto dimensionCount =
      static_cast<unsigned>(lifter.statement.findModifier({"1D", "2D", "3D", "4D", "5D"}) + 1);
  for (size_t i = 0; i < lifter.getSourceCount(); ++i)
    if (lifter.getSource(i).kind != Kind::Register) lifter.setSourceWidth(i, 2);
  if (dimensionCount > 0)
    lifter.setSourceWidth(0, dimensionCount + (lifter.statement.opcode == "UTMALDG" ? 2 : 1));
}

void liftMbarrier(InstructionLifter& lifter) {
  if (lifter.findSource(Kind::Address) == lifter.getSourceCount()) return;
  lifter.instruction.access = {.space = MemorySpace::Shared, .kind = AccessKind::Barrier};
  lifter.setResultWidth(2);
  if (lifter.hasModifier("EXCH")) lifter.setSourceWidth(1, 2);
  // Model the result as a load, so that lanes that test the same mbarrier get the same predicate.
  const Address address = emitAddress(lifter, 0, MemorySpace::Shared);
  lifter.setPredicateResult(lifter.builder.emitIsNonzero(lifter.builder.emitOp(
      ir::Op::Load, {address.base.low, ir::kZero}, address.mode, address.displacement)));
}

/// Lifts a store to another block of the cluster. The register pair holds the destination address
/// and the address of an mbarrier.
void liftRemoteStore(InstructionLifter& lifter) {
  lifter.instruction.access = {.space = MemorySpace::Shared, .kind = AccessKind::BulkCopy};
  lifter.setSourceWidth(0, 2);
  lifter.setSourceWidth(1, getWordCount(getBytesPerLane(lifter)));
}

void liftCacheControl(InstructionLifter& lifter) {
  if (lifter.findSource(Kind::Address) == lifter.getSourceCount()) return;
  emitAddress(lifter, 0, lifter.hasModifier("E") ? MemorySpace::Global : MemorySpace::Local);
  lifter.instruction.access = {.space = MemorySpace::Global, .kind = AccessKind::Prefetch};
}

/// Lifts `MEMBAR.SC.GPU` and `MEMBAR.ALL.CTA`. SASS has no cluster scope: ptxas widens it to the
/// GPU.
void liftMemoryFence(InstructionLifter& lifter) {
  lifter.instruction.fence = {.order = lifter.hasModifier("SC")
                                           ? ir::MemoryOrder::SequentiallyConsistent
                                           : ir::MemoryOrder::AcquireRelease,
                              .scope = lifter.hasModifier("SYS")   ? ir::Scope::System
                                       : lifter.hasModifier("GPU") ? ir::Scope::Gpu
                                                                   : ir::Scope::Block};
}

/// Lifts `FENCE.VIEW.ASYNC`. The modifiers S and G select shared or global memory; T selects tensor
/// memory, which is not a `MemorySpace`.
void liftProxyFence(InstructionLifter& lifter) {
  if (lifter.hasModifier("T")) return;
  ir::Fence fence{.kind = ir::FenceKind::AsyncProxy};
  if (lifter.hasModifier("S")) fence.space = MemorySpace::Shared;
  if (lifter.hasModifier("G")) fence.space = MemorySpace::Global;
  lifter.instruction.fence = fence;
}

void liftCopyCommit(InstructionLifter& lifter) { lifter.instruction.commitsAsyncCopies = true; }

void liftQuerySpace(InstructionLifter& lifter) {
  const Address address = emitAddress(lifter, 0, MemorySpace::Generic);
  if (lifter.hasModifier("S"))
    lifter.setPredicateResult(lifter.builder.emitCompare(
        ir::kEqual, address.base.high,
        lifter.builder.emitSpecialRegister(ir::SpecialRegister::SharedWindowHigh)));
}

unsigned getCoordinateCount(llvm::StringRef geometry) {
  const unsigned layerCoordinateCount = geometry.contains("ARRAY") ? 1 : 0;
  if (geometry.contains("CUBE") || geometry.contains("3D")) return 3 + layerCoordinateCount;
  return (geometry.contains("2D") ? 2 : 1) + layerCoordinateCount;
}

/// The operands are `TEX Rhigh, Rlow, Rcoordinates, [Rextra,] URhandle, 0x0, 2D[, channels]`.
void liftTexture(InstructionLifter& lifter) {
  lifter.instruction.access = {.space = MemorySpace::Texture};
  if (lifter.statement.arguments.empty()) return;
  const size_t geometryIndex = lifter.findSource(Kind::Name);
  const auto channelCount = static_cast<unsigned>(
      geometryIndex + 1 < lifter.getSourceCount()
          ? std::popcount(static_cast<uint64_t>(lifter.getSource(geometryIndex + 1).value) & 15U)
          : 4);
  const size_t firstResultIndex =
      lifter.statement.arguments.front().kind == Kind::Predicate ? 1 : 0;
  lifter.setResultWidth(channelCount - std::min(channelCount, 2U), firstResultIndex);
  lifter.setResultWidth(std::min(channelCount, 2U), firstResultIndex + 1);
  const unsigned coordinateCount = getCoordinateCount(lifter.getSource(geometryIndex).suffix);
  lifter.setSourceWidth(0, coordinateCount);
  if (lifter.hasModifier("SCR")) {
    // With SCR, the coordinates and the extra operands are split evenly between the two sources.
    const auto operandCount =
        coordinateCount + static_cast<unsigned>(std::ranges::count_if(
                              std::array{"LL", "LB", "DC", "AOFFI", "B"},
                              [&](const char* modifier) { return lifter.hasModifier(modifier); }));
    lifter.setSourceWidth(0, (operandCount + 1) / 2);
    lifter.setSourceWidth(1, std::max(operandCount / 2, 1U));
  }
  if (lifter.statement.opcode == "TXD") lifter.setSourceWidth(1, 4);
  for (size_t i = 1; i < geometryIndex; ++i)
    if (lifter.getSource(i).reg.file == ir::RegisterFile::Uniform) lifter.setSourceWidth(i, 2);
}

template <AccessKind kind>
void liftSurface(InstructionLifter& lifter) {
  lifter.instruction.access = {.space = MemorySpace::Texture, .kind = kind};
  unsigned coordinateCount = 1;
  for (const llvm::StringRef modifier : lifter.statement.modifiers)
    coordinateCount = std::max(coordinateCount, getCoordinateCount(modifier));
  lifter.setSourceWidth(0, coordinateCount);
  lifter.setResultWidth(getWordCount(getBytesPerLane(lifter)));
  if (kind != AccessKind::Load) lifter.setSourceWidth(1, getWordCount(getBytesPerLane(lifter)));
}

constexpr std::array kMemoryOpcodes{
    Opcode{"LDG", Category::Load, "prr", liftLoad<MemorySpace::Global>},
    Opcode{"LDS", Category::Load, "r", liftLoad<MemorySpace::Shared>},
    Opcode{"LDL", Category::Load, "r", liftLoad<MemorySpace::Local>},
    Opcode{"LD", Category::Load, "r", liftLoad<MemorySpace::Generic>},
    Opcode{"LDC ULDC LDCU", Category::Load, "r", liftConstantLoad},
    Opcode{"LDSM", Category::Load, "r", liftMatrixAccess<AccessKind::MatrixLoad>},
    Opcode{"LDGSTS", Category::Load, "", liftAsyncCopy},
    Opcode{"STG", Category::Store, "", liftStore<MemorySpace::Global>},
    Opcode{"STS", Category::Store, "", liftStore<MemorySpace::Shared>},
    Opcode{"STL", Category::Store, "", liftStore<MemorySpace::Local>},
    Opcode{"ST", Category::Store, "", liftStore<MemorySpace::Generic>},
    Opcode{"STSM", Category::Store, "", liftMatrixAccess<AccessKind::MatrixStore>},
    Opcode{"STAS REDAS", Category::Store, "", liftRemoteStore},
    Opcode{"ATOMG LDGMC", Category::Atomic, "pr",
           liftAtomic<MemorySpace::Global, AccessKind::Atomic>},
    Opcode{"ATOMS", Category::Atomic, "pr", liftAtomic<MemorySpace::Shared, AccessKind::Atomic>},
    Opcode{"ATOM", Category::Atomic, "pr", liftAtomic<MemorySpace::Generic, AccessKind::Atomic>},
    Opcode{"REDG RED", Category::Atomic, "",
           liftAtomic<MemorySpace::Global, AccessKind::Reduction>},
    Opcode{"UTMALDG UTMAPF UBLKCP UBLKPF", Category::Load, "", liftBulkCopy},
    Opcode{"UTMASTG UTMAREDG UBLKRED UMEMSETS UREDGR USTGR UGETNEXTWORKID", Category::Store, "",
           liftBulkCopy},
    Opcode{"SYNCS ARRIVES", Category::Synchronization, "pr", liftMbarrier},
    Opcode{"CCTL", Category::Other, "", liftCacheControl},
    Opcode{"QSPC", Category::Other, "pr", liftQuerySpace},
    Opcode{"TEX TLD TLD4 TMML TXD TXQ", Category::Texture, "prr", liftTexture},
    Opcode{"SULD", Category::Texture, "pr", liftSurface<AccessKind::Load>},
    Opcode{"SUST SURED", Category::Texture, "", liftSurface<AccessKind::Store>},
    Opcode{"SUATOM", Category::Texture, "pr", liftSurface<AccessKind::Atomic>},
    Opcode{"MEMBAR", Category::Synchronization, "", liftMemoryFence},
    Opcode{"FENCE", Category::Synchronization, "", liftProxyFence},
    Opcode{"LDGDEPBAR", Category::Synchronization, "", liftCopyCommit},
    Opcode{"ERRBAR CGAERRBAR UTMACMDFLUSH UTMACCTL ACQBULK ACQSHMINIT CCTLL CCTLT",
           Category::Synchronization, ""},
};

}  // namespace

std::span<const Opcode> getMemoryOpcodes() { return kMemoryOpcodes; }

}  // namespace warplint::sass
