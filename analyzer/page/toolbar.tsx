// The toolbar of the Source page: layout, navigation, search and display settings.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { columns, getColumn } from "./columns";
import type { Listing } from "./listing";
import { createRowMatcher, findExtremeRow, findNextMatch } from "./search";
import { defaultSettings, type Settings, useLocalStorage } from "./settings";

interface Props {
  layouts: string[];
  settings: Settings;
  setSettings(settings: Settings): void;
  /** The listing of the active pane, in which navigation and search operate. */
  listing: Listing;
  focusedRow: number;
  goToRow(row: number): void;
}

function ColumnChooser({
  settings,
  setSettings,
}: Pick<Props, "settings" | "setSettings">): JSX.Element {
  const renderCheckbox = (
    settingKey: "shown" | "frozen",
    id: string,
    label: string,
  ): JSX.Element => (
    <input
      type="checkbox"
      aria-label={label}
      checked={settings[settingKey].includes(id)}
      onChange={() =>
        setSettings({
          ...settings,
          [settingKey]: [...new Set(settings[settingKey]).symmetricDifference(new Set([id]))],
        })
      }
    />
  );
  return (
    <details>
      <summary>Columns</summary>
      <div class="menu">
        <table>
          <thead>
            <tr>
              <th>Column</th>
              <th>Show</th>
              <th>Freeze</th>
            </tr>
          </thead>
          <tbody>
            {columns.map(({ id, title }) => (
              <tr key={id}>
                <td>{title}</td>
                <td>{renderCheckbox("shown", id, `Show ${title}`)}</td>
                <td>{renderCheckbox("frozen", id, `Freeze ${title}`)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </details>
  );
}

function Profiles({ settings, setSettings }: Pick<Props, "settings" | "setSettings">): JSX.Element {
  const [profiles, setProfiles] = useLocalStorage<[string, Settings][]>("profiles", []);
  const [name, setName] = useState("");
  const omitProfile = (omittedName: string): [string, Settings][] =>
    profiles.filter(([profileName]) => profileName !== omittedName);
  return (
    <details>
      <summary>Profiles</summary>
      <div class="menu">
        <p>
          <button type="button" onClick={() => setSettings(defaultSettings)}>
            Default
          </button>
        </p>
        {profiles.map(([profileName, profile]) => (
          <p key={profileName}>
            <button type="button" onClick={() => setSettings({ ...defaultSettings, ...profile })}>
              {profileName}
            </button>
            <button
              type="button"
              aria-label={`Delete ${profileName}`}
              onClick={() => setProfiles(omitProfile(profileName))}
            >
              ×
            </button>
          </p>
        ))}
        <p>
          <input
            aria-label="Profile name"
            placeholder="Name"
            value={name}
            onInput={(event) => setName(event.currentTarget.value)}
          />
          <button
            type="button"
            disabled={name === ""}
            onClick={() => setProfiles([...omitProfile(name), [name, settings]])}
          >
            Save
          </button>
        </p>
      </div>
    </details>
  );
}

export function Toolbar({
  layouts,
  settings,
  setSettings,
  listing,
  focusedRow,
  goToRow,
}: Props): JSX.Element {
  const [searchFailed, setSearchFailed] = useState(false);
  const column = getColumn(settings.metric);
  const goToResult = (resultRow: number | undefined): void => {
    setSearchFailed(resultRow === undefined);
    if (resultRow !== undefined) goToRow(resultRow);
  };
  const searchRows = (query: string, direction: 1 | -1): void =>
    goToResult(
      findNextMatch(listing, focusedRow, direction, createRowMatcher(query, listing, column)),
    );
  const renderBooleanSelect = (
    key: "percent" | "short" | "byFile",
    label: string,
    falseLabel: string,
    trueLabel: string,
  ): JSX.Element => (
    <select
      aria-label={label}
      value={settings[key] ? trueLabel : falseLabel}
      onChange={(event) =>
        setSettings({ ...settings, [key]: event.currentTarget.value === trueLabel })
      }
    >
      <option>{falseLabel}</option>
      <option>{trueLabel}</option>
    </select>
  );
  return (
    <div class="toolbar">
      <select
        aria-label="View"
        value={settings.layout}
        onChange={(event) => setSettings({ ...settings, layout: event.currentTarget.value })}
      >
        {layouts.map((layout) => (
          <option key={layout}>{layout}</option>
        ))}
      </select>
      <label>
        {"Navigate by "}
        <select
          class="metric-select"
          value={settings.metric}
          onChange={(event) => setSettings({ ...settings, metric: event.currentTarget.value })}
        >
          {columns
            .filter(({ kind }) => kind !== "text")
            .map(({ id, title }) => (
              <option key={id} value={id}>
                {title}
              </option>
            ))}
        </select>
      </label>
      <span>
        <button
          type="button"
          title="Previous"
          aria-label="Previous"
          onClick={() => searchRows("> 0", -1)}
        >
          ↑
        </button>
        <button type="button" title="Next" aria-label="Next" onClick={() => searchRows("> 0", 1)}>
          ↓
        </button>
        <button type="button" onClick={() => goToResult(findExtremeRow(listing, column, 1))}>
          Highest
        </button>
        <button type="button" onClick={() => goToResult(findExtremeRow(listing, column, -1))}>
          Lowest
        </button>
      </span>
      <input
        type="search"
        aria-label="Find"
        aria-invalid={searchFailed}
        placeholder="Find text, or >= 5"
        onKeyDown={(event) =>
          event.key === "Enter" && searchRows(event.currentTarget.value, event.shiftKey ? -1 : 1)
        }
      />
      {renderBooleanSelect("percent", "Counts", "Absolute", "Percent")}
      {renderBooleanSelect("short", "Numbers", "Full", "Short")}
      {renderBooleanSelect("byFile", "Relative to", "Kernel total", "File total")}
      <ColumnChooser settings={settings} setSettings={setSettings} />
      <Profiles settings={settings} setSettings={setSettings} />
    </div>
  );
}
