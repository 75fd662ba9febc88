// Numbers, dates and durations in words.

const grouped = new Intl.NumberFormat("en-GB", { maximumFractionDigits: 0 });
const precise = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 3 });
const calendar = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const zoned = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "long" });

export function whole(value: number): string {
  return grouped.format(value);
}

/** A half goes away from zero, as in the terminal. */
export function signed(value: number): string {
  const size = Math.round(Math.abs(value));
  return (size === 0 ? "" : value > 0 ? "+" : "−") + whole(size);
}

export function count(value: number, noun: string, plural = `${noun}s`): string {
  return `${whole(value)} ${value === 1 ? noun : plural}`;
}

export function percent(part: number, total: number): string {
  return `${Math.round((100 * part) / total)}%`;
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1e3) return `${precise.format(milliseconds)}\u00a0ms`;
  if (milliseconds < 12e4) return `${precise.format(milliseconds / 1e3)}\u00a0s`;
  if (milliseconds < 72e5) return `${precise.format(milliseconds / 6e4)}\u00a0min`;
  return `${precise.format(milliseconds / 36e5)}\u00a0h`;
}

/** From RFC 3339, in the reader's time zone. */
export function dateAndTime(text: string): string {
  return calendar.format(new Date(text));
}

/** The same to the second, with the zone's name, for what is held against a deadline. */
export function exactTime(text: string): string {
  return zoned.format(new Date(text));
}

/** "2 days, 03:04:05". It never promises more than is left. */
export function timeLeft(milliseconds: number): string {
  const days = Math.floor(milliseconds / 864e5);
  const clock = new Date(milliseconds).toISOString().slice(11, 19);
  return days ? `${count(days, "day")}, ${clock}` : clock;
}
