// The Details page: the metrics and charts of one kernel.
import type { JSX } from "preact";
import { MetricValue } from "./cell";
import { BarChart, Card, OccupancyChart, RooflineChart } from "./charts";
import type { Cell } from "./columns";
import { formatNumber, formatUncertainty } from "./format";
import type { InstructionMix } from "./report";
import type { PageKernel } from "./report-types";

export function getMetricCell(kernel: PageKernel, name: string): Cell {
  const comparison = kernel.measured?.metrics?.[name];
  const metric = kernel.analysis.metrics[name] ?? { basis: "unknown", value: null };
  return comparison === undefined || comparison.measured === null
    ? metric
    : { ...metric, measured: comparison.measured, isRefuted: comparison.verdict === "refuted" };
}

export function DetailsPage({ kernel }: { kernel: PageKernel }): JSX.Element {
  const { time, totals, occupancy, metrics } = kernel.analysis;
  const getLaunchMetric = (name: string): number => metrics[`launch__${name}`]?.value ?? 0;
  const hasExecutedCounts = totals.executed?.basis !== "unknown";
  const renderMixCard = (title: string, mix: InstructionMix): JSX.Element => (
    <Card
      title={hasExecutedCounts ? title : `${title} (static)`}
      uncertainty={hasExecutedCounts ? totals.executed : undefined}
    >
      <BarChart
        values={Object.entries(mix).map(([name, counts]) => [
          name,
          hasExecutedCounts ? (counts.executed?.value ?? 0) : counts.static,
        ])}
        formatValue={(value) => formatNumber(value, true)}
      />
    </Card>
  );
  const stalls = Object.entries(metrics).flatMap(([name, { value }]): [string, number][] => {
    const reason = /_stalled_(\w+)_per_issue/.exec(name)?.[1];
    return reason && value ? [[reason, value]] : [];
  });
  const curves = [
    ["registers", "Registers per thread", getLaunchMetric("registers_per_thread")],
    ["threads", "Threads per block", getLaunchMetric("block_size")],
    [
      "shared",
      "Bytes of shared memory per block",
      getLaunchMetric("shared_mem_per_block_static") +
        getLaunchMetric("shared_mem_per_block_dynamic"),
    ],
  ] as const;
  return (
    <div class="cards">
      <Card title="Unit utilization, in percent of peak" uncertainty={time}>
        {time.utilisation ? (
          <BarChart
            values={Object.entries(time.utilisation)}
            formatValue={formatNumber}
            maxValue={100}
          />
        ) : (
          <p>{formatUncertainty(time)}</p>
        )}
      </Card>
      {stalls.length > 0 && (
        <Card title="Warp states, in cycles per instruction" uncertainty={time}>
          <BarChart values={stalls} formatValue={formatNumber} />
        </Card>
      )}
      {time.roofline && (
        <Card title="Roofline" uncertainty={time}>
          <RooflineChart roofline={time.roofline} />
        </Card>
      )}
      {renderMixCard("Instruction mix by pipe", totals.pipes)}
      {renderMixCard("Instruction mix by category", totals.classes)}
      <Card title="Block limit per SM" uncertainty={occupancy}>
        <BarChart
          values={["warps", "registers", "shared_mem", "blocks"].map((limit) => [
            `by ${limit}`,
            getLaunchMetric(`occupancy_limit_${limit}`),
          ])}
          formatValue={formatNumber}
        />
        <p>{`${formatNumber(occupancy.percent)}% occupancy, limited by ${occupancy.limited_by.join(" and ")}. ${occupancy.cliff ?? ""}`}</p>
      </Card>
      {curves.map(
        ([key, label, value]) =>
          kernel.curves && (
            <Card
              key={key}
              title={`Occupancy by ${key === "shared" ? "shared memory" : key}`}
              uncertainty={occupancy}
            >
              <OccupancyChart
                curve={kernel.curves[key]}
                label={label}
                currentPoint={[value, occupancy.percent]}
              />
            </Card>
          ),
      )}
      <div class="full-width">
        <Card title="All metrics">
          <table>
            <tbody>
              {[
                ...new Set([
                  ...Object.keys(metrics),
                  ...Object.keys(kernel.measured?.metrics ?? {}),
                ]),
              ]
                .sort()
                .map((name) => (
                  <tr key={name}>
                    <td class="code">{name}</td>
                    <td class="number">
                      <MetricValue
                        cell={getMetricCell(kernel, name)}
                        formatValue={(value) => formatNumber(value)}
                      />
                    </td>
                    <td class="muted">{formatUncertainty(getMetricCell(kernel, name))}</td>
                  </tr>
                ))}
            </tbody>
          </table>
        </Card>
      </div>
    </div>
  );
}
