import { get, reason } from "./api";
import { setNotice } from "./shell";

/** Milliseconds between requests. */
const interval = 1500;

/** When to ask again. */
export type Pace = "at once" | "soon" | "never";

/** Asks again until `pace` says never or the user leaves, through any outage. */
export async function follow<T>(
  route: string,
  first: T,
  signal: AbortSignal,
  onNews: (news: T) => void,
  pace: (latest: T) => Pace = () => "soon",
): Promise<void> {
  let next = pace(first);
  while (next !== "never" && !signal.aborted) {
    if (next === "soon") {
      await new Promise((resolve) => setTimeout(resolve, interval));
      if (document.hidden) continue;
    }
    try {
      const news = await get<T>(route, signal);
      next = pace(news);
      setNotice("");
      onNews(news);
    } catch (error) {
      next = "soon";
      if (!signal.aborted) setNotice(`${reason(error)} Trying again…`);
    }
  }
}
