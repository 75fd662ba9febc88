import { assign, fill, h } from "../app/dom";
import { count } from "../app/format";
import { back, face, tile } from "../cards/drawing";
import { cardsIn } from "../cards/notation";

const aspect = 88 / 60;
/** How much of a fanned card must show, for its corner to be read. */
const corner = 0.43;
const smallestFace = 36;
const smallestTile = 17;
const tileGap = 2;

interface Fit {
  fanned: boolean;
  width: number;
  /** Between two cards; negative where they are fanned. */
  gap: number;
}

/** A fan if it is legible, else rows of the largest tiles that fit. The smallest may need more height. */
function fit(cards: number, room: number, height: number, faceUp: boolean): Fit {
  const widest = height / aspect;
  const width = faceUp ? Math.min(widest, room / (1 + (cards - 1) * corner)) : widest;
  if (width >= Math.min(smallestFace, widest)) {
    const spare = (room - width * cards) / Math.max(cards - 1, 1);
    return { fanned: true, width, gap: Math.min(spare, faceUp ? 4 : -width / 2) };
  }
  let side = smallestFace;
  for (; side > smallestTile; side--) {
    const rows = Math.ceil(cards / Math.floor((room + tileGap) / (side + tileGap)));
    if (rows * (side * aspect + tileGap) - tileGap <= height) break;
  }
  return { fanned: false, width: side, gap: tileGap };
}

/** One seat's cards, in a box that keeps its size as they come and go. */
export class Hand {
  readonly element = h("div", { class: "hand", role: "group" });
  private drawn = "";

  /** `cards` is `null` for a hand that is face down. Those in `answer` are raised. */
  show(cards: string | null, size: number, answer: string): void {
    const room = this.element.clientWidth - 1;
    const height = parseFloat(getComputedStyle(this.element).minHeight);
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
}
