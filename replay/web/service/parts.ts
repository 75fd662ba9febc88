// What the server's pages share.
import { link } from "../app/address";
import type { Version } from "../app/contract";
import { type Child, h } from "../app/dom";

export function heading(title: string, ...about: Child[]): HTMLElement {
  const lines = about.map((line) => h("p", "muted", line));
  return h("div", "overview", h("div", {}, h("h1", {}, title), lines));
}

/** Stands for a list with no rows. A full page may be followed by an empty one. */
export function nothing(isFirst: boolean, ...advice: Child[]): HTMLElement {
  return h("div", "empty", isFirst ? advice : "There are no more.");
}

export function submitLink(text: string): HTMLElement {
  return h("a", { class: "link", href: link("submit") }, text);
}

/** Nothing for a submitted agent that can play. */
export function availability({ lent, available, set_aside }: Version): Child {
  if (set_aside) return h("span", "tag bad", "Set aside");
  if (lent)
    return h("span", `tag ${available ? "good" : ""}`, available ? "Connected" : "Not connected");
  return !available && h("span", "tag bad", "Cannot play here");
}

/** What a program printed. It opens at the end, where an error is. */
export function printed(label: string, text: string): HTMLElement {
  if (!text.trim()) return h("p", "muted", "Nothing was printed.");
  return h(
    "pre",
    { class: "scroller printed", tabindex: 0, role: "group", "aria-label": label },
    h("span", {}, text),
  );
}

export function field(label: string, control: HTMLElement, hint?: Child): HTMLElement {
  return h("label", "field", h("strong", {}, label), control, hint && h("small", "muted", hint));
}

export function ownTeamTag(team?: string, ownTeam?: string): Child {
  return team && team === ownTeam && [" ", h("span", "tag good", "Your team")];
}
