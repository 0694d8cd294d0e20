// Generated from docs/report.schema.json by `make golden`. Do not edit.

/**
 * The memory access of an instruction.
 */
export interface Access {
  /**
   * Bytes per lane.
   */
  bytes?: number;
  /**
   * Local memory sectors per request.
   */
  local_sectors_per_request?: Metric;
  /**
   * The kind of access, such as `load` or `store`.
   */
  operation: string;
  /**
   * The lane pattern in each memory space that is accessed.
   */
  patterns: {
    [k: string]: AccessPattern;
  };
  /**
   * Global memory sectors per request.
   */
  sectors_per_request?: Metric;
  /**
   * The memory space.
   */
  space: string;
  /**
   * Present and true for a register spill.
   */
  spill?: boolean;
  /**
   * Shared memory wavefronts per request.
   */
  wavefronts_per_request?: Metric;
}

/**
 * The addresses of the fullest and costliest request of an access.
 */
export interface AccessPattern {
  /**
   * The weakest basis of everything that the value depends on.
   */
  basis: "exact" | "measured" | "assumed" | "estimated" | "unknown";
  /**
   * Why the basis is `unknown`.
   */
  cause?: string;
  /**
   * Each lane's byte offset from the first active lane; null if inactive.
   */
  lanes?: (number | null)[];
  /**
   * Why the basis is not `exact`, unless it is `unknown`.
   */
  premise?: string;
  /**
   * The pattern in words, or null if the basis is `unknown`.
   */
  value: string | null;
}

/**
 * The predictions for one launch of one kernel.
 */
export interface Analysis {
  /**
   * The target, such as `sm_90a`.
   */
  arch: string;
  /**
   * The demangled symbol.
   */
  demangled: string;
  /**
   * The GPU that the predictions are for.
   */
  gpu: string;
  /**
   * The file that contains the kernel.
   */
  input: string;
  /**
   * The instructions, without the padding at the end.
   */
  instructions: Instruction[];
  /**
   * The launch configuration.
   */
  launch: Launch;
  /**
   * The kind of code that was analyzed.
   */
  level: "sass" | "ptx";
  /**
   * The source lines that have code.
   */
  lines: Line[];
  /**
   * Totals and launch metrics, under Nsight Compute's names and in its base units.
   */
  metrics: {
    [k: string]: Metric;
  };
  /**
   * The kernel's symbol.
   */
  name: string;
  /**
   * Caveats about the predictions.
   */
  notes: string[];
  /**
   * Theoretical occupancy.
   */
  occupancy: Occupancy;
  /**
   * The lines of PTX that have code.
   */
  ptx_lines: PtxLine[];
  /**
   * The uses of each register, by name.
   */
  registers: {
    [k: string]: RegisterAccesses;
  };
  /**
   * Registers, stack and spills.
   */
  resources: Resources;
  /**
   * The names of functions that were not inlined, by offset.
   */
  subroutines: {
    [k: string]: string;
  };
  /**
   * The result of the timing model.
   */
  time: Time;
  /**
   * Sums over all instructions.
   */
  totals: Totals;
  /**
   * Opcodes that warplint does not know.
   */
  unmodelled: string[];
}

/**
 * The report of `warplint analyze --format json`.
 */
export interface AnalyzeReport {
  /**
   * Inputs and kernels that could not be analyzed.
   */
  errors: string[];
  /**
   * One entry per kernel and launch.
   */
  kernels: Analysis[];
  /**
   * The version of the report format.
   */
  schema: 1;
}

/**
 * The report of `warplint check --format json`, which also serves as a baseline.
 */
export interface CheckReport {
  /**
   * Failures that make the check incomplete.
   */
  errors: string[];
  /**
   * The number of files checked; 1 if absent.
   */
  files?: number;
  /**
   * The findings, by descending severity and then speedup.
   */
  findings: Finding[];
  /**
   * The findings whose fixes `--fix` applied.
   */
  fixed: Finding[];
  /**
   * The number of findings that comments suppress.
   */
  ignored: number;
  /**
   * The number of findings that the baseline omits.
   */
  in_baseline: number;
  /**
   * One entry per kernel and launch.
   */
  kernels: KernelSummary[];
  /**
   * Code that was skipped, and other caveats.
   */
  notes: string[];
  /**
   * The version of the report format.
   */
  schema: 1;
}

/**
 * The number of instruction and metric checks with each verdict.
 */
export interface CheckSummary {
  /**
   * Predictions within the tolerance of their basis.
   */
  confirmed: number;
  /**
   * Confirmed predictions with the basis `exact`.
   */
  exact_confirmed: number;
  /**
   * Refuted predictions with the basis `exact`. Each is a bug in warplint.
   */
  exact_refuted: number;
  /**
   * Unknown predictions that have a measurement.
   */
  filled: number;
  /**
   * Predictions outside the tolerance of their basis.
   */
  refuted: number;
  /**
   * Predictions that have no measurement.
   */
  unmeasured: number;
}

/**
 * The report that `warplint compile` writes next to an object file.
 */
export interface CompileReport {
  /**
   * The working directory, against which relative paths are resolved.
   */
  directory?: string;
  /**
   * Failures that make the check incomplete.
   */
  errors: string[];
  /**
   * The number of files checked; 1 if absent.
   */
  files?: number;
  /**
   * The findings, by descending severity and then speedup.
   */
  findings: Finding[];
  /**
   * The findings whose fixes `--fix` applied.
   */
  fixed: Finding[];
  /**
   * The number of findings that comments suppress.
   */
  ignored: number;
  /**
   * The number of findings that the baseline omits.
   */
  in_baseline: number;
  /**
   * The predictions for each kernel.
   */
  kernels: Analysis[];
  /**
   * Code that was skipped, and other caveats.
   */
  notes: string[];
  /**
   * The version of the report format.
   */
  schema: 1;
}

