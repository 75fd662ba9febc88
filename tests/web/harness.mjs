// Real runs, a real `unoref view` or `serve`, and a real browser, all cleared away when the tests end.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

const here = path.dirname(fileURLToPath(import.meta.url));
const program = path.resolve(here, "../..", process.env.UNOREF_BUILD ?? "build", "unoref");
const children = new Set();
const browserName = process.env.UNOREF_BROWSER ?? "chromium";
const browsers = new Map();

export const scratch = mkdtempSync(path.join(tmpdir(), "unoref-web-"));
export const quick = ["--rule", "scoring=single_round"];
export const phone = { width: 390, height: 720 };
export const unruly = [
  "--move-time",
  "30s",
  "--agent",
  `unruly=cmd:unoref sdk python run '${here}/unruly.py'`,
];

export const ailing = ["--agent", `ailing=cmd:unoref sdk python run '${here}/ailing.py'`];

export async function cleanUp() {
  for (const browser of browsers.values()) await browser.close();
  await Promise.all([...children].map((child) => stop(child)));
  rmSync(scratch, { recursive: true });
}

export function unoref(...words) {
  const options = { cwd: scratch, encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe" };
  return execFileSync(program, words.map(String), options);
}

export function json(...words) {
  return JSON.parse(unoref(...words, "--json"));
}

/** The numbers of the matches that `unoref matches` lists. */
export function numbers(run, ...filters) {
  return json("matches", run, ...filters).matches.map(({ match }) => match);
}

/** Starts the program, and does not wait for it. */
export function start(...words) {
  return startChild(program, words);
}

function startChild(command, words) {
  const stdio = ["ignore", "pipe", "ignore"];
  const child = spawn(command, words.map(String), { cwd: scratch, stdio });
  children.add(child);
  child.on("exit", () => children.delete(child));
  return child;
}

export async function stop(child, signal = "SIGINT") {
  if (!children.has(child)) return;
  child.kill(signal);
  await once(child, "exit");
}

/** `--agent` flags for that many built-in bots, of two kinds by turns. */
export function bots(count, name = (index) => `bot-${index}`) {
  return Array.from({ length: count }, (_, index) => [
    "--agent",
    `${name(index)}=builtin:${index % 2 ? "random" : "careful"}`,
  ]).flat();
}

/** Names of the greatest length: the widest letters, right to left, and without a space to break at. */
export function longName(index) {
  return `${["W", "ש", "م", "Ж"][index % 4].repeat(31)}${index}`;
}

/** Makes a folder with this agent.toml, and gives the path of its tar. */
export function archive(folder, build, run = "unoref agent random", more = "") {
  mkdirSync(path.join(scratch, folder));
  const toml = `build = "${build}"\nrun = "${run}"\n${more}`;
  writeFileSync(path.join(scratch, folder, "agent.toml"), toml);
  execFileSync("tar", ["czf", `${folder}.tgz`, folder], { cwd: scratch });
  return path.join(scratch, `${folder}.tgz`);
}

export async function view(run, address = "127.0.0.1:0") {
  const child = start("view", run, "--http", address, "--json");
  for await (const line of createInterface(child.stdout)) {
    const origin = new URL(JSON.parse(line).http).origin;
    const tournament = `${origin}/#/tournaments/local`;
    const match = (number, query = "") => `${tournament}/matches/${number}?${query}`;
    return { child, origin, tournament, match };
  }
  assert.fail(`unoref view ${run} ended without listening`);
}

/** Plays a tournament into the folder `run`, and serves it. */
export async function serve(run, ...flags) {
  const summary = json("run", "--seed", "web", "--out", run, ...flags.flat());
  return { summary, ...(await view(run)) };
}

/** Starts `unoref serve`. From then on, commands go to it as its administrator. */
export async function host(...flags) {
  const child = start("serve", "--data", "data", "--listen", 0, "--json", ...flags);
  for await (const line of createInterface(child.stdout)) {
    const { grpc, http, token_file } = JSON.parse(line);
    process.env.UNOREF_SERVER = grpc;
    process.env.UNOREF_TOKEN = readFileSync(path.resolve(scratch, token_file), "utf8").trim();
    return { child, origin: new URL(http).origin };
  }
  assert.fail("unoref serve ended without listening");
}

/** Serves the scratch folder with a plain file server, and gives its origin. */
export async function fileHost() {
  const child = startChild("python3", ["-u", "-m", "http.server", "--bind", "127.0.0.1", 0]);
  for await (const line of createInterface(child.stdout)) {
    return `http://127.0.0.1:${/port (\d+)/.exec(line)[1]}`;
  }
  assert.fail("the file server ended without listening");
}

function launch({ colorScheme, reducedMotion }) {
  const executablePath = process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, browserName))
    .find((file) => existsSync(file));
  assert.ok(executablePath, `these tests need ${browserName} on the PATH`);
  if (browserName !== "firefox") {
    return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  }
  // Firefox takes these only as it starts, not for a page.
  const firefoxUserPrefs = {
    "ui.prefersReducedMotion": reducedMotion === "reduce" ? 1 : 0,
    "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1,
  };
  // conda-forge's does not look for GTK in its own environment.
  const prefix = path.resolve(executablePath, "../..");
  const own = existsSync(path.join(prefix, "conda-meta")) && { LD_LIBRARY_PATH: `${prefix}/lib` };
  // Nor may its pages read the fonts there, which may be the machine's only ones.
  if (own) firefoxUserPrefs["security.sandbox.content.read_path_whitelist"] = `${prefix}/`;
  const env = { ...process.env, ...own };
  return firefox.launch({ executablePath, channel: "moz-firefox", firefoxUserPrefs, env });
}

