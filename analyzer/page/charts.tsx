// Chart components: bar charts, occupancy curves and the roofline.
import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from "d3-scale";
import { curveStepBefore, line } from "d3-shape";
import type { ComponentChildren, JSX } from "preact";
import { computeMax, formatNumber, formatUncertainty } from "./format";
import type { Curve, Uncertainty } from "./report";
import type { Roofline } from "./report-types";

export type Scale = ScaleContinuousNumeric<number, number>;

export function Card({
  title,
  uncertainty,
  children,
}: {
  title: string;
  uncertainty?: Uncertainty | undefined;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <h2>
        {title}{" "}
        {uncertainty && (
          <small class={uncertainty.basis} title={formatUncertainty(uncertainty)}>
            {uncertainty.basis}
          </small>
        )}
      </h2>
      {children}
    </section>
  );
}

export function BarChart({
  values,
  formatValue,
  maxValue,
}: {
  values: [string, number][];
  formatValue(value: number): string;
  maxValue?: number;
}): JSX.Element {
  const scaleMax = maxValue ?? computeMax(values.map(([, value]) => value));
  return (
    <table class="bars">
      <tbody>
        {values
          .filter(([, value]) => value > scaleMax / 500)
          .sort((a, b) => b[1] - a[1])
          .map(([name, value]) => (
            <tr key={name}>
              <td>{name}</td>
              <td>
                <i style={{ width: `${(100 * value) / scaleMax}%` }} />
              </td>
              <td class="number">{formatValue(value)}</td>
            </tr>
          ))}
      </tbody>
    </table>
  );
}

const margin = { left: 46, right: 14, top: 10, bottom: 38 };

interface PlotProps {
  x: Scale;
  y: Scale;
  label: string;
  width?: number;
  formatX?(value: number): string;
  /** Renders the data. It is called after the ranges of the scales `x` and `y` are set. */
  renderData(): ComponentChildren;
}

export function Plot({
  x,
  y,
  label,
  width = 400,
  formatX = (value) => formatNumber(value, true),
  renderData,
}: PlotProps): JSX.Element {
  const height = 190;
  x.range([margin.left, width - margin.right]);
  y.range([height - margin.bottom, margin.top]);
  const getLabeledTicks = (scale: Scale): number[] =>
    scale.ticks(5).filter((tick) => scale.tickFormat(5)(tick) !== "");
  return (
    <svg class="plot" viewBox={`0 0 ${width} ${height}`} role="img" aria-label={label}>
      {getLabeledTicks(y).map((tick) => (
        <g key={tick}>
          <line x1={margin.left} x2={width - margin.right} y1={y(tick)} y2={y(tick)} />
          <text x={margin.left - 5} y={y(tick) + 4} text-anchor="end">
            {formatNumber(tick, true)}
          </text>
        </g>
      ))}
      {getLabeledTicks(x).map((tick) => (
        <text key={tick} x={x(tick)} y={height - 23} text-anchor="middle">
          {formatX(tick)}
        </text>
      ))}
      <text x={width / 2} y={height - 5} text-anchor="middle">
        {label}
      </text>
      {renderData()}
    </svg>
  );
}

export function OccupancyChart({
  curve,
  label,
  currentPoint,
}: {
  curve: Curve;
  label: string;
  currentPoint: [number, number];
}): JSX.Element {
  const x = scaleLinear([0, curve.at(-1)?.[0] ?? 1], [0, 1]);
  const y = scaleLinear([0, 100], [0, 1]);
  const buildPath = line(
    ([value]) => x(value),
    ([, occupancyPercent]) => y(occupancyPercent),
  ).curve(curveStepBefore);
  return (
    <Plot
      x={x}
      y={y}
      label={label}
      renderData={() => [
        <path d={buildPath(curve) ?? ""} />,
        <circle cx={x(currentPoint[0])} cy={y(currentPoint[1])} r={4} />,
      ]}
    />
  );
}

export function RooflineChart({ roofline }: { roofline: Roofline }): JSX.Element {
  const { peak_bytes_per_second: bandwidth, peak_operations_per_second: peakRate } = roofline;
  const intensity = Math.min(roofline.operations_per_byte, 1e6);
  const [minIntensity, maxIntensity] = [
    Math.min(0.1, intensity / 2),
    Math.max((10 * peakRate) / bandwidth, 2 * intensity),
  ];
  const x = scaleLog([minIntensity, maxIntensity], [0, 1]);
  const y = scaleLog(
    [Math.min(minIntensity * bandwidth, roofline.operations_per_second / 2), 2 * peakRate],
    [0, 1],
  );
  const rooflinePoints: Curve = [
    [minIntensity, minIntensity * bandwidth],
    [peakRate / bandwidth, peakRate],
    [maxIntensity, peakRate],
  ];
  const buildPath = line(
    ([operationsPerByte]) => x(operationsPerByte),
    ([, rate]) => y(rate),
  );
  return (
    <Plot
      x={x}
      y={y}
      label={`${roofline.kind} operations per second vs. operations per DRAM byte`}
      renderData={() => [
        <path d={buildPath(rooflinePoints) ?? ""} />,
        <circle cx={x(intensity)} cy={y(roofline.operations_per_second)} r={4} />,
      ]}
    />
  );
}
