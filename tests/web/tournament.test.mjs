import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import {
  atMoment,
  bots,
  cleanUp,
  json,
  listed,
  longName,
  numbers,
  quick,
  scratch,
  serve,
  start,
  stop,
  texts,
  unruly,
  view,
  visit,
  within,
} from "./harness.mjs";
import { assertTidy } from "./layout.mjs";

let league;

before(async () => {
  league = await serve(
    "<b>league & co",
    bots(4, longName),
    unruly,
    quick,
    "--matches",
    48,
    "--beacon",
    "<i>rain</i>",
  );
});
after(cleanUp);

test("the page shows the summary, and names stay text", async () => {
  const { standings, seal, digest, commitment } = league.summary;
  await visit(league.origin, async (page) => {
    await page.waitForSelector(".standings tbody tr");
    assert.equal(await page.textContent("h1"), "<b>league & co");
    assert.deepEqual(
      await texts(page, ".standings .name"),
      standings.map(({ agent }) => agent),
    );
    assert.deepEqual(await texts(page, ".hashes code"), [commitment, "<i>rain</i>", seal, digest]);
    assert.deepEqual(
      await texts(page, ".conduct [data-label=Illegal]"),
      standings.map(({ illegal }) => String(illegal)),
    );
    const ratings = await texts(page, ".standings .rating");
    standings.forEach(({ rating }, row) => {
      const drawn = Number(/[+−]?\d+$/.exec(ratings[row])[0].replace("−", "-"));
      assert.ok(Math.abs(drawn - rating) <= 0.5, ratings[row]);
    });
    assert.match(await page.innerText(".rules"), /scoring\s+single_round/);
    await assertTidy(page);
  });
});

test("a head-to-head cell counts two agents' matches, and leads to them", async () => {
  const [first, second] = league.summary.standings.map(({ agent }) => agent);
  const rank = ({ seats }, name) => seats.find(({ agent }) => agent === name)?.rank;
  const met = json("matches", "<b>league & co", "--agent", first).matches.filter((match) =>
    rank(match, second),
  );
  const lead = met.reduce(
    (sum, match) => sum + Math.sign(rank(match, second) - rank(match, first)),
    0,
  );
  await visit(league.tournament, async (page) => {
    const cell = page.locator(".matrix td a").first();
    assert.equal(
      await cell.textContent(),
      `${Math.round((50 * (met.length + lead)) / met.length)}%`,
    );
    await cell.click();
    await listed(
      page,
      met.map(({ match }) => match),
    );
  });
});

test("filters and pages give the matches that the command lists, and outlast a visit", async () => {
  const list = (...filters) => numbers("<b>league & co", ...filters);
  await visit(league.tournament, async (page) => {
    const press = (name) => within(page, "Matches").getByRole("button", { name }).click();
    await listed(page, list().slice(0, 20));
    await press("Next");
    await listed(page, list().slice(20, 40));
    await press("Next");
    await listed(page, list().slice(40, 60));
    await press("Previous");
    await listed(page, list().slice(20, 40));

    await page.getByLabel("With faults").check();
    await listed(page, list("--faults").slice(0, 20));
    await page.getByLabel("With faults").uncheck();
    await page.getByLabel("Agent", { exact: true }).selectOption(longName(1));
    await page.getByLabel("Lost").check();
    const lost = list("--agent", longName(1), "--lost").slice(0, 20);
    await listed(page, lost);
    await page.reload();
    await listed(page, lost);

    await page.click(`[data-match="${lost[3]}"]`);
    await atMoment(page, 0);
    assert.equal(await page.textContent("h1"), `Match ${lost[3]}`);
    await page.goBack();
    await listed(page, lost);
    assert.ok(await page.getByLabel("Lost").isChecked());
    await page.getByLabel("Match number").fill("77");
    await press("Open");
    await page.getByRole("heading", { name: "Match 77" }).waitFor();
  });
});

test("the list goes on past empty pages, and does not wait for the standings", async () => {
  const site = await serve("many", bots(2), quick, "--matches", 20_000);
  await visit("about:blank", async (page, requests) => {
    // Until it has read the log for the standings, the server searches a part at a time.
    const held = new Promise((hold) => page.route("**/api/tournaments/local", hold, { times: 1 }));
    await page.goto(`${site.tournament}?faults=true`);
    await page.getByText("No finished match fits.").waitFor();
    const starts = requests.flatMap((url) => /page_token=(\d+)/.exec(url)?.[1] ?? []).map(Number);
    assert.ok(starts.at(-1) > 10_000, `asked after ${starts}`);
    await page.getByLabel("With faults").uncheck();
    await listed(
      page,
      Array.from({ length: 20 }, (_, index) => index + 1),
    );
    assert.equal(await page.locator(".standings tr").count(), 0);

    await (await held).continue();
    await page.waitForSelector(".standings tbody tr");
    assert.deepEqual(await texts(page, ".standings .played"), ["20,000", "20,000"]);
  });
});

test("Swiss stages show every table and bye", async () => {
  const site = await serve("swiss", bots(5, longName), quick, "--format", "swiss", "--matches", 4);
  await visit(site.tournament, async (page) => {
    await page.waitForSelector(".stage-table");
    assert.deepEqual(await texts(page, ".stages h3"), ["Stage 1", "Stage 2", "Stage 3"]);
    assert.equal(await page.locator(".stage-table").count(), 6);
    assert.equal(new Set(await texts(page, ".bye .name")).size, 3);
    await assertTidy(page, [1100, 360]);
  });
});

