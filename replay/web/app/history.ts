// The entries of the browser's history, and how the page looked at each.
import { withStorage } from "./storage";

/** What the address leaves out, and Back should bring back. */
export interface Snapshot {
  scroll: number;
  sections: SectionState[];
}

export interface SectionState {
  search: string;
  first: number;
  scrollLeft: number;
}

let entry = { key: "", hash: "" };

// The browser would restore the position before the page has its data, and so its height.
history.scrollRestoration = "manual";

/** Notes that the browser has moved to an entry. Gives its snapshot, if it was seen before. */
export function enter(): Snapshot | null {
  const known = (history.state as { key?: string } | null)?.key;
  entry = { key: known ?? `unoref.entry.${Math.random()}`, hash: location.hash };
  if (!known) history.replaceState({ key: entry.key }, "");
  return withStorage(() => JSON.parse(sessionStorage.getItem(entry.key) ?? "null") as Snapshot);
}

/** For the entry last entered, which the browser may already have left. */
export function keep(snapshot: Snapshot): void {
  withStorage(() => sessionStorage.setItem(entry.key, JSON.stringify(snapshot)));
}

/** Back changes the address at once, but `hashchange` comes later. */
export function hasLeft(): boolean {
  return location.hash !== entry.hash;
}

/** Changes the address of the page on show, and never that of another entry. */
export function rewrite(address: string): void {
  if (hasLeft()) return;
  history.replaceState(history.state, "", address);
  entry.hash = location.hash;
}
