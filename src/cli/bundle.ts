// The built command line as a V8 script. The build and the launcher must make the very same one,
// for the bytecode of the first to serve the second.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";

export const BUNDLE_FILE = "bundle.cjs";
export const BYTECODE_FILE = "bundle.bytecode";

/** The script's value is a function of `require` and `__filename`, which runs the command. */
export function loadBundle(folder: string, cachedData?: Buffer): { script: Script; path: string } {
  const path = join(folder, BUNDLE_FILE);
  const source = `(function (require, __filename) {${readFileSync(path, "utf8")}\n})`;
  return { script: new Script(source, { filename: path, cachedData }), path };
}
