import { agentPath } from "../app/address";
import { ask, reason } from "../app/api";
import type { Logs, Version } from "../app/contract";
import { agentName, fill, h } from "../app/dom";
import { section } from "../tournament/section";
import { field, printed } from "./parts";
import { authorisation, tokenInput } from "./token";

/** What any version of an agent printed, for whoever has its owner's token. */
export function output(
  { name, owner, version: latest }: Version,
  signal: AbortSignal,
): HTMLElement {
  const token = tokenInput();
  const numbers = Array.from({ length: latest }, (_, index) => String(latest - index));
  const version = h(
    "select",
    {},
    numbers.map((number) => h("option", {}, number)),
  );
  const form = h(
    "form",
    "row unlock",
    field("Token", token),
    field("Version", version),
    h("button", {}, "Show output"),
  );
  const problem = h("p", { class: "refusal", role: "alert" });
  const body = h(
    "div",
    "outputs",
    h("p", "muted", "Only ", agentName(owner), " and the administrator may read it."),
  );
  let requests = 0;

  async function load(): Promise<void> {
    const request = ++requests;
    const number = version.value;
    fill(problem);
    try {
      const route = `api/${agentPath(`${name}@${number}`)}/logs`;
      const logs = await ask<Logs>(route, { headers: authorisation(token), signal });
      if (request !== requests) return;
      fill(
        body,
        h("h3", {}, `Build and check of version ${number}`),
        printed("Build output", logs.build_output),
        h("h3", {}, "When it last played"),
        printed("Run output", logs.run_output),
      );
    } catch (error) {
      if (request !== requests) return;
      fill(body);
      fill(problem, reason(error));
    }
  }

  version.addEventListener("change", () => form.requestSubmit());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void load();
  });
  return section("output", "Output", null, form, problem, body);
}
