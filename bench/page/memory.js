// What the page and its workers hold, after a collection of garbage, over a long run of edits.

import { printTable } from "../table.js";
import { kernelsShow, moveAfter, openBoxBlur, PASSED, pressWith } from "./site.js";

/** The engine compiles hot code for a while, and that is on the heap too. */
const WARM_UP = 250;
const EDITS = 1000;
const SAMPLE_EVERY = 250;
/** Every edit is compiled and shown. This often, it is also validated and drawn in the Data panel. */
const SETTLE_EVERY = 10;
/** The undo history grows, as it should. */
const LEVEL_GROWTH = 1.15;

/** Runs first in each worker. A census of a worker's heap would crash Chromium. */
function keepCount() {
  self.memories = [];
  WebAssembly.Memory = class extends WebAssembly.Memory {
    constructor(descriptor) {
      super(descriptor);
      self.memories.push(this);
    }
  };
  const { createBuffer } = GPUDevice.prototype;
  const { destroy } = GPUBuffer.prototype;
  self.gpuBuffers = new Set();
  GPUDevice.prototype.createBuffer = function (descriptor) {
    const buffer = createBuffer.call(this, descriptor);
    self.gpuBuffers.add(buffer);
    return buffer;
  };
  GPUBuffer.prototype.destroy = function () {
    self.gpuBuffers.delete(this);
    destroy.call(this);
  };
}

/** Runs in the page and its frame, where workers are made from blobs. */
function startWorkersWith(script) {
  window.Blob = class extends Blob {
    constructor(parts, options) {
      super(options?.type === "text/javascript" ? [script, ...parts] : parts, options);
    }
  };
}

/** Up to the last byte ever written. The memory's own size starts large, and would hide a leak. */
function wasmMegabytes() {
  const [{ buffer }] = self.memories;
  return (new Int32Array(buffer).findLastIndex(Boolean) * 4) / 1e6;
}

/** Looks at every object that is alive in the page. */
async function countModels(page) {
  const prototype = await page.evaluateHandle(() => Object.prototype);
  const objects = await page.queryObjects(prototype);
  const count = await objects.evaluate(
    (all) => all.filter((object) => Object.hasOwn(object, "_associatedResource")).length,
  );
  await Promise.all([prototype.dispose(), objects.dispose()]);
  return count;
}

async function heapMegabytes(client) {
  await client.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await client.send("Runtime.getHeapUsage");
  return (usedSize + backingStorageSize) / 1e6;
}

async function sumOver(workers, measure) {
  let sum = 0;
  for (const worker of workers) {
    sum += await measure(worker);
  }
  return sum;
}

/** Fails if one of the workers has been replaced, which would hide its leak. */
async function sample(page, client, workers) {
  const heap = await heapMegabytes(client);
  const { nodes, jsEventListeners } = await client.send("Memory.getDOMCounters");
  return {
    "The page's heap, MB": heap,
    "The workers' heaps, MB": await sumOver(workers, (worker) => heapMegabytes(worker.client)),
    "Syntax trees and the rest of WebAssembly, MB": await sumOver(workers, (worker) =>
      worker.evaluate(wasmMegabytes),
    ),
    "Editor models": await countModels(page),
    "DOM nodes": nodes,
    "Event listeners": jsEventListeners,
    "GPU buffers not destroyed": await sumOver(workers, (worker) =>
      worker.evaluate(() => self.gpuBuffers.size),
    ),
  };
}

async function settle(page) {
  await page.waitForSelector(PASSED);
  await page.waitForFunction(() => !document.querySelector(".spin, [aria-busy=true]"));
}

/** Puts a new number in place of the one before the cursor. */
async function edit(page, index) {
  const number = String(1001 + 2 * index);
  await page.keyboard.down("Control");
  await pressWith(page, "Shift", "ArrowLeft");
  await page.keyboard.up("Control");
  await Promise.all([page.evaluate(kernelsShow, number), page.keyboard.sendCharacter(number)]);
  if (index % SETTLE_EVERY === 0) {
    await settle(page);
  }
}

export async function memory(site) {
  const page = await site.browser.newPage();
  await page.evaluateOnNewDocument(startWorkersWith, `(${keepCount})();`);
  await openBoxBlur(page, site.url, { panel: "Data", hidden: ["Host code"], dockPercent: 25 });
  await settle(page);
  await moveAfter(page, "/ 9");
  // The line that divides is the kernel's last.
  await page.hover("[aria-label=Kernels] .code-editor");
  for (let turn = 0; turn < 20; turn++) {
    await page.mouse.wheel({ deltaY: 500 });
  }
  const client = await page.createCDPSession();
  const workers = page.workers().filter((worker) => worker.url().startsWith("blob:"));

  const samples = [];
  for (let index = 1; index <= WARM_UP + EDITS; index++) {
    await edit(page, index);
    if (index >= WARM_UP && index % SAMPLE_EVERY === 0) {
      samples.push(await sample(page, client, workers));
    }
  }

  const [first, last] = [samples[0], samples.at(-1)];
  const names = Object.keys(first);
  printTable(
    ["After edits", ...samples.map((_, index) => index * SAMPLE_EVERY)],
    names.map((name) => [name, ...samples.map((each) => +each[name].toFixed(1))]),
  );
  const isLevel = names.every((name) => last[name] <= first[name] * LEVEL_GROWTH);
  return { "nothing grows by over 15% in 1,000 edits": isLevel };
}
