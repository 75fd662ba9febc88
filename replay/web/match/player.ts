import type { Moment } from "../app/contract";
import type { Moments } from "./moments";

export const speeds = [0.5, 1, 2, 4, 8];

/** Milliseconds on a moment at normal speed. */
const beat = 900;
const lookAhead = 40;

export interface Audience {
  /** `onward` says that the moment follows from the last one shown, and was not jumped to. */
  onMoment(moment: Moment, onward: boolean): void;
  onPlayback(): void;
  onError(error: unknown): void;
}

/** Keeps the place in a match, and moves it on while playing. */
export class Player {
  /** The moment asked for last, which may still be loading. */
  position = 0;
  playing = false;
  speed = 1;
  private shown?: Moment;
  private loading?: Promise<void>;
  private timer?: number;

  constructor(
    private readonly moments: Moments,
    private readonly audience: Audience,
  ) {}

  get last(): number {
    return this.moments.length - 1;
  }

  /** Stops playing, and goes there. */
  seek(index: number): void {
    this.pause();
    void this.go(index);
  }

  /** One page is loaded at a time, so that dragging the slider skips those in between. */
  go(index: number): Promise<void> {
    this.position = Math.max(0, Math.min(index, this.last));
    clearTimeout(this.timer);
    return (this.loading ??= this.catchUp());
  }

  toggle(): void {
    if (this.playing) return this.pause();
    this.playing = true;
    this.audience.onPlayback();
    void this.go(this.position === this.last ? 0 : this.next());
  }

  pause(): void {
    clearTimeout(this.timer);
    if (!this.playing) return;
    this.playing = false;
    this.audience.onPlayback();
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.audience.onPlayback();
    if (this.shown && !this.loading) this.schedule(this.shown);
  }

  private async catchUp(): Promise<void> {
    let moment: Moment;
    try {
      do moment = await this.moments.load(this.position);
      while (moment.moment !== this.position);
    } catch (error) {
      this.position = this.shown?.moment ?? this.position;
      this.pause();
      return this.audience.onError(error);
    } finally {
      this.loading = undefined;
    }
    const distance = moment.moment - (this.shown?.moment ?? Infinity);
    this.shown = moment;
    this.audience.onMoment(moment, distance === 1 || distance === 2);
    this.schedule(moment);
  }

  private schedule(moment: Moment): void {
    clearTimeout(this.timer);
    if (!this.playing) return;
    if (moment.moment === this.last) return this.pause();
    // A failure here is met again, and reported, when playback gets that far.
    this.moments.load(Math.min(moment.moment + lookAhead, this.last)).catch(() => undefined);
    this.timer = setTimeout(() => void this.go(this.next()), (beat * beats(moment)) / this.speed);
  }

  private next(): number {
    const next = this.moments.peek(this.position + 1);
    return this.position + (next && isIdleWindow(next) ? 2 : 1);
  }
}

function isIdleWindow({ prompt, decisions }: Moment): boolean {
  return prompt === "window" && decisions.every(({ answer, fault }) => answer === "pass" && !fault);
}

function beats({ prompt, events }: Moment): number {
  if (prompt === "over") return 3;
  return events.length > 2 ? 1.5 : 1;
}
