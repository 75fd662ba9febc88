import type { AnswerValue, ReviewedDecision } from "../app/contract";
import { type Child, h } from "../app/dom";
import { count } from "../app/format";
import { colourLabel, illustrated } from "../cards/drawing";
import { parseColour } from "../cards/notation";
import { chanceText, changeText, marginText } from "./estimates";
import { swingIcon } from "./swings";

/** What each answer to a decision is worth, from the best down. It may be played, or open. */
export function answerList(decision: ReviewedDecision): HTMLElement {
  const { answers, played, legal } = decision;
  const base = played ?? answers[0]?.answer;
  const headings = ["Answer", "Chance", played === undefined ? "Against best" : "Against played"];
  const row = ({ answer, chance, error, gain, gain_error }: AnswerValue): HTMLElement =>
    h(
      "tr",
      { "data-answer": answer, "data-given": answer === base },
      h("th", { scope: "row" }, action(answer)),
      h("td", {}, chanceText(chance), margin(marginText(error))),
      answer === base
        ? h("td", {}, played === undefined ? "best" : "played")
        : h("td", {}, changeText(gain), margin(marginText(gain_error, 1))),
    );
  return h(
    "div",
    "answers",
    played !== undefined && verdict(decision),
    h(
      "table",
      { "aria-label": "Answers, with the chance of winning the round after each" },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          headings.map((text) => h("th", { scope: "col" }, text)),
        ),
      ),
      h("tbody", {}, answers.map(row)),
    ),
    h(
      "p",
      "yardstick",
      legal > answers.length &&
        `${count(legal - answers.length, "worse answer is", "worse answers are")} left out. `,
      "From what this seat knew, with 95% margins. The yardstick is ",
      h("code", {}, "expert"),
      ", which may misjudge a stronger player.",
    ),
  );
}

/** An answer, with its cards drawn. */
export function action(text: string): Child {
  const colour = parseColour(/^colour (.)$/.exec(text)?.[1]);
  return colour ? colourLabel(colour) : illustrated(text || "nothing");
}

function margin(text: string): Child {
  return [" ", h("span", "margin", text)];
}

function verdict({ answers, mistake, better = "", cost = 0, error = 0 }: ReviewedDecision): Child {
  if (!mistake) {
    const best = answers.every(({ gain }) => gain <= 0);
    const text = best ? "No answer comes out better." : "Not a mistake: the gap may be noise.";
    return h("p", "judgement muted", text);
  }
  return h(
    "p",
    { class: "judgement", "data-mistake": mistake.kind },
    swingIcon("mistake"),
    h("strong", {}, `Mistake: ${mistake.text.charAt(0).toLowerCase()}${mistake.text.slice(1)}`),
    h("br"),
    `${(100 * cost).toFixed(1)}\u00a0${marginText(error, 1)} points worse than `,
    h("span", "better", action(better)),
  );
}
