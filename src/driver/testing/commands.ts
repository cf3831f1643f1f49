// Runs the built `offload` command, and other programs, in scratch folders.

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
/** `npm run build` makes it. OFFLOAD_DIST names another folder with `cli` and `site` in it. */
export const DIST = resolve(ROOT, process.env.OFFLOAD_DIST ?? "dist");
export const OFFLOAD = join(DIST, "cli/offload.js");

export interface Finished {
  readonly status: number | string;
  readonly stdout: string;
  readonly stderr: string;
}

export function command(cwd: string, program: string, ...args: string[]): Promise<Finished> {
  return new Promise((finish) => {
    execFile(program, args, { cwd, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      finish({ status: error ? (error.code ?? `${error.signal}`) : 0, stdout, stderr }),
    );
  });
}

export function offload(cwd: string, ...args: string[]): Promise<Finished> {
  return command(cwd, process.execPath, OFFLOAD, ...args);
}

/** Fails, with what the program said, unless it exits with 0. */
export async function succeeds(running: Promise<Finished>): Promise<Finished> {
  const finished = await running;
  if (finished.status !== 0) {
    throw new Error(`exit status ${finished.status}\n${finished.stdout}\n${finished.stderr}`);
  }
  return finished;
}

export interface Scratch {
  readonly path: string;
  remove(): void;
}

export function scratchFolder(files: Record<string, string | Uint8Array> = {}): Scratch {
  const path = mkdtempSync(join(tmpdir(), "offload-test-"));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), contents);
  }
  return { path, remove: () => rmSync(path, { recursive: true, force: true }) };
}
