import { inspect } from "node:util";

import { type Action, ActionKind, Colour, type DecideResponse } from "./agent.pb.js";
import type { ActionInit, Bot, Decision, Ending } from "./bot.js";

const DECK_SIZE = 108;
const utf8 = new TextEncoder();
const noteBytes = Buffer.alloc(256);

/** The author's code. */
export interface Author {
  makeBot: () => Bot;
  /** Thrown for an answer without an action. Its trace names the line that serves the bot. */
  noAction: Error;
}

/** The bot objects of one referee's matches in progress. No exception gets past it. */
export class Roster {
  readonly #author: Author;
  readonly #bots = new Map<number, Bot>();

  constructor(author: Author) {
    this.#author = author;
  }

  async decide(decision: Decision): Promise<DecideResponse> {
    const { id, matchId } = decision;
    try {
      // Types promise nothing at run time: `plays[0]` may well be undefined.
      const answer: unknown = await this.#botFor(matchId).decide(decision);
      const { action = answer, note } = (answer ?? {}) as { action?: unknown; note?: unknown };
      if (!isAction(action)) throw this.#author.noAction;
      return { id, action: complete(action), note: note == null ? "" : cut(describe(note)) };
    } catch (error) {
      console.error("decide threw an exception:", error);
      const note = cut(`decide threw an exception: ${describe(error)}`);
      return { id, action: complete({ kind: ActionKind.UNSPECIFIED }), note };
    }
  }

  async observe(ending: Ending): Promise<void> {
    const { matchId, matchOver } = ending;
    try {
      await this.#botFor(matchId).observe?.(ending);
    } catch (error) {
      console.error("observe threw an exception:", error);
    }
    if (matchOver) this.#bots.delete(matchId);
  }

  #botFor(matchId: number): Bot {
    let bot = this.#bots.get(matchId);
    if (!bot) this.#bots.set(matchId, (bot = this.#author.makeBot()));
    return bot;
  }
}

function isAction(value: unknown): value is ActionInit {
  return typeof value === "object" && value !== null && "kind" in value;
}

/** Fills in the defaults, and refuses what could not be encoded. */
function complete(action: ActionInit): Action {
  const { kind, cards = [], colour = Colour.UNSPECIFIED, uno = false } = action;
  if (cards.length > DECK_SIZE || ![kind, colour, ...cards].every(isInt32)) {
    throw new TypeError(`the action is malformed: ${inspect(action)}`);
  }
  return { kind, cards, colour, uno, bluff: false };
}

function isInt32(value: unknown): boolean {
  return typeof value === "number" && (value | 0) === value;
}

function describe(value: unknown): string {
  if (value instanceof Error) return value.message;
  return typeof value === "string" ? value : inspect(value);
}

/** Cuts a note to what the log keeps, between two characters. */
function cut(note: string): string {
  return note.slice(0, utf8.encodeInto(note, noteBytes).read);
}
