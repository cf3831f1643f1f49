import * as fs from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { folderWith } from "./testing/folder.ts";
import { writeProject } from "./write-project.ts";

vi.mock("node:fs", { spy: true });

const { renameSync } = await vi.importActual("node:fs");

function project(files: Record<string, string>) {
  return new Map(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)]));
}

function contentsOf(folder: string) {
  const paths = fs.readdirSync(folder, { recursive: true }).sort();
  const files = paths.filter((path) => fs.statSync(join(folder, path)).isFile());
  return Object.fromEntries(
    files.map((path) => [path, fs.readFileSync(join(folder, path), "utf8")]),
  );
}

const OLD = project({ "host.c": "old", "runtime/gone.c": "old", "kernels.cl": "old" });
const NEW = project({ "host.c": "new", "runtime/added.c": "new" });

// Four old files move aside, the manifest among them, and three new ones move in.
test.for([0, 1, 2, 3, 4, 5, 6])(
  "if a move fails after %i others, the project is as it was",
  (count) => {
    const folder = folderWith();
    writeProject(folder, OLD, false);
    const before = contentsOf(folder);
    for (let move = 0; move < count; move++) {
      vi.mocked(fs.renameSync).mockImplementationOnce(renameSync);
    }
    vi.mocked(fs.renameSync).mockImplementationOnce((_, to) =>
      renameSync(join(folder, "absent"), to),
    );
    expect(() => writeProject(folder, NEW, false)).toThrow(`cannot write ${folder}`);
    expect(contentsOf(folder)).toEqual(before);
  },
);

test("an edited file that is no longer needed stays, but one that make would build needs --force", () => {
  const folder = folderWith();
  writeProject(folder, OLD, false);
  for (const path of ["runtime/gone.c", "kernels.cl"]) {
    fs.writeFileSync(join(folder, path), "mine");
  }
  expect(() => writeProject(folder, NEW, false)).toThrow(/changes in \S*gone\.c; .*--force/);
  writeProject(folder, NEW, true);
  expect(contentsOf(folder)).toEqual({
    ".offload.json": expect.any(String),
    "host.c": "new",
    "kernels.cl": "mine",
    "runtime/added.c": "new",
  });
});
