import { Missing, reason } from "./errors";
import { setNotice } from "./shell";

/** Milliseconds between requests. */
const intervals = { soon: 1500, later: 5000 };

/** When to ask again. */
export type Pace = "at once" | "soon" | "later" | "never";

/**
 * Loads again until `pace` says never or the user leaves, through any outage. If the thing has
 * been deleted, the window gets a `missing` event.
 */
export async function follow<T>(
  load: () => Promise<T>,
  first: T,
  signal: AbortSignal,
  onNews: (news: T) => void | Promise<void>,
  pace: (latest: T) => Pace = () => "soon",
): Promise<void> {
  let next = pace(first);
  while (next !== "never" && !signal.aborted) {
    if (next !== "at once") {
      const interval = intervals[next];
      await new Promise((resolve) => setTimeout(resolve, interval));
      if (document.hidden) continue;
    }
    try {
      const news = await load();
      next = pace(news);
      setNotice("");
      await onNews(news);
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Missing) return void dispatchEvent(new ErrorEvent("missing", { error }));
      next = "soon";
      setNotice(`${reason(error)} Trying again…`);
    }
  }
}
