#include "analyzer/report/analysis_json.h"

#include "analyzer/report/model/json_writer.h"
#include "analyzer/source/signature.h"
#include "passes/profile/explain.h"

namespace warplint::report {
namespace {

class AnalysisConverter {
 public:
  explicit AnalysisConverter(const driver::AnalyzedKernel& analysis)
      : analysis_(analysis),
        kernel_(analysis.getKernel()),
        profile_(analysis.profile),
        dependencies_(profile_.context.getDependencies()),
        metrics_(kernel_, profile_) {}

  /// Converts everything except the instructions.
  model::Analysis makeAnalysis() {
    model::Analysis result{.symbol = kernel_.name,
                           .demangledName = source::demangleSymbol(kernel_.name),
                           .input = analysis_.input,
                           .architecture = kernel_.target,
                           .level = kernel_.level,
                           .gpu = profile_.gpu.name,
                           .unmodeledOpcodes = profile_.unmodeledOpcodes,
                           .notes = analysis_.notes,
                           .launch = makeLaunch(),
                           .time = makeTime(),
                           .totals = makeTotals(profile_.total),
                           .resources = makeResources(),
                           .occupancy = makeOccupancy()};
    for (const profile::NamedMetric& metric : profile_.metrics)
      result.metrics.emplace_back(metric.name, metrics_.makeMetric(metric));
    for (const auto& [reg, accesses] : dependencies_.accesses)
      result.registers.emplace_back(
          kernel_.getRegisterName(reg),
          model::RegisterAccesses{getOffsets(accesses.reads), getOffsets(accesses.writes)});
    for (const auto& [sourceLine, line] : profile_.lines)
      result.lines.push_back(makeLine(sourceLine, line));
    for (const ir::Subroutine& subroutine : kernel_.subroutines)
      result.subroutines.emplace_back(std::to_string(subroutine.offset),
                                      source::demangleSymbol(subroutine.name));
    for (const auto& [lineNumber, totals] :
         computePtxLineTotals(analysis_, profile_.total.instructionIndices))
      result.ptxLines.push_back(
          {lineNumber, getPtxLineText(analysis_, lineNumber),
           findInnermostLocation(kernel_.instructions[totals.instructionIndices.front()]),
           makeCounts(totals.counts), getOffsets(totals.instructionIndices)});
    return result;
  }

  model::Instruction makeInstruction(uint32_t index) {
    const ir::Instruction& instruction = kernel_.instructions[index];
    const profile::InstructionCounts& counts = profile_.instructions[index];
    model::Instruction result{
        .offset = instruction.offset,
        .text = instruction.text,
        .location = findInnermostLocation(instruction),
        .pipe = std::string(ir::getName(instruction.pipe)),
        .category = std::string(ir::getName(instruction.category)),
        .liveCounts = makeLiveCounts(profile_.context.getLiveRegisterCounts()[index]),
        .counts = makeCounts(counts),
        .stalls = makeStalls({&index, 1}),
        .producers = makeEdges(dependencies_.producers[index]),
        .consumers = makeEdges(dependencies_.consumers[index])};
    if (instruction.ptxLine != 0) result.ptxLine = instruction.ptxLine;
    if (instruction.frames.size() > 1) {
      std::vector<model::Location>& frames = result.frames.emplace();
      for (const ir::SourceLine frame : instruction.frames)
        frames.push_back(makeLocationModel(kernel_, frame));
    }
    if (instruction.access) result.access = makeAccess(*instruction.access, counts);
    return result;
  }

 private:
  [[nodiscard]] bool isSass() const { return kernel_.level == ir::CodeLevel::Sass; }

  [[nodiscard]] llvm::ArrayRef<model::KeyInfo> getLiveCountKeys() const {
    const llvm::ArrayRef<model::KeyInfo> keys = model::kLiveCountKeys;
    return isSass() ? keys.take_front(flow::kRegisterFileCount)
                    : keys.drop_front(flow::kRegisterFileCount);
  }

  [[nodiscard]] model::Map<uint32_t> makeLiveCounts(const flow::LiveCounts& counts) const {
    model::Map<uint32_t> result;
    result.reserve(counts.size());
    for (const auto [info, count] : llvm::zip(getLiveCountKeys(), counts))
      result.emplace_back(info.key, count);
    return result;
  }

  [[nodiscard]] model::OffsetList getOffsets(const std::vector<uint32_t>& indices) const {
    model::OffsetList offsets;
    offsets.reserve(indices.size());
    for (const uint32_t index : indices) offsets.push_back(kernel_.instructions[index].offset);
    return offsets;
  }

  [[nodiscard]] std::optional<model::Location> findInnermostLocation(
      const ir::Instruction& instruction) const {
    if (instruction.frames.empty()) return std::nullopt;
    return makeLocationModel(kernel_, instruction.frames.front());
  }

