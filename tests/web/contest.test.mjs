// The tests share one contest, and take it from its roster to its static site.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import {
  archive,
  atMoment,
  cleanUp,
  fileHost,
  follow,
  goTo,
  host,
  json,
  phone,
  press,
  scratch,
  stop,
  texts,
  unoref,
  visit,
  within,
} from "./harness.mjs";
import { assertTidy } from "./layout.mjs";

const title = "Spring <img src=x> cup";
const widths = [1100, 360];
const hour = 3_600_000;
const began = Date.now();
const timeAfter = (hours) => new Date(began + hours * hour).toISOString().replace(/\.\d+/, "");
const at = (address) => `${server.origin}/#/${address}`;
const signedIn = (token) => at(`contests/cup?token=${token}`);
const told = (page, text) => page.getByRole("status").getByText(text).first().waitFor();
const api = async (route, token = process.env.UNOREF_TOKEN) => {
  const headers = { Authorization: `Bearer ${token}` };
  return (await fetch(`${server.origin}/api/${route}`, { headers })).json();
};
let server, student, other;

/** Like `visit`, but the page's timers run fast, so that it is quick to ask the server again. */
function hurry(address, use, options) {
  const open = async (page, requests) => {
    await page.addInitScript(() => {
      const real = window.setTimeout;
      window.setTimeout = (run, wait) => real(run, wait / 5);
    });
    await page.goto(address);
    await use(page, requests);
  };
  return visit("about:blank", open, options);
}

function settle(verb, deadline, ladder = false) {
  const settings = `name = "cup"
title = "${title}"
deadline = "${deadline}"
baselines = ["builtin:random"]
hidden = true
ladder = ${ladder}
matches = 4
rule = { scoring = "single_round" }
`;
  writeFileSync(path.join(scratch, "cup.toml"), settings);
  unoref("contest", verb, "cup.toml");
}

async function hoursLeft(page) {
  const [hours, minutes] = (await page.getByRole("timer").textContent()).split(":").map(Number);
  return Math.round(hours + minutes / 60);
}

before(async () => {
  server = await host("--http", 0);
  settle("create", timeAfter(2));
  const rows = Array.from({ length: 120 }, (_, n) => `s${n}@example.org,Student ${n},team-${n}\n`);
  writeFileSync(path.join(scratch, "roster.csv"), `email,name,team\n${rows.join("")}`);
  const { users } = json("contest", "enrol", "cup", "roster.csv", "--url", server.origin);
  [student, other] = users;
  archive("plain", "true");
});
after(async () => {
  await stop(server?.child, "SIGTERM");
  await cleanUp();
});

test("a visitor finds the contest, counts down by the server's clock, and signs in", async () => {
  await visit("about:blank", async (page) => {
    await page.clock.setFixedTime(began + 1000 * hour);
    await page.goto(at("submit"));
    await follow(page, "the contest's page");
    await follow(page, title);
    assert.equal(await hoursLeft(page), 2);
    assert.ok((await texts(page, ".options div")).includes("matches4"));
    assert.equal(await page.locator("img, .team, .missing:visible, .history:visible").count(), 0);
    await assertTidy(page, widths);

    await page.getByLabel("Token").fill("wrong");
    await page.keyboard.press("Enter");
    await page.getByText("The server does not know that token").waitFor();
    await page.getByLabel("Token").fill(student.link);
    await page.keyboard.press("Enter");
    await page.getByText(/Signed in as .*, for team-0/).waitFor();
    await press(page, "Sign out");
    await page.getByLabel("Token").waitFor();
    await page.reload();
    await page.getByText("To take part").waitFor();

    await goTo(page, other.link);
    await page.getByText(/Signed in as .*, for team-1/).waitFor();
    assert.equal(page.url(), at("contests/cup"));
  });
});

test("a student submits, picks, practises and reads output, with only a link", async () => {
  const work = async (page, requests) => {
    const entry = within(page, "Your entry");
    const submit = async (file, verdict) => {
      await page.getByLabel("Archive").setInputFiles(file);
      await press(page, "Submit");
      await told(page, verdict);
    };
    await entry.getByText("No entry").waitFor();
    assert.equal(page.url(), at("contests/cup"));
    await submit(archive("broken", "echo mistake; false"), "It did not build");
    assert.match(await page.getByLabel("Build output").textContent(), /mistake/);
    await submit(
      archive("first", "true", "echo thinking; exec unoref agent random"),
      "@1 is ready",
    );
    await submit(path.join(scratch, "plain.tgz"), "@2 is ready");
    await entry.locator("strong", { hasText: "Version 2" }).waitFor();

    await page.getByLabel("Version that counts").selectOption("1");
    await press(page, "Pick");
    await entry.getByText("Picked", { exact: true }).waitFor();
    assert.match((await api("contests/cup", student.token)).entry.agent, /@1$/);

    await press(page, "Start practice");
    const practice = within(page, "Practice and tournaments");
    await practice.getByText("Complete", { exact: true }).waitFor();
    await practice.getByText(/^Version 1.*: rank . of 2/).waitFor();
    await within(page, "Output").getByLabel("Version").selectOption("1");
    assert.match(await page.getByLabel("Run output").textContent(), /thinking/);
    assert.ok(await page.locator(".ladder").isHidden());
    settle("amend", timeAfter(2), true);
    await page
      .locator(".ladder tr", { hasText: "team-0 Your team" })
      .locator(".interval")
      .waitFor();
    settle("amend", timeAfter(2));

    unoref("contest", "extend", "cup", "team-0", "--until", timeAfter(5));
    await page.getByText("Extended deadline").waitFor();
    assert.equal(await hoursLeft(page), 5);
    await within(page, "History").getByText("team-0").first().waitFor();
    assert.doesNotMatch(await page.textContent("main"), /example\.org|Student 0/);
    await assertTidy(page, widths);

    await follow(practice, "Matches");
    await page.locator("[data-match]").first().click();
    await atMoment(page, 0);
    await assertTidy(page, [840, 720]);
    await follow(page, "Tournament");
    await follow(page, "Contest");
    await entry.waitFor();
    assert.ok(requests.every((url) => !url.split("#")[0].includes(student.token)));
    assert.deepEqual(await page.context().storageState(), { cookies: [], origins: [] });
  };
  await hurry(student.link, work, { viewport: phone, colorScheme: "dark" });
});

