// The routes of a person's game. docs/play.md describes each field.
import { type Query, withQuery } from "../app/address";
import { ask, get } from "../app/api";
import type { Moment, Outline, ReviewedDecision } from "../app/contract";

/** The person's seat. */
export const ownSeat = 0;

export interface Question {
  moment: number;
  prompt: string;
  view: { hand: string; drawn: string; pending: number; player: number; catchable: boolean };
  legal: string[];
  bluff: boolean;
  followers: Record<string, string[] | undefined>;
}

export interface Mistake {
  round: number;
  kind: string;
  played: string;
  better: string;
  cost: number;
  error: number;
  link: string;
}

export interface Review {
  decisions: number;
  loss_per_100: number;
  loss_per_100_high: number;
  kinds: { kind: string; text: string }[];
  mistake_count: number;
  mistakes: Mistake[];
  doubts: Mistake[];
}

export interface GameState {
  game: number;
  outline: Outline & { scores: number[]; rules: { target: number; max_rounds: number } };
  moments: Moment[];
  question: Question | null;
  review: Review | null;
}

/** Without `from`, it has no moments. */
export function loadGame(signal: AbortSignal, from = 2 ** 31 - 1): Promise<GameState> {
  return get(withQuery("api/play", { from }), signal);
}

export function loadHint(
  game: number,
  moment: number,
  signal: AbortSignal,
): Promise<ReviewedDecision> {
  return get(withQuery("api/play/hint", { game, moment }), signal);
}

export function post(verb: "answer" | "again" | "stop", query: Query): Promise<unknown> {
  return ask(withQuery(`api/play/${verb}`, query), { method: "POST" });
}

/** The seats' names, as the person is to read them. */
export function seatNames({ outline }: GameState): string[] {
  return outline.agents.map((name, seat) => (seat === ownSeat ? "You" : name));
}
