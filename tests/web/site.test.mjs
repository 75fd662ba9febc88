// What `unoref site` writes, from a plain file server and under a path.
import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import {
  ailing,
  atMoment,
  bots,
  cleanUp,
  fileHost,
  follow,
  goTo,
  json,
  listed,
  numbers,
  press,
  quick,
  route,
  scratch,
  serve,
  texts,
  visit,
  within,
} from "./harness.mjs";
import { assertTidy } from "./layout.mjs";

let origin;
before(async () => (origin = await fileHost()));
after(cleanUp);

test("a site has the standings, pairs and chosen replays, and says what it left out [main]", async () => {
  const flags = ["--matches", 588, "--title", "Spring <b>cup</b>", "--seed", "web"];
  const { standings } = json("run", "--out", "wide", ...bots(15), ...quick, ...flags);
  json("site", "wide", "--out", "some/path", "--match", "2-3,4097");
  const root = `${origin}/some/path/`;
  await visit(root, async (page, requests) => {
    await page.waitForSelector(".matrix a");
    assert.equal(await page.textContent("h1"), "Spring <b>cup</b>");
    assert.deepEqual(
      await texts(page, ".standings .name"),
      standings.map(({ agent }) => agent),
    );
    assert.equal(
      await page.textContent(".selection"),
      "This site has replays of 3 of the 4,410 matches: those numbered 2-3, 4097.",
    );
    assert.equal(await page.textContent('[data-match="1"]:not([href]) .detail'), "Replay left out");
    await assertTidy(page, [1100, 360]);

    // The list is in two files, and these pages span both.
    await goTo(page, `${root}#/tournaments/local?after=4090&last=4100`);
    await listed(page, numbers("wide").slice(4090, 4100));
    await page.getByLabel("With a replay").check();
    await listed(page, [2, 3, 4097]);
    await page.click('[data-match="4097"]');
    await atMoment(page, 0);
    await page.keyboard.press("ArrowRight");
    await atMoment(page, 1);
    await follow(page, "Tournament");
    await listed(page, [2, 3, 4097]);

    await page.getByLabel("Match number").fill("4");
    await press(page, "Open");
    await page.getByText("The replay of match 4 was left out of this site.").waitFor();
    await goTo(page, `${root}#/tournaments/local/matches/4411`);
    await page.getByText("This site has no match 4411.").waitFor();
    const files = requests.map((url) => url.split("#")[0]).filter((url) => url.startsWith("http"));
    assert.deepEqual(
      files.filter((url) => !url.startsWith(root) || url.includes("?")),
      [],
    );
  });
});

test("every filter of a site's list keeps what the server's does", async () => {
  const flags = ["--seats", 3, "--matches", 24, "--concurrency", 1, "--move-time", "30s"];
  const server = await serve("ailing", bots(2), ailing, quick, flags, "--keep-going");
  json("site", "ailing", "--out", "filtered");
  const address = `${origin}/filtered/#/tournaments/local`;
  await visit(address, async (page) => {
    for (const query of [
      "faults=true",
      "agent=bot-0&lost=true",
      "agent=ailing&fault=illegal",
      "agent=bot-1&opponent=ailing&lost=true",
      "fault=timeout",
      "opponent=ailing&rated=true",
      "agent=ailing&fault=forfeit",
      "agent=bot-0&faults=true",
      "",
    ]) {
      const { matches } = await route(server, `/matches?page_size=20&${query}`);
      await goTo(page, `${address}?${query}`);
      const wanted = matches.map(({ match }) => match);
      if (wanted.length) await listed(page, wanted);
      else await page.getByText("No finished match fits.").waitFor();
    }
    await press(within(page, "Matches"), "Next");
    await listed(page, [21, 22, 23, 24]);
    assert.ok(await page.locator(".selection").isHidden());
  });
});

test("a site takes a file that its host unpacked, and tells of a lost or damaged one", async () => {
  json("run", "--out", "cut", ...bots(2), "--matches", 4, "--seed", "web");
  const header = path.join(scratch, "cut/run.unolog");
  writeFileSync(header, readFileSync(header).subarray(0, -1));
  json("site", "cut", "--out", "hosted");
  const file = (match) =>
    path.join(scratch, `hosted/api/tournaments/local/matches/${match}.json.gz`);
  writeFileSync(file(1), gunzipSync(readFileSync(file(1))));
  writeFileSync(file(2), readFileSync(file(2)).subarray(0, 100));
  rmSync(file(3));
  const address = `${origin}/hosted/#/tournaments/local`;
  const browse = async (page) => {
    await page.getByText("This site was written before the tournament was over.").waitFor();
    await goTo(page, `${address}/matches/1?moment=260`);
    await atMoment(page, 260);
    await goTo(page, `${address}/matches/2`);
    await page.getByText("matches/2.json.gz is damaged").waitFor();
    await goTo(page, `${address}/matches/3`);
    await page.getByText("The host answered 404").waitFor();
    await page.goto(pathToFileURL(path.join(scratch, "hosted/index.html")).href);
    await page.getByText("only from a web server").waitFor();
  };
  await visit(address, browse, { expected: /status of 404/ });
});
