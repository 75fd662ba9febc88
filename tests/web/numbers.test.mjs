// A number on a page agrees with the matches that it links to, and with the terminal.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  ailing,
  atMoment,
  bots,
  cleanUp,
  goTo,
  json,
  listed,
  phone,
  press,
  quick,
  serve,
  texts,
  unoref,
  visit,
  within,
} from "./harness.mjs";
import { assertTidy } from "./layout.mjs";

after(cleanUp);

const seatOf = ({ seats }, name) => seats.find(({ agent }) => agent === name);
const total = (values) => values.reduce((sum, value) => sum + value, 0);

test("faults, cells and losses link to just the matches that they count", async () => {
  const flags = ["--seats", 3, "--matches", 18, "--concurrency", 1, "--move-time", "30s"];
  const site = await serve("ailing", bots(2), ailing, quick, flags, "--keep-going");
  const { matches } = json("matches", "ailing");
  await visit(site.tournament, async (page) => {
    const shows = async (fits) => {
      const wanted = matches.filter(fits).map(({ match }) => match);
      assert.ok(wanted.length < matches.length);
      await listed(page, wanted);
    };
    for (const [label, field, tag] of [
      ["Illegal", "illegal", "illegal move"],
      ["Timeouts", "timeouts", "timeout"],
      ["Forfeits", "forfeited", "Forfeited"],
    ]) {
      const count = page.locator(`.conduct [data-label=${label}] a`);
      await count.click();
      await shows((match) => seatOf(match, "ailing")[field]);
      const tags = (await texts(page, ".results .tag")).filter((text) => text.includes(tag));
      assert.equal(
        total(tags.map((text) => parseInt(text) || 1)),
        Number(await count.textContent()),
      );
    }
    await assertTidy(page, [1100, 360]);
    await page.getByLabel("Kind of fault").selectOption("Any kind");
    const faulted = ({ illegal, timeouts, forfeited }) => illegal + timeouts > 0 || forfeited;
    await shows((match) => faulted(seatOf(match, "ailing")));

    const rated = matches.filter((match) => !seatOf(match, "ailing").absent);
    assert.ok(rated.length >= 11 && rated.length <= 12, "it dies in its twelfth match");
    const lead = (match, agent, opponent) =>
      seatOf(match, opponent).rank - seatOf(match, agent).rank;
    const cell = page.locator('.matrix a[href*="agent=bot-1&opponent=ailing"]');
    const score = total(rated.map((match) => 1 + Math.sign(lead(match, "bot-1", "ailing"))));
    assert.equal(await cell.textContent(), `${Math.round((50 * score) / rated.length)}%`);
    await cell.click();
    await shows((match) => rated.includes(match));

    await page.getByLabel("Rated").uncheck();
    await listed(
      page,
      matches.map(({ match }) => match),
    );
    await page.getByLabel("Lost to that opponent").check();
    const second = (match) => seatOf(match, "bot-1").rank > 1 && lead(match, "bot-1", "ailing") > 0;
    assert.ok(matches.some(second));
    await shows((match) => lead(match, "bot-1", "ailing") < 0);

    await goTo(page, `${site.tournament}?after=4&last=8`);
    await listed(page, [5, 6, 7, 8]);
    await press(within(page, "Matches"), "Next");
    await shows(({ match }) => match > 8);

    await goTo(page, site.match(13));
    await atMoment(page, 0);
    await page
      .locator(".transcript")
      .getByText("ailing forfeits the match: its agent is retired")
      .waitFor();
  });
});

test("ratings and their intervals are the terminal's, and a phone says what the bars are", async () => {
  const site = await serve("field", bots(100), quick, "--matches", 2);
  const ends = site.summary.standings.flatMap((row) => [row.rating_low, row.rating_high]);
  const halves = ends.filter((end) => Math.abs(end) % 1 === 0.5);
  assert.ok(
    halves.some((end) => end < 0) && halves.some((end) => end > 0),
    "none is rounded twice",
  );
  const printed = unoref("standings", "field").match(/[+-]?\d+ +[+-]?\d+ to [+-]?\d+/g);
  const look = async (page) => {
    await page.waitForSelector(".interval");
    const label = (text) =>
      getComputedStyle(text, "::before").content !== "none" && text.dataset.label;
    assert.equal(await page.$eval(".interval-text", label), "95% interval");
    const drawn = [];
    while (drawn.length < 100) {
      const [ratings, intervals] = [await texts(page, ".rating"), await texts(page, ".interval")];
      drawn.push(...ratings.map((text, row) => `${text.split(" ").at(-1)} ${intervals[row]}`));
      if (drawn.length < 100) await press(within(page, "Standings"), "Next");
    }
    assert.deepEqual(
      drawn.map((text) => text.replaceAll("−", "-")),
      printed.map((text) => text.replace(/ +/g, " ")),
    );
  };
  await visit(site.tournament, look, { viewport: phone });
});
