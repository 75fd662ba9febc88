// Cards as the routes write them (`R5`, `G+2`, `W+4:B`), and as they are spoken.

export const colourNames = { R: "red", G: "green", B: "blue", Y: "yellow" };

export type Colour = keyof typeof colourNames;

export interface Card {
  text: string;
  /** `W` for a black card. */
  colour: Colour | "W";
  /** A digit, `S`, `R`, `+2` or `+4`; empty for a plain Wild. */
  rank: string;
  /** The colour that a black card is played as. */
  named?: Colour;
}

export function parseColour(text = ""): Colour | undefined {
  return /^[RGBY]$/.test(text) ? (text as Colour) : undefined;
}

function parseCard(text: string): Card | undefined {
  const found = /^(?:([RGBY])([\dSR]|\+2)|W(\+4)?(?::([RGBY]))?)$/.exec(text);
  if (!found) return undefined;
  const [, colour, rank, four = "", named] = found;
  return {
    text,
    colour: parseColour(colour) ?? "W",
    rank: rank ?? four,
    named: parseColour(named),
  };
}

/** The referee's text, split into cards and what lies between them. Not for names or notes. */
export function tokens(text: string): (Card | string)[] {
  return text.split(/([ ,])/).map((word) => parseCard(word) ?? word);
}

export function cardsIn(text: string): Card[] {
  return tokens(text).filter((token) => typeof token !== "string");
}

const rankNames: Record<string, string> = {
  S: "Skip",
  R: "Reverse",
  "+2": "Draw Two",
  "+4": "Wild Draw Four",
  "": "Wild",
};

export function spokenCard({ colour, rank, named }: Card): string {
  const name = rankNames[rank] ?? rank;
  if (colour !== "W") return `${colourNames[colour]} ${name}`;
  return named ? `${name} as ${colourNames[named]}` : name;
}

export function spoken(text: string): string {
  return tokens(text)
    .map((token) => (typeof token === "string" ? token : spokenCard(token)))
    .join("");
}
