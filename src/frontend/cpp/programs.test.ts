// Each NAME.txt is what NAME.cpp prints when `g++ -std=c++17` compiles it on x86-64 Linux.

import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { evaluateSource } from "../testing/capture.ts";

const FOLDER = new URL("testing/programs/", import.meta.url);
const read = (name: string) => readFileSync(new URL(name, FOLDER), "utf8");

test.each(readdirSync(FOLDER).filter((name) => name.endsWith(".cpp")))(
  "%s prints what g++ gives",
  async (name) => {
    const { stdout, errors } = await evaluateSource(read(name));
    expect(errors).toBe("");
    expect(stdout).toBe(read(name.replace(".cpp", ".txt")));
  },
);
