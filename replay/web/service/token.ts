import { h } from "../app/dom";
import { keepToken, keptToken } from "../app/token";

/** It has no `name`, so no form can put its value in an address. */
export function blankTokenInput(): HTMLInputElement {
  return h("input", { type: "password", required: true, autocomplete: "off" });
}

/** Holds the tab's token, and changes it as the user types. */
export function tokenInput(): HTMLInputElement {
  const input = blankTokenInput();
  input.value = keptToken();
  input.addEventListener("input", () => keepToken(input.value));
  return input;
}
