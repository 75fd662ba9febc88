import { contestPath, link, matchPath, tournamentPath } from "./app/address";
import { get } from "./app/api";
import type { Site } from "./app/contract";
import { type Route, startRouter } from "./app/router";
import { showMenu, startShell } from "./app/shell";
import { fourSymbols } from "./cards/drawing";
import { openContests } from "./contest/list";
import { openContest } from "./contest/page";
import { openPublished } from "./contest/published";
import { openMatch } from "./match/page";
import { openStopped } from "./play/leaving";
import { openGame } from "./play/page";
import { openReview } from "./play/review";
import { openAgent } from "./service/agent";
import { openAgents } from "./service/agents";
import { openLadder } from "./service/ladder";
import { openSubmit } from "./service/submit";
import { openTournaments } from "./service/tournaments";
import { openTournament } from "./tournament/page";

const everywhere: Route[] = [
  { path: /^tournaments\/([^/]+)$/, open: openTournament },
  { path: /^tournaments\/([^/]+)\/matches\/([^/]+)$/, open: openMatch },
];

const hosted: Route[] = [
  { path: /^$/, open: () => link("tournaments") },
  { path: /^tournaments$/, open: openTournaments },
  { path: /^contests$/, open: openContests },
  { path: /^contests\/([^/]+)$/, open: openContest },
  { path: /^contests\/([^/]+)\/teams\/([^/]+)$/, open: openContest },
  { path: /^ladder$/, open: openLadder },
  { path: /^agents$/, open: openAgents },
  { path: /^agents\/([^/]+)$/, open: openAgent },
  { path: /^submit$/, open: openSubmit },
];

const seated: Route[] = [
  { path: /^$/, open: () => link("play") },
  { path: /^play$/, open: openGame },
  { path: /^review$/, open: openReview },
  { path: /^(stopped|paused)$/, open: openStopped },
];

startRouter(startShell(fourSymbols()), async (signal) => {
  const { service, tournament = "", match, contest, play } = await get<Site>("api/site", signal);
  if (play) return [...seated, ...everywhere];
  if (service) {
    showMenu({
      tournaments: "Tournaments",
      contests: "Contests",
      ladder: "Ladder",
      agents: "Agents",
      submit: "Submit",
    });
    return [...hosted, ...everywhere];
  }
  if (contest) {
    return [
      { path: /^$/, open: () => link(contestPath(contest.contest.name)) },
      { path: /^contests\/[^/]+$/, open: (_, signal) => openPublished(contest, signal) },
      ...everywhere,
    ];
  }
  const home = link(match ? matchPath(tournament, match) : tournamentPath(tournament));
  return [{ path: /^$/, open: () => home }, ...everywhere];
});
