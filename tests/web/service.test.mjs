// The tests share one server, and each builds on what those before it stored.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import {
  atMoment,
  bots,
  cleanUp,
  goTo,
  host,
  json,
  listed,
  longName,
  press,
  quick,
  scratch,
  start,
  stop,
  texts,
  unoref,
  visit,
  within,
} from "./harness.mjs";
import { assertTidy } from "./layout.mjs";

const markup = "<img src=x onerror=alert(1)>";
const name = longName(1);
const owner = longName(0);
const widths = [1100, 360];
let server, token, strangersToken;

before(async () => {
  server = await host("--http", 0);
  [token, strangersToken] = json("user", "add", owner, "stranger").users.map((user) => user.token);
});
after(async () => {
  await stop(server?.child, "SIGTERM");
  await cleanUp();
});

const at = (address) => `${server.origin}/#/${address}`;
const api = async (route) => (await fetch(`${server.origin}/api/${route}`)).json();
const follow = (page, name) => page.getByRole("link", { name, exact: true }).first().click();
const agents = (...specs) => specs.flatMap((spec) => ["--agent", spec]);

/** Makes a folder with this agent.toml, and gives the path of its tar. */
function archive(folder, build, run = "unoref agent random") {
  mkdirSync(path.join(scratch, folder));
  writeFileSync(path.join(scratch, folder, "agent.toml"), `build = "${build}"\nrun = "${run}"\n`);
  execFileSync("tar", ["czf", `${folder}.tgz`, folder], { cwd: scratch });
  return path.join(scratch, `${folder}.tgz`);
}

test("a new server says what to do, and that it plays no ladder", async () => {
  await visit(server.origin, async (page) => {
    await page.getByText("No tournaments yet").waitFor();
    await assertTidy(page, widths);
    await follow(page, "Ladder");
    await page.getByText("This server plays no ladder.").waitFor();
    await follow(page, "Agents");
    await follow(page, "Submit the first");
    await page.getByLabel("Archive").waitFor();
    assert.deepEqual(await texts(page, ".menu [aria-current]"), ["Submit"]);
  });
});

test("the form gives the reason or the verdict, and a second try makes no second version", async () => {
  const submit = async (page, requests) => {
    const send = async (answer) => {
      await press(page, "Submit");
      await page.getByRole("status").getByText(answer).waitFor();
    };
    const file = page.getByLabel("Archive");
    const big = archive("big", "true");
    truncateSync(big, 33 << 20);
    await file.setInputFiles(big);
    await page.getByLabel("Name").fill("a/b");
    await page.getByLabel("Token").fill("“token”");
    await send("That cannot be a name.");
    await page.getByLabel("Name").fill(name);
    await send("That is not a token.");
    await page.getByLabel("Token").fill("wrong");
    await send("over the limit of 32 MiB");
    await file.setInputFiles(archive("gone", "true"));
    await send("The token is unknown");
    await page.getByLabel("Token").fill(` ${token} `);
    rmSync(path.join(scratch, "gone.tgz"));
    await send("Choose it again.");
    await file.setInputFiles(archive("broken", `echo '${markup}'; false`));
    await send("It did not build");
    assert.ok((await page.textContent("pre")).includes(markup));
    assert.equal(await page.locator("img").count(), 0);
    await assertTidy(page, widths);

    // The server accepts it, but the answer is lost.
    const run = "echo playing; exec unoref agent random";
    await file.setInputFiles(archive("first", `echo '${markup}'`, run));
    await page.evaluate(() => {
      const real = window.fetch;
      window.fetch = (...request) => {
        window.fetch = real;
        window.answer = real(...request).then((response) => response.json());
        return new Promise((_, reject) => (window.lose = reject));
      };
    });
    await send("This may take a few minutes.");
    await page.waitForFunction(() => window.lose);
    assert.equal((await page.evaluate(() => window.answer)).agent, `${name}@1`);
    await page.evaluate(() => window.lose(new TypeError("Failed to fetch")));
    await page.getByText("It is safe to submit again.").waitFor();
    await send(`${name}@1 is ready`);
    await file.setInputFiles(archive("second", "echo again"));
    await send(`${name}@2 is ready`);

    await follow(page, `${name}@2`);
    await page.waitForSelector(".versions li");
    assert.deepEqual(await texts(page, ".versions strong"), ["Version 2", "Version 1"]);
    await page.reload();
    await press(page, "Show output");
    assert.match(await page.textContent("pre"), /again/);
    assert.ok([...requests, page.url()].every((url) => !url.includes(token)));
    assert.deepEqual(await page.context().storageState(), { cookies: [], origins: [] });
  };
  await visit(at("submit"), submit, { expected: /status of 401/ });
});

