// What a referee does not reach in the TypeScript SDK. Each bot is a real process.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { test } from "node:test";

const require = createRequire(new URL("../../agents_sdk/typescript/", import.meta.url));
const grpc = require("@grpc/grpc-js");
const pb = require("./dist/agent.pb.js");
const sdk = require("unoref");
const { ActionKind, Card, Colour } = sdk;

const SERVICE = "/unoref.agent.v1.AgentService/";
const COUNTER = `sdk.serveBots(() => ({
  count: 0,
  decide() { return { action: { kind: 2 }, note: String(++this.count) }; },
  observe() { throw new Error("ignored"); },
}))`;

const blank = (type, fields) => ({ ...type.decode(new Uint8Array()), ...fields });
const encoder = (type) => (fields) =>
  Buffer.isBuffer(fields) ? fields : Buffer.from(type.encode(blank(type, fields)).finish());
const decisions = (...ids) => ids.map((id) => blank(pb.DecideRequest, { id, matchId: 7 }));

async function start(t, code, address = "127.0.0.1:0") {
  const source = `const sdk = require(${JSON.stringify(require.resolve("unoref"))}); ${code}`;
  const child = spawn(process.execPath, ["-e", source], { env: { UNOREF_ADDRESS: address } });
  t.after(() => child.kill());
  const [line] = await once(createInterface(child.stderr), "line");
  const target = line.match(/^bot is listening on (.*)/)?.[1];
  if (!target) return { child, line };
  const options = { "grpc.enable_http_proxy": 0 };
  const client = new grpc.Client(target, grpc.credentials.createInsecure(), options);
  t.after(() => client.close());

  const call = (name, request) =>
    new Promise((resolve, reject) => {
      const codec = [encoder(pb[`${name}Request`]), pb[`${name}Response`].decode];
      client.makeUnaryRequest(SERVICE + name, ...codec, request, (error, response) =>
        error ? reject(error) : resolve(response),
      );
    });
  const open = () => {
    const codec = [encoder(pb.PlayRequest), pb.PlayResponse.decode];
    return client.makeBidiStreamRequest(`${SERVICE}Play`, ...codec);
  };
  const play = async (...batches) => {
    const stream = open();
    for (const batch of batches) stream.write(batch);
    const responses = await stream.end().toArray();
    return responses.flatMap((response) => response.answers);
  };
  return { child, line, call, open, play };
}

const notes = (answers) => answers.map((answer) => answer.note);

test("cards and actions read as in replays", () => {
  const cards = [Card.RED_5, Card.GREEN_SKIP, Card.YELLOW_REVERSE, Card.BLUE_DRAW_TWO, 93, 94];
  assert.equal([...cards, 0, 29].map(sdk.textOf).join(" "), "R5 GS YR B+2 W W+4 ? ?");
  assert.deepEqual(cards.map(sdk.pointsOf), [5, 20, 20, 20, 50, 50]);
  assert.deepEqual(cards.map(sdk.colourOf), [1, 2, 4, 3, 0, 0]);
  const actions = {
    "play W:G uno": { kind: ActionKind.PLAY, cards: [Card.WILD], colour: Colour.GREEN, uno: true },
    "play R5 G5": { kind: ActionKind.PLAY, cards: [Card.RED_5, Card.GREEN_5] },
    "colour R": { kind: ActionKind.COLOUR, colour: Colour.RED },
    "catch cut R5": { kind: ActionKind.CATCH_AND_CUT, cards: [Card.RED_5] },
  };
  assert.deepEqual(Object.values(actions).map(sdk.textOf), Object.keys(actions));
});

test("unary calls keep one object for a match, until it is over", async (t) => {
  const { call } = await start(t, COUNTER);
  const ask = async (matchId) => (await call("Decide", { matchId })).note;
  assert.deepEqual(await call("Greet", {}), { name: "bot", streams: true, capacity: 1024 });
  assert.deepEqual([await ask(1), await ask(2), await ask(1)], ["1", "1", "2"]);
  await call("Observe", { matchId: 1, matchOver: true });
  await call("Observe", { matchId: 2 });
  assert.deepEqual([await ask(1), await ask(2)], ["1", "2"]);
});

