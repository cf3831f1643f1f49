// One kernel at a time: what it asks of a device, and what the simulator counted as it ran.

import type { ReactElement } from "react";
import type { KernelFacts } from "../../../driver/inspect/kernel-facts.ts";
import type { Profile } from "../../../driver/inspect/profile.ts";
import { type Answered, useAnswer } from "../../state/answers.ts";
import { usePick } from "../../state/picks.ts";
import { Answer } from "../dock/Answer.tsx";
import { useStageClass } from "../stage-colors.tsx";
import { CounterTable, LineTable } from "./Counters.tsx";
import { Shape } from "./Shape.tsx";
import "../../styles/kernel-card.css";

interface Props {
  readonly kernels: readonly KernelFacts[];
  readonly counted: Answered<Profile>;
}

function Cards({ kernels, counted }: Props): ReactElement {
  const [wanted, setWanted] = usePick("kernel");
  const stageClassOf = useStageClass();
  const facts = kernels.find(({ kernel }) => kernel === wanted) ?? kernels[0];
  if (!facts) {
    return (
      <p className="empty">No kernel runs. Give a stage gpu_tile, and its card appears here.</p>
    );
  }
  const card = counted.answer?.kernels.find(({ kernel }) => kernel === facts.kernel);
  return (
    <>
      <div className="toolbar">
        <div className="kernel-choice">
          {kernels.map(({ kernel, func, warnings }) => (
            <button
              key={kernel}
              type="button"
              className="quiet"
              aria-pressed={kernel === facts.kernel}
              onClick={() => setWanted(kernel)}
            >
              <span className={`stage-name ${stageClassOf(func)}`}>{kernel}</span>
              {warnings.some(({ isPassed }) => isPassed) && <span className="badge">limit</span>}
            </button>
          ))}
        </div>
        {counted.answer && (
          <span className="muted">
            Counted by the simulator ({counted.answer.problem.join(", ")})
          </span>
        )}
      </div>
      <div className="kernel-card">
        <Shape facts={facts} card={counted.isPending ? undefined : card} />
        <Answer of={counted}>
          {({ outputElements, text }) =>
            card && (
              <div className="kernel-counts">
                <CounterTable card={card} outputElements={outputElements} />
                <LineTable card={card} text={text} />
              </div>
            )
          }
        </Answer>
      </div>
    </>
  );
}

export default function KernelCardPanel(): ReactElement {
  const early = useAnswer("kernelFacts");
  const counted = useAnswer("profile");
  // A host that checks what the kernels computed cannot run without them.
  const facts = early.obstacle ? { ...counted, answer: counted.answer?.kernels } : early;
  return <Answer of={facts}>{(kernels) => <Cards kernels={kernels} counted={counted} />}</Answer>;
}
