// Renders a listing as a virtualized table: only the rows near the viewport are in the DOM.
import type { CSSProperties, JSX } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { MetricValue } from "./cell";
import { type Cell, type Column, columns, getColumn } from "./columns";
import { formatNumber, formatPercent } from "./format";
import { Gutter, getRegisterLinks, gutterWidth, rowHeight } from "./gutter";
import { Heatmap } from "./heatmap";
import type { Listing, Row } from "./listing";
import type { Settings } from "./settings";

/** The selected instructions. Panes that do not own the selection highlight the linked rows. */
export interface Selection {
  /** The selected row range, if the selection was made in a pane. */
  rows?: { listing: Listing; anchor: number; focus: number };
  indices: number[];
}

export function getRowsInRange({ anchor, focus }: { anchor: number; focus: number }): number[] {
  return Array.from(
    { length: Math.abs(anchor - focus) + 1 },
    (_, offset) => Math.min(anchor, focus) + offset,
  );
}

export function selectRows(listing: Listing, focus: number, anchor = focus): Selection {
  return {
    rows: { listing, anchor, focus },
    indices: [
      ...new Set(
        getRowsInRange({ anchor, focus }).flatMap((row) => listing.rows[row]?.indices ?? []),
      ),
    ],
  };
}

interface Props {
  listing: Listing;
  settings: Settings;
  selection: Selection;
  register: string | undefined;
  setSelection(selection: Selection): void;
  toggleRegister(name: string): void;
}

const overscanRowCount = 10;
const headerHeight = 74;

function InstructionText({
  text,
  register,
  toggleRegister,
}: {
  text: string;
  register: string | undefined;
  toggleRegister(name: string): void;
}): JSX.Element {
  const parts = text.split(/(\bU?[RP]\d+\b|%[a-z]+\d+\b)/);
  const tokens = parts.map((part, partIndex) =>
    partIndex % 2 === 0 ? (
      part
    ) : (
      <button
        type="button"
        tabIndex={-1}
        class={part === register ? "token selected" : "token"}
        onClick={() => toggleRegister(part)}
      >
        {part}
      </button>
    ),
  );
  return <span>{tokens}</span>;
}

