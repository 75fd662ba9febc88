/** Past this, in milliseconds, an earlier reading means that the server's clock was put back. */
const slack = 5000;

/** The server's time, whatever the browser's clock says. */
export class ServerClock {
  private offset = -Infinity;

  /** Each reading is late by its journey, so the one that is furthest on is the best. */
  set(now: string): void {
    const offset = Date.parse(now) - performance.now();
    if (offset > this.offset || offset < this.offset - slack) this.offset = offset;
  }

  /** In milliseconds. */
  until(time: string): number {
    return Date.parse(time) - this.offset - performance.now();
  }
}
