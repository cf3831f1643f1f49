// A paste that replaces most of the main file. It may be another program, which must not meet
// the last one's settings, nor take its place among the drafts.

import type { Workspace } from "../../driver/workspace.ts";
import { detectLanguage } from "../../frontend/detect.ts";
import { isMostlyIn } from "./likeness.ts";
import { edit, switchTo } from "./session.ts";
import { filterByName } from "./settings.ts";
import { useStore } from "./store.ts";

const WORD = /[\p{L}\p{N}_]+/gu;

/** Without the settings whose names the program never mentions. Each would be an error. */
function withOwnSettings(workspace: Workspace): Workspace {
  const { source, headers = [], func, generatorParams, params, extents } = workspace;
  const words = new Set([source, ...headers.map(({ text }) => text)].join("\n").match(WORD));
  // Only the first word, as in `out.1` or `input.type`, stands in the source.
  const isMentioned = (name: string): boolean => words.has(name.match(WORD)?.[0] ?? "");
  return {
    ...workspace,
    func: func !== undefined && isMentioned(func) ? func : undefined,
    generatorParams: filterByName(generatorParams, isMentioned),
    params: filterByName(params, isMentioned),
    extents: filterByName(extents, isMentioned),
  };
}

export function pasteSource(source: string): void {
  const before = useStore.getState().workspace;
  const text = { source, language: detectLanguage(source) };
  const pasted = withOwnSettings({ ...before, ...text, pipeline: undefined, offload: undefined });
  if (before.source.trim() === "" || isMostlyIn(before.source, source)) {
    edit(pasted);
    return;
  }
  switchTo({ workspace: before.lesson ? text : { ...pasted, kernels: undefined } });
  // Unlike an example, it is the user's own from the start, and so is saved.
  edit({});
}
