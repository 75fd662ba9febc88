// Reads the JSON routes: from the server, from the files of `unoref site`, or from the page itself
// in a `replay --html` file.
import { Missing, Unreachable } from "./errors";
import { answerFromFiles } from "./files";
import { authorisation, hasToken } from "./token";

const embedded = new Map(
  [...document.querySelectorAll<HTMLElement>("script[data-route]")].map((block) => [
    block.dataset.route,
    block,
  ]),
);

export const offline = embedded.size > 0;

export const fromFiles = document.querySelector("script[data-files]") !== null;

/**
 * Sends the tab's token, if it has one and the request has no headers of its own. Rejects with
 * `Unreachable`, or with the reason that the server gave.
 */
export async function ask<T>(route: string, request: RequestInit): Promise<T> {
  if (offline) {
    const text = embedded.get(route)?.textContent;
    if (!text) throw new Error("This file holds one match, and nothing else.");
    return JSON.parse(text) as T;
  }
  if (fromFiles) {
    const answer = await answerFromFiles(route);
    if (request.signal?.aborted) throw new Unreachable();
    return answer as T;
  }
  const headers = request.headers ?? (hasToken() ? authorisation() : {});
  let response: Response;
  let body: { error?: string };
  try {
    response = await fetch(route, { ...request, headers });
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

/** For a request that makes something. Unlike `randomUUID`, this works over plain HTTP. */
export function newRequestId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
