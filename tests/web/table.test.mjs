import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  atMoment,
  bots,
  cleanUp,
  longName,
  phone,
  quick,
  serve,
  unruly,
  visit,
} from "./harness.mjs";
import { assertTidy } from "./layout.mjs";
import { assertHands, story } from "./story.mjs";

after(cleanUp);

const screens = [{ width: 1280, height: 800 }, { width: 1366, height: 650 }, phone];

/** Runs in the page: goes to each moment, and tells what a spectator cannot see there. */
async function survey(moments) {
  const [slider, table] = ["[type=range]", ".table"].map((part) => document.querySelector(part));
  const inSight = (node, across, down) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(x + width * across, y + height * down));
  };
  const [unseen, places] = [[], new Set()];
  for (const moment of moments) {
    slider.value = moment;
    slider.dispatchEvent(new Event("input"));
    while (table.dataset.moment !== String(moment)) await new Promise((on) => setTimeout(on));
    places.add(document.querySelector(".transport .primary").getBoundingClientRect().y);
    // A card's rank and symbol are in its top left corner.
    for (const card of document.querySelectorAll(".hand [data-card]")) {
      if (!inSight(card, 0.25, 0.18) || !inSight(card, 0.25, 0.45)) {
        unseen.push(`${card.dataset.card} at moment ${moment}`);
      }
    }
    for (const part of document.querySelectorAll(".seat, .transport button, .ruling p")) {
      if (!inSight(part, 0.5, 0.1) || !inSight(part, 0.5, 0.9)) {
        unseen.push(`${part.title || part.textContent} at moment ${moment}`);
      }
    }
  }
  return { unseen: unseen.slice(0, 8), placesOfPlay: places.size };
}

const size = ({ decisions }) => Math.max(0, ...decisions.map(({ hand }) => hand.split(" ").length));

for (const seats of [2, 3, 4, 7, 10]) {
  const tag = seats === 10 ? " [main]" : "";
  test(`at ${seats} seats, with a hand of 40, all is in sight and nothing overlaps${tag}`, async () => {
    const rules = ["hand_size=5", "illegal_move_penalty=20", "max_rounds=1"];
    const site = await serve(
      `seats-${seats}`,
      bots(seats - 1, longName),
      unruly,
      ["--seats", seats, "--matches", 1],
      rules.flatMap((rule) => ["--rule", rule]),
    );
    let [match, told] = [0, []];
    while (!told.some((moment) => size(moment) >= 40)) told = story(`seats-${seats}`, ++match);
    const big = told.find((moment) => size(moment) >= 40);
    const plays = told.filter(({ decisions }) => decisions[0]?.answer.startsWith("play"));
    const fault = told.find(({ events }) => events.some(({ kind }) => kind === "faulted"));
    const sample = [...plays.slice(0, 8), fault, big].map(({ at }) => at);
    await visit(site.match(match, `moment=${big.at}`), async (page) => {
      await assertHands(page, big);
      for (const screen of screens) {
        await page.setViewportSize(screen);
        const wanted = { unseen: [], placesOfPlay: 1 };
        assert.deepEqual(await page.evaluate(survey, sample), wanted, `${screen.width} wide`);
      }
      await assertTidy(page);
      await page.keyboard.press("v");
      await page.keyboard.press("End");
      await atMoment(page, told.length - 1);
      await page.waitForSelector(".result");
      await assertTidy(page, [1100, 360]);
    });
  });
}

test("hands too large for a phone scroll, and leave the controls and the viewer's seat", async () => {
  const site = await serve("full", bots(10), quick, "--seats", 10, "--matches", 1);
  const look = async (page) => {
    await atMoment(page, 0);
    const box = (part) => page.locator(part).boundingBox();
    const [table, own, controls] = await Promise.all(
      [".table", '.seat[data-seat="0"]', ".controls"].map(box),
    );
    assert.ok(await page.$eval(".table", (table) => table.scrollHeight > table.clientHeight));
    assert.ok(own.y >= table.y && own.y + own.height <= table.y + table.height);
    assert.ok(controls.y + controls.height <= 540);
  };
  await visit(site.match(1), look, { viewport: { width: 320, height: 540 } });
});
