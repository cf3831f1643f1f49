// Starts `offload serve` on a free port.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { OFFLOAD } from "./commands.ts";

export interface Served {
  readonly url: string;
  stop(): void;
}

export async function startServer(
  program = OFFLOAD,
  args = ["serve", "--port", "0"],
): Promise<Served> {
  const server = spawn(program, args, { stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface(server.stdout)) {
    const url = /http:\S+/.exec(line)?.[0];
    if (url) {
      return { url, stop: () => server.kill() };
    }
  }
  throw new Error("the server ended without printing its URL");
}
