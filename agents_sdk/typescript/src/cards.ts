import { ActionKind, Card, Colour } from "./agent.pb.js";
import type { ActionInit } from "./bot.js";

/** The ranks above the numbers 0 to 9. */
export const Rank = { SKIP: 10, REVERSE: 11, DRAW_TWO: 12, WILD: 13, WILD_DRAW_FOUR: 14 } as const;

const COLOUR_NAMES = ["", "R", "G", "B", "Y"];
const RANK_NAMES = "0 1 2 3 4 5 6 7 8 9 S R +2 W W+4".split(" ");
const KIND_NAMES: Partial<Record<ActionKind, string>> = {
  [ActionKind.PLAY]: "play",
  [ActionKind.DRAW]: "draw",
  [ActionKind.PASS]: "pass",
  [ActionKind.COLOUR]: "colour",
  [ActionKind.ACCEPT]: "accept",
  [ActionKind.CHALLENGE]: "challenge",
  [ActionKind.CATCH]: "catch",
  [ActionKind.CUT]: "cut",
  [ActionKind.CATCH_AND_CUT]: "catch cut",
};

/** 0 to 9, or one of `Rank`. */
export function rankOf(card: Card): number {
  return card % 16;
}

/** Whether it is a Wild or a Wild Draw Four. */
export function isBlack(card: Card): boolean {
  return rankOf(card) >= Rank.WILD;
}

/** `Colour.UNSPECIFIED` for a black card. */
export function colourOf(card: Card): Colour {
  return isBlack(card) ? Colour.UNSPECIFIED : card >> 4;
}

/** What the card scores when it is left in a hand. */
export function pointsOf(card: Card): number {
  if (rankOf(card) < Rank.SKIP) return rankOf(card);
  return isBlack(card) ? 50 : 20;
}

function cardText(card: Card): string {
  if (card === Card.UNSPECIFIED || !(card in Card)) return "?";
  return (COLOUR_NAMES[colourOf(card)] ?? "") + (RANK_NAMES[rankOf(card)] ?? "");
}

/** As in replays: "R5", "B+2", "W+4"; or "draw", "play W:G uno", "colour R". */
export function textOf(cardOrAction: Card | ActionInit): string {
  if (typeof cardOrAction === "number") return cardText(cardOrAction);
  const { kind, cards = [], colour, uno } = cardOrAction;
  let text = [KIND_NAMES[kind] ?? "illegal", ...cards.map(cardText)].join(" ");
  if (colour) text += (cards.length > 0 ? ":" : " ") + (COLOUR_NAMES[colour] ?? "?");
  return uno ? `${text} uno` : text;
}
