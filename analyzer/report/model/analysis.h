// The model of the report of `analyze`.
#pragma once

#include "analyzer/report/model/enums.h"
#include "analyzer/report/model/fields.h"

namespace warplint::report::model {

/// The names of `profile::getNamedMetrics`, in the same order.
constexpr auto kCountKeys = std::to_array<KeyInfo>({
    {"executed", "Instructions Executed: one per warp and execution."},
    {"threads", "Thread Instructions Executed."},
    {"threads_on", "Predicated-On Thread Instructions Executed."},
    {"avg_threads", "Active threads per execution."},
    {"avg_threads_on", "Predicated-on threads per execution."},
    {"branches", "Branches executed."},
    {"divergent_branches", "Branches that split the warp."},
    {"global_requests", "Executions in which a lane accesses global memory."},
    {"sectors", "L2 Theoretical Sectors Global."},
    {"sectors_ideal", "L2 Theoretical Sectors Global Ideal."},
    {"sectors_excessive", "`sectors` minus `sectors_ideal`."},
    {"tag_requests", "L1 Tag Requests Global."},
    {"bytes_per_sector", "Distinct bytes used per 32-byte sector."},
    {"shared_requests", "Executions in which a lane accesses shared memory."},
    {"wavefronts", "L1 Wavefronts Shared."},
    {"wavefronts_ideal", "L1 Wavefronts Shared Ideal."},
    {"wavefronts_excessive", "`wavefronts` minus `wavefronts_ideal`."},
    {"bank_conflicts", "Wavefronts added by lanes that access the same bank."},
    {"local_requests", "Executions in which a lane accesses local memory."},
    {"local_sectors", "L2 Theoretical Sectors Local."},
});

/// The names of `profile::getCostsPerRequest`, in the same order.
constexpr auto kRequestCostKeys = std::to_array<KeyInfo>({
    {"sectors_per_request", "Global memory sectors per request."},
    {"wavefronts_per_request", "Shared memory wavefronts per request."},
    {"local_sectors_per_request", "Local memory sectors per request."},
});

/// The first `flow::kRegisterFileCount` keys are indexed by `RegisterFile`. PTX uses the remaining
/// keys instead, so that virtual register counts are not mistaken for physical ones.
constexpr auto kLiveCountKeys = std::to_array<KeyInfo>({
    {"live_registers",
     "Live Registers: those live before an instruction and those that it writes."},
    {"live_predicates", "Live predicate registers."},
    {"live_uniform_registers", "Live uniform registers."},
    {"live_uniform_predicates", "Live uniform predicate registers."},
    {"live_virtual_registers", "Live virtual registers, for PTX."},
    {"live_virtual_predicates", "Live virtual predicates, for PTX."},
});

/// Byte offsets of instructions.
using OffsetList = std::vector<uint32_t>;

struct Location {
  std::string file{};
  uint32_t line = 0;

  static constexpr RecordType kType{"SourceLocation", "A line of a source file."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("file", self.file, "The path of the file.");
    fields.add("line", self.line, "The line number from 1, or 0 without line information.");
  }
};

struct Reliability {
  ir::Basis basis{};
  std::optional<std::string> assumption{};
  std::optional<std::string> cause{};

  static constexpr RecordType kType{"Reliability", "How far a value can be trusted."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("basis", self.basis, "The weakest basis of everything that the value depends on.");
    fields.add("premise", self.assumption, "Why the basis is not `exact`, unless it is `unknown`.");
    fields.add("cause", self.cause, "Why the basis is `unknown`.");
  }
};

struct Metric {
  Nullable<Number> value{};
  Reliability reliability{};

  /// Returns `value` as a double, or nullopt if it is unknown.
  [[nodiscard]] std::optional<double> getDouble() const {
    if (!value) return std::nullopt;
    return std::visit([](auto number) { return static_cast<double>(number); }, *value);
  }

