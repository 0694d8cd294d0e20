// Display settings of the Source page, and their persistence in the browser's local storage.
import { useState } from "preact/hooks";

/** Saved profiles contain these keys, so renaming one discards the user's stored value. */
export interface Settings {
  layout: string;
  /** IDs of the visible columns. */
  shown: string[];
  /** IDs of the columns that do not scroll horizontally. */
  frozen: string[];
  /** ID of the column used for navigation, numeric search and the heatmap. */
  metric: string;
  percent: boolean;
  /** Whether numbers are abbreviated, as in "14.7M". */
  short: boolean;
  /** Whether percentages are relative to the row's file instead of the kernel. */
  byFile: boolean;
}

export const defaultSettings: Settings = {
  layout: "Source and SASS",
  shown: [
    "samples",
    "executed",
    "sectors_excessive",
    "wavefronts_excessive",
    "live_registers",
    "avg_threads_on",
    "access",
    "pattern",
  ],
  frozen: [],
  metric: "samples",
  percent: false,
  short: true,
  byFile: false,
};

/**
 * Like `useState`, but persists the value under `key`. If the browser denies local storage to
 * file: URLs, the value is kept in memory only.
 */
export function useLocalStorage<T>(key: string, initialValue: T): [T, (value: T) => void] {
  const [value, setValue] = useState<T>(() => {
    try {
      return JSON.parse(localStorage.getItem(`warplint.${key}`) ?? "null") ?? initialValue;
    } catch {
      return initialValue;
    }
  });
  const storeValue = (newValue: T): void => {
    setValue(newValue);
    try {
      localStorage.setItem(`warplint.${key}`, JSON.stringify(newValue));
    } catch (error) {
      console.warn(error);
    }
  };
  return [value, storeValue];
}
