// A match as `replay --json` tells it, and as the viewer shows it.
import assert from "node:assert/strict";
import { atMoment, json } from "./harness.mjs";

/** Groups the steps, without the help of the route that the page reads. */
export function story(run, match) {
  const moments = [];
  let [events, round] = [[], 0];
  const begin = () =>
    moments.push({ at: moments.length, round, events: events.splice(0), decisions: [] });
  for (const step of json("replay", run, "--match", match).steps) {
    if (step.kind !== "decision") {
      if (step.kind === "round_began" && round++) {
        begin();
        moments.at(-1).round--;
      }
      events.push(step);
      continue;
    }
    const inWindow = step.prompt === "window" && moments.at(-1).decisions[0]?.prompt === "window";
    if (events.length || !inWindow) begin();
    moments.at(-1).decisions.push(step);
  }
  begin();
  return moments;
}

export function cards(page, within) {
  return page.$$eval(`${within} [data-card]`, (all) =>
    all.map((card) => card.dataset.card).join(" "),
  );
}

export async function assertHands(page, { at, decisions }) {
  await atMoment(page, at);
  assert.ok(decisions.length > 0);
  for (const { seat, hand } of decisions) {
    assert.equal(await cards(page, `.seat[data-seat="${seat}"]`), hand, `moment ${at}`);
  }
}
