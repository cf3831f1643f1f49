// Installs the npm packages, unless those of the lockfile are already there.

import { existsSync, readFileSync } from "node:fs";
import { runOrExit } from "./tools.js";

function versionIn(folder) {
  const manifest = `${folder}/package.json`;
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")).version : undefined;
}

const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
const isComplete = Object.entries(packages).every(
  ([folder, { version, optional }]) => folder === "" || optional || versionIn(folder) === version,
);

// Only the grammars' WebAssembly is used, so their native install scripts need not run. During a
// global install from a git URL, npm's environment would send these packages elsewhere. Standard
// output is left to `npm pack`, which prints the name of its archive there.
if (!isComplete) {
  runOrExit("npm ci --ignore-scripts --include=dev --global=false --no-dry-run --prefix=. 1>&2");
}
