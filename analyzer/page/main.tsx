// Entry point: reads the embedded report and renders the header and the selected page.
import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { MetricValue } from "./cell";
import { ChangesPage } from "./changes-page";
import { DetailsPage, getMetricCell } from "./details-page";
import { basisMarkers, formatDuration, formatNumber } from "./format";
import { formatKernelTitle, KernelsPage } from "./kernels-page";
import { MemoryPage } from "./memory-page";
import type { Selection } from "./pane";
import { Tabs } from "./panels";
import { type Report, readReport } from "./report";
import type { PageKernel, PageRow } from "./report-types";
import { useLocalStorage } from "./settings";
import { SourcePage } from "./source-page";
import "./style.css";

function KernelSummary({ kernel }: { kernel: PageKernel }): JSX.Element {
  const { arch, gpu, launch, time, notes } = kernel.analysis;
  const formatShape = (dimension: "grid" | "block"): string =>
    `${launch.guessed.includes(dimension) ? "inferred " : ""}${dimension} ${launch[dimension].join("×").replace(/(×1)+$/, "")}`;
  const inferredArguments = Object.entries(launch.guessed_args).map(
    ([name, value]) => `inferred ${name}=${value}`,
  );
  const unmeasured = Object.entries(kernel.measured?.unmeasured ?? {}).map(
    ([collector, reason]) => `${collector} unmeasured: ${reason}`,
  );
  return (
    <p class="kernel-summary">
      <b>
        <MetricValue
          cell={getMetricCell(kernel, "gpu__time_duration.sum")}
          formatValue={formatDuration}
        />
      </b>
      {time.bound && <span>{`bound by ${time.bound} (${time.behind})`}</span>}
      <span>
        <MetricValue
          cell={getMetricCell(kernel, "sm__maximum_warps_per_active_cycle_pct")}
          formatValue={(value) => `${formatNumber(value)}%`}
        />{" "}
        occupancy
      </span>
      <span>
        <MetricValue
          cell={getMetricCell(kernel, "launch__registers_per_thread")}
          formatValue={(value) => formatNumber(value)}
        />{" "}
        registers
      </span>
      <span class="muted">
        {[
          arch,
          gpu,
          formatShape("grid"),
          formatShape("block"),
          ...inferredArguments,
          ...notes,
          ...unmeasured,
        ].join(" · ")}
      </span>
    </p>
  );
}

function App({ report }: { report: Report }): JSX.Element {
  const [page, setPage] = useState(
    report.difference ? "Changes" : report.rows.length === 1 ? "Source" : "Kernels",
  );
  const [kernelIndex, setKernelIndex] = useState(0);
  const [loaded, setLoaded] = useState<{ kernelIndex: number; kernel: PageKernel }>();
  const [selection, setSelection] = useState<Selection>({ indices: [] });
  const [theme, setTheme] = useLocalStorage("theme", "light dark");
  useEffect(() => {
    document.documentElement.style.colorScheme = theme;
  }, [theme]);
  useEffect(() => {
    if (kernelIndex >= report.rows.length) return;
    let isCanceled = false;
    report.loadKernel(kernelIndex).then((kernel) => {
      if (isCanceled) return;
      setSelection({ indices: [] });
      setLoaded({ kernelIndex, kernel });
    });
    return () => {
      isCanceled = true;
    };
  }, [kernelIndex]);
  const kernel =
    loaded?.kernelIndex === kernelIndex && page !== "Kernels" && page !== "Changes"
      ? loaded.kernel
      : undefined;
  const pageNames = [
    ...(report.difference ? ["Changes"] : []),
    ...(report.rows.length > 0 ? ["Kernels", "Details", "Source", "Registers and memory"] : []),
  ];
  const row = report.rows[kernelIndex] as PageRow;
  return (
    <>
      <header>
        <h1>warplint</h1>
        <Tabs names={pageNames} current={page} selectTab={setPage} />
        <span class="kernel-name" title={kernel && formatKernelTitle(row)}>
          {kernel && formatKernelTitle(row)}
        </span>
        <span class="muted">
          {Object.entries(basisMarkers).map(([basis, marker]) => (
            <span key={basis} class={`legend ${basis}`}>
              {marker + basis}
            </span>
          ))}
        </span>
        <select
          aria-label="Theme"
          value={theme}
          onChange={(event) => setTheme(event.currentTarget.value)}
        >
          <option value="light dark">System</option>
          <option value="light">Light</option>
          <option value="dark">Dark</option>
        </select>
      </header>
      {report.errors.length > 0 && (
        <pre role="alert" class="errors">
          {report.errors.join("\n")}
        </pre>
      )}
      {kernel && <KernelSummary kernel={kernel} />}
      <main key={kernelIndex}>
        {page === "Changes" && report.difference && <ChangesPage difference={report.difference} />}
        {page === "Kernels" && (
          <KernelsPage
            rows={report.rows}
            openKernel={(rowIndex) => {
              setKernelIndex(rowIndex);
              setPage("Source");
            }}
          />
        )}
        {kernel && page === "Details" && <DetailsPage kernel={kernel} />}
        {kernel && page === "Source" && (
          <SourcePage
            report={report}
            kernel={kernel}
            selection={selection}
            setSelection={setSelection}
          />
        )}
        {kernel && page === "Registers and memory" && (
          <MemoryPage
            kernel={kernel}
            showInSourcePage={(indices) => {
              setSelection({ indices });
              setPage("Source");
            }}
          />
        )}
      </main>
    </>
  );
}

readReport().then(
  (report) =>
    render(<App report={report} />, document.body.appendChild(document.createElement("div"))),
  (error) => document.body.append(`This report is corrupt: ${error}`),
);
