// The Changes page: the result of `warplint diff`.
import type { JSX } from "preact";
import { formatLocation, formatNumber, formatPercent } from "./format";
import { FindingText } from "./panels";
import type { MetricChanges } from "./report";
import type { DiffReport, Finding } from "./report-types";

function renderChangeRows(location: string, changes: MetricChanges): JSX.Element[] {
  return Object.entries(changes).map(([name, change]) => (
    <tr key={location + name}>
      <td>{location}</td>
      <td>{name.replaceAll("_", " ")}</td>
      <td class="number">{formatNumber(change.old)}</td>
      <td class="number">{formatNumber(change.new)}</td>
      <td class="number">
        {change.old && change.new !== null
          ? (change.new > change.old ? "+" : "") + formatPercent(change.new / change.old - 1)
          : ""}
      </td>
    </tr>
  ));
}

function renderFindings(title: string, findings: Finding[]): JSX.Element[] {
  return findings.map((finding, index) => (
    <div>
      {index === 0 && <h2>{title}</h2>}
      {formatLocation(finding)} <FindingText finding={finding} />
    </div>
  ));
}

export function ChangesPage({ difference }: { difference: DiffReport }): JSX.Element {
  return (
    <div class="table-page">
      <p>{`Changed kernels: ${difference.kernels.length}. Unchanged kernels: ${difference.unchanged}.`}</p>
      {renderFindings("New findings", difference.new_findings)}
      {renderFindings("Fixed findings", difference.cured_findings)}
      {difference.kernels.map(({ name, status, changes, lines }) => (
        <section key={name}>
          <h2>
            {name} <small>{status}</small>
          </h2>
          {status === "changed" && (
            <table>
              <thead>
                <tr>
                  <th>Location</th>
                  <th>Metric</th>
                  <th class="number">Old</th>
                  <th class="number">New</th>
                  <th class="number">Change</th>
                </tr>
              </thead>
              <tbody>
                {renderChangeRows("kernel", changes)}
                {lines.flatMap((line) =>
                  renderChangeRows(
                    formatLocation(line) + (line.removed ? " (removed)" : ""),
                    line.changes,
                  ),
                )}
              </tbody>
            </table>
          )}
        </section>
      ))}
    </div>
  );
}
