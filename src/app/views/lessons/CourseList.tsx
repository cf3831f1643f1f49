// Every lesson, with a tick on those passed, and the way in for a teacher's own.

import { CircleCheck, FolderOpen } from "lucide-react";
import { type ChangeEvent, type ReactElement, useRef } from "react";
import { COURSE } from "../../../driver/lessons/course.ts";
import { forgetProgress, openLesson, openLessonFile, usePassed } from "../../state/lessons.ts";

function openChosenFile({ target }: ChangeEvent<HTMLInputElement>): void {
  const file = target.files?.[0];
  if (file) {
    void openLessonFile(file);
  }
  // Lets the same file be chosen again, once it is mended.
  target.value = "";
}

function forgetIfConfirmed(): void {
  if (confirm("Forget which lessons you have passed? Your code is kept.")) {
    forgetProgress();
  }
}

export function CourseList({ fault }: { readonly fault: string | undefined }): ReactElement {
  const passed = usePassed();
  const fileInput = useRef<HTMLInputElement>(null);
  const lessons = [...COURSE];
  const count = lessons.filter(([name]) => passed.has(name)).length;
  return (
    <>
      <div className="toolbar">
        <h3>From one loop to a fast kernel</h3>
        <progress aria-label="Lessons passed" value={count} max={lessons.length} />
        <span className="muted">{`${count} of ${lessons.length} passed`}</span>
        <span className="spacer" />
        {count > 0 && (
          <button type="button" className="quiet" onClick={forgetIfConfirmed}>
            Forget progress
          </button>
        )}
        <button type="button" className="quiet" onClick={() => fileInput.current?.click()}>
          <FolderOpen size={14} />
          Open a lesson file
        </button>
        <input ref={fileInput} type="file" accept=".yaml,.yml" hidden onChange={openChosenFile} />
      </div>
      {fault && <p className="lesson-fault">{fault}</p>}
      <ol className="course">
        {lessons.map(([name, { title }], index) => (
          <li key={name}>
            <button type="button" onClick={() => openLesson({ name })}>
              <span className="lesson-number">{index + 1}</span>
              <span>{title}</span>
              {passed.has(name) && <CircleCheck size={16} role="img" aria-label="passed" />}
            </button>
          </li>
        ))}
      </ol>
    </>
  );
}
