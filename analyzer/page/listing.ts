// The rows of a pane: source, PTX or SASS lines, each mapped to the kernel's instructions.
import type { Cell, Column } from "./columns";
import { computeMax, formatAddress } from "./format";
import type { Finding, Instruction, PageKernel, PageSource, SourceLocation } from "./report-types";

export type View = "Source" | "PTX" | "SASS";

export interface Row {
  label: string;
  text: string;
  /** Indices of the row's instructions in `Analysis.instructions`. */
  indices: number[];
  /** Indices of all instructions in the row's file, for percentages relative to the file. */
  fileIndices?: number[] | undefined;
  findings?: Finding[];
  isHeading?: boolean;
  warning?: string | undefined;
  /** Set on the first row of a foldable range. `end` is exclusive; `isCollapsed` is the default. */
  group?: { end: number; indices: number[]; isCollapsed: boolean };
}

/** Returns the source locations of `instruction`, from the innermost inlined call outwards. */
export function getInlineFrames(instruction: Instruction): SourceLocation[] {
  return (
    instruction.frames ?? (instruction.file === undefined ? [] : [instruction as SourceLocation])
  );
}

export function isLibraryFile(file: string): boolean {
  return /\/(usr\/include|cuda[^/]*\/.*include|clang\/)/.test(file);
}

/** Appends `index` to the list for `key`, unless it is already the last element. */
export function appendIndex<Key>(lists: Map<Key, number[]>, key: Key, index: number): void {
  const list = lists.get(key) ?? [];
  if (list.at(-1) !== index) list.push(index);
  lists.set(key, list);
}

/** Makes the rows from `firstRow` to the end of `rows` a foldable group. */
function addFoldGroup(
  rows: Row[],
  firstRow: number,
  shouldCollapse: (indices: number[]) => boolean,
): void {
  const indices = [...new Set(rows.slice(firstRow).flatMap((row) => row.indices))];
  (rows[firstRow] as Row).group = {
    end: rows.length,
    indices,
    isCollapsed: shouldCollapse(indices),
  };
}

/** As in Nsight Compute, a source line includes the instructions inlined into it. */
function buildSourceRows(
  kernel: PageKernel,
  getSource: (file: string) => PageSource | undefined,
): Row[] {
  const indicesByFile = new Map<string, Map<number, number[]>>();
  kernel.analysis.instructions.forEach((instruction, index) => {
    for (const { file, line } of getInlineFrames(instruction).toReversed()) {
      indicesByFile.set(file, indicesByFile.get(file) ?? new Map());
      appendIndex(indicesByFile.get(file) as Map<number, number[]>, line, index);
    }
  });
  const rows: Row[] = [];
  for (const [file, indicesByLine] of [...indicesByFile].sort(
    (a, b) => Number(isLibraryFile(a[0])) - Number(isLibraryFile(b[0])),
  )) {
    const source = getSource(file);
    const textLines = source?.text?.trimEnd().split("\n");
    const fileIndices = [...new Set([...indicesByLine.values()].flat())];
    const firstRow = rows.length;
    const missingReason = source?.changed ? "differs from the compiled source" : "not found";
    rows.push({
      label: "",
      text: file,
      indices: [],
      fileIndices,
      isHeading: true,
      warning: textLines ? undefined : `${missingReason}; specify its directory with --source-root`,
    });
    const functionSpanByLastLine = new Map(
      source?.functions.map(({ first, last }) => [last, last - first]),
    );
    for (const line of textLines?.map((_, index) => index + 1) ??
      [...indicesByLine.keys()].sort((a, b) => a - b)) {
      const findings = kernel.findings.filter(
        (finding) => finding.line === line && finding.file === file,
      );
      rows.push({
        label: String(line),
        text: textLines?.[line - 1] ?? "",
        indices: indicesByLine.get(line) ?? [],
        fileIndices,
        findings,
      });
      const lineSpan = functionSpanByLastLine.get(line);
      if (lineSpan)
        addFoldGroup(rows, rows.length - 1 - lineSpan, (indices) => indices.length === 0);
    }
    addFoldGroup(rows, firstRow, () => isLibraryFile(file));
  }
  return rows;
}

function buildInstructionRows({ analysis }: PageKernel): Row[] {
  const rows: Row[] = [];
  const hasSubroutines = Object.keys(analysis.subroutines).length > 0;
  let firstRow = 0;
  analysis.instructions.forEach((instruction, index) => {
    const name = index === 0 ? analysis.demangled : analysis.subroutines[instruction.offset];
    if (hasSubroutines && name !== undefined) {
      if (index > 0) addFoldGroup(rows, firstRow, () => false);
      firstRow = rows.push({ label: "", text: name, indices: [], isHeading: true }) - 1;
    }
    rows.push({
      label:
        analysis.level === "ptx"
          ? String(instruction.ptx_line ?? "")
          : formatAddress(instruction.offset),
      text: instruction.text,
      indices: [index],
    });
  });
  if (hasSubroutines) addFoldGroup(rows, firstRow, () => false);
  return rows;
}

export class Listing {
  readonly rows: Row[];
  readonly indexByOffset: Map<number, number>;
  /** Whether the rows are the analyzed instructions, one per row. */
  readonly isInstructionListing: boolean;
  private readonly cellCache = new Map<string, { cells: Cell[]; maxValue: number }>();
  private readonly totalCache = new Map<unknown, Map<Column, Cell>>();
  private readonly allIndices: number[];

  constructor(
    readonly kernel: PageKernel,
    readonly view: View,
    getSource: (file: string) => PageSource | undefined,
  ) {
    const { analysis } = kernel;
    this.indexByOffset = new Map(
      analysis.instructions.map((instruction, index) => [instruction.offset, index]),
    );
    this.allIndices = [...analysis.instructions.keys()];
    this.isInstructionListing = view.toLowerCase() === analysis.level;
    if (this.isInstructionListing) this.rows = buildInstructionRows(kernel);
    else if (view === "Source") this.rows = buildSourceRows(kernel, getSource);
    else
      this.rows = analysis.ptx_lines.map((line) => ({
        label: String(line.ptx_line),
        text: line.text,
        indices: this.getInstructionIndices(line.offsets),
      }));
  }

  getInstructionIndices(offsets: readonly number[]): number[] {
    return offsets.flatMap((offset) => this.indexByOffset.get(offset) ?? []);
  }

  /** Returns the cell of `column` in each row, and the maximum value. The result is cached. */
  getColumnCells(column: Column): { cells: Cell[]; maxValue: number } {
    let cached = this.cellCache.get(column.id);
    if (cached === undefined) {
      const cells = this.rows.map((row) => column.computeCell(this.kernel, row.indices));
      cached = { cells, maxValue: computeMax(cells.map((cell) => cell.value ?? 0)) };
      this.cellCache.set(column.id, cached);
    }
    return cached;
  }

  /** Aggregates `column` over `indices`: a group, a file or, by default, the whole kernel. */
  computeTotal(column: Column, indices: number[] = this.allIndices): Cell {
    const cached = this.totalCache.get(indices) ?? new Map<Column, Cell>();
    this.totalCache.set(indices, cached);
    if (!cached.has(column)) cached.set(column, column.computeCell(this.kernel, indices));
    return cached.get(column) as Cell;
  }
}
