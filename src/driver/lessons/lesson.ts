// A lesson's file: YAML, as docs/lessons.md describes it. Links carry such files, so version 1 must
// be read for ever.

import * as v from "valibot";
import { type Document, isNode, LineCounter, parseDocument } from "yaml";
import { ArgumentError } from "../arguments.ts";
import { MEASURES, type MeasureName } from "./measures.ts";

/** Its message is for the lesson's author. */
export class LessonError extends ArgumentError {}

const VERSION = 1;
/** Every keystroke is checked, with counters on. */
const MAX_ELEMENTS = 2 ** 18;
const PANES = ["Loop nest", "Host code", "Kernels"] as const;
const MEASURE_NAMES = Object.keys(MEASURES) as MeasureName[];

const Text = v.pipe(v.string("must be text"), v.nonEmpty("must not be empty"));
const Limit = v.optional(v.pipe(v.number("must be a number"), v.finite("must be finite")));

function fields<Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> {
  return v.strictObject(entries, ({ expected }) => {
    if (expected === "never") {
      return `is not a field. The fields are ${Object.keys(entries).join(", ")}`;
    }
    return expected === "Object" ? "must be a table of fields" : "is missing";
  });
}

/** A Map, since `constructor` and `__proto__` are legal names for a buffer. */
function named<Value>(value: v.GenericSchema<Value>): v.GenericSchema<unknown, Map<string, Value>> {
  return v.pipe(
    v.custom<object>((input) => input instanceof Object, "must be a table of names"),
    v.transform((table) => new Map(Object.entries(table))),
    v.map(v.string(), value),
  );
}

const Extent = v.pipe(
  v.number("must be a number"),
  v.integer("must be whole"),
  v.minValue(1, "must be at least 1"),
);

const Size = v.pipe(
  v.array(Extent, "must be a list, such as [64, 48]"),
  v.check(
    (extents) => extents.reduce((count, extent) => count * extent, 1) <= MAX_ELEMENTS,
    `must have at most ${MAX_ELEMENTS} elements`,
  ),
);

const GoalSchema = v.pipe(
  fields({
    measure: v.picklist(MEASURE_NAMES, `must be one of ${MEASURE_NAMES.join(", ")}`),
    per: v.optional(Text),
    atLeast: Limit,
    atMost: Limit,
  }),
  v.check(({ atLeast, atMost }) => (atLeast ?? atMost) !== undefined, "needs atLeast or atMost"),
  v.check(
    ({ atLeast = -Infinity, atMost = Infinity }) => atLeast <= atMost,
    "has atLeast above atMost",
  ),
);

const LessonSchema = v.pipe(
  fields({
    version: v.literal(VERSION, `must be ${VERSION}, the only version that this page reads`),
    title: Text,
    text: Text,
    task: Text,
    hint: Text,
    language: v.optional(v.picklist(["cpp", "python"], "must be cpp or python"), "cpp"),
    panes: v.optional(
      v.array(v.picklist(PANES, `must be one of ${PANES.join(", ")}`), "must be a list"),
      ["Kernels"],
    ),
    algorithm: Text,
    start: fields({ schedule: Text, kernels: v.optional(Text) }),
    solution: fields({ why: Text, schedule: v.optional(Text), kernels: v.optional(Text) }),
    inputs: v.optional(named(Size), {}),
    outputs: named(Size),
    params: v.optional(named(v.union([v.number(), v.boolean()], "must be a number or a bool")), {}),
    goals: v.array(GoalSchema, "must be a list"),
  }),
  v.forward(
    v.check(
      ({ solution }) => (solution.schedule ?? solution.kernels) !== undefined,
      "needs a schedule or kernels",
    ),
    ["solution"],
  ),
  v.forward(
    v.check(
      ({ goals, inputs, outputs }) =>
        goals.every(({ per }) => per === undefined || inputs.has(per) || outputs.has(per)),
      'have a "per" that names none of the inputs and outputs',
    ),
    ["goals"],
  ),
);

export type Lesson = Readonly<v.InferOutput<typeof LessonSchema>>;
export type Goal = Lesson["goals"][number];

/** Where the value at a path starts, or else the nearest one that encloses it. */
function offsetOf(document: Document, path: readonly unknown[]): number {
  const node = document.getIn(path, true);
  if (isNode(node) && node.range) {
    return node.range[0];
  }
  return path.length === 0 ? 0 : offsetOf(document, path.slice(0, -1));
}

function valueIn(document: Document, fileName: string): unknown {
  try {
    return document.toJS();
  } catch (error) {
    // An alias that has no anchor, or that expands without end.
    if (error instanceof ReferenceError) {
      throw new LessonError(`${fileName}: ${error.message}.`);
    }
    throw error;
  }
}

/** A link may bring a lesson, whose YAML and Markdown are read on the page's own thread. */
const MAX_CHARACTERS = 20_000;

/** Throws a LessonError that gives the file, the line and the field of the first mistake. */
export function parseLesson(fileName: string, text: string): Lesson {
  if (text.length > MAX_CHARACTERS) {
    throw new LessonError(`${fileName} is longer than the limit of ${MAX_CHARACTERS} characters.`);
  }
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const mistake = (offset: number, message: string): LessonError =>
    new LessonError(`${fileName}:${lineCounter.linePos(offset).line}: ${message}.`);

  const [syntaxError] = document.errors;
  if (syntaxError) {
    throw mistake(syntaxError.pos[0], syntaxError.message);
  }
  const parsed = v.safeParse(LessonSchema, valueIn(document, fileName), { abortEarly: true });
  if (!parsed.success) {
    const [issue] = parsed.issues;
    const path = issue.path?.map(({ key }) => key) ?? [];
    throw mistake(offsetOf(document, path), `${path.join(".") || "A lesson"} ${issue.message}`);
  }
  return parsed.output;
}