/**
 * The cost of a finding in its first kernel.
 */
export interface Cost {
  /**
   * The cost without the issue.
   */
  ideal: number;
  /**
   * `value` as a fraction of the kernel's total.
   */
  share: number;
  /**
   * The unit of `value` and `ideal`.
   */
  unit: string;
  /**
   * The predicted cost.
   */
  value: number;
}

/**
 * The checks of a set of instructions. A count is absent if it is predicted to be exactly zero and no other value was measured.
 */
export interface CountChecks {
  /**
   * Active threads per execution.
   */
  avg_threads?: MetricCheck;
  /**
   * Predicated-on threads per execution.
   */
  avg_threads_on?: MetricCheck;
  /**
   * Wavefronts added by lanes that access the same bank.
   */
  bank_conflicts?: MetricCheck;
  /**
   * Branches executed.
   */
  branches?: MetricCheck;
  /**
   * Distinct bytes used per 32-byte sector.
   */
  bytes_per_sector?: MetricCheck;
  /**
   * Branches that split the warp.
   */
  divergent_branches?: MetricCheck;
  /**
   * Instructions Executed: one per warp and execution.
   */
  executed?: MetricCheck;
  /**
   * Executions in which a lane accesses global memory.
   */
  global_requests?: MetricCheck;
  /**
   * Executions in which a lane accesses local memory.
   */
  local_requests?: MetricCheck;
  /**
   * L2 Theoretical Sectors Local.
   */
  local_sectors?: MetricCheck;
  /**
   * Measured PC samples, by stall reason.
   */
  samples?: {
    [k: string]: number;
  };
  /**
   * L2 Theoretical Sectors Global.
   */
  sectors?: MetricCheck;
  /**
   * `sectors` minus `sectors_ideal`.
   */
  sectors_excessive?: MetricCheck;
  /**
   * L2 Theoretical Sectors Global Ideal.
   */
  sectors_ideal?: MetricCheck;
  /**
   * Executions in which a lane accesses shared memory.
   */
  shared_requests?: MetricCheck;
  /**
   * L1 Tag Requests Global.
   */
  tag_requests?: MetricCheck;
  /**
   * Thread Instructions Executed.
   */
  threads?: MetricCheck;
  /**
   * Predicated-On Thread Instructions Executed.
   */
  threads_on?: MetricCheck;
  /**
   * L1 Wavefronts Shared.
   */
  wavefronts?: MetricCheck;
  /**
   * `wavefronts` minus `wavefronts_ideal`.
   */
  wavefronts_excessive?: MetricCheck;
  /**
   * L1 Wavefronts Shared Ideal.
   */
  wavefronts_ideal?: MetricCheck;
}

/**
 * Execution and memory counts. An absent count is exactly zero.
 */
export interface Counts {
  /**
   * Active threads per execution.
   */
  avg_threads?: Metric;
  /**
   * Predicated-on threads per execution.
   */
  avg_threads_on?: Metric;
  /**
   * Wavefronts added by lanes that access the same bank.
   */
  bank_conflicts?: Metric;
  /**
   * Branches executed.
   */
  branches?: Metric;
  /**
   * Distinct bytes used per 32-byte sector.
   */
  bytes_per_sector?: Metric;
  /**
   * Branches that split the warp.
   */
  divergent_branches?: Metric;
  /**
   * Instructions Executed: one per warp and execution.
   */
  executed?: Metric;
  /**
   * Executions in which a lane accesses global memory.
   */
  global_requests?: Metric;
  /**
   * Executions in which a lane accesses local memory.
   */
  local_requests?: Metric;
  /**
   * L2 Theoretical Sectors Local.
   */
  local_sectors?: Metric;
  /**
   * L2 Theoretical Sectors Global.
   */
  sectors?: Metric;
  /**
   * `sectors` minus `sectors_ideal`.
   */
  sectors_excessive?: Metric;
  /**
   * L2 Theoretical Sectors Global Ideal.
   */
  sectors_ideal?: Metric;
  /**
   * Executions in which a lane accesses shared memory.
   */
  shared_requests?: Metric;
  /**
   * L1 Tag Requests Global.
   */
  tag_requests?: Metric;
  /**
   * Thread Instructions Executed.
   */
  threads?: Metric;
  /**
   * Predicated-On Thread Instructions Executed.
   */
  threads_on?: Metric;
  /**
   * L1 Wavefronts Shared.
   */
  wavefronts?: Metric;
  /**
   * `wavefronts` minus `wavefronts_ideal`.
   */
  wavefronts_excessive?: Metric;
  /**
   * L1 Wavefronts Shared Ideal.
   */
  wavefronts_ideal?: Metric;
}

/**
 * The report of `warplint diff --format json`.
 */
export interface DiffReport {
  /**
   * Findings of the old version only.
   */
  cured_findings: Finding[];
  /**
   * Failures that make the comparison incomplete.
   */
  errors: string[];
  /**
   * The kernels that were changed, added or removed.
   */
  kernels: KernelChange[];
  /**
   * Findings of the new version only, and every exceeded budget.
   */
  new_findings: Finding[];
  /**
   * Code that was skipped, and other caveats.
   */
  notes: string[];
  /**
   * Whether there is a new warning or an exceeded budget.
   */
  regression: boolean;
  /**
   * The version of the report format.
   */
  schema: 1;
  /**
   * The number of kernels that did not change.
   */
  unchanged: number;
}

/**
 * The report of `warplint doctor --format json`.
 */
export interface DoctorReport {
  /**
   * Whether everything that measuring on a GPU needs is working.
   */
  can_measure: boolean;
  /**
   * Whether everything that prediction needs is working.
   */
  can_predict: boolean;
  /**
   * One entry per component.
   */
  checks: HealthCheck[];
  /**
   * The version of the report format.
   */
  schema: 1;
}

/**
 * A replacement of source text.
 */