  std::optional<model::Metric> makeNonzeroMetric(ir::Count count) {
    const profile::NamedMetric metric("", count);
    if (metric.isExactlyZero()) return std::nullopt;
    return metrics_.makeMetric(metric);
  }

  model::Map<model::Metric> makeNonzeroMetrics(std::vector<profile::NamedMetric> metrics) {
    model::Map<model::Metric> result;
    result.reserve(metrics.size() - static_cast<size_t>(std::ranges::count_if(
                                        metrics, &profile::NamedMetric::isExactlyZero)));
    for (profile::NamedMetric& metric : metrics)
      if (!metric.isExactlyZero()) {
        model::Metric converted = metrics_.makeMetric(metric);
        result.emplace_back(std::move(metric.name), std::move(converted));
      }
    return result;
  }

  model::Counts makeCounts(const profile::Counts& counts) {
    return {makeNonzeroMetrics(profile::getNamedMetrics(counts))};
  }

  template <class Key>
  model::Map<model::InstructionUsage> makeInstructionMix(
      const std::map<Key, profile::InstructionUsage>& usages) {
    model::Map<model::InstructionUsage> result;
    for (const auto& [key, usage] : usages)
      result.emplace_back(
          ir::getName(key),
          model::InstructionUsage{usage.instructionCount, makeNonzeroMetric(usage.executed)});
    return result;
  }

  model::Totals makeTotals(const profile::InstructionTotals& totals) {
    return {makeCounts(totals.counts), makeLiveCounts(totals.maxLiveRegisters),
            makeInstructionMix(totals.pipes), makeInstructionMix(totals.categories)};
  }

  [[nodiscard]] model::Launch makeLaunch() const {
    const ir::Launch& launch = profile_.launch;
    model::Launch result{{launch.grid, launch.block, launch.cluster, launch.dynamicSharedBytes},
                         omitIfEmpty(analysis_.launchOrigin)};
    if (launch.gridInferred) result.inferredParts.emplace_back("grid");
    if (launch.blockInferred) result.inferredParts.emplace_back("block");
    if (launch.sharedInferred) result.inferredParts.emplace_back("shared");
    for (const ir::InferredArgument& argument : launch.inferredArguments)
      result.inferredArguments.emplace_back(profile::getArgumentName(kernel_, argument.offset),
                                            argument.value);
    for (const ir::Parameter& parameter : kernel_.parameters)
      result.parameters.push_back({omitIfEmpty(parameter.name), parameter.offset, parameter.size});
    return result;
  }

  model::Time makeTime() {
    const timing::Timing& timing = analysis_.timing;
    model::Time result{metrics_.makeReliability(timing.uncertainty)};
    if (!timing.isKnown()) return result;
    result.bound = timing.bound;
    result.bottleneck = timing.bottleneck;
    result.tailFraction = model::Rounded{timing.tailFraction};
    model::Map<model::Rounded>& utilization = result.utilization.emplace();
    for (const auto& [unit, percent] : timing.utilization)
      utilization.emplace_back(unit, model::Rounded{percent});
    if (const timing::Roofline& roofline = timing.roofline; roofline.operationCount > 0)
      result.roofline = {
          .kind = std::string(roofline.kind),
          .operationsPerByte = {roofline.operationCount / std::max(timing.getDramBytes(), 1.0)},
          .operationsPerSecond = {roofline.operationCount / timing.nanoseconds * 1e9},
          .peakOperationsPerSecond = {roofline.peakOperationsPerSecond},
          .peakBytesPerSecond = {profile_.gpu.dramGigabytesPerSecond * 1e9}};
    return result;
  }

  [[nodiscard]] model::Stalls makeStalls(std::span<const uint32_t> instructions) const {
    const timing::InstructionTiming total =
        timing::sumInstructionTimings(analysis_.timing, instructions);
    model::Stalls result;
    if (total.stalls.getTotal() == 0) return result;
    model::Map<model::Rounded>& samples = result.samples.emplace();
    for (const auto [reason, share] : llvm::zip(timing::kStallNames, total.stalls))
      if (share > 0) samples.emplace_back(reason, model::Rounded{share});
    if (total.stallSource != ir::kNone)
      result.sourceOffset = kernel_.instructions[total.stallSource].offset;
    return result;
  }

  model::Resources makeResources() {
    model::Resources result{
        .stackBytes = kernel_.resources.stackBytes,
        .spillsExecuted = makeNonzeroMetric(
            isSass() ? profile_.spills.executed : ir::Count{0, {ir::Reason::VirtualRegisters}})};
    if (isSass()) {
      result.registerCount = kernel_.resources.registerCount;
      result.spillStoreBytes = profile_.spills.storeBytes;
      result.spillLoadBytes = profile_.spills.loadBytes;
    }
    for (const auto [info, count, index] :
         llvm::zip(getLiveCountKeys(), profile_.total.maxLiveRegisters, profile_.peakLiveIndices)) {
      const ir::Instruction& instruction = kernel_.instructions[index];
      result.peaks.peaks.emplace_back(
          info.key, model::Peak{count, instruction.offset, findUserLocation(kernel_, instruction)});
    }
    return result;
  }

