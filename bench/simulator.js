// Times the simulator beside `oclgrind --data-races`, on the same kernels and data.
// Usage, after `npm run build`: node bench/simulator.js [--size 1024] [NAME...]

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { bundle } from "../scripts/bundle.js";

const { values, positionals } = parseArgs({
  options: { size: { type: "string", default: "1024" } },
  allowPositionals: true,
});
const SIZES = { N: Number(values.size), M: Number(values.size) / 4 };
const UNOPTIMISED = '"-cl-opt-disable"';

const here = import.meta.dirname;
const folder = join(here, "../dist/bench-simulator");
const dist = process.env.OFFLOAD_DIST ?? "dist";
const cases = JSON.parse(readFileSync(join(here, "cases.json"), "utf8"));
const names = positionals.length > 0 ? positionals : Object.keys(cases);

function run(command, args, cwd = join(here, "..")) {
  return execFileSync(command, args, { cwd, encoding: "utf8" });
}

/** Each gives wall-clock seconds, then processor seconds in all threads. */
function timeSimulator(source, args) {
  return run("node", [simulator, source, ...args])
    .split(" ")
    .map(Number);
}

/** The runtime turns Oclgrind's optimiser off, which would flatter the simulator. */
function allowOptimisation(path) {
  const text = readFileSync(path, "utf8");
  if (!text.includes(UNOPTIMISED)) {
    throw new Error(`${path} no longer says ${UNOPTIMISED}`);
  }
  writeFileSync(path, text.replace(UNOPTIMISED, '""'));
}

function timeOclgrind(source, args, project) {
  run("node", [
    join(here, "..", dist, "cli/offload.js"),
    "compile",
    source,
    "--force",
    "-o",
    project,
  ]);
  allowOptimisation(join(project, "runtime/core_opencl_build.c"));
  run("make", [], project);
  const script = 'TIMEFORMAT="%R %U %S"; { time oclgrind --data-races ./pipeline "$@" >&2; } 2>&1';
  const lastLine = run("bash", ["-c", script, "bash", ...args], project)
    .trim()
    .split("\n")
    .at(-1);
  const [wall, user, system] = lastLine.split(" ").map(Number);
  return [wall, user + system];
}

const simulator = await bundle("bench/simulator-once.ts", "dist/bench-simulator");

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
