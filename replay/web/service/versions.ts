import { agentPath, withQuery } from "../app/address";
import { get } from "../app/api";
import type { Version, VersionList } from "../app/contract";

/** The newest first. */
export async function allVersions(name: string, signal: AbortSignal): Promise<Version[]> {
  const versions: Version[] = [];
  let page_token = "";
  do {
    const route = withQuery(`api/${agentPath(name)}`, { page_size: 500, page_token });
    const list = await get<VersionList>(route, signal);
    versions.push(...list.versions);
    page_token = list.next_page_token;
  } while (page_token);
  return versions;
}
