// Valid programs, damaged at random, must give diagnostics and never an exception. FUZZ_RUNS and
// FUZZ_SEED choose a longer or a different run.

import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { evaluateSource } from "../testing/capture.ts";

const FOLDERS = ["testing/idioms/", "testing/programs/", "../../../bench/pipelines/"];

const PROGRAMS = FOLDERS.map((folder) => new URL(folder, import.meta.url)).flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".cpp"))
    .map((name) => readFileSync(new URL(name, folder), "utf8").match(/\w+|\s+|./g) ?? []),
);

const position = fc.noBias(fc.nat(100_000));
const edit = fc.record({
  kind: fc.constantFrom("delete", "insert", "replace", "rename", "rename", "rename", "truncate"),
  at: position,
  from: position,
});

/** Putting one word for another mostly keeps the syntax, and so reaches the evaluator. */
function damage(
  original: readonly string[],
  edits: readonly { kind: string; at: number; from: number }[],
) {
  const pieces = [...original];
  const words = [...pieces.keys()].filter((index) => /^\w/.test(pieces[index]));
  for (const { kind, at, from } of edits) {
    const [index, other] = [at % pieces.length, pieces[from % pieces.length]];
    if (kind === "rename") {
      pieces[words[at % words.length]] = original[words[from % words.length]];
    } else if (kind === "truncate") {
      pieces.fill("", index);
    } else {
      pieces[index] = { delete: "", insert: other + pieces[index], replace: other }[kind] ?? "";
    }
  }
  return pieces.join("");
}

test("damaged programs give diagnostics inside their files", { timeout: 0 }, async () => {
  const property = fc.asyncProperty(
    fc.constantFrom(...PROGRAMS),
    fc.array(edit, { minLength: 1, maxLength: 2 }),
    async (program, edits) => {
      const { diagnostics, files } = await evaluateSource(damage(program, edits), {
        language: "cpp",
        stepLimit: 300_000,
      });
      for (const { span } of diagnostics) {
        expect(span.start).toBeLessThanOrEqual(span.end);
        expect(span.end).toBeLessThanOrEqual(files[span.file].text.length);
      }
    },
  );
  await fc.assert(property, {
    seed: Number(process.env.FUZZ_SEED ?? 1),
    numRuns: Number(process.env.FUZZ_RUNS ?? 300),
  });
});
