#include "analyzer/check/kernel_summary.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

#include "passes/profile/explain.h"

namespace warplint::check {
namespace {

void accumulateMetrics(MetricMap& sum, const MetricMap& terms) {
  for (const auto& [name, value] : terms) {
    std::optional<double>& total = sum.emplace(name, 0).first->second;
    total = total && value ? std::optional(*total + *value) : std::nullopt;
  }
}

std::optional<double> getKnownValue(ir::Count count) {
  return count.isKnown() ? std::optional(static_cast<double>(count.value)) : std::nullopt;
}

}  // namespace

void SummaryBuilder::setResources(std::optional<double> registerCount,
                                  std::optional<double> spillBytes, double occupancyPercent,
                                  const ir::Dim3& grid, const ir::Dim3& block) {
  accumulateMetrics(summary_.metrics, {{"registers", registerCount},
                                       {"spill_bytes", spillBytes},
                                       {"occupancy_percent", occupancyPercent}});
  summary_.launch = "grid " + ir::formatShape(grid) + ", block " + ir::formatShape(block);
}

void SummaryBuilder::addInstruction(const InstructionSummary& instruction) {
  if (instruction.text == "NOP") return;
  MetricMap metrics{{"instructions", 1}};
  for (const auto& [name, count] : {std::pair("instructions_executed", instruction.executed),
                                    std::pair("excess_sectors", instruction.excessSectors),
                                    std::pair("excess_wavefronts", instruction.excessWavefronts)})
    if (count != 0) metrics[name] = count;
  if (const auto& [space, operation, bytes] = instruction.access;
      bytes != 0 && space != ir::getName(ir::MemorySpace::Constant)) {
    std::string key = (llvm::Twine(space) + "_" + operation + "_" + llvm::Twine(bytes) + "B").str();
    std::ranges::replace(key, ' ', '_');
    metrics[key] = 1;
  }
  accumulateMetrics(summary_.metrics, metrics);
  if (const LineSummary& line = instruction.line; line.line != 0)
    accumulateMetrics(lines_.try_emplace({line.file, line.line}, line).first->second.metrics,
                      metrics);
}

KernelSummary SummaryBuilder::buildSummary() {
  llvm::append_range(summary_.lines, llvm::make_second_range(lines_));
  return std::move(summary_);
}

KernelSummary summarizeKernel(const driver::AnalyzedKernel& kernel) {
  const profile::Profile& profile = kernel.profile;
  SummaryBuilder builder({kernel.getKernel().name, kernel.input, kernel.getKernel().target, ""});
  const auto keepIfSass = [&](double value) {
    return kernel.getKernel().level == ir::CodeLevel::Sass ? std::optional(value) : std::nullopt;
  };
  builder.setResources(keepIfSass(kernel.getKernel().resources.registerCount),
                       keepIfSass(profile.spills.storeBytes), profile.occupancy.percent,
                       profile.launch.grid, profile.launch.block);
  for (const auto [instruction, counts] :
       llvm::zip(kernel.getKernel().instructions, profile.instructions)) {
    const memory::PerMemoryCounter<ir::Count>& memory = counts.memory;
    using enum memory::MemoryCounter;
    InstructionSummary summary{instruction.text,
                               {},
                               getKnownValue(counts.executed),
                               getKnownValue(memory[Sectors] - memory[SectorsIdeal]),
                               getKnownValue(memory[Wavefronts] - memory[WavefrontsIdeal])};
    if (const auto& access = instruction.access)
      summary.access = {ir::getName(access->space), ir::getName(access->kind), access->bytes};
    if (const auto line = profile::findUserSourceLine(kernel.getKernel(), instruction))
      summary.line = {kernel.getKernel().files[line->file], line->line,
                      kernel.sources[line->file]->getLine(line->line).trim().str()};
    builder.addInstruction(summary);
  }
  if (kernel.timing.isKnown()) builder.setTime(std::round(kernel.timing.nanoseconds));
  return builder.buildSummary();
}

}  // namespace warplint::check