  static constexpr RecordType kType{"Metric", "A number and its basis."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("value", self.value, "The number, or null if the basis is `unknown`.");
    fields.embed(self.reliability);
  }
};

struct Counts {
  Map<Metric> metrics{};

  static constexpr RecordType kType{
      "Counts", "Execution and memory counts. An absent count is exactly zero."};
  static void declareFields(auto& self, auto& fields) { fields.embed(self.metrics, kCountKeys); }
};

struct InstructionUsage {
  uint32_t staticCount = 0;
  std::optional<Metric> executed{};

  static constexpr RecordType kType{"InstructionUsage", "The instructions of one pipe or class."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("static", self.staticCount, "The number of such instructions in the code.");
    fields.add("executed", self.executed, "Their executions by warps. Absent if exactly zero.");
  }
};

struct Totals {
  Counts counts{};
  Map<uint32_t> liveCounts{};
  Map<InstructionUsage> pipes{};
  Map<InstructionUsage> categories{};

  static constexpr RecordType kType{"Totals",
                                    "Sums over a set of instructions. An absent count is exactly "
                                    "zero, and each live count is the maximum."};
  static void declareFields(auto& self, auto& fields) {
    fields.embed(self.counts);
    fields.embed(self.liveCounts, kLiveCountKeys);
    fields.add("pipes", self.pipes, "The instruction mix by execution pipe.");
    fields.add("classes", self.categories, "The instruction mix by class.");
  }
};

struct Stalls {
  std::optional<Map<Rounded>> samples{};
  std::optional<uint32_t> sourceOffset{};

  static constexpr RecordType kType{"Stalls",
                                    "Predicted warp stalls, as in the profiler's PC sampling."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("samples", self.samples, "By stall reason, the fraction of the time of all warps.");
    fields.add("waits_for", self.sourceOffset,
               "The offset of the instruction whose result is awaited longest.");
  }
};

struct Parameter {
  std::optional<std::string> name{};
  uint32_t offset = 0;
  uint32_t size = 0;

  static constexpr RecordType kType{"Parameter", "A kernel parameter."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("name", self.name, "The name, if the source is available.");
    fields.add("offset", self.offset, "The byte offset from the first parameter.");
    fields.add("bytes", self.size, "The size in bytes.");
  }
};

struct LaunchShape {
  ir::Dim3 grid{};
  ir::Dim3 block{};
  ir::Dim3 cluster{};
  uint32_t sharedBytes = 0;

  static constexpr RecordType kType{"LaunchShape", "The dimensions of a launch."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("grid", self.grid, "Blocks in x, y and z.");
    fields.add("block", self.block, "Threads per block in x, y and z.");
    fields.add("cluster", self.cluster, "Blocks per cluster in x, y and z.");
    fields.add("shared", self.sharedBytes, "Dynamic shared memory per block, in bytes.");
  }
};

struct Launch {
  LaunchShape shape{};
  std::optional<std::string> origin{};
  StringList inferredParts{};
  Map<std::string> inferredArguments{};
  std::vector<Parameter> parameters{};

  static constexpr RecordType kType{"Launch", "The launch that was analyzed."};
  static void declareFields(auto& self, auto& fields) {
    fields.embed(self.shape);
    fields.add("from", self.origin,
               "Where the launch was found, unless it came from the command line.");
    fields.add("guessed", self.inferredParts,
               "Which of `grid`, `block` and `shared` were inferred.");
    fields.add("guessed_args", self.inferredArguments,
               "The value of each inferred argument, by name.");
    fields.add("parameters", self.parameters, "The kernel's parameters.");
  }
};

struct Roofline {
  std::string kind{};
  Rounded operationsPerByte{};
  Rounded operationsPerSecond{};
  Rounded peakOperationsPerSecond{};
  Rounded peakBytesPerSecond{};

