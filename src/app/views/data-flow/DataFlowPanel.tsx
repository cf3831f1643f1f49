// Where each stage runs, and what moves between the host and the device, in order and with times.

import { type ReactElement, useMemo } from "react";
import { useAnswer } from "../../state/answers.ts";
import { useTimeline } from "../../state/timeline.ts";
import { Answer } from "../dock/Answer.tsx";
import { StageGraph } from "./StageGraph.tsx";
import { stepsOf } from "./steps.ts";
import { TimelineTable } from "./TimelineTable.tsx";
import "../../styles/data-flow.css";

export default function DataFlowPanel(): ReactElement {
  const graph = useAnswer("stageGraph");
  const timed = useTimeline();
  const steps = useMemo(() => (timed.answer ? stepsOf(timed.answer) : []), [timed.answer]);
  return (
    <Answer of={graph}>
      {(nodes) => (
        <div className="side-by-side data-flow">
          <div className="graph-side">
            <StageGraph nodes={nodes} steps={timed.isPending ? [] : steps} />
          </div>
          <Answer of={timed}>
            {(timeline) => <TimelineTable timeline={timeline} steps={steps} />}
          </Answer>
        </div>
      )}
    </Answer>
  );
}
