// The measured times of the current result, for the panels that show them.

import type { Timeline } from "../../driver/inspect/timeline.ts";
import { type Answered, useAnswer } from "./answers.ts";
import { useStore } from "./store.ts";

/** It waits for the verdict, which says where the kernels may run and would disturb the timing. */
export function useTimeline(): Answered<Timeline> {
  const outcome = useStore((state) => state.outcome);
  return useAnswer("timeline", outcome?.device?.kind ?? "simulator", outcome !== undefined);
}
