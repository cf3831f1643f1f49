// The conformance cases: each `case.json`, with its name, its folder and its language.

import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ROOT } from "./commands.ts";

const CORPUS = join(ROOT, "src/driver/testing/corpus");

export const CASES = readdirSync(CORPUS, { recursive: true, encoding: "utf8" })
  .filter((path) => basename(path) === "case.json")
  .sort()
  .map((path) => {
    const spec = JSON.parse(readFileSync(join(CORPUS, path), "utf8"));
    const language = spec.source.endsWith(".py") ? "python" : "cpp";
    return { name: dirname(path), folder: join(CORPUS, dirname(path)), language, ...spec };
  });

/** Those that have expected outputs. */
export const VALUE_CASES = CASES.filter((spec) => spec.tolerance);
