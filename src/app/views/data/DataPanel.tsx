// The Data panel: what goes into the pipeline and what comes out, and the settings that decide it.

import { type DragEvent, type ReactElement, useState } from "react";
import { useAnswer } from "../../state/answers.ts";
import { complain, useStore } from "../../state/store.ts";
import { loadFile } from "../../state/uploads.ts";
import { Answer } from "../dock/Answer.tsx";
import { Pictures } from "./Pictures.tsx";
import { Settings } from "./Settings.tsx";
import "./data.css";

/** The first file is for the input that it lands on, or else the first, and the rest follow. */
function dropFiles({ target, dataTransfer }: DragEvent, inputs: readonly string[]): void {
  const aim = (target as Element).closest<HTMLElement>("[data-input]")?.dataset.input;
  const wanting = inputs.slice(Math.max(inputs.indexOf(aim ?? ""), 0));
  for (const [index, file] of [...dataTransfer.files].entries()) {
    const input = wanting[index];
    if (input === undefined) {
      complain(`The pipeline has no input left for ${file.name}.`);
    } else {
      loadFile(input, file);
    }
  }
}

export default function DataPanel(): ReactElement {
  const answered = useAnswer("survey");
  const controls = useStore((state) => state.generated?.controls);
  const [isAimedAt, setAimedAt] = useState(false);
  const aim = (event: DragEvent, isOver: boolean): void => {
    if (event.dataTransfer.types.includes("Files")) {
      event.preventDefault();
      setAimedAt(isOver);
    }
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: each input has a button for the same end.
    <div
      className="data-panel"
      data-aimed-at={isAimedAt}
      onDragOver={(event) => aim(event, true)}
      onDragLeave={(event) => aim(event, false)}
      onDrop={(event) => {
        aim(event, false);
        dropFiles(event, controls?.inputs ?? []);
      }}
    >
      {controls && <Settings controls={controls} survey={answered.answer} />}
      <Answer of={answered}>{(survey) => <Pictures survey={survey} />}</Answer>
    </div>
  );
}
