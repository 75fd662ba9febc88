import type { GameEvent, Moment, Outline } from "../app/contract";
import { assign, h } from "../app/dom";
import { Centre } from "./centre";
import { Hand } from "./hand";
import { glide } from "./motion";
import { Seat } from "./seat";
import { narrowSeating, wideSeating } from "./seating";

/** The seats around the piles. */
export class Table {
  readonly element: HTMLElement;
  private readonly seats: Seat[];
  private readonly centre: Centre;
  private shown?: { moment: Moment; recent: GameEvent[] };
  private scrolls = false;

  constructor(outline: Outline, handOf: (seat: number) => Hand = () => new Hand()) {
    this.seats = outline.agents.map((agent, seat) => new Seat(seat, agent, handOf(seat)));
    this.centre = new Centre(outline);
    this.element = h(
      "section",
      { class: "table", "aria-label": "Table", "data-crowded": this.seats.length > 6 },
      this.centre.element,
      this.seats.map((seat) => seat.element),
    );
    this.seatNearest(0);
  }

  /** Turns the table, so that this seat is at the bottom. */
  seatNearest(nearest: number): void {
    const size = this.seats.length;
    const [wide, narrow] = [wideSeating(size), narrowSeating(size)];
    assign(this.element, { "--wide-rows": wide.rows, "--narrow-rows": narrow.rows });
    assign(this.centre.element, { "--wide": wide.centre, "--narrow": narrow.centre });
    for (const { element, number } of this.seats) {
      const place = (number - nearest + size) % size;
      assign(element, { "--wide": wide.places[place], "--narrow": narrow.places[place] });
    }
  }

  /** Cards take `milliseconds` to move from where they were, if that is not 0. */
  show(moment: Moment, recent: GameEvent[], milliseconds: number): void {
    const sizes = this.shown?.moment.round === moment.round ? this.shown.moment.hand_sizes : [];
    const known = Math.max(0, ...(this.shown?.recent ?? []).map(({ event }) => event));
    const play = recent
      .filter(({ kind, event }) => (kind === "played" || kind === "cut") && event > known)
      .pop();
    const before = milliseconds && sizes.length ? this.seats.map(positions) : [];

    this.shown = { moment, recent };
    assign(this.element, { "data-moment": moment.moment });
    this.centre.show(moment, milliseconds > 0 && play !== undefined);
    for (const seat of this.seats) seat.show(moment, recent);
    this.refit();
    if (!milliseconds) return;

    const pile = this.centre.drawPile.getBoundingClientRect();
    for (const { hand, number } of this.seats) {
      if (sizes[number] === moment.hand_sizes[number] && play?.seat !== number) continue;
      for (const [key, card] of hand.keyed()) {
        glide(card, before[number]?.get(key) ?? pile, milliseconds);
      }
    }
    const held = before[play?.seat ?? -1];
    const from = held?.get(moment.top) ?? [...(held?.values() ?? [])].pop();
    const top = this.centre.discards.lastElementChild;
    if (from && top) glide(top, from, milliseconds);
  }

  /** Lays the hands out for the room that they now have. */
  refit(): void {
    if (!this.shown) return;
    const { moment } = this.shown;
    for (const seat of this.seats) seat.reserve(moment);
    for (const seat of this.seats) seat.showHand(moment);
    // When the table begins to scroll, the viewer's own seat stays in sight.
    const scrolls = this.element.scrollHeight > this.element.clientHeight;
    if (scrolls && !this.scrolls) this.element.scrollTop = this.element.scrollHeight;
    this.scrolls = scrolls;
  }
}

function positions({ hand }: Seat): Map<string, DOMRect> {
  return new Map([...hand.keyed()].map(([key, card]) => [key, card.getBoundingClientRect()]));
}
