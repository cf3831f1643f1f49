// Assembles PTX with NVIDIA's ptxas, which is no part of Debian and so may be missing.

import { spawnSync } from "node:child_process";

export const HAS_PTXAS = spawnSync("ptxas", ["--version"]).status === 0;

/** Gives all that ptxas says, which without `-v` is nothing for good PTX. */
export function assemble(text: string, ...flags: string[]): string {
  const args = ["-arch=sm_75", ...flags, "-", "-o", "/dev/null"];
  const { status, stderr } = spawnSync("ptxas", args, { input: text, encoding: "utf8" });
  return status === 0 ? stderr : `${stderr}ptxas ended with status ${status}`;
}
