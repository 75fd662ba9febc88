import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import {
  atMoment,
  bots,
  cleanUp,
  goTo,
  inTheDark,
  json,
  longName,
  press,
  scratch,
  serve,
  start,
  stop,
  unoref,
  unruly,
  view,
  visit,
} from "./harness.mjs";
import { assertTidy } from "./layout.mjs";
import { assertHands, cards, story } from "./story.mjs";

let party;
/** Match 1 as `replay --json` tells it, in moments. */
let told;
let agents;

before(async () => {
  const flags = ["--seats", 4, "--matches", 1, "--rules", "party", "--rule", "target=2000"];
  party = await serve("party", bots(3, longName), unruly, flags);
  told = story("party", 1);
  ({ agents } = json("replay", "party", "--match", 1));
});
after(cleanUp);

const having = (kind) => told.find(({ events }) => events.some((event) => event.kind === kind));
const shown = async (page) => Number(await page.getAttribute(".table", "data-moment"));

test("the hands and legal answers on screen are the log's [main]", async () => {
  const sample = told.filter(({ at, decisions }) => decisions.length && (at < 6 || at % 199 === 0));
  assert.ok(sample.at(-1).at > 250 && sample.at(-1).round > 1);
  await visit(party.match(1), async (page) => {
    await atMoment(page, 0);
    assert.equal(await page.getAttribute("[type=range]", "max"), String(told.length - 1));
    for (const moment of sample) {
      await page.getByRole("slider").fill(String(moment.at));
      await assertHands(page, moment);
      for (const { seat, legal } of moment.decisions) {
        const offered = page.locator(`.decision[data-seat="${seat}"] .legal li`);
        assert.equal(await offered.count(), legal.length);
      }
    }
  });
});

test("a seat's view holds no other hand, draw, note or future", async () => {
  const { at } = told.findLast((moment) => moment.at < 200 && moment.decisions.length === 3);
  const { seat, hand } = told[at].decisions.find(({ seat }) => agents[seat] !== "unruly");
  const others = `:not([data-seat="${seat}"])`;
  const secrets = `.transcript :is([data-kind=dealt], [data-kind=drew], [data-kind^=challenge])${others}`;
  await visit(party.match(1, `moment=${at}`), async (page) => {
    await atMoment(page, at);
    assert.notEqual(await cards(page, secrets), "");
    assert.match(await page.innerHTML(".transcript"), /kind of answer/);

    await page.getByLabel("View").selectOption(String(seat));
    assert.equal(await cards(page, ".seat"), hand);
    // A challenge's reason may name the card that was on the table.
    const hidden = await page.$$eval(secrets, (lines) =>
      lines
        .flatMap((line) => [...line.querySelectorAll("[data-card]")])
        .filter((card) => card.nextSibling || !card.parentNode.textContent.endsWith("match for ")),
    );
    assert.equal(hidden.length, 0);
    assert.equal(await page.locator(`.decision${others}`).count(), 0);
    assert.equal(/kind of answer|onerror/.exec(await page.content())?.[0], undefined);
    assert.ok((await page.locator(".transcript li").last().getAttribute("data-moment")) <= at);
    for (const other of told[at].decisions.filter((decision) => decision.seat !== seat)) {
      const backs = page.locator(`.seat[data-seat="${other.seat}"] .back`);
      assert.equal(await backs.count(), other.hand.split(" ").length);
    }
  });
});

test("the address restores the moment and the seat", async () => {
  const moment = told.find(({ at, decisions }) => at > 260 && decisions[0]?.seat === 1);
  await visit(party.match(1, `moment=${moment.at - 2}`), async (page) => {
    await press(page, "Next moment");
    await press(page, "Next moment");
    await page.getByLabel("View").selectOption("1");
    await page.waitForURL(party.match(1, `moment=${moment.at}&seat=1`));
    await page.reload();
    await atMoment(page, moment.at);
    assert.equal(await cards(page, ".seat"), moment.decisions[0].hand);

    await goTo(page, party.match(1, "moment=99999999&seat=77"));
    await atMoment(page, told.length - 1);
    assert.equal(await page.getByLabel("View").inputValue(), "");
    assert.match(await page.innerText(".result"), /wins the match/);
  });
});

test("the link button copies the moment, even without the clipboard of a secure page", async () => {
  const copy = async (page) => {
    await atMoment(page, 3);
    await page.evaluate(() => (window.clipboard = navigator.clipboard));
    for (const moment of [4, 5]) {
      await press(page, "Next moment");
      await atMoment(page, moment);
      await press(page, "Copy a link to this moment");
      const wanted = party.match(1, `moment=${moment}&seat=1`);
      await page.waitForSelector(".match-heading .icon-done");
      assert.equal(await page.evaluate(() => window.clipboard.readText()), wanted);
      await page.waitForSelector(".match-heading .icon-link");
      await page.evaluate(() => delete Navigator.prototype.clipboard);
    }
  };
  const permissions = ["clipboard-read", "clipboard-write"];
  await visit(party.match(1, "moment=3&seat=1"), copy, { permissions });
});

