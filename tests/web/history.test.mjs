// Links, Back and the breadcrumb, on a phone.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import {
  atMoment,
  bots,
  cleanUp,
  listed,
  numbers,
  phone,
  press,
  quick,
  serve,
  texts,
  visit,
  within,
} from "./harness.mjs";

let site, list, lost;

before(async () => {
  site = await serve("league", bots(24), quick, "--matches", 4);
  list = `${site.tournament}?agent=bot-1&lost=true`;
  lost = numbers("league", "--agent", "bot-1", "--lost");
});
after(cleanUp);

const onPhone = (address, use) => visit(address, use, { viewport: phone });
const scrolledTo = (page, y) => page.waitForFunction((y) => Math.abs(scrollY - y) < 2, y);

test("a match that loads just as Back is pressed leaves the list's address alone [main]", async () => {
  await onPhone("about:blank", async (page) => {
    // The page hears of Back only after the address has changed. `deaf` holds that gap open.
    await page.addInitScript(() => {
      addEventListener("hashchange", (event) => window.deaf && event.stopImmediatePropagation());
      const real = window.fetch;
      window.fetch = async (route, ...rest) => {
        if (route.includes("/moments")) await new Promise((go) => (window.release = go));
        return real(route, ...rest);
      };
    });
    await page.goto(list);
    await page.click(`[data-match="${lost[0]}"]`);
    await page.waitForFunction(() => window.release);
    await page.keyboard.press("ArrowRight");
    await page.evaluate(async () => {
      window.deaf = true;
      history.back();
      await new Promise((left) => addEventListener("popstate", left));
      window.release();
    });
    await atMoment(page, 1);
    assert.equal(await page.evaluate(() => location.href), list);
    await page.evaluate(() => {
      window.deaf = false;
      dispatchEvent(new Event("hashchange"));
    });
    await listed(page, lost.slice(0, 20));
  });
});

test("a match's breadcrumb leads to the same filters and page, also after a reload", async () => {
  await onPhone(list, async (page) => {
    await listed(page, lost.slice(0, 20));
    await press(within(page, "Matches"), "Next");
    await listed(page, lost.slice(20, 40));
    await page.click(`[data-match="${lost[21]}"]`);
    await atMoment(page, 0);
    await press(page, "Next moment");
    await page.waitForFunction(() => location.hash.endsWith("moment=1"));
    await page.reload();
    await page.getByRole("link", { name: "Tournament" }).click();
    await listed(page, lost.slice(20, 40));
    assert.ok(await page.getByLabel("Lost").isChecked());
  });
});

test("Back brings back searches, pages and scrolling, and a link works a second time [main]", async () => {
  await onPhone(site.tournament, async (page) => {
    const [standings, matrix] = [within(page, "Standings"), within(page, "Head to head")];
    const look = () =>
      page.evaluate(() => ({
        searches: [...document.querySelectorAll("[type=search]")].map(({ value }) => value),
        names: [...document.querySelectorAll("tbody th")].map((cell) => cell.textContent),
        left: Math.round(document.querySelector(".matrix .scroller").scrollLeft),
        y: Math.round(scrollY),
      }));
    const listIsAtTop = () =>
      page.waitForFunction(
        () => Math.abs(document.querySelector(".matches").getBoundingClientRect().y) < 20,
      );
    await press(standings, "Next");
    await matrix.getByRole("searchbox").fill("bot-2");
    const cell = matrix.locator("td a").last();
    await cell.scrollIntoViewIfNeeded();
    const before = await look();
    assert.ok(before.left > 0 && before.y > 0);

    for (const link of [cell, standings.getByRole("link").first()]) {
      for (const time of ["first", "second"]) {
        await link.click();
        await listIsAtTop().catch(() => assert.fail(`the ${time} click showed no list`));
      }
    }
    await page.waitForSelector(".results:not([aria-busy])");
    const match = page.locator("[data-match]").nth(12);
    await match.scrollIntoViewIfNeeded();
    const inList = await look();
    await match.click();
    await atMoment(page, 0);

    await page.evaluate(() => history.back());
    await scrolledTo(page, inList.y);
    assert.deepEqual(await look(), inList);
    await standings.getByRole("searchbox").fill("bot-7");
    assert.deepEqual(await texts(page, ".standings .name"), ["bot-7"]);
    await page.evaluate(() => history.go(-2));
    await scrolledTo(page, before.y);
    assert.deepEqual(await look(), before);
  });
});
