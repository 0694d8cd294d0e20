// The Kernels page: a sortable, filterable table of all kernels.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { formatDuration, formatNumber } from "./format";
import type { PageRow } from "./report-types";

const maxRowCount = 500;
const formatRatio = (value: number | null): string =>
  value === 0 ? "" : `${formatNumber(value)}${value === null ? "" : "×"}`;

const kernelColumns: [keyof PageRow, string, (row: PageRow) => string][] = [
  [
    "nanoseconds",
    "Time",
    (row) => (row.nanoseconds === null ? "?" : `~${formatDuration(row.nanoseconds)}`),
  ],
  ["bound", "Bound", (row) => row.bound],
  ["occupancy", "Occupancy", (row) => `${formatNumber(row.occupancy)}%`],
  ["registers", "Registers", (row) => formatNumber(row.registers)],
  ["sectors", "Sectors vs. ideal", (row) => formatRatio(row.sectors)],
  ["wavefronts", "Wavefronts vs. ideal", (row) => formatRatio(row.wavefronts)],
  ["warnings", "Warnings", (row) => String(row.warnings || "")],
  ["guessed", "Launch", (row) => (row.guessed ? "inferred" : "specified")],
];

export function formatKernelTitle({ name, label }: PageRow): string {
  return label ? `${name} (${label})` : name;
}

export function KernelsPage({
  rows,
  openKernel,
}: {
  rows: PageRow[];
  openKernel(index: number): void;
}): JSX.Element {
  const [[sortKey, sortDirection], setSortOrder] = useState<[keyof PageRow, number]>([
    "nanoseconds",
    -1,
  ]);
  const [filter, setFilter] = useState("");
  const filteredRows = [...rows.entries()]
    .filter(([, row]) => formatKernelTitle(row).toLowerCase().includes(filter.toLowerCase()))
    .sort(
      ([, a], [, b]) =>
        sortDirection *
        (Number((a[sortKey] ?? -1) > (b[sortKey] ?? -1)) -
          Number((a[sortKey] ?? -1) < (b[sortKey] ?? -1))),
    );
  const renderHeader = (columnKey: keyof PageRow, title: string): JSX.Element => (
    <th
      key={columnKey}
      class={columnKey === "name" ? "" : "number"}
      aria-sort={
        columnKey === sortKey ? (sortDirection > 0 ? "ascending" : "descending") : undefined
      }
    >
      <button
        type="button"
        class="link-button"
        onClick={() => setSortOrder([columnKey, columnKey === sortKey ? -sortDirection : -1])}
      >
        {title}
      </button>
    </th>
  );
  return (
    <div class="table-page">
      <input
        type="search"
        aria-label="Filter"
        placeholder="Filter by name"
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <table>
        <thead>
          <tr>
            {renderHeader("name", "Kernel")}
            {kernelColumns.map(([columnKey, title]) => renderHeader(columnKey, title))}
          </tr>
        </thead>
        <tbody>
          {filteredRows.slice(0, maxRowCount).map(([index, row]) => (
            <tr key={index}>
              <td>
                <button type="button" class="link-button" onClick={() => openKernel(index)}>
                  {formatKernelTitle(row)}
                </button>
              </td>
              {kernelColumns.map(([columnKey, , formatValue]) => (
                <td key={columnKey} class="number">
                  {formatValue(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {filteredRows.length > maxRowCount && (
        <p class="muted">{`Sort or filter to see the other ${formatNumber(filteredRows.length - maxRowCount)}.`}</p>
      )}
    </div>
  );
}
