// The heatmap next to a pane's scroll bar, which shows one metric for all rows.
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { computeMax } from "./format";

const maxBandCount = 400;

export function Heatmap({
  values,
  goToRow,
}: {
  values: number[];
  goToRow(row: number): void;
}): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const bandCount = Math.max(Math.min(values.length, maxBandCount), 1);
  const getRowRange = (band: number): [number, number] => [
    Math.floor((band * values.length) / bandCount),
    Math.floor(((band + 1) * values.length) / bandCount),
  ];
  useEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    const maxValue = computeMax(values) || 1;
    context.clearRect(0, 0, 1, bandCount);
    for (let band = 0; band < bandCount; band++) {
      const intensity = Math.sqrt(computeMax(values.slice(...getRowRange(band))) / maxValue);
      context.fillStyle = `hsl(${50 - 45 * intensity} 95% 52% / ${intensity})`;
      context.fillRect(0, band, 1, 1);
    }
  }, [values]);
  const goToMaxRow = (event: MouseEvent): void => {
    const [first, end] = getRowRange(
      Math.floor((event.offsetY / (canvas.current?.clientHeight || 1)) * bandCount),
    );
    goToRow(values.indexOf(computeMax(values.slice(first, end)), first));
  };
  return <canvas class="heatmap" ref={canvas} width={1} height={bandCount} onClick={goToMaxRow} />;
}
