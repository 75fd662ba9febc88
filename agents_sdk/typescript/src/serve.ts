import { join } from "node:path";
import { Worker } from "node:worker_threads";

import type { Bot } from "./bot.js";
import { JobRunner } from "./jobs.js";
import { Outbox } from "./outbox.js";
import type { Job, Setup, Start } from "./threads.js";

export interface ServeOptions {
  /** What the bot calls itself: "bot" by default. */
  name?: string;
  /** HOST:PORT or unix:PATH. By default, the referee's $UNOREF_ADDRESS. */
  address?: string;
  /** How many decisions the referee may have open at once: 1,024 by default. */
  capacity?: number;
}

/**
 * Serves a bot without memory, until the process is stopped. If it cannot listen, it prints why and
 * exits. Do slow set-up, such as loading a model, before the call: no clock runs until then.
 */
export function serve(decide: Bot["decide"], options?: ServeOptions): void {
  serveBots(() => ({ decide }), options);
}

/**
 * Like `serve`, for a bot with memory. A process plays many matches at once, so `makeBot` is called
 * for each match and seat, and its object is dropped when that match is over.
 */
export function serveBots(makeBot: () => Bot, options: ServeOptions = {}): void {
  const { name = "bot", address = process.env.UNOREF_ADDRESS, capacity = 1024 } = options;
  if (!Number.isInteger(capacity) || capacity < 1 || capacity > 4096) {
    throw new RangeError(`capacity must be a whole number from 1 to 4096, not ${capacity}`);
  }
  printAtOnce();
  if (!address) {
    console.error(
      `${name}: no address to listen on; let \`unoref run\` start this program, ` +
        "or set UNOREF_ADDRESS, such as 127.0.0.1:50051",
    );
    process.exit(2);
  }

  const outbox = new Outbox();
  const noAction = new TypeError("the bot returned no action");
  const runner = new JobRunner({ makeBot, noAction }, outbox);
  const worker = new Worker(join(__dirname, "worker.js"), {
    workerData: { name, address, capacity, outbox: outbox.memory } satisfies Setup,
    // The author's loaders and debugger flags are not meant for this thread.
    execArgv: [],
    env: { GRPC_VERBOSITY: "NONE", ...process.env },
  });
  worker.on("message", (message: Start | Job) => {
    if ("kind" in message) {
      void runner.run(message).then((outcome) => worker.postMessage(outcome));
    } else if ("address" in message) {
      console.error(`${name} is listening on ${message.address}`);
    } else {
      console.error(
        `${name}: cannot listen on ${address}; it must be a free HOST:PORT or a unix:PATH ` +
          `(${message.failure})`,
      );
      process.exit(3);
    }
  });
}

/** Node queues what a full pipe refuses, and a bot that is busy until SIGTERM would lose it. */
function printAtOnce(): void {
  for (const stream of [process.stdout, process.stderr]) {
    (stream as { _handle?: { setBlocking?(on: boolean): void } })._handle?.setBlocking?.(true);
  }
}
