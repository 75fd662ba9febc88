/** Gives `null` if the browser denies storage, as it may above all to a file. */
export function withStorage<T>(use: () => T): T | null {
  try {
    return use();
  } catch {
    return null;
  }
}
