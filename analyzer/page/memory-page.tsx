// The "Registers and memory" page: register pressure, and the lane addresses of each access.
import { scaleLinear } from "d3-scale";
import { area, curveStepAfter } from "d3-shape";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { MetricValue } from "./cell";
import { Card, Plot } from "./charts";
import { getColumn } from "./columns";
import {
  computeMax,
  formatAddress,
  formatLocation,
  formatNumber,
  formatUncertainty,
} from "./format";
import { appendIndex, getInlineFrames, isLibraryFile } from "./listing";
import type { AccessPattern, Instruction, PageKernel } from "./report-types";

interface Props {
  kernel: PageKernel;
  /** Shows these instructions on the Source page. */
  showInSourcePage(indices: number[]): void;
}

function RegisterPressure({ kernel, showInSourcePage }: Props): JSX.Element {
  const { instructions, resources } = kernel.analysis;
  const liveCounts = instructions.map((instruction) => instruction.live_registers ?? 0);
  const peakIndex = liveCounts.indexOf(computeMax(liveCounts));
  const x = scaleLinear([0, liveCounts.length], [0, 1]);
  const y = scaleLinear([0, resources.registers ?? 1], [0, 1]);
  const buildPath = area<number>(
    (_, index) => x(index),
    () => y(0),
    (count) => y(count),
  ).curve(curveStepAfter);
  return (
    <Card title="Live registers by address">
      <Plot
        x={x}
        y={y}
        width={1300}
        label="Address"
        formatX={(index) => formatAddress(16 * index)}
        renderData={() => [
          <path class="area" d={buildPath([...liveCounts, 0]) ?? ""} />,
          <circle cx={x(peakIndex)} cy={y(liveCounts[peakIndex] ?? 0)} r={4} />,
        ]}
      />
      <p>
        {`${resources.registers} registers are allocated. At most ${liveCounts[peakIndex]} are live, at `}
        <button type="button" class="link-button" onClick={() => showInSourcePage([peakIndex])}>
          {formatLocation(instructions[peakIndex] ?? {}) || formatAddress(16 * peakIndex)}
        </button>
      </p>
    </Card>
  );
}