export interface Edit {
  /**
   * The first column.
   */
  column: number;
  /**
   * The column after the last.
   */
  end_column: number;
  /**
   * The path of the file.
   */
  file: string;
  /**
   * The line number from 1, or 0 without line information.
   */
  line: number;
  /**
   * The text that replaces the range.
   */
  text: string;
}

/**
 * One issue at one source location.
 */
export interface Finding {
  /**
   * The lines that compute the address.
   */
  address_from: SourceLocation[];
  /**
   * How far the cost can be trusted.
   */
  basis: "exact" | "measured" | "assumed" | "estimated" | "unknown";
  /**
   * The first column.
   */
  column: number;
  /**
   * Absent if the rule counts no cost.
   */
  cost?: Cost;
  /**
   * The suggested change.
   */
  cure?: string;
  /**
   * The column after the last.
   */
  end_column: number;
  /**
   * Details that support the message.
   */
  evidence: string[];
  /**
   * The path of the file.
   */
  file: string;
  /**
   * A hash that stays the same when the line is moved or reformatted.
   */
  fingerprint: string;
  /**
   * The edits of the fix that helped.
   */
  fix?: Fix;
  /**
   * The inlining stack, innermost first.
   */
  frames: SourceLocation[];
  /**
   * The estimated speedup if fixed: 0.5 means 1.5 times as fast. It is 0 if there is no estimate.
   */
  gain: number;
  /**
   * The symbols of the affected kernels. The numbers are those of the first.
   */
  kernels: string[];
  /**
   * The line number from 1, or 0 without line information.
   */
  line: number;
  /**
   * What is wrong.
   */
  message: string;
  /**
   * What the finding assumes.
   */
  premise?: string;
  /**
   * Why the finding is not a warning.
   */
  reservation?: string;
  /**
   * The name of the rule.
   */
  rule: string;
  /**
   * Other lines with the same cause.
   */
  same_cause: SourceRange[];
  /**
   * A warning fails the check; a note does not.
   */
  severity: "note" | "warning";
  /**
   * The text of the line, or empty if the source is unavailable.
   */
  source: string;
  /**
   * The outcome of each fix that was tried.
   */
  tried: string[];
}

/**
 * Source edits that were compiled, analyzed and found to help.
 */
export interface Fix {
  /**
   * The edits, which apply together.
   */
  edits: Edit[];
  /**
   * `safe` preserves the semantics, `changes-precision` changes only floating-point precision, and `unchecked` needs review.
   */
  kind: "safe" | "changes-precision" | "unchecked";
}

/**
 * The check of one component.
 */
export interface HealthCheck {
  /**
   * How to fix a problem; otherwise empty.
   */
  cure: string;
  /**
   * What was detected, what is wrong, or why the check could not run.
   */
  finding: string;
  /**
   * The result.
   */
  state: "ok" | "problem" | "unchecked";
  /**
   * The component, such as `nvcc`.
   */
  subject: string;
}

/**
 * One instruction. `file` and `line` are those of its innermost frame. An absent count is exactly zero.
 */
export interface Instruction {
  /**
   * Present if the instruction accesses memory.
   */
  access?: Access;
  /**
   * Active threads per execution.
   */
  avg_threads?: Metric;
  /**
   * Predicated-on threads per execution.
   */
  avg_threads_on?: Metric;
  /**
   * Wavefronts added by lanes that access the same bank.
   */
  bank_conflicts?: Metric;
  /**
   * Branches executed.
   */
  branches?: Metric;
  /**
   * Distinct bytes used per 32-byte sector.
   */
  bytes_per_sector?: Metric;
  /**
   * What the instruction does, such as `fp32` or `load`.
   */
  class: string;
  /**
   * Branches that split the warp.
   */
  divergent_branches?: Metric;
  /**
   * Instructions Executed: one per warp and execution.
   */
  executed?: Metric;
  /**
   * The path of the file.
   */
  file?: string;
  /**
   * For inlined code, the inlining stack, innermost first.
   */
  frames?: SourceLocation[];
  /**
   * Executions in which a lane accesses global memory.
   */
  global_requests?: Metric;
  /**
   * The line number from 1, or 0 without line information.
   */
  line?: number;
  /**
   * Live predicate registers.
   */
  live_predicates?: number;
  /**
   * Live Registers: those live before an instruction and those that it writes.
   */
  live_registers?: number;
  /**
   * Live uniform predicate registers.
   */
  live_uniform_predicates?: number;
  /**
   * Live uniform registers.
   */
  live_uniform_registers?: number;
  /**
   * Live virtual predicates, for PTX.
   */
  live_virtual_predicates?: number;
  /**
   * Live virtual registers, for PTX.
   */
  live_virtual_registers?: number;
  /**
   * Executions in which a lane accesses local memory.
   */
  local_requests?: Metric;
  /**
   * L2 Theoretical Sectors Local.
   */
  local_sectors?: Metric;
  /**
   * The byte offset, by which the report refers to the instruction.
   */
  offset: number;
  /**
   * The execution pipe.
   */
  pipe: string;
  /**
   * The line of PTX that it was compiled from.
   */
  ptx_line?: number;
  /**
   * For each register read, the writes that may reach it.
   */
  reads: {
    [k: string]: number[];
  };
  /**
   * By stall reason, the fraction of the time of all warps.
   */
  samples?: {
    [k: string]: number;
  };
  /**
   * L2 Theoretical Sectors Global.
   */
  sectors?: Metric;
  /**
   * `sectors` minus `sectors_ideal`.
   */
  sectors_excessive?: Metric;
  /**
   * L2 Theoretical Sectors Global Ideal.
   */
  sectors_ideal?: Metric;
  /**
   * Executions in which a lane accesses shared memory.
   */
  shared_requests?: Metric;
  /**
   * L1 Tag Requests Global.
   */
  tag_requests?: Metric;
  /**
   * The assembly text.
   */
  text: string;
  /**
   * Thread Instructions Executed.
   */
  threads?: Metric;
  /**
   * Predicated-On Thread Instructions Executed.
   */
  threads_on?: Metric;
  /**
   * The offset of the instruction whose result is awaited longest.
   */
  waits_for?: number;
  /**
   * L1 Wavefronts Shared.
   */
  wavefronts?: Metric;
  /**
   * `wavefronts` minus `wavefronts_ideal`.
   */
  wavefronts_excessive?: Metric;
  /**
   * L1 Wavefronts Shared Ideal.
   */
  wavefronts_ideal?: Metric;
  /**
   * For each register written, the reads that it may reach.
   */
  writes: {
    [k: string]: number[];
  };
}

