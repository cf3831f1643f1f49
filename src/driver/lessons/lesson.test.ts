import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { COURSE, findLesson } from "./course.ts";
import { LessonError, parseLesson } from "./lesson.ts";
import { MEASURES } from "./measures.ts";

const VALID = `version: 1
title: A title
text: Some text.
task: A task.
hint: A hint.
algorithm: |
  Var x; Func f("f");
  f(x) = x;
start:
  schedule: // None.
solution:
  schedule: f.gpu_blocks(x);
  why: A reason.
outputs: { f: [8] }
goals:
  - { measure: launches, per: f, atMost: 1 }
`;

test.for([
  ["version: 1", "version: 2", ":1: version must be 1"],
  ["title: A title", "title: [a]", ":2: title must be text."],
  ["hint: A hint.\n", "", ":1: hint is missing."],
  ["hint: A hint.", "hint: A hint.\nhnit: x", ":6: hnit is not a field. The fields are version,"],
  ["  why: A reason.\n", "", ":12: solution.why is missing."],
  ["  schedule: f.gpu_blocks(x);\n", "", ":12: solution needs a schedule or kernels."],
  ["[8]", "[0]", ":14: outputs.f.0 must be at least 1."],
  ["[8]", "[1024, 1024]", ":14: outputs.f must have at most 262144 elements."],
  ["launches", "lunches", ":16: goals.0.measure must be one of hostStages, launches,"],
  [", atMost: 1", "", ":16: goals.0 needs atLeast or atMost."],
  ["atMost: 1", "atMost: 1, atLeast: 2", ":16: goals.0 has atLeast above atMost."],
  ["per: f", "per: constructor", ':16: goals have a "per" that names none of the inputs'],
  ["task: A task.", "task: A task: two", ":4: Nested mappings"],
  ["A task.", "*starred*", ": Unresolved alias"],
  [VALID, "", ":1: A lesson must be a table of fields."],
])("%j as %j is refused at its line", ([from, to, message]) => {
  const parse = () => parseLesson("mine.yaml", VALID.replace(from, to));
  expect(parse).toThrow(LessonError);
  expect(parse).toThrow(`mine.yaml${message}`);
});

test("a byte-order mark and CRLF change nothing", () => {
  const saved = `\ufeff${VALID.replaceAll("\n", "\r\n")}`;
  expect(parseLesson("a", saved)).toEqual(parseLesson("a", VALID));
});

test("every file in the folder is a lesson with a name of its own", () => {
  expect(COURSE.size).toBe(readdirSync("src/lessons").length);
  expect(() => findLesson({ name: "__proto__" })).toThrow('There is no lesson named "__proto__".');
});

test("the manual lists every lesson and every measure", () => {
  const manual = readFileSync("docs/lessons.md", "utf8");
  const names = [...COURSE.keys(), ...Object.keys(MEASURES)];
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

test("a lesson's length has a limit", () => {
  expect(() => parseLesson("long.yaml", "#".repeat(20_001))).toThrow(/limit of 20000 characters/);
});