  model::Occupancy makeOccupancy() {
    const arch::Occupancy& occupancy = profile_.occupancy;
    model::Occupancy result{metrics_.makeReliability(profile_.getOccupancyUncertainty()),
                            occupancy.blocksPerSm, occupancy.warpsPerSm, occupancy.percent,
                            occupancy.getLimitingResources()};
    if (isSass())
      result.margins = {occupancy.formatThreshold(), occupancy.registersToSave,
                        occupancy.sharedToSave, occupancy.registerHeadroom,
                        occupancy.sharedHeadroom};
    return result;
  }

  [[nodiscard]] model::Map<model::OffsetList> makeEdges(
      const std::vector<flow::DependencyEdges>& edgeLists) const {
    model::Map<model::OffsetList> result;
    result.reserve(edgeLists.size());
    for (const flow::DependencyEdges& edges : edgeLists)
      result.emplace_back(kernel_.getRegisterName(edges.reg), getOffsets(edges.instructions));
    return result;
  }

  model::Access makeAccess(const ir::MemoryAccess& access,
                           const profile::InstructionCounts& counts) {
    model::Access result{.space = std::string(ir::getName(access.space)),
                         .operation = std::string(ir::getName(access.kind)),
                         .requestCosts = makeNonzeroMetrics(profile::getCostsPerRequest(counts))};
    if (access.bytes != 0) result.bytes = access.bytes;
    if (access.spill) result.isSpill = true;
    for (const profile::AccessShape& shape : counts.shapes) {
      model::AccessPattern pattern{.description = formatAccessPattern(shape, access),
                                   .reliability = metrics_.makeReliability(shape.uncertainty)};
      if (shape.uncertainty.getBasis() != ir::Basis::Unknown) {
        auto& laneOffsets = pattern.laneOffsets.emplace(memory::kWarpSize);
        for (unsigned lane = 0; lane < memory::kWarpSize; ++lane)
          if ((shape.pattern.lanes >> lane & 1) != 0)
            laneOffsets[lane] = shape.pattern.offsets[lane];
      }
      result.patterns.emplace_back(ir::getName(shape.space), std::move(pattern));
    }
    return result;
  }

  model::Line makeLine(ir::SourceLine sourceLine, const profile::LineProfile& line) {
    model::Line result{makeLocationModel(kernel_, sourceLine), makeTotals(line.exclusive),
                       makeStalls(line.exclusive.instructionIndices),
                       getOffsets(line.exclusive.instructionIndices)};
    if (line.inclusive != line.exclusive.counts) result.inclusive = makeCounts(line.inclusive);
    return result;
  }

  const driver::AnalyzedKernel& analysis_;
  const ir::Kernel& kernel_;
  const profile::Profile& profile_;
  const flow::Dependencies& dependencies_;
  MetricConverter metrics_;
};

}  // namespace

model::Reliability MetricConverter::makeReliability(ir::Uncertainty uncertainty) {
  model::Reliability result{uncertainty.getBasis()};
  if (!uncertainty) return result;
  const auto [entry, isNew] = explanations_.try_emplace(uncertainty);
  if (isNew) entry->second = profile::explainUncertainty(uncertainty, kernel_, profile_);
  (result.basis == ir::Basis::Unknown ? result.cause : result.assumption) = entry->second;
  return result;
}

model::Metric MetricConverter::makeMetric(const profile::NamedMetric& metric) {
  model::Metric result{.reliability = makeReliability(metric.uncertainty)};
  if (result.reliability.basis != ir::Basis::Unknown) result.value = metric.value;
  return result;
}

model::Location makeLocationModel(const ir::Kernel& kernel, ir::SourceLine line) {
  return {kernel.files[line.file], line.line};
}

std::optional<model::Location> findUserLocation(const ir::Kernel& kernel,
                                                const ir::Instruction& instruction) {
  const auto line = profile::findUserSourceLine(kernel, instruction);
  if (!line) return std::nullopt;
  return makeLocationModel(kernel, *line);
}

model::Analysis makeAnalysisModel(const driver::AnalyzedKernel& kernel) {
  const auto converter = std::make_shared<AnalysisConverter>(kernel);
  model::Analysis result = converter->makeAnalysis();
  result.instructions = {kernel.getKernel().instructions.size(), [converter](size_t index) {
                           return converter->makeInstruction(static_cast<uint32_t>(index));
                         }};
  return result;
}

void writeJson(const driver::AnalyzedKernel& kernel, llvm::raw_ostream& out) {
  model::JsonWriter(out).writeValue(makeAnalysisModel(kernel));
}

}  // namespace warplint::report
