// Reads the JSON routes: from the server, or from the page itself in a `replay --html` file.

const embedded = new Map(
  [...document.querySelectorAll<HTMLElement>("script[data-route]")].map((block) => [
    block.dataset.route,
    block,
  ]),
);

export const offline = embedded.size > 0;

/** The server did not answer, so asking again later may work. */
export class Unreachable extends Error {
  constructor() {
    super("The server does not answer.");
  }
}

/** The server has no such thing, or has it no more. */
export class Missing extends Error {}

/** Rejects with `Unreachable`, or with the reason that the server gave. */
export async function ask<T>(route: string, request: RequestInit): Promise<T> {
  if (offline) {
    const text = embedded.get(route)?.textContent;
    if (!text) throw new Error("This file holds one match, and nothing else.");
    return JSON.parse(text) as T;
  }
  let response: Response;
  let body: { error?: string };
  try {
    response = await fetch(route, request);
    body = (await response.json()) as typeof body;
  } catch {
    throw new Unreachable();
  }
  if (response.ok) return body as T;
  const Refusal = response.status === 404 ? Missing : Error;
  throw new Refusal(body.error ?? `The server answered ${response.status}.`);
}

export function get<T>(route: string, signal: AbortSignal, headers?: HeadersInit): Promise<T> {
  return ask(route, { signal, headers });
}

export function reason(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}