test("keys and the mouse move through moments, rounds and marks [main]", async () => {
  const second = told.find(({ round }) => round === 2).at;
  const marked = /faulted|forfeited|caught|challenge|cut/;
  const marks = told.filter(({ events }) => events.some(({ kind }) => marked.test(kind)));
  await visit(party.match(1), async (page) => {
    await atMoment(page, 0);
    for (const [key, moment] of [
      ["ArrowRight", 1],
      ["]", second],
      ["ArrowLeft", second - 1],
      ["[", 0],
      ["n", marks[0].at],
      ["End", told.length - 1],
      ["p", marks.findLast(({ at }) => at < told.length - 1).at],
      ["Home", 0],
    ]) {
      await page.keyboard.press(key);
      await atMoment(page, moment);
    }
    await page.keyboard.press("v");
    assert.equal(await page.getByLabel("View").inputValue(), "0");
    await page.getByLabel("View").selectOption("");
    await page.keyboard.press("?");
    await press(page, "Close");

    await page.click(`.transcript li[data-moment="${having("drew").at}"]`);
    await atMoment(page, having("drew").at);
    await page.locator(".marks .mark-fault").first().click();
    await atMoment(page, having("faulted").at);
    await page.getByRole("spinbutton").fill("2");
    await page.keyboard.press("Enter");
    await atMoment(page, second);
  });
});

test("Space plays after a click on any control, but presses one that Tab reached [main]", async () => {
  await visit(party.match(1), async (page) => {
    const button = (name) => page.getByRole("button", { name, exact: true });
    await atMoment(page, 0);
    for (const control of [
      button("Next moment"),
      button("Next round"),
      page.getByRole("spinbutton"),
    ]) {
      await control.click();
      for (const state of ["Pause", "Play"]) {
        await page.keyboard.press("Space");
        await button(state).waitFor();
      }
    }
    await button("Previous round").click();
    await page.getByRole("slider").fill("9");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Space");
    await atMoment(page, 8);
  });
});

test("a link to the first moment of a page opens with the transcript that led there", async () => {
  await visit("about:blank", async (page) => {
    for (const [at, seat] of [
      [500, 1],
      [250, ""],
    ]) {
      await page.goto(party.match(1, `moment=${at}&seat=${seat}`));
      await atMoment(page, at);
      const past = told.slice(at - 20, at + 1).filter(({ events }) => events.length);
      for (const { at } of [past[0], past.at(-1)]) {
        assert.equal(await page.locator(`.transcript li[data-moment="${at}"]`).count(), 1);
      }
      const current = await page.getAttribute(".transcript [aria-current]", "data-moment");
      assert.equal(Number(current), past.at(-1).at);
    }
  });
});

test("playback passes over idle windows, and stops when told and at the end [main]", async () => {
  const idle = ({ decisions }) =>
    decisions.length > 1 && decisions.every(({ answer }) => answer === "pass");
  const wanted = told
    .slice(241, 262)
    .filter((moment) => !idle(moment))
    .map(({ at }) => at);
  assert.ok(wanted.length < 21);
  const watch = async (page) => {
    await atMoment(page, 240);
    await page.$eval(".table", (table) => {
      window.seen = [];
      const note = () => window.seen.push(Number(table.dataset.moment));
      new MutationObserver(note).observe(table, { attributeFilter: ["data-moment"] });
    });
    await page.getByLabel("Speed").selectOption("8");
    await press(page, "Play");
    await page.waitForFunction(() => window.seen.at(-1) > 261);
    await page.keyboard.press("Space");
    await page.getByRole("button", { name: "Play", exact: true }).waitFor();
    // Whether the first moment of a page is idle is not known until that page has come.
    const played = await page.evaluate(() => window.seen.filter((at) => at < 262 && at !== 250));
    assert.deepEqual(
      played,
      wanted.filter((at) => at !== 250),
    );

    await page.getByRole("slider").fill(String(told.length - 4));
    await page.keyboard.press("Space");
    await atMoment(page, told.length - 1);
    await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  };
  await visit(party.match(1, "moment=240"), watch, { reducedMotion: "no-preference" });
});

test("a fault shows its reason and think time, and its note stays text", async () => {
  const { at, decisions } = told[having("faulted").at - 1];
  await visit(party.match(1, `moment=${at}`), async (page) => {
    assert.match(decisions[0].note, /^<\/script><img/);
    assert.equal(await page.textContent(".note"), decisions[0].note);
    assert.equal(await page.locator("img").count(), 0);
    assert.match(await page.innerText(".fault"), /does not allow that kind of answer/);
    assert.match(await page.innerText(".think"), /^[\d.]+\sm?s$/);
    assert.equal(await page.textContent('.seat[data-seat="1"] bdi'), agents[1]);
    await assertTidy(page);
  });
});

