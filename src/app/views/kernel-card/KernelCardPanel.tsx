// One kernel at a time: what it asks of a device, and what the simulator counted as it ran.

import type { ReactElement } from "react";
import type { Profile } from "../../../driver/inspect/profile.ts";
import { useAnswer } from "../../state/answers.ts";
import { usePick } from "../../state/picks.ts";
import { Answer } from "../dock/Answer.tsx";
import { useStageClass } from "../stage-colors.tsx";
import { CounterTable, LineTable } from "./Counters.tsx";
import { Shape } from "./Shape.tsx";
import "../../styles/kernel-card.css";

function Cards({ profile }: { readonly profile: Profile }): ReactElement {
  const [wanted, setWanted] = usePick("kernel");
  const stageClassOf = useStageClass();
  const { kernels, problem, text } = profile;
  const card = kernels.find(({ kernel }) => kernel === wanted) ?? kernels[0];
  if (!card) {
    return (
      <p className="empty">No kernel runs. Give a stage gpu_tile, and its card appears here.</p>
    );
  }
  return (
    <>
      <div className="toolbar">
        <div className="kernel-choice">
          {kernels.map(({ kernel, func, warnings }) => (
            <button
              key={kernel}
              type="button"
              className="quiet"
              aria-pressed={kernel === card.kernel}
              onClick={() => setWanted(kernel)}
            >
              <span className={`stage-name ${stageClassOf(func)}`}>{kernel}</span>
              {warnings.some(({ isPassed }) => isPassed) && <span className="badge">limit</span>}
            </button>
          ))}
        </div>
        <span className="muted">Counted by the simulator ({problem.join(", ")})</span>
      </div>
      <div className="kernel-card">
        <Shape card={card} />
        <CounterTable card={card} outputElements={profile.outputElements} />
        <LineTable card={card} text={text} />
      </div>
    </>
  );
}

export default function KernelCardPanel(): ReactElement {
  return <Answer of={useAnswer("profile")}>{(profile) => <Cards profile={profile} />}</Answer>;
}
