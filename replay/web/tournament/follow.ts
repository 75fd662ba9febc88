import { get, reason } from "../app/api";
import type { Tournament } from "../app/contract";
import { setNotice } from "../app/shell";

/** Milliseconds between requests, once the log has been read. */
const interval = 1500;

/** Asks again until the tournament is complete or the user leaves, through any outage. */
export async function follow(
  route: string,
  first: Tournament,
  signal: AbortSignal,
  onNews: (tournament: Tournament) => void,
): Promise<void> {
  let { loading, complete } = first;
  let failed = false;
  while ((loading || !complete) && !signal.aborted) {
    if (!loading || failed) await new Promise((resolve) => setTimeout(resolve, interval));
    if (document.hidden && (!loading || failed)) continue;
    try {
      const tournament = await get<Tournament>(route, signal);
      ({ loading, complete } = tournament);
      failed = false;
      setNotice("");
      onNews(tournament);
    } catch (error) {
      failed = true;
      if (!signal.aborted) setNotice(`${reason(error)} Trying again…`);
    }
  }
}
