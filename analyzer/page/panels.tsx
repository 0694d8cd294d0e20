// The tabbed panels below the panes of the Source page.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { MetricValue } from "./cell";
import { columns, getColumn } from "./columns";
import {
  computeMax,
  computeSum,
  formatAddress,
  formatLocation,
  formatNumber,
  formatPercent,
} from "./format";
import { appendIndex, getInlineFrames, type Listing } from "./listing";
import { getRowsInRange, type Selection } from "./pane";
import type { Finding, Instruction, PageKernel, PageSource, SourceLocation } from "./report-types";
import type { Settings } from "./settings";

interface Props {
  kernel: PageKernel;
  /** The listing that has one row per instruction. */
  instructionListing: Listing;
  settings: Settings;
  selection: Selection;
  register: string | undefined;
  getSource(file: string): PageSource | undefined;
  setSelection(selection: Selection): void;
  toggleRegister(name: string): void;
}

const maxRowCount = 300;

export function FindingText({ finding }: { finding: Finding }): JSX.Element {
  return (
    <>
      <b class={finding.severity}>{finding.severity}</b> {finding.message}{" "}
      <span class="muted">[{finding.rule}]</span>
      {finding.gain >= 0.01 &&
        `; estimated speedup if fixed: ${finding.gain >= 1 ? `${formatNumber(1 + finding.gain)}×` : `${Math.round(100 * finding.gain)}%`}`}
      <pre class="muted">
        {[...finding.evidence, finding.cure && `fix: ${finding.cure}`].join("\n")}
      </pre>
    </>
  );
}

