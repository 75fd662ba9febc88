// Plays as a person would: by pressing what the page shows.
import assert from "node:assert/strict";
import { createInterface } from "node:readline";
import { start } from "./harness.mjs";

/** Starts `unoref play` or `resume`. `next` gives its next line of JSON. */
export async function seat(words, address = "127.0.0.1:0") {
  const child = start(...words, "--http", address, "--json");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function next() {
    const { value, done } = await lines.next();
    assert.ok(!done, `unoref ${words[0]} has ended`);
    return JSON.parse(value);
  }
  return { child, next, link: (await next()).links[0] };
}

export const playable = (page) => page.locator('.hand button[aria-disabled="false"]');
export const choice = (page, name) => page.locator(".choices").getByRole("button", { name });
export const hurry = (page) => page.getByLabel("Pace").selectOption("Instant");
/** Only a card's corner is in sight in a large hand. */
export const pick = (card) => card.click({ position: { x: 10, y: 14 }, force: true });

/** Waits for a question after `moment`. Gives its moment, or `null` at the end of a round. */
export async function nextQuestion(page, moment = -1) {
  const found = await page.waitForFunction((moment) => {
    const asked = Number(document.querySelector(".prompt")?.dataset.question);
    return document.querySelector(".outcome") ? [null] : asked > moment && [asked];
  }, moment);
  return (await found.jsonValue())[0];
}

/** Runs in the page. */
function look() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  return {
    cards: all('.hand button[aria-disabled="false"]:not([data-place])').map((c) => c.dataset.card),
    chosen: all(".hand [data-place]").length,
    labels: all(".choices button").map((button) => button.textContent),
    due: all('.call[data-due][aria-pressed="false"]').length > 0,
  };
}

/**
 * Lays all that it can, and catches, cuts and challenges whenever it may. `habits` says whether
 * to `call` UNO, and to `keep` a card that was drawn.
 */
export async function answer(page, habits) {
  let seen = await page.evaluate(look);
  const press = (label) => choice(page, label).first().click({ force: true });
  const callIfDue = () => seen.due && habits.call() && page.locator(".call").click();
  if (seen.labels.includes("Keep it") && habits.keep()) return press("Keep it");
  if (seen.labels.includes("Challenge")) return press("Challenge");
  if (seen.cards.length === 0) return press(seen.labels[0]);

  await callIfDue();
  await pick(playable(page).first());
  if (seen.cards[0].startsWith("W")) return press("green");
  for (let more = false; (seen = await page.evaluate(look)).chosen > 0; more = true) {
    if (seen.cards.length === 0) {
      if (more) await callIfDue();
      return press("Lay");
    }
    await pick(playable(page).and(page.locator(":not([data-place])")).last());
  }
}

/** Plays to the end of the round. `before(turn, moment)` runs before each answer. */
export async function playRound(page, before = () => {}, habits = {}) {
  for (let turn = 0, at = -1; (at = await nextQuestion(page, at)) !== null; turn++) {
    await before(turn, at);
    await answer(page, { call: () => true, keep: () => false, ...habits });
  }
}
