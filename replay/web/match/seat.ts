import type { GameEvent, Moment } from "../app/contract";
import { agentName, assign, fill, h, unseen } from "../app/dom";
import { whole } from "../app/format";
import type { Hand } from "./hand";

/** What a seat is seen to say or do, by the kind of event, with the most notable first. */
const callouts = Object.entries({
  went_out: "Out!",
  faulted: "Fault",
  caught: "Catch!",
  challenge_won: "Challenge won",
  challenge_lost: "Challenge lost",
  called_uno: "UNO!",
  cut: "Cut!",
  missed_uno: "No UNO call",
  passed: "Passed",
  drew: "Drew",
});

/** One place at the table. */
export class Seat {
  readonly element: HTMLElement;
  private readonly score = h("span", "score");
  private readonly status = h("div", "seat-status");

  constructor(
    readonly number: number,
    agent: string,
    readonly hand: Hand,
  ) {
    const heading = [h("span", "seat-number", String(number)), agentName(agent), this.score];
    this.element = h(
      "div",
      { class: "seat", role: "group", "aria-label": `Seat ${number}`, "data-seat": number },
      h("div", { class: "seat-heading", title: agent }, heading),
      this.hand.element,
      this.status,
    );
  }

  show(moment: Moment, recent: GameEvent[]): void {
    const seat = this.number;
    const size = moment.hand_sizes[seat] ?? 0;
    const toMove = moment.prompt !== "window" && moment.asked.includes(seat);
    const forfeited = moment.forfeited.includes(seat);
    const [kind, callout] =
      callouts.find(([name]) => recent.some((did) => did.seat === seat && did.kind === name)) ?? [];

    assign(this.element, { "data-to-move": toMove });
    fill(this.score, whole(moment.scores[seat] ?? 0), unseen(" points"));
    fill(
      this.status,
      h("span", "size", String(size), h("span", {}, size === 1 ? " card" : " cards")),
      forfeited
        ? h("span", "tag bad", "Forfeited")
        : toMove && (callout ? unseen("To move") : h("span", "tag to-move", "To move")),
      !forfeited && kind && h("span", `tag callout-${kind}`, callout),
    );
  }

  /** Asks the table for the height that the hand needs. */
  reserve({ hands, hand_sizes }: Moment): void {
    const faces = hands[this.number] ? (hand_sizes[this.number] ?? 0) : 0;
    assign(this.element, { "--least": `${this.hand.heightFor(faces)}px` });
  }

  /** Call it once every seat has reserved its height. */
  showHand({ hands, hand_sizes, decisions }: Moment): void {
    const answer = decisions.find(({ seat }) => seat === this.number)?.answer ?? "";
    this.hand.show(hands[this.number] ?? null, hand_sizes[this.number] ?? 0, answer);
  }
}
