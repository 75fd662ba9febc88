import { assign, button, fill } from "../app/dom";
import { count } from "../app/format";
import { face } from "../cards/drawing";
import { cardsIn, spokenCard } from "../cards/notation";
import { aspect, Hand } from "../match/hand";

/** The width that a finger needs, in pixels. */
const fingertip = 34;
/** How much of a card's height shows above the next row. */
const rowShare = 0.6;
const gap = 6;

/** How a card of the hand stands to the open question. */
export interface Offer {
  playable: boolean;
  /** Its place among the cards that are chosen, from 1, or 0. */
  place: number;
  hinted: boolean;
}

interface Spread {
  rows: number;
  columns: number;
  width: number;
  step: number;
}

/** The fewest rows that leave a fingertip of each card in sight, or else the most of it. */
function spread(cards: number, room: number, height: number): Spread {
  const inRows = (rows: number): Spread => {
    const columns = Math.ceil(cards / rows);
    const tallest = height / (1 + (rows - 1) * rowShare);
    const width = Math.min(tallest / aspect, room / (1 + (columns - 1) * 0.45));
    const step = Math.min(width + gap, (room - width) / Math.max(columns - 1, 1));
    return { rows, columns, width, step };
  };
  const reach = ({ width, step }: Spread): number => Math.min(width, step, fingertip);
  return [1, 2, 3, 4, 5, 6]
    .map(inRows)
    .reduce((best, other) => (reach(other) > reach(best) + 1 ? other : best));
}

/** The person's own cards, each of which is a button. */
export class OwnHand extends Hand {
  private held = "";

  constructor(private readonly onPick: (index: number) => void) {
    super();
  }

  override heightFor(): number {
    return 0;
  }

  override show(cards: string | null, size: number): void {
    const { clientWidth, clientHeight } = this.element;
    const { rows, columns, width, step } = spread(Math.max(size, 1), clientWidth - 1, clientHeight);
    const tracks = (many: number, each: number, last: number): string =>
      `${`${each}px `.repeat(many - 1)}${last}px`;
    assign(this.element, {
      "aria-label": `Your hand of ${count(size, "card")}`,
      "--width": `${width}px`,
      "--columns": tracks(columns, step, width),
      "--rows": tracks(rows, width * aspect * rowShare, width * aspect),
    });
    if (cards === this.held) return;
    this.held = cards ?? "";
    fill(
      this.element,
      cardsIn(this.held).map((card, index) =>
        button(
          { "data-card": card.text, "aria-label": spokenCard(card), "aria-disabled": "true" },
          () => this.onPick(index),
          face(card),
        ),
      ),
    );
  }

  /** Marks each card, given its index. Without `offerOf`, no question is open. */
  offer(offerOf?: (index: number) => Offer): void {
    assign(this.element, { "data-asked": offerOf !== undefined });
    [...this.element.querySelectorAll("button")].forEach((card, index) => {
      const { playable = false, place = 0, hinted = false } = offerOf?.(index) ?? {};
      assign(card, {
        "aria-disabled": String(!playable),
        "aria-pressed": place > 0 && "true",
        "data-place": place > 0 && place,
        "data-hinted": hinted,
      });
    });
  }
}
