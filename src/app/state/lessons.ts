// Opening lessons, and which of them the student has passed. Loaded with the first lesson.

import { create } from "zustand";
import { shallow } from "zustand/shallow";
import { findLesson, type LessonReference, workspaceOf } from "../../driver/lessons/course.ts";
import { LessonError } from "../../driver/lessons/lesson.ts";
import { listDrafts } from "./drafts.ts";
import { IS_EMBEDDED } from "./embedding.ts";
import { PANE_NAMES, type PaneName, useLayout } from "./layout.ts";
import { usePicks } from "./picks.ts";
import { open } from "./session.ts";
import { KEY_PREFIX, localKeys, storeLocally } from "./storage.ts";
import { complain } from "./store.ts";
import type { Opened } from "./tab.ts";

/** Each lesson has a key of its own, so that two tabs cannot undo each other's progress. */
const PASSED_PREFIX = `${KEY_PREFIX}passed/`;

function storedPasses(): string[] {
  return localKeys(PASSED_PREFIX).map((key) => key.slice(PASSED_PREFIX.length));
}

/** The names of the lessons. */
export const usePassed = create<ReadonlySet<string>>(() => new Set(storedPasses()));

addEventListener("storage", () => usePassed.setState(new Set(storedPasses()), true));

export function recordPass(name: string): void {
  const passed = usePassed.getState();
  if (!passed.has(name)) {
    storeLocally(PASSED_PREFIX + name, { passedAt: Date.now() });
    usePassed.setState(new Set([...passed, name]), true);
  }
}

export function forgetProgress(): void {
  for (const key of localKeys(PASSED_PREFIX)) {
    localStorage.removeItem(key);
  }
  usePassed.setState(new Set(), true);
}

/** With only the panes that the lesson is about. What was on the screen stays among the drafts. */
function openWith(reference: LessonReference, choose: () => Opened): void {
  try {
    const shown = new Set<PaneName>(["Pipeline", ...findLesson(reference).panes]);
    const hidden = PANE_NAMES.filter((name) => !shown.has(name));
    const { dockPercent } = useLayout.getState();
    const picks = { ...usePicks.getState(), listsLessons: undefined };
    open({ ...choose(), view: { panel: "Lessons", hidden, dockPercent, picks } });
  } catch (error) {
    if (!(error instanceof LessonError)) {
      throw error;
    }
    complain(error.message);
  }
}

export function openLessonCode(reference: LessonReference, part: "start" | "solution"): void {
  openWith(reference, () => ({ workspace: workspaceOf(reference, part) }));
}

/** On the latest attempt at it, if there is one. A frame shows what its author meant. */
export function openLesson(reference: LessonReference): void {
  const drafts = IS_EMBEDDED ? [] : listDrafts();
  const attempt = drafts.find(({ workspace }) => shallow(workspace.lesson, reference));
  openWith(reference, () => attempt ?? { workspace: workspaceOf(reference, "start") });
}

export async function openLessonFile(file: File): Promise<void> {
  openLesson({ name: file.name, text: await file.text() });
}
