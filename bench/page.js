// Measures the built page in Chromium, against its targets, and fails if it misses one. Times are
// wall-clock unless they say CPU, so use an idle machine.
// Usage, after `npm run build`: node bench/page.js [download] [typing] [memory]

import { download } from "./page/download.js";
import { memory } from "./page/memory.js";
import { withSite } from "./page/site.js";
import { typing } from "./page/typing.js";

const PARTS = [download, typing, memory];

const asked = process.argv.slice(2);
const parts = PARTS.filter(({ name }) => asked.length === 0 || asked.includes(name));
if (parts.length < asked.length) {
  console.error("Usage: node bench/page.js [download] [typing] [memory]");
  process.exit(2);
}

for (const part of parts) {
  const targets = await withSite(part);
  for (const [target, isMet] of Object.entries(targets)) {
    console.log(`${isMet ? "Met" : "MISSED"}: ${target}`);
    if (!isMet) {
      process.exitCode = 1;
    }
  }
  console.log();
}
