// Reads the JSON data that warplint embeds in the page. Its types are generated from the schema.
import type {
  DiffReport,
  Instruction,
  Metric,
  MetricChange,
  PageCurves,
  PageErrors,
  PageKernel,
  PageRow,
  PageSource,
  Totals,
} from "./report-types";

export type Basis = Metric["basis"];
export type Uncertainty = Omit<Metric, "value">;
export type InstructionMix = Totals["pipes"];
export type Curve = PageCurves["registers"];
export type MetricChanges = Record<string, MetricChange>;

export const countNames = [
  "executed",
  "threads",
  "threads_on",
  "branches",
  "divergent_branches",
  "global_requests",
  "sectors",
  "sectors_ideal",
  "sectors_excessive",
  "tag_requests",
  "shared_requests",
  "wavefronts",
  "wavefronts_ideal",
  "wavefronts_excessive",
  "bank_conflicts",
  "local_sectors",
] as const satisfies (keyof Instruction)[];
export type CountName = (typeof countNames)[number];

export interface Report {
  rows: PageRow[];
  sources: Map<string, PageSource>;
  errors: string[];
  difference: DiffReport | undefined;
  /** Decompresses one kernel on demand, because a library can contain thousands. */
  loadKernel(index: number): Promise<PageKernel>;
}

function findDataElements(part: string): Element[] {
  return [...document.querySelectorAll(`script[data-part=${part}]`)];
}

/** Decodes the content of `element`: base64-encoded, deflate-compressed JSON. */
function decodeElement<T>(element: Element | undefined): Promise<T> {
  const bytes = Uint8Array.from(atob(element?.textContent ?? ""), (character) =>
    character.charCodeAt(0),
  );
  return new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).json();
}

export async function readReport(): Promise<Report> {
  const decodeAll = <T>(part: string): Promise<T[]> =>
    Promise.all(findDataElements(part).map(decodeElement<T>));
  const kernelElements = findDataElements("kernel");
  return {
    rows: await decodeAll<PageRow>("row"),
    sources: new Map((await decodeAll<PageSource>("source")).map((source) => [source.key, source])),
    errors: (await decodeAll<PageErrors>("errors")).flatMap((part) => part.errors),
    difference: (await decodeAll<DiffReport>("difference"))[0],
    loadKernel: (index) => decodeElement<PageKernel>(kernelElements[index]),
  };
}
