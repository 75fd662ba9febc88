// Draws a round's chances as a stack of bands, one for each seat, that fills the height.
import type { ReviewedMoment } from "../app/contract";
import { svg } from "../app/dom";
import { errorsIn95 } from "./estimates";
import { type Swing, swingShape } from "./swings";

/** Neighbours differ in more than a shade. */
const hues = [185, 295, 75, 245, 15, 140, 335, 50, 215, 105];
/** A band that begins thinner than this has no room for its seat's number. */
const leastLabelled = 0.13;
/** Of the height, roughly. */
const halfMark = 0.09;

export function hueOf(seat: number): number | undefined {
  return hues[seat];
}

export class Plot {
  /** The seats from the bottom up. */
  private readonly order: number[];

  /** The band of `lowest` lies on the axis, so its edge is its chance, and shows the margin. */
  constructor(
    private readonly moments: ReviewedMoment[],
    private readonly lowest: number,
  ) {
    const seats = moments[0]?.chances.length ?? 0;
    this.order = Array.from({ length: seats }, (_, place) => (lowest + place) % seats);
  }

  /** How far along it is, from 0 to 1. */
  across(moment: number): number {
    return (moment - (this.moments[0]?.moment ?? 0)) / Math.max(1, this.moments.length - 1);
  }

  /** Where the lowest band's edge is, for a cursor. */
  edgeAt({ chances }: ReviewedMoment): string {
    return percentage(1 - (chances[this.lowest] ?? 0));
  }

  bands(): SVGElement {
    const { lowest } = this;
    const bound = (side: number) => (at: ReviewedMoment) =>
      (at.chances[lowest] ?? 0) + side * errorsIn95 * (at.errors[lowest] ?? 0);
    const bands = this.order.map((seat) =>
      svg("polygon", {
        class: "band tint",
        "--hue": hueOf(seat),
        "data-seat": seat,
        points: this.between(
          (at) => this.height(at, seat, 0),
          (at) => this.height(at, seat, 1),
        ),
      }),
    );
    return svg(
      "svg",
      {
        viewBox: "0 0 100 100",
        preserveAspectRatio: "none",
        class: "tint",
        "--hue": hueOf(lowest),
      },
      bands,
      svg("path", { class: "grid", d: "M0 50h100" }),
      svg("polygon", { class: "spread", points: this.between(bound(-1), bound(1)) }),
      svg("polyline", { class: "estimate", points: this.points(bound(0)).join(" ") }),
    );
  }

  /** Each seat's number, beside the start of its band. */
  labels(): SVGElement[] {
    const [first] = this.moments;
    if (!first) return [];
    return this.order
      .filter((seat) => (first.chances[seat] ?? 0) >= leastLabelled)
      .map((seat) => {
        const y = percentage(1 - this.height(first, seat, 0.5));
        return svg("text", { class: "band-label", x: -14, y }, String(seat));
      });
  }

  /** It stands in the middle of its seat's band. Where a seat has two, the mistake is below. */
  mark({ kind, moment, seat }: Swing, paired: boolean): SVGElement {
    const at = this.moments[moment - (this.moments[0]?.moment ?? 0)];
    const edge = paired ? 2 * halfMark : halfMark;
    const middle = Math.min(Math.max(1 - (at ? this.height(at, seat, 0.5) : 0), edge), 1 - edge);
    const y = middle + (paired ? (kind === "mistake" ? halfMark : -halfMark) : 0);
    const place = { x: percentage(this.across(moment)), y: percentage(y), "data-moment": moment };
    return svg("svg", { class: "placed", ...place }, swingShape(kind));
  }

  /** At the foot of a seat's band if `part` is 0, and at its top if it is 1. */
  private height({ chances }: ReviewedMoment, seat: number, part: number): number {
    const below = this.order.slice(0, this.order.indexOf(seat));
    return below.reduce((sum, each) => sum + (chances[each] ?? 0), part * (chances[seat] ?? 0));
  }

  private points(height: (at: ReviewedMoment) => number): string[] {
    return this.moments.map((at) =>
      [this.across(at.moment), 1 - height(at)].map((part) => (100 * part).toFixed(2)).join(),
    );
  }

  private between(low: (at: ReviewedMoment) => number, high: typeof low): string {
    return [...this.points(high), ...this.points(low).reverse()].join(" ");
  }
}

export function percentage(part: number): string {
  return `${(100 * part).toFixed(2)}%`;
}