/**
 * The checks of one instruction.
 */
export interface InstructionChecks {
  /**
   * Active threads per execution.
   */
  avg_threads?: MetricCheck;
  /**
   * Predicated-on threads per execution.
   */
  avg_threads_on?: MetricCheck;
  /**
   * Wavefronts added by lanes that access the same bank.
   */
  bank_conflicts?: MetricCheck;
  /**
   * Branches executed.
   */
  branches?: MetricCheck;
  /**
   * Distinct bytes used per 32-byte sector.
   */
  bytes_per_sector?: MetricCheck;
  /**
   * Branches that split the warp.
   */
  divergent_branches?: MetricCheck;
  /**
   * Instructions Executed: one per warp and execution.
   */
  executed?: MetricCheck;
  /**
   * The path of the file.
   */
  file?: string;
  /**
   * Executions in which a lane accesses global memory.
   */
  global_requests?: MetricCheck;
  /**
   * The line number from 1, or 0 without line information.
   */
  line?: number;
  /**
   * Executions in which a lane accesses local memory.
   */
  local_requests?: MetricCheck;
  /**
   * L2 Theoretical Sectors Local.
   */
  local_sectors?: MetricCheck;
  /**
   * The byte offset.
   */
  offset: number;
  /**
   * Measured PC samples, by stall reason.
   */
  samples?: {
    [k: string]: number;
  };
  /**
   * L2 Theoretical Sectors Global.
   */
  sectors?: MetricCheck;
  /**
   * `sectors` minus `sectors_ideal`.
   */
  sectors_excessive?: MetricCheck;
  /**
   * L2 Theoretical Sectors Global Ideal.
   */
  sectors_ideal?: MetricCheck;
  /**
   * Executions in which a lane accesses shared memory.
   */
  shared_requests?: MetricCheck;
  /**
   * L1 Tag Requests Global.
   */
  tag_requests?: MetricCheck;
  /**
   * The assembly text.
   */
  text: string;
  /**
   * Thread Instructions Executed.
   */
  threads?: MetricCheck;
  /**
   * Predicated-On Thread Instructions Executed.
   */
  threads_on?: MetricCheck;
  /**
   * L1 Wavefronts Shared.
   */
  wavefronts?: MetricCheck;
  /**
   * `wavefronts` minus `wavefronts_ideal`.
   */
  wavefronts_excessive?: MetricCheck;
  /**
   * L1 Wavefronts Shared Ideal.
   */
  wavefronts_ideal?: MetricCheck;
}

/**
 * The instructions of one pipe or class.
 */
export interface InstructionUsage {
  /**
   * Their executions by warps. Absent if exactly zero.
   */
  executed?: Metric;
  /**
   * The number of such instructions in the code.
   */
  static: number;
}

/**
 * A kernel that differs between the versions.
 */
export interface KernelChange {
  /**
   * The metrics that changed, by name.
   */
  changes: {
    [k: string]: MetricChange;
  };
  /**
   * Present if the launch changed.
   */
  launch?: LaunchChange;
  /**
   * The lines that changed.
   */
  lines: LineChange[];
  /**
   * The kernel's symbol.
   */
  name: string;
  /**
   * How the kernel differs.
   */
  status: "changed" | "added" | "removed";
}

/**
 * The metrics of one kernel that `diff` compares.
 */
export interface KernelSummary {
  /**
   * The target, such as `sm_90a`.
   */
  arch: string;
  /**
   * Metrics by name. An absent one is zero, and null is unknown.
   */
  figures: {
    [k: string]: number | null;
  };
  /**
   * The file that contains the kernel.
   */
  input: string;
  /**
   * The grid and the block, in words.
   */
  launch: string;
  /**
   * The lines of user code.
   */
  lines: LineSummary[];
  /**
   * The kernel's symbol.
   */
  name: string;
}

/**
 * The launch that was analyzed.
 */
export interface Launch {
  /**
   * Threads per block in x, y and z.
   *
   * @minItems 3
   * @maxItems 3
   */
  block: [number, number, number];
  /**
   * Blocks per cluster in x, y and z.
   *
   * @minItems 3
   * @maxItems 3
   */
  cluster: [number, number, number];
  /**
   * Where the launch was found, unless it came from the command line.
   */
  from?: string;
  /**
   * Blocks in x, y and z.
   *
   * @minItems 3
   * @maxItems 3
   */
  grid: [number, number, number];
  /**
   * Which of `grid`, `block` and `shared` were inferred.
   */
  guessed: string[];
  /**
   * The value of each inferred argument, by name.
   */
  guessed_args: {
    [k: string]: string;
  };
  /**
   * The kernel's parameters.
   */
  parameters: Parameter[];
  /**
   * Dynamic shared memory per block, in bytes.
   */
  shared: number;
}

/**
 * A launch in both versions.
 */
export interface LaunchChange {
  /**
   * The new grid and block, in words.
   */
  new: string;
  /**
   * The old grid and block, in words.
   */
  old: string;
}

/**
 * The totals of the instructions whose innermost frame is one source line. The lines add up to the kernel.
 */