/** Each table row covers 128 bytes: the 32 shared-memory banks, or a cache line of 4 sectors. */
function LaneTable({
  lanes,
  bytes,
  isShared,
}: {
  lanes: (number | null)[];
  bytes: number;
  isShared: boolean;
}): JSX.Element {
  const lanesByWord = new Map<number, number[]>();
  lanes.forEach((offset, lane) => {
    for (let byte = 0; offset !== null && byte < bytes; byte += 4)
      appendIndex(lanesByWord, Math.floor((offset + byte) / 4), lane);
  });
  const cacheLines = [
    ...new Set([...lanesByWord.keys()].map((word) => Math.floor(word / 32))),
  ].sort((a, b) => a - b);
  const wordColumns = [...Array(32).keys()];
  const isFetched = (word: number): boolean =>
    !isShared &&
    wordColumns
      .slice(0, 8)
      .some((wordInSector) => lanesByWord.has(8 * Math.floor(word / 8) + wordInSector));
  return (
    <table class={isShared ? "lanes" : "lanes sectors"}>
      <thead>
        <tr>
          <th>{isShared ? "bank" : "bytes"}</th>
          {isShared
            ? wordColumns.map((bank) => <th key={bank}>{bank}</th>)
            : wordColumns
                .slice(0, 4)
                .map((sector) => <th key={sector} colSpan={8}>{`sector ${sector}`}</th>)}
        </tr>
      </thead>
      <tbody>
        {cacheLines.map((cacheLine) => (
          <tr key={cacheLine}>
            <th>{formatNumber(128 * cacheLine)}</th>
            {wordColumns.map((column) => {
              const wordLanes = lanesByWord.get(32 * cacheLine + column);
              return (
                <td
                  key={column}
                  class={wordLanes ? "used" : isFetched(32 * cacheLine + column) ? "unused" : ""}
                  title={wordLanes && `lanes ${wordLanes.join(", ")}`}
                >
                  {wordLanes && (wordLanes.length > 1 ? `${wordLanes[0]}+` : wordLanes[0])}
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface AccessGroup {
  indices: number[];
  instruction: Instruction;
  space: string;
  pattern: AccessPattern;
  location: string;
}

/** Groups the unrolled copies of each access, and sorts the groups by descending excess cost. */
function groupAccesses(kernel: PageKernel): AccessGroup[] {
  const groups = new Map<string, AccessGroup>();
  kernel.analysis.instructions.forEach((instruction, index) => {
    for (const [space, pattern] of Object.entries(instruction.access?.patterns ?? {})) {
      if (space !== "global" && space !== "shared") continue;
      const location = formatLocation(
        getInlineFrames(instruction).find(({ file }) => !isLibraryFile(file)) ?? {},
      );
      const key = [
        location,
        space,
        instruction.access?.operation,
        instruction.access?.bytes,
        pattern.value,
      ].join();
      groups.set(
        key,
        groups.get(key) ?? {
          indices: [],
          instruction,
          space,
          pattern,
          location: location || formatAddress(instruction.offset),
        },
      );
      groups.get(key)?.indices.push(index);
    }
  });
  const getExcessCost = ({ indices, space }: AccessGroup): number =>
    getColumn(space === "shared" ? "wavefronts_excessive" : "sectors_excessive").computeCell(
      kernel,
      indices,
    ).value ?? 0;
  return [...groups.values()].sort((a, b) => getExcessCost(b) - getExcessCost(a));
}

export function MemoryPage({ kernel, showInSourcePage }: Props): JSX.Element {
  const accesses = useMemo(() => groupAccesses(kernel), [kernel]);
  const [selectedIndex, setSelectedIndex] = useState(0);
  const selectedAccess = accesses[selectedIndex];
  return (
    <div class="cards two-columns">
      {kernel.analysis.level === "sass" && (
        <div class="full-width">
          <RegisterPressure kernel={kernel} showInSourcePage={showInSourcePage} />
        </div>
      )}
      <Card title="Accesses">
        <table>
          <thead>
            <tr>
              <th>Line</th>
              <th>Access</th>
              <th>Lanes</th>
              <th class="number">Cost</th>
              <th class="number">Ideal</th>
            </tr>
          </thead>
          <tbody>
            {accesses.map(({ indices, instruction, space, pattern, location }, accessIndex) => (
              <tr class={accessIndex === selectedIndex ? "linked" : ""}>
                <td>
                  <button
                    type="button"
                    class="link-button"
                    onClick={() => showInSourcePage(indices)}
                  >
                    {location}
                  </button>
                </td>
                <td>
                  <button
                    type="button"
                    class="link-button"
                    onClick={() => setSelectedIndex(accessIndex)}
                  >{`${space} ${instruction.access?.operation} of ${instruction.access?.bytes} B`}</button>
                </td>
                <td>{pattern.value ?? "data-dependent"}</td>
                {["", "_ideal"].map((suffix) => (
                  <td key={suffix} class="number">
                    <MetricValue
                      cell={getColumn(
                        (space === "shared" ? "wavefronts" : "sectors") + suffix,
                      ).computeCell(kernel, indices)}
                      formatValue={(value) => formatNumber(value, true)}
                    />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Card>
      {selectedAccess && (
        <Card
          title={`Lane addresses at ${selectedAccess.location}, relative to the first`}
          uncertainty={selectedAccess.pattern}
        >
          {selectedAccess.pattern.lanes ? (
            <LaneTable
              lanes={selectedAccess.pattern.lanes}
              bytes={selectedAccess.instruction.access?.bytes ?? 4}
              isShared={selectedAccess.space === "shared"}
            />
          ) : (
            <p>{formatUncertainty(selectedAccess.pattern)}</p>
          )}
          <p class="muted">
            {selectedAccess.space === "shared"
              ? "Accesses to different words of one bank (column) are serialized."
              : "Highlighted empty words are fetched but unused."}
          </p>
        </Card>
      )}
    </div>
  );
}