test("an agent's page leads to each version's losses, whatever its name there", async () => {
  const entrants = agents(`old=${name}@1`, name, "builtin:careful");
  const { tournament, standings } = json(
    "run",
    ...entrants,
    ...quick,
    "--matches",
    12,
    "--seed",
    "web",
  );
  unoref("export", tournament, "--out", "exported");
  const lost = json("matches", "exported", "--agent", "old", "--lost").matches.map(
    ({ match }) => match,
  );
  await visit(at("agents"), async (page) => {
    await page.waitForSelector(".tiles li");
    await assertTidy(page, widths);
    await follow(page, name);
    const { rank, wins, matches } = standings.find(({ agent }) => agent === "old");
    const entry = page.locator(".entry", {
      hasText: `Version 1 as old: rank ${rank} of 3, won ${wins} of ${matches}`,
    });
    await entry.waitFor();
    assert.equal(await page.locator(".entry").count(), 2);
    await assertTidy(page, widths);
    await follow(entry, "Losses");
    await listed(page, lost.slice(0, 20));
    await page.waitForSelector(".standings tbody tr");
    await assertTidy(page, widths);
    await page.click(`[data-match="${lost[0]}"]`);
    await atMoment(page, 0);
    await assertTidy(page, widths);
    await follow(page, "Tournament");
    await follow(page, `${name}@1`);
    await page.getByRole("heading", { name, exact: true }).waitFor();
  });
});

test("an agent's output is for its owner, and stays text", async () => {
  const read = async (page) => {
    await page.getByLabel("Token").fill(strangersToken);
    await press(page, "Show output");
    await page.getByText(`belongs to ${owner}, not to stranger`).waitFor();
    await page.getByLabel("Token").fill(token);
    await within(page, "Output").getByRole("combobox").selectOption("1");
    assert.ok((await page.getByLabel("Build output").textContent()).includes(markup));
    assert.match(await page.getByLabel("Run output").textContent(), /playing/);
    assert.equal(await page.locator("img").count(), 0);
    await assertTidy(page, widths);
    await goTo(page, at("agents/nobody"));
    assert.match(await page.innerText(".problem"), /nobody/);
  };
  await visit(at(`agents/${name}`), read, { expected: /status of 40[34]/ });
});

test("a tournament shows its notices, and an imported one links to no agent", async () => {
  const entrants = agents(name, "builtin:random");
  const { tournament } = json("run", ...entrants, ...quick, "--matches", 2, "--start-time", "1ms");
  const { notices, owner } = await api(`tournaments/${tournament}`);
  assert.ok(notices.length > 0);
  unoref("import", "exported");
  await visit(at(`tournaments/${tournament}`), async (page) => {
    await page.waitForSelector(".standings .detail [href]");
    assert.deepEqual(await texts(page, ".notices li"), notices);
    assert.ok((await page.textContent(".provenance")).startsWith(`Started by ${owner} · `));
    await assertTidy(page, widths);
    // The agent never started, so it forfeited both matches, and neither is rated.
    await page.click(".conduct [data-label=Forfeits] a");
    await listed(page, [1, 2]);
    assert.equal(await page.getByText("Never began", { exact: true }).count(), 2);
    await page.getByLabel("Rated").check();
    await page.getByText("No finished match fits.").waitFor();
    await follow(page, "Tournaments");
    await page.locator(".rows li", { hasText: "Imported by" }).getByRole("link").click();
    await page.waitForSelector(".standings .detail");
    assert.deepEqual((await texts(page, ".detail")).sort(), [`${name}@1`, `${name}@2`]);
    assert.equal(await page.locator(".detail [href]").count(), 0);
  });
});