export interface Line {
  /**
   * Active threads per execution.
   */
  avg_threads?: Metric;
  /**
   * Predicated-on threads per execution.
   */
  avg_threads_on?: Metric;
  /**
   * Wavefronts added by lanes that access the same bank.
   */
  bank_conflicts?: Metric;
  /**
   * Branches executed.
   */
  branches?: Metric;
  /**
   * Distinct bytes used per 32-byte sector.
   */
  bytes_per_sector?: Metric;
  /**
   * The instruction mix by class.
   */
  classes: {
    [k: string]: InstructionUsage;
  };
  /**
   * Branches that split the warp.
   */
  divergent_branches?: Metric;
  /**
   * Instructions Executed: one per warp and execution.
   */
  executed?: Metric;
  /**
   * The path of the file.
   */
  file: string;
  /**
   * Executions in which a lane accesses global memory.
   */
  global_requests?: Metric;
  /**
   * The counts including code inlined into the line, if they differ.
   */
  inclusive?: Counts;
  /**
   * The line number from 1, or 0 without line information.
   */
  line: number;
  /**
   * Live predicate registers.
   */
  live_predicates?: number;
  /**
   * Live Registers: those live before an instruction and those that it writes.
   */
  live_registers?: number;
  /**
   * Live uniform predicate registers.
   */
  live_uniform_predicates?: number;
  /**
   * Live uniform registers.
   */
  live_uniform_registers?: number;
  /**
   * Live virtual predicates, for PTX.
   */
  live_virtual_predicates?: number;
  /**
   * Live virtual registers, for PTX.
   */
  live_virtual_registers?: number;
  /**
   * Executions in which a lane accesses local memory.
   */
  local_requests?: Metric;
  /**
   * L2 Theoretical Sectors Local.
   */
  local_sectors?: Metric;
  /**
   * The offsets of the instructions.
   */
  offsets: number[];
  /**
   * The instruction mix by execution pipe.
   */
  pipes: {
    [k: string]: InstructionUsage;
  };
  /**
   * By stall reason, the fraction of the time of all warps.
   */
  samples?: {
    [k: string]: number;
  };
  /**
   * L2 Theoretical Sectors Global.
   */
  sectors?: Metric;
  /**
   * `sectors` minus `sectors_ideal`.
   */
  sectors_excessive?: Metric;
  /**
   * L2 Theoretical Sectors Global Ideal.
   */
  sectors_ideal?: Metric;
  /**
   * Executions in which a lane accesses shared memory.
   */
  shared_requests?: Metric;
  /**
   * L1 Tag Requests Global.
   */
  tag_requests?: Metric;
  /**
   * Thread Instructions Executed.
   */
  threads?: Metric;
  /**
   * Predicated-On Thread Instructions Executed.
   */
  threads_on?: Metric;
  /**
   * The offset of the instruction whose result is awaited longest.
   */
  waits_for?: number;
  /**
   * L1 Wavefronts Shared.
   */
  wavefronts?: Metric;
  /**
   * `wavefronts` minus `wavefronts_ideal`.
   */
  wavefronts_excessive?: Metric;
  /**
   * L1 Wavefronts Shared Ideal.
   */
  wavefronts_ideal?: Metric;
}

/**
 * A source line whose metrics changed.
 */
export interface LineChange {
  /**
   * The metrics that changed, by name.
   */
  changes: {
    [k: string]: MetricChange;
  };
  /**
   * The path of the file.
   */
  file: string;
  /**
   * The line number from 1, or 0 without line information.
   */
  line: number;
  /**
   * If true, `file` and `line` refer to the old version.
   */
  removed: boolean;
}

/**
 * The checks of one line of user code.
 */
export interface LineChecks {
  /**
   * Active threads per execution.
   */
  avg_threads?: MetricCheck;
  /**
   * Predicated-on threads per execution.
   */
  avg_threads_on?: MetricCheck;
  /**
   * Wavefronts added by lanes that access the same bank.
   */
  bank_conflicts?: MetricCheck;
  /**
   * Branches executed.
   */
  branches?: MetricCheck;
  /**
   * Distinct bytes used per 32-byte sector.
   */
  bytes_per_sector?: MetricCheck;
  /**
   * Branches that split the warp.
   */
  divergent_branches?: MetricCheck;
  /**
   * Instructions Executed: one per warp and execution.
   */
  executed?: MetricCheck;
  /**
   * The path of the file.
   */
  file: string;
  /**
   * Executions in which a lane accesses global memory.
   */
  global_requests?: MetricCheck;
  /**
   * The line number from 1, or 0 without line information.
   */
  line: number;
  /**
   * Executions in which a lane accesses local memory.
   */
  local_requests?: MetricCheck;
  /**
   * L2 Theoretical Sectors Local.
   */
  local_sectors?: MetricCheck;
  /**
   * Measured PC samples, by stall reason.
   */
  samples?: {
    [k: string]: number;
  };
  /**
   * L2 Theoretical Sectors Global.
   */
  sectors?: MetricCheck;
  /**
   * `sectors` minus `sectors_ideal`.
   */
  sectors_excessive?: MetricCheck;
  /**
   * L2 Theoretical Sectors Global Ideal.
   */
  sectors_ideal?: MetricCheck;
  /**
   * Executions in which a lane accesses shared memory.
   */
  shared_requests?: MetricCheck;
  /**
   * L1 Tag Requests Global.
   */
  tag_requests?: MetricCheck;
  /**
   * Thread Instructions Executed.
   */
  threads?: MetricCheck;
  /**
   * Predicated-On Thread Instructions Executed.
   */
  threads_on?: MetricCheck;
  /**
   * L1 Wavefronts Shared.
   */
  wavefronts?: MetricCheck;
  /**
   * `wavefronts` minus `wavefronts_ideal`.
   */
  wavefronts_excessive?: MetricCheck;
  /**
   * L1 Wavefronts Shared Ideal.
   */
  wavefronts_ideal?: MetricCheck;
}

