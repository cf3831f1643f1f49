// Long runs of damaged inputs, which scripts/fuzz.js starts. It keeps the input of each fault.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fuzz } from "./fuzz.ts";

const [target, first, end] = process.argv.slice(2);
const counts = { taken: 0, refused: 0, fault: 0 };
let slowest = { seed: 0, seconds: 0 };

for (let seed = Number(first); seed < Number(end); seed++) {
  const before = process.cpuUsage();
  const { input, outcome, fault } = fuzz(target, seed);
  const { user, system } = process.cpuUsage(before);
  const seconds = (user + system) / 1e6;
  slowest = seconds > slowest.seconds ? { seed, seconds } : slowest;
  counts[outcome]++;
  if (fault !== undefined) {
    const path = join(import.meta.dirname, `${target}-${seed}.txt`);
    writeFileSync(path, input);
    console.log(`Seed ${seed}, in ${path}: ${fault}`);
    process.exitCode = 1;
  }
}
console.log(`${target}: ${counts.taken} taken, ${counts.refused} refused, ${counts.fault} faults.`);
console.log(
  `Seed ${slowest.seed} took longest: ${slowest.seconds.toFixed(2)} s of processor time.`,
);
