// Lifts SASS matrix multiply-accumulate (MMA) instructions. Their results are opaque, so the lifter
// only determines the registers that they access and the amount of work.
#include "passes/sass/opcodes.h"

namespace warplint::sass {

using ir::Category;

namespace {

struct MmaShape {
  unsigned m = 0;
  unsigned n = 0;
  unsigned k = 0;
};

/// Parses the shape modifier, which is either "64x128x16" or concatenated as in "16816". In the
/// concatenated form, m is 8 or 16 and n is 8.
MmaShape parseMmaShape(const InstructionLifter& lifter) {
  MmaShape shape;
  for (llvm::StringRef modifier : lifter.statement.modifiers) {
    if (modifier.empty() || modifier.front() < '1' || modifier.front() > '9') continue;
    if (modifier.contains('x')) {
      for (unsigned* dimension : {&shape.m, &shape.n, &shape.k}) {
        modifier.consumeInteger(10, *dimension);
        modifier.consume_front("x");
      }
    } else {
      shape = {modifier.starts_with("16") ? 16U : 8U, 8};
      modifier.substr(shape.m == 16 ? 3 : 2).getAsInteger(10, shape.k);
    }
    break;
  }
  return shape;
}

unsigned getInputBits(const InstructionLifter& lifter) {
  switch (lifter.statement.opcode.front()) {
    case 'B': return 1;
    case 'D': return 64;
    case 'O': return 4;
    case 'H': return lifter.hasModifier("TF32") ? 32 : 16;
    default: return lifter.hasModifier("S4") || lifter.hasModifier("U4") ? 4 : 8;
  }
}

unsigned getAccumulatorBits(const InstructionLifter& lifter) {
  if (lifter.statement.opcode.front() == 'D') return 64;
  return !lifter.getTypes().empty() && lifter.getTypes().front() == ir::Type::F16 ? 16 : 32;
}

unsigned computeRegistersPerThread(unsigned elementCount, unsigned elementBits,
                                   unsigned threadCount) {
  return std::clamp(elementCount * elementBits / (32 * threadCount), 1U, 255U);
}

void setMmaCounts(InstructionLifter& lifter, const MmaShape& shape, unsigned warpCount) {
  lifter.instruction.multiplyAddCount =
      shape.m * shape.n * shape.k / warpCount / (lifter.hasModifier("SP") ? 2 : 1);
  lifter.instruction.mmaInputBits = static_cast<uint8_t>(getInputBits(lifter));
}

/// The operands are `D, A, B, C`, each distributed over the warp. A sparse A stores half of its
/// elements.
void liftWarpMma(InstructionLifter& lifter) {
  const auto [m, n, k] = parseMmaShape(lifter);
  const unsigned accumulatorWidth =
      computeRegistersPerThread(m * n, getAccumulatorBits(lifter), 32);
  lifter.setResultWidth(accumulatorWidth);
  lifter.setSourceWidth(0, computeRegistersPerThread(m * k / (lifter.hasModifier("SP") ? 2 : 1),
                                                     getInputBits(lifter), 32));
  lifter.setSourceWidth(1, computeRegistersPerThread(k * n, getInputBits(lifter), 32));
  lifter.setSourceWidth(2, accumulatorWidth);
  setMmaCounts(lifter, {m, n, k}, 1);
}

/// The operands are `D, [A,] gdesc[UR], C`, distributed over four warps. The descriptors of A and B
/// are two uniform registers each. If A is in registers, its descriptor is not read.
void liftWarpgroupMma(InstructionLifter& lifter) {
  const auto [m, n, k] = parseMmaShape(lifter);
  const unsigned accumulatorWidth =
      computeRegistersPerThread(m * n, getAccumulatorBits(lifter), 128);
  const size_t descriptorIndex = lifter.findSource(Argument::Kind::Descriptor);
  const bool aInRegisters = descriptorIndex == 1;
  const unsigned aElementCount = m * k / (lifter.hasModifier("SP") ? 2 : 1);
  lifter.setResultWidth(accumulatorWidth);
  lifter.setSourceWidth(descriptorIndex, aInRegisters ? 0 : 4);
  lifter.setSourceWidth(descriptorIndex + 1, accumulatorWidth);
  if (aInRegisters) {
    lifter.setSourceWidth(0, computeRegistersPerThread(aElementCount, getInputBits(lifter), 128));
    lifter.addImplicitRead(offsetRegister(lifter.getSource(descriptorIndex).reg, 2), 2);
  }
  setMmaCounts(lifter, {m, n, k}, 4);
  if (lifter.getSource(lifter.getSourceCount() - 1).suffix == "gsb0")
    lifter.instruction.schedule.writeScoreboard = ir::kWarpgroupScoreboard;
  // Each warp is charged a quarter of the 128-byte rows that the MMA reads from shared memory.
  const unsigned elementCount = k * n + (aInRegisters ? 0 : aElementCount);
  lifter.instruction.access = {
      .space = ir::MemorySpace::Shared,
      .kind = ir::AccessKind::MmaOperands,
      .unitCount = static_cast<uint8_t>(elementCount * getInputBits(lifter) / (8 * 128 * 4))};
}

/// Lifts a move between registers and tensor memory. A modifier such as ".x4" repeats a shape of
/// one, two or four registers.
void liftTensorMemoryMove(InstructionLifter& lifter) {
  unsigned wordCount = lifter.hasModifier("16dp256bit")   ? 4
                       : lifter.hasModifier("16dp128bit") ? 2
                                                          : 1;
  for (llvm::StringRef modifier : lifter.statement.modifiers)
    if (unsigned repeatCount = 0;
        modifier.consume_front("x") && !modifier.getAsInteger(10, repeatCount))
      wordCount = std::min(wordCount * repeatCount, 128U);
  lifter.setResultWidth(wordCount);
  lifter.setSourceWidth(1, wordCount);
}

/// One thread issues this MMA, which then reads shared memory asynchronously, like a bulk copy.
void liftTensorMemoryMma(InstructionLifter& lifter) {
  lifter.instruction.access = {.space = ir::MemorySpace::Shared, .kind = ir::AccessKind::BulkCopy};
  for (size_t i = 0; i < lifter.getSourceCount(); ++i)
    if (lifter.getSource(i).suffix == "gdesc") lifter.setSourceWidth(i, 2);
}

/// Lifts `DEPBAR.LE SB0, 0x1`, which waits for asynchronous copies, and the equivalent wait for
/// warpgroup MMAs.
void liftScoreboardWait(InstructionLifter& lifter) {
  llvm::StringRef name = lifter.getSource(0).suffix;
  uint8_t scoreboard = ir::kWarpgroupScoreboard;
  if (name != "gsb0" && (!name.consume_front("SB") || name.getAsInteger(10, scoreboard) ||
                         scoreboard >= ir::kWarpgroupScoreboard))
    return;
  lifter.instruction.schedule.countedScoreboard = scoreboard;
  lifter.instruction.schedule.maxPendingCount = static_cast<uint8_t>(lifter.getSource(1).value);
}

constexpr std::array kMatrixOpcodes{
    Opcode{"UTCHMMA UTCIMMA UTCQMMA UTCOMMA UTCCP", Category::Matrix, "", liftTensorMemoryMma},
    Opcode{"LDTM STTM", Category::Move, "r", liftTensorMemoryMove},
    Opcode{"UTCATOMSWS", Category::Other, "pr"},
    Opcode{"UTCBAR UTCSHIFT", Category::Synchronization, ""},
    Opcode{"HMMA IMMA DMMA BMMA QMMA OMMA", Category::Matrix, "r", liftWarpMma},
    Opcode{"HGMMA IGMMA QGMMA BGMMA", Category::Matrix, "r", liftWarpgroupMma},
    Opcode{"MOVM", Category::Collective, "r"},
    Opcode{"WARPGROUP WARPGROUPSET DEPBAR", Category::Synchronization, "", liftScoreboardWait},
};

}  // namespace

std::span<const Opcode> getMatrixOpcodes() { return kMatrixOpcodes; }

}  // namespace warplint::sass