test("a knockout of 1,000 agents is shown in pages, and can be searched", async () => {
  const site = await serve("cup", bots(1000), quick, "--format", "knockout", "--matches", 2);
  const names = site.summary.standings.map(({ agent }) => agent);
  await visit(site.tournament, async (page) => {
    await page.waitForSelector(".stage-table");
    assert.equal((await texts(page, ".stages h3")).at(-1), "Final");
    assert.deepEqual(await texts(page, ".stage-column:last-child .through .name"), [names[0]]);
    const standings = within(page, "Standings");
    await standings.getByRole("button", { name: "Next" }).click();
    assert.deepEqual(await texts(page, ".standings .name"), names.slice(20, 40));
    await standings.getByRole("searchbox").fill("BOT-999");
    assert.deepEqual(await texts(page, ".standings .name"), ["bot-999"]);
    const meetings = within(page, "Head to head");
    await meetings.getByRole("searchbox").fill(names[500]);
    const { rank } = site.summary.standings[500];
    await meetings.getByText(`${names[500]} has rank ${rank}, and is not among`).waitFor();
    await assertTidy(page, [1100, 360]);
    await meetings.getByRole("link", { name: "Its matches" }).first().click();
    await listed(page, numbers("cup", "--agent", names[500]));
    await meetings.getByRole("searchbox").fill("nobody");
    await meetings.getByText("Nobody here has that name.").waitFor();
  });
});

test("the bracket says how each drawn table was decided, and leads to its tie-breaks", async () => {
  const twins = ["a", "b", "c"].flatMap((name) => ["--agent", `${name}=builtin:careful`]);
  const others = ["--agent", "builtin:random", "--format", "knockout", "--paired", "--matches", 2];
  const site = await serve("drawn", twins, quick, others);
  const { ties } = site.summary.bracket;
  assert.deepEqual(
    ties.map((tie) => tie.decided_by),
    ["tie_break", "lot", "lot"],
  );
  await visit(site.tournament, async (page) => {
    const drawn = page.getByRole("link", { name: "Drawn" });
    await drawn.first().waitFor();
    const byLot = "Drawn: decided by lot, after 10 tie-breaks";
    const [first, ...rest] = await drawn.allTextContents();
    assert.match(first, new RegExp(`^Drawn: decided by ${ties[0].tie_breaks} tie-breaks?$`));
    assert.deepEqual(rest, [byLot, byLot]);
    const final = await texts(page, ".stage-column:last-child .name");
    assert.deepEqual(final, [...ties[2].winners, ...ties[2].losers]);
    const query = new URLSearchParams((await drawn.last().getAttribute("href")).split("?")[1]);
    const { matches } = site.summary;
    assert.deepEqual([query.get("after"), query.get("last")], [matches - 20, matches].map(String));
    await assertTidy(page, [1100, 360]);
  });
});

test("the page follows a run through a kill and an outage, and keeps the focus and filters", async () => {
  // The agent is slow until the run is resumed.
  const delay = path.join(scratch, "delay");
  writeFileSync(delay, "5ms");
  const slow = ["--agent", `slow=cmd:unoref agent random --delay $(cat '${delay}')`];
  const flags = [
    "--matches",
    2000,
    "--concurrency",
    1,
    "--move-time",
    "30s",
    "--out",
    "live",
    "--seed",
    "web",
  ];
  const referee = start("run", ...bots(1), ...slow, ...quick, ...flags);
  let site;
  while (!site) {
    assert.equal(referee.exitCode, null);
    site = await view("live").catch(() => undefined);
  }
  const watch = async (page) => {
    await page.waitForSelector("[data-match]");
    assert.equal(await page.textContent(".status"), "In progress");
    assert.equal(await page.locator(".hashes code").count(), 1);
    const filter = page.getByLabel("Lost");
    await filter.focus();
    const { y } = await filter.boundingBox();
    const figure = await page.textContent(".figures dd");
    await page.waitForFunction(
      (old) => document.querySelector(".figures dd").textContent !== old,
      figure,
    );

    await Promise.all([stop(referee, "SIGKILL"), stop(site.child)]);
    await page.getByText("The server does not answer. Trying again…").waitFor();
    await view("live", new URL(site.origin).host);
    await page.getByText("Stopped", { exact: true }).waitFor();
    assert.match(await page.innerText(".stopped"), /No referee is playing.*unoref resume/);
    writeFileSync(delay, "0ms");
    await once(start("resume", "live", "--concurrency", 100), "exit");

    await page.getByText("Complete", { exact: true }).waitFor();
    await listed(page, numbers("live", "--agent", "slow", "--lost").slice(0, 20));
    assert.ok((await texts(page, ".hashes code")).includes(json("standings", "live").seal));
    assert.deepEqual(await texts(page, ".notice, .stopped"), [""]);
    assert.ok(await filter.evaluate((box) => box.checked && box === document.activeElement));
    assert.ok(Math.abs((await filter.boundingBox()).y - y) < 2);
  };
  await visit(`${site.tournament}?agent=slow&lost=true`, watch, {
    expected: /ERR_CONNECTION|ERR_EMPTY/,
  });
});
