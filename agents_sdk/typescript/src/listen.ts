import { once } from "node:events";
import { statSync, unlinkSync } from "node:fs";
import { connect } from "node:net";
import { promisify } from "node:util";

import { type Server, ServerCredentials } from "@grpc/grpc-js";

/** Returns the address with its real port, or throws. */
export async function listen(server: Server, address: string): Promise<string> {
  const bind = promisify(
    server.bindAsync.bind(server, address, ServerCredentials.createInsecure()),
  );
  if (address.startsWith("unix:")) {
    await removeIfDead(address.slice("unix:".length));
    await bind();
    return address;
  }
  // gRPC would take port 443.
  if (!/:\d+$/.test(address)) throw new Error("it has no port");
  return address.replace(/\d+$/, String(await bind()));
}

/** A process that was stopped leaves its socket behind. */
async function removeIfDead(path: string): Promise<void> {
  if (!statSync(path, { throwIfNoEntry: false })?.isSocket()) return;
  const socket = connect({ path });
  try {
    await once(socket, "connect");
    socket.destroy();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ECONNREFUSED") unlinkSync(path);
  }
}
