// The gRPC thread. It hands requests to the main thread still encoded, one at a time.
import { once } from "node:events";
import { parentPort, workerData } from "node:worker_threads";

import * as grpc from "@grpc/grpc-js";

import { GreetResponse, PlayRequest } from "./agent.pb.js";
import { listen } from "./listen.js";
import { Outbox } from "./outbox.js";
import type { Job, Outcome, Setup, Start } from "./threads.js";

type Stream = grpc.ServerDuplexStream<Buffer, Buffer>;

if (!parentPort) throw new Error("this file runs only as a worker");
const main = parentPort;
const setup = workerData as Setup;
const outbox = new Outbox(setup.outbox);
let lastTurn: Promise<unknown> = Promise.resolve();
let streams = 0;

/** Starts `task` when all earlier ones have ended. Only it may use `run` and the outbox. */
function inTurn<T>(task: () => Promise<T>): Promise<T> {
  const turn = lastTurn.then(task);
  lastTurn = turn.catch(() => undefined);
  return turn;
}

/** Has the main thread do a job, and returns what is then left in the outbox. */
async function run(job: Job): Promise<Buffer> {
  outbox.reset();
  main.postMessage(job);
  const [outcome] = (await once(main, "message")) as [Outcome];
  if (outcome !== null) throw new Error(outcome);
  return outbox.take();
}

function refusal(error: unknown): Partial<grpc.StatusObject> {
  const details = `the request cannot be decoded: ${(error as Error).message}`;
  return { code: grpc.status.INVALID_ARGUMENT, details };
}

function unary(kind: "decide" | "observe"): grpc.handleUnaryCall<Buffer, Buffer> {
  return ({ request }, respond) => {
    inTurn(() => run({ kind, request })).then(
      (response) => respond(null, response),
      (error: unknown) => respond(refusal(error)),
    );
  };
}

const greet: grpc.handleUnaryCall<Buffer, Buffer> = (_call, respond) => {
  const greeting = { name: setup.name, streams: true, capacity: setup.capacity };
  respond(null, Buffer.from(GreetResponse.encode(greeting).finish()));
};

/** How many milliseconds an answer may wait for company. Node's timers go no lower than 1. */
function patienceFor(firstRequest: Buffer): number {
  const moveTime = (PlayRequest.decode(firstRequest).rules?.moveTimeMicros ?? 0) / 1000;
  return moveTime === 0 ? 5 : Math.min(Math.max(Math.floor(moveTime / 20), 1), 5);
}

async function answerBatch(call: Stream, job: Job, patience: number): Promise<void> {
  if (call.cancelled) return;
  const send = (answers: Buffer): void => {
    if (call.cancelled) outbox.abandon();
    else if (answers.length > 0) call.write(answers);
  };
  const timer = setInterval(() => send(outbox.take()), patience);
  try {
    send(await run(job));
  } finally {
    clearInterval(timer);
  }
}

async function play(call: Stream): Promise<void> {
  const stream = ++streams;
  let patience: number | undefined;
  try {
    const requests = call.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>;
    for await (const request of requests) {
      const wait = (patience ??= patienceFor(request));
      await inTurn(() => answerBatch(call, { kind: "play", stream, request }, wait));
    }
    call.end();
  } catch (error) {
    if (!call.cancelled) call.emit("error", refusal(error));
  }
  await inTurn(() => run({ kind: "close", stream }));
}

function method(name: string, streaming = false): grpc.MethodDefinition<Buffer, Buffer> {
  const asIs = (bytes: Buffer): Buffer => bytes;
  return {
    path: `/unoref.agent.v1.AgentService/${name}`,
    requestStream: streaming,
    responseStream: streaming,
    requestSerialize: asIs,
    requestDeserialize: asIs,
    responseSerialize: asIs,
    responseDeserialize: asIs,
  };
}

const server = new grpc.Server({ "grpc.enable_channelz": 0 });
server.addService(
  {
    decide: method("Decide"),
    observe: method("Observe"),
    greet: method("Greet"),
    play: method("Play", true),
  },
  {
    decide: unary("decide"),
    observe: unary("observe"),
    greet,
    play: (call: Stream) => void play(call),
  },
);
listen(server, setup.address).then(
  (address) => main.postMessage({ address } satisfies Start),
  (error: unknown) => main.postMessage({ failure: (error as Error).message } satisfies Start),
);