test("a screen reader hears cards in words", async () => {
  const red = (event) => event.kind === "played" && event.cards === "R5";
  const { at } = told.find(({ events }) => events.some(red));
  await visit(party.match(1, `moment=${at}`), async (page) => {
    await atMoment(page, at);
    assert.match(await page.getByRole("status").textContent(), / plays red 5\./);
    assert.match(await page.locator("[aria-current]").ariaSnapshot(), /plays\s+- img "red 5"/);
  });
});

test("the theme follows the system until it is switched", async () => {
  const background = (page) => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await visit(party.match(1), async (page) => {
    const light = await background(page);
    await inTheDark(page, async (page) => {
      assert.notEqual(await background(page), light);
      await press(page, "Switch to the light theme");
      await page.reload();
      assert.equal(await background(page), light);
    });
  });
});

test("an unknown match or page says so", async () => {
  const look = async (page) => {
    assert.match(await page.innerText(".problem"), /match 999/i);
    await goTo(page, `${party.origin}/#/nowhere`);
    await page.getByText("There is no page at this address.").waitFor();
    await page.getByText("Back to the start").click();
    await page.waitForSelector(".standings tbody tr");
  };
  await visit(party.match(999), look, { expected: /status of 404/ });
});

test("the viewer keeps its place while the server is away", async () => {
  const site = await view("party");
  const look = async (page) => {
    await atMoment(page, 5);
    await stop(site.child);
    await page.keyboard.press("End");
    await page.getByText("The server does not answer.").waitFor();
    assert.equal(await shown(page), 5);
    await view("party", new URL(site.origin).host);
    await page.keyboard.press("End");
    await atMoment(page, told.length - 1);
    assert.equal(await page.textContent(".notice"), "");
  };
  await visit(site.match(1, "moment=5"), look, { expected: /ERR_CONNECTION_REFUSED/ });
});

test("a file from replay --html asks for nothing else [main]", async () => {
  unoref("replay", "party", "--match", 1, "--html", "all.html");
  const file = pathToFileURL(path.join(scratch, "all.html")).href;
  await visit(file, async (page, requests) => {
    await assertHands(page, told[0]);
    await page.getByRole("slider").fill(String(told.length - 2));
    await assertHands(page, told.at(-2));
    const noted = told[having("faulted").at - 1];
    await page.getByRole("slider").fill(String(noted.at));
    assert.equal(await page.textContent(".note"), noted.decisions[0].note);
    assert.equal(await page.locator("a[href]").count(), 0);
    assert.deepEqual(
      requests.filter((url) => url !== file),
      [],
    );
  });
});

test("a file for one seat offers no other view", async () => {
  const seat = agents.indexOf(longName(1));
  unoref("replay", "party", "--match", 1, "--seat", seat, "--html", "seat.html");
  const file = path.join(scratch, "seat.html");
  const { at, decisions } = told.find(({ decisions }) => decisions[0]?.seat === seat);
  assert.ok(!readFileSync(file, "utf8").includes("document.title=1"), "another seat's note");
  await visit(
    `${pathToFileURL(file)}#/tournaments/local/matches/1?moment=${at}&seat=${(seat + 1) % 4}`,
    async (page) => {
      await atMoment(page, at);
      await page.keyboard.press("v");
      assert.equal(await cards(page, ".seat"), decisions[0].hand);
      assert.ok(await page.getByLabel("View").isDisabled());
    },
  );
});

test("a file of an unfinished match goes as far as the log, and names no winner", async () => {
  const slow = ["--agent", "slow=cmd:unoref agent random --delay 50ms", "--move-time", "30s"];
  const referee = start(
    "run",
    ...bots(1),
    ...slow,
    "--rule",
    "target=100000",
    "--matches",
    1,
    "--out",
    "torn",
  );
  const decided = async () => story("torn", 1).filter(({ decisions }) => decisions.length);
  while ((await decided().catch(() => [])).length < 3) {
    assert.equal(referee.exitCode, null);
    await setTimeout(100);
  }
  await stop(referee, "SIGKILL");
  const moments = await decided();
  unoref("replay", "torn", "--match", 1, "--html", "torn.html");
  await visit(pathToFileURL(path.join(scratch, "torn.html")).href, async (page) => {
    await page.getByText("Unfinished", { exact: true }).waitFor();
    await page.getByRole("slider").fill(String(moments.at(-1).at));
    await assertHands(page, moments.at(-1));
    await page.keyboard.press("End");
    await atMoment(page, await page.getByRole("slider").getAttribute("max"));
    assert.doesNotMatch(await page.innerText(".match"), /wins the match/);
    await assertTidy(page, [1100, 360]);
  });
});

test("a match of 200 rounds opens with one page of moments", async () => {
  const site = await serve(
    "long",
    bots(2),
    "--matches",
    2,
    "--rules",
    "party",
    "--rule",
    "target=1000000",
  );
  const moment = story("long", 1).find(({ round }) => round === 150);
  await visit(site.match(1, `moment=${moment.at}`), async (page, requests) => {
    await assertHands(page, moment);
    assert.match(await page.innerText(".place"), /of 200/);
    await assertTidy(page, [1100, 360]);
    assert.equal(requests.filter((url) => url.includes("/moments")).length, 1);
  });
});
