// Monaco is over half of the page's download, so it is fetched after the first output, which shows as
// plain text until then. Only files that editors.ts leads to may import Monaco.

import { create } from "zustand";
import { complain, storeReaches, useStore } from "../state/store.ts";

const PATIENCE_MS = 2000;

export type Editors = typeof import("./editors.ts");

/** Undefined until they have loaded. */
export const useEditors = create<Editors | undefined>(() => undefined);

/** A slow program must not keep its editor away. The wait for the network does not count. */
async function patienceEnds(): Promise<void> {
  await storeReaches(({ isStale }) => isStale);
  await new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
}

export async function loadEditors(): Promise<void> {
  await Promise.race([storeReaches(({ isCompiling }) => !isCompiling), patienceEnds()]);
  await new Promise(requestAnimationFrame);
  try {
    const editors = await import("./editors.ts");
    useEditors.setState(editors, true);
    setTimeout(editors.rehearseTyping, 0, useStore.getState().workspace.language);
  } catch (error) {
    complain(`The editor did not load, so the text cannot be changed. Reload the page. (${error})`);
  }
}
