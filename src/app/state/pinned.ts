// A result that the user has set aside, to compare later ones with.

import { create } from "zustand";
import type { Outcome } from "../../driver/check.ts";
import type { Profile } from "../../driver/inspect/profile.ts";
import type { Timeline } from "../../driver/inspect/timeline.ts";
import type { Generated } from "../../driver/report.ts";
import type { Workspace } from "../../driver/workspace.ts";

/** The measurements are missing where they could not be made. */
export interface Result {
  readonly workspace: Workspace;
  readonly generated: Generated;
  readonly verdict?: Outcome["verdict"];
  readonly profile?: Profile;
  readonly timeline?: Timeline;
}

interface Pin {
  readonly pinned?: Result;
  /** What a link or a reload has pinned, until its result is known. */
  readonly awaited?: Workspace;
}

export const usePinned = create<Pin>(() => ({}));

export function pin(pinned: Result | undefined): void {
  usePinned.setState({ pinned, awaited: undefined });
}
