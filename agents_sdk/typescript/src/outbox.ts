const HEADER_SIZE = 8;
const MAX_MESSAGE_SIZE = 1 << 20;
const WRITTEN = 0;
const ABANDONED = 1;

/**
 * The encoded answers of the job in progress, in memory that both threads share. The main thread
 * adds to it, and the gRPC thread can take from it at any time, even while a decision is busy.
 */
export class Outbox {
  readonly memory: SharedArrayBuffer;
  readonly #header: Int32Array;
  readonly #bytes: Uint8Array;
  #taken = 0;

  constructor(memory = new SharedArrayBuffer(HEADER_SIZE + MAX_MESSAGE_SIZE)) {
    this.memory = memory;
    this.#header = new Int32Array(memory, 0, 2);
    this.#bytes = new Uint8Array(memory, HEADER_SIZE);
  }

  add(bytes: Uint8Array): void {
    const written = Atomics.load(this.#header, WRITTEN);
    this.#bytes.set(bytes, written);
    Atomics.store(this.#header, WRITTEN, written + bytes.length);
  }

  /** Copies what has been added since the last call. */
  take(): Buffer {
    const from = this.#taken;
    this.#taken = Atomics.load(this.#header, WRITTEN);
    return Buffer.from(this.#bytes.subarray(from, this.#taken));
  }

  /** Says that nobody waits for the rest of this job's answers. */
  abandon(): void {
    Atomics.store(this.#header, ABANDONED, 1);
  }

  get abandoned(): boolean {
    return Atomics.load(this.#header, ABANDONED) === 1;
  }

  /** Only between jobs. */
  reset(): void {
    this.#header.fill(0);
    this.#taken = 0;
  }
}
