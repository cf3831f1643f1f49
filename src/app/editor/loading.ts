// Monaco is over half of the page's download, so it is fetched after the first output, which shows as
// plain text until then. Only files that editors.ts leads to may import Monaco.

import { create } from "zustand";
import { complain, storeReaches } from "../state/store.ts";

export type Editors = typeof import("./editors.ts");

/** Undefined until they have loaded. */
export const useEditors = create<Editors | undefined>(() => undefined);

export async function loadEditors(): Promise<void> {
  // A program that is slow to compile is soon marked as stale, and so cannot keep its editor away.
  await storeReaches(({ isCompiling, isStale }) => !isCompiling || isStale);
  await new Promise(requestAnimationFrame);
  try {
    useEditors.setState(await import("./editors.ts"), true);
  } catch (error) {
    complain(`The editor did not load, so the text cannot be changed. Reload the page. (${error})`);
  }
}
