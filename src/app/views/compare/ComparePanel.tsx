// Pins the current result, and then shows how each later one differs from it.

import { Pin, PinOff, Undo2 } from "lucide-react";
import { type ReactElement, useMemo } from "react";
import { countChangedLines } from "../../../driver/changed-lines.ts";
import { nth } from "../../../ir/assert.ts";
import { listingText } from "../../../ir/listing.ts";
import { DiffEditor } from "../../editor/DiffEditor.tsx";
import type { EditorLanguage } from "../../editor/languages.ts";
import { useAnswer } from "../../state/answers.ts";
import { usePick } from "../../state/picks.ts";
import { pin, type Result, usePinned } from "../../state/pinned.ts";
import { useRepinning } from "../../state/repin.ts";
import { open } from "../../state/session.ts";
import { useStore } from "../../state/store.ts";
import { useTimeline } from "../../state/timeline.ts";
import { ChangeCount } from "../ChangeCount.tsx";
import { Waiting } from "../dock/Answer.tsx";
import { IconButton } from "../Pane.tsx";
import { FigureTable } from "./FigureTable.tsx";
import "../../styles/compare.css";

interface Text {
  readonly name: string;
  readonly language: EditorLanguage;
  readonly text: string;
}

function textsOf({ workspace, generated }: Pick<Result, "workspace" | "generated">): Text[] {
  const kernels = workspace.kernels ?? listingText(generated.kernels);
  return [
    { name: "Kernel code", language: "opencl", text: kernels },
    { name: "Host", language: "cpp", text: listingText(generated.host) },
    { name: "Loops", language: "loop-nest", text: listingText(generated.loopNest) },
    { name: "Source", language: workspace.language, text: workspace.source },
  ];
}

interface Measuring {
  readonly current?: Result;
  readonly isComplete: boolean;
  readonly activity?: string;
}

/** The measurements join it as they arrive. */
function useCurrent(): Measuring {
  const workspace = useStore((state) => state.workspace);
  const generated = useStore((state) => state.generated);
  const isStale = useStore((state) => state.isStale);
  const verdict = useStore((state) => state.outcome?.verdict);
  const [counted, timed] = [useAnswer("profile"), useTimeline()];
  const profile = counted.isPending || counted.obstacle ? undefined : counted.answer;
  const timeline = timed.isPending || timed.obstacle ? undefined : timed.answer;
  return {
    current: generated && { workspace, generated, verdict, profile, timeline },
    isComplete: !isStale && !counted.isPending && !timed.isPending,
    activity: counted.activity ?? timed.activity,
  };
}

interface Props {
  readonly pinned: Result;
  readonly current: Result;
  readonly isComplete: boolean;
}

function Comparison({ pinned, current, isComplete }: Props): ReactElement {
  const [wanted, setWanted] = usePick("comparedText");
  const isStale = useStore((state) => state.isStale);
  const { workspace, generated } = current;
  const isUnchanged = workspace === pinned.workspace;
  const pairs = useMemo(() => {
    const originals = textsOf(pinned);
    return textsOf({ workspace, generated }).map((text, index) => {
      const original = nth(originals, index).text;
      return { ...text, original, changes: countChangedLines(original, text.text) };
    });
  }, [pinned, workspace, generated]);
  const shown = pairs.find(({ name }) => name === wanted) ?? nth(pairs, 0);
  const { language, original, text } = shown;
  return (
    <div className="side-by-side">
      <FigureTable
        pinned={pinned}
        current={isUnchanged ? pinned : current}
        isMeasuring={!isComplete && !isStale && !isUnchanged}
      />
      <div className="diff-side">
        <div className="toolbar">
          <div className="text-choice">
            {pairs.map(({ name, changes }) => (
              <button
                key={name}
                type="button"
                className="quiet"
                aria-pressed={name === shown.name}
                onClick={() => setWanted(name)}
              >
                {name} <ChangeCount {...changes} />
              </button>
            ))}
          </div>
          <p className="muted">{isUnchanged && "Pinned. Now change the schedule."}</p>
          <button type="button" onClick={() => open({ workspace: pinned.workspace })}>
            <Undo2 size={13} />
            Go back to pinned
          </button>
          <button type="button" disabled={!isComplete} onClick={() => pin(current)}>
            <Pin size={13} />
            Pin this instead
          </button>
          <IconButton icon={PinOff} label="Unpin" onClick={() => pin(undefined)} />
        </div>
        <DiffEditor
          language={language}
          labels={["Pinned text", "Current text"]}
          original={original}
          modified={text}
        />
      </div>
    </div>
  );
}

export default function ComparePanel(): ReactElement {
  const pinned = usePinned((state) => state.pinned);
  const isStale = useStore((state) => state.isStale);
  const { current, isComplete, activity } = useCurrent();
  if (useRepinning()) {
    return <Waiting />;
  }
  if (pinned && current) {
    return <Comparison pinned={pinned} current={current} isComplete={isComplete} />;
  }
  return (
    <div className="empty invitation">
      <p>
        Pin this result, and then change the schedule. You will see how the code differs, with the
        counters and the times of both.
      </p>
      {isComplete && (
        <button type="button" className="primary" onClick={() => pin(current)}>
          <Pin size={14} />
          Pin this result
        </button>
      )}
      {!isComplete &&
        (isStale ? <p>The pipeline must compile first.</p> : <Waiting activity={activity} />)}
    </div>
  );
}
