import assert from "node:assert/strict";
import path from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  atMoment,
  bots,
  cleanUp,
  fileHost,
  goTo,
  json,
  longName,
  phone,
  press,
  quick,
  route,
  scratch,
  serve,
  stop,
  texts,
  unoref,
  view,
  visit,
} from "./harness.mjs";
import { assertTidy } from "./layout.mjs";

let site;
/** Round 1 of match 1, with all hands seen. */
let round;
/** Its first mistake after the deal. */
let mistake;

before(async () => {
  site = await serve("pair", bots(2), "--matches", 2, "--rule", "max_rounds=3");
  round = await route(site, "/matches/1/review?round=1");
  [mistake] = mistakesIn(round).filter(({ moment }) => moment > 0);
});
after(cleanUp);

const mistakesIn = ({ moments }) =>
  moments.flatMap(({ moment, decisions }) =>
    decisions.filter((each) => each.mistake).map((each) => ({ ...each, moment })),
  );
const drawn = (page, number, viewer = "all") =>
  page.waitForSelector(`.chances[data-round="${number}"][data-viewer="${viewer}"]`);
const graph = (page) => page.getByRole("slider", { name: "Chances through the round" });
const percent = (chance) => `${Math.min(Math.max(Math.round(100 * chance), 1), 99)}%`;
const reviewsAsked = (requests) => requests.flatMap((url) => url.split("/review?").slice(1));
const marked = (page, kind) =>
  page.$$eval(`.plot .swing-${kind}`, (all) =>
    all.map((one) => Number(one.parentNode.dataset.moment)),
  );

async function assertChances(page, { moment, chances, errors }) {
  await atMoment(page, moment);
  assert.deepEqual(
    await texts(page, ".chance-seats .figure"),
    chances.map((chance, seat) => `${percent(chance)} ±${(196 * errors[seat]).toFixed(0)}`),
  );
}

test("a round is reviewed once it is asked for, and the graph follows the replay [main]", async () => {
  await visit(site.match(1, "moment=5"), async (page, requests) => {
    await atMoment(page, 5);
    assert.deepEqual(reviewsAsked(requests), []);
    await press(page, "Review");
    await drawn(page, 1);
    await assertChances(page, round.moments[5]);
    assert.match(await page.innerText(".chances"), /Yardstick: expert/);
    await page.waitForURL(/moment=5&review=true$/);
    await page.keyboard.press("]");
    await drawn(page, 2);
    await page.keyboard.press("[");
    await drawn(page, 1);
    assert.deepEqual(reviewsAsked(requests), ["round=1", "round=2"]);
    await page.keyboard.press("r");
    assert.ok(await page.locator(".chances").isHidden());
  });
});

test("the mouse and the keys scrub the replay on the graph [main]", async () => {
  const last = round.moments.length - 1;
  await visit(site.match(1, "review=true"), async (page) => {
    await drawn(page, 1);
    const { x, y, width } = await graph(page).boundingBox();
    const over = (moment) => page.mouse.move(x + (width * moment) / last, y + 1);
    await over(7);
    assert.match(await page.innerText(".tip"), /^Moment 7\n/);
    await page.mouse.down();
    await atMoment(page, 7);
    await over(12);
    await page.mouse.up();
    await assertChances(page, round.moments[12]);
    for (const [key, moment] of [
      ["ArrowRight", 13],
      ["End", last],
      ["ArrowLeft", last - 1],
      ["Home", 0],
    ]) {
      await page.keyboard.press(key);
      await atMoment(page, moment);
    }
    await goTo(page, site.match(1, `moment=${mistake.moment - 1}&review=true`));
    await atMoment(page, mistake.moment - 1);
    await graph(page).press("PageDown");
    await atMoment(page, mistake.moment);
    assert.match(
      await graph(page).getAttribute("aria-valuetext"),
      /^Moment \d+\. bot-\d \d+% ±\d+\..*: mistake, −/,
    );
  });
});

test("a tap near a mark goes to it, on a phone", async () => {
  const use = async (page) => {
    await drawn(page, 1);
    const mark = page.locator(`.plot [data-moment="${mistake.moment}"] .swing-mistake`);
    const { x, y, width, height } = await mark.boundingBox();
    await page.touchscreen.tap(x + width / 2 + 1, y + height / 2);
    await atMoment(page, mistake.moment);
    const controls = await page.locator(".controls").boundingBox();
    assert.ok(controls.y + controls.height <= phone.height, "all is on one screen");
  };
  await visit(site.match(1, "review=true"), use, { viewport: phone, hasTouch: true });
});

