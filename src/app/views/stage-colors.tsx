// Each stage's one colour. The style sheet holds the palette, for light and for dark.

import type { ReactElement } from "react";
import { STAGE_COLOR_COUNT } from "../../driver/links.ts";
import { useStore } from "../state/store.ts";

/** The class that sets `--stage`. What is no stage, such as an input, is grey. */
export function stageClass(stages: readonly string[], name: string | undefined): string {
  const index = name === undefined ? -1 : stages.indexOf(name);
  if (index < 0) {
    return "stage-none";
  }
  // More hues could not be told apart, so the next round of the palette has broken lines.
  const isBroken = Math.floor(index / STAGE_COLOR_COUNT) % 2 === 1;
  return `stage-${index % STAGE_COLOR_COUNT}${isBroken ? " stage-broken" : ""}`;
}

export function useStageClass(): (name: string | undefined) => string {
  const stages = useStore((state) => state.generated?.stages);
  return (name) => stageClass(stages ?? [], name);
}

/** A stage's name, after a dot of its colour. */
export function StageName({ name }: { readonly name: string }): ReactElement {
  return <span className={`stage-name ${useStageClass()(name)}`}>{name}</span>;
}