  static constexpr RecordType kType{"Roofline", "The kernel's position in the roofline model."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("kind", self.kind, "The dominant arithmetic: `fp32`, `fp64` or `tensor`.");
    fields.add("operations_per_byte", self.operationsPerByte,
               "Operations per byte of DRAM traffic.");
    fields.add("operations_per_second", self.operationsPerSecond, "The predicted throughput.");
    fields.add("peak_operations_per_second", self.peakOperationsPerSecond,
               "The GPU's peak for this arithmetic.");
    fields.add("peak_bytes_per_second", self.peakBytesPerSecond, "The GPU's DRAM bandwidth.");
  }
};

struct Time {
  Reliability reliability{};
  std::optional<timing::Bound> bound{};
  std::optional<std::string> bottleneck{};
  std::optional<Rounded> tailFraction{};
  std::optional<Map<Rounded>> utilization{};
  std::optional<Roofline> roofline{};

  static constexpr RecordType kType{
      "Time",
      "What limits the run time, which is the metric `gpu__time_duration.sum`. If the basis is "
      "`unknown`, only `cause` accompanies it."};
  static void declareFields(auto& self, auto& fields) {
    fields.embed(self.reliability);
    fields.add("bound", self.bound, "The kind of limit.");
    fields.add("behind", self.bottleneck,
               "The busiest unit, the top stall reason or the kind of launch overhead.");
    fields.add("tail", self.tailFraction,
               "The fraction of the time in a last wave that does not fill the GPU.");
    fields.add("utilisation", self.utilization, "Percent of peak throughput, by unit.");
    fields.add("roofline", self.roofline, "Absent if the kernel has no such arithmetic.");
  }
};

struct Peak {
  uint32_t count = 0;
  uint32_t offset = 0;
  std::optional<Location> location{};

  static constexpr RecordType kType{
      "Peak", "The first instruction at which a live count is at its maximum."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("count", self.count, "The maximum.");
    fields.add("offset", self.offset, "The offset of the instruction.");
    fields.embed(self.location);
  }
};

struct Peaks {
  Map<Peak> peaks{};

  static constexpr RecordType kType{"Peaks", "The peak of each register file."};
  static void declareFields(auto& self, auto& fields) { fields.embed(self.peaks, kLiveCountKeys); }
};

struct Resources {
  Nullable<uint32_t> registerCount{};
  uint32_t stackBytes = 0;
  Nullable<uint32_t> spillStoreBytes{};
  Nullable<uint32_t> spillLoadBytes{};
  std::optional<Metric> spillsExecuted{};
  Peaks peaks{};

  static constexpr RecordType kType{
      "Resources", "Resource usage per thread. Values that ptxas decides are null for PTX."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("registers", self.registerCount, "Allocated registers.");
    fields.add("stack_bytes", self.stackBytes, "The stack size.");
    fields.add("spill_store_bytes", self.spillStoreBytes,
               "Bytes of spill stores, as ptxas reports them.");
    fields.add("spill_load_bytes", self.spillLoadBytes,
               "Bytes of spill loads, as ptxas reports them.");
    fields.add("spills_executed", self.spillsExecuted,
               "Spill instructions executed by all warps. Absent if exactly zero.");
    fields.add("peaks", self.peaks, "Where the most registers are live.");
  }
};

struct OccupancyMargins {
  std::string description{};
  uint32_t registersToSave = 0;
  uint32_t sharedToSave = 0;
  uint32_t registerHeadroom = 0;
  uint32_t sharedHeadroom = 0;

  static constexpr RecordType kType{"OccupancyMargins",
                                    "The distance to the next change of occupancy."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("cliff", self.description, "The nearest change in blocks per SM, in words.");
    fields.add("registers_to_save", self.registersToSave,
               "Registers per thread to save for another block; 0 if no saving suffices.");
    fields.add("shared_to_save", self.sharedToSave,
               "Shared bytes per block to save for another block; 0 if no saving suffices.");
    fields.add("registers_to_spare", self.registerHeadroom,
               "Registers per thread that can be added before a block is lost.");
    fields.add("shared_to_spare", self.sharedHeadroom,
               "Shared bytes per block that can be added before a block is lost.");
  }
};

struct Occupancy {
  Reliability reliability{};
  uint32_t blocksPerSm = 0;
  uint32_t warpsPerSm = 0;
  double percent = 0;
  StringList limitingResources{};
  std::optional<OccupancyMargins> margins{};