test("the organiser sees who has not handed in, and hands in for a team", async () => {
  await hurry(signedIn(process.env.UNOREF_TOKEN), async (page) => {
    const missing = within(page, "Not handed in");
    await missing.getByText("119 of 120 teams").waitFor();
    assert.deepEqual(await texts(page, ".handed-in .link"), ["team-0"]);
    await within(page, "Handed in").getByText("1 upload refused").waitFor();
    await assertTidy(page, widths);
    await press(page, "Copy their email addresses");
    await told(page, "Copied 119 addresses.");
    await missing.getByLabel("Find a team").fill("student 77");
    assert.deepEqual(await texts(missing, "li .muted"), ["Student 77 (s77@example.org)"]);

    await follow(missing, "team-77");
    await page.getByLabel("Archive").setInputFiles(path.join(scratch, "plain.tgz"));
    await press(page, "Submit");
    await told(page, "team-77@1 is ready");
    await assertTidy(page, widths);
    await follow(page, "Contest");
    await missing.getByText("118 of 120 teams").waitFor();
  });
});

test("a hidden final is for the staff, and a student sees its results once published", async () => {
  const watch = async (page) => {
    await page.getByLabel("Archive").waitFor();
    settle("amend", timeAfter(-2));
    await page.getByText("Your deadline has passed.").waitFor();
    assert.ok(await page.getByLabel("Archive").isHidden());
    unoref("contest", "extend", "cup", "team-0", "--until", timeAfter(-1));
    unoref("contest", "final", "cup");
    unoref("submit", "plain", "--contest", "cup", "--team", "team-1");
    unoref("contest", "final", "cup");
    unoref("contest", "disqualify", "cup", "team-77", "--why", "copied <b>code</b>");
    await within(page, "History").getByText("copied <b>code</b>").waitFor();
    await page.getByText("Results to come").waitFor();
    assert.equal(await page.locator(".placings:visible, .finals:visible").count(), 0);

    await visit(signedIn(process.env.UNOREF_TOKEN), async (organiser) => {
      await organiser.getByText("unoref contest publish cup").waitFor();
      await follow(within(organiser, "Results"), "team-0");
      await organiser.locator("[data-match]").first().click();
      await atMoment(organiser, 0);
      await goTo(page, organiser.url());
    });
    await page.getByText("Nothing to show").waitFor();
    await page.goBack();
    await page.getByText("Results to come").waitFor();
    unoref("contest", "publish", "cup");
    const { results } = await api("contests/cup");
    const { rank } = results.find(({ team }) => team === "team-1");
    await page.getByText(`Your team has rank ${rank} of 3`).waitFor();
    await assertTidy(page, widths);
  };
  await hurry(other.link, watch, { expected: /status of 403/ });
});

test("a contest's static site opens on its official results, and needs no server", async () => {
  const { results } = await api("contests/cup");
  unoref("contest", "export", "cup", "--out", "export");
  unoref("site", "export", "--out", "years/cup");
  await stop(server.child, "SIGTERM");
  await visit(`${await fileHost()}/years/cup/`, async (page) => {
    await within(page, "Rules of the contest").waitFor();
    assert.equal(await page.textContent("h1"), title);
    assert.deepEqual(
      await texts(page, ".placings th > a"),
      results.map(({ team, spec }) => team || spec),
    );
    assert.equal(await page.locator("form, [role=timer], .menu a").count(), 0);
    await assertTidy(page, widths);
    // It came late, so its matches are in the second tournament.
    await follow(page, "team-1");
    await page.locator("[data-match]").first().click();
    await atMoment(page, 0);
    await follow(page, "Tournament");
    await page.waitForSelector(".standings .detail");
    assert.equal(await page.locator(".detail [href]").count(), 0);
    await follow(page, "Contest");
    assert.equal(await within(page, "The final").getByRole("link").count(), 2);
  });
});
