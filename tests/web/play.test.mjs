import assert from "node:assert/strict";
import { once } from "node:events";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { atMoment, cleanUp, goTo, json, longName, phone, press, stop, visit } from "./harness.mjs";
import { choice, hurry, nextQuestion, pick, playable, playRound, seat } from "./person.mjs";

after(cleanUp);

const script = fileURLToPath(new URL("forgetful.py", import.meta.url));
const forgetful = ["--agent", `forgetful=cmd:unoref sdk python run '${script}'`];
const careful = ["--agent", "builtin:careful"];
/** The browser logs these itself. */
const refusals = /status of 40[019]|ERR_CONNECTION|ERR_EMPTY_RESPONSE/;

function play(run, seed, ...flags) {
  return seat(["play", "--out", run, "--seed", seed, "--move-time", "30s", ...flags.flat()]);
}

const byTurns = (first) => () => !(first = !first);
const cardsOf = (cards) => cards.evaluateAll((all) => all.map((card) => card.dataset.card));
const hand = (page) => cardsOf(page.locator(".hand button"));
const refusal = (page, why) => page.getByRole("alert").getByText(why).waitFor();

/** The person's decisions that were no forced pass, from the log. */
function decisions(run) {
  return json("replay", run, "--match", 1).steps.filter(
    ({ kind, seat, legal }) => kind === "decision" && seat === 0 && legal.join() !== "pass",
  );
}

/** Plays two rounds with a reload in each, and checks what was on offer against the log. */
async function playTwoRounds(page, run) {
  const offers = [];
  const habits = { call: byTurns(false), keep: byTurns(true) };
  async function before(turn, moment) {
    const held = await hand(page);
    if (turn === 2) {
      await page.reload();
      assert.equal(await nextQuestion(page), moment);
    }
    assert.deepEqual(await hand(page), held);
    offers.push([held.join(" "), [...new Set(await cardsOf(playable(page)))]]);
  }
  await hurry(page);
  await playRound(page, before, habits);
  await choice(page, "Next round").click();
  await playRound(page, before, habits);
  await choice(page, "See your review").click();
  await page.getByRole("region", { name: "Your play" }).waitFor();

  const logged = decisions(run);
  const cards = (legal) => legal.flatMap((text) => /(?:play|cut) ([^ :]+)/.exec(text)?.[1] ?? []);
  assert.deepEqual(
    offers,
    logged.map(({ hand, legal }) => [hand, [...new Set(cards(legal))]]),
  );
  assert.ok(json("verify", run).complete);
  assert.ok(json("standings", run).standings.every(({ illegal }) => illegal === 0));
  return logged.map(
    ({ prompt, answer, hand }) => `${prompt}: ${answer} of ${hand.split(" ").length}`,
  );
}

function assertDone(answers, deeds) {
  const missing = deeds.filter((deed) => !answers.some((answer) => deed.test(answer)));
  assert.deepEqual(missing, []);
}

test("a person plays classic rounds on a phone, with reloads, and opens a mistake [main]", async () => {
  const game = await play("classic", "77", "--rounds", 2, forgetful);
  const use = async (page, requests) => {
    assertDone(await playTwoRounds(page, "classic"), [
      /turn: draw/,
      /drawn: play/,
      /drawn: pass/,
      /play W\S*:G/,
      /penalty: challenge/,
      /window: catch/,
      / uno of 2/,
      /play \S+ of 2$/,
    ]);
    const token = game.link.split("token=")[1];
    assert.ok(![page.url(), ...requests.slice(1)].some((address) => address.includes(token)));

    const { mistakes } = await game.next();
    const links = page.locator(".mistakes a");
    assert.equal(await links.count(), mistakes.length);
    await links.first().click();
    await atMoment(page, mistakes[0].moment);
    await page.waitForSelector(`[data-given][data-answer="${mistakes[0].played}"]`);
  };
  await visit(game.link, use, { viewport: phone });
});

test("a person stacks, cuts and lays several cards in party rounds, with reloads", async () => {
  const flags = ["--rounds", 2, "--rules", "party", forgetful, careful];
  const game = await play("party", "44", ...flags);
  await visit(
    game.link,
    async (page) => {
      assertDone(await playTwoRounds(page, "party"), [
        /penalty: play \S+\+/,
        /penalty: accept/,
        /window: cut/,
        /window: catch/,
        /turn: play \S+ [RGBY]\S+ /,
      ]);
      await press(page, "Play again");
      await page.getByRole("heading", { name: "Round 1 of 2" }).waitFor();
      await press(page, "Stop");
      const ended = once(game.child, "exit");
      await press(page, "Stop now");
      await page.getByText("unoref resume").waitFor();
      assert.deepEqual(await ended, [0, null]);
    },
    { expected: refusals },
  );
});