  static constexpr RecordType kType{"Occupancy",
                                    "Theoretical occupancy. The margins are absent for PTX."};
  static void declareFields(auto& self, auto& fields) {
    fields.embed(self.reliability);
    fields.add("blocks", self.blocksPerSm, "Resident blocks per SM.");
    fields.add("warps", self.warpsPerSm, "Resident warps per SM.");
    fields.add("percent", self.percent, "`warps` as a percentage of the SM's maximum.");
    fields.add("limited_by", self.limitingResources, "The resources that limit `blocks`.");
    fields.embed(self.margins);
  }
};

struct RegisterAccesses {
  OffsetList reads{};
  OffsetList writes{};

  static constexpr RecordType kType{"RegisterAccesses", "The instructions that use one register."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("reads", self.reads, "The offsets of those that read it.");
    fields.add("writes", self.writes, "The offsets of those that write it.");
  }
};

struct AccessPattern {
  Nullable<std::string> description{};
  std::optional<std::vector<Nullable<int64_t>>> laneOffsets{};
  Reliability reliability{};

  static constexpr RecordType kType{
      "AccessPattern", "The addresses of the fullest and costliest request of an access."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("value", self.description,
               "The pattern in words, or null if the basis is `unknown`.");
    fields.add("lanes", self.laneOffsets,
               "Each lane's byte offset from the first active lane; null if inactive.");
    fields.embed(self.reliability);
  }
};

struct Access {
  std::string space{};
  std::string operation{};
  std::optional<uint32_t> bytes{};
  std::optional<bool> isSpill{};
  Map<Metric> requestCosts{};
  Map<AccessPattern> patterns{};

  static constexpr RecordType kType{"Access", "The memory access of an instruction."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("space", self.space, "The memory space.");
    fields.add("operation", self.operation, "The kind of access, such as `load` or `store`.");
    fields.add("bytes", self.bytes, "Bytes per lane.");
    fields.add("spill", self.isSpill, "Present and true for a register spill.");
    fields.embed(self.requestCosts, kRequestCostKeys);
    fields.add("patterns", self.patterns,
               "The lane pattern in each memory space that is accessed.");
  }
};

struct Instruction {
  uint32_t offset = 0;
  std::string text{};
  std::optional<Location> location{};
  std::optional<uint32_t> ptxLine{};
  std::optional<std::vector<Location>> frames{};
  std::string pipe{};
  std::string category{};
  Map<uint32_t> liveCounts{};
  Counts counts{};
  std::optional<Access> access{};
  Stalls stalls{};
  Map<OffsetList> producers{};
  Map<OffsetList> consumers{};

  static constexpr RecordType kType{"Instruction",
                                    "One instruction. `file` and `line` are those of its innermost "
                                    "frame. An absent count is exactly zero."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("offset", self.offset,
               "The byte offset, by which the report refers to the instruction.");
    fields.add("text", self.text, "The assembly text.");
    fields.embed(self.location);
    fields.add("ptx_line", self.ptxLine, "The line of PTX that it was compiled from.");
    fields.add("frames", self.frames, "For inlined code, the inlining stack, innermost first.");
    fields.add("pipe", self.pipe, "The execution pipe.");
    fields.add("class", self.category, "What the instruction does, such as `fp32` or `load`.");
    fields.embed(self.liveCounts, kLiveCountKeys);
    fields.embed(self.counts);
    fields.add("access", self.access, "Present if the instruction accesses memory.");
    fields.embed(self.stalls);
    fields.add("reads", self.producers, "For each register read, the writes that may reach it.");
    fields.add("writes", self.consumers, "For each register written, the reads that it may reach.");
  }
};

struct Line {
  Location location{};
  Totals totals{};
  Stalls stalls{};
  OffsetList offsets{};
  std::optional<Counts> inclusive{};

