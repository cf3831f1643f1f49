// `offload serve`: the built site on the loopback address, and nothing else.

import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { attempt, isSystemError, refusal } from "./failure.ts";

const HOST = "127.0.0.1";
/** Saved work belongs to an origin, so the port should be the same from day to day. */
export const USUAL_PORT = 4870;

/** An asset's name holds the hash of its contents. */
function setHeaders(response: ServerResponse, path: string): void {
  const caching = path.startsWith("/assets/") ? "max-age=31536000, immutable" : "no-cache";
  response.setHeader("Cache-Control", caching);
  response.setHeader("X-Content-Type-Options", "nosniff");
}

/** Says why not, if the port cannot be had. */
async function listen(server: Server, port: number): Promise<string | undefined> {
  try {
    await once(server.listen(port, HOST), "listening");
    return undefined;
  } catch (error) {
    if (!isSystemError(error)) {
      throw error;
    }
    return error.code === "EADDRINUSE" ? "it is in use" : error.message;
  }
}

export async function serve(options: { readonly port?: number }): Promise<void> {
  const site = fileURLToPath(new URL(/* @vite-ignore */ "../site", import.meta.url));
  // sirv lists the folder once, here, and then answers from that list alone.
  const files = attempt("read the built site (run `npm run build`)", () =>
    sirv(site, { etag: true, gzip: true, brotli: true, setHeaders }),
  );
  const server = createServer(files);

  let obstacle = await listen(server, options.port ?? USUAL_PORT);
  if (obstacle && options.port === undefined) {
    obstacle = await listen(server, 0);
  }
  if (obstacle) {
    throw refusal(`cannot listen on port ${options.port}: ${obstacle}; choose another with --port`);
  }
  const { port } = server.address() as AddressInfo;
  console.log(`Offload Explorer is at http://${HOST}:${port}/`);
}
