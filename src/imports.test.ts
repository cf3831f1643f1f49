// The folders import in the order of the table in docs/architecture.md.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";

const SHELLS = ["cli", "app"];
const table = readFileSync("docs/architecture.md", "utf8").split("## Folders")[1].split("## ")[0];
const order = [...table.matchAll(/`src\/(\w+)`/g)].map(([, folder]) => folder);

const sources = readdirSync("src", { recursive: true, encoding: "utf8" }).filter(
  (path) => /\.tsx?$/.test(path) && !/\.test\.|testing/.test(path),
);

function folderOf(path: string) {
  return path.split(/[\\/]/)[0];
}

function importsOf(path: string) {
  const text = readFileSync(join("src", path), "utf8");
  return [...text.matchAll(/(?:^import |^\} from |^import .* from |import\()"([^"]+)"/gm)].map(
    ([, target]) => target,
  );
}

test("the manual lists every folder", () => {
  expect(order).toEqual(expect.arrayContaining([...new Set(sources.map(folderOf))]));
});

test("a folder imports only from those before it", () => {
  const backward = sources.flatMap((path) =>
    importsOf(path)
      .filter((target) => target.startsWith("."))
      .map((target) => relative(".", join(dirname(path), target)))
      .filter((target) => order.indexOf(folderOf(target)) > order.indexOf(folderOf(path)))
      .map((target) => `${path} imports ${target}`),
  );
  expect(backward).toEqual([]);
});

test("only the shells import Node or React", () => {
  const core = sources.filter((path) => !SHELLS.includes(folderOf(path)));
  expect(
    core.filter((path) => importsOf(path).some((target) => /^(node:|react)/.test(target))),
  ).toEqual([]);
});