/**
 * The metrics of one source line that `diff` compares.
 */
export interface LineSummary {
  /**
   * Metrics by name. An absent one is zero, and null is unknown.
   */
  figures: {
    [k: string]: number | null;
  };
  /**
   * The path of the file.
   */
  file: string;
  /**
   * The line number from 1, or 0 without line information.
   */
  line: number;
  /**
   * The text of the line, or empty if the source is unavailable.
   */
  source: string;
}

/**
 * A number and its basis.
 */
export interface Metric {
  /**
   * The weakest basis of everything that the value depends on.
   */
  basis: "exact" | "measured" | "assumed" | "estimated" | "unknown";
  /**
   * Why the basis is `unknown`.
   */
  cause?: string;
  /**
   * Why the basis is not `exact`, unless it is `unknown`.
   */
  premise?: string;
  /**
   * The number, or null if the basis is `unknown`.
   */
  value: number | null;
}

/**
 * A metric in both versions.
 */
export interface MetricChange {
  /**
   * The new value, or null if it is unknown.
   */
  new: number | null;
  /**
   * The old value, or null if it is unknown.
   */
  old: number | null;
}

/**
 * A prediction compared with a measurement.
 */
export interface MetricCheck {
  /**
   * The weakest basis of everything that the value depends on.
   */
  basis: "exact" | "measured" | "assumed" | "estimated" | "unknown";
  /**
   * Why the basis is `unknown`.
   */
  cause?: string;
  /**
   * The measured value, or null if there is none.
   */
  measured: number | null;
  /**
   * The prediction, or null if the basis is `unknown`.
   */
  predicted: number | null;
  /**
   * Why the basis is not `exact`, unless it is `unknown`.
   */
  premise?: string;
  /**
   * Why `measured` is null.
   */
  reason?: string;
  /**
   * The result. `filled` means that the prediction is unknown and the measurement replaces it.
   */
  verdict: "confirmed" | "refuted" | "filled" | "unmeasured";
}

/**
 * Theoretical occupancy. The margins are absent for PTX.
 */
export interface Occupancy {
  /**
   * The weakest basis of everything that the value depends on.
   */
  basis: "exact" | "measured" | "assumed" | "estimated" | "unknown";
  /**
   * Resident blocks per SM.
   */
  blocks: number;
  /**
   * Why the basis is `unknown`.
   */
  cause?: string;
  /**
   * The nearest change in blocks per SM, in words.
   */
  cliff?: string;
  /**
   * The resources that limit `blocks`.
   */
  limited_by: string[];
  /**
   * `warps` as a percentage of the SM's maximum.
   */
  percent: number;
  /**
   * Why the basis is not `exact`, unless it is `unknown`.
   */
  premise?: string;
  /**
   * Registers per thread to save for another block; 0 if no saving suffices.
   */
  registers_to_save?: number;
  /**
   * Registers per thread that can be added before a block is lost.
   */
  registers_to_spare?: number;
  /**
   * Shared bytes per block to save for another block; 0 if no saving suffices.
   */
  shared_to_save?: number;
  /**
   * Shared bytes per block that can be added before a block is lost.
   */
  shared_to_spare?: number;
  /**
   * Resident warps per SM.
   */
  warps: number;
}

/**
 * Internal to the HTML page: curves of [value, occupancy percent] points.
 */
export interface PageCurves {
  /**
   * Varies the registers per thread.
   */
  registers: [number, number][];
  /**
   * Varies the shared memory bytes per block.
   */
  shared: [number, number][];
  /**
   * Varies the threads per block.
   */
  threads: [number, number][];
}

/**
 * Internal to the HTML page: the errors of the run.
 */
export interface PageErrors {
  /**
   * Failures that make the report incomplete.
   */
  errors: string[];
}

/**
 * Internal to the HTML page: a function definition.
 */
export interface PageFunction {
  /**
   * Its first line.
   */
  first: number;
  /**
   * Its last line.
   */
  last: number;
  /**
   * The function's name.
   */
  name: string;
}

/**
 * Internal to the HTML page: the data of one kernel.
 */
export interface PageKernel {
  /**
   * The predictions.
   */
  analysis: Analysis;
  /**
   * Absent for PTX and for a kernel of a saved report.
   */
  curves?: PageCurves;
  /**
   * The kernel's findings.
   */
  findings: Finding[];
  /**
   * The measurements, in the report of `validate`.
   */
  measured?: ValidatedLaunch;
  /**
   * Pairs of a file's path and the `key` of its PageSource.
   */
  sources: [string, string][];
}

/**
 * Internal to the HTML page: one row of the kernel table. Null means unknown.
 */
export interface PageRow {
  /**
   * The kind of limit, or empty if the time is unknown.
   */
  bound: string;
  /**
   * Whether the grid, the block or an argument was inferred.
   */
  guessed: boolean;
  /**
   * Distinguishes kernels that have the same name.
   */
  label: string;
  /**
   * The demangled symbol.
   */
  name: string;
  /**
   * The predicted time.
   */
  nanoseconds: number | null;
  /**
   * Theoretical occupancy in percent.
   */
  occupancy: number;
  /**
   * Registers per thread.
   */
  registers: number | null;
  /**
   * Global sectors divided by the ideal; 0 without such traffic.
   */
  sectors: number | null;
  /**
   * The number of warnings.
   */
  warnings: number;
  /**
   * Shared wavefronts divided by the ideal; 0 without such traffic.
   */
  wavefronts: number | null;
}

/**
 * Internal to the HTML page: one source file.
 */
export interface PageSource {
  /**
   * Whether the file changed after it was compiled.
   */
  changed: boolean;
  /**
   * The functions that it defines.
   */
  functions: PageFunction[];
  /**
   * A hash of the path and the text.
   */
  key: string;
  /**
   * The text, or null if the file was not found.
   */
  text: string | null;
}

/**
 * A kernel parameter.
 */
