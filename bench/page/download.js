// What a first visit downloads, counted on the wire by a relay between the browser and the server.

import { once } from "node:events";
import { createServer, get } from "node:http";
import { printTable } from "../table.js";
import { PASSED } from "./site.js";

const TARGET_BYTES = 1_500_000;
const ENCODINGS = { gzip: "gzip", Brotli: "br" };

async function startRelay(url, encoding) {
  const log = [];
  const relay = createServer((request, response) => {
    const entry = { askedAt: Date.now(), bytes: 0 };
    const headers = { ...request.headers, "accept-encoding": encoding };
    log.push(entry);
    get(url, { path: request.url, headers }, (reply) => {
      entry.bytes += reply.rawHeaders.join(": ").length;
      reply.on("data", (chunk) => {
        entry.bytes += chunk.length;
      });
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  return { relay, log };
}

/** Runs in the page, before its own scripts. */
function noteMilestones(passed) {
  const tests = {
    output: () => document.querySelector("[aria-label=Kernels]")?.textContent.includes("__kernel"),
    ready: () => document.querySelector(passed) && document.querySelector(".view-line"),
  };
  window.reached = {};
  new MutationObserver(() => {
    for (const [name, test] of Object.entries(tests)) {
      window.reached[name] ??= test() ? Date.now() : undefined;
    }
  }).observe(document, { childList: true, subtree: true, attributes: true });
}

/** The bytes of all that was asked for by each milestone, whether or not it had arrived. */
async function visit({ browser, url }, encoding) {
  const { relay, log } = await startRelay(url, encoding);
  const context = await browser.createBrowserContext();
  try {
    const page = await context.newPage();
    await page.evaluateOnNewDocument(noteMilestones, PASSED);
    await page.goto(`http://127.0.0.1:${relay.address().port}/`);
    await page.waitForFunction(() => window.reached.ready && navigator.serviceWorker.controller);
    const { output, ready } = await page.evaluate(() => window.reached);
    return [output, ready, Date.now()].map((time) =>
      log.reduce((sum, { askedAt, bytes }) => (askedAt <= time ? sum + bytes : sum), 0),
    );
  } finally {
    await context.close();
    relay.close();
  }
}

export async function download(site) {
  const visits = [];
  for (const [name, encoding] of Object.entries(ENCODINGS)) {
    visits.push({ name, totals: await visit(site, encoding) });
  }
  printTable(
    ["Download", "To the first output", "To the editors and the verdict", "With the offline copy"],
    visits.map(({ name, totals }) => [name, ...totals.map((n) => `${(n / 1e6).toFixed(2)} MB`)]),
  );
  return {
    "the first output after at most 1.5 MB": visits.every(
      ({ totals }) => totals[0] <= TARGET_BYTES,
    ),
  };
}
