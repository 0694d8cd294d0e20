// The gutter that draws register dependencies: lines that connect definitions to their uses.
import type { JSX } from "preact";
import type { Listing } from "./listing";

export const rowHeight = 20;
const linkSpacing = 9;
const maxLinkCount = 8;
export const gutterWidth = linkSpacing * (maxLinkCount + 1);

export interface RegisterLink {
  register: string;
  firstIndex: number;
  lastIndex: number;
  writers: Set<number>;
  readers: Set<number>;
}

function createLink(register: string, writers: number[], readers: number[]): RegisterLink {
  const indices = [...writers, ...readers].sort((a, b) => a - b);
  return {
    register,
    firstIndex: indices[0] ?? 0,
    lastIndex: indices.at(-1) ?? 0,
    writers: new Set(writers),
    readers: new Set(readers),
  };
}

/** Returns the links of `register` if one is selected, otherwise those of instruction `index`. */
export function getRegisterLinks(
  listing: Listing,
  index: number | undefined,
  register: string | undefined,
): RegisterLink[] {
  const { instructions, registers } = listing.kernel.analysis;
  const accesses = register === undefined ? undefined : registers[register];
  if (register !== undefined && accesses)
    return [
      createLink(
        register,
        listing.getInstructionIndices(accesses.writes),
        listing.getInstructionIndices(accesses.reads),
      ),
    ];
  const instruction = index === undefined ? undefined : instructions[index];
  if (index === undefined || instruction === undefined) return [];
  return [
    ...Object.entries(instruction.reads).map(([name, offsets]) =>
      createLink(name, listing.getInstructionIndices(offsets), [index]),
    ),
    ...Object.entries(instruction.writes).map(([name, offsets]) =>
      createLink(name, [index], listing.getInstructionIndices(offsets)),
    ),
  ].slice(0, maxLinkCount);
}

export function Gutter({ links, index }: { links: RegisterLink[]; index: number }): JSX.Element {
  const centerY = rowHeight / 2;
  return (
    <svg width={gutterWidth} height={rowHeight} aria-hidden="true">
      {links.map(({ register, firstIndex, lastIndex, writers, readers }, linkIndex) => {
        const x = linkSpacing * (linkIndex + 1);
        return (
          index >= firstIndex &&
          index <= lastIndex && (
            <g class={`link ${/^U?P/.test(register) ? "predicate" : "register"}`}>
              <title>{register}</title>
              <line
                x1={x}
                x2={x}
                y1={index === firstIndex ? centerY : 0}
                y2={index === lastIndex ? centerY : rowHeight}
              />
              {readers.has(index) && <circle class="read" cx={x} cy={centerY} r={3.5} />}
              {writers.has(index) && (
                <circle class="write" cx={x} cy={centerY} r={readers.has(index) ? 1.5 : 3.5} />
              )}
            </g>
          )
        );
      })}
    </svg>
  );
}
