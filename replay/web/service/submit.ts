import { agentPath, link } from "../app/address";
import { get } from "../app/api";
import type { Server } from "../app/contract";
import { h } from "../app/dom";
import type { Page } from "../app/router";
import { setTitle } from "../app/shell";
import { field, heading } from "./parts";
import { Submissions } from "./submissions";
import { tokenInput } from "./token";
import { caps, runtimes, Upload } from "./upload";

const nameRule = "Up to 32 letters, digits, underscores, hyphens and full stops.";

export async function openSubmit(_: string[], signal: AbortSignal): Promise<Page> {
  const server = await get<Server>("api/server", signal);
  const name = h("input", {
    type: "text",
    required: true,
    dir: "auto",
    autocapitalize: "off",
    spellcheck: "false",
  });

  function route(): string {
    const agent = name.value.trim();
    // The server judges names, but these would not reach it as one.
    if (/^\.{0,2}$|\//.test(agent)) throw new Error(`That cannot be a name. ${nameRule}`);
    return `api/${agentPath(agent)}`;
  }

  const fields = [
    field("Name", name, `${nameRule} Use it again for a new version.`),
    field("Token", tokenInput(), "From the administrator. This tab keeps it until it is closed."),
  ];
  const submissions = new Submissions("submit", null, signal);
  const upload = new Upload({ fields, route }, server, submissions, signal);
  const notForContests = [
    "What you submit here is no contest's entry. To hand one in, go to ",
    h("a", { class: "link", href: link("contests") }, "the contest's page"),
    ".",
  ];
  setTitle("Submit an agent");
  return {
    element: h(
      "div",
      "page narrow",
      heading("Submit an agent", caps(server), runtimes(server), notForContests),
      h("div", "panel", upload.form, upload.status),
      submissions.elements,
    ),
    show: (query) => submissions.show(query),
  };
}
