// The lessons that come with the page: every file in src/lessons, in the order of their names.

import type { Workspace } from "../workspace.ts";
import { type Lesson, LessonError, parseLesson } from "./lesson.ts";

const FILES = import.meta.glob<string>("../../lessons/*.yaml", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Names a lesson of the course, or brings the text of another. */
export type LessonReference = NonNullable<Workspace["lesson"]>;

function entryOf([path, text]: [string, string]): [string, Lesson] {
  const fileName = path.slice(path.lastIndexOf("/") + 1);
  // Links and saved progress go by the name, so the number that orders the files is no part of it.
  return [fileName.replace(/^\d+-|\.yaml$/g, ""), parseLesson(fileName, text)];
}

export const COURSE: ReadonlyMap<string, Lesson> = new Map(
  Object.entries(FILES)
    .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
    .map(entryOf),
);

/** Throws a LessonError. */
export function findLesson({ name, text }: LessonReference): Lesson {
  const lesson = text === undefined ? COURSE.get(name) : parseLesson(name, text);
  if (lesson === undefined) {
    throw new LessonError(`There is no lesson named "${name}".`);
  }
  return lesson;
}

/** The code that the student starts from, or that of the solution. */
export function workspaceOf(reference: LessonReference, part: "start" | "solution"): Workspace {
  const lesson = findLesson(reference);
  const { schedule = lesson.start.schedule, kernels } = lesson[part];
  return {
    language: lesson.language,
    source: `${lesson.algorithm}\n${schedule}`,
    kernels,
    params: Object.fromEntries(lesson.params),
    extents: Object.fromEntries(lesson.outputs),
    lesson: reference,
  };
}
