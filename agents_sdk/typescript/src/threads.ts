// What the two threads tell each other. The author's code has the main thread, and gRPC runs in a
// worker, so that a busy decision holds back no answer.

/** What the worker starts with. */
export interface Setup {
  name: string;
  address: string;
  capacity: number;
  outbox: SharedArrayBuffer;
}

/** The worker's first message: where it listens, or why it cannot. */
export type Start = { address: string } | { failure: string };

/** Each later message. The worker sends one only when the job before it has its `Outcome`. */
export type Job =
  | { kind: "decide" | "observe"; request: Uint8Array }
  | { kind: "play"; stream: number; request: Uint8Array }
  | { kind: "close"; stream: number };

/** Why the request was refused, or null once all its answers are in the outbox. */
export type Outcome = string | null;
