// Row search by text or by metric value.
import type { Column } from "./columns";
import type { Listing } from "./listing";

const suffixMultipliers: Record<string, number> = { "": 1, "%": 1, k: 1e3, m: 1e6, g: 1e9, b: 1e9 };

/**
 * Returns a predicate on row indices. A `query` such as ">= 5", "> 2k" or "> 10%" compares the
 * value in `column`; any other query is a case-insensitive substring of the row's text.
 */
export function createRowMatcher(
  query: string,
  listing: Listing,
  column: Column,
): (rowIndex: number) => boolean {
  const [, operator, digits, suffix = ""] =
    /^\s*(<=|>=|==?|!=|<|>)\s*([\d,.]+)\s*([%kmgb]?)\s*$/.exec(query.toLowerCase()) ?? [];
  if (operator === undefined || digits === undefined)
    return (rowIndex) =>
      listing.rows[rowIndex]?.text.toLowerCase().includes(query.toLowerCase()) ?? false;
  const unitValue =
    suffix === "%" || column.kind === "share" ? (listing.computeTotal(column).value ?? 0) / 100 : 1;
  const threshold =
    Number(digits.replaceAll(",", "")) * (suffixMultipliers[suffix] ?? 1) * unitValue;
  const { cells } = listing.getColumnCells(column);
  return (rowIndex) => {
    const value = cells[rowIndex]?.value;
    if (value === null || value === undefined || listing.rows[rowIndex]?.indices.length === 0)
      return false;
    if (operator === "!=") return value !== threshold;
    return operator.includes(value < threshold ? "<" : value > threshold ? ">" : "=");
  };
}

/** Returns the index of the first matching row after `startRow` in `direction`, wrapping around. */
export function findNextMatch(
  listing: Listing,
  startRow: number,
  direction: 1 | -1,
  isMatch: (rowIndex: number) => boolean,
): number | undefined {
  const { length } = listing.rows;
  const origin = startRow < 0 && direction < 0 ? 0 : startRow;
  for (let step = 1; step <= length; step++) {
    const rowIndex = (origin + direction * step + length) % length;
    if (isMatch(rowIndex)) return rowIndex;
  }
  return undefined;
}

/** Returns the index of the row with the highest (`sign` 1) or lowest (-1) nonzero value. */
export function findExtremeRow(listing: Listing, column: Column, sign: 1 | -1): number | undefined {
  const { cells } = listing.getColumnCells(column);
  let bestRow: number | undefined;
  cells.forEach(({ value }, rowIndex) => {
    if (value && (bestRow === undefined || sign * value > sign * (cells[bestRow]?.value ?? 0)))
      bestRow = rowIndex;
  });
  return bestRow;
}
