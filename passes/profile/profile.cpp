#include "passes/profile/profile.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

#include "passes/profile/counting_listener.h"
#include "passes/profile/metrics.h"

namespace warplint::profile {

using ir::Uncertainty;

namespace {

void addToLines(Profile& profile, const ir::Kernel& kernel, uint32_t instructionIndex) {
  const std::vector<ir::SourceLine>& frames = kernel.instructions[instructionIndex].frames;
  if (frames.empty()) return;
  profile.accumulateInstruction(profile.lines[frames.front()].exclusive, kernel, instructionIndex);
  for (const ir::SourceLine line : std::set(frames.begin(), frames.end()))
    profile.lines[line].inclusive += profile.instructions[instructionIndex];
}

void addToSpills(const ir::Instruction& instruction, const Counts& counts, Spills& spills) {
  if (!instruction.access || !instruction.access->spill) return;
  (instruction.access->kind == ir::AccessKind::Store ? spills.storeBytes : spills.loadBytes) +=
      instruction.access->bytes;
  spills.executed += counts.executed;
}

}  // namespace

void Profile::accumulateInstruction(InstructionTotals& totals, const ir::Kernel& kernel,
                                    uint32_t instructionIndex) const {
  const ir::Instruction& instruction = kernel.instructions[instructionIndex];
  const flow::LiveCounts& liveCounts = context.getLiveRegisterCounts()[instructionIndex];
  totals.counts += instructions[instructionIndex];
  for (InstructionUsage* usage :
       {&totals.pipes[instruction.pipe], &totals.categories[instruction.category]}) {
    ++usage->instructionCount;
    usage->executed += instructions[instructionIndex].executed;
  }
  for (size_t registerFile = 0; registerFile < flow::kRegisterFileCount; ++registerFile)
    totals.maxLiveRegisters[registerFile] =
        std::max(totals.maxLiveRegisters[registerFile], liveCounts[registerFile]);
  totals.instructionIndices.push_back(instructionIndex);
}

Uncertainty Profile::getOccupancyUncertainty() const {
  return occupancy.uncertainty |
         (launch.blockInferred || launch.sharedInferred ? Uncertainty{ir::Reason::InferredShape}
                                                        : Uncertainty{});
}

Profile computeProfile(const flow::KernelContext& context, ir::Launch launch, const arch::Gpu& gpu,
                       const interpreter::ExecutionOptions& options) {
  const ir::Kernel& kernel = context.getKernel();
  LaunchCounts counts = countLaunch(context, launch, options);
  Profile profile;
  profile.context = context;
  profile.gpu = gpu;
  profile.launch = std::move(launch);
  profile.status = counts.status;
  profile.instructions = std::move(counts.instructions);
  profile.externalUncertainty = counts.externalUncertainty;
  profile.hasReplays = counts.hasReplays;
  profile.occupancy = arch::computeOccupancy(kernel, profile.launch);
  for (const ir::Instruction& instruction : kernel.instructions)
    if (!instruction.modeled && !llvm::is_contained(profile.unmodeledOpcodes, instruction.opcode))
      profile.unmodeledOpcodes.push_back(instruction.opcode);
  computeTotals(profile);
  return profile;
}

void computeTotals(Profile& profile) {
  const ir::Kernel& kernel = profile.context.getKernel();
  profile.total = {};
  profile.lines.clear();
  profile.spills = {};
  for (uint32_t i = 0; i < kernel.instructions.size(); ++i) {
    const ir::Instruction& instruction = kernel.instructions[i];
    for (size_t registerFile = 0; registerFile < flow::kRegisterFileCount; ++registerFile)
      if (profile.context.getLiveRegisterCounts()[i][registerFile] >
          profile.total.maxLiveRegisters[registerFile])
        profile.peakLiveIndices[registerFile] = i;
    profile.accumulateInstruction(profile.total, kernel, i);
    addToLines(profile, kernel, i);
    addToSpills(instruction, profile.instructions[i], profile.spills);
  }
  profile.executed = profile.total.counts.executed;
  profile.executed.uncertainty |=
      profile.externalUncertainty |
      (profile.hasReplays ? Uncertainty{ir::Reason::HardwareCounter} : Uncertainty{});
  profile.metrics = computeMetrics(kernel, profile);
}

}  // namespace warplint::profile