test("mistakes and luck have their own marks, and a decision lists its answers", async () => {
  await visit(site.match(1, `moment=${mistake.moment}&review=true`), async (page) => {
    await drawn(page, 1);
    assert.deepEqual(
      await marked(page, "mistake"),
      mistakesIn(round).map(({ moment }) => moment),
    );
    const luck = [
      ...(await marked(page, "lucky")).map((at) => [at, 1]),
      ...(await marked(page, "unlucky")).map((at) => [at, -1]),
    ];
    assert.ok(luck.length > 0);
    for (const [at, sign] of luck) {
      assert.ok(round.moments[at].luck.some(({ change }) => sign * change >= 0.05));
    }
    const rows = await page.$$eval(".answers tbody tr", (all) =>
      all.map((row) => [row.dataset.answer, row.cells[1].firstChild.data]),
    );
    assert.deepEqual(
      rows,
      mistake.answers.map(({ answer, chance }) => [answer, percent(chance)]),
    );
    assert.equal(await page.getAttribute(".answers [data-given]", "data-answer"), mistake.played);
    assert.equal(await page.getAttribute(".judgement", "data-mistake"), mistake.mistake.kind);
  });
});

test("a seat's view never shows the review of another view, even while its own loads", async () => {
  const seat = 1 - mistake.seat;
  const own = await route(site, `/matches/1/review?round=1&seat=${seat}`);
  await visit(site.match(1, `moment=${mistake.moment}&review=true`), async (page) => {
    await drawn(page, 1);
    const held = new Promise((hold) => void page.route(/review\?.*seat=/, hold));
    await page.getByLabel("View", { exact: true }).selectOption(String(seat));
    const request = await held;
    assert.ok(await graph(page).isHidden());
    assert.deepEqual(await texts(page, ".chance-seats .figure, .answers"), ["", ""]);
    await request.continue();
    await drawn(page, 1, seat);
    await assertChances(page, own.moments[mistake.moment]);
    assert.deepEqual(
      await marked(page, "mistake"),
      mistakesIn(own).map(({ moment }) => moment),
    );
    assert.equal(await page.locator(".answers").count(), 0);
  });
});

test("a link from unoref review opens on that mistake", async () => {
  const [worst] = json("review", "pair", "--agent", "bot-1").mistakes;
  await visit(`${site.origin}/${worst.link}`, async (page) => {
    await page.waitForSelector(".judgement[data-mistake]");
    assert.equal(await page.getAttribute(".answers [data-given]", "data-answer"), worst.played);
  });
});

test("a review that fails says why, and can be tried again", async () => {
  const own = await view("pair");
  const use = async (page) => {
    await atMoment(page, 0);
    await stop(own.child);
    await press(page, "Review");
    await page.getByText("The server does not answer.").waitFor();
    await view("pair", new URL(own.origin).host);
    await press(page, "Try again");
    await drawn(page, 1);
  };
  await visit(own.match(1), use, { expected: /ERR_CONNECTION_REFUSED/ });
});

test("a file has the graph of its own view, and a static site offers none", async () => {
  unoref("replay", "pair", "--match", 1, "--html", "all.html");
  unoref("replay", "pair", "--match", 1, "--seat", 1, "--html", "seat.html");
  unoref("site", "pair", "--out", "public");
  const match = "#/tournaments/local/matches/1?moment=5&review=true";
  const file = (name) => pathToFileURL(path.join(scratch, name)) + match;
  await visit(file("all.html"), async (page) => {
    await drawn(page, 1);
    await assertChances(page, round.moments[5]);
    await page.keyboard.press("v");
    await page.getByText("write one with --seat 0").waitFor();
    await page.goto(file("seat.html"));
    await drawn(page, 1, 1);
    await page.goto(`${await fileHost()}/public/${match}`);
    await atMoment(page, 5);
    assert.equal(await page.locator(".chances:visible, .review-switch:visible").count(), 0);
  });
});

test("the review is tidy from two seats to ten, at every width", async () => {
  for (const seats of [2, 4, 10]) {
    const flags = ["--seats", seats, "--matches", 1, "--rules", "party", "--rule", "max_turns=40"];
    const table = await serve(`table-${seats}`, bots(seats, longName), quick, flags);
    await visit(table.match(1, "review=true"), async (page) => {
      await drawn(page, 1);
      await page.locator(".chance-seats button").last().click();
      assert.equal(await page.getAttribute(".plot .band", "data-seat"), String(seats - 1));
      await assertTidy(page);
    });
  }
});
