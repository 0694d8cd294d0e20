#include "passes/profile/explain.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace warplint::profile {

using ir::Kernel;
using ir::Reason;

namespace {

std::string formatInferredOptions(const ir::Launch& launch) {
  std::vector<std::string> options;
  if (launch.gridInferred) options.emplace_back("--grid");
  if (launch.blockInferred) options.emplace_back("--block");
  if (launch.sharedInferred) options.emplace_back("--shared");
  return llvm::join(options, ", ");
}

std::string formatInferredArguments(const Kernel& kernel, const Profile& profile) {
  llvm::SmallVector<std::string> assignments;
  for (const ir::InferredArgument& argument : profile.launch.inferredArguments)
    assignments.push_back(getArgumentName(kernel, argument.offset) + "=" + argument.value);
  return llvm::join(assignments, ", ");
}

std::string explainUnverifiedCost(const ir::Instruction& instruction) {
  const bool modeled = instruction.access && instruction.access->bytes != 0;
  return modeled ? "the hardware's cost for this kind of access is not verified"
                 : "the traffic of " + instruction.opcode + " is not modelled";
}

}  // namespace

bool isLibraryHeader(llvm::StringRef path) {
  constexpr std::array kPathPatterns{"-linux/include/", "/usr/local/cuda",      "/opt/cuda/",
                                     "/include/crt/",   "/include/cccl/",       "/usr/include/",
                                     "/lib/clang/",     "/cuda/bin/../include/"};
  return path.contains("/include/") &&
         llvm::any_of(kPathPatterns, [&](const char* pattern) { return path.contains(pattern); });
}

std::optional<ir::SourceLine> findUserSourceLine(const Kernel& kernel,
                                                 const ir::Instruction& instruction) {
  for (const ir::SourceLine frame : instruction.frames)
    if (!isLibraryHeader(kernel.files[frame.file])) return frame;
  return instruction.frames.empty() ? std::nullopt : std::optional(instruction.frames.back());
}

std::string formatSourceLocation(const Kernel& kernel, uint32_t instructionIndex) {
  const auto line = findUserSourceLine(kernel, kernel.instructions[instructionIndex]);
  if (!line)
    return "offset 0x" + llvm::utohexstr(kernel.instructions[instructionIndex].offset, true);
  const std::vector<ir::SourceLine>& entryFrames = kernel.instructions.front().frames;
  if (!entryFrames.empty() && entryFrames.back().file == line->file)
    return "line " + std::to_string(line->line);
  return llvm::sys::path::filename(kernel.files[line->file]).str() + ":" +
         std::to_string(line->line);
}

std::string getArgumentName(const Kernel& kernel, uint32_t offset) {
  const ir::Parameter* parameter = kernel.findParameter(offset);
  if (parameter == nullptr) return "at byte " + std::to_string(offset);
  const std::string baseName = parameter->name.empty()
                                   ? std::to_string(parameter - kernel.parameters.data())
                                   : parameter->name;
  return offset == parameter->offset && parameter->size <= 8
             ? baseName
             : baseName + "+" + std::to_string(offset - parameter->offset);
}

