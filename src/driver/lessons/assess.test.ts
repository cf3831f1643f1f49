import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { frontendFor } from "../../frontend/testing/capture.ts";
import { reply } from "../inspect/questions.ts";
import { Subject } from "../inspect/subject.ts";
import { COURSE, workspaceOf } from "./course.ts";

/** Asks as the page does. */
async function ask(workspace) {
  const subject = new Subject(workspace, await frontendFor(workspace.language), undefined);
  return reply(subject, "assess", undefined);
}

async function unmet(workspace) {
  const { answer, obstacle } = await ask(workspace);
  expect(obstacle).toBeUndefined();
  const labels = answer.criteria.filter(({ isMet }) => !isMet).map(({ label }) => label);
  expect(answer.isPassed).toBe(labels.length === 0);
  return labels;
}

function changed(name, part, from, to) {
  const workspace = workspaceOf({ name }, part);
  const source = workspace.source.replace(from, to);
  expect(source).not.toBe(workspace.source);
  return { ...workspace, source };
}

const SCHEDULE = /\/\/ The schedule.*/s;

describe.for([...COURSE.keys()])("%s", (name) => {
  test("the solution passes", async () => {
    expect(await unmet(workspaceOf({ name }, "solution"))).toEqual([]);
  });

  test("the starting code compiles, and does not pass", async () => {
    const labels = await unmet(workspaceOf({ name }, "start"));
    expect(labels).not.toEqual([]);
    expect(labels).not.toContain("Algorithm");
  });

  test("nor does it without its GPU directives", async () => {
    const workspace = workspaceOf({ name }, "start");
    const source = workspace.source.replace(/\.gpu_\w+\([^)]*\)/g, "");
    const labels = await unmet({ ...workspace, source });
    expect(labels).not.toEqual([]);
    expect(labels).not.toContain("Algorithm");
  });
});

test.for([
  ["a dropped term", "in(x - 1, y) + ", "", "rows"],
  ["a constant", "/ 9", "/ 8", "blur"],
  ["swapped coordinates", "edge(x, y)", "edge(y, x)", "in"],
  ["an input's type", "UInt(8)", "Int(8)", "edge"],
  ["an added update", "// The schedule.", "blur(x, y) += 0;", "blur"],
  ["a stage after the output", SCHEDULE, 'Func last("last"); last(x, y) = blur(x, y);', "blur"],
])("%s is a change of algorithm", async ([, from, to, func]) => {
  const attempt = changed("local-memory", "start", from, to);
  const { answer } = await ask(attempt);
  expect(answer.isPassed).toBe(false);
  expect(answer.fault).toMatch(new RegExp(`^${func} is no longer as the lesson defines it`));
});

test("a smaller reduction domain is a change of algorithm", async () => {
  const attempt = changed("partial-sums", "start", "input.height()", "1");
  expect(await unmet(attempt)).toContain("Algorithm");
});

test.for([
  ["other names", /\brows\b/g, "sums"],
  ["a wrapper", "in.compute_at", "in.in().compute_at"],
])("%s leave the algorithm as it is", async ([, from, to]) => {
  expect(await unmet(changed("local-memory", "solution", from, to))).toEqual([]);
});

test("the page's sizes and options do not help", async () => {
  const ragged = workspaceOf({ name: "ragged-edges" }, "start");
  expect(await unmet({ ...ragged, extents: { capped: [32, 32] } })).not.toEqual([]);
  const parallel = changed("first-kernel", "start", SCHEDULE, "negative.parallel(y);");
  expect(await unmet({ ...parallel, offload: "parallel" })).toContain("Kernel launches");
});

test("good counters do not make up for a wrong result, nor does a reset mend a kernel", async () => {
  const solved = workspaceOf({ name: "bank-conflicts" }, "solution");
  const kernels = solved.kernels.replace("tile[xi][yi]", "tile[yi][xi]");
  expect(await unmet({ ...solved, kernels })).toEqual(["Result"]);
  const racy = workspaceOf({ name: "barriers" }, "start");
  expect(await unmet({ ...racy, kernels: undefined })).toEqual(["Kernel"]);
});

test("a refusal is the attempt's fault, with its reason", async () => {
  const { answer } = await ask(changed("ragged-edges", "start", "16, 16", "64, 4"));
  expect(answer).toMatchObject({ isPassed: false, fault: expect.stringMatching(/GuardWithIf/) });
});

describe("the lesson in the manual", () => {
  const text = /```yaml\n(.*?)```/s.exec(readFileSync("docs/lessons.md", "utf8"))[1];
  const attemptAt = (text, part = "start") => workspaceOf({ name: "mine.yaml", text }, part);

  test("works as it stands", async () => {
    expect(await unmet(attemptAt(text))).not.toEqual([]);
    expect(await unmet(attemptAt(text, "solution"))).toEqual([]);
  });

  test.for([
    [/^inputs:.*/m, "", "The lesson's inputs must give samples a 1-dimensional size."],
    [/^params:.*/m, "", "The lesson's params must give gain a value."],
    ["{ gain: 3 }", "{ gian: 3 }", 'no parameter named "gian"'],
    ["xi, 64)", "xo, 64)", "The lesson's own solution does not compile."],
  ])("says what is wrong without %s", async ([from, to, message]) => {
    expect((await ask(attemptAt(text.replace(from, to)))).obstacle).toContain(message);
  });
});