export function Pane({
  listing,
  settings,
  selection,
  register,
  setSelection,
  toggleRegister,
}: Props): JSX.Element {
  const { rows } = listing;
  const tableRef = useRef<HTMLTableElement>(null);
  const [scrollTop, setScrollTop] = useState(0);
  const [resizeOffset, setResizeOffset] = useState(0);
  const textWidth = Math.max(
    (listing.view === "Source" ? 460 : 300) +
      (settings.layout === listing.view ? 260 : 0) +
      resizeOffset,
    120,
  );
  const [toggledRows, setToggledRows] = useState(new Set<number>());
  const isCollapsed = (index: number): boolean =>
    rows[index]?.group !== undefined && rows[index].group.isCollapsed !== toggledRows.has(index);
  const toggleGroups = (...indices: number[]): void =>
    setToggledRows(toggledRows.symmetricDifference(new Set(indices)));
  const visibleRows = useMemo(() => {
    const rowIndices: number[] = [];
    for (
      let index = 0;
      index < rows.length;
      index = isCollapsed(index) ? (rows[index]?.group?.end ?? 0) : index + 1
    )
      rowIndices.push(index);
    return rowIndices;
  }, [listing, toggledRows]);

  const ownSelection = selection.rows?.listing === listing ? selection.rows : undefined;
  const selectedIndices = useMemo(() => new Set(selection.indices), [selection]);
  const isLinked = (row: Row): boolean => row.indices.some((index) => selectedIndices.has(index));
  const focusedRow = useMemo(
    () => ownSelection?.focus ?? rows.findIndex(isLinked),
    [listing, selection],
  );
  useLayoutEffect(() => {
    const collapsedAncestors = visibleRows.filter(
      (index) =>
        index < focusedRow && isCollapsed(index) && focusedRow < (rows[index]?.group?.end ?? 0),
    );
    if (ownSelection && collapsedAncestors.length > 0) return toggleGroups(...collapsedAncestors);
    const table = tableRef.current;
    if (!table) return;
    const scrollTargetRow =
      focusedRow < 0 ? rows.findIndex((row) => row.indices.length > 0) : focusedRow;
    const y = visibleRows.findLastIndex((index) => index <= scrollTargetRow) * rowHeight;
    const viewportHeight = table.clientHeight - headerHeight - rowHeight;
    const isNearViewport =
      y > table.scrollTop - 2 * rowHeight && y < table.scrollTop + viewportHeight + 2 * rowHeight;
    table.scrollTop = isNearViewport
      ? Math.min(Math.max(table.scrollTop, y - viewportHeight), y)
      : y - viewportHeight / 3;
    setScrollTop(table.scrollTop);
  }, [
    selection,
    listing,
    ownSelection && !visibleRows.includes(focusedRow)
      ? toggledRows
      : visibleRows.includes(focusedRow),
  ]);
  useEffect(() => setToggledRows(new Set()), [listing]);

  const handleKeyDown = (event: KeyboardEvent): void => {
    const rowsPerPage = Math.floor((tableRef.current?.clientHeight ?? 0) / rowHeight) - 4;
    const stepByKey: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: rowsPerPage,
      PageUp: -rowsPerPage,
      End: rows.length,
      Home: -rows.length,
    };
    const step = stepByKey[event.key];
    if (step !== undefined) {
      const visibleIndex = Math.min(
        Math.max(visibleRows.findLastIndex((index) => index <= focusedRow) + step, 0),
        visibleRows.length - 1,
      );
      setSelection(
        selectRows(
          listing,
          visibleRows[visibleIndex] ?? 0,
          event.shiftKey ? ownSelection?.anchor : undefined,
        ),
      );
    } else if (
      rows[focusedRow]?.group &&
      event.key === (isCollapsed(focusedRow) ? "ArrowRight" : "ArrowLeft")
    )
      toggleGroups(focusedRow);
    else return;
    event.preventDefault();
  };

  const visibleColumns = useMemo(
    () =>
      [true, false].flatMap((isFrozen) =>
        columns.filter(
          ({ id }) => settings.shown.includes(id) && settings.frozen.includes(id) === isFrozen,
        ),
      ),
    [settings],
  );
  const numberWidth =
    (settings.short || settings.percent ? 78 : 112) * (listing.kernel.measured ? 1.7 : 1);
  const widths = [
    72,
    textWidth,
    ...(listing.isInstructionListing ? [gutterWidth] : []),
    ...visibleColumns.map(({ kind }) => (kind === "text" ? 190 : numberWidth)),
  ];
  const fixedColumnCount = widths.length - visibleColumns.length;
  const getCellStyle = (columnIndex: number): CSSProperties => ({
    width: `${widths[columnIndex]}px`,
    ...(columnIndex < fixedColumnCount ||
    settings.frozen.includes(visibleColumns[columnIndex - fixedColumnCount]?.id ?? "")
      ? {
          position: "sticky",
          zIndex: 1,
          left: `${widths.slice(0, columnIndex).reduce((a, b) => a + b, 0)}px`,
        }
      : {}),
  });

  const renderMetricCell = (column: Column, index: number, columnIndex: number): JSX.Element => {
    const row = rows[index] as Row;
    const { cells, maxValue } = listing.getColumnCells(column);
    const indices = isCollapsed(index) || row.isHeading ? (row.group?.indices ?? []) : row.indices;
    const cell =
      indices === row.indices ? (cells[index] as Cell) : listing.computeTotal(column, indices);
    const totalCell = listing.computeTotal(column, settings.byFile ? row.fileIndices : undefined);
    const formatValue = (value: number, isMeasured: boolean): string => {
      const totalValue = isMeasured ? totalCell.measured : totalCell.value;
      return totalValue &&
        (column.kind === "share" || (column.kind === "count" && settings.percent))
        ? formatPercent(value / totalValue)
        : formatNumber(value, settings.short);
    };
    const minValue = column.kind === "share" ? 0.0005 : 0;
    const isEmpty =
      indices.length === 0 || (cell.value !== null && cell.value <= minValue && !cell.measured);
    return (
      <td
        data-column={column.id}
        class={column.kind === "text" ? "cell" : "cell number"}
        style={getCellStyle(columnIndex)}
        title={cell.text}
      >
        {indices === row.indices && !isEmpty && (
          <i style={{ width: `${(100 * (cell.value ?? 0)) / (maxValue || 1)}%` }} />
        )}
        {cell.text ?? (!isEmpty && <MetricValue cell={cell} formatValue={formatValue} />)}
      </td>
    );
  };

  const links = useMemo(
    () =>
      listing.isInstructionListing
        ? getRegisterLinks(listing, rows[focusedRow]?.indices[0], register)
        : [],
    [listing, focusedRow, register],
  );
  const heatmapValues = useMemo(() => {
    const column = getColumn(settings.metric);
    return visibleRows.map(
      (index) =>
        (isCollapsed(index)
          ? listing.computeTotal(column, rows[index]?.group?.indices)
          : listing.getColumnCells(column).cells[index]
        )?.value ?? 0,
    );
  }, [visibleRows, settings.metric]);
  const firstRenderedIndex = Math.max(Math.floor(scrollTop / rowHeight) - overscanRowCount, 0);
  const [firstSelectedRow, lastSelectedRow] = ownSelection
    ? [
        Math.min(ownSelection.anchor, ownSelection.focus),
        Math.max(ownSelection.anchor, ownSelection.focus),
      ]
    : [0, -1];
  const getRowId = (index: number): string => `${listing.view}-${index}`;
  const titles = [
    "#",
    listing.view,
    ...(listing.isInstructionListing ? ["Register Links"] : []),
    ...visibleColumns.map(({ title }) => title),
  ];

  return (
    <div class={listing.view === "Source" ? "pane source" : "pane"}>
      <table
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA's grid pattern is a table with this role.
        role="grid"
        aria-label={listing.view}
        aria-rowcount={visibleRows.length}
        aria-activedescendant={focusedRow < 0 ? undefined : getRowId(focusedRow)}
        tabIndex={0}
        ref={tableRef}
        onKeyDown={handleKeyDown}
        onScroll={(event) => setScrollTop(event.currentTarget.scrollTop)}
      >
        <thead>
          <tr class="row header" style={{ height: `${headerHeight}px` }}>
            {titles.map((title, columnIndex) => (
              <th class="cell" style={getCellStyle(columnIndex)} title={title}>
                {title}
                {columnIndex === 1 && (
                  <span
                    class="resize-handle"
                    onPointerDown={(event) =>
                      event.currentTarget.setPointerCapture(event.pointerId)
                    }
                    onPointerMove={(event) =>
                      event.buttons === 1 && setResizeOffset(resizeOffset + event.movementX)
                    }
                  />
                )}
              </th>
            ))}
          </tr>
        </thead>
        {rows.length === 0 && (
          <caption class="muted">
            The {listing.view} view needs line information, which this kernel lacks: compile with
            -lineinfo.
          </caption>
        )}
        <tbody
          style={{
            height: `${visibleRows.length * rowHeight}px`,
            paddingTop: `${firstRenderedIndex * rowHeight}px`,
          }}
        >
          {visibleRows
            .slice(
              firstRenderedIndex,
              firstRenderedIndex + 2 * overscanRowCount + Math.ceil(window.innerHeight / rowHeight),
            )
            .map((index) => {
              const row = rows[index] as Row;
              const isSelected = index >= firstSelectedRow && index <= lastSelectedRow;
              const mostSevereFinding =
                row.findings?.find((finding) => finding.severity === "warning") ??
                row.findings?.[0];
              return (
                <tr
                  key={index}
                  id={getRowId(index)}
                  aria-selected={isSelected}
                  aria-expanded={row.group && !isCollapsed(index)}
                  class={`row ${!ownSelection && isLinked(row) ? "linked" : ""} ${row.isHeading ? "heading" : ""}`}
                  onMouseDown={(event) =>
                    setSelection(
                      selectRows(listing, index, event.shiftKey ? ownSelection?.anchor : undefined),
                    )
                  }
                >
                  <td class="cell label" style={getCellStyle(0)}>
                    {mostSevereFinding && (
                      <b class={mostSevereFinding.severity} title={mostSevereFinding.message}>
                        ▲
                      </b>
                    )}
                    {row.label}
                    <button
                      type="button"
                      tabIndex={-1}
                      class="fold"
                      disabled={!row.group}
                      aria-label="Fold"
                      onClick={() => toggleGroups(index)}
                    >
                      {row.group && (isCollapsed(index) ? "▸" : "▾")}
                    </button>
                  </td>
                  <td class="cell code" style={getCellStyle(1)} title={row.warning ?? row.text}>
                    {row.warning && <b class="warning">{`${row.warning}: `}</b>}
                    {listing.isInstructionListing ? (
                      <InstructionText
                        text={row.text}
                        register={register}
                        toggleRegister={toggleRegister}
                      />
                    ) : (
                      row.text
                    )}
                  </td>
                  {listing.isInstructionListing && (
                    <td class="cell gutter" style={getCellStyle(2)}>
                      <Gutter links={links} index={row.indices[0] ?? -1} />
                    </td>
                  )}
                  {visibleColumns.map((column, columnIndex) =>
                    renderMetricCell(column, index, fixedColumnCount + columnIndex),
                  )}
                </tr>
              );
            })}
        </tbody>
      </table>
      <Heatmap
        values={heatmapValues}
        goToRow={(visibleIndex) =>
          setSelection(selectRows(listing, visibleRows[visibleIndex] ?? 0))
        }
      />
    </div>
  );
}
