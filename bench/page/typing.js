// How soon the panes and the verdict follow a key, and how long the main thread is ever busy.

import { printTable } from "../table.js";
import { kernelsShow, moveAfter, openBoxBlur, PASSED, pressWith } from "./site.js";

/** Tile widths, each one keystroke from the last. None comes twice, so no shader is ever cached. */
const WIDTHS = [
  33, 34, 35, 36, 37, 38, 39, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, 40, 41, 42, 43, 44, 45, 46,
  47, 48, 49, 19, 18, 17,
];
/** Typed at 150 words a minute. Most of its prefixes are errors, and some bring up completions. */
const LINES = "\noutput.bound(x, 0, 136);\n// Two rows at once.\nrows.unroll(y, 2);";
const KEY_INTERVAL_MS = 80;

/** Runs in the page. Gives the time of the next digit's keystroke, and that of its verdict. */
async function keyAndVerdict(passed) {
  const key = await new Promise((resolve) =>
    addEventListener("keydown", resolve, { capture: true, once: true }),
  );
  const status = document.querySelector("[role=status][aria-label=Validation]");
  return new Promise((resolve, reject) => {
    const observer = new MutationObserver(() => {
      if (status.matches(passed)) {
        resolve([key.timeStamp, performance.now()]);
      } else if (status.dataset.verdict === "pending") {
        return;
      }
      observer.disconnect();
      reject(new Error(status.textContent));
    });
    observer.observe(status, { attributeFilter: ["data-verdict"] });
  });
}

/** Types over one digit of the number before the cursor. */
async function timeKeystroke(page, from, to) {
  const isTens = from % 10 === to % 10;
  if (isTens) {
    await page.keyboard.press("ArrowLeft");
  }
  await pressWith(page, "Shift", "ArrowLeft");
  const shown = page.evaluate(kernelsShow, to);
  const judged = page.evaluate(keyAndVerdict, PASSED);
  // Both are listening by the time that this returns.
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.keyboard.press(String(to).at(isTens ? 0 : 1));
  const [shownAt, [keyAt, judgedAt]] = await Promise.all([shown, judged]);
  if (isTens) {
    await page.keyboard.press("ArrowRight");
  }
  return { panes: shownAt - keyAt, verdict: judgedAt - keyAt };
}

/** The page's main-thread tasks during `action`, in milliseconds. */
async function traceTasks(page, action) {
  await page.tracing.start({ categories: ["-*", "toplevel", "blink.user_timing"] });
  await page.evaluate(() => void performance.mark("main thread"));
  await action();
  const { traceEvents } = JSON.parse(Buffer.from(await page.tracing.stop()).toString());
  const main = traceEvents.find(({ name }) => name === "main thread");
  return traceEvents
    .filter(({ pid, tid }) => pid === main.pid && tid === main.tid)
    .filter(({ name, dur }) => name.endsWith("::RunTask") && dur !== undefined)
    .map(({ dur, tdur = 0 }) => ({ wall: dur / 1000, cpu: tdur / 1000 }));
}

function rowOf(name, times) {
  const sorted = times.toSorted((a, b) => a - b);
  const cells = [0.5, 0.9, 1].map((part) => sorted[Math.ceil(part * sorted.length) - 1]);
  return [name, times.length, ...cells.map((time) => `${time.toFixed(0)} ms`)];
}

export async function typing({ browser, url }) {
  const page = await browser.newPage();
  await openBoxBlur(page, url);
  await moveAfter(page, "yi, 32");
  const keystrokes = [];
  const tasks = await traceTasks(page, async () => {
    for (const [index, width] of WIDTHS.entries()) {
      keystrokes.push(await timeKeystroke(page, WIDTHS[index - 1] ?? 32, width));
    }
    await page.keyboard.press("End");
    await page.keyboard.type(LINES, { delay: KEY_INTERVAL_MS });
    await page.waitForSelector(PASSED);
  });

  const panes = keystrokes.map((times) => times.panes);
  const verdicts = keystrokes.map((times) => times.verdict);
  const notable = tasks.filter(({ wall }) => wall >= 1);
  const [walls, cpus] = ["wall", "cpu"].map((clock) => notable.map((task) => task[clock]));
  printTable(
    ["Typing in box_blur", "Count", "Median", "9 in 10", "Longest"],
    [
      rowOf("From a key to the panes", panes),
      rowOf("From a key to the verdict", verdicts),
      rowOf("Main-thread tasks of 1 ms or more", walls),
      rowOf("The same, in CPU time", cpus),
    ],
  );
  return {
    "the panes within 100 ms of every key": Math.max(...panes) <= 100,
    "the verdict within 1 s of every key": Math.max(...verdicts) <= 1000,
    "no main-thread task over 50 ms": Math.max(...walls) <= 50,
  };
}
