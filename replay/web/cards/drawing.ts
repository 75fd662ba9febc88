import { type Child, h, svg } from "../app/dom";
import { type Card, type Colour, colourNames, spokenCard, tokens } from "./notation";
import { glyphs, symbols } from "./shapes";

function shape(name: string, d: string | undefined, x: number, y: number, scale: number) {
  return svg("path", { class: name, d, transform: `translate(${x} ${y}) scale(${scale})` });
}

function rank(card: Card, x: number, y: number, scale: number): SVGElement {
  return shape("glyph", glyphs[card.rank], x, y, scale);
}

/** A black card has all four symbols where a coloured one has its own. */
function suit({ colour }: Card, x: number, y: number, scale: number): SVGElement {
  if (colour !== "W") return shape("symbol", symbols[colour], x, y, scale);
  const transform = `translate(${x} ${y}) scale(${scale / 2}) translate(-24 -24)`;
  return svg("g", { transform }, fourSymbols());
}

/** Fills a square of 48. */
export function fourSymbols(): SVGElement[] {
  return Object.entries(symbols).map(([colour, d], index) =>
    shape(`tinted colour-${colour}`, d, index % 2 ? 36 : 12, index < 2 ? 12 : 36, 1.05),
  );
}

function picture(kind: string, card: Card, width: number, height: number, parts: Child) {
  const attributes = {
    class: `${kind} colour-${card.colour}`,
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": spokenCard(card),
    "data-card": card.text,
  };
  return svg("svg", attributes, parts);
}

function blank(): SVGElement[] {
  return [
    svg("rect", { class: "edge", x: 0.5, y: 0.5, width: 59, height: 87, rx: 7 }),
    svg("rect", { class: "ground", x: 2.5, y: 2.5, width: 55, height: 83, rx: 5 }),
  ];
}

/** A whole card. Its left edge alone tells which it is, so that a hand can be fanned. */
export function face(card: Card): SVGElement {
  const wide = card.rank.length > 1;
  return picture("card", card, 60, 88, [
    blank(),
    svg("path", { class: "wedge", d: "M57.5 22v58.5a5 5 0 0 1-5 5h-45a5 5 0 0 1-5-5V77z" }),
    rank(card, 15, 15.5, wide ? 0.75 : 0.85),
    suit(card, 15, 33, 0.6),
    card.rank ? rank(card, 37, 62, wide ? 1.35 : 1.75) : suit(card, 37, 63, 1.3),
  ]);
}

/** A card for a crowded hand, which is legible at a third of the size. */
export function tile(card: Card): SVGElement {
  return picture("card", card, 60, 88, [blank(), rank(card, 30, 28, 2), suit(card, 30, 66, 1.35)]);
}

export function back(): SVGElement {
  const chevrons = [20, 32, 44, 56].map((y) => `M14 ${y + 12}l16-12 16 12`).join("");
  return svg(
    "svg",
    { class: "card back", viewBox: "0 0 60 88", "aria-hidden": "true" },
    blank(),
    svg("path", { class: "pattern", d: chevrons }),
  );
}

/** A card within a line of text. */
function chip(card: Card): SVGElement {
  const x = card.rank.length === 1 ? 25 : 27;
  return picture("chip", card, x + 12, 22, [
    svg("rect", { class: "ground", width: x + 12, height: 22, rx: 5 }),
    card.named
      ? shape(`tinted colour-${card.named}`, symbols[card.named], 10, 11, 0.6)
      : suit(card, 10.5, 11, 0.55),
    rank(card, x, 11, 0.7),
  ]);
}

export function colourLabel(colour: Colour): HTMLElement {
  const box = { viewBox: "-12 -12 24 24", "aria-hidden": "true" };
  const symbol = svg("svg", box, shape("symbol", symbols[colour], 0, 0, 1));
  return h("span", `colour-label colour-${colour}`, symbol, colourNames[colour]);
}

/** The referee's text, with its cards drawn. */
export function illustrated(text: string): Child {
  return tokens(text).map((token) => (typeof token === "string" ? token : chip(token)));
}
