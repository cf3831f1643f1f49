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

/** Runs in a worker. */
function countGpuBuffers() {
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

/** Calls `count`, in the client's thread, with every object that is alive and has that prototype. */
async function census(client, prototype, count) {
  const objectGroup = "census";
  const { result } = await client.send("Runtime.evaluate", { expression: prototype, objectGroup });
  const query = { prototypeObjectId: result.objectId, objectGroup };
  const { objectId } = (await client.send("Runtime.queryObjects", query)).objects;
  const call = { objectId, functionDeclaration: String(count), arguments: [{ objectId }] };
  const { value } = (await client.send("Runtime.callFunctionOn", call)).result;
  await client.send("Runtime.releaseObjectGroup", { objectGroup });
  return value;
}

/** Up to the last byte ever written. The memory's own size starts large, and would hide a leak. */
function wasmMegabytes(memories) {
  const used = memories.map(({ buffer }) => new Int32Array(buffer).findLastIndex(Boolean) * 4);
  return used.reduce((sum, bytes) => sum + bytes, 0) / 1e6;
}

function countModels(objects) {
  return objects.filter((object) => Object.hasOwn(object, "_associatedResource")).length;
}

async function heapMegabytes(client) {
  await client.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await client.send("Runtime.getHeapUsage");
  return (usedSize + backingStorageSize) / 1e6;
}

async function sumOver(workers, measure) {
  return (await Promise.all(workers.map(measure))).reduce((sum, value) => sum + value, 0);
}

/** Fails if one of the workers has been replaced, which would hide its leak. */
async function sample(client, workers) {
  const heap = await heapMegabytes(client);
  const { nodes, jsEventListeners } = await client.send("Memory.getDOMCounters");
  return {
    "The page's heap, MB": heap,
    "The workers' heaps, MB": await sumOver(workers, (worker) => heapMegabytes(worker.client)),
    "Syntax trees and the rest of WebAssembly, MB": await sumOver(workers, (worker) =>
      census(worker.client, "WebAssembly.Memory.prototype", wasmMegabytes),
    ),
    "Editor models": await census(client, "Object.prototype", countModels),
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
  const page = await openBoxBlur(site, { panel: "Data", hidden: ["Host code"], dockPercent: 25 });
  await settle(page);
  await moveAfter(page, "/ 9");
  // The line that divides is the kernel's last.
  await page.hover("[aria-label=Kernels] .code-editor");
  for (let turn = 0; turn < 20; turn++) {
    await page.mouse.wheel({ deltaY: 500 });
  }
  const client = await page.createCDPSession();
  const workers = page.workers().filter((worker) => worker.url().startsWith("blob:"));
  await Promise.all(workers.map((worker) => worker.evaluate(countGpuBuffers)));

  const samples = [];
  for (let index = 1; index <= WARM_UP + EDITS; index++) {
    await edit(page, index);
    if (index >= WARM_UP && index % SAMPLE_EVERY === 0) {
      samples.push(await sample(client, workers));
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
