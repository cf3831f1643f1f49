// One lesson: its text, its exercise with a hint and a solution, and the check.

import { ChevronLeft, ChevronRight, List, RotateCcw } from "lucide-react";
import type { ReactElement } from "react";
import { COURSE, type LessonReference } from "../../../driver/lessons/course.ts";
import type { Lesson } from "../../../driver/lessons/lesson.ts";
import { openLesson, openLessonCode } from "../../state/lessons.ts";
import { Disclosure } from "../Disclosure.tsx";
import { IconButton } from "../Pane.tsx";
import { Check } from "./Check.tsx";
import { Prose } from "./Prose.tsx";

interface Props {
  readonly reference: LessonReference;
  readonly lesson: Lesson;
}

/** Of a mended kernel, only the lines that are new. */
function solutionCode({ start, solution }: Lesson): string {
  const given = new Set(start.kernels?.split("\n"));
  const mended = solution.kernels?.split("\n").filter((line) => !given.has(line)) ?? [];
  return [solution.schedule?.trimEnd() ?? [], mended].flat().join("\n");
}

function Exercise({ reference, lesson }: Props): ReactElement {
  return (
    <div className="lesson-exercise">
      <h4>Exercise</h4>
      <Prose text={lesson.task} />
      <Disclosure name={`Hint of ${reference.name}`}>
        <summary>Hint</summary>
        <Prose text={lesson.hint} />
      </Disclosure>
      <Disclosure name={`Solution of ${reference.name}`}>
        <summary>Solution</summary>
        <pre>{solutionCode(lesson)}</pre>
        <Prose text={lesson.solution.why} />
        <button type="button" onClick={() => openLessonCode(reference, "solution")}>
          Load the solution
        </button>
      </Disclosure>
    </div>
  );
}

/** Undefined if the course has no lesson at that place. */
function openerOf(name: string | undefined): (() => void) | undefined {
  return name === undefined ? undefined : () => openLesson({ name });
}

export function LessonView(props: Props & { readonly onLeave: () => void }): ReactElement {
  const { reference, lesson, onLeave } = props;
  const names = reference.text === undefined ? [...COURSE.keys()] : [];
  const place = names.indexOf(reference.name);
  const [openPrevious, openNext] = [openerOf(names[place - 1]), openerOf(names[place + 1])];
  return (
    <>
      <div className="toolbar">
        <button type="button" className="quiet" onClick={onLeave}>
          <List size={14} />
          <span className="wordy">All lessons</span>
        </button>
        <h3>{lesson.title}</h3>
        <span className="muted wordy">
          {place < 0 ? reference.name : `${place + 1} of ${names.length}`}
        </span>
        <span className="spacer" />
        <button type="button" className="quiet" onClick={() => openLessonCode(reference, "start")}>
          <RotateCcw size={14} />
          <span className="wordy">Start over</span>
        </button>
        {openPrevious && (
          <IconButton icon={ChevronLeft} label="Previous lesson" onClick={openPrevious} />
        )}
        {openNext && <IconButton icon={ChevronRight} label="Next lesson" onClick={openNext} />}
      </div>
      <div key={reference.name} className="lesson">
        <Prose text={lesson.text} />
        <Exercise reference={reference} lesson={lesson} />
        <Check name={reference.name} onNext={openNext} />
      </div>
    </>
  );
}
