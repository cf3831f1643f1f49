// Times the simulator beside `oclgrind --data-races`, on the same kernels and data.
// Usage, after `npm run build`: node bench/simulator.js [NAME...]

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";

const SIZES = { N: 1024, M: 256 };

const here = import.meta.dirname;
const folder = join(here, "../dist/bench-simulator");
const cases = JSON.parse(readFileSync(join(here, "cases.json"), "utf8"));
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(cases);

function run(command, args, cwd = folder) {
  return execFileSync(command, args, { cwd, encoding: "utf8" });
}

/** Each gives wall-clock seconds, then processor seconds in all threads. */
function timeSimulator(source, args) {
  return run("node", ["simulator-once.js", source, ...args])
    .split(" ")
    .map(Number);
}

function timeOclgrind(source, args, project) {
  run("node", [join(here, "../dist/cli/offload.js"), "compile", source, "--force", "-o", project]);
  run("make", [], project);
  const script = 'TIMEFORMAT="%R %U %S"; { time oclgrind --data-races ./pipeline "$@" >&2; } 2>&1';
  const lastLine = run("bash", ["-c", script, "bash", ...args], project)
    .trim()
    .split("\n")
    .at(-1);
  const [wall, user, system] = lastLine.split(" ").map(Number);
  return [wall, user + system];
}

await build({
  configFile: false,
  publicDir: false,
  logLevel: "warn",
  build: { ssr: join(here, "simulator-once.ts"), outDir: folder, emptyOutDir: false },
});

console.log(
  "| Pipeline | Oclgrind wall | Simulator wall | Ratio | Oclgrind CPU | Simulator CPU | Ratio |",
);
console.log("|---|--:|--:|--:|--:|--:|--:|");
for (const name of names) {
  const source = join(here, "pipelines", `${name}.cpp`);
  const args = cases[name].arguments.replace(/\b[NM]\b/g, (letter) => SIZES[letter]).split(" ");
  const theirs = timeOclgrind(source, args, join(folder, name));
  const ours = timeSimulator(source, args);
  const cells = ours.flatMap((seconds, index) => [
    `${theirs[index].toFixed(2)} s`,
    `${seconds.toFixed(2)} s`,
    `${(theirs[index] / seconds).toFixed(0)}x`,
  ]);
  console.log(`| ${[name, ...cells].join(" | ")} |`);
}