test("the list follows a tournament, whose page stops asking once it is cancelled", async () => {
  await visit("about:blank", async (page) => {
    await page.clock.install();
    await page.goto(server.origin);
    await page.waitForSelector(".rows li");
    start("run", ...agents(name, "builtin:random"), "--matches", 100_000);
    const row = page.locator(".rows li", { hasText: /In progress[1-9][\d,]* of 100,000/ });
    await row.getByRole("progressbar").waitFor();
    await assertTidy(page, widths);
    await row.getByRole("link").click();
    await page.waitForSelector(".overview progress");
    unoref("cancel", page.url().split("/").at(-1));
    await page.locator(".overview").getByText("Cancelled").waitFor();
    assert.equal(await page.locator("progress").count(), 0);
    await page.evaluate(() => (window.fetch = () => (window.asked = true)));
    await page.clock.runFor(60_000);
    assert.equal(await page.evaluate(() => window.asked), undefined);
  });
});

test("the list of tournaments comes in pages", async () => {
  const runs = Array.from({ length: 18 }, () => start("run", ...bots(2), ...quick, "--matches", 2));
  await Promise.all(runs.map((child) => once(child, "exit")));
  const ids = (await api("tournaments")).tournaments.map(({ id }) => `#${id}`);
  assert.equal(ids.length, 22);
  await visit(server.origin, async (page) => {
    const shows = async (wanted) => {
      await page.getByText(wanted[0], { exact: true }).waitFor();
      assert.deepEqual(await texts(page, ".rows a .muted"), wanted);
    };
    await shows(ids.slice(0, 20));
    await press(page, "Next");
    await shows(ids.slice(20));
    await press(page, "Previous");
    await shows(ids.slice(0, 20));
    await page.goBack();
    await page.reload();
    await shows(ids.slice(20));
  });
});

test("the ladder outlasts a restart, and draws the server's ratings with the unrated last", async () => {
  const restart = async (...flags) => {
    await stop(server.child, "SIGTERM");
    server = await host("--http", new URL(server.origin).host, ...flags);
  };
  const watch = async (page) => {
    await page.getByText("This server plays no ladder.").waitFor();
    await restart("--ladder");
    await page.locator(".standings tr", { hasText: name }).locator(".interval").waitFor();
    assert.ok(await page.locator(".warning").isHidden());
    await restart();
    // The ladder's last tournament would go on, and change the ratings.
    unoref("cancel", (await api(`tournaments?agent=${name}&ladder=true`)).tournaments[0].id);
    unoref("submit", "second", "--name", "newcomer");
    await page.locator("tr:last-child", { hasText: /newcomer.*Not rated/ }).waitFor();
    const { standings } = await api("ladder");
    assert.deepEqual(
      await texts(page, "th > .name, th > a > .name"),
      standings.map(({ agent }) => agent),
    );
    const ratings = (await texts(page, ".rating")).map((text) => Number(text.replace("−", "-")));
    standings
      .slice(0, -1)
      .forEach(({ rating }, row) => assert.ok(Math.abs(ratings[row] - rating) <= 0.5));
    await assertTidy(page, widths);

    await follow(page, name);
    const { rank } = standings.find(({ agent }) => agent === name);
    await page.getByRole("link", { name: `${rank} of 4` }).waitFor();
    await within(page, "On the ladder").getByText("Played for the ladder").first().waitFor();
    const others = within(page, "Tournaments");
    await others.getByText("Started by").first().waitFor();
    assert.equal(await others.getByText("Played for the ladder").count(), 0);
    await assertTidy(page, widths);
  };
  await visit(at("ladder"), watch, { expected: /ERR_CONNECTION|ERR_EMPTY|status of 503/ });
});
