import { link, matchPath, tournamentPath } from "./app/address";
import { get } from "./app/api";
import type { Site } from "./app/contract";
import { startRouter } from "./app/router";
import { startShell } from "./app/shell";
import { openMatch } from "./match/page";
import { openTournament } from "./tournament/page";

async function home(_: string[], signal: AbortSignal): Promise<string> {
  const { tournament, match } = await get<Site>("api/site", signal);
  return link(match ? matchPath(tournament, match) : tournamentPath(tournament));
}

startRouter(startShell(), [
  { path: /^$/, open: home },
  { path: /^tournaments\/([^/]+)$/, open: openTournament },
  { path: /^tournaments\/([^/]+)\/matches\/([^/]+)$/, open: openMatch },
]);
