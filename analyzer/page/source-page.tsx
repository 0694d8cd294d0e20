// The Source page: one or two linked panes, a toolbar and the panels.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Listing, type View } from "./listing";
import { Pane, type Selection, selectRows } from "./pane";
import { Panels } from "./panels";
import type { Report } from "./report";
import type { PageKernel, PageSource } from "./report-types";
import { defaultSettings, useLocalStorage } from "./settings";
import { Toolbar } from "./toolbar";

interface Props {
  report: Report;
  kernel: PageKernel;
  selection: Selection;
  setSelection(selection: Selection): void;
}

const layouts = ["Source and SASS", "Source and PTX", "PTX and SASS", "Source", "PTX", "SASS"];

export function SourcePage({ report, kernel, selection, setSelection }: Props): JSX.Element {
  const [storedSettings, setSettings] = useLocalStorage("settings", defaultSettings);
  const [register, setRegister] = useState<string>();
  const getSource = (file: string): PageSource | undefined =>
    report.sources.get(new Map(kernel.sources).get(file) ?? "");
  const listings = useMemo(() => new Map<View, Listing>(), [kernel]);
  const getListing = (view: View): Listing => {
    if (!listings.has(view)) listings.set(view, new Listing(kernel, view, getSource));
    return listings.get(view) as Listing;
  };
  const isSass = kernel.analysis.level === "sass";
  const availableLayouts = layouts.filter(
    (layout) =>
      (isSass || !layout.includes("SASS")) &&
      (kernel.sources.length > 0 || layout === (isSass ? "SASS" : "PTX")),
  );
  const settings = useMemo(
    () => ({
      ...defaultSettings,
      ...storedSettings,
      layout: availableLayouts.includes(storedSettings.layout)
        ? storedSettings.layout
        : (availableLayouts[0] as string),
    }),
    [storedSettings, kernel],
  );
  const panes = settings.layout.split(" and ").map((view) => getListing(view as View));
  const ownSelection =
    selection.rows && panes.includes(selection.rows.listing) ? selection.rows : undefined;
  const activeListing = ownSelection?.listing ?? (panes[0] as Listing);
  const toggleRegister = (name: string): void =>
    setRegister(name === register || name === "" ? undefined : name);
  const commonProps = { settings, selection, register, setSelection, toggleRegister };
  return (
    <>
      <Toolbar
        layouts={availableLayouts}
        settings={settings}
        setSettings={setSettings}
        listing={activeListing}
        focusedRow={ownSelection?.focus ?? -1}
        goToRow={(row) => setSelection(selectRows(activeListing, row))}
      />
      <div class="panes">
        {panes.map((listing) => (
          <Pane key={listing.view} listing={listing} {...commonProps} />
        ))}
      </div>
      <Panels
        kernel={kernel}
        instructionListing={getListing(isSass ? "SASS" : "PTX")}
        getSource={getSource}
        {...commonProps}
      />
    </>
  );
}
