// Maps each SASS opcode to the execution pipe (functional unit) in which the profiler counts it.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "passes/arch/architecture.h"

namespace warplint::arch {

using ir::Pipe;

namespace {

struct PipeOpcodes {
  Pipe pipe;
  /// A space-separated list. An entry with a modifier ("HFMA2.MMA") takes precedence over the bare
  /// opcode ("HFMA2").
  std::string_view opcodes;
};

/// The table was fitted to the `sm__inst_executed_pipe_*` counters of an H200. Rare opcodes, and
/// opcodes of other architectures, are assigned to the pipe of similar opcodes.
constexpr std::array kPipes{
    PipeOpcodes{Pipe::Alu,
                "BMSK CS2R F2FP F2IP FMNMX FMNMX3 FSEL FSET FSETP HMNMX2 I2FP I2I I2IP IABS IADD "
                "IADD3 IMNMX ISETP "
                "LEA LEPC LOP3 MOV P2R PLOP3 PRMT R2P SEL SGXT SHF VABSDIFF VABSDIFF4 VIADDMNMX "
                "VIMNMX VIMNMX3 VHMNMX VOTE"},
    PipeOpcodes{Pipe::Fma,
                "FADD FADD2 FFMA FFMA2 FHADD FHFMA FMUL FMUL2 FSWZADD HADD2 HFMA2 HMUL2 HSET2 "
                "HSETP2 IDP IMAD VIADD"},
    PipeOpcodes{Pipe::Fp64, "DADD DFMA DMUL DSETP"},
    PipeOpcodes{Pipe::Tensor,
                "BGMMA BMMA DMMA HFMA2.MMA HGMMA HMMA IGMMA IMMA LDTM OMMA QGMMA QMMA STTM "
                "UTCATOMSWS UTCBAR UTCCP UTCHMMA UTCIMMA UTCOMMA UTCQMMA UTCSHIFT"},
    PipeOpcodes{Pipe::Xu, "BREV F2F F2I FCHK FLO FRND I2F MUFU POPC"},
    PipeOpcodes{Pipe::Lsu,
                "ARRIVES ATOM ATOMG ATOMS CCTL FENCE LD LDG LDGDEPBAR LDGMC LDGSTS LDL LDS LDSM "
                "MEMBAR MOVM QSPC RED REDAS REDG S2R SHFL ST STAS STG STL STS STSM SYNCS"},
    PipeOpcodes{Pipe::Tex, "SUATOM SULD SURED SUST TEX TLD TLD4 TMML TXD TXQ"},
    PipeOpcodes{Pipe::Adu, "B2R BAR BRX BRXU JMX LDC MATCH R2B S2UR UCGABAR_ARV UCGABAR_WAIT"},
    PipeOpcodes{
        Pipe::Cbu,
        "BMOV BPT BRA BREAK BSSY BSYNC CALL ELECT ENDCOLLECTIVE EXIT JMP KILL NANOSLEEP RET "
        "RPCMOV WARPSYNC YIELD"},
    PipeOpcodes{
        Pipe::Uniform,
        "R2UR UBMSK UBREV UF2FP UFLO UIADD3 UIMAD UISETP ULEA ULEPC ULOP3 UP2UR UPLOP3 UPOPC "
        "UPRMT UR2UP USEL USGXT USHF VOTEU CS2UR UF2F UF2I UF2IP UFADD UFFMA UFMNMX UFMUL UFRND "
        "UFSEL UFSET UFSETP UI2F UI2FP UI2I UI2IP UIABS UIMNMX UVIADD UVIMNMX"},
    PipeOpcodes{Pipe::Ldcu, "LDCU"},
    PipeOpcodes{Pipe::Redux, "CREDUX REDUX"},
    PipeOpcodes{Pipe::Tma,
                "UBLKCP UBLKPF UBLKRED UTMACCTL UTMACMDFLUSH UTMALDG UTMAPF UTMAREDG UTMASTG"},
};

}  // namespace

Pipe getPipe(std::string_view opcode, std::string_view firstModifier) {
  static const auto pipeByOpcode = [] {
    llvm::StringMap<Pipe> result;
    for (const PipeOpcodes& row : kPipes)
      for (const llvm::StringRef mnemonic : llvm::split(row.opcodes, ' '))
        result[mnemonic] = row.pipe;
    return result;
  }();
  auto entry = pipeByOpcode.find(std::string(opcode).append(".").append(firstModifier));
  if (entry == pipeByOpcode.end()) entry = pipeByOpcode.find(opcode);
  return entry == pipeByOpcode.end() ? Pipe::Scheduler : entry->second;
}

}  // namespace warplint::arch