test("each stream has its own objects, and endings go first", async (t) => {
  const { play } = await start(t, COUNTER);
  const batch = { decisions: decisions(1, 2) };
  const endings = [blank(pb.ObserveRequest, { matchId: 7, matchOver: true })];
  const [left, right] = await Promise.all([play(batch, batch), play(batch, { ...batch, endings })]);
  assert.deepEqual(notes(left), ["1", "2", "3", "4"]);
  assert.deepEqual(notes(right), ["1", "2", "1", "2"]);
});

test("async decisions never overlap, and a rejection costs one", async (t) => {
  const code = `let busy = 0;
    sdk.serve(async ({ id }) => {
      const note = String(++busy);
      await new Promise(setImmediate);
      busy--;
      if (id === 2) throw "no";
      return { action: { kind: 2 }, note };
    })`;
  const { play } = await start(t, code);
  const batch = { decisions: decisions(1, 2, 3) };
  for (const answers of await Promise.all([play(batch), play(batch)])) {
    assert.deepEqual(notes(answers), ["1", "decide threw an exception: no", "1"]);
  }
});

test("a malformed action or a failing factory costs one decision", async (t) => {
  const code = `let made = 0;
    const cards = [[undefined], ["R5"], Array(109).fill(21), [21, 37]];
    sdk.serveBots(() => {
      if (made++ === 0) throw new Error("not yet");
      return { decide: () => ({ kind: 1, cards: cards.shift() }) };
    })`;
  const { play } = await start(t, code);
  const [first, ...rest] = await play({ decisions: decisions(1, 2, 3, 4, 5) });
  assert.equal(first.note, "decide threw an exception: not yet");
  assert.equal(sdk.textOf(rest.pop().action), "play R5 G5");
  assert.equal(rest.length, 3);
  for (const { note } of rest) assert.match(note, /^decide threw .*: the action is malformed/);
});

test("a request that cannot be decoded ends only its own call", async (t) => {
  const { call, play } = await start(t, COUNTER);
  const garbage = Buffer.from([0x1a, 0x7f, 0x08]);
  const refused = { code: grpc.status.INVALID_ARGUMENT };
  await assert.rejects(play(garbage), refused);
  await assert.rejects(play({}, garbage), refused);
  await assert.rejects(call("Decide", Buffer.from([0x08])), refused);
  assert.deepEqual(notes(await play({ decisions: decisions(1) })), ["1"]);
});

test("the rest of a cancelled stream's batch is not decided", async (t) => {
  const code = `let count = 0;
    sdk.serve(({ id }) => {
      if (id > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
      return { action: { kind: 2 }, note: String(++count) };
    })`;
  const { open, play } = await start(t, code);
  const stream = open().on("error", () => {});
  stream.write({ decisions: decisions(...Array(256).fill(1)) });
  await once(stream, "data");
  stream.cancel();
  const [answer] = await play({ decisions: decisions(0) });
  assert.ok(Number(answer.note) < 256, answer.note);
});

test("prints and answers get out of a bot that is busy until SIGTERM", async (t) => {
  const code = `sdk.serve(({ id }) => {
    if (id === 1) console.log("x".repeat(999_999));
    while (id === 2);
    return { kind: 2 };
  })`;
  const { child, open } = await start(t, code);
  const printed = text(child.stdout);
  const stream = open().on("error", () => {});
  stream.write({ decisions: decisions(1, 2) });
  const [response] = await once(stream, "data");
  assert.equal(response.answers[0].id, 1);
  child.kill();
  assert.equal((await printed).length, 1_000_000);
});

test("a socket is taken over only once its bot is gone", async (t) => {
  const folder = mkdtempSync(`${tmpdir()}/unoref é-`);
  t.after(() => rmSync(folder, { recursive: true }));
  const address = `unix:${folder}/socket`;
  const { child } = await start(t, COUNTER, address);
  assert.match((await start(t, COUNTER, address)).line, /^bot: cannot listen on unix:/);
  child.kill();
  await once(child, "exit");
  assert.equal((await start(t, COUNTER, address)).line, `bot is listening on ${address}`);
});
