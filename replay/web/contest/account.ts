import type { ContestView } from "../app/contract";
import { agentName, button, form, h } from "../app/dom";
import { reopen } from "../app/router";
import { keepToken, keptToken } from "../app/token";
import { field } from "../service/parts";
import { blankTokenInput } from "../service/token";

const roles = {
  visitor: ", who is not on this contest's roster",
  entrant: ", for ",
  assistant: ", an assistant",
  organiser: ", the organiser",
};

/** Who is signed in, or the way to sign in. */
export function account({ user, role, entry }: ContestView): HTMLElement {
  const attributes = { class: "panel account", "aria-label": "Account" };
  if (user) {
    const team = role === "entrant" && agentName(entry?.team);
    const who = h("p", {}, "Signed in as ", h("strong", {}, agentName(user)), roles[role], team);
    const signOut = button({}, () => signIn(""), "Sign out");
    return h("section", attributes, h("div", "row", who, signOut));
  }
  const token = blankTokenInput();
  const refusal = "The server does not know that token, or it was revoked. Ask the organiser.";
  return h(
    "section",
    attributes,
    form(
      "row unlock",
      () => signIn(token.value),
      field("Token or sign-in link", token),
      h("button", "primary", "Sign in"),
    ),
    keptToken()
      ? h("p", { class: "refusal", role: "alert" }, refusal)
      : h("p", "caption", "To take part, open the link that the organiser sent, or paste it here."),
  );
}

function signIn(token: string): void {
  keepToken(token);
  reopen();
}