function SourceMarkers({ kernel, setSelection }: Props): JSX.Element {
  const { instructions } = kernel.analysis;
  const findInstructionsAt = (location: SourceLocation): number[] =>
    [...instructions.keys()].filter((index) =>
      getInlineFrames(instructions[index] as Instruction).some(
        (frame) => frame.line === location.line && frame.file === location.file,
      ),
    );
  if (kernel.findings.length === 0) return <p class="muted">No findings.</p>;
  return (
    <table>
      <tbody>
        {kernel.findings.map((finding) => (
          <tr>
            <td>
              <button
                type="button"
                class="link-button"
                onClick={() => setSelection({ indices: findInstructionsAt(finding) })}
              >
                {formatLocation(finding)}
              </button>
            </td>
            <td>
              <FindingText finding={finding} />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function InlineFunctions({ kernel, getSource, setSelection }: Props): JSX.Element {
  const calls = useMemo(() => {
    const indicesByCall = new Map<string, number[]>();
    kernel.analysis.instructions.forEach((instruction, index) => {
      getInlineFrames(instruction).forEach((callee, depth, frames) => {
        const callSite = frames[depth + 1];
        const name =
          callSite &&
          getSource(callee.file)?.functions.find(
            ({ first, last }) => first <= callee.line && callee.line <= last,
          )?.name;
        if (callSite)
          appendIndex(
            indicesByCall,
            `${name ?? formatLocation(callee)}\n${formatLocation(callSite)}`,
            index,
          );
      });
    });
    return [...indicesByCall]
      .map(([key, indices]) => ({
        key,
        indices,
        executed: getColumn("executed").computeCell(kernel, indices),
      }))
      .sort((a, b) => (b.executed.value ?? 0) - (a.executed.value ?? 0));
  }, [kernel]);
  if (calls.length === 0) return <p class="muted">No function is inlined.</p>;
  return (
    <table>
      <thead>
        <tr>
          <th>Function</th>
          <th>Call site</th>
          <th class="number">Static Instructions</th>
          <th class="number">Instructions Executed</th>
          <th class="number">Warp Stall Sampling</th>
        </tr>
      </thead>
      <tbody>
        {calls.slice(0, maxRowCount).map(({ key, indices, executed }) => (
          <tr key={key}>
            <td>{key.split("\n")[0]}</td>
            <td>
              <button type="button" class="link-button" onClick={() => setSelection({ indices })}>
                {key.split("\n")[1]}
              </button>
            </td>
            <td class="number">{formatNumber(indices.length)}</td>
            <td class="number">
              <MetricValue cell={executed} formatValue={(value) => formatNumber(value)} />
            </td>
            <td class="number">
              <MetricValue
                cell={getColumn("samples").computeCell(kernel, indices)}
                formatValue={formatPercent}
              />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Statistics({ instructionListing, settings, selection }: Props): JSX.Element {
  const listing = selection.rows?.listing ?? instructionListing;
  const selectedIndices = new Set(selection.indices);
  const candidateRows = selection.rows ? getRowsInRange(selection.rows) : [...listing.rows.keys()];
  const rows = candidateRows.filter((row) =>
    listing.rows[row]?.indices.some((index) => selectedIndices.has(index)),
  );
  if (rows.length === 0)
    return <p class="muted">Select rows that have instructions; Shift extends the selection.</p>;
  return (
    <table>
      <thead>
        <tr>
          <th>{`${formatNumber(rows.length)} selected`}</th>
          {["Sum", "Maximum", "Minimum", "Mean"].map((title) => (
            <th key={title} class="number">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {columns
          .filter(({ id, kind }) => kind !== "text" && settings.shown.includes(id))
          .map((column) => {
            const values = rows.map((row) => listing.getColumnCells(column).cells[row]?.value ?? 0);
            const { basis } = column.computeCell(listing.kernel, selection.indices);
            const statistics = [
              computeSum(values),
              computeMax(values),
              values.reduce((a, b) => Math.min(a, b)),
              computeSum(values) / values.length,
            ];
            return (
              <tr key={column.id}>
                <td>{column.title}</td>
                {statistics.map((value) => (
                  <td class="number">
                    <MetricValue
                      cell={{ basis, value: basis === "unknown" ? null : value }}
                      formatValue={(displayedValue) =>
                        column.kind === "share"
                          ? formatPercent(displayedValue)
                          : formatNumber(displayedValue)
                      }
                    />
                  </td>
                ))}
              </tr>
            );
          })}
      </tbody>
    </table>
  );
}

function RegisterAccesses({
  kernel,
  instructionListing,
  register,
  setSelection,
  toggleRegister,
}: Props): JSX.Element {
  const { registers, instructions } = kernel.analysis;
  const { reads, writes } = registers[register ?? ""] ?? { reads: [], writes: [] };
  const indices = instructionListing
    .getInstructionIndices([...new Set([...reads, ...writes])])
    .sort((a, b) => a - b);
  return (
    <>
      <select
        aria-label="Register"
        value={register ?? ""}
        onChange={(event) => toggleRegister(event.currentTarget.value)}
      >
        <option value="">None</option>
        {Object.keys(registers).map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <table>
        <tbody>
          {indices.slice(0, maxRowCount).map((index) => {
            const instruction = instructions[index] as Instruction;
            return (
              <tr key={index}>
                <td>
                  <button
                    type="button"
                    class="link-button"
                    onClick={() => setSelection({ indices: [index] })}
                  >
                    {formatAddress(instruction.offset)}
                  </button>
                </td>
                <td>
                  {[
                    reads.includes(instruction.offset) && "read",
                    writes.includes(instruction.offset) && "write",
                  ]
                    .filter(Boolean)
                    .join(", ")}
                </td>
                <td class="code">{instruction.text}</td>
                <td>{formatLocation(instruction)}</td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </>
  );
}

export function Tabs({
  names,
  current,
  selectTab,
}: {
  names: string[];
  current: string;
  selectTab(name: string): void;
}): JSX.Element {
  return (
    <div role="tablist">
      {names.map((name) => (
        <button
          type="button"
          role="tab"
          key={name}
          aria-selected={name === current}
          onClick={() => selectTab(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

const panels = {
  "Source markers": SourceMarkers,
  "Inline functions": InlineFunctions,
  Statistics,
  "Register accesses": RegisterAccesses,
};

export function Panels(props: Props): JSX.Element {
  const [current, setCurrent] = useState("Source markers");
  const Panel = panels[current as keyof typeof panels];
  return (
    <section class="panels">
      <Tabs names={Object.keys(panels)} current={current} selectTab={setCurrent} />
      <div role="tabpanel">
        <Panel {...props} />
      </div>
    </section>
  );
}
