// The lesson that the workspace belongs to, or else the list of lessons.

import { type MouseEvent, type ReactElement, useMemo } from "react";
import { findLesson, type LessonReference } from "../../../driver/lessons/course.ts";
import { type Lesson, LessonError } from "../../../driver/lessons/lesson.ts";
import { usePick } from "../../state/picks.ts";
import { useStore } from "../../state/store.ts";
import { CourseList } from "./CourseList.tsx";
import { LessonView } from "./LessonView.tsx";
import "./lessons.css";

/** A link may name a lesson that this site lacks, or bring a faulty one. */
function lookUp(reference: LessonReference | undefined): { lesson?: Lesson; fault?: string } {
  try {
    return { lesson: reference && findLesson(reference) };
  } catch (error) {
    if (error instanceof LessonError) {
      return { fault: error.message };
    }
    throw error;
  }
}

/** Most buttons here replace themselves, and the keyboard's place must not go with them. */
function keepFocus({ currentTarget }: MouseEvent<HTMLElement>): void {
  setTimeout(() => {
    if (document.activeElement === document.body) {
      currentTarget.focus({ preventScroll: true });
    }
  });
}

export default function LessonsPanel(): ReactElement {
  const reference = useStore((state) => state.workspace.lesson);
  const { lesson, fault } = useMemo(() => lookUp(reference), [reference]);
  const [listsLessons, setListing] = usePick("listsLessons");
  const isBrowsing = !reference || !lesson || listsLessons;
  return (
    <div className="lessons" tabIndex={-1} onClickCapture={keepFocus}>
      {isBrowsing ? (
        <CourseList fault={fault} />
      ) : (
        <LessonView reference={reference} lesson={lesson} onLeave={() => setListing(true)} />
      )}
    </div>
  );
}
