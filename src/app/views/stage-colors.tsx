// Each stage's one colour. The style sheet holds the palette, for light and for dark.

import type { StageMark } from "../../driver/stage-marks.ts";
import { useStore } from "../state/store.ts";

/** The classes that set `--stage` and its pattern. What is no stage, such as an input, is grey. */
export function stageClass(stages: readonly StageMark[], name: string | undefined): string {
  const mark = stages.find((each) => each.name === name);
  return mark ? `stage-${mark.hue} stage-${mark.pattern}` : "stage-none stage-solid";
}

export function useStageClass(): (name: string | undefined) => string {
  const stages = useStore((state) => state.generated?.stages);
  return (name) => stageClass(stages ?? [], name);
}
