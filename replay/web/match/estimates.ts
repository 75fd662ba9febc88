// A review's figures in words. Each comes with the margin of its 95% interval.

export const errorsIn95 = 1.96;

/** "54%". It never rounds to a certainty that is not one. */
export function chanceText(chance: number): string {
  const certain = chance === 0 || chance === 1;
  const percent = Math.round(100 * chance);
  return `${certain ? percent : Math.min(Math.max(percent, 1), 99)}%`;
}

/** "±4", in percentage points, or nothing for what is exact. */
export function marginText(error: number, digits = 0): string {
  return error > 0 ? `±${(100 * errorsIn95 * error).toFixed(digits)}` : "";
}

/** "+3.1", in percentage points. */
export function changeText(change: number): string {
  const size = Math.abs(100 * change).toFixed(1);
  return (Number(size) === 0 ? "" : change > 0 ? "+" : "−") + size;
}
