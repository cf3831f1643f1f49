// Above the kernels: the ways onto the GPU, for a schedule that has none, and the way back.

import type { ReactElement } from "react";
import { openPanel } from "../state/layout.ts";
import { edit } from "../state/session.ts";
import { useStore } from "../state/store.ts";
import { proposeSchedule } from "../state/tuning.ts";

function propose(): void {
  openPanel("Tune");
  proposeSchedule();
}

export function OffloadBanner(): ReactElement | undefined {
  const offload = useStore((state) => state.workspace.offload);
  const isParallel = useStore((state) => state.generated?.offersParallelOffload);
  // In a lesson, the way onto the GPU is the exercise.
  const isOffered = useStore(
    ({ generated, workspace }) => generated?.hasKernels === false && !workspace.lesson,
  );
  if (offload === "parallel") {
    return (
      <div className="banner">
        <p>Each outermost parallel loop runs as a kernel.</p>
        <button type="button" onClick={() => edit({ offload: undefined })}>
          Use the schedule as written
        </button>
      </div>
    );
  }
  if (!isOffered) {
    return undefined;
  }
  return (
    <div className="banner">
      <p>Nothing runs on the GPU yet.</p>
      {isParallel && (
        <button type="button" className="primary" onClick={() => edit({ offload: "parallel" })}>
          Offload parallel loops
        </button>
      )}
      <button type="button" className={isParallel ? undefined : "primary"} onClick={propose}>
        Propose a GPU schedule
      </button>
    </div>
  );
}
