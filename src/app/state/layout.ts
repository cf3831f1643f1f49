// What is on the screen. None of it affects a result.

import { create } from "zustand";

export const PANE_NAMES = ["Pipeline", "Loop nest", "Host code", "Kernels"] as const;

export type PaneName = (typeof PANE_NAMES)[number];

export interface Layout {
  readonly hidden: readonly PaneName[];
  /** What covers all the rest. */
  readonly maximised?: PaneName | "dock";
  /** The title of the dock's open panel. */
  readonly panel?: string;
  /** The share of the height that the open dock takes, once the user has set it. */
  readonly dockPercent?: number;
}

export const useLayout = create<Layout>(() => ({ hidden: [] }));

export function maximise(maximised: Layout["maximised"]): void {
  useLayout.setState({ maximised });
}

export function hidePane(name: PaneName): void {
  useLayout.setState(({ hidden }) => ({ hidden: [...hidden, name], maximised: undefined }));
}

/** Also uncovers it. */
export function showPane(name: PaneName): void {
  useLayout.setState(({ hidden, maximised }) => ({
    hidden: hidden.filter((other) => other !== name),
    maximised: maximised === name ? name : undefined,
  }));
}

export function openPanel(panel: string): void {
  useLayout.setState(({ maximised }) => ({
    panel,
    maximised: maximised === "dock" ? maximised : undefined,
  }));
}

export function closePanel(): void {
  useLayout.setState({ panel: undefined, maximised: undefined });
}
