import type { Action, DecideRequest, ObserveRequest, Rules, View } from "./agent.pb.js";

/** One question for one seat, with all that is needed to answer it. */
export interface Decision extends DecideRequest {
  view: View;
  rules: Readonly<Rules>;
  /** Every legal answer of at most one card. Plays come first. */
  legal: [Action, ...Action[]];
}

/** The end of a round, or of the match, for one seat. */
export type Ending = ObserveRequest;

/** A legal action, or one of your own making, which needs only the fields that it uses. */
export type ActionInit = Pick<Action, "kind"> & Partial<Action>;

/** An action, alone or with a note for the replay. The log keeps 256 bytes of a note. */
export type Answer = ActionInit | { action: ActionInit; note?: string };

/**
 * A bot with memory. Calls come one at a time, in order of arrival, and a promise is awaited before
 * the next. After a restart or a resume, a new object joins in at the current round.
 */
export interface Bot {
  /** An exception is printed, and costs this one decision. */
  decide(decision: Decision): Answer | Promise<Answer>;
  /** Hears how each round ends, and the match. An exception is printed, and costs nothing. */
  observe?(ending: Ending): void | Promise<void>;
}
