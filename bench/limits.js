// Times the refusal of each input that passes a limit, in a fresh process with 1 GB of heap.
// Usage: node bench/limits.js [FIRST END]

import { execFileSync } from "node:child_process";
import { bundle } from "../scripts/bundle.js";
import { holdTo } from "./target.js";

const STEPS = 100_000_000;
const MOST_SECONDS = 2;
const FLAGS = ["--max-old-space-size=1024", "--single-threaded-gc"];

const [first = 0, end = Number.POSITIVE_INFINITY] = process.argv.slice(2).map(Number);
const program = await bundle("src/driver/testing/excess/refuse.ts", "dist/bench-limits");

console.log("| Case | Language | Input | CPU time | Peak memory |\n|--:|---|---|--:|--:|");
for (let index = first; index < end; index++) {
  const output = execFileSync(process.execPath, [...FLAGS, program, STEPS, index, index + 1]);
  if (output.length === 0) {
    break;
  }
  const { language, name, isRight, message, seconds, megabytes } = JSON.parse(output);
  console.log(
    `| ${index} | ${language} | ${name} | ${seconds.toFixed(2)} s | ${megabytes.toFixed(0)} MB |`,
  );
  if (!isRight) {
    console.error(`This is the wrong limit or line: ${message}`);
    process.exitCode = 1;
  }
  holdTo(MOST_SECONDS, seconds, `the time in seconds for ${name}`);
}
