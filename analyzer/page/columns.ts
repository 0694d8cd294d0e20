// The columns of the Source page, named as in Nsight Compute. Each aggregates one metric over any
// set of instructions.
import { basisMarkers, computeMax, computeSum } from "./format";
import type { CountName, Uncertainty } from "./report";
import type { Instruction, PageKernel } from "./report-types";

export interface Cell extends Uncertainty {
  value: number | null;
  text?: string;
  measured?: number;
  isRefuted?: boolean;
}

export interface Column {
  id: string;
  title: string;
  /**
   * A "count" is additive and can be displayed as a percentage of the total; a "share" always is.
   * A "level" is a maximum or an average, and never is.
   */
  kind: "count" | "share" | "level" | "text";
  computeCell(kernel: PageKernel, indices: readonly number[]): Cell;
}

const basisOrder = Object.keys(basisMarkers);

function selectLessCertain(a: Uncertainty, b: Uncertainty): Uncertainty {
  return basisOrder.indexOf(b.basis) > basisOrder.indexOf(a.basis) ? b : a;
}

function getInstructions(kernel: PageKernel, indices: readonly number[]): Instruction[] {
  return indices.map((index) => kernel.analysis.instructions[index] as Instruction);
}

function aggregateCount(name: CountName, kernel: PageKernel, indices: readonly number[]): Cell {
  const metrics = getInstructions(kernel, indices).flatMap(
    (instruction) => instruction[name] ?? [],
  );
  const uncertainty = metrics.reduce<Uncertainty>(selectLessCertain, { basis: "exact" });
  const cell: Cell = {
    ...uncertainty,
    value:
      uncertainty.basis === "unknown"
        ? null
        : computeSum(metrics.map((metric) => metric.value ?? 0)),
  };
  for (const index of indices) {
    const comparison = kernel.measured?.instructions?.[index]?.[name];
    if (comparison === undefined || comparison.measured === null) continue;
    cell.measured = (cell.measured ?? 0) + comparison.measured;
    cell.isRefuted ||= comparison.verdict === "refuted";
  }
  return cell;
}

function createCountColumn(id: CountName, title: string): Column {
  return {
    id,
    title,
    kind: "count",
    computeCell: (kernel, indices) => aggregateCount(id, kernel, indices),
  };
}

function createAverageThreadsColumn(name: CountName, title: string): Column {
  const computeCell: Column["computeCell"] = (kernel, indices) => {
    const [threads, executed] = [
      aggregateCount(name, kernel, indices),
      aggregateCount("executed", kernel, indices),
    ];
    const cell: Cell = { ...selectLessCertain(threads, executed), value: null };
    delete cell.measured;
    if (threads.value !== null && executed.value !== null)
      cell.value = threads.value / (executed.value || 1);
    if (executed.measured) cell.measured = (threads.measured ?? 0) / executed.measured;
    return cell;
  };
  return { id: `avg_${name}`, title, kind: "level", computeCell };
}

function createLivenessColumn(
  id: "live_registers" | "live_predicates" | "live_uniform_registers",
  title: string,
): Column {
  return {
    id,
    title,
    kind: "level",
    computeCell: (kernel, indices) => ({
      basis: "exact",
      value: computeMax(
        getInstructions(kernel, indices).map((instruction) => instruction[id] ?? 0),
      ),
    }),
  };
}

const measuredSampleTotals = new WeakMap<PageKernel, number>();