export interface Parameter {
  /**
   * The size in bytes.
   */
  bytes: number;
  /**
   * The name, if the source is available.
   */
  name?: string;
  /**
   * The byte offset from the first parameter.
   */
  offset: number;
}

/**
 * The first instruction at which a live count is at its maximum.
 */
export interface Peak {
  /**
   * The maximum.
   */
  count: number;
  /**
   * The path of the file.
   */
  file?: string;
  /**
   * The line number from 1, or 0 without line information.
   */
  line?: number;
  /**
   * The offset of the instruction.
   */
  offset: number;
}

/**
 * The peak of each register file.
 */
export interface Peaks {
  /**
   * Live predicate registers.
   */
  live_predicates?: Peak;
  /**
   * Live Registers: those live before an instruction and those that it writes.
   */
  live_registers?: Peak;
  /**
   * Live uniform predicate registers.
   */
  live_uniform_predicates?: Peak;
  /**
   * Live uniform registers.
   */
  live_uniform_registers?: Peak;
  /**
   * Live virtual predicates, for PTX.
   */
  live_virtual_predicates?: Peak;
  /**
   * Live virtual registers, for PTX.
   */
  live_virtual_registers?: Peak;
}

/**
 * The counts of the instructions that were compiled from one line of PTX.
 */
export interface PtxLine {
  /**
   * Active threads per execution.
   */
  avg_threads?: Metric;
  /**
   * Predicated-on threads per execution.
   */
  avg_threads_on?: Metric;
  /**
   * Wavefronts added by lanes that access the same bank.
   */
  bank_conflicts?: Metric;
  /**
   * Branches executed.
   */
  branches?: Metric;
  /**
   * Distinct bytes used per 32-byte sector.
   */
  bytes_per_sector?: Metric;
  /**
   * Branches that split the warp.
   */
  divergent_branches?: Metric;
  /**
   * Instructions Executed: one per warp and execution.
   */
  executed?: Metric;
  /**
   * The path of the file.
   */
  file?: string;
  /**
   * Executions in which a lane accesses global memory.
   */
  global_requests?: Metric;
  /**
   * The line number from 1, or 0 without line information.
   */
  line?: number;
  /**
   * Executions in which a lane accesses local memory.
   */
  local_requests?: Metric;
  /**
   * L2 Theoretical Sectors Local.
   */
  local_sectors?: Metric;
  /**
   * The offsets of the instructions.
   */
  offsets: number[];
  /**
   * The line number in the PTX.
   */
  ptx_line: number;
  /**
   * L2 Theoretical Sectors Global.
   */
  sectors?: Metric;
  /**
   * `sectors` minus `sectors_ideal`.
   */
  sectors_excessive?: Metric;
  /**
   * L2 Theoretical Sectors Global Ideal.
   */
  sectors_ideal?: Metric;
  /**
   * Executions in which a lane accesses shared memory.
   */
  shared_requests?: Metric;
  /**
   * L1 Tag Requests Global.
   */
  tag_requests?: Metric;
  /**
   * The text of the line.
   */
  text: string;
  /**
   * Thread Instructions Executed.
   */
  threads?: Metric;
  /**
   * Predicated-On Thread Instructions Executed.
   */
  threads_on?: Metric;
  /**
   * L1 Wavefronts Shared.
   */
  wavefronts?: Metric;
  /**
   * `wavefronts` minus `wavefronts_ideal`.
   */
  wavefronts_excessive?: Metric;
  /**
   * L1 Wavefronts Shared Ideal.
   */
  wavefronts_ideal?: Metric;
}

/**
 * The instructions that use one register.
 */
export interface RegisterAccesses {
  /**
   * The offsets of those that read it.
   */
  reads: number[];
  /**
   * The offsets of those that write it.
   */
  writes: number[];
}

/**
 * Resource usage per thread. Values that ptxas decides are null for PTX.
 */
export interface Resources {
  /**
   * Where the most registers are live.
   */
  peaks: Peaks;
  /**
   * Allocated registers.
   */
  registers: number | null;
  /**
   * Bytes of spill loads, as ptxas reports them.
   */
  spill_load_bytes: number | null;
  /**
   * Bytes of spill stores, as ptxas reports them.
   */
  spill_store_bytes: number | null;
  /**
   * Spill instructions executed by all warps. Absent if exactly zero.
   */
  spills_executed?: Metric;
  /**
   * The stack size.
   */
  stack_bytes: number;
}

/**
 * The kernel's position in the roofline model.
 */
export interface Roofline {
  /**
   * The dominant arithmetic: `fp32`, `fp64` or `tensor`.
   */
  kind: string;
  /**
   * Operations per byte of DRAM traffic.
   */
  operations_per_byte: number;
  /**
   * The predicted throughput.
   */
  operations_per_second: number;
  /**
   * The GPU's DRAM bandwidth.
   */
  peak_bytes_per_second: number;
  /**
   * The GPU's peak for this arithmetic.
   */
  peak_operations_per_second: number;
}

/**
 * A line of a source file.
 */
export interface SourceLocation {
  /**
   * The path of the file.
   */
  file: string;
  /**
   * The line number from 1, or 0 without line information.
   */
  line: number;
}

/**
 * A range within one source line. Columns count Unicode code points from 1.
 */
export interface SourceRange {
  /**
   * The first column.
   */
  column: number;
  /**
   * The column after the last.
   */
  end_column: number;
  /**
   * The path of the file.
   */
  file: string;
  /**
   * The line number from 1, or 0 without line information.
   */
  line: number;
}

/**
 * What limits the run time, which is the metric `gpu__time_duration.sum`. If the basis is `unknown`, only `cause` accompanies it.
 */
