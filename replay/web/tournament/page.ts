import { contestPath, link, tournamentPath } from "../app/address";
import { get } from "../app/api";
import type { Tournament } from "../app/contract";
import { h } from "../app/dom";
import { follow } from "../app/follow";
import { patch } from "../app/patch";
import type { Page } from "../app/router";
import { backLink, setTitle } from "../app/shell";
import { conduct } from "./conduct";
import { audit, rules } from "./facts";
import { Matches } from "./matches";
import { matrix } from "./matrix";
import { overview } from "./overview";
import { pace } from "./progress";
import { PagedSection, section } from "./section";
import { stages } from "./stages";
import { standings } from "./standings";

export function openTournament([id = ""]: string[], signal: AbortSignal): Page {
  const path = tournamentPath(id);
  const matches = new Matches(id, signal);
  const head = h("div", "overview", h("h1", "muted", "Loading…"));
  const notices = h("ul", {
    class: "panel warning scroller notices",
    "aria-label": "Notices",
    tabindex: 0,
    hidden: true,
  });
  const ranking = new PagedSection("standings", "Standings", 20);
  const bracket = new PagedSection("stages", "Stages", 8);
  const meetings = new PagedSection("matrix", "Head to head", 16);
  const faults = new PagedSection("conduct", "Faults and think times", 20);
  const [options, hashes] = [h("div"), h("div")];
  const facts = h(
    "div",
    { class: "facts", hidden: true },
    section("rules", "Rules in force", null, options),
    section("audit", "Audit", null, hashes),
  );
  const element = h(
    "div",
    "page",
    head,
    notices,
    [ranking, bracket, meetings, matches, faults].map((part) => part.element),
    facts,
  );

  function draw(tournament: Tournament): void {
    patch(head, overview(tournament));
    patch(
      notices,
      tournament.notices?.map((text) => h("li", {}, text)),
    );
    notices.hidden = !tournament.notices?.length;
    patch(options, rules(tournament));
    patch(hashes, audit(tournament));
    facts.hidden = false;
    matches.offer(tournament);
    if (tournament.loading) return;
    ranking.show((slice) => standings(tournament, path, slice));
    meetings.show((slice) => matrix(tournament, path, slice));
    faults.show((slice) => conduct(tournament.standings, path, slice));
    if (tournament.stages?.length) bracket.show((slice) => stages(tournament, path, slice));
  }

  async function start(): Promise<void> {
    const load = (): Promise<Tournament> => get(`api/${path}`, signal);
    const first = await load();
    setTitle(first.title, first.contest && backLink(link(contestPath(first.contest)), "Contest"));
    draw(first);
    const onNews = (tournament: Tournament): void => {
      draw(tournament);
      if (!tournament.loading) matches.refresh();
    };
    void follow(load, first, signal, onNews, pace);
  }

  setTitle("Tournament");
  let started: Promise<void> | undefined;
  return {
    element,
    sections: [ranking, bracket, meetings, faults],
    async show(query) {
      await Promise.all([matches.show(query), (started ??= start())]);
      if (query.toString() && !signal.aborted) matches.reveal();
    },
  };
}