/** Runs `use(page)` once the system's theme has turned dark. */
export async function inTheDark(page, use) {
  if (browserName === "firefox") return visit(page.url(), use, { colorScheme: "dark" });
  await page.emulateMedia({ colorScheme: "dark" });
  await use(page);
}

/**
 * Opens the address in a new profile, and runs `use(page, requests)`. Any error in the console
 * fails the test, unless it matches `expected`.
 */
export async function visit(address, use, { expected, ...options } = {}) {
  options = { viewport: { width: 1280, height: 800 }, reducedMotion: "reduce", ...options };
  const media = `${options.colorScheme} ${options.reducedMotion}`;
  if (!browsers.has(media)) browsers.set(media, await launch(options));
  const page = await browsers.get(media).newPage(options);
  const [errors, requests] = [[], []];
  page.setDefaultTimeout(20_000);
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("request", (request) => requests.push(request.url()));
  try {
    await page.goto(address);
    await use(page, requests);
  } finally {
    await page.close();
  }
  assert.deepEqual(
    errors.filter((error) => !expected?.test(error)),
    [],
  );
}

export const texts = (page, selector) => page.locator(selector).allTextContents();
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const follow = (page, name) => page.getByRole("link", { name, exact: true }).first().click();
export const within = (page, section) => page.getByRole("region", { name: section, exact: true });

/** Waits until the list of matches has just these. */
export function listed(page, matches) {
  assert.ok(matches.length > 0);
  return page.waitForFunction((wanted) => {
    const rows = document.querySelectorAll(".results:not([aria-busy]) [data-match]");
    return [...rows].map((row) => row.dataset.match).join() === wanted;
  }, matches.join());
}

export function atMoment(page, moment) {
  return page.waitForSelector(`.table[data-moment="${moment}"]`);
}

/** Follows a link within the open page. */
export function goTo(page, address) {
  return page.evaluate((address) => void (location.href = address), address);
}

export async function route(site, name) {
  return (await fetch(`${site.origin}/api/tournaments/local${name}`)).json();
}
