// Renders a predicted value with its basis marker and, if available, the measured value.
import type { JSX } from "preact";
import type { Cell } from "./columns";
import { basisMarkers, formatUncertainty } from "./format";

interface Props {
  cell: Cell;
  formatValue(value: number, isMeasured: boolean): string;
}

export function MetricValue({ cell, formatValue }: Props): JSX.Element {
  return (
    <span class={`value ${cell.basis}`} title={formatUncertainty(cell)}>
      {basisMarkers[cell.basis]}
      {cell.value !== null && formatValue(cell.value, false)}
      {cell.measured !== undefined && (
        <span
          class={cell.isRefuted ? "refuted" : "measured"}
          title={cell.isRefuted ? "measured; refutes the prediction" : "measured"}
        >
          {` ${cell.isRefuted ? "≠" : basisMarkers.measured}${formatValue(cell.measured, true)}`}
        </span>
      )}
    </span>
  );
}
