// The page's state: the user's workspace, and the workers' latest answers about it.

import { create } from "zustand";
import type { Outcome } from "../../driver/check.ts";
import type { Uploads } from "../../driver/data/upload.ts";
import type { Mismatch } from "../../driver/mismatch.ts";
import type { Generated, KERNELS_FILE, Located, PTX_FILE, Report } from "../../driver/report.ts";
import type { Workspace } from "../../driver/workspace.ts";
import { nth } from "../../ir/assert.ts";
import type { Listing } from "../../ir/listing.ts";
import { EXAMPLES } from "../examples/examples.ts";

export type KernelsTab = typeof PTX_FILE | typeof KERNELS_FILE | "WGSL" | "Changes";

/** A workspace that compiles, and that the user has stopped typing in. */
export interface Settled {
  /** No two have the same. */
  readonly revision: number;
  readonly workspace: Workspace;
  readonly uploads: Uploads;
}

export interface State {
  readonly workspace: Workspace;
  /** The user's own data. It is never saved, and never in a link. */
  readonly uploads: Uploads;
  /** The saved draft that holds the workspace, if one does. */
  readonly draftKey?: string;
  /** How often other work has been opened. Undo does not reach from one into another. */
  readonly openings: number;
  /** The main file or a header, by name. Without one, the main file. */
  readonly openFile?: string;
  /** Undefined for the first, which holds the target's own kernels. */
  readonly kernelsTab: KernelsTab | undefined;
  /** A place that an editor is to move its cursor to. */
  readonly revealed?: Pick<Located, "file" | "start">;
  /** The edit that the last reset took away, until there is another. */
  readonly discarded?: Pick<Workspace, "kernels" | "kernelsBase">;

  /** The latest report, which is about an earlier text while `isCompiling`. */
  readonly report?: Report;
  readonly isCompiling: boolean;
  /** The last good output. */
  readonly generated?: Generated;
  /** Whether the last attempt to compile gave no output, or this one is taking long. */
  readonly isStale: boolean;
  /** What the verdict and the panels are about. Undefined from an edit until it has compiled. */
  readonly settled?: Settled;
  /** Undefined while the verdict is pending. */
  readonly outcome?: Outcome;
  /** That of the last outcome, so that its panel does not blink while a verdict is pending. */
  readonly mismatch?: Mismatch;
  readonly wgsl?: Listing;

  readonly isDownloading: boolean;
  readonly notice?: {
    readonly kind: "done" | "news" | "problem";
    readonly text: string;
    readonly action?: { readonly label: string; readonly run: () => void };
  };
}

export const useStore = create<State>(() => ({
  workspace: nth(EXAMPLES, 0).workspace,
  uploads: new Map(),
  openings: 0,
  kernelsTab: undefined,
  isCompiling: true,
  isStale: false,
  isDownloading: false,
}));

export function complain(text: string): void {
  useStore.setState({ notice: { kind: "problem", text } });
}

/** Resolves once the state meets the condition. */
export function storeReaches(condition: (state: State) => boolean): Promise<void> {
  return new Promise((resolve) => {
    const look = (): void => {
      if (condition(useStore.getState())) {
        stop();
        resolve();
      }
    };
    const stop = useStore.subscribe(look);
    look();
  });
}

export function showsStaleOutput({ generated, isStale }: State): boolean {
  return isStale && generated !== undefined;
}
