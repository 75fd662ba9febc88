import { h } from "../app/dom";
import { withStorage } from "../app/storage";

const key = "unoref.token";

/** Its value lasts as long as the tab. It has no `name`, so no form can put it in an address. */
export function tokenInput(): HTMLInputElement {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  input.value = withStorage(() => sessionStorage.getItem(key)) ?? "";
  input.addEventListener("input", () =>
    withStorage(() => sessionStorage.setItem(key, input.value)),
  );
  return input;
}

/** Throws if the input holds what no header can. */
export function authorisation(input: HTMLInputElement): HeadersInit {
  const token = input.value.trim();
  if (!/^[!-~]{1,200}$/.test(token)) throw new Error("That is not a token. Paste it again, alone.");
  return { Authorization: `Bearer ${token}` };
}
