// Lifts SASS special register reads and warp-collective instructions.
#include "passes/sass/opcodes.h"

namespace warplint::sass {

using ir::Category;
using ir::SpecialRegister;

namespace {

ir::Operand emitSpecialRegisterRead(ir::Builder& b, llvm::StringRef name) {
  constexpr std::array<std::pair<llvm::StringRef, SpecialRegister>, 9> kSpecialRegisters{{
      {"SR_TID.X", SpecialRegister::ThreadX},
      {"SR_TID.Y", SpecialRegister::ThreadY},
      {"SR_TID.Z", SpecialRegister::ThreadZ},
      {"SR_CTAID.X", SpecialRegister::BlockX},
      {"SR_CTAID.Y", SpecialRegister::BlockY},
      {"SR_CTAID.Z", SpecialRegister::BlockZ},
      {"SR_LANEID", SpecialRegister::Lane},
      {"SR_CgaCtaId", SpecialRegister::RankInCluster},
      {"SR_SWINHI", SpecialRegister::SharedWindowHigh},
  }};
  for (const auto& [registerName, specialRegister] : kSpecialRegisters)
    if (name == registerName) return b.emitSpecialRegister(specialRegister);
  // SR_CgaSize selects one of the driver's tables of cluster dimensions. All of them have the same
  // contents in this model, so zero is used.
  if (name == "SRZ" || name == "SR_CgaSize") return ir::kZero;
  if (const auto mask =
          name.ends_with("MASK") ? ir::emitLaneMask(b, name.substr(3, 2)) : std::nullopt)
    return *mask;
  return b.emitSpecialRegister(SpecialRegister::Unpredictable);
}

void liftS2r(InstructionLifter& lifter) {
  lifter.setRegisterResult(emitSpecialRegisterRead(lifter.builder, lifter.getSource(0).suffix));
}

void liftCs2r(InstructionLifter& lifter) {
  if (lifter.hasModifier("32"))
    liftS2r(lifter);
  else if (lifter.getSource(0).suffix == "SRZ")
    lifter.setPairResult({});
  else
    lifter.setPairResult({lifter.builder.emitSpecialRegister(SpecialRegister::Unpredictable),
                          lifter.builder.emitSpecialRegister(SpecialRegister::Unpredictable)});
}

void setResults(InstructionLifter& lifter, ir::ValueAndPredicate results) {
  lifter.setRegisterResult(results.value);
  lifter.setPredicateResult(results.predicate);
}

void liftShfl(InstructionLifter& lifter) {
  const std::array words{lifter.readRawWord(0), lifter.readRawWord(1), lifter.readRawWord(2)};
  const auto mode = static_cast<ir::ShuffleMode>(
      std::max(lifter.statement.findModifier({"IDX", "UP", "DOWN", "BFLY"}), 0));
  setResults(lifter, ir::emitShuffle(lifter.builder, mode, words[0], words[1], words[2]));
}

void liftVote(InstructionLifter& lifter) {
  setResults(lifter, ir::emitVote(lifter.builder,
                                  lifter.hasModifier("ANY")   ? ir::VoteMode::Any
                                  : lifter.hasModifier("ALL") ? ir::VoteMode::All
                                                              : ir::VoteMode::Uniform,
                                  lifter.readPredicate(0)));
}

void liftMatch(InstructionLifter& lifter) {
  setResults(lifter, ir::emitMatch(lifter.builder,
                                   lifter.hasModifier("U64") ? lifter.readIntegerPair(0)
                                                             : ir::WordPair{lifter.readRawWord(0)},
                                   lifter.hasModifier("ALL")));
}

void liftRedux(InstructionLifter& lifter) {
  if (lifter.hasModifier("F32")) return;
  const int reductionIndex =
      lifter.statement.findModifier({"SUM", "MIN", "MAX", "AND", "OR", "XOR"});
  const ir::Mode mode{
      .detail = static_cast<uint8_t>(reductionIndex < 0 ? static_cast<int>(ir::Reduction::And)
                                                        : reductionIndex),
      .from = lifter.hasModifier("S32") ? ir::Type::S32 : ir::Type::U32};
  lifter.setRegisterResult(lifter.builder.emitOp(ir::Op::Reduce, {lifter.readRawWord(0)}, mode));
}

/// The predicate result is true in the lanes whose value differs from the broadcast value.
void liftR2ur(InstructionLifter& lifter) {
  const ir::Operand value = lifter.builder.emitOp(ir::Op::Broadcast, {lifter.readRawWord(0)});
  setResults(lifter, {value, lifter.builder.emitCompare(ir::kLess | ir::kGreater, value,
                                                        lifter.readRawWord(0))});
}

void liftElect(InstructionLifter& lifter) {
  setResults(lifter, ir::emitElect(lifter.builder, lifter.readPredicate(0)));
}

constexpr std::array kWarpOpcodes{
    Opcode{"S2R S2UR", Category::Move, "r", liftS2r},
    Opcode{"CS2R CS2UR", Category::Move, "r", liftCs2r},
    Opcode{"R2UR", Category::Move, "pr", liftR2ur},
    Opcode{"SHFL", Category::Collective, "pr", liftShfl},
    Opcode{"VOTE VOTEU", Category::Collective, "rp", liftVote},
    Opcode{"MATCH", Category::Collective, "pr", liftMatch},
    Opcode{"REDUX CREDUX", Category::Collective, "r", liftRedux},
    Opcode{"ELECT", Category::Collective, "pr", liftElect},
    Opcode{"B2R", Category::Collective, "rp"},
};

}  // namespace

std::span<const Opcode> getWarpOpcodes() { return kWarpOpcodes; }

}  // namespace warplint::sass
