import type { Moment } from "../app/contract";
import { reason, Unreachable } from "../app/errors";
import { reopen } from "../app/router";
import { setNotice } from "../app/shell";
import { type GameState, loadGame } from "./routes";

/** Milliseconds between requests, while bots are due and while they are not. */
const intervals = { busy: 100, idle: 1500 };
/** How much of a beat passes before a question, so that a double tap does not answer it. */
const settling = 0.4;

export interface Watcher {
  /** Milliseconds on each move. */
  readonly beat: number;
  /** The game goes on when this settles. */
  onMoment(moment: Moment, state: GameState): Promise<void>;
  /** Called again and again, whenever all the moments have been shown. */
  onPresent(state: GameState): void;
}

/**
 * Follows the game, and hands its moments on at a pace that a person can follow. The pace depends
 * only on events that every seat sees.
 */
export class Feed {
  /** When the last move was shown. */
  private movedAt = -Infinity;
  private woken = false;
  private endNap?: () => void;

  constructor(
    private readonly watcher: Watcher,
    private readonly signal: AbortSignal,
  ) {}

  /** `next` is the first moment that has not been shown. */
  async follow(state: GameState, next: number): Promise<void> {
    const { game } = state;
    while (!this.signal.aborted) {
      if (state.game !== game) return reopen();
      for (const moment of state.moments.filter((each) => each.moment >= next)) {
        if (moment.events.length > 0) {
          await this.rest(1);
          this.movedAt = performance.now();
        }
        if (this.signal.aborted) return;
        await this.watcher.onMoment(moment, state);
        next = moment.moment + 1;
      }
      if (next >= state.outline.moments) {
        await this.rest(settling);
        if (this.signal.aborted) return;
        this.watcher.onPresent(state);
        await this.nap(state.question || state.outline.complete ? "idle" : "busy");
      }
      state = await this.load(state, next);
    }
  }

  /** The person has acted, so what follows is fetched and shown at once. */
  wake(): void {
    this.movedAt = -Infinity;
    this.woken = true;
    this.endNap?.();
  }

  private async load(last: GameState, from: number): Promise<GameState> {
    while (!this.signal.aborted) {
      try {
        this.woken = false;
        const state = await loadGame(this.signal, from);
        setNotice("");
        return state;
      } catch (error) {
        if (this.signal.aborted) break;
        const resumable = error instanceof Unreachable && !last.outline.complete;
        setNotice(reason(error) + (resumable ? " Your moves are saved, for unoref resume." : ""));
        await this.nap("idle");
      }
    }
    return last;
  }

  private rest(beats: number): Promise<void> {
    const left = this.movedAt + beats * this.watcher.beat - performance.now();
    return left > 0 ? new Promise((resolve) => setTimeout(resolve, left)) : Promise.resolve();
  }

  private nap(length: keyof typeof intervals): Promise<void> {
    return new Promise((resolve) => {
      this.endNap = resolve;
      setTimeout(resolve, this.woken ? 0 : intervals[length]);
    });
  }
}
