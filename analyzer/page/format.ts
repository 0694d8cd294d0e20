// Formatting of numbers and source locations, and numeric helpers.
import type { Basis, Uncertainty } from "./report";
import type { SourceLocation } from "./report-types";

const fullFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const compactFormat = new Intl.NumberFormat("en", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

export function formatNumber(value: number | null, abbreviate = false): string {
  return value === null ? "?" : (abbreviate ? compactFormat : fullFormat).format(value);
}

export function formatPercent(fraction: number): string {
  return `${fullFormat.format(100 * fraction)}%`;
}

export function formatDuration(nanoseconds: number | null): string {
  if (nanoseconds === null) return "?";
  return nanoseconds < 1e6
    ? `${fullFormat.format(nanoseconds / 1e3)} µs`
    : `${fullFormat.format(nanoseconds / 1e6)} ms`;
}

export function formatAddress(offset: number): string {
  return offset.toString(16).padStart(4, "0");
}

export function formatLocation(location: Partial<SourceLocation>): string {
  return location.file === undefined ? "" : `${location.file.split("/").at(-1)}:${location.line}`;
}

/** The prefix that marks a value's basis, ordered from the most to the least certain basis. */
export const basisMarkers: Record<Basis, string> = {
  exact: "",
  measured: "•",
  assumed: "*",
  estimated: "~",
  unknown: "?",
};

export function formatUncertainty({ basis, premise, cause }: Uncertainty): string {
  return [basis, premise ?? cause].filter(Boolean).join(": ");
}

export function computeSum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** Returns the maximum of `values` and 0. Unlike `Math.max(...values)`, it accepts any length. */
export function computeMax(values: Iterable<number>): number {
  let maximum = 0;
  for (const value of values) maximum = Math.max(maximum, value);
  return maximum;
}
