/** The server did not answer, so asking again later may work. */
export class Unreachable extends Error {
  constructor() {
    super("The server does not answer.");
  }
}

/** The server has no such thing, or has it no more. */
export class Missing extends Error {}

export function reason(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}
