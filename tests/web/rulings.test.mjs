// Rulings, their reasons and their marks, on a phone.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import {
  atMoment,
  bots,
  cleanUp,
  goTo,
  json,
  phone,
  serve,
  texts,
  unoref,
  unruly,
  visit,
} from "./harness.mjs";
import { story } from "./story.mjs";

const colours = { R: "red", G: "green", B: "blue", Y: "yellow" };
let site, told, agents;

before(async () => {
  const flags = ["--seats", 4, "--matches", 1, "--rules", "official"];
  const rules = ["--rule", "target=1500", "--rule", "illegal_move_penalty=20"];
  site = await serve("official", bots(3), unruly, flags, rules);
  told = story("official", 1);
  ({ agents } = json("replay", "official", "--match", 1));
});
after(cleanUp);

const onPhone = (address, use) => visit(address, use, { viewport: phone });
const having = (kinds, moments = told) =>
  moments.filter(({ events }) => events.some(({ kind }) => kinds.test(kind)));

/** Each challenge, with the card and the colour that its Wild Draw Four covered. */
function challenges(moments) {
  const [tops, found] = [[], []];
  for (const { at, events } of moments) {
    for (const { kind, cards, colour } of events) {
      if (kind === "named_colour") tops.at(-1).colour = colour;
      if (/turned_up|played|cut/.test(kind)) {
        const card = cards.split(" ").at(-1);
        tops.push({ card, colour: colour || card[0] });
      }
      if (/challenge/.test(kind)) found.push({ at, won: kind === "challenge_won", ...tops.at(-2) });
    }
  }
  assert.equal(new Set(found.map(({ won }) => won)).size, 2);
  return found;
}

test("a challenge names the colour that it tested, in the page and in the terminal", async () => {
  const all = challenges(told);
  const verdict = ({ won, colour }) =>
    `is ${won ? "right" : "wrong"}: the colour was ${colours[colour]}, and the hand had`;
  const reason = (each) => `${verdict(each)} ${each.won ? "some" : "none"}`;
  const printed = (run) => unoref("replay", run, "--match", 1).match(/is (right|wrong).*/g);
  assert.deepEqual(printed("official"), all.map(reason));
  await onPhone(site.match(1), async (page) => {
    for (const won of [true, false]) {
      const challenge = all.find((each) => each.won === won);
      await goTo(page, site.match(1, `moment=${challenge.at}&seat=${won ? "" : 1}`));
      await page.locator(".ruling").getByText(reason(challenge)).waitFor();
    }
  });

  json(
    "run",
    "--out",
    "classic",
    "--seed",
    "web",
    ...bots(2),
    "--matches",
    1,
    "--rule",
    "target=9000",
  );
  const match = ({ won, card }) =>
    `${won ? "a" : "no"} match${card[0] === "W" ? "" : ` for ${card}`}`;
  assert.deepEqual(
    printed("classic"),
    challenges(story("classic", 1)).map((each) => `${verdict(each)} ${match(each)}`),
  );
});

test("a forfeit and a blocked round name their limits", async () => {
  const limits = ["--fault-limit", 2, "--rule", "max_turns=20", "--rule", "max_rounds=1"];
  const strict = await serve("limits", bots(2), unruly, "--seats", 3, "--matches", 1, limits);
  await onPhone(strict.match(1), async (page) => {
    for (const [kind, text] of [
      [/forfeited/, "forfeits the match: it has reached the limit of 2 faults"],
      [/blocked/, "the round is blocked: it has reached the limit of 20 turns"],
    ]) {
      assert.ok(unoref("replay", "limits", "--match", 1).includes(text));
      await goTo(page, strict.match(1, `moment=${having(kind, story("limits", 1))[0].at}`));
      await page.locator(".ruling").getByText(text).waitFor();
    }
  });
});

test("a fault's mark leads to its penalty, which every seat sees, with a reason for its own", async () => {
  const [{ at }] = having(/faulted/);
  const seat = agents.indexOf("unruly");
  await onPhone(site.match(1, `seat=${(seat + 1) % 4}`), async (page) => {
    await page.locator(".marks .mark-fault").first().click();
    await atMoment(page, at);
    const [fault, penalty] = await texts(page, ".ruling p");
    assert.equal(fault, "unruly faults");
    assert.equal(penalty, "unruly draws 20 cards for the fault");
    await page.getByLabel("View").selectOption(String(seat));
    const reason = "the prompt does not allow that kind of answer";
    assert.deepEqual(await texts(page, ".ruling p"), [
      `${fault}: ${reason} (its answer: challenge)`,
      penalty,
    ]);
    await page.keyboard.press("ArrowLeft");
    await page.locator(".ruling").getByText(`unruly will fault: ${reason}`).waitFor();
    await page.keyboard.press("Home");
    await page.locator(".ruling").waitFor({ state: "hidden" });
  });
});

test("the legend counts a caught UNO once, and the marks reach every event", async () => {
  const caught = having(/caught/);
  const catchers = caught.flatMap(({ events }) => events.filter(({ kind }) => kind === "caught"));
  assert.ok(caught.length > 1 && catchers.length > caught.length);
  const marked = having(/faulted|caught|challenge/).map(({ at }) => at);
  await onPhone(site.match(1), async (page) => {
    await atMoment(page, 0);
    assert.ok((await texts(page, ".legend button")).includes(`${caught.length} catches`));
    assert.ok((await page.locator(".marks button").count()) < marked.length);
    const reached = await page.$$eval(".marks button", async (marks) => {
      const shown = () => Number(document.querySelector(".table").dataset.moment);
      const moments = [];
      for (const mark of marks) {
        for (let more = Number(/(\d+) more/.exec(mark.title)?.[1] ?? 0); more >= 0; more--) {
          const from = shown();
          mark.click();
          while (shown() === from) await new Promise((on) => setTimeout(on));
          moments.push(shown());
        }
      }
      return moments.sort((one, other) => one - other);
    });
    assert.deepEqual(reached, marked);
  });
});
