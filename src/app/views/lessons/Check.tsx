// How the code on the screen measures up to the exercise. It records a pass.

import { ArrowRight, Circle, CircleCheck } from "lucide-react";
import { type ReactElement, useEffect } from "react";
import type { Criterion } from "../../../driver/lessons/assess.ts";
import { useAnswer } from "../../state/answers.ts";
import { recordPass } from "../../state/lessons.ts";
import { Answer } from "../dock/Answer.tsx";

function CriterionRow({ label, target, actual, isMet }: Criterion): ReactElement {
  const Icon = isMet ? CircleCheck : Circle;
  return (
    <tr data-met={isMet}>
      <th scope="row">
        <Icon size={14} role="img" aria-label={isMet ? "Met:" : "Not met:"} />
        {label}
      </th>
      <td className="muted">{target}</td>
      <td>{actual ?? "–"}</td>
    </tr>
  );
}

interface Props {
  readonly name: string;
  /** Undefined for the last lesson. */
  readonly onNext: (() => void) | undefined;
}

export function Check({ name, onNext }: Props): ReactElement {
  const answered = useAnswer("assess");
  const { answer, obstacle, isPending } = answered;
  const isPassed = !isPending && obstacle === undefined && answer?.isPassed === true;
  useEffect(() => (isPassed ? recordPass(name) : undefined), [isPassed, name]);
  const standing = isPassed ? "Passed" : "Not yet";
  return (
    <div className="lesson-check" data-passed={isPassed}>
      <div className="lesson-standing">
        <h4 aria-live="polite">{isPending ? "Checking…" : standing}</h4>
        {isPassed && onNext && (
          <button type="button" className="primary" onClick={onNext}>
            Go on
            <ArrowRight size={14} />
          </button>
        )}
      </div>
      <Answer of={answered}>
        {({ criteria, fault, problem }) => (
          <>
            <table className="table" aria-label="Goals">
              <thead>
                <tr>
                  <th scope="col">Goal</th>
                  <th scope="col">Needed</th>
                  <th scope="col">Yours</th>
                </tr>
              </thead>
              <tbody>
                {criteria.map((criterion) => (
                  <CriterionRow key={criterion.label + criterion.target} {...criterion} />
                ))}
              </tbody>
            </table>
            {(obstacle ?? fault) && <p className="lesson-fault">{obstacle ?? fault}</p>}
            <small className="muted">{`Simulated with ${problem.join(", ")}.`}</small>
          </>
        )}
      </Answer>
    </div>
  );
}
