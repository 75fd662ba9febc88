import type { Contest } from "../app/contract";
import { h } from "../app/dom";

const states = {
  announced: ["Not open yet", ""],
  open: ["Open", "good"],
  closed: ["Closed", ""],
  playing: ["Playing the final", "live"],
  played: ["Results to come", "live"],
  published: ["Results published", "good"],
};

export function contestTag({ state }: Contest): HTMLElement {
  const [label, tone] = states[state];
  return h("span", `tag status ${tone}`, label);
}

export function titleOf({ title, name }: Contest): string {
  return title || name;
}