test("the keyboard alone plays a round, and a screen reader is told each move [main]", async () => {
  const game = await play("keys", "keys", "--rounds", 1, careful);
  await visit(game.link, async (page) => {
    await hurry(page);
    await page.reload();
    const said = page.getByRole("log");
    const focused = () => page.evaluate(() => document.activeElement.dataset.card ?? "");
    let at = await nextQuestion(page);
    assert.match(await said.textContent(), /You are dealt (red|green|blue|yellow) /);
    assert.match(await said.textContent(), /On \w+ [\w ]+\. Your turn\. .* Playable: \w+ /);
    await page.keyboard.press("h");
    const best = await page.locator("dialog [data-given]").getAttribute("data-answer");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");

    const meant = [best];
    while ((at = await nextQuestion(page, at)) !== null) {
      await page.keyboard.press("ArrowRight");
      await page.keyboard.press("ArrowLeft");
      const card = await focused();
      const calls = card && (await hand(page)).length === 2;
      const black = card.startsWith("W");
      meant.push(card ? `play ${card}${black ? ":B" : ""}${calls ? " uno" : ""}` : "no card");
      if (calls) await page.keyboard.press("u");
      await page.keyboard.press(card ? "Enter" : "d");
      if (black) await page.keyboard.press("b");
    }
    assert.match(await said.textContent(), /(You go|careful goes) out\..* the game\.$/);
    await page.keyboard.press("n");
    await page.getByRole("region", { name: "Your play" }).waitFor();
    assert.deepEqual(
      decisions("keys").map(({ answer }, turn) =>
        answer.replace(turn && /^(draw|accept)$/, "no card"),
      ),
      meant,
    );
  });
});

test("a click that is illegal, doubled or stale says why, and resume needs its new link", async () => {
  const first = await play("clicks", "keys", careful);
  const use = async (page) => {
    await hurry(page);
    const at = await nextQuestion(page);
    const held = await hand(page);
    await pick(page.locator('.hand button[aria-disabled="true"]').first());
    await refusal(page, "The card does not match.");
    assert.deepEqual([await nextQuestion(page), await hand(page)], [at, held]);

    // This tab hears no news, while another draws twice over.
    await page.route(/api\/play\?/, () => {});
    await visit(first.link, async (other) => {
      await nextQuestion(other);
      const said = await choice(other, "Draw a card").evaluate((button) => {
        button.click();
        button.click();
        return document.querySelector(".refused").textContent;
      });
      assert.equal(said, "You have answered that already.");
      await other.getByRole("log").getByText("You draw").waitFor({ state: "attached" });
    });
    await choice(page, "Draw a card").click();
    await refusal(page, "You have answered that already.");
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await page.reload();
    const now = await nextQuestion(page, at);
    assert.equal((await hand(page)).length, held.length + 1);

    await stop(first.child, "SIGKILL");
    await refusal(page, "unoref resume");
    const second = await seat(["resume", "clicks"], new URL(first.link).host);
    await refusal(page, "open the whole link");
    await goTo(page, second.link);
    await page.waitForFunction(() => !document.querySelector(".notice").textContent);
    assert.equal(await nextQuestion(page), now);
  };
  await visit(first.link, use, { expected: refusals });
});

test("a person names the first colour when a Wild is turned up", async () => {
  const game = await play("wild", "4", careful);
  await visit(game.link, async (page) => {
    const at = await nextQuestion(page);
    await choice(page, "yellow").click();
    await nextQuestion(page, at);
    assert.equal(await page.locator(".centre .colour-label").textContent(), "yellow");
    assert.equal(decisions("wild")[0].answer, "colour Y");
  });
});

/** Runs in the page: the parts that are out of sight or under another. */
function hidden() {
  const parts = document.querySelectorAll(".hand button, .prompt button, .seat .size, .discards");
  return [...parts]
    .filter((part) => {
      const { x, y } = part.getBoundingClientRect();
      return !part.contains(document.elementFromPoint(x + 9, y + 9));
    })
    .map((part) => part.outerHTML.slice(0, 60));
}

test("a large hand and a full table stay within reach on a small phone", async () => {
  const bots = [...Array(9).keys()].map((bot) => `--agent=${longName(bot)}=builtin:careful`);
  const game = await play("full", "full", "--rule", "hand_size=10", bots);
  await visit(game.link, async (page) => {
    await hurry(page);
    for (let at = -1; (at = await nextQuestion(page, at)) !== null;) {
      if ((await hand(page)).length >= 14) break;
      await choice(page, /^(Draw|Keep|Pass)/).click();
    }
    assert.ok((await hand(page)).length >= 14);
    for (const size of [{ width: 360, height: 640 }, phone, { width: 1366, height: 650 }]) {
      await page.setViewportSize(size);
      await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(drawn)));
      assert.deepEqual(await page.evaluate(hidden), [], `at a width of ${size.width}`);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    }
  });
});

test("the bots' moves come one at a time, a beat apart", async () => {
  const game = await play("pace", "pace", "--seats", 4, careful, careful, careful);
  await visit("about:blank", async (page) => {
    await page.clock.install();
    await page.goto(game.link);
    await page.clock.runFor(5000);
    const at = await nextQuestion(page);
    await page.clock.pauseAt(Date.now() + 60_000);
    const asked = page.waitForResponse(
      async (response) => (await response.json()).question?.moment > at,
    );
    await pick(playable(page).first());
    await atMoment(page, at + 1);
    await asked;
    await page.clock.runFor(900);
    assert.equal(await page.locator(".table").getAttribute("data-moment"), String(at + 1));
    await page.clock.runFor(200);
    await atMoment(page, at + 2);
  });
});
