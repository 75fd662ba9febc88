import { assign, fill, h } from "../app/dom";
import { count } from "../app/format";
import { back, face, tile } from "../cards/drawing";
import { cardsIn } from "../cards/notation";

export const aspect = 88 / 60;
/** How much of a fanned card must show, for its corner to be read. */
const corner = 0.43;
const smallestFace = 36;
/** Below this, tiles are easier to read, however few the cards. */
const smallestFan = 30;
const smallestTile = 14;
const tileGap = 1;

interface Fit {
  fanned: boolean;
  width: number;
  /** Between two cards; negative where they are fanned. */
  gap: number;
}

function heightOfTiles(cards: number, room: number, side: number): number {
  const rows = Math.ceil(cards / Math.max(1, Math.floor((room + tileGap) / (side + tileGap))));
  return rows * (side * aspect + tileGap) - tileGap;
}

/** A fan if it is legible, else rows of the largest tiles that fit. */
function fit(cards: number, room: number, height: number, faceUp: boolean): Fit {
  const widest = height / aspect;
  const width = faceUp ? Math.min(widest, room / (1 + (cards - 1) * corner)) : widest;
  if (!faceUp || width >= Math.min(smallestFace, Math.max(widest, smallestFan))) {
    const spare = (room - width * cards) / Math.max(cards - 1, 1);
    return { fanned: true, width, gap: Math.min(spare, faceUp ? 4 : -width / 2) };
  }
  let side = smallestFace;
  while (side > smallestTile && heightOfTiles(cards, room, side) > height) side--;
  return { fanned: false, width: side, gap: tileGap };
}

/** One seat's cards, in a box whose size the table decides. */
export class Hand {
  readonly element = h("div", { class: "hand", role: "group" });
  private drawn = "";

  /** The least height in which so many cards can be read. */
  heightFor(faces: number): number {
    return Math.ceil(heightOfTiles(Math.max(faces, 1), this.room, smallestTile));
  }

  /** `cards` is `null` for a hand that is face down. Those in `answer` are raised. */
  show(cards: string | null, size: number, answer: string): void {
    const { room } = this;
    const height = this.element.clientHeight;
    const wanted = [cards, size, room, height].join();
    if (wanted !== this.drawn) {
      this.drawn = wanted;
      const { fanned, width, gap } = fit(size, room, height, cards !== null);
      assign(this.element, {
        "aria-label": count(size, "card") + (cards === null ? ", face down" : ""),
        "data-fanned": fanned,
        "--width": `${width}px`,
        "--gap": `${gap}px`,
      });
      const faces = cardsIn(cards ?? "").map(fanned ? face : tile);
      fill(this.element, cards === null ? Array.from({ length: size }, back) : faces);
    }
    const chosen = cardsIn(answer).map(({ text }) => text.split(":")[0]);
    for (const card of this.element.children) {
      const index = chosen.indexOf(card.getAttribute("data-card") ?? "");
      if (index >= 0) chosen.splice(index, 1);
      card.classList.toggle("chosen", index >= 0);
    }
  }

  /** Each card's element, by a key that lasts while the card stays in the hand. */
  keyed(): Map<string, Element> {
    const cards = new Map<string, Element>();
    for (const card of this.element.children) {
      let key = card.getAttribute("data-card") ?? "";
      while (cards.has(key)) key += "'";
      cards.set(key, card);
    }
    return cards;
  }

  private get room(): number {
    return this.element.clientWidth - 1;
  }
}