function createSamplesColumn(id: string, title: string, reason?: string): Column {
  const countSamples = (samplesByReason: Record<string, number> = {}): number =>
    reason ? (samplesByReason[reason] ?? 0) : computeSum(Object.values(samplesByReason));
  const computeCell: Column["computeCell"] = (kernel, indices) => {
    const { time } = kernel.analysis;
    const cell: Cell = {
      ...time,
      value:
        time.basis === "unknown"
          ? null
          : computeSum(
              getInstructions(kernel, indices).map((instruction) =>
                countSamples(instruction.samples),
              ),
            ),
    };
    const measured = kernel.measured?.instructions ?? [];
    const sampleTotal =
      measuredSampleTotals.get(kernel) ??
      computeSum(measured.flatMap((entry) => Object.values(entry.samples ?? {})));
    measuredSampleTotals.set(kernel, sampleTotal);
    if (sampleTotal > 0)
      cell.measured =
        computeSum(indices.map((index) => countSamples(measured[index]?.samples))) / sampleTotal;
    return cell;
  };
  return { id, title, kind: "share", computeCell };
}

function createTextColumn(
  id: string,
  title: string,
  getLabels: (instruction: Instruction) => (string | null | undefined)[],
): Column {
  const computeCell: Column["computeCell"] = (kernel, indices) => ({
    basis: "exact",
    value: 0,
    text: [...new Set(getInstructions(kernel, indices).flatMap(getLabels))]
      .filter(Boolean)
      .join("; "),
  });
  return { id, title, kind: "text", computeCell };
}

/** Omits constant-memory accesses, because parameter loads would hide the other accesses. */
function getNonConstantAccess(instruction: Instruction): Instruction["access"] {
  return instruction.access?.space === "constant" ? undefined : instruction.access;
}

const stallReasons = [
  "long_scoreboard",
  "short_scoreboard",
  "barrier",
  "mio_throttle",
  "lg_throttle",
  "math_pipe_throttle",
  "wait",
  "not_selected",
  "branch_resolving",
  "dispatch_stall",
  "drain",
];

export const columns: Column[] = [
  createSamplesColumn("samples", "Warp Stall Sampling"),
  createCountColumn("executed", "Instructions Executed"),
  createCountColumn("sectors_excessive", "L2 Theoretical Sectors Global Excessive"),
  createCountColumn("wavefronts_excessive", "L1 Wavefronts Shared Excessive"),
  createLivenessColumn("live_registers", "Live Registers"),
  createAverageThreadsColumn("threads_on", "Avg. Predicated-On Threads Executed"),
  createTextColumn("access", "Access", (instruction) => [
    getNonConstantAccess(instruction) &&
      `${instruction.access?.space} ${instruction.access?.operation}${instruction.access?.bytes ? ` ${instruction.access.bytes} B` : ""}`,
  ]),
  createTextColumn("pattern", "Lane Pattern", (instruction) =>
    Object.values(getNonConstantAccess(instruction)?.patterns ?? {}).map(
      (pattern) => pattern.value,
    ),
  ),
  createCountColumn("sectors", "L2 Theoretical Sectors Global"),
  createCountColumn("sectors_ideal", "L2 Theoretical Sectors Global Ideal"),
  createCountColumn("tag_requests", "L1 Tag Requests Global"),
  createCountColumn("wavefronts", "L1 Wavefronts Shared"),
  createCountColumn("wavefronts_ideal", "L1 Wavefronts Shared Ideal"),
  createCountColumn("bank_conflicts", "Bank Conflicts"),
  createCountColumn("local_sectors", "L2 Theoretical Sectors Local"),
  createCountColumn("threads", "Thread Instructions Executed"),
  createCountColumn("threads_on", "Predicated-On Thread Instructions Executed"),
  createAverageThreadsColumn("threads", "Avg. Threads Executed"),
  createCountColumn("divergent_branches", "Divergent Branches"),
  createLivenessColumn("live_predicates", "Live Predicates"),
  createLivenessColumn("live_uniform_registers", "Live Uniform Registers"),
  createTextColumn("pipe", "Pipe", (instruction) => [instruction.pipe]),
  createTextColumn("class", "Instruction Category", (instruction) => [instruction.class]),
  ...stallReasons.map((reason) =>
    createSamplesColumn(`stall_${reason}`, `stall_${reason}`, reason),
  ),
];

export function getColumn(id: string): Column {
  return columns.find((column) => column.id === id) ?? (columns[0] as Column);
}