export interface Time {
  /**
   * The weakest basis of everything that the value depends on.
   */
  basis: "exact" | "measured" | "assumed" | "estimated" | "unknown";
  /**
   * The busiest unit, the top stall reason or the kind of launch overhead.
   */
  behind?: string;
  /**
   * The kind of limit.
   */
  bound?: "compute" | "memory" | "latency" | "launch";
  /**
   * Why the basis is `unknown`.
   */
  cause?: string;
  /**
   * Why the basis is not `exact`, unless it is `unknown`.
   */
  premise?: string;
  /**
   * Absent if the kernel has no such arithmetic.
   */
  roofline?: Roofline;
  /**
   * The fraction of the time in a last wave that does not fill the GPU.
   */
  tail?: number;
  /**
   * Percent of peak throughput, by unit.
   */
  utilisation?: {
    [k: string]: number;
  };
}

/**
 * Sums over a set of instructions. An absent count is exactly zero, and each live count is the maximum.
 */
export interface Totals {
  /**
   * Active threads per execution.
   */
  avg_threads?: Metric;
  /**
   * Predicated-on threads per execution.
   */
  avg_threads_on?: Metric;
  /**
   * Wavefronts added by lanes that access the same bank.
   */
  bank_conflicts?: Metric;
  /**
   * Branches executed.
   */
  branches?: Metric;
  /**
   * Distinct bytes used per 32-byte sector.
   */
  bytes_per_sector?: Metric;
  /**
   * The instruction mix by class.
   */
  classes: {
    [k: string]: InstructionUsage;
  };
  /**
   * Branches that split the warp.
   */
  divergent_branches?: Metric;
  /**
   * Instructions Executed: one per warp and execution.
   */
  executed?: Metric;
  /**
   * Executions in which a lane accesses global memory.
   */
  global_requests?: Metric;
  /**
   * Live predicate registers.
   */
  live_predicates?: number;
  /**
   * Live Registers: those live before an instruction and those that it writes.
   */
  live_registers?: number;
  /**
   * Live uniform predicate registers.
   */
  live_uniform_predicates?: number;
  /**
   * Live uniform registers.
   */
  live_uniform_registers?: number;
  /**
   * Live virtual predicates, for PTX.
   */
  live_virtual_predicates?: number;
  /**
   * Live virtual registers, for PTX.
   */
  live_virtual_registers?: number;
  /**
   * Executions in which a lane accesses local memory.
   */
  local_requests?: Metric;
  /**
   * L2 Theoretical Sectors Local.
   */
  local_sectors?: Metric;
  /**
   * The instruction mix by execution pipe.
   */
  pipes: {
    [k: string]: InstructionUsage;
  };
  /**
   * L2 Theoretical Sectors Global.
   */
  sectors?: Metric;
  /**
   * `sectors` minus `sectors_ideal`.
   */
  sectors_excessive?: Metric;
  /**
   * L2 Theoretical Sectors Global Ideal.
   */
  sectors_ideal?: Metric;
  /**
   * Executions in which a lane accesses shared memory.
   */
  shared_requests?: Metric;
  /**
   * L1 Tag Requests Global.
   */
  tag_requests?: Metric;
  /**
   * Thread Instructions Executed.
   */
  threads?: Metric;
  /**
   * Predicated-On Thread Instructions Executed.
   */
  threads_on?: Metric;
  /**
   * L1 Wavefronts Shared.
   */
  wavefronts?: Metric;
  /**
   * `wavefronts` minus `wavefronts_ideal`.
   */
  wavefronts_excessive?: Metric;
  /**
   * L1 Wavefronts Shared Ideal.
   */
  wavefronts_ideal?: Metric;
}

/**
 * The report of `warplint validate --format json`.
 */
export interface ValidateReport {
  /**
   * Failures that make the validation incomplete.
   */
  errors: string[];
  /**
   * The measured kernels.
   */
  kernels: ValidatedKernel[];
  /**
   * The version of the report format.
   */
  schema: 1;
  /**
   * Totals over all kernels.
   */
  summary: CheckSummary;
}

/**
 * One measured kernel.
 */
export interface ValidatedKernel {
  /**
   * The target, if the kernel's code could be loaded.
   */
  arch?: string;
  /**
   * The demangled symbol.
   */
  demangled: string;
  /**
   * Why the kernel could not be predicted.
   */
  error?: string;
  /**
   * The GPU that ran it.
   */
  gpu: string;
  /**
   * The distinct launch configurations.
   */
  launches: ValidatedLaunch[];
  /**
   * The kernel's symbol.
   */
  name: string;
  /**
   * How often the program launched it.
   */
  times: number;
}

/**
 * One measured launch configuration. The checks are absent if it could not be predicted.
 */
export interface ValidatedLaunch {
  /**
   * The argument bytes, in hexadecimal.
   */
  arguments: string;
  /**
   * Threads per block in x, y and z.
   *
   * @minItems 3
   * @maxItems 3
   */
  block: [number, number, number];
  /**
   * Blocks per cluster in x, y and z.
   *
   * @minItems 3
   * @maxItems 3
   */
  cluster: [number, number, number];
  /**
   * The number of other launches that were counted together with this one.
   */
  counted_with: number;
  /**
   * The measured duration in nanoseconds, or null if there is none.
   */
  duration: number | null;
  /**
   * Blocks in x, y and z.
   *
   * @minItems 3
   * @maxItems 3
   */
  grid: [number, number, number];
  /**
   * The checks by instruction.
   */
  instructions?: InstructionChecks[];
  /**
   * The checks by source line.
   */
  lines?: LineChecks[];
  /**
   * The checks of the metrics, under Nsight Compute's names.
   */
  metrics?: {
    [k: string]: MetricCheck;
  };
  /**
   * Dynamic shared memory per block, in bytes.
   */
  shared: number;
  /**
   * How often the program made this launch.
   */
  times: number;
  /**
   * The checks of the sums over all instructions.
   */
  totals?: CountChecks;
  /**
   * By collector, why it has no data.
   */
  unmeasured: {
    [k: string]: string;
  };
}