  static constexpr RecordType kType{"Line",
                                    "The totals of the instructions whose innermost frame is one "
                                    "source line. The lines add up to the kernel."};
  static void declareFields(auto& self, auto& fields) {
    fields.embed(self.location);
    fields.embed(self.totals);
    fields.embed(self.stalls);
    fields.add("offsets", self.offsets, "The offsets of the instructions.");
    fields.add("inclusive", self.inclusive,
               "The counts including code inlined into the line, if they differ.");
  }
};

struct PtxLine {
  uint32_t ptxLine = 0;
  std::string text{};
  std::optional<Location> location{};
  Counts counts{};
  OffsetList offsets{};

  static constexpr RecordType kType{
      "PtxLine", "The counts of the instructions that were compiled from one line of PTX."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("ptx_line", self.ptxLine, "The line number in the PTX.");
    fields.add("text", self.text, "The text of the line.");
    fields.embed(self.location);
    fields.embed(self.counts);
    fields.add("offsets", self.offsets, "The offsets of the instructions.");
  }
};

struct Analysis {
  std::string symbol{};
  std::string demangledName{};
  std::string input{};
  std::string architecture{};
  ir::CodeLevel level{};
  std::string gpu{};
  StringList unmodeledOpcodes{};
  StringList notes{};
  Launch launch{};
  Map<Metric> metrics{};
  Time time{};
  Totals totals{};
  Resources resources{};
  Occupancy occupancy{};
  Map<RegisterAccesses> registers{};
  Sequence<Instruction> instructions{};
  std::vector<Line> lines{};
  Map<std::string> subroutines{};
  std::vector<PtxLine> ptxLines{};

  static constexpr RecordType kType{"Analysis", "The predictions for one launch of one kernel."};
  static void declareFields(auto& self, auto& fields) {
    fields.add("name", self.symbol, "The kernel's symbol.");
    fields.add("demangled", self.demangledName, "The demangled symbol.");
    fields.add("input", self.input, "The file that contains the kernel.");
    fields.add("arch", self.architecture, "The target, such as `sm_90a`.");
    fields.add("level", self.level, "The kind of code that was analyzed.");
    fields.add("gpu", self.gpu, "The GPU that the predictions are for.");
    fields.add("unmodelled", self.unmodeledOpcodes, "Opcodes that warplint does not know.");
    fields.add("notes", self.notes, "Caveats about the predictions.");
    fields.add("launch", self.launch, "The launch configuration.");
    fields.add("metrics", self.metrics,
               "Totals and launch metrics, under Nsight Compute's names and in its base units.");
    fields.add("time", self.time, "The result of the timing model.");
    fields.add("totals", self.totals, "Sums over all instructions.");
    fields.add("resources", self.resources, "Registers, stack and spills.");
    fields.add("occupancy", self.occupancy, "Theoretical occupancy.");
    fields.add("registers", self.registers, "The uses of each register, by name.");
    fields.add("instructions", self.instructions,
               "The instructions, without the padding at the end.");
    fields.add("lines", self.lines, "The source lines that have code.");
    fields.add("subroutines", self.subroutines,
               "The names of functions that were not inlined, by offset.");
    fields.add("ptx_lines", self.ptxLines, "The lines of PTX that have code.");
  }
};

/// `Kernel` is `RawJson` for a writer that serializes the kernels in parallel.
template <class Kernel = Analysis>
struct AnalyzeReport {
  Version version{};
  std::vector<Kernel> kernels{};
  StringList errors{};

  static constexpr RecordType kType{"AnalyzeReport",
                                    "The report of `warplint analyze --format json`."};
  static void declareFields(auto& self, auto& fields) {
    Version::declareField(self.version, fields);
    fields.add("kernels", self.kernels, "One entry per kernel and launch.");
    fields.add("errors", self.errors, "Inputs and kernels that could not be analyzed.");
  }
};

}  // namespace warplint::report::model
