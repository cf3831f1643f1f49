// Times the compiler: warm beside Halide's own lowering, as programs and images grow, and from a
// cold start on the application-sized cases. Times are wall-clock, so use an idle machine.
// Usage, after `npm run build:cli`: node bench/compile.js [warm] [scaling] [cold]

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "vite";
import { printTable } from "./table.js";
import { holdTo } from "./target.js";

const HALIDE_HEADERS = "/usr/include/halide14";
const COLD_RUNS = 3;
const MOST_OF_LOWERING = 0.5;
const MOST_GROWTH = 15;
const MOST_COLD_SECONDS = 2;
const SCALINGS = [
  { job: "stages", what: "Compiling a chain of stages", count: 40 },
  { job: "pixels", what: "Validating the pixels of a blur", count: 200_000 },
];

const here = import.meta.dirname;
const folder = join(here, "../dist/bench-compile");
const largeCases = join(here, "../src/driver/testing/corpus/large");
const sources = readdirSync(join(here, "pipelines")).map((name) => join(here, "pipelines", name));

function run(command, args) {
  return execFileSync(command, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });
}

function runJob(...args) {
  return JSON.parse(run("node", ["compile-jobs.js", ...args]));
}

function geometricMean(values) {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** By name, the milliseconds for lowering alone, and for lowering and printing. */
function timeHalide() {
  const program = join(folder, "halide-lowering");
  const main = join(here, "halide-lowering.cpp");
  const builtAt = existsSync(program) ? statSync(program).mtimeMs : 0;
  if ([main, ...sources].some((path) => statSync(path).mtimeMs > builtAt)) {
    const generators = sources.flatMap((path) => ["-include", path]);
    run("g++", [
      "-std=c++17",
      `-I${HALIDE_HEADERS}`,
      ...generators,
      main,
      "-lHalide14",
      "-o",
      program,
    ]);
  }
  const lines = run(program, []).trim().split("\n");
  return new Map(
    lines.map((line) => line.split(" ")).map(([name, ...times]) => [name, times.map(Number)]),
  );
}

function warm() {
  if (!existsSync(HALIDE_HEADERS)) {
    console.error("The peer is missing. Install Debian's libhalide14-0-dev.");
    process.exit(1);
  }
  const theirs = timeHalide();
  const names = sources.map((path) => basename(path, ".cpp"));
  const times = runJob("warm", ...sources).map((ours, index) => [
    ...theirs.get(names[index]),
    ours,
  ]);
  const means = times[0].map((_, column) => geometricMean(times.map((row) => row[column])));
  const rowOf = (name, [lowering, toText, ours]) => [
    name,
    ...[lowering, toText, ours].map((milliseconds) => `${milliseconds.toFixed(1)} ms`),
    (ours / lowering).toFixed(2),
  ];
  printTable(
    ["Pipeline", "Halide's lowering", "With its text", "Ours, source to text", "Of lowering"],
    [...names.map((name, index) => rowOf(name, times[index])), rowOf("Geometric mean", means)],
  );
  holdTo(MOST_OF_LOWERING, means[2] / means[0], "our share of the time of Halide's lowering");
}

function scaling() {
  const rows = SCALINGS.map(({ job, what, count }) => {
    const [small, large] = [count, 10 * count].map((size) => runJob(job, String(size)));
    const cells = (key, unit) => [
      `${small[key].toFixed(0)} to ${large[key].toFixed(0)} ${unit}`,
      `${(large[key] / small[key]).toFixed(1)}x`,
    ];
    for (const key of ["milliseconds", "megabytes"]) {
      holdTo(MOST_GROWTH, large[key] / small[key], `the growth of ${key} with ${job}`);
    }
    const sizes = `${count.toLocaleString("en")} to ${(10 * count).toLocaleString("en")}`;
    return [what, sizes, ...cells("milliseconds", "ms"), ...cells("megabytes", "MB")];
  });
  printTable(["Work", "Size", "Time", "Growth", "Memory", "Growth"], rows);
}

/** The median seconds of `offload compile`, from the start of Node. */
function timeCommand(name, ...flags) {
  const offload = join(here, "../dist/cli/offload.js");
  const source = join(largeCases, name, "pipeline.cpp");
  const times = Array.from({ length: COLD_RUNS }, () => {
    const start = performance.now();
    run("node", [offload, "compile", source, "--force", "-o", name, ...flags]);
    return (performance.now() - start) / 1000;
  });
  const median = times.toSorted((a, b) => a - b)[COLD_RUNS >> 1];
  holdTo(MOST_COLD_SECONDS, median, `the time in seconds for ${name}`);
  return `${median.toFixed(2)} s`;
}

function cold() {
  printTable(
    ["Application", "`offload compile`", "With `--no-sample`"],
    readdirSync(largeCases).map((name) => [
      name,
      timeCommand(name),
      timeCommand(name, "--no-sample"),
    ]),
  );
}

await build({
  configFile: false,
  publicDir: false,
  logLevel: "warn",
  build: { ssr: join(here, "compile-jobs.ts"), outDir: folder, emptyOutDir: false },
});

const asked = process.argv.slice(2);
for (const table of [warm, scaling, cold]) {
  if (asked.length === 0 || asked.includes(table.name)) {
    table();
  }
}
