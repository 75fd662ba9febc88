// The mistakes of a reviewed round, and the draws that mattered.
import type { RoundReview } from "../app/contract";
import { agentName, h, svg } from "../app/dom";
import { changeText, errorsIn95, marginText } from "./estimates";

export type SwingKind = "mistake" | "lucky" | "unlucky";

export interface Swing {
  kind: SwingKind;
  moment: number;
  seat: number;
  /** To follow the seat's name. */
  text: string;
}

/** Luck that changes a seat's chance by less than this is not marked. */
const leastLuck = 0.05;

const arrow = "M0-6.5 6 .5H2.3V6h-4.6V.5H-6z";
const questionMark = "M-2.4-2A2.4 2.4 0 1 1 1 .1Q0 .6 0 1.5M0 4.2v0";

/** In the order of their moments. */
export function swingsOf({ moments }: RoundReview): Swing[] {
  const size = (change: number, error: number): string =>
    `${changeText(change)} ${marginText(error, 1)}`;
  return moments.flatMap(({ moment, luck, decisions }, index) => [
    ...luck
      .filter(({ change, error }) => Math.abs(change) >= Math.max(leastLuck, errorsIn95 * error))
      .map(({ seat, change, error }): Swing => {
        const kind = change > 0 ? "lucky" : "unlucky";
        const text = `${kind} ${index === 0 ? "deal" : "draw"}, ${size(change, error)}`;
        return { kind, moment, seat, text };
      }),
    ...decisions
      .filter(({ mistake }) => mistake)
      .map(({ seat, cost = 0, error = 0 }): Swing => {
        return { kind: "mistake", moment, seat, text: `mistake, ${size(-cost, error)}` };
      }),
  ]);
}

/** Its sign, around the origin: a question mark, or an arrow up or down. */
export function swingShape(kind: SwingKind): SVGElement {
  const parts =
    kind === "mistake"
      ? [
          svg("rect", { x: -7, y: -7, width: 14, height: 14, rx: 4 }),
          svg("path", { class: "sign", d: questionMark }),
        ]
      : svg("path", { d: arrow, transform: kind === "unlucky" && "scale(1 -1)" });
  return svg("g", { class: `swing swing-${kind}` }, parts);
}

/** The same within a line of text. */
export function swingIcon(kind: SwingKind): SVGElement {
  const attributes = { class: "swing-icon", viewBox: "-8 -8 16 16", "aria-hidden": "true" };
  return svg("svg", attributes, swingShape(kind));
}

export function swingLine(agents: string[], { kind, seat, text }: Swing): HTMLElement {
  return h("p", { "data-swing": kind }, swingIcon(kind), agentName(agents[seat]), `: ${text}`);
}
