// The user's token, which lasts as long as the tab.
import { withStorage } from "./storage";

const key = "unoref.token";
let token = withStorage(() => sessionStorage.getItem(key)) ?? "";

export function keptToken(): string {
  return token;
}

/** An empty text signs the user out. A whole sign-in link stands for its token. */
export function keepToken(text: string): void {
  token = queryOf(text).get("token")?.trim() ?? text.trim();
  withStorage(() => (token ? sessionStorage.setItem(key, token) : sessionStorage.removeItem(key)));
}

/** Whether there is one that a header can hold. */
export function hasToken(): boolean {
  return /^[!-~]{1,200}$/.test(token);
}

/** For a route that needs a token. */
export function authorisation(): HeadersInit {
  if (!hasToken()) throw new Error("That is not a token. Paste it again, alone.");
  return { Authorization: `Bearer ${token}` };
}

/** Keeps a sign-in link's token, and takes it out of the address. Gives whether there was one. */
export function takeTokenFromAddress(): boolean {
  const query = queryOf(location.hash);
  if (!query.has("token")) return false;
  keepToken(location.hash);
  query.delete("token");
  const address = [location.hash.split("?")[0], query.toString()].filter(Boolean).join("?");
  history.replaceState(history.state, "", address);
  return true;
}

function queryOf(address: string): URLSearchParams {
  return new URLSearchParams(/#[^?]*\?(.*)/.exec(address)?.[1]);
}
