// The tests share one server, and each builds on what those before it stored.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import {
  archive,
  atMoment,
  bots,
  cleanUp,
  follow,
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
const outage = { expected: /ERR_CONNECTION|ERR_EMPTY|status of 503/ };
const tools = path.join(scratch, "tools");
const settings = [
  ["--bot-size", 2, "--bot-memory", 400, "--runtime", `tools=${tools}`],
  ["--ladder-seats", 3, "--ladder-rule", "scoring=single_round"],
].flat();
let server, token, strangersToken;

before(async () => {
  mkdirSync(path.join(tools, "bin"), { recursive: true });
  server = await host("--http", 0, ...settings);
  [token, strangersToken] = json("user", "add", owner, "stranger").users.map((user) => user.token);
});
after(async () => {
  await stop(server?.child, "SIGTERM");
  await cleanUp();
});

const at = (address) => `${server.origin}/#/${address}`;
const api = async (route) => (await fetch(`${server.origin}/api/${route}`)).json();
const agents = (...specs) => specs.flatMap((spec) => ["--agent", spec]);
const submit = async (page, file) => {
  await page.getByLabel("Archive").setInputFiles(file);
  await press(page, "Submit");
};
const told = (page, text) => page.getByRole("status").getByText(text).waitFor();

async function restart(...flags) {
  await stop(server.child, "SIGTERM");
  server = await host("--http", new URL(server.origin).host, ...settings, ...flags);
}

/** The server stores the next upload, but its answer is lost. Gives the submission. */
async function loseAnswer(page, file) {
  await page.evaluate(() => {
    const real = window.fetch;
    window.fetch = (route, request) => {
      if (request.method !== "POST") return real(route, request);
      window.fetch = real;
      window.answer = real(route, request).then((response) => response.json());
      return new Promise((_, reject) => (window.lose = reject));
    };
  });
  await submit(page, file);
  await told(page, "Uploading");
  await page.waitForFunction(() => window.lose);
  const { submission } = await page.evaluate(() => window.answer);
  await page.evaluate(() => window.lose(new TypeError("Failed to fetch")));
  await told(page, "It is safe to submit again.");
  return submission;
}

/** Whether this text of a long output is in the window, and not scrolled out of its box. */
function isInSight(page, text) {
  return page.getByLabel("Build output").evaluate((box, text) => {
    const node = document.createTreeWalker(box, NodeFilter.SHOW_TEXT).nextNode();
    const range = new Range();
    range.setStart(node, node.data.indexOf(text));
    range.setEnd(node, range.startOffset + text.length);
    const { x, y, height } = range.getBoundingClientRect();
    return box.contains(document.elementFromPoint(x, y + height / 2));
  }, text);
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
    await page.getByText("400 MiB of memory and 1 core").waitFor();
    await page.getByText('runtime = "tools"').waitFor();
    await assertTidy(page, widths);
  });
});

