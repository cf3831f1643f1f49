// Runs random pipelines against a peer, or damaged inputs through one of our readers, by seed.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bundle } from "./bundle.js";

const RANDOM = "src/lower/testing/random/campaign.ts";
const DAMAGED = "src/driver/testing/fuzz/campaign.ts";

const CAMPAIGNS = new Map([
  ...["project", "halide"].map((peer) => [peer, RANDOM]),
  ...["cpp", "python", "opencl", "link"].map((reader) => [reader, DAMAGED]),
]);

const [name, ...seeds] = process.argv.slice(2);
if (!CAMPAIGNS.has(name) || seeds.length !== 2) {
  console.error(`Usage: node scripts/fuzz.js ${[...CAMPAIGNS.keys()].join("|")} FIRST END`);
  process.exit(2);
}
await import(pathToFileURL(await bundle(CAMPAIGNS.get(name), join("dist/fuzz", name))));
