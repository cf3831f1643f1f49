// The user's edit of the kernels. Only a reset takes it away, and a reset can be undone.

import { KERNELS_FILE } from "../../driver/report.ts";
import type { Position } from "../../ir/source.ts";
import { showPane } from "./layout.ts";
import { edit } from "./session.ts";
import { type KernelsTab, useStore } from "./store.ts";

export function showKernelsTab(kernelsTab: KernelsTab): void {
  useStore.setState({ kernelsTab });
}

export function revealInKernels(start: Position): void {
  showPane("Kernels");
  useStore.setState({ kernelsTab: KERNELS_FILE, revealed: { file: KERNELS_FILE, start } });
}

export function forgetDiscarded(): void {
  useStore.setState({ discarded: undefined });
}

/** Takes undefined for the generated text. */
export function editKernels(kernels: string | undefined): void {
  const { discarded } = useStore.getState();
  // The editor's own undo of a reset arrives here, and must bring back the edit's base too.
  edit(discarded && discarded.kernels === kernels ? discarded : { kernels });
  useStore.setState({ discarded: undefined, kernelsTab: KERNELS_FILE });
}

export function resetKernels(): void {
  const { kernels, kernelsBase } = useStore.getState().workspace;
  edit({ kernels: undefined });
  useStore.setState({ discarded: { kernels, kernelsBase } });
}

export function undoReset(): void {
  editKernels(useStore.getState().discarded?.kernels);
}