std::string explainUncertainty(ir::Uncertainty uncertainty, const Kernel& kernel,
                               const Profile& profile) {
  const auto formatSite = [&] {
    const std::string location = formatSourceLocation(kernel, uncertainty.site);
    return (location.starts_with("line") ? " on " : " at ") + location;
  };
  const auto getOpcode = [&] { return kernel.instructions[uncertainty.site].opcode; };
  switch (uncertainty.reason) {
    case Reason::None: break;
    case Reason::Measured: return "the input data is the same as in the recorded run";
    case Reason::NotPredicted: return "warplint has no model for this metric";
    case Reason::LargestCarveOut:
      return "the driver selects the largest shared memory carve-out of L1";
    case Reason::Unlinked:
      return "linking this relocatable code adds no registers or shared memory";
    case Reason::UnmeasuredArchitecture:
      return "shared memory serves wide accesses and atomics as it does on sm_90, where that was "
             "measured";
    case Reason::VirtualCode: return "this is PTX, which ptxas may still change";
    case Reason::VirtualRegisters: return "PTX has virtual registers; ptxas decides the real ones";
    case Reason::PointerValue: return "pointers are not null, and do not overlap";
    case Reason::VariableAddress: return "a __device__ variable is 256-byte aligned";
    case Reason::PointerSum:
      return "both parameters that are added for the access" + formatSite() +
             " are multiples of 256; specify the offset with --arg";
    case Reason::GenericIsGlobal:
      return "the loaded pointer that is used" + formatSite() + " points to global memory";
    case Reason::SlowPath: return "the slow path or error path" + formatSite() + " is not taken";
    case Reason::FloatGuard:
      return "the test for extreme floating-point values" + formatSite() +
             " has the same result as on synthetic input";
    case Reason::IndexCheck: return "the index that is checked" + formatSite() + " is in range";
    case Reason::InferredArgument:
      return "arguments are inferred (" + formatInferredArguments(kernel, profile) +
             "); specify them with --arg";
    case Reason::InferredShape:
      return "the launch is inferred; specify it with " + formatInferredOptions(profile.launch);
    case Reason::PipeTable:
      return "opcodes are assigned to pipes by a table fitted to measurements";
    case Reason::HardwareCounter:
      return "the hardware's counter also counts replays and arbitration";
    case Reason::Approximation:
      return "depends on the last bits of an approximate function" + formatSite();
    case Reason::UnverifiedCost:
      return explainUnverifiedCost(kernel.instructions[uncertainty.site]);
    case Reason::NondeterministicConvergence:
      return "the scheduler decides which lanes run together from the " + getOpcode() +
             formatSite();
    case Reason::SyntheticInput: return "the active lanes depend on data; synthetic input is used";
    case Reason::Sampled:
      return "the launch is too irregular for the step budget, and its blocks are sampled";
    case Reason::TimeModel: return "extrapolated from a simulation of one SM on synthetic input";
    case Reason::UncheckedTimeModel:
      return "this GPU is not calibrated: it is simulated with its data sheet's rates and an "
             "H200's latencies";
    case Reason::UnmodeledTiming:
      return "the time of the " + getOpcode() + formatSite() + " is not modelled";
    case Reason::DataDependentLoop:
      return "the trip count of the loop" + formatSite() + " depends on data";
    case Reason::Uninitialized:
      return "depends on a register or a lane that holds no defined value";
    case Reason::OpaqueResult: return "depends on the result of the " + getOpcode() + formatSite();
    case Reason::SpecialRegister: return "depends on a clock, or on where the block is scheduled";
    case Reason::MissingArgument:
      return "depends on the argument " + getArgumentName(kernel, uncertainty.site) +
             "; specify it with --arg";
    case Reason::ConstantData: return "depends on constant memory, which the host sets";
    case Reason::LoadedData:
      return std::string("depends on the data of the ") +
             (kernel.instructions[uncertainty.site].category == ir::Category::Load ? "load"
                                                                                   : getOpcode()) +
             formatSite();
    case Reason::OpaqueCall: {
      const std::string& callee = kernel.instructions[uncertainty.site].control.callee;
      return "the call" + (callee.empty() ? "" : " of " + callee) + formatSite() +
             " is not followed";
    }
    case Reason::Unmodeled: return "the " + getOpcode() + formatSite() + " is not modelled";
    case Reason::Trap: return "the kernel traps or fails an assertion" + formatSite();
    case Reason::Overflow: return "the count does not fit in 64 bits";
    case Reason::StepBudget:
      return "the step budget was exhausted" + formatSite() +
             ": the kernel does not terminate, or needs a larger --budget";
  }
  return {};
}

}  // namespace warplint::profile
