// A project with both run-time choices, on OpenCL: its flags, its copies and its tuning file.

import { beforeAll, expect, test } from "vitest";
import { compiled } from "../../emit/testing/compile.ts";
import { ProjectFolder, STRICT } from "../../emit/testing/project-folder.ts";

const TWO_STAGES = `
  ImageParam input(UInt(8), 2, "input");
  Var x("x"), y("y"), xi("xi"), yi("yi");
  Func edge = BoundaryConditions::repeat_edge(input), f("f"), out("out");
  f(x, y) = edge(x, y) + y;
  out(x, y) = f(x, y - 1) - f(x, y + 1);
  f.compute_root().reorder_storage(y, x).gpu_tile(x, y, xi, yi, 8, 4);
  out.gpu_tile(x, y, xi, yi, 8, 4);
`;
const RUN = "./pipeline 'input=random:0:[10,32]'";

let folder: ProjectFolder;

beforeAll(async () => {
  const choices = { hybrid: true, localVariants: true };
  folder = new ProjectFolder(await compiled(TWO_STAGES, "opencl", choices));
  folder.succeed(`make CC=clang OPTIMIZE= CFLAGS='${STRICT}'`);
});

test.each([
  "--gpu_ratio=0",
  "--gpu_ratio=3 --variant=local",
  "--gpu_ratio=7 --variant=nolocal",
  "--gpu_ratio=8",
])("it is exact with %s", (flags) => {
  expect(folder.succeed(`make -s check ARGS='${flags}'`)).toContain("Verdict: exact");
});

test("each side gets only its rows, and the host works before it waits for the device", () => {
  const text = folder.succeed(`oclgrind --check-api --data-races ${RUN} --gpu_ratio=2 --profile`);
  const later = text.split("a later call")[1];
  expect([...later.matchAll(/^ +[\d.]+ +[\d.]+ +(.*)/gm)].map(([, what]) => what)).toEqual([
    // The GPU takes 9 of the 34 rows of f, in tiles that span 12, the first of which repeats an edge.
    "copy to device, 110 B",
    "kernel compute_f",
    "host loop",
    "copy to host, 360 B",
    // Its 8 rows of out need a row of f on either side.
    "copy to device, 400 B",
    "kernel compute_out_local",
    "host loop",
    "copy to host, 320 B",
  ]);
  expect(text).not.toMatch(/Oclgrind - |Invalid|race/);
});

test("make tune saves the fastest choices, which a flag overrides", () => {
  const lines = folder.succeed("make -s tune ARGS=--benchmark_min_time=0").split("\n");
  const timed = lines.flatMap((line) => /([\d.]+) ms +(.*)/.exec(line)?.slice(1).join("|") ?? []);
  const least = Math.min(...timed.map(Number.parseFloat));
  const best = lines.find((line) => line.startsWith("Saved in"))?.split(": ")[1];
  expect(timed).toHaveLength(18);
  expect(timed).toContain(`${least.toFixed(3)}|${best}`);
  expect(folder.succeed(`cd / && ${folder.path}/${RUN}`)).toContain(`Choices: ${best}\n`);
  expect(folder.succeed(`${RUN} --gpu_ratio=1`)).toContain("Choices: --gpu_ratio=1");
});

test.each([
  [/^(.*)ratio \d\n(.*)/s, "\uFEFF$1ratio 6\r\n$2", 0, "Choices: --gpu_ratio=6"],
  [/device .*/, "device Other", 0, "is ignored, as it was made for out on Other"],
  ["tuning 1", "tuning 2", 1, "has version 2, but this program reads version 1"],
  [/ratio \d/, "ratio 9", 1, "gpu_ratio must be from 0 to 8"],
  [/variant.*/s, "", 1, 'lacks the line "variant"'],
])("a tuning file with %s as %j", (before, after, status, message) => {
  folder.write("edited.txt", folder.read("tuning.txt").toString().replace(before, after));
  expect(folder.run(`${RUN} --tuning=edited.txt`)).toEqual({
    status,
    text: expect.stringContaining(message),
  });
});

test.each(["--gpu_ratio=9", "--gpu_ratio=", "--variant=shared"])("%s is wrong usage", (flag) => {
  expect(folder.run(`${RUN} ${flag}`).status).toBe(2);
});