test("the form gives the reason or the verdict, and a second try makes no second version", async () => {
  const fillIn = async (page, requests) => {
    const send = async (answer) => {
      await press(page, "Submit");
      await told(page, answer);
    };
    const file = page.getByLabel("Archive");
    const big = archive("big", "true");
    truncateSync(big, 3 << 20);
    await file.setInputFiles(big);
    await page.getByLabel("Name").fill("a/b");
    await page.getByLabel("Token").fill("“token”");
    await send("That cannot be a name.");
    await page.getByLabel("Name").fill(name);
    await send("That is not a token.");
    await page.getByLabel("Token").fill("wrong");
    await send("over the limit of 2 MiB");
    await file.setInputFiles(archive("gone", "true"));
    await send("The token is unknown");
    await page.getByLabel("Token").fill(` ${token} `);
    rmSync(path.join(scratch, "gone.tgz"));
    await send("Choose it again.");
    await file.setInputFiles(path.join(scratch, "gone", "agent.toml"));
    await send("It is not an archive");
    assert.match(await page.textContent("pre"), /cannot be read as a zip or a tar/);
    assert.equal(await page.getByText("It did not build").count(), 0);
    await file.setInputFiles(archive("dead", "true", "false"));
    await send("It did not start");
    await file.setInputFiles(archive("broken", `seq 300; echo '${markup}'; false`));
    await send("It did not build");
    assert.ok(await isInSight(page, markup));
    assert.ok(!(await isInSight(page, "the build of agent")));
    assert.equal(await page.locator("img").count(), 0);
    await assertTidy(page, widths);

    const run = "echo playing; exec unoref agent random";
    const lost = await loseAnswer(page, archive("first", `echo '${markup}'`, run));
    await send(`${name}@1 is ready`);
    assert.equal(await page.textContent(".report h2"), `#${lost.id} ${name}`);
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
  await visit(at("submit"), fillIn, { expected: /status of 401/ });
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
    await page.getByLabel("Version").and(page.locator("select")).selectOption("1");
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
  const limits = ["--matches", 2, "--start-time", "1ms", "--match-time", "45s"];
  const { tournament } = json("run", ...entrants, ...quick, ...limits);
  const { notices, owner } = await api(`tournaments/${tournament}`);
  assert.ok(notices.length > 0);
  unoref("import", "exported");
  await visit(at(`tournaments/${tournament}`), async (page) => {
    await page.waitForSelector(".standings .detail [href]");
    assert.deepEqual(await texts(page, ".notices li"), notices);
    assert.ok((await texts(page, ".options div")).includes("match-time45\u00a0s"));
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
  const watch = async (page, agentsPage) => {
    await within(agentsPage, "Tournaments").getByText("Started by").first().waitFor();
    assert.equal(await within(agentsPage, "On the ladder").count(), 0);
    await page.getByText("This server plays no ladder.").waitFor();
    await restart("--ladder");
    await page.locator(".standings tr", { hasText: name }).locator(".interval").waitFor();
    assert.ok(await page.locator(".warning").isHidden());
    await page.getByText("3 seats · rules: classic, scoring=single_round").waitFor();
    await restart();
    // The ladder's last tournaments would go on, and change the ratings.
    for (const { id, state } of (await api("tournaments?ladder=true")).tournaments) {
      if (state === "running") unoref("cancel", id);
    }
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

    const { rank } = standings.find(({ agent }) => agent === name);
    await agentsPage.getByRole("link", { name: `${rank} of 4` }).waitFor();
    await within(agentsPage, "On the ladder")
      .getByText(/^Version 2.*: rank/)
      .first()
      .waitFor();
    const others = within(agentsPage, "Tournaments");
    assert.equal(await others.getByText("Played for the ladder").count(), 0);
    await assertTidy(agentsPage, widths);
    await follow(page, name);
    await page.getByRole("link", { name: `${rank} of 4` }).waitFor();

    unoref("submit", "second", "--name", name);
    await page.getByText("· version 3").waitFor();
    assert.equal(await page.locator(".figures").count(), 0);
    await within(page, "Versions").getByText("Version 3").waitFor();
  };
  await visit(
    at(`agents/${name}`),
    (agentsPage) => visit(at("ladder"), (page) => watch(page, agentsPage), outage),
    outage,
  );
});

test("output is chosen among the versions that exist, and the tournaments that have any", async () => {
  const administrator = process.env.UNOREF_TOKEN;
  process.env.UNOREF_TOKEN = strangersToken;
  json("run", ...agents(`${name}@1`, "builtin:random"), ...quick, "--matches", 2);
  process.env.UNOREF_TOKEN = administrator;
  await visit(at(`agents/${name}`), async (page, requests) => {
    const [version, tournament] = [0, 1].map((index) => page.locator(".output select").nth(index));
    await page.getByLabel("Token").fill(token);
    await version.selectOption("2");
    await page.getByText("Build and check of version 2").waitFor();
    unoref("delete", "version", `${name}@2`);
    await page.getByText("Build and check of version 2").waitFor({ state: "detached" });
    assert.deepEqual(await texts(version, "option"), ["3", "1"]);
    await version.selectOption("1");
    await page.getByLabel("Run output").waitFor();
    const kept = (await texts(tournament, "option")).map((text) => text.split(" ")[0].slice(1));
    const played = (await api(`tournaments?agent=${name}`)).tournaments.map(({ id }) => id);
    assert.deepEqual(kept, [played[0], played.at(-1)]);
    await tournament.selectOption(kept[1]);
    await page.getByText(`In tournament #${kept[1]}`, { exact: true }).waitFor();
    assert.ok(requests.some((url) => url.endsWith(`1/logs?tournament=${kept[1]}`)));
    await assertTidy(page, widths);
  });
});

test("a zip that changed after a lost answer is built anew, and a stray file is named", async () => {
  const zip = (word) => {
    rmSync(path.join(scratch, "zipped"), { recursive: true, force: true });
    archive("zipped", `echo ${word}`);
    writeFileSync(path.join(scratch, "notes.txt"), "");
    execFileSync("python3", ["-m", "zipfile", "-c", "bot.zip", "zipped", "notes.txt"], {
      cwd: scratch,
    });
    return path.join(scratch, "bot.zip");
  };
  await visit(at("submit"), async (page) => {
    // A browser sends no such event when the same path is chosen again.
    await page.evaluate(() => addEventListener("change", (event) => event.stopPropagation(), true));
    await page.getByLabel("Name").fill("ada");
    await page.getByLabel("Token").fill(strangersToken);
    const lost = await loseAnswer(page, zip("old-code"));
    await submit(page, zip("new-code"));
    await told(page, "is ready to play");
    assert.equal(await page.textContent(".report h2"), `#${Number(lost.id) + 1} ada`);
    assert.match(await page.textContent("pre"), /new-code[^]*Left out.*notes\.txt/);
    await page.reload();
    await told(page, "is ready to play");
  });
});

test("any browser with the token lists its user's submissions, in pages", async () => {
  const headers = { Authorization: `Bearer ${token}` };
  const browse = async (page) => {
    await page.getByLabel("Token").fill("wrong");
    await press(page, "Show submissions");
    await within(page, "Submissions").getByText("The token is unknown").waitFor();
    await page.getByLabel("Token").fill(token);
    await press(page, "Show submissions");
    await page.waitForSelector(".submissions li");
    // Those that made version 2, which is deleted, and version 3, the administrator's, are not here.
    assert.deepEqual(await texts(page, ".submissions .tag"), [
      "Accepted",
      ...Array(3).fill("Refused"),
    ]);
    for (let count = 0; count < 10; count++) {
      await fetch(`${server.origin}/api/agents/junk`, {
        method: "POST",
        headers,
        body: `${count}`,
      });
    }
    await page
      .locator(".submissions li", { hasText: /junk.*Refused/ })
      .nth(9)
      .waitFor();
    await press(page, "Next");
    await follow(page.locator(".submissions li", { hasText: "It did not build" }), "Output");
    await told(page, "It did not build");
    assert.ok(await isInSight(page, markup));
    assert.equal(await page.locator(".submissions li").count(), 4);
    await assertTidy(page, widths);
  };
  await visit(at("submit"), browse, { expected: /status of 401/ });
});

test("work shows its place until a worker comes, and why it is set aside", async () => {
  await restart("--no-worker");
  // Each build of this agent waits to be told its exit status.
  const pipe = path.join(tools, "status");
  execFileSync("mkfifo", [pipe]);
  const endBuild = (input) => execFileSync("tee", [pipe], { input, timeout: 20_000 });
  const file = archive("held", `exit $(cat ${pipe})`, "unoref agent random", 'runtime = "tools"');
  const work = () => start("worker", "--runtime", `tools=${tools}`);
  await visit(at("submit"), async (page) => {
    await page.getByLabel("Name").fill("held");
    await page.getByLabel("Token").fill(token);
    await submit(page, file);
    await told(page, "Building");
    // It waits its turn behind the first.
    await submit(page, path.join(scratch, "broken.tgz"));
    await told(page, "Number 1 in the queue");
    const rows = within(page, "Submissions");
    await rows.getByText("Number 1 in the queue").waitFor();
    await assertTidy(page, widths);
    endBuild("0");
    await rows.getByText("held@1 is ready").waitFor();

    start("run", ...agents("held@1", "builtin:random"), ...quick, "--matches", 2);
    await follow(page, "Tournaments");
    const row = page.locator(".rows li", { hasText: /held and random.*in the queueWaiting/ });
    await row.waitFor();
    await assertTidy(page, widths);
    await row.getByRole("link").click();
    await page.locator(".overview").getByText("Number 1 in the queue").waitFor();
    const worker = work();
    endBuild("1");
    await page.getByText("A worker cannot play this").waitFor();
    await stop(worker, "SIGTERM");
    await page.locator(".overview").getByText("will be tried again").waitFor();
    await assertTidy(page, widths);

    rmSync(pipe);
    writeFileSync(pipe, "1");
    work();
    await goTo(page, at("agents/held"));
    await page.locator(".overview").getByText("Set aside", { exact: true }).waitFor();
    await within(page, "Versions").getByText("No worker could build it in tournament").waitFor();
    await assertTidy(page, widths);
  });
});

test("pages keep up with what is deleted, down to a server with only its ladder", async () => {
  const watch = async (page) => {
    await page.waitForSelector(".versions li");
    unoref("delete", "user", "stranger");
    await page.locator(".problem").getByText("There is no agent 'ada'").waitFor();
    await follow(page, "Tournaments");
    await page.getByText("Started by a deleted user").waitFor();
    await assertTidy(page, widths);
    for (const { id, state } of (await api("tournaments")).tournaments) {
      if (state === "running") unoref("cancel", id);
      unoref("delete", "tournament", id);
    }
    await page.getByText("Only the ladder has played so far").waitFor();
    assert.equal(await page.getByText("No tournaments yet").count(), 0);
    await assertTidy(page, widths);
    await follow(page, "See its standings");
    await page.waitForSelector(".standings .interval");
  };
  await visit(at("agents/ada"), watch, { expected: /status of 404/ });
});
