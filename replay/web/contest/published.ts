import type { Outcome } from "../app/contract";
import { h } from "../app/dom";
import type { Page } from "../app/router";
import { setTitle } from "../app/shell";
import { overview } from "./overview";
import { Results } from "./results";
import { rules } from "./rules";
import { titleOf } from "./states";

/** A contest's page on a static site, with nothing that needs a server. */
export async function openPublished(outcome: Outcome, signal: AbortSignal): Promise<Page> {
  const { contest } = outcome;
  const results = new Results(signal);
  await results.show(outcome);
  setTitle(titleOf(contest));
  return {
    element: h(
      "div",
      "page",
      h("div", "overview", overview(contest, "visitor", null)),
      results.elements,
      h("div", "facts", rules(contest)),
    ),
    sections: [results.ranking],
  };
}
