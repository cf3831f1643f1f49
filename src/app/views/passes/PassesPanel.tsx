// Lowering, one pass at a time: why the pass is there, and what it changed.

import { ChevronLeft, ChevronRight } from "lucide-react";
import { type KeyboardEvent, type ReactElement, useEffect, useRef } from "react";
import type { PassStep } from "../../../driver/inspect/passes.ts";
import { nth } from "../../../ir/assert.ts";
import { DiffEditor } from "../../editor/DiffEditor.tsx";
import { useAnswer } from "../../state/answers.ts";
import { usePick } from "../../state/picks.ts";
import { ChangeCount } from "../ChangeCount.tsx";
import { Answer } from "../dock/Answer.tsx";
import { IconButton } from "../Pane.tsx";
import "../../styles/passes.css";

const KEY_STEPS = new Map([
  ["ArrowUp", -1],
  ["ArrowDown", 1],
]);

function hasChanged({ before, after }: PassStep): boolean {
  return before !== after;
}

interface ListProps {
  readonly steps: readonly PassStep[];
  readonly index: number;
  readonly onChoose: (index: number) => void;
}

function PassList({ steps, index, onChoose }: ListProps): ReactElement {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const chosen = list.current?.querySelectorAll("button")[index];
    chosen?.scrollIntoView({ block: "nearest" });
    if (list.current?.contains(document.activeElement)) {
      chosen?.focus();
    }
  }, [index]);
  const move = (event: KeyboardEvent): void => {
    const step = KEY_STEPS.get(event.key);
    if (step) {
      event.preventDefault();
      onChoose(index + step);
    }
  };
  return (
    <div ref={list} className="pass-list" role="listbox" aria-label="Pass" onKeyDown={move}>
      {steps.map((step, place) => (
        <button
          key={step.name}
          type="button"
          role="option"
          aria-selected={place === index}
          tabIndex={place === index ? 0 : -1}
          className={hasChanged(step) ? undefined : "muted"}
          onClick={() => onChoose(place)}
        >
          {step.name}
          <ChangeCount {...step} />
        </button>
      ))}
    </div>
  );
}

function Stepper({ steps }: { readonly steps: readonly PassStep[] }): ReactElement {
  const [wanted = steps.find(hasChanged)?.name, setWanted] = usePick("pass");
  const index = Math.max(
    steps.findIndex(({ name }) => name === wanted),
    0,
  );
  const choose = (place: number): void => setWanted(steps[place]?.name ?? wanted);
  const previous = steps.findLastIndex((each, place) => place < index && hasChanged(each));
  const next = steps.findIndex((each, place) => place > index && hasChanged(each));
  const step = nth(steps, index);
  return (
    <div className="side-by-side passes">
      <PassList steps={steps} index={index} onChoose={choose} />
      <div className="diff-side">
        <div className="toolbar">
          <span className="pane-actions">
            <IconButton
              icon={ChevronLeft}
              label="Previous change"
              onClick={() => choose(previous)}
            />
            <IconButton icon={ChevronRight} label="Next change" onClick={() => choose(next)} />
          </span>
          <p>
            <strong>{step.name}:</strong> {step.why}.{" "}
            <span className="muted">{!hasChanged(step) && "It changes nothing here."}</span>
          </p>
          <span className="muted">
            {index + 1} of {steps.length}
          </span>
        </div>
        <DiffEditor
          language="loop-nest"
          labels={["Before the pass", "After the pass"]}
          original={step.before}
          modified={step.after}
        />
      </div>
    </div>
  );
}

export default function PassesPanel(): ReactElement {
  return <Answer of={useAnswer("passes")}>{(steps) => <Stepper steps={steps} />}</Answer>;
}
