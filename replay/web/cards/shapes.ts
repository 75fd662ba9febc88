// The outlines that cards are drawn from. Ranks are strokes, so they look alike whatever the fonts.
import type { Colour } from "./notation";

/** Each colour's symbol, filled, about 20 across and centred on the origin. */
export const symbols: Record<Colour, string> = {
  R: "M-1.3-8.7a1.5 1.5 0 0 1 2.6 0l8.7 15a1.5 1.5 0 0 1-1.3 2.2H-8.7A1.5 1.5 0 0 1-10 6.3z",
  G: "M-6-8H6a2 2 0 0 1 2 2V6a2 2 0 0 1-2 2H-6a2 2 0 0 1-2-2V-6a2 2 0 0 1 2-2z",
  B: "M0-9A9 9 0 0 1 0 9 9 9 0 0 1 0-9z",
  Y: "M0-10.5 3.3-3.8 10.7-2.7 5.4 2.5 6.6 9.9 0 6.4-6.6 9.9-5.4 2.5-10.7-2.7-3.3-3.8z",
};

/** Each rank, stroked, 16 high and centred on the origin. */
export const glyphs: Record<string, string> = {
  0: "M0-8a5 5 0 0 1 5 5v6A5 5 0 0 1-5 3v-6a5 5 0 0 1 5-5z",
  1: "M-3.5-4.5 1-8V8",
  2: "M-4.5-3.8a4.5 4.3 0 1 1 7.9 2.9L-4.5 8H5",
  3: "M-4-8h8.5L-.5-1.8a5 4.9 0 1 1-4.1 7",
  4: "M2.5 8V-8L-5.5 3.5h11",
  5: "M4-8h-7l-.8 7.3a4.9 4.9 0 1 1-.6 6.3",
  6: "M1.8-8-4.1.3M0-1.8A4.9 4.9 0 0 1 0 8a4.9 4.9 0 0 1 0-9.8z",
  7: "M-5-8H5L-1.5 8",
  8: "M0-1a3.9 3.5 0 0 1 0-7 3.9 3.5 0 0 1 0 7 4.9 4.5 0 0 1 0 9 4.9 4.5 0 0 1 0-9z",
  9: "M-1.8 8 4.1-.3M0 1.8A4.9 4.9 0 0 1 0-8a4.9 4.9 0 0 1 0 9.8z",
  S: "M0-7.5a7.5 7.5 0 0 1 0 15 7.5 7.5 0 0 1 0-15zM-5 5 5-5",
  R: "M-3-8-7-4l4 4M-7-4h8.5a5.5 5.5 0 0 1 0 11H-3",
  "+2": "M-10 0h7M-6.5-3.5v7M1.5-3.5a4 3.7 0 1 1 7 2.5L1.5 7H10",
  "+4": "M-10.5-1h6.5M-7.2-4.3v6.6M7.5 7V-7L.5 3H10",
  "": "M-8.5-7-4.5 7 0-4 4.5 7 8.5-7",
};
