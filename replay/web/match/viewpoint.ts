import type { Moment } from "../app/contract";

/** A seat, or `null` for all hands. */
export type Viewer = number | null;

/** The one place that hides things: all that is drawn has been through here. */
export function seenBy(viewer: Viewer, moment: Moment): Moment {
  if (viewer === null) return moment;
  return {
    ...moment,
    hands: moment.hands.map((hand, seat) => (seat === viewer ? hand : null)),
    decisions: moment.decisions.filter(({ seat }) => seat === viewer),
    events: moment.events.map((event) => ({
      ...event,
      text: event.seat === viewer ? event.text : (event.public_text ?? event.text),
    })),
  };
}
