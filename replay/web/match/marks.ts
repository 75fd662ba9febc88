import type { Mark } from "../app/contract";

/** The route gives no more. */
export const mostMarks = 5000;

/**
 * The route's marks as a spectator counts them, in order. A fault moves from its answer to its
 * penalty, which every seat sees. A missed UNO is caught once, however many seats catch it.
 */
export function incidents(marks: Mark[]): Mark[] {
  return marks
    .filter(({ kind, moment }, index) => {
      const before = marks[index - 1];
      return kind !== "catch" || before?.kind !== kind || before.moment !== moment;
    })
    .map((mark) => (mark.kind === "fault" ? { ...mark, moment: mark.moment + 1 } : mark));
}
