// A panel's answer, or why there is none. An outdated one stays, dimmed, until the next arrives.

import { LoaderCircle } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import type { Answered } from "../../state/answers.ts";

export function Waiting({ activity = "Working" }: { readonly activity?: string }): ReactElement {
  return (
    <p className="empty">
      <LoaderCircle size={14} className="spin" />
      {activity}…
    </p>
  );
}

interface Props<Value> {
  readonly of: Answered<Value>;
  readonly children: (answer: Value) => ReactNode;
}

export function Answer<Value>({ of, children }: Props<Value>): ReactElement {
  const { answer, obstacle, isPending, activity } = of;
  if (answer === undefined) {
    return obstacle === undefined || isPending ? (
      <Waiting activity={activity} />
    ) : (
      <p className="empty">{obstacle}</p>
    );
  }
  return (
    <div className="answer" aria-busy={isPending} data-stale={obstacle !== undefined}>
      {children(answer)}
      {activity && <p className="activity">{activity}…</p>}
    </div>
  );
}
