// Lifts PTX loads, stores, atomics, copies, texture accesses and parameter passing.
#include <bit>

#include "passes/arch/architecture.h"
#include "passes/ptx/instruction_lifter.h"

namespace warplint::ptx {

using ir::AccessKind;
using ir::Builder;
using ir::Category;
using ir::makeImmediate;
using ir::MemorySpace;
using ir::Op;
using ir::Operand;
using ir::WordPair;

namespace {

using Kind = Argument::Kind;

constexpr ValueType kPointerType{"b64", 64};

MemorySpace getMemorySpace(const InstructionLifter& lifter) {
  constexpr std::array kSpaces{MemorySpace::Global, MemorySpace::Shared, MemorySpace::Local,
                               MemorySpace::Constant, MemorySpace::Constant};
  const int index = lifter.findModifier({"global", "shared", "local", "const", "param"});
  return index < 0 ? MemorySpace::Generic : kSpaces[static_cast<size_t>(index)];
}

unsigned getElementBytes(const InstructionLifter& lifter) {
  return std::max(lifter.getType().bits / 8, 1U);
}
unsigned getBytesPerLane(const InstructionLifter& lifter) {
  return std::min(getElementBytes(lifter) << (lifter.findModifier({"v2", "v4", "v8"}) + 1), 32U);
}

/// Converts `address` in `space` to a generic address. The top byte of a shared address is the
/// block's rank in its cluster.
WordPair emitGenericAddress(InstructionLifter& lifter, WordPair address, MemorySpace space) {
  Builder& b = lifter.builder;
  if (space == MemorySpace::Local)
    return {address.low, lifter.readDriverConstant(
                             lifter.layout.kernel.architecture->constants.localWindow + 4)};
  if (space == MemorySpace::Constant) return {b.emitOp(Op::Opaque, {}), b.emitOp(Op::Opaque, {})};
  if (space != MemorySpace::Shared) return address;
  const Operand rank =
      b.emitShiftLeft(b.emitSpecialRegister(ir::SpecialRegister::RankInCluster), makeImmediate(24));
  return {b.emitAdd(address.low, rank),
          b.emitSpecialRegister(ir::SpecialRegister::SharedWindowHigh)};
}

const Argument& getAddressBase(const InstructionLifter& lifter, size_t index) {
  const Argument& address = lifter.getArgument(index);
  return address.parts.empty() ? address : address.parts.front();
}

struct Address {
  WordPair base;
  int32_t displacement = 0;
  ir::Mode mode;
};

Address emitAddress(InstructionLifter& lifter, size_t index, MemorySpace space) {
  Argument base = getAddressBase(lifter, index);
  const auto displacement =
      static_cast<int32_t>(base.kind == Kind::Variable ? std::exchange(base.value, 0) : 0);
  WordPair value = lifter.readArgument(base, kPointerType);
  if (space == MemorySpace::Generic && base.kind == Kind::Variable) {
    const StateSpace variableSpace = lifter.layout.module.variables[base.variable].space;
    value = emitGenericAddress(lifter, value,
                               variableSpace == StateSpace::Shared  ? MemorySpace::Shared
                               : variableSpace == StateSpace::Local ? MemorySpace::Local
                                                                    : MemorySpace::Global);
  }
  if (space != MemorySpace::Global && space != MemorySpace::Generic) value.high = ir::kZero;
  return {value, displacement, {.detail = static_cast<uint8_t>(space)}};
}

void emitRequest(InstructionLifter& lifter, const Address& address, Operand enabled = ir::kTrue) {
  lifter.builder.emitOp(Op::Access, {address.base.low, address.base.high, enabled}, address.mode,
                        address.displacement);
}

/// Returns whether the access has the scope of the GPU or the system. An atomic has GPU scope by
/// default, and ptxas widens the cluster scope and the cache operators `cg` and `cv` to those.
bool isCoherent(const InstructionLifter& lifter, MemorySpace space, AccessKind kind) {
  if (space != MemorySpace::Global && space != MemorySpace::Generic) return false;
  return lifter.findModifier({"cluster", "gpu", "sys", "volatile", "cg", "cv"}) >= 0 ||
         (ir::isAtomic({.kind = kind}) && !lifter.hasModifier("cta"));
}

Address liftAccess(InstructionLifter& lifter, size_t index, AccessKind kind) {
  const MemorySpace space = getMemorySpace(lifter);
  lifter.instruction.access = {
      .space = space,
      .kind = kind,
      .bytes = static_cast<uint8_t>(getBytesPerLane(lifter)),
      .coherent = isCoherent(lifter, space, kind),
      .floatingPoint = ir::isAtomic({.kind = kind}) && lifter.getType().name.contains('f')};
  Address address = emitAddress(lifter, index, space);
  if (getElementBytes(lifter) < 4)
    address.mode.from = getElementBytes(lifter) == 1 ? ir::Type::U8 : ir::Type::U16;
  if (space != MemorySpace::Constant || !address.base.low.isImmediate())
    emitRequest(lifter, address);
  return address;
}

/// Writes each element of a load's destination. `loadWord` returns the data at a given byte offset
/// from the address, extended to a word.
void setLoadResults(InstructionLifter& lifter, llvm::function_ref<Operand(uint32_t)> loadWord) {
  const unsigned bytes = getElementBytes(lifter);
  for (const auto [index, element] : llvm::enumerate(lifter.getElements(0))) {
    if (bytes > 8) return;
    const auto byteOffset = static_cast<uint32_t>(index * bytes);
    const Operand low = loadWord(byteOffset);
    lifter.writeArgument(element,
                         {low, bytes == 8                    ? loadWord(byteOffset + 4)
                               : lifter.getType().isSigned() ? lifter.builder.emitSignWord(low)
                                                             : ir::kZero});
  }
}

Operand extendElement(InstructionLifter& lifter, Operand word) {
  return getElementBytes(lifter) >= 4
             ? word
             : lifter.builder.emitExtend(word, makeImmediate(lifter.getType().bits),
                                         lifter.getType().isSigned());
}

/// Returns whether argument `index` addresses a parameter or a result of a call. Those are kept in
/// registers.
bool isCallParameter(const InstructionLifter& lifter, size_t index) {
  const Argument& base = getAddressBase(lifter, index);
  return base.kind == Kind::Variable &&
         lifter.layout.module.variables[base.variable].space == StateSpace::Parameter &&
         lifter.layout.isInRegisters(base.variable);
}

void markAsMove(InstructionLifter& lifter) {
  lifter.instruction.category = Category::Move;
  lifter.instruction.expansionFactor = 0;
}

void liftConstantLoad(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  const Argument& base = getAddressBase(lifter, 1);
  const bool isParameter = lifter.hasModifier("param");
  const auto parameterAddress = lifter.layout.parameterAddresses.find(base.variable);
  Operand offset = makeImmediate(static_cast<uint32_t>(base.value));
  if (isParameter && base.kind == Kind::Variable &&
      parameterAddress != lifter.layout.parameterAddresses.end()) {
    lifter.instruction.access = {.space = MemorySpace::Constant,
                                 .bytes = static_cast<uint8_t>(getBytesPerLane(lifter))};
    offset = b.emitAdd(offset, makeImmediate(parameterAddress->second));
  } else {
    const Address address = liftAccess(lifter, 1, AccessKind::Load);
    offset =
        b.emitAdd(address.base.low, makeImmediate(static_cast<uint32_t>(address.displacement)));
  }
  if (offset.isImmediate()) lifter.instruction.expansionFactor = 0;
  setLoadResults(lifter, [&](uint32_t byteOffset) {
    return ir::emitConstantLoad(b, isParameter ? 0 : kUserBank,
                                b.emitAdd(offset, makeImmediate(byteOffset)),
                                getElementBytes(lifter), lifter.getType().isSigned());
  });
}

void liftLoad(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  if (isCallParameter(lifter, 1)) {
    markAsMove(lifter);
    const Argument& base = getAddressBase(lifter, 1);
    return setLoadResults(lifter, [&](uint32_t byteOffset) {
      byteOffset += static_cast<uint32_t>(base.value);
      return byteOffset / 4 >= lifter.layout.getWordCount(base.variable)
                 ? b.emitOp(Op::Opaque, {})
                 : extendElement(
                       lifter, b.emitShiftRight(lifter.readRegister(base.variable, byteOffset / 4),
                                                makeImmediate(byteOffset % 4 * 8)));
    });
  }
  if (getMemorySpace(lifter) == MemorySpace::Constant) return liftConstantLoad(lifter);
  const Address address = liftAccess(lifter, 1, AccessKind::Load);
  setLoadResults(lifter, [&](uint32_t byteOffset) {
    return extendElement(
        lifter,
        b.emitOp(Op::Load, {address.base.low, address.base.high}, address.mode,
                 static_cast<int32_t>(static_cast<uint32_t>(address.displacement) + byteOffset)));
  });
}

void liftParameterStore(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  markAsMove(lifter);
  const Argument& base = getAddressBase(lifter, 0);
  const unsigned bytes = getElementBytes(lifter);
  std::map<uint32_t, Operand> words;
  for (const auto [index, element] : llvm::enumerate(lifter.getElements(1))) {
    const auto byteOffset =
        static_cast<uint32_t>(static_cast<uint64_t>(base.value) + index * bytes);
    const WordPair value = lifter.readArgument(element, lifter.getType());
    if (bytes >= 8) words[byteOffset / 4 + 1] = value.high;
    if (bytes >= 4 || bytes == lifter.layout.module.variables[base.variable].bytes) {
      words[byteOffset / 4] = value.low;
      continue;
    }
    Operand& word =
        words.try_emplace(byteOffset / 4, lifter.readRegister(base.variable, byteOffset / 4))
            .first->second;
    word = b.emitLogic((ir::kLutA & ir::kLutB) | (~ir::kLutA & ir::kLutC),
                       makeImmediate(((1U << 8 * bytes) - 1) << byteOffset % 4 * 8),
                       b.emitShiftLeft(value.low, makeImmediate(byteOffset % 4 * 8)), word);
  }
  for (const auto& [wordIndex, value] : words)
    lifter.writeRegister(lifter.layout.getRegister(base.variable, wordIndex),
                         bytes > 8 ? b.emitOp(Op::Opaque, {}) : value);
}

void markAsBulkCopy(InstructionLifter& lifter, MemorySpace space) {
  lifter.instruction.access = {.space = space, .kind = AccessKind::BulkCopy};
}

void liftStore(InstructionLifter& lifter) {
  if (isCallParameter(lifter, 0)) return liftParameterStore(lifter);
  if (lifter.hasModifier("async") || lifter.hasModifier("bulk"))
    return markAsBulkCopy(lifter, MemorySpace::Shared);
  const Address address = liftAccess(lifter, 0, AccessKind::Store);
  // Stored values are tracked only for the thread's own stack.
  if (getMemorySpace(lifter) != MemorySpace::Local &&
      getMemorySpace(lifter) != MemorySpace::Generic)
    return;
  const unsigned bytes = getElementBytes(lifter);
  for (const auto [index, element] : llvm::enumerate(lifter.getElements(1))) {
    const WordPair value = lifter.readArgument(element, lifter.getType());
    for (unsigned byteOffset = 0; byteOffset < bytes; byteOffset += 4)
      lifter.builder.emitOp(Op::Store,
                            {address.base.low, address.base.high,
                             byteOffset == 0   ? value.low
                             : byteOffset == 4 ? value.high
                                               : lifter.builder.emitOp(Op::Opaque, {})},
                            address.mode,
                            static_cast<int32_t>(static_cast<uint32_t>(address.displacement) +
                                                 index * bytes + byteOffset));
  }
}

void liftAtomic(InstructionLifter& lifter) {
  const bool returnsValue = lifter.getArgument(0).kind != Kind::Address;
  if (lifter.hasModifier("async")) return markAsBulkCopy(lifter, MemorySpace::Shared);
  // In shared memory, ptxas combines the lanes of an atomic add of the constant 1, and compiles a
  // floating-point atomic add to a compare-and-store loop.
  const bool isSharedAdd =
      getMemorySpace(lifter) == MemorySpace::Shared && lifter.hasModifier("add");
  const Argument& addend = lifter.getArgument(returnsValue ? 2 : 1);
  liftAccess(
      lifter, returnsValue ? 1 : 0,
      lifter.hasModifier("cas")                      ? AccessKind::CompareAndSwap
      : isSharedAdd && !lifter.getType().isInteger() ? AccessKind::CompareAndStore
      : isSharedAdd && addend.kind == Kind::Integer && addend.value == 1 ? AccessKind::Increment
      : returnsValue || getMemorySpace(lifter) == MemorySpace::Shared    ? AccessKind::Atomic
                                                                         : AccessKind::Reduction);
}

template <AccessKind kind>
void liftMatrixAccess(InstructionLifter& lifter) {
  lifter.instruction.access = {
      .space = MemorySpace::Shared,
      .kind = kind,
      .bytes = 16,
      .unitCount = static_cast<uint8_t>(1 << std::max(lifter.findModifier({"x1", "x2", "x4"}), 0))};
  emitRequest(lifter,
              emitAddress(lifter, kind == AccessKind::MatrixLoad ? 1 : 0, MemorySpace::Shared));
}

/// Lifts `cp.async.ca [shared], [global], bytes, sourceBytes`. A lane whose `sourceBytes` is zero
/// reads nothing.
void liftAsyncCopy(InstructionLifter& lifter) {
  lifter.hasResult = false;
  if (lifter.findModifier({"commit_group", "wait_group", "wait_all", "mbarrier"}) >= 0 &&
      lifter.statement.arguments.size() < 2) {
    lifter.instruction.category = Category::Synchronization;
    // `cp.async.wait_all` is a commit followed by a wait.
    lifter.instruction.commitsAsyncCopies =
        lifter.findModifier({"commit_group", "wait_all"}) >= 0 && !lifter.hasModifier("bulk");
    return;
  }
  if (lifter.hasModifier("bulk")) return markAsBulkCopy(lifter, MemorySpace::Global);
  lifter.instruction.access = {
      .space = MemorySpace::Global,
      .kind = lifter.hasModifier("cg") ? AccessKind::CopyBypassL1 : AccessKind::Copy,
      .bytes = static_cast<uint8_t>(std::bit_floor(
          static_cast<uint64_t>(std::clamp<int64_t>(lifter.getArgument(2).value, 4, 16))))};
  const Argument& sourceSize = lifter.getArgument(3);
  const unsigned sourceSizeBytes = sourceSize.kind == Kind::Variable
                                       ? lifter.layout.module.variables[sourceSize.variable].bytes
                                       : 4;
  const Operand enabled = lifter.statement.arguments.size() < 4 || sourceSizeBytes > 4 ? ir::kTrue
                          : sourceSizeBytes == 0 ? lifter.builder.emitNot(lifter.readPredicate(3))
                                                 : lifter.builder.emitIsNonzero(lifter.readWord(3));
  emitRequest(lifter, emitAddress(lifter, 1, MemorySpace::Global), enabled);
  emitRequest(lifter, emitAddress(lifter, 0, MemorySpace::Shared));
}

/// The result of a wait is modeled as a load, so that lanes that test the same mbarrier get the
/// same predicate.
void liftMbarrier(InstructionLifter& lifter) {
  lifter.instruction.access = {.space = MemorySpace::Shared, .kind = AccessKind::Barrier};
  if (lifter.findModifier({"test_wait", "try_wait"}) < 0) return;
  const Address address = emitAddress(lifter, 1, MemorySpace::Shared);
  lifter.setResult(lifter.builder.emitIsNonzero(lifter.builder.emitOp(
      Op::Load, {address.base.low, ir::kZero}, address.mode, address.displacement)));
}

/// Lifts `fence` and `membar`. A `membar` is a sequentially consistent fence, and spells the GPU
/// scope `gl`.
void liftFence(InstructionLifter& lifter) {
  using ir::FenceKind;
  using ir::MemoryOrder;
  using ir::Scope;
  constexpr std::array kKinds{FenceKind::MbarrierInit, FenceKind::AsyncProxy, FenceKind::AliasProxy,
                              FenceKind::TensorMapProxy};
  constexpr std::array kOrders{MemoryOrder::Acquire, MemoryOrder::Release,
                               MemoryOrder::SequentiallyConsistent};
  constexpr std::array kScopes{Scope::Block, Scope::Cluster, Scope::Gpu, Scope::Gpu, Scope::System};
  lifter.hasResult = false;
  ir::Fence fence;
  if (const int index = lifter.findModifier({"mbarrier_init", "async", "alias", "tensormap"});
      index >= 0)
    fence.kind = kKinds[static_cast<size_t>(index)];
  if (const int index = lifter.findModifier({"acquire", "release", "sc"}); index >= 0)
    fence.order = kOrders[static_cast<size_t>(index)];
  else if (lifter.statement.opcode == "membar" && fence.kind == FenceKind::Memory)
    fence.order = MemoryOrder::SequentiallyConsistent;
  if (const int index = lifter.findModifier({"cta", "cluster", "gpu", "gl", "sys"}); index >= 0)
    fence.scope = kScopes[static_cast<size_t>(index)];
  if (lifter.hasModifier("sync_restrict"))
    fence.space = MemorySpace::Shared;
  else if (getMemorySpace(lifter) != MemorySpace::Generic)
    fence.space = getMemorySpace(lifter);
  lifter.instruction.fence = fence;
}

void liftCvta(InstructionLifter& lifter) {
  const WordPair address = lifter.readArgument(lifter.getArgument(1), kPointerType);
  const MemorySpace space = getMemorySpace(lifter);
  if (!lifter.hasModifier("to"))
    return lifter.setResult(emitGenericAddress(lifter, address, space));
  if (space == MemorySpace::Shared)
    return lifter.setResult(lifter.builder.emitAnd(address.low, makeImmediate(0xffffff)));
  if (space != MemorySpace::Constant)
    lifter.setResult(space == MemorySpace::Global ? address : WordPair{address.low});
}

void liftIsspacep(InstructionLifter& lifter) {
  Builder& b = lifter.builder;
  const Operand high = lifter.readArgument(lifter.getArgument(1), kPointerType).high;
  const auto emitIsInSpace = [&](MemorySpace space) {
    return b.emitCompare(ir::kEqual, high, emitGenericAddress(lifter, {}, space).high);
  };
  const Operand isShared = emitIsInSpace(MemorySpace::Shared);
  const Operand isLocal = emitIsInSpace(MemorySpace::Local);
  if (const MemorySpace space = getMemorySpace(lifter); space != MemorySpace::Constant)
    lifter.setResult(space == MemorySpace::Shared ? isShared
                     : space == MemorySpace::Local
                         ? isLocal
                         : b.emitLogic(~(ir::kLutA | ir::kLutB), isShared, isLocal));
}

/// `mapa` returns the address of the same shared memory offset in another block of the cluster.
void liftMapa(InstructionLifter& lifter) {
  const WordPair address = lifter.readPair(1);
  const Operand offset = lifter.builder.emitAnd(address.low, makeImmediate(0xffffff));
  lifter.setResult(
      WordPair{lifter.builder.emitAdd(
                   offset, lifter.builder.emitShiftLeft(lifter.readWord(2), makeImmediate(24))),
               address.high});
}

/// Sets the work per warp of an MMA that `warpCount` warps execute together, from its shape
/// modifier such as "m16n8k16". The second type modifier is the type of A, except in a `wmma` on
/// f16, which names only the two accumulator types.
template <unsigned warpCount>
void setMmaCounts(InstructionLifter& lifter) {
  llvm::SmallVector<unsigned, 5> typeBits;
  for (llvm::StringRef modifier : lifter.statement.modifiers) {
    if (const unsigned bits = getTypeBits(modifier)) typeBits.push_back(bits);
    const auto consumeExtent = [&](llvm::StringRef axis) {
      uint32_t extent = 0;
      return modifier.consume_front(axis) && !modifier.consumeInteger(10, extent) ? extent : 0;
    };
    uint32_t volume = 1;
    for (const char* axis : {"m", "n", "k"}) volume *= consumeExtent(axis);
    if (volume != 0)
      lifter.instruction.multiplyAddCount = volume / warpCount / (lifter.hasModifier("sp") ? 2 : 1);
  }
  unsigned inputBits = typeBits.size() > 2 ? typeBits[1] : 16;
  // `getTypeBits` does not know the sub-byte integer types.
  if (lifter.findModifier({"s4", "u4"}) >= 0) inputBits = 4;
  if (lifter.hasModifier("b1")) inputBits = 1;
  lifter.instruction.mmaInputBits = static_cast<uint8_t>(inputBits);
}

/// ptxas chooses how a fragment is distributed over the lanes, so a fragment load or store has no
/// per-lane addresses.
void liftWmma(InstructionLifter& lifter) {
  if (lifter.hasModifier("mma")) return setMmaCounts<1>(lifter);
  lifter.instruction.category = lifter.hasModifier("load") ? Category::Load : Category::Store;
  markAsBulkCopy(lifter, getMemorySpace(lifter) == MemorySpace::Shared ? MemorySpace::Shared
                                                                       : MemorySpace::Global);
}

/// Lifts `wgmma` and `tcgen05`, whose MMAs read shared memory asynchronously. A `wgmma` also reads
/// its destination registers, which are its accumulators.
void liftAsyncMma(InstructionLifter& lifter) {
  if (lifter.findModifier({"mma", "mma_async", "cp"}) >= 0)
    markAsBulkCopy(lifter, MemorySpace::Shared);
  else
    lifter.instruction.category = Category::Other;
  if (lifter.hasModifier("mma_async")) setMmaCounts<4>(lifter);
  lifter.hasResult = lifter.findModifier({"mma_async", "ld"}) >= 0;
  for (const Argument& accumulator :
       lifter.hasModifier("mma_async") ? lifter.getElements(0) : llvm::ArrayRef<Argument>())
    lifter.readArgument(accumulator, {});
}

template <AccessKind kind>
void liftTexture(InstructionLifter& lifter) {
  lifter.instruction.access = {.space = MemorySpace::Texture, .kind = kind};
}

void liftPrefetch(InstructionLifter& lifter) {
  lifter.instruction.access = {.space = MemorySpace::Global, .kind = AccessKind::Prefetch};
}

void liftMultimem(InstructionLifter& lifter) {
  liftAccess(lifter, lifter.hasModifier("ld_reduce") ? 1 : 0,
             lifter.hasModifier("st") ? AccessKind::Store : AccessKind::Atomic);
}

constexpr std::array kMemoryOpcodes{
    Opcode{"ld ldu", Category::Load, liftLoad},
    Opcode{"st", Category::Store, liftStore},
    Opcode{"atom red", Category::Atomic, liftAtomic},
    Opcode{"multimem", Category::Atomic, liftMultimem},
    Opcode{"ldmatrix", Category::Load, liftMatrixAccess<AccessKind::MatrixLoad>},
    Opcode{"stmatrix", Category::Store, liftMatrixAccess<AccessKind::MatrixStore>},
    Opcode{"cp", Category::Load, liftAsyncCopy},
    Opcode{"mbarrier", Category::Synchronization, liftMbarrier},
    Opcode{"cvta", Category::Move, liftCvta, 0},
    Opcode{"isspacep", Category::Compare, liftIsspacep},
    Opcode{"mapa", Category::Logic, liftMapa},
    Opcode{"wmma", Category::Matrix, liftWmma},
    Opcode{"mma", Category::Matrix, setMmaCounts<1>},
    Opcode{"wgmma tcgen05", Category::Matrix, liftAsyncMma},
    Opcode{"tex tld4 txq suq suld", Category::Texture, liftTexture<AccessKind::Load>},
    Opcode{"sust sured", Category::Texture, liftTexture<AccessKind::Store>},
    Opcode{"prefetch prefetchu applypriority discard", Category::Other, liftPrefetch},
    Opcode{"createpolicy getctarank istypep alloca stacksave tensormap clusterlaunchcontrol",
           Category::Other},
    Opcode{"membar fence", Category::Synchronization, liftFence},
    Opcode{"stackrestore", Category::Synchronization, liftWithoutResult},
};

}  // namespace

std::span<const Opcode> getMemoryOpcodes() { return kMemoryOpcodes; }

}  // namespace warplint::ptx
